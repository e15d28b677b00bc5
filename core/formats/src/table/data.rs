//! The columns of a case list that give the cases' data.

use std::collections::BTreeMap;

use netloom_model::{Document, Problem};
use serde_json::{Map, Value};

use super::number::NumberFormat;
use super::{Row, split_heading};

pub struct Column {
    pub index: usize,
    field: String,
    /// A guard compares it with text, so its cells stay text.
    is_text: bool,
    numbers: NumberFormat,
}

/// Letter case, spaces and underscores do not count in a field's name.
fn folded(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "")
}

/// Each column that a guard or an activity reads. Others are not stored, so that a link to the document holds no more
/// of a spreadsheet than it needs.
pub(super) fn find_columns(
    header: &Row,
    rows: &[Row],
    document: &Document,
    numbers: NumberFormat,
) -> Vec<Column> {
    let workflows = || document.workflows.iter();
    let guards = || {
        workflows()
            .flat_map(|workflow| &workflow.arcs)
            .map(|arc| &arc.guard)
            .filter(|guard| !guard.is_empty())
    };
    let code = guards().flat_map(|guard| guard.split('"').step_by(2));
    let words = code.flat_map(|code| code.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    let mapped =
        workflows().flat_map(|workflow| &workflow.tasks).flat_map(|task| &task.fields).map(|pair| &pair.1);
    let inputs =
        document.activities.iter().flat_map(|activity| &activity.inputs).chain(mapped).map(String::as_str);
    let fields: BTreeMap<_, _> =
        inputs.chain(words).filter(|name| !name.is_empty()).map(|name| (folded(name), name)).collect();
    let column = |(index, cell): (usize, &str)| {
        let field = *fields.get(&folded(split_heading(cell).0))?;
        let comparisons = ["==", "!="].map(|operator| format!("{field}{operator}\""));
        let is_text = guards()
            .any(|guard| comparisons.iter().any(|comparison| guard.replace(' ', "").contains(comparison)));
        let numbers = numbers.refine(rows.iter().map(|row| row.cell(Some(index))));
        Some(Column { index, field: field.into(), is_text, numbers })
    };
    header.cells.iter().enumerate().filter_map(column).collect()
}

/// A JSON object, or nothing if the row has no data.
pub fn read(row: &Row, columns: &[Column]) -> Result<String, Problem> {
    let mut fields = Map::new();
    for column in columns.iter().filter(|column| !row.cell(Some(column.index)).is_empty()) {
        let index = Some(column.index);
        fields.insert(column.field.clone(), column.value(row.cell(index)).map_err(row.blame(index))?);
    }
    Ok(if fields.is_empty() { String::new() } else { Value::Object(fields).to_string() })
}

impl Column {
    fn value(&self, cell: &str) -> Result<Value, Problem> {
        Ok(match &*cell.to_lowercase() {
            _ if self.is_text => cell.into(),
            "true" | "yes" => true.into(),
            "false" | "no" => false.into(),
            // JSON refuses "007", which is a code.
            _ => self
                .numbers
                .normalise(cell)?
                .and_then(|number| serde_json::from_str(&number).ok())
                .unwrap_or(cell.into()),
        })
    }
}
