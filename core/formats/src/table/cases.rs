//! Case lists: `case,arrival,deadline,route`, of which only `arrival` is needed.

use netloom_model::{Amount, Case, Document, Problem, TimeUnit, list, quoted};
use rustc_hash::FxHashSet;

use super::calendar::convert_time_of_day;
use super::date::{FieldOrder, ParsedDate, invalid_date_error, is_date, parse_dates, parse_time_of_day};
use super::date_columns::{DateColumns, has_stem};
use super::duration::DurationFormat;
use super::number::NumberFormat;
use super::totals::remove_totals;
use super::{Calendar, Row, Table, data, split_heading};

const ARRIVAL_STEMS: [&str; 3] = ["arrival", "arrives", "arrived"];
/// These stand for the arrival where no column has one of its own names.
const SECONDARY_ARRIVAL_STEMS: [&str; 4] = ["received", "opened", "created", "submitted"];
const DEADLINE_STEMS: [&str; 2] = ["deadline", "due"];

/// A row's arrival and deadline.
type CaseDates = [Option<Amount>; 2];

fn find_list(text: &str) -> Option<Table<'_>> {
    Table::find(text, |heading| has_stem(heading, &ARRIVAL_STEMS)).or_else(|| {
        Table::find(text, |heading| has_stem(heading, &SECONDARY_ARRIVAL_STEMS))
            .filter(|table| table.header.find_column(&["task"]).is_none())
    })
}

pub fn is_list(text: &str) -> bool {
    find_list(text).is_some()
}

/// "Case", or else a first column such as "Invoice No" in which nothing comes twice.
fn find_name_column(header: &Row, rows: &[Row]) -> Option<usize> {
    let last_word = header.cell(Some(0)).trim_end_matches('.').rsplit([' ', '_']).next().unwrap_or_default();
    let is_name = ["no", "nr", "number", "id", "#"].iter().any(|word| last_word.eq_ignore_ascii_case(word));
    let mut seen = FxHashSet::default();
    header
        .find_column(&["case", "name", "id", "caseid", "casename"])
        .or((is_name && rows.iter().all(|row| seen.insert(row.cell(Some(0))))).then_some(0))
}

/// The names in a route.
pub fn route(text: &str) -> Vec<String> {
    text.split([',', ';', '|', '>', '›'])
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect()
}

fn early_deadline_error() -> Problem {
    Problem::new("The deadline is before the arrival.", "Give it as a date, and not as a length of time.")
}

/// Reads dates on the calendar. They count from the first arrival, on the clock of the first zone that is named.
fn read_calendar_dates(
    header: &Row,
    rows: &[Row],
    columns: [Option<DateColumns>; 2],
    unit: TimeUnit,
) -> Result<(Calendar, Vec<CaseDates>), Problem> {
    struct Cell<'r> {
        row_index: usize,
        is_deadline: bool,
        column: usize,
        text: std::borrow::Cow<'r, str>,
    }
    let mut cells = Vec::new();
    for (row_index, row) in rows.iter().enumerate() {
        for (own, is_deadline) in
            columns.into_iter().zip([false, true]).filter_map(|(own, flag)| Some((own?, flag)))
        {
            if let Some([_, time]) =
                own.pair.filter(|pair| !is_deadline && row.cell(Some(pair[1])).is_empty())
            {
                return Err(row.blame(Some(time))(Problem::new(
                    "This arrival has no time of day.",
                    "Give it one.",
                )));
            }
            cells.push(Cell { row_index, is_deadline, column: own.main, text: own.read_text(row) });
        }
    }
    cells.retain(|cell| !cell.text.is_empty());
    let locate = |cell: &Cell, problem| rows[cell.row_index].blame(Some(cell.column))(problem);
    let is_date_column =
        |&(column, _): &(usize, &str)| columns.iter().flatten().any(|own| own.contains(column));
    let mut headings = header.cells.iter().enumerate().filter(is_date_column);
    let stated_order = headings.find_map(|(_, heading)| FieldOrder::from_pattern(split_heading(heading).1));
    let texts = Vec::from_iter(cells.iter().map(|cell| &*cell.text));
    let dates =
        parse_dates(&texts, stated_order).map_err(|(index, problem)| locate(&cells[index], problem))?;
    let offset = dates.iter().find_map(|date| date.offset);
    let lacks_zone = |date: &ParsedDate| offset.is_some() && date.has_time && date.offset.is_none();
    if let Some(cell) = dates.iter().position(lacks_zone).map(|index| &cells[index]) {
        let cause = format!("“{}” has no time zone, and other dates have one.", cell.text);
        return Err(locate(cell, Problem::new(cause, "Give a zone to all of them, or to none.")));
    }
    let arrivals = cells.iter().zip(&dates).filter(|(cell, _)| !cell.is_deadline);
    let origin = arrivals.filter_map(|(_, date)| date.to_civil(offset, false)).min();
    let calendar = Calendar { origin, offset, is_clock: false, unit };
    let mut case_dates = vec![[None; 2]; rows.len()];
    for (cell, date) in cells.iter().zip(dates) {
        let amount = date.to_civil(offset, cell.is_deadline).and_then(|date| calendar.since(date));
        case_dates[cell.row_index][usize::from(cell.is_deadline)] =
            Some(amount.ok_or_else(|| locate(cell, early_deadline_error()))?);
    }
    Ok((calendar, case_dates))
}

/// Reads dates that are numbers or times of day.
fn read_plain_dates(
    header: &Row,
    rows: &[Row],
    columns: [Option<usize>; 2],
    numbers: NumberFormat,
    unit: TimeUnit,
) -> Result<(Calendar, Vec<CaseDates>), Problem> {
    let is_time = |text: &str| text.contains(':') || parse_time_of_day(text).is_some();
    let is_clock = rows.iter().all(|row| is_time(row.cell(columns[0])));
    let read_cell = |row: &Row, column: Option<usize>| {
        let text = row.cell(column);
        let date = match convert_time_of_day(text, unit) {
            _ if text.is_empty() => return Ok(None),
            Some(date) => Ok(date),
            None if is_date(text) => Err(invalid_date_error(text)),
            None => {
                let bare_unit = header.read_unit(column)?.unwrap_or(unit);
                DurationFormat { numbers, bare_unit, result_unit: unit }.parse_length(text)
            }
        };
        date.map(Some).map_err(row.blame(column))
    };
    let read_row = |row: &Row| Ok([read_cell(row, columns[0])?, read_cell(row, columns[1])?]);
    let case_dates = rows.iter().map(read_row).collect::<Result<_, Problem>>()?;
    Ok((Calendar { origin: None, offset: None, is_clock, unit }, case_dates))
}

/// Replaces a document's cases. Calendar dates count from the first arrival. Returns what the user should know of it.
pub fn read(text: &str, document: &mut Document) -> Result<Vec<String>, Problem> {
    let table = find_list(text).ok_or_else(|| {
        Problem::new(
            "The list has no column “arrival”.",
            "Begin it with the header case,arrival,deadline,route.",
        )
    })?;
    let header = &table.header;
    let unit = document.time_unit;
    let mut rows = table.read_rows()?;
    let arrival = [&ARRIVAL_STEMS[..], &SECONDARY_ARRIVAL_STEMS]
        .into_iter()
        .find_map(|stems| DateColumns::find(header, &rows, stems).transpose())
        .expect("the header was found by one of these columns")?;
    let deadline = DateColumns::find(header, &rows, &DEADLINE_STEMS)?;
    let main_columns = [Some(arrival.main), deadline.map(|own| own.main)];
    let date_cells = rows.iter().flat_map(|row| main_columns.map(|column| row.cell(column)));
    let numbers = table.number_format().refine(date_cells.filter(|cell| !cell.contains(':')));
    let value_of = |row: &Row| {
        let text = row.cell(Some(arrival.main));
        let length = DurationFormat { numbers, bare_unit: unit, result_unit: unit }.parse_length(text);
        length.ok().map(Amount::value).or(is_date(text).then_some(f64::NAN))
    };
    let mut notes = remove_totals(&mut rows, value_of, |_| false)?;
    let first_row = rows
        .first()
        .ok_or_else(|| Problem::new("The list has a header and no cases.", "Add a row for each case."))?;
    let name_column = find_name_column(header, &rows);
    let route_column = header.find_column(&["route", "path"]);
    let data_columns = data::find_columns(header, &rows, document, numbers);
    let (calendar, case_dates) = if is_date(&arrival.read_text(first_row)) {
        read_calendar_dates(header, &rows, [Some(arrival), deadline], unit)?
    } else {
        read_plain_dates(header, &rows, main_columns, numbers, unit)?
    };
    let mut names = FxHashSet::default();
    let read_case = |(row, [arrival, deadline]): (&Row, CaseDates)| {
        let missing =
            || row.blame(main_columns[0])(Problem::new("This case has no arrival.", "Give it a date."));
        let case = Case {
            name: row.cell(name_column).into(),
            arrival: arrival.ok_or_else(missing)?,
            deadline,
            route: route(row.cell(route_column)),
            data: data::read(row, &data_columns)?,
        };
        if deadline.is_some_and(|deadline| deadline < case.arrival) {
            return Err(row.blame(main_columns[1])(early_deadline_error()));
        } else if !case.name.is_empty() && !names.insert(case.name.clone()) {
            let cause = format!("There is a case “{}” already.", case.name);
            return Err(row.blame(name_column)(Problem::new(cause, "Give each case its own name.")));
        }
        Ok(case)
    };
    document.cases = rows.iter().zip(case_dates).map(read_case).collect::<Result<_, _>>()?;
    document.origin = calendar.format_origin();
    let is_used = |column: usize| {
        [name_column, route_column].contains(&Some(column))
            || [Some(arrival), deadline].iter().flatten().any(|own| own.contains(column))
            || data_columns.iter().any(|field| field.index == column)
    };
    let unused =
        header.cells.iter().enumerate().filter(|(column, cell)| !cell.is_empty() && !is_used(*column));
    let unused = list(unused.map(|(_, cell)| quoted(cell)));
    if !unused.is_empty() {
        notes.push(format!("Left out, since no guard or activity reads it: {unused}."));
        notes.extend(deadline.is_none().then(|| "No column is called “deadline”.".into()));
    }
    Ok(notes)
}
