//! The post between sites that one program can reach: it keeps each agent's mail until that takes it.

use std::collections::BTreeMap;
use std::rc::Rc;

use netloom_model::{Dataset, Problem};
use netloom_script::Powers;

use super::{Agent, AgentId, HOME, Ledger, Mail, Order, Site, Traveller, Turn};
use crate::System;

/// The jobs in one turn within a process. A turn ends, so that a case that circles cannot starve the others.
const JOBS_IN_A_TURN: u32 = 512;

struct Pigeonhole {
    site: String,
    mail: Vec<Mail>,
    arriving: Option<Traveller>,
    restless: bool,
    /// It has been given a turn, and has not reported yet.
    busy: bool,
}

pub struct Exchange {
    pub ledger: Ledger,
    holes: Vec<Pigeonhole>,
    next: AgentId,
}

impl Exchange {
    /// Every agent begins at home.
    pub fn new(system: &System, ledger: Ledger) -> Self {
        let hole = |agent: AgentId| Pigeonhole {
            site: HOME.into(),
            mail: Vec::new(),
            arriving: Some(Traveller {
                code: system.scripts[agent / ledger.setting.copies].source.clone(),
                state: Agent::default(),
            }),
            restless: false,
            busy: false,
        };
        Self { holes: ledger.setting.agents().map(hole).collect(), ledger, next: 0 }
    }

    /// Home, and the sites that hold data.
    pub fn sites(&self) -> Vec<&str> {
        let others: std::collections::BTreeSet<_> =
            self.ledger.setting.holders.values().map(String::as_str).collect();
        [HOME].into_iter().chain(others.into_iter().filter(|site| *site != HOME)).collect()
    }

    pub fn site_of(&self, agent: AgentId) -> &str {
        &self.holes[agent].site
    }

    /// Whether nothing will happen until the ledger is told something.
    pub fn is_quiet(&self) -> bool {
        self.ledger.outbox.is_empty()
            && self.holes.iter().all(|hole| hole.mail.is_empty() && !hole.restless && !hole.busy)
    }

    /// The next agent in the round that has something to do, with its site.
    pub fn next_order(&mut self) -> Option<(&str, Order)> {
        self.ledger.outbox.drain(..).for_each(|(agent, mail)| self.holes[agent].mail.push(mail));
        let is_due = |hole: &Pigeonhole| !hole.busy && (hole.restless || !hole.mail.is_empty());
        let agent =
            (self.next..self.holes.len()).chain(0..self.next).find(|&agent| is_due(&self.holes[agent]))?;
        self.next = agent + 1;
        let hole = &mut self.holes[agent];
        hole.busy = true;
        Some((
            &hole.site,
            Order { agent, arriving: hole.arriving.take(), mail: std::mem::take(&mut hole.mail), ticks: 1 },
        ))
    }

    pub fn report(&mut self, turn: Turn, time: u64) {
        turn.news.into_iter().for_each(|news| self.ledger.hear(news, time));
        turn.mail.into_iter().for_each(|(agent, mail)| self.holes[agent].mail.push(mail));
        let hole = &mut self.holes[turn.agent];
        (hole.busy, hole.restless) = (false, turn.restless);
        if let Some((site, traveller)) = turn.leaving {
            (hole.site, hole.arriving) = (site, Some(traveller));
        }
    }
}

/// All the sites in one thread.
pub struct Local {
    pub exchange: Exchange,
    sites: BTreeMap<String, Site>,
}

impl Local {
    pub fn new(
        system: &System,
        ledger: Ledger,
        datasets: &[Dataset],
        powers: Rc<dyn Powers>,
    ) -> Result<Self, Problem> {
        let exchange = Exchange::new(system, ledger);
        let site = |name: &str| {
            let mut site = Site::new(name, exchange.ledger.setting.clone(), datasets, powers.clone())?;
            system.scripts.iter().for_each(|script| site.know(script));
            Ok((name.into(), site))
        };
        Ok(Self { sites: exchange.sites().into_iter().map(site).collect::<Result<_, _>>()?, exchange })
    }

    /// Gives one agent a turn, which ends early once `more` says so. Returns whether any had something to do.
    pub fn advance(&mut self, clock: impl Fn() -> u64, more: impl Fn() -> bool) -> bool {
        let Some((site, order)) = self.exchange.next_order() else { return false };
        let (site, mut jobs) =
            (self.sites.get_mut(site).expect("agents go only to sites that hold data"), 1..JOBS_IN_A_TURN);
        let turn = site
            .obey(order, &mut || jobs.next().is_some() && more())
            .expect("the scripts have been loaded before");
        self.exchange.report(turn, clock());
        true
    }
}
