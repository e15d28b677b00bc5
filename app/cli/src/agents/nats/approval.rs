//! Which scripts a site may run. A script that runs can read all of the site's data sets.

use std::collections::BTreeSet;

use netloom_model::{Problem, quoted};
use serde::{Deserialize, Serialize};

/// The subject of a run on which a site stores a [`ScriptRefusal`].
pub const REFUSAL_SUBJECT: &str = "refusal";

pub enum Approval {
    All,
    /// Whole sources, which hold an agent's tables, parameters and code.
    Scripts(BTreeSet<String>),
}

#[derive(Serialize, Deserialize)]
pub struct ScriptRefusal {
    pub site: String,
    pub role: String,
}

impl Approval {
    pub fn covers(&self, source: &str) -> bool {
        match self {
            Self::All => true,
            Self::Scripts(sources) => sources.contains(source),
        }
    }
}

impl ScriptRefusal {
    pub fn to_problem(&self) -> Problem {
        Problem::new(
            format!(
                "The site {} has not approved this script of the role {}.",
                quoted(&self.site),
                quoted(&self.role)
            ),
            "Its operator must start it with --approve and the very bundle or document that is run.",
        )
    }
}
