//! Rhai with Netloom's limits. A script sees its arguments and nothing else, unless a run is granted more.

mod budget;
mod function;
pub mod highlight;
mod library;
mod powers;
mod sandbox;

pub use budget::{HostMeters, install_host_meters};
pub use function::{Function, is_else};
pub use powers::{Denial, NoPowers, Powers, Request};
pub use sandbox::{Program, Sandbox};
use serde::{Deserialize, Serialize};

/// Why code cannot be compiled, or did not come to its end.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mishap {
    /// In the user's own code, from 1.
    pub line: Option<usize>,
    /// A whole sentence.
    pub cause: String,
    pub remedy: Remedy,
}

/// What would let the code go on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remedy {
    #[default]
    Unknown,
    /// The answer to a request is on its way. Calling again with the same key will find it.
    Patience,
    /// Leave to reach this host.
    Host(String),
    /// A value for this field of the case's data.
    Field(String),
}

impl Mishap {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..Self::default() }
    }
}

impl std::fmt::Display for Mishap {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.line.map_or(Ok(()), |line| write!(out, "Line {line}: "))?;
        out.write_str(&self.cause)
    }
}

/// A library's message as a sentence.
fn sentence(message: impl ToString) -> String {
    netloom_model::capitalised(message.to_string().trim_end_matches('.')) + "."
}
