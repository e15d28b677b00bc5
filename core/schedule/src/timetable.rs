//! A schedule, and the durations that it is made with.

use netloom_model::{Document, Lengths};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::player::{Decision, Guess};
use crate::simulate::USUAL_SEED;
use crate::{Booking, Process, Time};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Durations {
    #[default]
    Shortest,
    Longest,
    /// Drawn by this seed, and not known to the player before they have passed.
    Random(u64),
}

impl Durations {
    /// As a document asks for them.
    pub fn of(document: &Document) -> Self {
        match document.scheduling.durations {
            Lengths::Shortest => Self::Shortest,
            Lengths::Longest => Self::Longest,
            Lengths::Random => Self::Random(document.study.seed.unwrap_or(USUAL_SEED)),
        }
    }
    /// For each step of each case.
    pub fn table(self, process: &Process, bookings: &[Booking]) -> Vec<Vec<Time>> {
        let mut random =
            Xoshiro256PlusPlus::seed_from_u64(if let Self::Random(seed) = self { seed } else { 0 });
        let mut duration = |step: &crate::Step| match self {
            Self::Random(_) => crate::simulate::draw(&process.works[step.work], &mut random),
            _ => self.guess().of(&process.works[step.work]),
        };
        bookings.iter().map(|booking| booking.run.steps.iter().map(&mut duration).collect()).collect()
    }

    pub fn guess(self) -> Guess {
        match self {
            Self::Shortest => Guess::Shortest,
            Self::Longest => Guess::Longest,
            Self::Random(_) => Guess::Likely,
        }
    }
}

/// When a step of a case could start, did start, and ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub ready: Time,
    pub start: Time,
    pub end: Time,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timetable {
    /// For each case, each step of its run.
    pub entries: Vec<Vec<Entry>>,
    /// The player's decisions in which a transition that could fire did not, in order.
    pub decisions: Vec<Decision>,
}

impl Timetable {
    pub fn finish(&self, case: usize) -> Time {
        self.entries[case].iter().map(|entry| entry.end).max().unwrap_or(0)
    }

    pub fn makespan(&self) -> Time {
        (0..self.entries.len()).map(|case| self.finish(case)).max().unwrap_or(0)
    }

    pub fn late<'b>(&self, bookings: &'b [Booking]) -> impl Iterator<Item = &'b Booking> {
        bookings.iter().filter(|booking| self.finish(booking.case) > booking.deadline)
    }
}
