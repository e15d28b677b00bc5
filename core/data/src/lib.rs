//! A case's data: what each task reads and writes, guards, and joins. The player and the agents both go by this.

mod act;
mod colour;
mod hints;
mod plan;

pub use act::{Act, Bench, Guard, Way, Work};
pub use colour::Data;
pub use hints::{Hint, hints, ports};
use netloom_model::{Location, Problem, limits};
pub use plan::{Plan, guard_is_read};
pub use serde_json::Value;

/// Values by name.
pub type Fields = serde_json::Map<String, Value>;

/// What a user typed for one value: JSON, or else plain text.
pub fn typed(text: &str) -> Value {
    let json = serde_json::from_str(text).ok().filter(|value| depth(value) < limits::DATA_DEPTH);
    json.unwrap_or_else(|| text.trim().into())
}

/// A value as [`typed`] reads it back.
pub fn shown(value: &Value) -> String {
    value.as_str().filter(|text| typed(text) == *value).map_or_else(|| value.to_string(), String::from)
}

/// A value to look at: text as it is, and anything else cut short after so many letters.
pub fn abridged(value: &Value, most: usize) -> String {
    let text = shown(value);
    match (value, text.char_indices().nth(most)) {
        (Value::String(whole), _) if whole.trim().contains('\n') => whole.trim_end().into(),
        (_, Some((end, _))) => format!("{}…", &text[..end]),
        _ => text,
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(entries) => 1 + entries.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Reads JSON. `what` names it at the start of a sentence.
pub fn json(text: &str, what: &str) -> Result<Value, Problem> {
    if text.trim().is_empty() {
        return Err(Problem::new(format!("{what} is empty."), r#"Write JSON, like {"name": "Ada"}."#));
    }
    let value = serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = format!("{what} is not JSON: {}.", message.split(" at line ").next().unwrap_or_default());
        Problem {
            location: Some(Location::Text { line: error.line(), column: error.column().max(1) }),
            ..Problem::new(cause, r#"Write it like {"name": "Ada", "amount": 120}."#)
        }
    })?;
    if depth(&value) > limits::DATA_DEPTH {
        return Err(Problem::new(
            format!("{what} is nested more than {} deep, the limit.", limits::DATA_DEPTH),
            "Flatten it.",
        ));
    }
    Ok(value)
}

/// Reads a case's input: a JSON object, or nothing.
pub fn input(text: &str) -> Result<Fields, Problem> {
    if text.trim().is_empty() { Ok(Fields::new()) } else { named(json(text, "The input")?) }
}

/// Reads one input, or a list of them.
pub fn inputs(text: &str) -> Result<Vec<Fields>, Problem> {
    match json(text, "The input") {
        Ok(Value::Array(items)) if items.is_empty() => Err(Problem::new(
            "The list of inputs is empty.",
            r#"Give an item for each case, like [{"amount": 120}]."#,
        )),
        Ok(Value::Array(items)) => items.into_iter().map(named).collect(),
        _ => Ok(vec![input(text)?]),
    }
}

fn named(input: Value) -> Result<Fields, Problem> {
    match input {
        Value::Object(fields) => Ok(fields),
        _ => {
            Err(Problem::new("The input gives no names to its values.", r#"Write it like {"amount": 120}."#))
        }
    }
}
