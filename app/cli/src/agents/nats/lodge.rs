//! One site's part in one run: it gives turns to the agents whose checkpoints name it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use netloom_agents::run::numbering::{Counts, Tally};
use netloom_agents::run::{AgentId, Order, Setting, Site, Traveller};

use super::Checkpoint;
use super::approval::{Approval, REFUSAL_SUBJECT, ScriptRefusal};
use super::broker::{Broker, Hiccup, Ring};
use crate::agents::run::TURN;
use crate::output::printable;

/// How often everything is looked at, whether a bell has rung or not.
pub const SWEEP: Duration = Duration::from_millis(400);
/// How soon an agent that waits for a rival is woken. A tick is a millisecond.
pub const NAP: Duration = Duration::from_millis(2);
const MOST_PARCELS: u64 = 64;
/// The turns after which old checkpoints and mail are freed.
const TIDY_EVERY: u64 = 32;

/// What is known of an agent that is here, as of its last checkpoint.
struct Lease {
    /// That checkpoint's number in the stream. The next is stored only if this is still the last.
    number: u64,
    counts: Counts,
    cursor: u64,
    arriving: Option<Traveller>,
    restless: bool,
    last_turn: Instant,
    turns: u64,
}

pub struct Lodge {
    name: String,
    setting: Setting,
    site: Site,
    approval: Rc<Approval>,
    /// By role. `None` for a script that has been refused.
    code: BTreeMap<usize, Option<String>>,
    leases: BTreeMap<AgentId, Lease>,
    /// The agents to look at next.
    due: BTreeSet<AgentId>,
    swept: Option<Instant>,
}

impl Lodge {
    pub fn new(name: &str, setting: Setting, site: Site, approval: Rc<Approval>) -> Self {
        Self {
            name: name.into(),
            setting,
            site,
            approval,
            code: BTreeMap::new(),
            leases: BTreeMap::new(),
            due: BTreeSet::new(),
            swept: None,
        }
    }

    pub fn hear(&mut self, ring: &Ring) {
        let concerns = |agent: &AgentId| {
            self.setting.agents().contains(agent) && (ring.moved || self.leases.contains_key(agent))
        };
        self.due.extend(ring.party.filter(|_| ring.run == self.setting.run).filter(concerns));
    }

    pub fn is_busy(&self) -> bool {
        !self.due.is_empty()
    }

    /// Gives a turn to each agent that may have something to do. One that meets a hiccup is loaded afresh later.
    pub fn work(&mut self, broker: &Broker) -> Result<(), Hiccup> {
        if self.swept.is_none_or(|swept| swept.elapsed() > SWEEP) {
            self.due.extend(self.setting.agents());
            self.swept = Some(Instant::now());
        }
        std::mem::take(&mut self.due)
            .into_iter()
            .map(|agent| self.serve(broker, agent))
            .fold(Ok(()), Result::and)
    }

    fn load(&mut self, broker: &Broker, agent: AgentId) -> Result<Option<Lease>, Hiccup> {
        let (run, role) = (&self.setting.run, agent / self.setting.copies);
        let found = broker.find::<Checkpoint>(run, &format!("state.{agent}"), None)?;
        let Some((number, Checkpoint { state, counts, cursor, unsent, .. })) =
            found.filter(|found| found.1.site == self.name)
        else {
            return Ok(None);
        };
        if let Entry::Vacant(code) = self.code.entry(role) {
            let found = broker.find(run, &format!("code.{role}"), None)?;
            let (_, source): (_, String) =
                found.ok_or_else(|| Hiccup("an agent's code is missing".into()))?;
            let is_approved = self.approval.covers(&source);
            if !is_approved {
                let role = self.setting.roles.get(role).map(ToString::to_string).unwrap_or_default();
                eprintln!(
                    "{}",
                    printable(&format!("Refused a script of the role “{role}”, which is not approved."))
                );
                broker.store(run, REFUSAL_SUBJECT, &ScriptRefusal { site: self.name.clone(), role }, None)?;
                broker.ring(run, None, false)?;
            }
            code.insert(is_approved.then_some(source));
        }
        let Some(code) = self.code[&role].clone() else { return Ok(None) };
        broker.send(run, &unsent)?;
        let (restless, arriving) = (state.is_restless(), Some(Traveller { code, state }));
        Ok(Some(Lease { number, counts, cursor, arriving, restless, last_turn: Instant::now(), turns: 0 }))
    }

    fn serve(&mut self, broker: &Broker, agent: AgentId) -> Result<(), Hiccup> {
        let lease =
            self.leases.remove(&agent).map_or_else(|| self.load(broker, agent), |lease| Ok(Some(lease)))?;
        let (Some(mut lease), run) = (lease, &self.setting.run) else { return Ok(()) };
        let (mut mail, mut taken) = (Vec::new(), 0);
        while taken < MOST_PARCELS
            && let Some((number, parcel)) = broker.next_parcel(run, Some(agent), lease.cursor)?
        {
            lease.cursor = number;
            if lease.counts.take(&parcel) {
                mail.extend(parcel.mail);
                taken += 1;
            }
        }
        if taken == 0 && !lease.restless {
            self.leases.insert(agent, lease);
            return Ok(());
        }
        let now = Instant::now();
        let ticks = (now - std::mem::replace(&mut lease.last_turn, now)).as_millis().max(1) as u64;
        let order = Order { agent, arriving: lease.arriving.take(), mail, ticks };
        let turn = self.site.obey(order, &mut || now.elapsed() < TURN)?;
        let (site, state) = match turn.leaving {
            Some((site, traveller)) => (site, traveller.state),
            None => (self.name.clone(), self.site.guest(agent).expect("it has not left").clone()),
        };
        let unsent = lease.counts.pack(
            Some(agent),
            Some(Tally { news: turn.news, taken, sent: 0, restless: turn.restless }),
            turn.mail,
        );
        let (checkpoint, subject) = (
            Checkpoint { site, state, counts: lease.counts, cursor: lease.cursor, unsent },
            format!("state.{agent}"),
        );
        let number = broker.store(run, &subject, &checkpoint, Some(lease.number))?;
        broker.send(run, &checkpoint.unsent)?;
        let leaves = checkpoint.site != self.name;
        if leaves {
            broker.ring(run, Some(agent), true)?;
        }
        if leaves || lease.turns % TIDY_EVERY == TIDY_EVERY - 1 {
            // This checkpoint's own parts all come after the checkpoint before it.
            broker.forget(run, &format!("{subject}.part"), lease.number)?;
            broker.forget(run, &subject, lease.number)?;
            broker.forget_mail(run, Some(agent), lease.cursor)?;
        }
        if !leaves {
            self.due.extend((turn.restless || taken == MOST_PARCELS).then_some(agent));
            self.leases.insert(
                agent,
                Lease {
                    number,
                    counts: checkpoint.counts,
                    restless: turn.restless,
                    turns: lease.turns + 1,
                    ..lease
                },
            );
        }
        Ok(())
    }
}
