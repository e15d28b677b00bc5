//! A role's tables and functions, plugged into the skeleton. The model's names appear in string literals alone.

use std::collections::BTreeSet;
use std::fmt::Write;

use minijinja::{Environment, context};
use netloom_data::{Plan, Value};

use crate::Blueprint;

const WIDTH: usize = 116;
/// The tables' own keys, in the order that reads best. Any other key is the user's, and is quoted.
const KEYS: &str = "netloom role start name acts choices act to at pre places among trigger when unless work activity \
    function fields human inputs outputs parameters dataset id ways branches takes reads chosen sends";

pub fn sources(blueprints: &[Blueprint], plan: &Plan) -> Vec<String> {
    let environment = Environment::new();
    let skeleton =
        environment.template_from_str(include_str!("skeleton.rhai")).expect("the skeleton is a template");
    let keys: Vec<_> = KEYS.split_whitespace().collect();
    let source = |blueprint: &Blueprint| {
        let rivals = blueprint.choices.iter().flat_map(|choice| &choice.among).map(|rival| &rival.act);
        let used = blueprint.acts.iter().map(|station| &station.act).chain(rivals).flat_map(|act| {
            let guards = act.when.iter().chain(&act.unless).chain(act.branches.iter().flatten());
            act.work
                .iter()
                .filter_map(|work| work.function.as_ref())
                .chain(guards.map(|guard| &guard.function))
        });
        let used: BTreeSet<_> = used.map(|name| (name.starts_with("guard"), name.len(), name)).collect();
        let functions: Vec<_> =
            used.into_iter().map(|entry| plan.functions[entry.2].source.clone()).collect();
        let tables = literal(&serde_json::to_value(blueprint).expect("a blueprint is plain data"), 1, &keys);
        skeleton.render(context! { tables, functions }).expect("the skeleton uses nothing else")
    };
    blueprints.iter().map(source).collect()
}

fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => literal.extend(['\\', letter]),
            // The second group would end a line, or turn its direction, in an editor.
            _ if letter.is_control()
                || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') =>
            {
                _ = write!(literal, "\\u{:04X}", letter as u32)
            }
            _ => literal.push(letter),
        }
    }
    literal + "\""
}

/// A value in Rhai, on one line where that fits.
fn literal(value: &Value, depth: usize, keys: &[&str]) -> String {
    let (open, close, items): (_, _, Vec<String>) = match value {
        Value::Null => return "()".into(),
        Value::String(text) => return string(text),
        Value::Number(number) if !number.is_i64() => {
            return format!("{:?}", number.as_f64().unwrap_or_default());
        }
        Value::Bool(_) | Value::Number(_) => return value.to_string(),
        Value::Array(items) => ("[", "]", items.iter().map(|item| literal(item, depth + 1, keys)).collect()),
        Value::Object(entries) => {
            let mut entries: Vec<_> =
                entries.iter().map(|entry| (keys.iter().position(|key| key == entry.0), entry)).collect();
            entries.sort_by_key(|entry| entry.0);
            let entry = |(rank, (key, item)): (Option<usize>, (&String, &Value))| {
                format!(
                    "{}: {}",
                    if rank.is_some() { key.clone() } else { string(key) },
                    literal(item, depth + 1, keys)
                )
            };
            ("#{", "}", entries.into_iter().map(entry).collect())
        }
    };
    if items.iter().map(|item| item.len() + 2).sum::<usize>() + 4 * depth + 12 <= WIDTH {
        let gap = if open == "[" { "" } else { " " };
        return [open, gap, &items.join(", "), gap, close].concat();
    }
    let indent = "    ".repeat(depth);
    let lines: String = items.iter().flat_map(|item| [&indent, "    ", item, ",\n"]).collect();
    [open, "\n", &lines, &indent, close].concat()
}
