//! A form of a document's JSON that compresses better.
//!
//! A list of objects becomes one object of lists, `{"#": count, key: [values], …}`, with `null` for a missing
//! value and none at the end. An arc names its ends by their positions among the places and tasks.

use std::fmt::Write;

use netloom_model::{Problem, limits};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

const COUNT: &str = "#";
const ENDS: [&str; 2] = ["from", "to"];
const NODES: [&str; 2] = ["places", "tasks"];

pub fn fold(value: Value) -> Value {
    match value {
        Value::Array(rows) if !rows.is_empty() && rows.iter().all(Value::is_object) => {
            let mut columns = Map::new();
            columns.insert(COUNT.into(), rows.len().into());
            for (number, row) in rows.into_iter().enumerate() {
                let Value::Object(row) = fold(row) else { continue };
                for (key, cell) in row {
                    if let Value::Array(column) = columns.entry(key).or_insert(Value::Array(Vec::new())) {
                        column.resize(number, Value::Null);
                        column.push(cell);
                    }
                }
            }
            Value::Object(columns)
        }
        Value::Object(mut fields) => {
            fields.values_mut().for_each(|field| *field = fold(field.take()));
            number_ends(&mut fields);
            Value::Object(fields)
        }
        other => other,
    }
}

/// The ids of a folded workflow's places, then of its tasks.
fn node_ids<'a>(field: impl Fn(&str) -> Option<&'a Value>) -> Vec<&'a Value> {
    NODES.iter().filter_map(|kind| field(kind)?.get("id")?.as_array()).flatten().collect()
}

fn number_ends(workflow: &mut Map<String, Value>) {
    let Some(mut arcs) = workflow.get_mut("arcs").map(Value::take) else { return };
    let ids = node_ids(|key| workflow.get(key));
    let numbers: FxHashMap<_, _> = ids.iter().map(|id| id.as_str()).zip(0_usize..).collect();
    for side in ENDS {
        for end in arcs[side].as_array_mut().into_iter().flatten() {
            *end = numbers.get(&end.as_str()).copied().into();
        }
    }
    workflow["arcs"] = arcs;
}

/// The JSON text that was folded, or `None` if the value is no folding.
pub fn unfold(value: &Value) -> Result<Option<String>, Problem> {
    let mut text = String::new();
    let written = write(value, &[], &mut text);
    crate::check_size(text.len() as u64)?;
    Ok(written.map(|()| text))
}

/// Stops as soon as the text passes the limit on size, since counts and numbered ends can multiply it.
fn write(value: &Value, ids: &[&Value], out: &mut String) -> Option<()> {
    let Value::Object(fields) = value else { return write!(out, "{value}").ok() };
    let Some(count) = fields.get(COUNT) else {
        return write_object(
            &fields.iter().map(|(key, field)| (key.as_str(), field)).collect::<Vec<_>>(),
            ids,
            out,
        );
    };
    let mut columns: Vec<_> =
        fields.iter().filter_map(|(key, column)| Some((key.as_str(), column.as_array()?))).collect();
    out.push('[');
    for row in 0..usize::try_from(count.as_u64()?).ok()? {
        columns.retain(|(_, column)| row < column.len());
        out.push_str(if row == 0 { "" } else { "," });
        write_object(
            &columns.iter().map(|&(key, column)| (key, &column[row])).collect::<Vec<_>>(),
            ids,
            out,
        )?;
    }
    out.push(']');
    Some(())
}

fn write_object(fields: &[(&str, &Value)], outer_ids: &[&Value], out: &mut String) -> Option<()> {
    let ids = node_ids(|wanted| fields.iter().find(|(key, _)| *key == wanted).map(|field| field.1));
    out.push('{');
    for (number, &(key, field)) in fields.iter().filter(|(_, field)| !field.is_null()).enumerate() {
        write!(out, "{}{}:", if number == 0 { "" } else { "," }, Value::from(key)).ok()?;
        match field.as_u64().filter(|_| ENDS.contains(&key)) {
            Some(node) => write!(out, "{}", outer_ids.get(usize::try_from(node).ok()?)?).ok()?,
            None => write(field, &ids, out)?,
        }
    }
    out.push('}');
    (out.len() <= limits::FILE_BYTES).then_some(())
}
