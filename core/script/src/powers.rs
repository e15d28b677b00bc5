//! The one way out of the sandbox.

use crate::{Mishap, Remedy};

pub(crate) const CANCELLED: &str = "It was stopped with its run.";

/// Something that a script asks of the world. Each is answered with text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// A POST if there is a body, and otherwise a GET.
    Http {
        url: String,
        body: Option<String>,
    },
    Read {
        path: String,
    },
    Write {
        path: String,
        text: String,
    },
    Command {
        program: String,
        arguments: Vec<String>,
        input: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Denial {
    /// It was allowed and went wrong. The script may catch this.
    Failed(String),
    /// It ends the script, whatever that catches.
    Stopped(Mishap),
}

impl Denial {
    pub fn not_allowed(cause: String) -> Self {
        Self::Stopped(Mishap::new(cause))
    }

    pub fn cancelled() -> Self {
        Self::Stopped(Mishap::new(CANCELLED))
    }

    pub fn later() -> Self {
        Self::Stopped(Mishap { remedy: Remedy::Patience, ..Mishap::new("The answer has not come yet.") })
    }
}

/// What a host does for scripts. It decides what is allowed.
pub trait Powers {
    /// `key` names this run of an activity, and `number` counts its requests from 0.
    fn perform(&self, key: &str, number: usize, request: Request) -> Result<String, Denial>;

    /// The run with this key has come to an end, well or not.
    fn forget(&self, _key: &str) {}

    /// Whether scripts must end at once. It is asked every few operations.
    fn is_cancelled(&self) -> bool {
        false
    }
}

pub struct NoPowers;

impl Powers for NoPowers {
    fn perform(&self, _: &str, _: usize, _: Request) -> Result<String, Denial> {
        Err(Denial::not_allowed(
            "Only a run of the agents can be allowed the network, files or commands.".into(),
        ))
    }
}
