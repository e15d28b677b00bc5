//! Exactly once, over a post that may lose or repeat what it is given: each sender numbers its parcels for each
//! receiver and sends them until they are stored, and a receiver takes only the next number.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{AgentId, Mail, News};

/// An agent, or with `None` the environment.
pub type Party = Option<AgentId>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parcel {
    pub from: Party,
    pub to: Party,
    pub number: u64,
    pub mail: Vec<Mail>,
    /// In a parcel to the environment.
    pub tally: Option<Tally>,
}

/// An agent's account of one turn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    pub news: Vec<News>,
    /// Parcels, as are those that it sent to other agents.
    pub taken: u64,
    pub sent: u64,
    pub restless: bool,
}

/// Tells from the tallies when nothing is left to happen. That is exact, since each tally is stored before the
/// parcels that it counts are sent.
#[derive(Default)]
pub struct Stillness {
    under_way: i64,
    restless: BTreeSet<Party>,
}

impl Stillness {
    /// Counts parcels that the environment sends.
    pub fn count_own(&mut self, parcels: &[Parcel]) {
        self.under_way += parcels.len() as i64;
    }

    pub fn count(&mut self, parcel: &Parcel) {
        let Some(tally) = &parcel.tally else { return };
        self.under_way += tally.sent as i64 - tally.taken as i64;
        _ = if tally.restless {
            self.restless.insert(parcel.from)
        } else {
            self.restless.remove(&parcel.from)
        };
    }

    pub fn is_still(&self) -> bool {
        self.under_way == 0 && self.restless.is_empty()
    }
}

/// One party's counts, by the other party. The environment is counted as 0, and the agents from 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    sent: BTreeMap<usize, u64>,
    taken: BTreeMap<usize, u64>,
}

fn slot(party: Party) -> usize {
    party.map_or(0, |agent| agent + 1)
}

impl Counts {
    /// One parcel for each receiver. The tally comes first, and must be stored before the others are sent.
    pub fn pack(&mut self, from: Party, tally: Option<Tally>, mail: Vec<(AgentId, Mail)>) -> Vec<Parcel> {
        let mut by_agent = BTreeMap::<_, Vec<_>>::new();
        mail.into_iter().for_each(|(agent, mail)| by_agent.entry(agent).or_default().push(mail));
        let to_environment =
            tally.map(|tally| (None, Vec::new(), Some(Tally { sent: by_agent.len() as u64, ..tally })));
        let contents = to_environment
            .into_iter()
            .chain(by_agent.into_iter().map(|(agent, mail)| (Some(agent), mail, None)));
        let parcel = |(to, mail, tally)| {
            let sent = self.sent.entry(slot(to)).or_default();
            *sent += 1;
            Parcel { from, to, number: *sent, mail, tally }
        };
        contents.map(parcel).collect()
    }

    /// Whether this is the parcel that is due from its sender. If so, it counts as taken.
    pub fn take(&mut self, parcel: &Parcel) -> bool {
        let taken = self.taken.entry(slot(parcel.from)).or_default();
        (parcel.number == *taken + 1).then(|| *taken += 1).is_some()
    }
}
