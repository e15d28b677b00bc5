//! What components tell each other, which is also the colour of their tokens.

use std::fmt;
use std::rc::Rc;

use netloom_data::{Data, Fields};
use netloom_model::is_default;
use netloom_net::{Case, Colour};
use serde::{Deserialize, Serialize};

pub type Name = Rc<str>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Address {
    /// Whoever starts the cases, and takes their results.
    #[default]
    Environment,
    Role(Name),
    All,
}

/// An input terminal of an Act or of a Choice.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub act: Name,
    /// From 1.
    pub pre: usize,
}

/// `<sender>:<address> << <Act, Pre, Pa>`, with its case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Message {
    /// `None` for the environment.
    pub sender: Option<Name>,
    pub address: Address,
    pub case: Case,
    /// `None` ends a case if it goes to the environment, and otherwise stops a scheduler.
    pub target: Option<Target>,
    #[serde(skip_serializing_if = "is_default")]
    pub data: Data,
    /// Made from the keys of the tokens that led to it, so it is the same if that step is ever done again.
    pub key: u64,
    /// Tokens that a Choice has lent to a task that reads them, addressed for their way back.
    #[serde(skip_serializing_if = "is_default")]
    pub loans: Vec<Message>,
    /// The outputs that a person gave.
    #[serde(skip_serializing_if = "is_default")]
    pub answer: Option<Fields>,
}

impl Colour for Message {
    type Description = Option<Target>;

    fn fits(&self, description: &Option<Target>) -> bool {
        self.target == *description
    }
}

/// SplitMix64's step: a key that follows from another and a number, the same on every platform.
pub(crate) fn derive(key: u64, number: u64) -> u64 {
    use rand::{Rng, SeedableRng};
    rand_xoshiro::SplitMix64::seed_from_u64(key ^ number.wrapping_mul(0xD6E8_FEB8_6659_FD93)).next_u64()
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let address = match &self.address {
            Address::Environment => "outside",
            Address::Role(role) => role,
            Address::All => "All",
        };
        write!(out, "{}:{address} << ", self.sender.as_deref().unwrap_or("outside"))?;
        match &self.target {
            Some(Target { act, pre }) => write!(out, "<{act}, {pre}, case {}>", self.case),
            None if self.address == Address::Environment => write!(out, "<end, 1, case {}>", self.case),
            None => out.write_str("<null, null, null>"),
        }
    }
}
