//! Tables as spreadsheets save them: task tables and case lists in, and CSV out.

mod calendar;
pub mod cases;
mod data;
mod date;
mod date_columns;
mod demands;
mod duration;
mod number;
mod precedence;
pub(crate) mod tasks;
mod totals;

pub use calendar::Calendar;
use duration::parse_unit;
pub use duration::{parse_interval, parse_length};
use netloom_model::{Location, Problem, TimeUnit};
use number::NumberFormat;
pub use number::parse_number_readings;

/// A title and notes may take this many rows above the header.
const MAX_TITLE_ROWS: usize = 50;

struct Row {
    line: usize,
    cells: csv::StringRecord,
}

impl Row {
    fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).unwrap_or_default()
    }

    fn blame(&self, column: Option<usize>) -> impl Fn(Problem) -> Problem {
        move |problem| Problem {
            location: Some(Location::Text { line: self.line, column: column.unwrap_or(0) + 1 }),
            ..problem
        }
    }

    /// Returns the column whose [folded](fold_heading) heading comes first in `names`.
    fn find_column(&self, names: &[&str]) -> Option<usize> {
        let headings = Vec::from_iter(self.cells.iter().map(fold_heading));
        names.iter().find_map(|name| headings.iter().position(|heading| heading == name))
    }

    /// Returns the unit that a header's cell states, as in `duration (h)`. Fails if it states something else there.
    fn read_unit(&self, column: Option<usize>) -> Result<Option<TimeUnit>, Problem> {
        let (_, word) = split_heading(self.cell(column));
        let unknown_unit = || self.blame(column)(unknown_unit_error(word));
        (!word.is_empty())
            .then(|| parse_unit(word.trim_start_matches("in ")).ok_or_else(unknown_unit))
            .transpose()
    }
}

fn unknown_unit_error(word: &str) -> Problem {
    let hint = "Write seconds, minutes, hours, days, weeks, months or years, or leave it out.";
    Problem::new(format!("“{word}” is not a unit of time."), hint)
}

/// Splits a heading into its name, and what follows in brackets or as in "Duration in days".
fn split_heading(cell: &str) -> (&str, &str) {
    let bracketed = cell.strip_suffix([')', ']']).and_then(|cell| cell.rsplit_once(['(', '[']));
    let with_unit = || cell.rsplit_once(" in ").filter(|(_, word)| parse_unit(word).is_some());
    bracketed.or_else(with_unit).map_or((cell, ""), |(name, more)| (name.trim(), more.trim()))
}

/// Returns a heading's name in lower case, without spaces and punctuation.
fn fold_heading(cell: &str) -> String {
    let letters = split_heading(cell).0.chars().filter(|&letter| letter.is_alphanumeric() || letter == '#');
    letters.flat_map(char::to_lowercase).collect()
}

fn iter_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let records = reader.into_records().flatten().filter(|cells| cells.iter().any(|cell| !cell.is_empty()));
    // A record's position is where the one before it ended, which can be before some line ends.
    let line = |position: &csv::Position| {
        let skipped = text.bytes().skip(position.byte() as usize).take_while(|byte| b"\r\n".contains(byte));
        position.line() as usize + skipped.filter(|&byte| byte == b'\n').count()
    };
    records.map(move |cells| Row { line: cells.position().map_or(0, line), cells })
}

struct Table<'t> {
    text: &'t str,
    separator: u8,
    header: Row,
    /// The number of rows before the header.
    header_index: usize,
}

impl<'t> Table<'t> {
    /// Finds the header by a folded heading that `is_key_heading`. The separator is the one that cuts it finest.
    fn find(text: &'t str, is_key_heading: impl Fn(&str) -> bool) -> Option<Self> {
        let find_with = |&separator: &u8| {
            // Folding drops signs, so a heading that still holds a separator has been cut wrongly.
            let is_key_cell = |cell: &str| {
                !split_heading(cell).0.contains(['|', ',', ';', '\t']) && is_key_heading(&fold_heading(cell))
            };
            let candidates = iter_rows(text, separator).take(MAX_TITLE_ROWS).enumerate();
            let (header_index, header) =
                candidates.filter(|(_, row)| row.cells.iter().any(is_key_cell)).min_by_key(|(_, row)| {
                    std::cmp::Reverse(row.cells.iter().filter(|cell| !cell.is_empty()).count())
                })?;
            Some(Self { text, separator, header, header_index })
        };
        b"|,;\t".iter().filter_map(find_with).max_by_key(|table| table.header.cells.len())
    }

    /// Returns the rows below the header.
    fn read_rows(&self) -> Result<Vec<Row>, Problem> {
        let column_count = self.header.cells.len();
        let check_width = |row: Row| {
            if row.cells.iter().skip(column_count).all(str::is_empty) {
                return Ok(row);
            }
            let hint = "Put quotes around a cell that holds the separator.";
            Err(row.blame(Some(column_count))(Problem::new("This row has more cells than the header.", hint)))
        };
        iter_rows(self.text, self.separator).skip(self.header_index + 1).map(check_width).collect()
    }

    fn number_format(&self) -> NumberFormat {
        if self.header.cells.len() == 1 {
            NumberFormat::TYPED
        } else {
            NumberFormat::for_separator(self.separator)
        }
    }
}

/// CSV. A spreadsheet would run a cell that begins like a formula, so such a cell gets an apostrophe.
pub fn write(table: &[Vec<String>]) -> String {
    let inert = |cell: &String| {
        let is_number = cell
            .strip_prefix('-')
            .is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'));
        if cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number {
            format!("'{cell}")
        } else {
            cell.clone()
        }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    table
        .iter()
        .try_for_each(|row| writer.write_record(row.iter().map(inert)))
        .expect("the rows are equally long");
    String::from_utf8(writer.into_inner().expect("writing to memory succeeds"))
        .expect("only text was written")
}
