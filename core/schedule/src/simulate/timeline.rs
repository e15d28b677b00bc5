//! Cases in progress and the use of resources, over equal periods.

use crate::{Floor, Process, Time};

const PERIOD_COUNT: usize = 96;

/// Means over equal periods of the first replication, from the end of its warm-up.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    pub period: Time,
    pub in_progress: Vec<f64>,
    /// For each pool, the share of it that is in use.
    pub busy: Vec<Vec<f64>>,
}

pub(super) struct TimelineRecorder {
    period: Time,
    elapsed: Time,
    /// For each period, integrals over time: of the cases in progress, and then of each pool's amount in use.
    integrals: Vec<Vec<f64>>,
    period_index: usize,
}

impl TimelineRecorder {
    /// What happens after `span` is not recorded.
    pub fn new(process: &Process, span: Time) -> Self {
        let integrals = vec![vec![0.0; 1 + process.pools.len()]; PERIOD_COUNT];
        Self { period: span / PERIOD_COUNT as Time + 1, elapsed: 0, integrals, period_index: 0 }
    }

    /// Records that `floor` stays as it is for `duration`.
    pub fn record(&mut self, floor: &Floor, duration: Time) {
        let until = self.elapsed + duration;
        while self.elapsed < until && self.period_index < self.integrals.len() {
            let period_end = (self.period_index as Time + 1) * self.period;
            let overlap = (until.min(period_end) - self.elapsed) as f64;
            let (case_time, busy_times) = self.integrals[self.period_index].split_at_mut(1);
            case_time[0] += floor.in_progress() as f64 * overlap;
            for ((busy_time, pool), free) in busy_times.iter_mut().zip(&floor.process.pools).zip(&floor.free)
            {
                *busy_time += (pool.capacity - free) as f64 * overlap;
            }
            self.elapsed = until.min(period_end);
            self.period_index += usize::from(until >= period_end);
        }
    }

    pub fn double_span(&mut self) {
        let merge = |pair: &[Vec<f64>]| pair[0].iter().zip(&pair[1]).map(|(a, b)| a + b).collect();
        self.integrals = self.integrals.chunks(2).map(merge).collect();
        self.integrals.resize(PERIOD_COUNT, vec![0.0; self.integrals[0].len()]);
        self.period *= 2;
        self.period_index /= 2;
    }

    pub fn to_timeline(&self, process: &Process) -> Timeline {
        let average = |column: usize, scale: f64| {
            self.integrals.iter().map(|row| row[column] / self.period as f64 / scale).collect()
        };
        let busy =
            process.pools.iter().zip(1..).map(|(pool, column)| average(column, pool.capacity.max(1) as f64));
        Timeline { period: self.period, in_progress: average(0, 1.0), busy: busy.collect() }
    }
}
