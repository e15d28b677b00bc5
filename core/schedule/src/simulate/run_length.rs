//! How many cases a stream needs: to warm up, and for a confidence interval.
//!
//! The lengths follow from the model and not from the run. A rule that looked only at the run would accept the short
//! runs that happen to have had no long queue, whose intervals are too low.

use netloom_model::Study;

use super::USUAL_COUNT;
use super::workload::Workload;
use crate::Time;

/// These three are multiples of the relaxation, in cases.
const WARM_UP_FACTOR: f64 = 8.0;
const MIN_COUNT_FACTOR: f64 = 600.0;
const DEFAULT_COUNT_FACTOR: f64 = 1000.0;
/// Fewer cases give no interval even without queues.
const MIN_COUNT: f64 = 200.0;
/// The steps, over all replications, up to which a count is raised when none is stated.
const MAX_DEFAULT_STEPS: f64 = 10_000_000.0;
/// The same for a warm-up that is longer than the count.
const MAX_WARM_UP_STEPS: f64 = 1_000_000.0;

/// Numbers of cases in each replication.
#[derive(Clone, Copy, Debug)]
pub struct RunLength {
    pub warm_up: usize,
    pub count: usize,
    /// Up to here, `count` is doubled while its batches are correlated.
    pub max_count: usize,
    /// The least `count` that can give an interval.
    pub required_count: usize,
}

impl RunLength {
    /// For a list of `case_count` cases, which is played as it is.
    pub fn for_list(case_count: usize, study: &Study) -> Self {
        let warm_up = study.warm_up.unwrap_or(0) as usize;
        let count = case_count.saturating_sub(warm_up);
        Self { warm_up, count, max_count: count, required_count: 0 }
    }

    pub fn for_stream(
        workload: &Workload,
        gap: Time,
        is_poisson: bool,
        replications: u32,
        study: &Study,
    ) -> Self {
        let replications = f64::from(replications);
        let relaxation = workload.estimate_relaxation(gap, is_poisson);
        // An overloaded system has no steady state to warm up to.
        let if_stable = |case_count: f64| if relaxation.is_finite() { case_count.ceil() } else { 0.0 };
        let cases_within = |step_count: f64| (step_count / workload.mean_step_count / replications).floor();
        let max_count =
            study.count.map_or(cases_within(MAX_DEFAULT_STEPS).max(USUAL_COUNT.into()), f64::from);
        let min_count = workload.covering_count.max(MIN_COUNT);
        let blocks =
            (DEFAULT_COUNT_FACTOR * relaxation).max(min_count) / replications / f64::from(USUAL_COUNT);
        let count = study
            .count
            .map_or((if_stable(blocks).max(1.0) * f64::from(USUAL_COUNT)).min(max_count), f64::from);
        let required_warm_up = if_stable(WARM_UP_FACTOR * (relaxation + workload.estimate_concurrency(gap)));
        let warm_up =
            study.warm_up.map_or(required_warm_up.min(cases_within(MAX_WARM_UP_STEPS).max(count)), f64::from);
        // Without a full warm-up each replication is biased, and more of them would only narrow a wrong interval.
        let pooled_runs = if warm_up >= required_warm_up { replications } else { 1.0 / replications };
        Self {
            warm_up: warm_up as usize,
            count: count as usize,
            max_count: if relaxation.is_finite() && replications == 1.0 { max_count } else { count } as usize,
            required_count: ((MIN_COUNT_FACTOR * relaxation / pooled_runs).max(min_count / replications))
                .ceil() as usize,
        }
    }

    pub fn total(self) -> usize {
        self.warm_up + self.count
    }
}
