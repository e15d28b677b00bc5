//! The work that a case brings to each resource, and how long queues take to forget their past.

use netloom_model::Problem;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::chance::{Dice, compute_variance, mean};
use crate::{Process, Time};

/// Routes are sampled until either limit is reached. Loops make the mean slow to converge.
const MAX_SAMPLED_RUNS: usize = 5_000;
const MAX_SAMPLED_STEPS: usize = 200_000;
/// The ways in which a demand is weighed. See [`weigh_share`].
const WEIGHTING_COUNT: usize = 4;
/// A run must expect to meet a long task this often before the spread of its mean is known.
const MIN_VISIT_COUNT: f64 = 10.0;

/// Sums, over the sampled runs, of the time for which a case would occupy one whole resource.
#[derive(Clone, Copy, Default)]
struct Moments {
    sum: f64,
    square_sum: f64,
}

impl Moments {
    /// Adds one independent time to a run whose earlier times have the mean `run_sum`.
    fn add(&mut self, run_sum: &mut f64, mean: f64, variance: f64) {
        self.sum += mean;
        self.square_sum += mean * (2.0 * *run_sum + mean) + variance;
        *run_sum += mean;
    }

    fn compute_variance(self, run_count: f64) -> f64 {
        (self.square_sum / run_count - (self.sum / run_count).powi(2)).max(0.0)
    }
}

pub struct Workload {
    run_count: f64,
    moments_by_pool: Vec<[Moments; WEIGHTING_COUNT]>,
    pub mean_step_count: f64,
    /// The mean flow time without queues, with the longest durations.
    mean_longest_time: f64,
    /// The number of cases that it takes to meet the rare, long tasks.
    pub covering_count: f64,
}

/// Returns the number of cases within which each task is either frequent, or too short to shift a mean by its standard
/// error. `visit_rates` are per case, and `case_deviation` is that of a case's total duration.
fn compute_covering_count(
    process: &Process,
    visit_rates: &[f64],
    min_probability: f64,
    case_deviation: f64,
) -> f64 {
    let min_rate = visit_rates.iter().copied().filter(|&rate| rate > 0.0).fold(1.0, f64::min);
    let works = process.works.iter().zip(visit_rates).filter(|(work, _)| work.longest > 0);
    let counts = works.map(|(work, &rate)| {
        let rate = if rate > 0.0 { rate } else { min_rate * min_probability };
        (MIN_VISIT_COUNT / rate).min((MIN_VISIT_COUNT * mean(work) / case_deviation).powi(2))
    });
    counts.fold(0.0, f64::max)
}

/// Returns the share of `capacity` that `amount` takes. A `weighting` above 0 is a dual feasible function (Fekete and
/// Schepers), which also counts the remainders that cannot be used: two shares of 60% never fit together.
fn weigh_share(amount: Time, capacity: Time, weighting: usize) -> f64 {
    let scaled = amount * (weighting as Time + 1);
    if weighting == 0 || scaled % capacity == 0 {
        amount as f64 / capacity as f64
    } else {
        (scaled / capacity) as f64 / weighting as f64
    }
}

impl Workload {
    /// Samples routes with a fixed seed, so the result does not depend on the study's.
    pub fn sample(process: &Process, dice: &mut Dice) -> Result<Self, Problem> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut moments_by_pool = vec![[Moments::default(); WEIGHTING_COUNT]; process.pools.len()];
        let mut run_count = 0;
        let mut step_count = 0;
        let mut longest_time_sum = 0.0;
        let mut visit_counts = vec![0.0; process.works.len()];
        let mut case_moments = Moments::default();
        while run_count < MAX_SAMPLED_RUNS && step_count < MAX_SAMPLED_STEPS {
            let run = dice.run(&mut random)?;
            run_count += 1;
            step_count += run.steps.len();
            longest_time_sum += run.steps[0].longest_rest as f64;
            let mut run_sums = vec![[0.0; WEIGHTING_COUNT]; process.pools.len()];
            let mut case_sum = 0.0;
            for step in &run.steps {
                let work = &process.works[step.work];
                let mean_duration = mean(work);
                let variance = compute_variance(work);
                visit_counts[step.work] += 1.0;
                case_moments.add(&mut case_sum, mean_duration, variance);
                for &(pool, amount) in &work.demands {
                    for (weighting, moments) in moments_by_pool[pool].iter_mut().enumerate() {
                        let share = weigh_share(amount, process.pools[pool].capacity, weighting);
                        moments.add(
                            &mut run_sums[pool][weighting],
                            share * mean_duration,
                            share * share * variance,
                        );
                    }
                }
            }
        }
        let run_count = run_count as f64;
        let visit_rates = Vec::from_iter(visit_counts.iter().map(|count| count / run_count));
        let case_deviation = libm::sqrt(case_moments.compute_variance(run_count));
        Ok(Self {
            covering_count: compute_covering_count(
                process,
                &visit_rates,
                dice.min_probability.get(),
                case_deviation,
            ),
            run_count,
            moments_by_pool,
            mean_step_count: step_count as f64 / run_count,
            mean_longest_time: longest_time_sum / run_count,
        })
    }

    /// The mean time for which a case would occupy the whole of the busiest resource.
    pub fn max_mean_demand(&self) -> f64 {
        self.moments_by_pool.iter().map(|moments| moments[0].sum).fold(0.0, f64::max) / self.run_count
    }

    /// The number of cases over which the slowest queue is correlated, by the heavy-traffic approximation: the variance
    /// of a case's work less its gap, over the square of its mean. Infinite if a queue grows without end.
    pub fn estimate_relaxation(&self, gap: Time, is_poisson: bool) -> f64 {
        let gap = gap as f64;
        let relaxation = |moments: &Moments| {
            let mean_work = moments.sum / self.run_count;
            let work_variance = moments.compute_variance(self.run_count);
            let variance = work_variance + if is_poisson { gap * gap } else { 0.0 };
            match gap - mean_work {
                slack if slack < -1e-9 * gap => f64::INFINITY,
                _ if variance < 1e-9 * gap * gap => 0.0,
                slack => variance / (slack * slack),
            }
        };
        self.moments_by_pool
            .iter()
            .flatten()
            .filter(|moments| moments.sum > 0.0)
            .map(relaxation)
            .fold(0.0, f64::max)
    }

    /// The number of cases in progress if none waited.
    pub fn estimate_concurrency(&self, gap: Time) -> f64 {
        self.mean_longest_time / gap as f64
    }
}
