//! Checking a compilation: the components' own net gives only runs of the workflow, every task can occur in it, and
//! it can always end with empty queues and every scheduler stopped.

mod cover;
mod explore;
mod walk;
mod world;

use cover::Cover;
use explore::Exploration;
use netloom_model::{count, list, quoted};
use netloom_net::TransitionId;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
pub use walk::{Journey, Walk};
pub use world::{Rules, Step, World};

/// Runs with several cases in flight, and the work after which no more are begun.
const SAMPLES: u64 = 60;
const SAMPLING_WORK: u64 = 3_000_000;
const CASES_IN_A_SAMPLE: u32 = 3;

/// How the agents leave the workflow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub sentence: String,
    /// The workflow's steps that lead there.
    pub run: Vec<TransitionId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Findings {
    /// How many states one case has, if they were all explored.
    pub states: Option<u64>,
    /// Random runs with several cases at once.
    pub samples: u64,
    /// Runs that were derived from the workflow, and that the agents were driven through.
    pub derived: u64,
    /// The workflow's transitions that none of those runs takes.
    pub uncovered: Vec<TransitionId>,
    pub fault: Option<Fault>,
}

impl Findings {
    /// What was done, as sentences.
    pub fn method(&self, rules: &Rules) -> Vec<String> {
        let explored = match self.states {
            Some(states) => format!(
                "All {} of one case were explored: each order of tasks is a run of the workflow, each task can occur, and \
                 the agents can always end with empty queues.",
                count(states, "state")
            ),
            None => "One case has too many states to explore them all, so runs were sampled.".into(),
        };
        let covered = match &self.uncovered[..] {
            [] => "every task and branch".into(),
            steps => format!("all but {}", list(steps.iter().map(|step| quoted(&rules.ids[step.index()])))),
        };
        let driven = format!(
            "The agents were driven through {} of the workflow, covering {covered}.",
            count(self.derived, "run")
        );
        let sampled = format!(
            "{} with {CASES_IN_A_SAMPLE} cases in flight kept the cases apart.",
            count(self.samples, "random run")
        );
        [explored, driven].into_iter().chain((self.samples > 0).then_some(sampled)).collect()
    }
}

enum Stage {
    Exploring(Exploration),
    Driving(Cover),
    /// With the run under way, and the work done.
    Sampling(World, Vec<TransitionId>, u64),
}

/// A check that works in slices. Its findings do not depend on how it was sliced.
pub struct Check {
    stage: Stage,
    findings: Findings,
    random: Xoshiro256PlusPlus,
}

impl Check {
    pub fn new(rules: &Rules) -> Self {
        Self {
            stage: Stage::Exploring(Exploration::new(rules)),
            findings: Findings::default(),
            random: Xoshiro256PlusPlus::seed_from_u64(1),
        }
    }

    /// Does about `work` steps, of some ten nanoseconds each.
    pub fn advance(&mut self, rules: &Rules, work: u64) -> Option<Findings> {
        let mut done = 0_u64;
        while done < work / 30 + 1 {
            match self.step(rules, &mut done) {
                Ok(true) => {}
                end => return Some(Findings { fault: end.err(), ..self.findings.clone() }),
            }
        }
        None
    }

    pub fn finish(mut self, rules: &Rules) -> Findings {
        std::iter::repeat_with(|| self.advance(rules, u64::MAX)).flatten().next().unwrap_or_default()
    }

    /// Returns whether there is more to do. `work` counts tokens and transitions looked at.
    fn step(&mut self, rules: &Rules, work: &mut u64) -> Result<bool, Fault> {
        match &mut self.stage {
            Stage::Exploring(exploration) => {
                if let Some(states) = exploration.step(rules, work)? {
                    (self.findings.states, self.stage) = (states, Stage::Driving(Cover::new(rules)));
                }
            }
            Stage::Driving(cover) => {
                if !cover.step(rules, &mut self.random, work)? {
                    (self.findings.derived, self.findings.uncovered) = (cover.runs, cover.uncovered());
                    self.stage = Stage::Sampling(World::new(rules, CASES_IN_A_SAMPLE), Vec::new(), 0);
                }
            }
            Stage::Sampling(world, run, spent) => {
                let fault = |sentence, run: &[TransitionId]| Fault {
                    sentence: format!("With several cases in flight: {sentence}"),
                    run: run.into(),
                };
                world.settle(rules).map_err(|sentence| fault(sentence, run))?;
                let steps = world.steps(rules);
                let cost = 20 + (steps.len() + world.roles.len()) as u64;
                (*work, *spent) = (*work + cost, *spent + cost);
                match steps.choose(&mut self.random) {
                    Some(&step) => {
                        world.take(rules, step).map_err(|sentence| fault(sentence, run))?;
                        run.extend(rules.shown(step));
                    }
                    None if world.has_ended() => {
                        (*world, *run) = (World::new(rules, CASES_IN_A_SAMPLE), Vec::new());
                        self.findings.samples += 1;
                    }
                    None => return Err(fault(world.standstill(rules), run)),
                }
                return Ok(self.findings.samples < SAMPLES && *spent < SAMPLING_WORK);
            }
        }
        Ok(true)
    }
}

impl Rules {
    /// The workflow's transition that a step performs, if any.
    pub fn shown(&self, step: Step) -> Option<TransitionId> {
        if let Step::Fire { role, transition, .. } = step { self.way(role, transition) } else { None }
    }
}
