//! What to start now, and which cases are at risk.

use super::{Case, Live};
use crate::floor::Progress;
use crate::plan::{Planner, Project};
use crate::player::{Decision, Guess, Player};
use crate::{Floor, Item, NEVER, Policy, Time};
use std::collections::BTreeMap;

/// The planner's work after each departure from its plan.
const PLANNING: u64 = 150_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    None,
    /// A window has closed: with the longest durations it would be late.
    AtRisk,
    /// It cannot be on time any more.
    Late,
}

/// What to do now. Steps are given by their case's number and their own.
#[derive(Clone, Debug, Default)]
pub struct Advice {
    pub start: Vec<(usize, usize)>,
    /// Those in which something that could start should wait.
    pub decisions: Vec<Decision>,
    /// For each open case.
    pub risks: Vec<Risk>,
}

impl Live {
    /// The open cases on a floor of their own.
    fn floor(&self) -> Floor {
        let mut floor = Floor::new(&self.process, self.policy);
        let mut waiting = Vec::new();
        floor.now = self.now;
        for &number in &self.open {
            let case = &self.cases[number];
            let job = floor.seat(number, &case.run, case.arrival, case.deadline);
            for (step, &progress) in case.steps.iter().enumerate() {
                let pending = case.run.steps[step]
                    .before
                    .iter()
                    .filter(|&&earlier| case.steps[earlier as usize].end == NEVER)
                    .count() as u32;
                floor.restore(Item { job, step: step as u32 }, Progress { pending, ..progress });
                waiting.extend(
                    case.is_waiting(step).then_some((progress.ready, Item { job, step: step as u32 })),
                );
            }
        }
        waiting.sort_unstable();
        waiting.into_iter().for_each(|(ready, item)| floor.enqueue(item, ready));
        floor
    }

    fn risk(&self, case: &Case) -> Risk {
        let risk = |(step, progress): (&crate::Step, &Progress)| {
            let work = &self.process.works[step.work];
            let from = |duration: Time| {
                if progress.start == NEVER { self.now } else { progress.start.max(self.now - duration) }
            };
            match progress {
                _ if progress.ready == NEVER || progress.end < NEVER => Risk::None,
                _ if from(work.shortest) + step.rest > case.deadline => Risk::Late,
                _ if from(work.longest) + step.tail > case.deadline => Risk::AtRisk,
                _ => Risk::None,
            }
        };
        let overdue = if case.end().unwrap_or(self.now) > case.deadline { Risk::Late } else { Risk::None };
        case.run.steps.iter().zip(&case.steps).map(risk).fold(overdue, Risk::max)
    }

    pub fn advice(&mut self) -> Advice {
        let mut advice = Advice {
            risks: self.open.iter().map(|&number| self.risk(&self.cases[number])).collect(),
            ..Advice::default()
        };
        let mut floor = self.floor();
        if self.policy == Policy::Plan {
            advice.start = self.by_plan(floor);
            return advice;
        }
        let mut player = Player::new(&floor, Guess::Likely);
        let mut start = |floor: &mut Floor, item: Item| {
            advice.start.push((floor.job(item).case, item.step as usize));
            floor.start(item, Guess::Likely.of(floor.work(item)));
        };
        while let Some(item) = floor.harmless() {
            start(&mut floor, item);
        }
        floor.set_lost_aside();
        for arbiter in 0..self.process.arbiters {
            loop {
                let decision = floor.choose(&mut player, arbiter, &[]);
                let chosen = decision.start;
                advice.decisions.extend(Some(decision).filter(|decision| !decision.refused.is_empty()));
                let Some(item) = chosen else { break };
                start(&mut floor, item);
            }
        }
        advice
    }

    /// What the plan starts by now. A plan that events have departed from is made anew.
    fn by_plan(&mut self, mut floor: Floor) -> Vec<(usize, usize)> {
        let is_due = |(&(case, step), &start): (&(usize, usize), &Time)| {
            (start <= self.now && self.cases[case].steps[step].start == NEVER).then_some((case, step))
        };
        let is_stuck = |plan: &BTreeMap<_, _>| {
            plan.iter()
                .filter_map(is_due)
                .any(|(case, step)| plan[&(case, step)] < self.now && !self.cases[case].is_waiting(step))
        };
        let kept = self.plan.take().filter(|plan| !is_stuck(plan));
        let plan = kept.unwrap_or_else(|| {
            let project = Project::remaining(&floor);
            let mut planner = Planner::new(project, None);
            planner.advance(PLANNING);
            self.plans_made += 1;
            planner.starts().collect()
        });
        let mut due: Vec<_> = plan
            .iter()
            .filter_map(is_due)
            .filter(|&(case, step)| self.cases[case].is_waiting(step))
            .collect();
        due.retain(|&(case, step)| {
            let item = Item {
                job: self.open.iter().position(|&open| open == case).unwrap_or(0) as u32,
                step: step as u32,
            };
            floor.fits(floor.work(item)).then(|| floor.start(item, 0)).is_some()
        });
        self.plan = Some(plan);
        due
    }
}
