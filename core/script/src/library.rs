//! Functions that replace Rhai's own, where those break JSON or escape the limits.

use netloom_model::limits;
use rhai::{Array, Blob, Dynamic, Engine, EvalAltResult, FnPtr, ImmutableString, Map, Position};
use serde_json::Value;

use crate::sandbox::{Outcome, plain};

fn too_large() -> Box<EvalAltResult> {
    EvalAltResult::ErrorDataTooLarge(String::new(), Position::NONE).into()
}

/// Rhai builds the result before it checks its size, which can be the product of its arguments' sizes.
fn replace_text(text: &mut ImmutableString, pattern: &str, substitute: &str) -> Outcome<()> {
    let growth = substitute.len().saturating_sub(pattern.len()).saturating_mul(text.matches(pattern).count());
    if text.len().saturating_add(growth) > limits::SCRIPT_TEXT {
        return Err(too_large());
    }
    if !text.is_empty() {
        *text = text.replace(pattern, substitute).into();
    }
    Ok(())
}

/// The bytes that a copy of `value` allocates. Strings and captured variables are shared.
fn estimate_clone_bytes(value: &Dynamic) -> usize {
    let content_bytes = if value.is_shared() {
        0
    } else if let Some(array) = value.read_lock::<Array>() {
        array.iter().map(estimate_clone_bytes).sum()
    } else if let Some(map) = value.read_lock::<Map>() {
        map.iter().map(|(key, value)| size_of_val(key) + key.len() + estimate_clone_bytes(value)).sum()
    } else if let Some(function) = value.read_lock::<FnPtr>() {
        size_of::<FnPtr>() + function.iter_curry().map(estimate_clone_bytes).sum::<usize>()
    } else {
        value.read_lock::<Blob>().map_or(0, |blob| blob.len())
    };
    size_of::<Dynamic>() + content_bytes
}

/// Rhai's size check omits the keys of maps and the curried arguments of functions.
fn pad_array(array: &mut Array, length: i64, item: Dynamic) -> Outcome<()> {
    let added_count = usize::try_from(length.max(0)).unwrap_or(usize::MAX).saturating_sub(array.len());
    if added_count > limits::SCRIPT_ITEMS
        || added_count.saturating_mul(estimate_clone_bytes(&item)) > limits::SCRIPT_MEMORY
    {
        return Err(too_large());
    }
    array.extend(std::iter::repeat_n(item, added_count));
    Ok(())
}

/// Rhai's own reads JSON as a Rhai expression, whose escapes and numbers differ.
fn parse_json(text: &str) -> Outcome<Dynamic> {
    let value: Value =
        serde_json::from_str(text).map_err(|error| format!("The text is not JSON: {error}"))?;
    rhai::serde::to_dynamic(value)
}

fn write_json(value: Dynamic) -> Outcome<String> {
    Ok(plain(&value, limits::DATA_DEPTH)?.to_string())
}

pub(crate) fn register_overrides(engine: &mut Engine) {
    // Sleeping takes no operations, so no limit would end it.
    let refuse_sleep =
        || -> Outcome<()> { Err("A script cannot sleep. Give the task a time trigger".into()) };
    engine
        .register_fn("sleep", move |_: i64| refuse_sleep())
        .register_fn("sleep", move |_: f64| refuse_sleep())
        .register_fn("replace", replace_text)
        .register_fn("replace", |text: &mut ImmutableString, pattern: char, substitute: &str| {
            replace_text(text, &pattern.to_string(), substitute)
        })
        .register_fn("pad", pad_array)
        .register_fn("parse_json", parse_json)
        .register_fn("to_json", |map: Map| write_json(map.into()))
        .register_fn("to_json", write_json);
}
