//! Errors as values: a place, a cause and a hint.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Where a problem lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Location {
    /// Both count from 1.
    Text {
        line: usize,
        column: usize,
    },
    Element {
        workflow: String,
        id: String,
    },
}

/// Something that cannot be done, and what to do about it. Cause and hint are whole sentences.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub location: Option<Location>,
    pub cause: String,
    pub hint: String,
}

impl Problem {
    pub fn new(cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { location: None, cause: cause.into(), hint: hint.into() }
    }

    /// The same, said of a file, a case or some other thing.
    pub fn within(self, what: &str) -> Self {
        Self { cause: format!("{what}: {}", self.cause), ..self }
    }

    pub fn at_element(self, workflow: &str, id: &str) -> Self {
        Self { location: Some(Location::Element { workflow: workflow.into(), id: id.into() }), ..self }
    }

    /// Places the problem just after `before`, the text that precedes it.
    pub fn after_text(self, before: &str) -> Self {
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        let (line, column) = (before.matches('\n').count() + 1, last_line.chars().count() + 1);
        Self { location: Some(Location::Text { line, column }), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Location::Text { line, column }) = self.location {
            write!(out, "Line {line}, column {column}: ")?;
        }
        write!(out, "{} {}", self.cause, self.hint)
    }
}

impl std::error::Error for Problem {}
