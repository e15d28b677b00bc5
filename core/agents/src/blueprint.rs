//! One role's Act and Choice tables, as its script declares them.

use netloom_data::Act;
use netloom_model::is_default;
use serde::{Deserialize, Serialize};

use crate::{Name, Target};

/// The version of the tables that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Blueprint {
    pub netloom: u32,
    pub role: Name,
    /// Where a new case's token goes, in the role that holds the source.
    #[serde(skip_serializing_if = "is_default")]
    pub start: Option<Target>,
    pub acts: Vec<Station>,
    #[serde(skip_serializing_if = "is_default")]
    pub choices: Vec<Choice>,
}

/// An Act component.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Station {
    pub act: Act,
    /// How many tokens each precondition takes.
    pub takes: Vec<u32>,
    /// A Choice has done the waiting for it, and sends the work to its one precondition.
    #[serde(skip_serializing_if = "is_default")]
    pub chosen: bool,
    /// For each of the act's ways, a message for each token that it gives.
    pub sends: Vec<Vec<Dispatch>>,
}

/// Without a role it goes to the environment, and without a terminal it stops the role.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dispatch {
    pub to: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub at: Option<Target>,
}

/// A conflict cluster: it holds the places that tasks compete for, and decides among those tasks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choice {
    pub name: Name,
    pub places: usize,
    pub among: Vec<Alternative>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Alternative {
    /// Its name, and what it waits for.
    pub act: Act,
    pub role: Name,
    /// Each `[place, tokens]`, with places counted from 1.
    pub takes: Vec<(usize, u32)>,
    #[serde(skip_serializing_if = "is_default")]
    pub reads: Vec<(usize, u32)>,
}
