//! The scenarios of a sweep: one scenario with its gap, or one capacity, varied.

use netloom_model::{Amount, Scenario};

use super::{Outcome, rounded_up};
use crate::{Process, Time};

/// In hundredths of the scenario's own.
const GAPS: [u64; 9] = [70, 80, 85, 90, 100, 110, 125, 150, 200];

/// From an overloaded scenario, the sweep moves out to where the queues are steady.
pub fn over_gaps(scenario: &Scenario, gap: Time, outcome: &Outcome) -> Vec<Scenario> {
    let wider = outcome.overloaded().map(|pool| 1.4 * outcome.pools[pool].load.max(1.0)).reduce(f64::max);
    let middle = wider.map_or(gap, |wider| rounded_up(crate::number(gap) * wider)) as u64;
    GAPS.map(|share| Scenario {
        gap: Some(Amount::from_millionths(middle * share / 100)),
        ..scenario.clone()
    })
    .into()
}

/// A few units below and above those that it has, of those with which every activity fits.
pub fn over_staff(scenario: &Scenario, process: &Process, pool: usize, own: u32) -> Vec<Scenario> {
    let staffed = |units| {
        let mut scenario = scenario.clone();
        scenario.set_staff(&process.pools[pool].name, Some(units));
        scenario
    };
    (own.saturating_sub(3).max(1)..own.saturating_add(5))
        .filter(|&units| process.with_staff(pool, units).is_ok())
        .map(staffed)
        .collect()
}
