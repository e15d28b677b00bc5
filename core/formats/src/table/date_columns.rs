//! Finds the columns of a case list that give an arrival or a deadline.

use std::borrow::Cow;

use netloom_model::{Problem, quoted};

use super::date::{FieldOrder, ParsedDate};
use super::{Row, fold_heading, split_heading};

/// What may stand around a heading's stem, as in "Date received" or "Due by".
const PREFIXES: [&str; 4] = ["dateof", "timeof", "date", "time"];
const SUFFIXES: [&str; 10] =
    ["dateandtime", "datetime", "timestamp", "date", "time", "day", "on", "at", "by", ""];

/// The years 2000 to 2049, in days since 1900.
const SERIAL_DAYS: std::ops::Range<u32> = 36_526..54_789;

/// Databases write a day with the time 00:00.
fn strip_midnight(cell: &str) -> &str {
    [" 00:00:00", "T00:00:00", " 00:00", " 0:00"]
        .iter()
        .find_map(|time| cell.strip_suffix(time))
        .unwrap_or(cell)
}

/// Whether the folded `heading` is one of `stems`, with or without a word for a date or a time.
pub(super) fn has_stem(heading: &str, stems: &[&str]) -> bool {
    let rest = PREFIXES.iter().find_map(|prefix| heading.strip_prefix(prefix)).unwrap_or(heading);
    stems.iter().filter_map(|stem| rest.strip_prefix(stem)).any(|suffix| SUFFIXES.contains(&suffix))
}

#[derive(Clone, Copy)]
pub(super) struct DateColumns {
    /// A row has no such date if this cell is empty.
    pub main: usize,
    /// With a column for the day and one for the time of day, those two.
    pub pair: Option<[usize; 2]>,
}

impl DateColumns {
    /// A column of days is paired with one of times that has the same stem, or that is just headed "Time" or "Date".
    pub fn find(header: &Row, rows: &[Row], stems: &[&str]) -> Result<Option<Self>, Problem> {
        let headings = Vec::from_iter(header.cells.iter().map(fold_heading));
        let columns = || 0..headings.len();
        let own_columns = Vec::from_iter(columns().filter(|&column| has_stem(&headings[column], stems)));
        let cells = |column: usize| {
            rows.iter().map(move |row| row.cell(Some(column))).filter(|cell| !cell.is_empty())
        };
        let holds_times = |&column: &usize| {
            let parse = |cell| ParsedDate::parse(&format!("2000-01-01 {cell}"), FieldOrder::Year);
            cells(column).next().and_then(parse).is_some_and(|date| date.has_time)
        };
        let holds_days = |&column: &usize| {
            let parse = |cell| {
                FieldOrder::ALL.into_iter().find_map(|order| ParsedDate::parse(strip_midnight(cell), order))
            };
            cells(column).next().and_then(parse).is_some_and(|date| !date.has_time)
        };
        // The nearest one before `column`, or else the first one after it.
        let find_day = |column: usize, is_candidate: &dyn Fn(usize) -> bool| {
            let days = columns().filter(|&day| is_candidate(day) && holds_days(&day));
            days.min_by_key(|&day| (day > column, day.abs_diff(column)))
        };
        let own_day = own_columns.iter().copied().find(holds_days);
        let own_time = own_columns.iter().copied().find(holds_times);
        let time = own_time.or_else(|| {
            let mut times = columns().filter(|&column| headings[column] == "time" && holds_times(&column));
            times.find(|&time| find_day(time, &|_| true) == own_day)
        });
        let day = own_day.or_else(|| find_day(own_time?, &|day| matches!(&*headings[day], "date" | "day")));
        if let Some((day, time)) = day.zip(time) {
            return Ok(Some(Self { main: own_day.unwrap_or(time), pair: Some([day, time]) }));
        }
        let find_own = |words: &[&str]| {
            own_columns
                .iter()
                .copied()
                .find(|&column| words.iter().any(|word| headings[column].contains(word)))
        };
        if let Some((day, time)) =
            find_own(&["date", "day"]).zip(find_own(&["time"])).filter(|(day, time)| day != time)
            && cells(day).next().and(cells(time).next()).is_some()
        {
            let [day_heading, time_heading] = [day, time].map(|column| quoted(header.cell(Some(column))));
            let cause =
                format!("The columns {day_heading} and {time_heading} do not hold a date and a time of day.");
            let hint = "Write them like 2027-01-04 and 09:30, or keep only one of them.";
            return Err(header.blame(Some(time))(Problem::new(cause, hint)));
        }
        let is_serial = |cell: &str| {
            cell.split(['.', ','])
                .next()
                .and_then(|day| day.parse().ok())
                .is_some_and(|day| SERIAL_DAYS.contains(&day))
        };
        if let Some(&column) = own_columns.first()
            && split_heading(header.cell(Some(column))).1.is_empty()
            && cells(column).next().is_some()
            && cells(column).all(is_serial)
        {
            let cause = format!(
                "The numbers under {} look like a spreadsheet's serial dates.",
                quoted(header.cell(Some(column)))
            );
            let hint = "Format them as dates, or head the column with their unit, like “arrival (min)”.";
            return Err(header.blame(Some(column))(Problem::new(cause, hint)));
        }
        Ok(own_columns.first().map(|&main| Self { main, pair: None }))
    }

    pub fn contains(self, column: usize) -> bool {
        self.main == column || self.pair.is_some_and(|pair| pair.contains(&column))
    }

    pub fn read_text(self, row: &Row) -> Cow<'_, str> {
        match self.pair.map(|pair| pair.map(|column| row.cell(Some(column)))) {
            Some([day, time]) if !time.is_empty() => format!("{} {time}", strip_midnight(day)).into(),
            _ => row.cell(Some(self.main)).into(),
        }
    }
}
