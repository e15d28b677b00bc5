//! Rows that sum up a table, and are no task and no case.

use netloom_model::Problem;

use super::{Row, fold_heading};

const TOTAL_LABELS: [&str; 5] = ["total", "totals", "subtotal", "grandtotal", "gesamt"];
/// These are also names of tasks, so they count only at the end of a table.
const FOOTER_LABELS: [&str; 5] = ["sum", "overall", "average", "mean", "summe"];

/// Returns the first column with a word, which may follow a row number or a date.
fn find_label_column(row: &Row) -> Option<usize> {
    row.cells.iter().position(|cell| cell.starts_with(char::is_alphabetic))
}

fn has_label(row: &Row, labels: &[&str]) -> bool {
    labels.contains(&&*fold_heading(row.cell(find_label_column(row))))
}

/// Removes each row that is labelled as a total and has no value or the sum of the others', and returns a note for
/// each. `value_of` reads a row's value. A row that only has such a label is refused, unless it `is_entry`.
pub(super) fn remove_totals(
    rows: &mut Vec<Row>,
    value_of: impl Fn(&Row) -> Option<f64>,
    is_entry: impl Fn(&Row) -> bool,
) -> Result<Vec<String>, Problem> {
    let is_plain = |row: &Row| !has_label(row, &TOTAL_LABELS) && !has_label(row, &FOOTER_LABELS);
    let footer_start = rows.iter().rposition(is_plain).map_or(0, |index| index + 1);
    let mut notes = Vec::new();
    let mut sum = 0.0;
    let mut sum_at_last_total = 0.0;
    for (index, row) in std::mem::take(rows).into_iter().enumerate() {
        let value = value_of(&row);
        let column = find_label_column(&row);
        let label = row.cell(column);
        let is_sum = value
            .is_some_and(|value| [sum, sum - sum_at_last_total].iter().any(|sum| (value - sum).abs() < 1e-4));
        // "Total hours" may also be a name, so it counts only with the right value or in the last row.
        let mentions_total = label.split(' ').any(|word| fold_heading(word) == "total")
            && (is_sum || index + 1 == footer_start)
            && rows.len() > 1;
        if !(index >= footer_start || mentions_total || has_label(&row, &TOTAL_LABELS)) || is_entry(&row) {
            sum += value.unwrap_or(0.0);
            rows.push(row);
        } else if is_sum || value.is_none() {
            sum_at_last_total = sum;
            notes.push(format!("Line {} is left out, since “{label}” sums up other rows.", row.line));
        } else {
            let cause = format!("The row “{label}” looks like a sum of the others.");
            return Err(row.blame(column)(Problem::new(cause, "Remove it, or give it another name.")));
        }
    }
    Ok(notes)
}
