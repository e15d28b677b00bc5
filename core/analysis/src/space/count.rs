//! Counting the reachable markings.

use netloom_net::{Marking, Net};

use super::{Budget, Growth, Limit, Space};
use crate::Search;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    /// There is an edge for each marking and each transition enabled in it.
    Finite {
        states: u64,
        edges: u64,
    },
    Infinite(Growth),
    /// At least `found` markings are reachable.
    Stopped {
        limit: Limit,
        found: u64,
    },
}

pub struct StateCount(Space);

impl StateCount {
    pub fn new(net: Net, start: &Marking, budget: Budget) -> Self {
        Self(Space::new(net, start, budget))
    }
}

impl Search for StateCount {
    type Outcome = Count;

    fn found(&self) -> u64 {
        self.0.size().into()
    }

    fn advance(&mut self, work: u64) -> Option<Count> {
        let (space, mut done) = (&mut self.0, 0);
        loop {
            let found = space.size().into();
            match (&space.growth, space.limit) {
                (Some(growth), _) => return Some(Count::Infinite(growth.clone())),
                (None, Some(limit)) => return Some(Count::Stopped { limit, found }),
                _ if space.is_complete() => return Some(Count::Finite { states: found, edges: space.edges }),
                _ if done >= work => return None,
                _ => done += space.grow(),
            }
        }
    }
}
