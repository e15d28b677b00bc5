//! Playing a list of cases to its end.

use crate::player::{Decision, Player};
use crate::{Booking, Floor, Item, Policy, Process, Time};
use crate::{Durations, Entry, Timetable};
use std::rc::Rc;

impl Floor {
    pub fn expecting(process: &Rc<Process>, policy: Policy, durations: Durations) -> Self {
        let mut floor = Self::new(process, policy);
        floor.slow = durations == Durations::Longest;
        floor
    }

    /// The policy's decision at an arbiter.
    pub fn choose(&self, player: &mut Player, arbiter: usize, coming: &[Booking]) -> Decision {
        match self.policy {
            Policy::Player => player.decide(self, arbiter, coming),
            _ => Decision { start: self.first_fitting(arbiter), ..Decision::default() },
        }
    }

    /// What starts next at an arbiter, where no reason is wanted and no arrival is known ahead.
    #[inline(always)]
    pub fn next(&self, player: &mut Player, arbiter: usize) -> Option<Item> {
        self.wanted[arbiter].first()?;
        let first = self.first_fitting(arbiter)?;
        if self.policy == Policy::Player { player.decide(self, arbiter, &[]).start } else { Some(first) }
    }
}

/// The token player with its calendar, which never goes back.
pub struct Scheduler {
    pub floor: Floor,
    player: Player,
    /// By arrival.
    bookings: Vec<Booking>,
    arrived: usize,
    durations: Vec<Vec<Time>>,
    timetable: Timetable,
}

impl Scheduler {
    pub fn new(process: &Rc<Process>, bookings: &[Booking], policy: Policy, durations: Durations) -> Self {
        let floor = Floor::expecting(process, policy, durations);
        let mut sorted = bookings.to_vec();
        sorted.sort_by_key(|booking| booking.arrival);
        Self {
            player: Player::new(&floor, durations.guess()),
            floor,
            bookings: sorted,
            arrived: 0,
            durations: durations.table(process, bookings),
            timetable: Timetable { entries: vec![Vec::new(); bookings.len()], decisions: Vec::new() },
        }
    }

    fn start(&mut self, item: Item) {
        self.floor.start(item, self.durations[self.floor.job(item).case][item.step as usize]);
    }

    /// Plays one date: ends, then arrivals, then whatever takes no time, then the decisions. Returns whether there is
    /// a later one. `decide` is handed each decision to make, so that a caller can time it.
    pub fn advance(&mut self, decide: &mut dyn FnMut(&mut dyn FnMut())) -> bool {
        loop {
            while let Some((item, ended)) = self.floor.end_due() {
                let job = self.floor.job(item);
                if ended {
                    self.timetable.entries[job.case] = job
                        .steps
                        .iter()
                        .map(|step| Entry { ready: step.ready, start: step.start, end: step.end })
                        .collect();
                }
            }
            while let Some(booking) =
                self.bookings.get(self.arrived).filter(|booking| booking.arrival <= self.floor.now)
            {
                self.floor.admit(booking.case, &booking.run, booking.deadline);
                self.arrived += 1;
            }
            let Some(item) = self.floor.harmless() else { break };
            self.start(item);
        }
        self.floor.set_lost_aside();
        for arbiter in 0..self.floor.process.arbiters {
            while !self.floor.wanted[arbiter].is_empty() {
                let mut decision = Decision::default();
                decide(&mut || {
                    decision = self.floor.choose(&mut self.player, arbiter, &self.bookings[self.arrived..])
                });
                let start = decision.start;
                self.timetable
                    .decisions
                    .extend(Some(decision).filter(|decision| !decision.refused.is_empty()));
                let Some(item) = start else { break };
                self.start(item);
            }
        }
        let next = self
            .floor
            .next_end()
            .into_iter()
            .chain(self.bookings.get(self.arrived).map(|booking| booking.arrival))
            .min();
        next.inspect(|&next| self.floor.now = next).is_some()
    }

    pub fn finish(mut self) -> Timetable {
        while self.advance(&mut |decide| decide()) {}
        self.timetable
    }
}
