//! Simulated annealing for the fewest late cases.
//!
//! A count of late cases is flat almost everywhere. So some cases are given up, at a price each, and the search lowers
//! the lateness of the rest. Every few rounds it keeps the best count and lowers the lateness of all.

use rand::RngExt;

use super::breeding::shift;
use super::{Bench, Score};
use crate::Time;

/// Steps in a round, for each activity.
const ROUND: usize = 40;

pub struct Annealer {
    list: Vec<u32>,
    given_up: Vec<bool>,
    energy: f64,
    /// The mean duration of an activity, which temperatures and prices are measured in.
    scale: f64,
    price: f64,
    round: usize,
    steps: usize,
}

impl Annealer {
    pub fn new(bench: &Bench) -> Self {
        let durations = bench
            .project
            .activities
            .iter()
            .map(|activity| activity.duration)
            .filter(|&duration| duration > 0);
        let scale = (durations.clone().sum::<Time>() as f64 / durations.count().max(1) as f64).max(1.0);
        Self { list: Vec::new(), given_up: Vec::new(), energy: 0.0, scale, price: 0.0, round: 0, steps: 0 }
    }

    /// Whether this round keeps the best count, and lowers the lateness.
    fn polishes(&self, bench: &Bench) -> bool {
        self.round.is_multiple_of(4) || bench.best.late <= bench.bound.late
    }

    fn begin_round(&mut self, bench: &mut Bench) {
        let project = &bench.project;
        self.round += 1;
        (self.steps, self.price) =
            (ROUND * project.activities.len(), self.scale * bench.random.random_range(0.5..2.5));
        self.given_up = project
            .cases
            .iter()
            .map(|case| !self.polishes(bench) && project.end_of(case, &bench.best_starts) > case.deadline)
            .collect();
        // A case that is given up keeps the place in the list at which it would be on time.
        let (latest, earliest) = (project.latest_starts(), super::bounds::earliest_starts(project));
        let date = |number: usize| {
            if self.given_up[project.activities[number].case] {
                earliest[number].midpoint(latest[number])
            } else {
                bench.best_starts[number]
            }
        };
        self.list = project.in_order(&Vec::from_iter((0..latest.len()).map(date)));
        self.energy = self.measure(bench, &self.list);
    }

    fn measure(&self, bench: &mut Bench, list: &[u32]) -> f64 {
        if self.given_up.iter().all(|given_up| !given_up) && self.polishes(bench) {
            let Score { late, lateness, .. } = bench.evaluate(list);
            return late as f64 * 1000.0 * self.scale + lateness as f64 / 3.0;
        }
        let Bench { project, decoder, .. } = bench;
        let is_kept = |number: &u32| !self.given_up[project.activities[*number as usize].case];
        decoder.place(project, list.iter().copied().filter(is_kept), None);
        let (mut kept, lost) = (Score::default(), self.given_up.iter().filter(|given_up| **given_up).count());
        project
            .cases
            .iter()
            .zip(&self.given_up)
            .filter(|pair| !pair.1)
            .for_each(|(case, _)| kept.add(project.end_of(case, &decoder.starts), case.deadline));
        if kept.late + lost < bench.best.late {
            let (first, last): (Vec<u32>, Vec<u32>) = list.iter().partition(|number| is_kept(number));
            bench.evaluate(&[first, last].concat());
        }
        kept.lateness as f64 + self.price * lost as f64
    }

    /// Moves all of a case's activities by some places in the list, which keeps their order.
    fn slide(&self, bench: &mut Bench, list: &mut Vec<u32>, case: usize) {
        let reach =
            if self.polishes(bench) && bench.random.random_bool(0.3) { list.len() as i64 } else { 16 };
        let by = bench.random.random_range(-reach..=reach);
        let mut placed: Vec<_> = list
            .iter()
            .zip(0..)
            .map(|(&number, position)| {
                (
                    2 * position
                        + if bench.project.activities[number as usize].case == case { 2 * by + 1 } else { 0 },
                    number,
                )
            })
            .collect();
        placed.sort();
        *list = placed.into_iter().map(|pair| pair.1).collect();
    }

    pub fn step(&mut self, bench: &mut Bench) {
        if self.steps == 0 {
            self.begin_round(bench);
        }
        self.steps -= 1;
        let (mut list, cases) = (self.list.clone(), self.given_up.len());
        let (case, mut flipped) = (bench.random.random_range(0..cases), Vec::new());
        match bench.random.random_range(0..10) {
            0 if !self.polishes(bench) => flipped.push(case),
            1 if !self.polishes(bench) => {
                let lost: Vec<_> = (0..cases).filter(|&other| self.given_up[other]).collect();
                let back = lost.get(case % lost.len().max(1)).copied().unwrap_or(case);
                flipped
                    .extend([back, (back + cases + bench.random.random_range(0..7) - 3.min(cases)) % cases]);
            }
            ..4 => self.slide(bench, &mut list, case),
            _ => (0..2).for_each(|_| shift(&bench.project, &mut list, 24, &mut bench.random)),
        }
        flipped.iter().for_each(|&case| self.given_up[case] ^= true);
        let (energy, left) = (self.measure(bench, &list), self.steps as f64 / (ROUND * list.len()) as f64);
        if energy - self.energy
            <= -self.scale * (0.01 + 0.2 * left) * libm::log(1.0 - bench.random.random::<f64>())
        {
            (self.list, self.energy) = (list, energy);
        } else {
            flipped.iter().for_each(|&case| self.given_up[case] ^= true);
        }
    }
}
