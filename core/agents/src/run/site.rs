//! A place where agents run, beside the data that it holds and with the powers that its operator grants.

use std::collections::BTreeMap;
use std::rc::Rc;

use netloom_data::{Bench, Value};
use netloom_model::{Dataset, Problem, quoted};
use netloom_script::{Powers, Sandbox};
use serde::{Deserialize, Serialize};

use super::agent::Workplace;
use super::{Agent, AgentId, Mail, Move, News, Setting};
use crate::Script;

/// An agent between two sites.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Traveller {
    pub code: String,
    pub state: Agent,
}

/// Gives an agent a turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub agent: AgentId,
    /// The agent itself, if it is new to the site.
    pub arriving: Option<Traveller>,
    pub mail: Vec<Mail>,
    /// How long ago its last turn was. A Choice that waits for a rival counts these.
    pub ticks: u64,
}

/// What came of a turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    pub agent: AgentId,
    pub news: Vec<News>,
    pub mail: Vec<(AgentId, Mail)>,
    /// It wants another turn, with mail or without.
    pub restless: bool,
    /// It has left for this site.
    pub leaving: Option<(String, Traveller)>,
}

pub struct Site {
    name: String,
    setting: Setting,
    sandbox: Sandbox,
    datasets: BTreeMap<String, (Value, u64)>,
    /// By source, so that an agent that comes back is not compiled again.
    scripts: BTreeMap<String, Rc<Script>>,
    guests: BTreeMap<AgentId, (Rc<Script>, Agent)>,
}

impl Site {
    /// Of the data sets it keeps those that are its own.
    pub fn new(
        name: &str,
        setting: Setting,
        datasets: &[Dataset],
        powers: Rc<dyn Powers>,
    ) -> Result<Self, Problem> {
        let read = |dataset: &Dataset| {
            let content =
                netloom_data::json(&dataset.content, &format!("The data set {}", quoted(&dataset.name)))?;
            Ok((dataset.name.clone(), (content, dataset.content.len() as u64)))
        };
        Ok(Self {
            name: name.into(),
            datasets: datasets
                .iter()
                .filter(|dataset| dataset.site == name && !setting.dry)
                .map(read)
                .collect::<Result<_, _>>()?,
            setting,
            sandbox: Sandbox::new(powers),
            scripts: BTreeMap::new(),
            guests: BTreeMap::new(),
        })
    }

    /// Saves compiling a script that is at hand already.
    pub fn know(&mut self, script: &Rc<Script>) {
        self.scripts.insert(script.source.clone(), script.clone());
    }

    /// The state of an agent that is here.
    pub fn guest(&self, agent: AgentId) -> Option<&Agent> {
        self.guests.get(&agent).map(|guest| &guest.1)
    }

    /// The agent works for as long as it has work and `more` says so.
    pub fn obey(&mut self, order: Order, more: &mut dyn FnMut() -> bool) -> Result<Turn, Problem> {
        let Order { agent, arriving, mail, ticks } = order;
        if let Some(Traveller { code, state }) = arriving {
            if !self.scripts.contains_key(&code) {
                self.know(&Rc::new(Script::load(code.clone())?));
            }
            self.guests.insert(agent, (self.scripts[&code].clone(), state));
        }
        let (script, mut state) =
            self.guests.remove(&agent).expect("a host gives turns only to agents that are here");
        let mut here = Workplace {
            me: agent,
            setting: &self.setting,
            component: &script.component,
            bench: Bench { sandbox: &self.sandbox, program: &script.program },
            site: &self.name,
            datasets: &self.datasets,
            news: Vec::new(),
            mail: Vec::new(),
            sent: 0,
        };
        let destination = state.turn(&mut here, mail, ticks, more);
        let Workplace { mut news, mail, sent, .. } = here;
        news.extend((sent > 0).then_some(News::Sent(sent)));
        let mut turn = Turn { agent, news, mail, restless: state.is_restless(), leaving: None };
        match destination {
            None => _ = self.guests.insert(agent, (script, state)),
            Some(to) => {
                let traveller = Traveller { code: script.source.clone(), state };
                let bytes = serde_json::to_vec(&traveller).expect("an agent is plain data").len() as u64;
                turn.news.push(News::Moved(Move { agent, from: self.name.clone(), to: to.clone(), bytes }));
                turn.leaving = Some((to, traveller));
            }
        }
        Ok(turn)
    }
}
