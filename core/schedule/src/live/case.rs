//! One live case: the choices made so far, the run that they forecast, and how far it has come.

use crate::floor::Progress;
use crate::routes::usual;
use crate::{Decider, Fork, NEVER, Process, Run, TailLookup, Time};
use netloom_model::{Amount, Problem};
use netloom_net::TransitionId;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A fork, by its first option and by how often it has come before.
type ForkKey = (TransitionId, usize);

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub arrival: Time,
    pub deadline: Time,
    pub run: Rc<Run>,
    pub steps: Vec<Progress>,
    pub(super) chosen: BTreeMap<ForkKey, TransitionId>,
    open_forks: Vec<(ForkKey, Fork)>,
}

struct Forecast<'a> {
    process: &'a Process,
    chosen: &'a BTreeMap<ForkKey, TransitionId>,
    met: BTreeMap<TransitionId, usize>,
    open: Vec<(ForkKey, Fork)>,
}

impl Decider for Forecast<'_> {
    fn decide(&mut self, fork: &Fork, tail_of: TailLookup) -> Result<TransitionId, Problem> {
        let met = self.met.entry(fork.options[0]).or_default();
        let key = (fork.options[0], std::mem::replace(met, *met + 1));
        Ok(self.chosen.get(&key).copied().filter(|chosen| fork.options.contains(chosen)).unwrap_or_else(
            || {
                self.open.push((key, fork.clone()));
                *fork
                    .options
                    .iter()
                    .min_by_key(|&&option| usual(self.process, option, fork.is_split, tail_of))
                    .expect("a fork has options")
            },
        ))
    }
}

impl Case {
    pub(super) fn new(
        process: &Process,
        name: &str,
        arrival: Time,
        deadline: Option<Amount>,
    ) -> Result<Self, Problem> {
        let deadline = process.due(arrival, deadline);
        let mut case = Self {
            name: name.into(),
            arrival,
            deadline,
            run: Rc::default(),
            steps: Vec::new(),
            chosen: BTreeMap::new(),
            open_forks: Vec::new(),
        };
        case.forecast(process)?;
        case.settle(process, arrival);
        Ok(case)
    }

    /// Unfolds it by the choices made so far, and carries its progress over.
    pub(super) fn forecast(&mut self, process: &Process) -> Result<(), Problem> {
        let mut forecast = Forecast { process, chosen: &self.chosen, met: BTreeMap::new(), open: Vec::new() };
        let mut run = process.unfold(&mut forecast)?;
        let mut past = BTreeMap::<_, std::collections::VecDeque<_>>::new();
        self.run
            .steps
            .iter()
            .zip(&self.steps)
            .filter(|pair| pair.1.ready < NEVER)
            .for_each(|(step, &progress)| past.entry(step.work).or_default().push_back(progress));
        let fresh = Progress { pending: 0, ready: NEVER, start: NEVER, end: NEVER };
        self.steps = run
            .steps
            .iter()
            .map(|step| past.get_mut(&step.work).and_then(|past| past.pop_front()).unwrap_or(fresh))
            .collect();
        if past.values().flatten().any(|progress| progress.start < NEVER) {
            return Err(Problem::new("That does not fit what has been started already.", "Choose another."));
        }
        // A case is lost only by what it is sure to have to do.
        let mut sure = vec![true; run.steps.len()];
        forecast.open.iter().for_each(|(_, fork)| {
            if fork.is_split {
                run.steps[fork.step].after.iter().for_each(|&later| sure[later as usize] = false)
            } else {
                sure[fork.step] = false
            }
        });
        (0..sure.len()).for_each(|step| {
            sure[step] &= run.steps[step].before.iter().all(|&earlier| sure[earlier as usize])
        });
        for step in (0..sure.len()).rev() {
            let onward =
                run.steps[step].after.iter().map(|&later| run.steps[later as usize].rest).max().unwrap_or(0);
            run.steps[step].rest =
                if sure[step] { onward + process.works[run.steps[step].work].shortest } else { 0 };
        }
        (self.run, self.open_forks) = (Rc::new(run), forecast.open);
        Ok(())
    }

    pub fn end(&self) -> Option<Time> {
        self.steps.iter().map(|step| step.end).max().filter(|&end| end < NEVER)
    }

    pub(super) fn fork_at(&self, step: usize, is_split: bool) -> Option<&(ForkKey, Fork)> {
        self.open_forks.iter().find(|(_, fork)| (fork.step, fork.is_split) == (step, is_split))
    }

    /// The choices that can be made now: among rivals that are ready, or of a split that has begun.
    pub fn forks(&self) -> impl Iterator<Item = &Fork> {
        let is_due = |fork: &&Fork| {
            if fork.is_split {
                self.steps[fork.step].start < NEVER
            } else {
                self.steps[fork.step].ready < NEVER
            }
        };
        self.open_forks.iter().map(|pair| &pair.1).filter(is_due)
    }

    pub fn is_waiting(&self, step: usize) -> bool {
        self.steps[step].ready < NEVER
            && self.steps[step].start == NEVER
            && self.fork_at(step, false).is_none()
    }

    pub fn is_running(&self, step: usize) -> bool {
        self.steps[step].start < NEVER && self.steps[step].end == NEVER
    }

    /// Marks what has become ready, and passes through whatever only routes.
    pub(super) fn settle(&mut self, process: &Process, now: Time) {
        for (number, step) in self.run.steps.iter().enumerate() {
            let is_held = |&earlier: &u32| {
                self.steps[earlier as usize].end == NEVER || self.fork_at(earlier as usize, true).is_some()
            };
            if self.steps[number].ready == NEVER && !step.before.iter().any(is_held) {
                self.steps[number].ready = now;
            }
            if process.works[step.work].routing && self.is_waiting(number) {
                (self.steps[number].start, self.steps[number].end) = (now, now);
            }
        }
    }
}
