//! The least staff that keeps a share of the cases on time.
//!
//! From the fewest that any activity needs, it adds one where cases wait most until the share is met. Then it takes
//! away whoever can be spared, so that no single one of those who are left can be.

use netloom_model::{Document, Problem, Scenario};

use super::Outcome;
use crate::Process;

/// It gives up after this many simulations.
const MOST_TRIALS: usize = 300;

pub struct Staffing {
    base: Scenario,
    /// The share of cases that must be on time.
    target: f64,
    /// For each pool that anything needs: its number, its name, and the fewest with which every activity fits.
    least: Vec<(usize, String, u32)>,
    trying: Vec<u32>,
    /// The smallest that has met the share, with its outcome.
    pub found: Option<(Scenario, Outcome)>,
    enough: Vec<u32>,
    /// While trimming: the position to try next, and how many in a row could not be spared.
    trimming: (usize, usize),
    pub trials: usize,
}

impl Staffing {
    pub fn new(process: &Process, document: &Document, base: Scenario, target: f64) -> Result<Self, Problem> {
        if !document.simulates_deadlines() {
            let hint = if document.cases.iter().any(|case| case.deadline.is_some()) {
                "Set a deadline, or let the cases arrive as listed, with their own."
            } else {
                "Set a deadline first."
            };
            return Err(Problem::new("Without a deadline every case is on time.", hint));
        }
        let need = |pool: usize| {
            process
                .works
                .iter()
                .flat_map(|work| &work.demands)
                .filter(|demand| demand.0 == pool)
                .map(|demand| demand.1)
                .max()
        };
        let least = process.pools.iter().enumerate().filter_map(|(number, pool)| {
            Some((number, pool.name.clone(), ((need(number)? + pool.unit() - 1) / pool.unit()) as u32))
        });
        let least: Vec<_> = least.collect();
        if least.is_empty() {
            return Err(Problem::new(
                "No task needs a resource, so there is no staff to find.",
                "Give the tasks roles.",
            ));
        }
        Ok(Self {
            base,
            target,
            trying: least.iter().map(|pool| pool.2).collect(),
            least,
            found: None,
            enough: Vec::new(),
            trimming: (0, 0),
            trials: 0,
        })
    }

    /// What to simulate next.
    pub fn scenario(&self) -> Scenario {
        Scenario {
            staff: self
                .least
                .iter()
                .zip(&self.trying)
                .map(|(pool, &units)| (pool.1.clone(), units))
                .collect(),
            ..self.base.clone()
        }
    }

    /// Takes that scenario's outcome. Returns whether there is another to simulate.
    pub fn learn(&mut self, outcome: Outcome) -> Result<bool, Problem> {
        self.trials += 1;
        if outcome.overloaded().next().is_none() && 1.0 - outcome.late_share.mean >= self.target {
            (self.enough, self.trimming.1) = (self.trying.clone(), 0);
            self.found = Some((self.scenario(), outcome));
        } else if self.found.is_none() {
            let on_time = format!("{:.1}% of the cases are on time", 100.0 * (1.0 - outcome.late_share.mean));
            let Some(worst) =
                outcome.overloaded().next().or(outcome.bottleneck()).filter(|_| self.trials < MOST_TRIALS)
            else {
                return Err(Problem::new(
                    format!(
                        "No staff is enough: with {} in all, only {on_time}.",
                        self.trying.iter().sum::<u32>()
                    ),
                    "Allow a longer deadline, or ask for a smaller share.",
                ));
            };
            let position = self.least.iter().position(|pool| pool.0 == worst).unwrap_or(0);
            self.trying[position] = (self.trying[position] + 1)
                .max((f64::from(self.trying[position]) * outcome.pools[worst].load) as u32);
            return Ok(true);
        }
        while self.trimming.1 < self.least.len() {
            let position = self.trimming.0;
            self.trimming = ((position + 1) % self.least.len(), self.trimming.1 + 1);
            if self.enough[position] > self.least[position].2 {
                self.trying = self.enough.clone();
                self.trying[position] -= 1;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
