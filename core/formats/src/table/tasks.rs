//! Task tables: a workflow without choices, with a row for each task and a column for each resource.

use netloom_model::{Amount, Document, Omission, Problem, Task, TimeUnit, list, quoted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::demands::{DemandColumns, is_demand, is_empty_mark};
use super::duration::{DurationFormat, find_unit, parse_unit};
use super::number::NumberFormat;
use super::precedence::{build_workflow, parse_predecessors};
use super::totals::remove_totals;
use super::{Row, Table, split_heading, unknown_unit_error};

// Folded headings.
const TASK: [&str; 4] = ["task", "activity", "tasks", "activities"];
const NAME: [&str; 2] = ["taskname", "activityname"];
const ID: [&str; 10] = ["id", "taskid", "activityid", "no", "nr", "#", "number", "taskno", "code", "wbs"];
const DURATION: [&str; 6] =
    ["duration", "time", "activitytime", "tasktime", "estimatedtime", "estimatedduration"];
const SHORTEST: [&str; 3] = ["shortest", "min", "minimum"];
const LONGEST: [&str; 3] = ["longest", "max", "maximum"];
const UNIT: [&str; 4] = ["unit", "units", "timeunit", "durationunit"];
const AFTER: [&str; 13] = [
    "after",
    "predecessor",
    "predecessors",
    "immediatepredecessor",
    "immediatepredecessors",
    "precedingactivity",
    "precedingactivities",
    "precededby",
    "dependson",
    "dependency",
    "dependencies",
    "prerequisite",
    "prerequisites",
];
const ROLE: [&str; 11] = [
    "role",
    "roles",
    "resource",
    "resources",
    "resourcename",
    "resourcenames",
    "performer",
    "assignedto",
    "assignee",
    "owner",
    "who",
];

struct TaskColumns {
    name: Option<usize>,
    id: Option<usize>,
    duration: Option<usize>,
    shortest: Option<usize>,
    longest: Option<usize>,
    unit: Option<usize>,
    after: Option<usize>,
    role: Option<usize>,
}

impl TaskColumns {
    /// Beside a column "Task name", one headed "Task" holds ids.
    fn find(header: &Row, rows: &[Row]) -> Self {
        let name = header.find_column(&NAME).or(header.find_column(&TASK));
        // "Owner (2)" is a resource with its capacity.
        let is_plain = |&column: &usize| !is_demand(split_heading(header.cell(Some(column))).1);
        Self {
            name,
            id: header.find_column(&ID).or(header.find_column(&TASK).filter(|&column| Some(column) != name)),
            duration: header.find_column(&DURATION),
            shortest: header.find_column(&SHORTEST),
            longest: header.find_column(&LONGEST),
            unit: header
                .find_column(&UNIT)
                .filter(|&column| rows.iter().any(|row| parse_unit(row.cell(Some(column))).is_some())),
            after: header.find_column(&AFTER),
            role: header.find_column(&ROLE).filter(is_plain),
        }
    }

    fn time_columns(&self) -> [Option<usize>; 3] {
        [self.duration, self.shortest, self.longest]
    }

    fn contains(&self, column: usize) -> bool {
        [self.name, self.id, self.unit, self.after, self.role]
            .iter()
            .chain(&self.time_columns())
            .any(|&own| own == Some(column))
    }

    fn read_duration(
        &self,
        header: &Row,
        row: &Row,
        numbers: NumberFormat,
        unit: TimeUnit,
    ) -> Result<(Amount, Amount), Problem> {
        let unit_text = row.cell(self.unit);
        let row_unit = parse_unit(unit_text);
        if row_unit.is_none() && !unit_text.is_empty() {
            return Err(row.blame(self.unit)(unknown_unit_error(unit_text)));
        }
        let read_first = |columns: [Option<usize>; 3]| {
            let column =
                columns.into_iter().find(|&column| !row.cell(column).is_empty()).ok_or_else(|| {
                    row.blame(self.duration.or(self.shortest))(Problem::new(
                        "This task has no duration.",
                        "Give it one, or 0.",
                    ))
                })?;
            let format = DurationFormat {
                numbers,
                // As in "1-2 h", the unit of the longest time is also that of the shortest.
                bare_unit: row_unit
                    .or(header.read_unit(column)?)
                    .or(find_unit(row.cell(self.longest)))
                    .unwrap_or(unit),
                result_unit: unit,
            };
            format.parse_interval(row.cell(column)).map_err(row.blame(column))
        };
        let (shortest, _) = read_first([self.shortest, self.duration, self.longest])?;
        let (_, longest) = read_first([self.longest, self.duration, self.shortest])?;
        Ok((shortest, longest))
    }

    /// Returns the index of each row by its name and by its id, in lower case. An id outranks a name.
    fn index_rows(&self, rows: &[Row]) -> Result<FxHashMap<String, usize>, Problem> {
        let mut indices = FxHashMap::default();
        for (column, noun) in [(self.name, "name"), (self.id, "id")] {
            let mut own_indices = FxHashMap::default();
            for (index, row) in
                rows.iter().enumerate().filter(|(_, row)| column == self.name || !row.cell(column).is_empty())
            {
                if row.cell(column).is_empty()
                    || own_indices.insert(row.cell(column).to_lowercase(), index).is_some()
                {
                    let problem = Problem::new(
                        format!("This task has no {noun} of its own."),
                        format!("Give each task another {noun}."),
                    );
                    return Err(row.blame(column)(problem));
                }
            }
            indices.extend(own_indices);
        }
        Ok(indices)
    }
}

/// `None` if the text is no such table.
pub fn read(text: &str, name: &str) -> Option<Result<Document, Problem>> {
    Table::find(text, |heading| TASK.contains(&heading) || NAME.contains(&heading))
        .map(|table| read_table(&table, name))
}

fn read_table(table: &Table, name: &str) -> Result<Document, Problem> {
    let header = &table.header;
    let mut rows = table.read_rows()?;
    let columns = TaskColumns::find(header, &rows);
    let no_tasks = || {
        let hint = "Write task,duration,after and then a row for each task.";
        header.blame(None)(Problem::new("The table has no tasks with durations.", hint))
    };
    if columns.time_columns() == [None; 3] {
        return Err(no_tasks());
    }
    let other_columns = (0..header.cells.len())
        .filter(|&column| !columns.contains(column) && !header.cell(Some(column)).is_empty());
    // Without a column of predecessors, one of words may be that under another name.
    let (remark_columns, resource_columns): (Vec<_>, Vec<_>) = other_columns.partition(|&column| {
        columns.after.is_some()
            && !is_demand(split_heading(header.cell(Some(column))).1)
            && !rows.iter().any(|row| is_demand(row.cell(Some(column))))
    });
    let numeric_columns =
        Vec::from_iter(resource_columns.iter().copied().map(Some).chain(columns.time_columns()));
    let numbers = table
        .number_format()
        .refine(rows.iter().flat_map(|row| numeric_columns.iter().map(|&column| row.cell(column))));
    let units = columns
        .time_columns()
        .into_iter()
        .map(|column| header.read_unit(column))
        .collect::<Result<Vec<_>, _>>()?;
    let unit = units.into_iter().flatten().next().unwrap_or_default();
    let value_of = |row: &Row| {
        columns.read_duration(header, row, numbers, unit).ok().map(|(shortest, _)| shortest.value())
    };
    let predecessor_names = FxHashSet::from_iter(
        rows.iter()
            .flat_map(|row| row.cell(columns.after).split([',', ';']))
            .map(|name| name.trim().to_lowercase()),
    );
    let is_linked = |row: &Row| {
        let own_names = [columns.name, columns.id].map(|column| row.cell(column).to_lowercase());
        !is_empty_mark(row.cell(columns.after))
            || own_names.iter().any(|name| !name.is_empty() && predecessor_names.contains(name))
    };
    let mut notes = remove_totals(&mut rows, value_of, is_linked)?;
    if rows.is_empty() {
        return Err(no_tasks());
    }
    if !remark_columns.is_empty() {
        let headings = list(remark_columns.iter().map(|&column| quoted(header.cell(Some(column)))));
        notes.push(format!("These columns are read as remarks, and left out: {headings}."));
    }
    let demands = DemandColumns::new(header, &rows, resource_columns, columns.role, numbers)?;
    let implied = list(demands.implied_names.iter().map(|name| quoted(name)));
    notes.extend(
        (!implied.is_empty())
            .then(|| format!("These columns are read as resources with one unit: {implied}.")),
    );
    let indices = columns.index_rows(&rows)?;
    let read_task = |(index, row): (usize, &Row)| {
        let mut needs = demands.read_needs(row)?.into_iter();
        let (role, share) = needs.next().map(|need| (need.resource, need.amount)).unzip();
        Ok(Task {
            id: format!("t{}", index + 1),
            name: row.cell(columns.name).into(),
            duration: Some(columns.read_duration(header, row, numbers, unit)?),
            role,
            share,
            needs: needs.collect(),
            ..Task::default()
        })
    };
    let tasks = rows.iter().enumerate().map(read_task).collect::<Result<_, Problem>>()?;
    let read_predecessors =
        |row: &Row| parse_predecessors(row.cell(columns.after), &indices).map_err(row.blame(columns.after));
    let predecessors = rows.iter().map(read_predecessors).collect::<Result<_, _>>()?;
    let document = Document {
        resources: demands.resources,
        time_unit: unit,
        omissions: notes.into_iter().map(|text| Omission { text, ..Omission::default() }).collect(),
        ..Document::new(name, build_workflow(tasks, predecessors)?)
    };
    document.validate().map(|()| document)
}
