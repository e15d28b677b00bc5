//! The columns of a task table that say which resources each task needs.

use netloom_model::{Amount, Capacity, Need, Problem, Resource, quoted};

use super::number::NumberFormat;
use super::{Row, split_heading};

/// Each asks for one unit, or for one whole person.
const MARKS: [&str; 7] = ["x", "×", "✓", "✔", "yes", "y", "true"];
const EMPTY_MARKS: [&str; 8] = ["", "-", "–", "—", "no", "none", "n/a", "false"];

/// Whether `cell` says that there is nothing.
pub(super) fn is_empty_mark(cell: &str) -> bool {
    EMPTY_MARKS.contains(&&*cell.to_lowercase())
}

/// Whether `cell` could be a task's demand on a resource.
pub(super) fn is_demand(cell: &str) -> bool {
    MARKS.contains(&&*cell.to_lowercase())
        || NumberFormat::TYPED.parse(cell.trim_end_matches('%')) != Ok(None)
}

pub(super) struct DemandColumns {
    /// Those of `resource_columns` first, then those that only the role column names.
    pub resources: Vec<Resource>,
    /// The headings that state no capacity, and whose cells hold only `x`.
    pub implied_names: Vec<String>,
    resource_columns: Vec<usize>,
    role_column: Option<usize>,
    numbers: NumberFormat,
}

fn parse_resource(heading: &str) -> Result<Resource, Problem> {
    let (name, capacity) = split_heading(heading);
    let capacity = match capacity.replace(char::is_whitespace, "") {
        share if share == "100%" => Ok(Capacity::Continuous),
        units => units.parse().map(Capacity::Discrete),
    };
    let capacity = capacity.map_err(|_| {
        Problem::new(
            format!("The column “{heading}” gives no capacity."),
            format!(
                "Head a resource like {name} (2) or {name} (100%), and the tasks that come first “after”."
            ),
        )
    })?;
    Ok(Resource { name: name.into(), capacity, ..Resource::default() })
}

/// Splits a role cell such as `Clerk, Manager [50%]` into names, each with its amount or an empty text.
fn split_roles(cell: &str) -> impl Iterator<Item = (&str, &str)> {
    let entries = cell.split([',', ';', '+']).map(str::trim).filter(|entry| !is_empty_mark(entry));
    entries.map(|entry| {
        Some(split_heading(entry)).filter(|(_, amount)| is_demand(amount)).unwrap_or((entry, ""))
    })
}

impl DemandColumns {
    /// A role without a column of its own is one person, who is shared by percentage if some task asks for one.
    pub fn new(
        header: &Row,
        rows: &[Row],
        resource_columns: Vec<usize>,
        role_column: Option<usize>,
        numbers: NumberFormat,
    ) -> Result<Self, Problem> {
        let mut implied_names = Vec::new();
        let parse = |&column: &usize| {
            let heading = header.cell(Some(column));
            let mut marks = rows.iter().map(|row| row.cell(Some(column))).filter(|cell| !is_empty_mark(cell));
            if split_heading(heading).1.is_empty() && marks.all(|cell| matches!(cell, "x" | "X" | "×")) {
                implied_names.push(heading.to_owned());
                return Ok(Resource { name: heading.into(), ..Resource::default() });
            }
            parse_resource(heading).map_err(header.blame(Some(column)))
        };
        let resources = resource_columns.iter().map(parse).collect::<Result<_, _>>()?;
        let mut columns = Self { resources, implied_names, resource_columns, role_column, numbers };
        for (name, amount) in rows.iter().flat_map(|row| split_roles(row.cell(role_column))) {
            let index = columns.find_resource(name).unwrap_or_else(|| {
                columns.resources.push(Resource { name: name.into(), ..Resource::default() });
                columns.resources.len() - 1
            });
            if index >= columns.resource_columns.len() && amount.ends_with('%') {
                columns.resources[index].capacity = Capacity::Continuous;
            }
        }
        Ok(columns)
    }

    fn find_resource(&self, name: &str) -> Option<usize> {
        let name = name.to_lowercase();
        self.resources.iter().position(|resource| resource.name.to_lowercase() == name)
    }

    fn parse_need(&self, resource: &Resource, text: &str) -> Result<Need, Problem> {
        let is_continuous = resource.capacity == Capacity::Continuous;
        let invalid = || {
            let cause = format!("“{text}” is not an amount of {}.", quoted(&resource.name));
            Problem::new(cause, "Write a number or x, or leave it empty.")
        };
        let amount = match text.strip_suffix('%') {
            _ if text.is_empty() || MARKS.contains(&&*text.to_lowercase()) => {
                Some(if is_continuous { 100.0 } else { 1.0 })
            }
            Some(percent) => {
                self.numbers.parse(percent)?.map(|value| if is_continuous { value } else { value / 100.0 })
            }
            None => self.numbers.parse(text)?,
        };
        Ok(Need {
            resource: resource.name.clone(),
            amount: amount.and_then(Amount::new).ok_or_else(invalid)?,
        })
    }

    /// Returns a row's demands, its role's first. A resource's own column outranks its mention as a role.
    pub fn read_needs(&self, row: &Row) -> Result<Vec<Need>, Problem> {
        let mut needs = Vec::<Need>::new();
        for (name, amount) in split_roles(row.cell(self.role_column)) {
            let resource = &self.resources[self.find_resource(name).expect("every role has been listed")];
            needs.push(self.parse_need(resource, amount).map_err(row.blame(self.role_column))?);
        }
        for (column, resource) in self.resource_columns.iter().copied().map(Some).zip(&self.resources) {
            if !is_empty_mark(row.cell(column)) {
                let need = self.parse_need(resource, row.cell(column)).map_err(row.blame(column))?;
                match needs.iter_mut().find(|known| known.resource == need.resource) {
                    Some(known) => *known = need,
                    None => needs.push(need),
                }
            }
        }
        needs.retain(|need| need.amount > Amount::default());
        Ok(needs)
    }
}
