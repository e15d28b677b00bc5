//! Simulation, on the same floor and by the same policies as the token player.
//!
//! A case draws its branches and durations as it arrives, so scenarios with one seed meet the very same cases. Nothing
//! is kept of a case that has ended.

mod chance;
mod estimate;
mod measures;
mod probabilities;
mod run_length;
mod staffing;
pub mod sweep;
mod tally;
mod timeline;
mod workload;

use std::rc::Rc;

pub use chance::draw;
use chance::{Dice, exponential, mean};
pub use estimate::Estimate;
pub use measures::{Histogram, Outcome, PoolUse, WorkUse};
use netloom_data::Fields;
use netloom_model::{Arrivals, Document, Problem, Scenario, Study, quoted};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use run_length::RunLength;
pub use staffing::Staffing;
use tally::Tally;
pub use timeline::Timeline;
use workload::Workload;

use crate::player::{Guess, Player};
use crate::process::millionths;
use crate::{Booking, Floor, Item, Job, NEVER, Policy, Process, Time, time};

pub const USUAL_COUNT: u32 = 10_000;
pub const USUAL_SEED: u64 = 1;
/// The load of the busiest resource, where no gap is given.
const USUAL_LOAD: f64 = 0.8;
/// With this many cases in progress, the queues count as growing without end.
const MOST_IN_PROGRESS: usize = 200_000;

/// The process with a scenario's staff.
pub fn staffed(process: &Process, scenario: &Scenario) -> Result<Process, Problem> {
    scenario.staff.iter().try_fold(process.clone(), |process, (name, units)| {
        let pool = process.pools.iter().position(|pool| pool.name.eq_ignore_ascii_case(name));
        let known = || netloom_model::list(process.pools.iter().map(|pool| quoted(&pool.name)));
        process.with_staff(
            pool.ok_or_else(|| {
                Problem::new(
                    format!("There is no resource {}.", quoted(name)),
                    format!("There are {}.", known()),
                )
            })?,
            *units,
        )
    })
}

/// A round gap between arrivals that keeps the busiest resource about four fifths busy.
pub fn usual_gap(process: &Rc<Process>, document: &Document, study: &Study) -> Result<Time, Problem> {
    let workload = Workload::sample(process, &mut Dice::new(process, document, study)?)?;
    let gap = crate::number((workload.max_mean_demand() / USUAL_LOAD) as Time);
    Ok(if gap == 0.0 { crate::ONE } else { rounded_up(gap) })
}

/// To two digits.
fn rounded_up(gap: f64) -> Time {
    let digit = libm::pow(10.0, libm::floor(libm::log10(gap.max(0.001))) - 1.0);
    time(libm::ceil(gap / digit) * digit)
}

pub struct CompletedCase<'a> {
    pub process: &'a Process,
    pub job: &'a Job,
    /// Among the counted cases, from 0.
    pub index: usize,
    /// That of a listed case.
    pub name: Option<&'a str>,
    /// The date at which the warm-up ended.
    pub time_origin: Time,
}

pub struct Simulation {
    floor: Floor,
    player: Player,
    dice: Dice,
    /// By arrival, if the cases are listed.
    listed: Vec<Booking>,
    /// The data of each of those, unless it has a route to follow.
    unrouted: Vec<Option<Fields>>,
    poisson: bool,
    gap: Time,
    seed: u64,
    replications: u32,
    replication: u32,
    /// One stream for arrivals, and one for cases.
    randoms: [Xoshiro256PlusPlus; 2],
    arrived: usize,
    next_arrival: Time,
    /// When the first counted case of a stream arrived.
    counting_start: Time,
    /// For each job.
    durations: Vec<Vec<Time>>,
    tally: Tally,
}

impl Simulation {
    /// A scenario without a gap has the first scenario's.
    pub fn new(
        process: &Rc<Process>,
        document: &Document,
        study: &Study,
        scenario: &Scenario,
    ) -> Result<Self, Problem> {
        if scenario.policy == Policy::Plan {
            return Err(Problem::new(
                "The planner needs every case known ahead, so it cannot be simulated.",
                "Choose a policy that works in real time.",
            ));
        }
        let gap = scenario
            .gap
            .or(study.scenarios.first().and_then(|first| first.gap))
            .map_or_else(|| usual_gap(process, document, study), |gap| Ok(millionths(gap)))?;
        if gap == 0 {
            return Err(Problem::new(
                "The gap between arrivals is 0.",
                "Give a gap above 0, or list the cases.",
            ));
        }
        let process = &Rc::new(staffed(process, scenario)?);
        let mut listed = if study.arrivals == Arrivals::Listed {
            crate::booking::book(process, document, &document.cases)?
        } else {
            Vec::new()
        };
        listed.sort_by_key(|booking| booking.arrival);
        let mut dice = Dice::new(process, document, study)?;
        let poisson = study.arrivals == Arrivals::Poisson;
        let replications = study.replications.unwrap_or(1).max(1);
        let stream_gap = listed.is_empty().then_some(gap);
        let mut length = match stream_gap {
            Some(gap) => RunLength::for_stream(
                &Workload::sample(process, &mut dice)?,
                gap,
                poisson,
                replications,
                study,
            ),
            None => RunLength::for_list(listed.len(), study),
        };
        let max_total = usize::try_from(NEVER / 64 / gap).unwrap_or(usize::MAX);
        if length.count == 0 || length.warm_up.saturating_add(length.count) > max_total {
            let cause = if length.count == 0 {
                "No case is left to count after the warm-up."
            } else {
                "The arrivals reach further than dates can hold."
            };
            return Err(Problem::new(cause, "Change the number of cases."));
        }
        length.max_count = length.max_count.min(max_total - length.warm_up);
        let floor = Floor::new(process, scenario.policy);
        let span = listed.last().map_or(length.count as Time * gap, |last| {
            last.arrival + last.run.steps[0].longest_rest - listed[length.warm_up].arrival
        });
        let mut simulation = Self {
            player: Player::new(&floor, Guess::Likely),
            floor,
            dice,
            unrouted: listed
                .iter()
                .map(|booking| document.cases.get(booking.case).cloned().unwrap_or_default())
                .map(|case| case.route.is_empty().then(|| netloom_data::input(&case.data)).transpose())
                .collect::<Result<_, _>>()?,
            listed,
            poisson,
            gap,
            seed: study.seed.unwrap_or(USUAL_SEED),
            replications,
            replication: 0,
            randoms: [0, 0].map(Xoshiro256PlusPlus::seed_from_u64),
            arrived: 0,
            next_arrival: 0,
            counting_start: 0,
            durations: Vec::new(),
            tally: Tally::new(process, length, replications, stream_gap, span),
        };
        simulation.begin();
        Ok(simulation)
    }

    /// The warm-up has streams of its own, so that its length does not change the counted cases.
    fn seed_streams(&self, is_warm_up: bool) -> [Xoshiro256PlusPlus; 2] {
        let first_stream = 2 * u64::from(self.replication) + (u64::from(is_warm_up) << 40);
        let base = self.seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(first_stream);
        [0, 1].map(|stream| Xoshiro256PlusPlus::seed_from_u64(base.wrapping_add(stream)))
    }

    fn begin(&mut self) {
        self.randoms = self.seed_streams(true);
        self.arrived = 0;
        self.next_arrival = self.listed.first().map_or(0, |first| first.arrival);
        self.floor.now = self.next_arrival;
    }

    /// `None` for listed cases.
    pub fn gap(&self) -> Option<Time> {
        self.listed.is_empty().then_some(self.gap)
    }

    pub fn process(&self) -> &Process {
        &self.floor.process
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        (f64::from(self.replication) + self.arrived as f64 / self.tally.length().total() as f64)
            / f64::from(self.replications)
    }

    fn admit(&mut self) -> Result<(), Problem> {
        if self.arrived == self.tally.length().warm_up {
            self.randoms = self.seed_streams(false);
            self.counting_start = if self.listed.is_empty() { self.floor.now } else { 0 };
        }
        let ([arrivals, cases], now) = (&mut self.randoms, self.floor.now);
        let listed = self.listed.get(self.arrived);
        let run = match listed.zip(self.unrouted.get(self.arrived)) {
            Some((booking, None)) => booking.run.clone(),
            Some((_, Some(data))) if !data.is_empty() => self.dice.unfold(data.clone(), cases)?.0,
            _ => self.dice.run(cases)?,
        };
        let deadline = listed.map_or_else(|| self.floor.process.due(now, None), |booking| booking.deadline);
        let job = self.floor.admit(self.arrived, &run, deadline) as usize;
        self.durations.resize_with(self.durations.len().max(job + 1), Vec::new);
        self.durations[job].clear();
        self.durations[job]
            .extend(run.steps.iter().map(|step| draw(&self.floor.process.works[step.work], cases)));
        self.tally.record_arrival(self.arrived, &self.floor);
        self.arrived += 1;
        self.next_arrival = match self.listed.get(self.arrived) {
            _ if self.arrived == self.tally.length().total() => NEVER,
            Some(next) => next.arrival,
            None => now + if self.poisson { exponential(self.gap as f64, arrivals) } else { self.gap },
        };
        Ok(())
    }

    #[inline(always)]
    fn start(&mut self, item: Item) {
        self.tally.record_start(item, &self.floor);
        self.floor.start(item, self.durations[item.job as usize][item.step as usize]);
    }

    /// Plays up to so many dates. `log` is shown each counted case of the first replication as it ends.
    pub fn advance(
        &mut self,
        dates: u64,
        log: &mut dyn FnMut(CompletedCase),
    ) -> Result<Option<Outcome>, Problem> {
        for _ in 0..dates {
            loop {
                while let Some((item, ended)) = self.floor.end_due() {
                    if ended {
                        let process = &*self.floor.process;
                        let job = self.floor.job(item);
                        self.tally.record_completion(process, job);
                        let index = job.case.checked_sub(self.tally.length().warm_up);
                        if let Some(index) = index.filter(|_| self.replication == 0) {
                            let name = self.listed.get(job.case).map(|case| &*case.name);
                            log(CompletedCase {
                                process,
                                job,
                                index,
                                name,
                                time_origin: self.counting_start,
                            });
                        }
                    }
                }
                while self.next_arrival <= self.floor.now {
                    self.admit()?;
                }
                let Some(item) = self.floor.harmless() else { break };
                self.start(item);
            }
            self.floor.set_lost_aside();
            for arbiter in 0..self.floor.process.arbiters {
                while let Some(item) = self.floor.next(&mut self.player, arbiter) {
                    self.start(item);
                }
            }
            let (next, swamped) = (
                self.floor.next_end().unwrap_or(NEVER).min(self.next_arrival),
                self.floor.in_progress() > MOST_IN_PROGRESS,
            );
            if next < NEVER && !swamped {
                self.tally.record_interval(&self.floor, next);
                self.floor.now = next;
                continue;
            }
            self.tally.end_replication(&self.floor, swamped);
            self.replication += 1;
            if swamped || self.replication == self.replications {
                let undecided_fields = self.dice.undecided_fields.take().into_iter().collect();
                return Ok(Some(Outcome { undecided_fields, ..self.tally.summarise(&self.floor.process) }));
            }
            self.begin();
        }
        Ok(None)
    }

    pub fn finish(mut self) -> Result<Outcome, Problem> {
        std::iter::repeat_with(|| self.advance(u64::MAX, &mut |_| {}))
            .find_map(Result::transpose)
            .expect("it goes on until it ends")
    }
}
