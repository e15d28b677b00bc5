//! What travels between the agents, their sites and the environment.

use std::collections::BTreeMap;

use netloom_data::{Data, Fields};
use netloom_model::Trigger;
use netloom_net::Case;
use netloom_script::Mishap;
use serde::{Deserialize, Serialize};

use crate::{Address, Message, Name};

/// The site of whoever started the run.
pub const HOME: &str = "home";

/// Agents are numbered role by role.
pub type AgentId = usize;

/// What every site must know of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// Tells this run's keys from another's.
    pub run: String,
    /// No code runs and nothing is waited for.
    pub dry: bool,
    pub roles: Vec<Name>,
    /// How many agents share each role, divided by case.
    pub copies: usize,
    /// The site that holds each data set.
    pub holders: BTreeMap<String, String>,
}

impl Setting {
    pub fn agents(&self) -> std::ops::Range<AgentId> {
        0..self.roles.len() * self.copies
    }

    pub fn role(&self, agent: AgentId) -> &Name {
        &self.roles[agent / self.copies]
    }

    /// The agent that does a role's part in a case.
    pub fn agent(&self, role: &str, case: Case) -> Option<AgentId> {
        Some(
            self.roles.iter().position(|known| **known == *role)? * self.copies + case as usize % self.copies,
        )
    }

    pub fn addressees(&self, message: &Message, sender: Option<AgentId>) -> Vec<AgentId> {
        match &message.address {
            Address::Environment => Vec::new(),
            Address::Role(role) => self.agent(role, message.case).into_iter().collect(),
            Address::All => self.agents().filter(|&agent| Some(agent) != sender).collect(),
        }
    }
}

/// To an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mail {
    Message(Message),
    /// The trigger of an act that is on offer has come, or a person has done it.
    Signal {
        case: Case,
        act: Name,
        outputs: Fields,
    },
    /// Tries again whatever has failed in a case.
    Retry(Case),
    /// Drops a case's tokens, now and when more of them come.
    Abandon(Case),
}

/// An act that waits for its trigger or for a person: an item of a worklist.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub case: Case,
    pub act: Name,
    /// Whose worklist it is in.
    pub role: Name,
    /// The agent that holds its tokens.
    pub agent: AgentId,
    pub trigger: Option<Trigger>,
    pub inputs: Fields,
    /// What the person must fill in.
    pub outputs: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub agent: AgentId,
    pub from: String,
    pub to: String,
    /// Of its code, queue and state.
    pub bytes: u64,
}

/// To the environment. A turn's news must reach it before that turn's mail reaches anyone, so that it hears of
/// causes before their effects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum News {
    Fired {
        case: Case,
        way: Name,
        role: Name,
    },
    Finished {
        case: Case,
        data: Data,
    },
    Failed {
        case: Case,
        act: Name,
        mishap: Mishap,
    },
    Offered(Offer),
    Withdrawn {
        case: Case,
        act: Name,
    },
    /// So many messages, those to itself included.
    Sent(u64),
    Moved(Move),
    /// An agent that has come to a site has used a data set of this size there.
    Spared(u64),
    Stopped(AgentId),
}
