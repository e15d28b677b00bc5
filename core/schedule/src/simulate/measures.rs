//! What a simulation measures.

use super::{Estimate, Timeline};
use crate::Time;

const BINS: usize = 48;

/// Bins from 0, whose width doubles as need be.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    pub width: Time,
    pub counts: [u64; BINS],
}

impl Histogram {
    pub(super) fn new() -> Self {
        // Doubling from here passes through 1, 2, 4 units and so on.
        Self { width: 15_625, counts: [0; BINS] }
    }

    pub(super) fn add(&mut self, value: Time) {
        while value >= self.width * BINS as Time {
            self.counts = std::array::from_fn(|bin| {
                self.counts.get(2 * bin..2 * bin + 2).map_or(0, |pair| pair[0] + pair[1])
            });
            self.width *= 2;
        }
        self.counts[(value / self.width) as usize] += 1;
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PoolUse {
    /// The work that comes to it, as a share of what it can do.
    pub load: f64,
    pub utilisation: Estimate,
    /// The mean number of activities that wait for it.
    pub queue: Estimate,
    pub overloaded: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WorkUse {
    pub visits: u64,
    /// Over all its visits.
    pub waited: f64,
    pub longest_queue: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// Those that were counted, over all replications.
    pub cases: u64,
    /// The cases before those, in each replication.
    pub warm_up: u64,
    /// If the run is too short for its queues to settle, about how many cases a replication needs.
    pub required_count: Option<u64>,
    /// The fields that guards read and the cases lacked, so that branches were drawn instead.
    pub undecided_fields: Vec<String>,
    pub late: u64,
    pub flow_time: Estimate,
    /// The sum of a case's waits for resources.
    pub waiting_time: Estimate,
    pub late_share: Estimate,
    /// The mean number of cases in progress.
    pub in_progress: f64,
    pub flow_times: Histogram,
    pub waiting_times: Histogram,
    pub timeline: Timeline,
    pub pools: Vec<PoolUse>,
    pub works: Vec<WorkUse>,
}

impl Outcome {
    /// With such a resource the queues grow without end, so no mean says anything.
    pub fn overloaded(&self) -> impl Iterator<Item = usize> {
        (0..self.pools.len()).filter(|&pool| self.pools[pool].overloaded)
    }

    /// The pool that cases wait for most, if they wait at all.
    pub fn bottleneck(&self) -> Option<usize> {
        (0..self.pools.len())
            .filter(|&pool| self.pools[pool].queue.mean > 0.0)
            .max_by(|&a, &b| self.pools[a].queue.mean.total_cmp(&self.pools[b].queue.mean))
    }
}
