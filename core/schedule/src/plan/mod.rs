//! The planner: with cases and routes known ahead, the fewest late cases, then the least lateness, then the shortest
//! makespan.
//!
//! A schedule is a list of the activities, each placed as early as it fits. Three searches take turns at improving it.

mod annealing;
mod bounds;
mod breeding;
mod exhaustion;
mod profile;
mod project;

use netloom_model::{Problem, count, limits};
use project::Decoder;
pub use project::{Project, Score};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Booking, Durations, Entry, Policy, Process, Scheduler, Time, Timetable};

/// What the searches share.
struct Bench {
    project: Project,
    decoder: Decoder,
    random: Xoshiro256PlusPlus,
    best: Score,
    best_list: Vec<u32>,
    best_starts: Vec<Time>,
    bound: Score,
}

impl Bench {
    /// Places a whole list, and keeps it if it is the best so far. The starts are then in the decoder.
    fn evaluate(&mut self, list: &[u32]) -> Score {
        self.decoder.place(&self.project, list.iter().copied(), None);
        let score = self.project.score(&self.decoder.starts);
        if score < self.best {
            (self.best, self.best_list, self.best_starts) = (score, list.into(), self.decoder.starts.clone());
        }
        score
    }
}

pub struct Planner {
    bench: Bench,
    breeder: breeding::Breeder,
    annealer: annealing::Annealer,
    exhaustion: exhaustion::Exhaustion,
    /// Each search's work so far.
    spent: [u64; 3],
    /// No list of the project's activities is better.
    proven: bool,
    /// The project holds only one of the orders in which tasks can take turns at a place.
    has_fixed_turns: bool,
}

impl Planner {
    /// `starts` is a schedule to improve on.
    pub fn new(project: Project, starts: Option<Vec<Time>>) -> Self {
        let list = project.in_order(&starts.unwrap_or_else(|| project.latest_starts()));
        let (decoder, bound, random) =
            (Decoder::new(&project), bounds::lower(&project), Xoshiro256PlusPlus::seed_from_u64(1));
        let mut bench = Bench {
            project,
            decoder,
            random,
            best: Score::WORST,
            best_list: Vec::new(),
            best_starts: Vec::new(),
            bound,
        };
        bench.evaluate(&list);
        Self {
            breeder: Default::default(),
            annealer: annealing::Annealer::new(&bench),
            exhaustion: exhaustion::Exhaustion::new(&bench.project),
            spent: [0; 3],
            proven: bench.best <= bound,
            has_fixed_turns: false,
            bench,
        }
    }

    /// For a list of cases. It begins with the token player's schedule, so it is never worse than that.
    pub fn for_cases(
        process: &std::rc::Rc<Process>,
        bookings: &[Booking],
        durations: Durations,
    ) -> Result<Self, Problem> {
        if bookings.iter().map(|booking| booking.run.steps.len()).sum::<usize>() > limits::PLANNED {
            return Err(Problem::new(
                format!("The planner takes up to {}.", count(limits::PLANNED as u64, "activity step")),
                "Plan fewer cases, or use the player.",
            ));
        }
        let played = Scheduler::new(process, bookings, Policy::Player, durations).finish();
        let starts = played.entries.iter().flatten().map(|entry| entry.start).collect();
        let project = Project::whole(process, bookings, &durations.table(process, bookings));
        let has_fixed_turns = bookings.iter().any(|booking| booking.run.has_fixed_turns);
        Ok(Self { has_fixed_turns, ..Self::new(project, Some(starts)) })
    }

    /// Places about so many activities. Returns whether the best schedule has improved.
    pub fn advance(&mut self, work: u64) -> bool {
        let (before, until) = (self.bench.best, self.bench.decoder.placed + work);
        while !self.proven && self.bench.decoder.placed < until {
            let (start, bench) = (self.bench.decoder.placed, &mut self.bench);
            // While deadlines may still be gained, most of the work goes to them.
            let shares = if (bench.best.late, bench.best.lateness) > (bench.bound.late, bench.bound.lateness)
            {
                [2, 17, 1]
            } else {
                [19, 0, 1]
            };
            let turn = (0..3)
                .filter(|&search| shares[search] > 0)
                .min_by_key(|&search| self.spent[search] / shares[search])
                .unwrap_or(0);
            match turn {
                0 => self.breeder.step(bench),
                1 => self.annealer.step(bench),
                _ => self.proven = self.exhaustion.step(bench),
            }
            bench.decoder.placed += 1;
            self.spent[turn] += bench.decoder.placed - start;
            self.proven |= bench.best <= bench.bound;
        }
        self.bench.best < before
    }

    pub fn score(&self) -> Score {
        self.bench.best
    }

    /// Whether further search would find nothing better.
    pub fn is_finished(&self) -> bool {
        self.proven
    }

    /// Whether no schedule is better.
    pub fn is_proven(&self) -> bool {
        self.proven && !self.has_fixed_turns
    }

    /// No schedule has less in any one of the three, unless the best is proven, which is then given. `None` if tasks
    /// take turns at a place, whose other orders are not searched.
    pub fn bound(&self) -> Option<Score> {
        (!self.has_fixed_turns).then_some(if self.proven { self.bench.best } else { self.bench.bound })
    }

    /// Each activity's case and step, with its start.
    pub fn starts(&self) -> impl Iterator<Item = ((usize, usize), Time)> {
        self.bench
            .project
            .activities
            .iter()
            .map(|activity| activity.origin)
            .zip(self.bench.best_starts.iter().copied())
    }

    /// The best schedule of a planner that was made [for cases](Self::for_cases).
    pub fn timetable(&self) -> Timetable {
        let (project, starts) = (&self.bench.project, &self.bench.best_starts);
        let end = |number: usize| starts[number] + project.activities[number].duration;
        let entry = |number: usize| {
            let activity = &project.activities[number];
            Entry {
                ready: activity
                    .before
                    .iter()
                    .map(|&earlier| end(earlier as usize))
                    .max()
                    .unwrap_or(activity.release),
                start: starts[number],
                end: end(number),
            }
        };
        Timetable {
            entries: project.cases.iter().map(|case| case.activities.clone().map(entry).collect()).collect(),
            decisions: Vec::new(),
        }
    }
}
