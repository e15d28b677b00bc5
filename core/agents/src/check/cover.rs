//! Validation from the model: runs of the workflow that together take every transition, with the agents driven
//! through each.

use std::collections::BTreeSet;

use netloom_model::quoted;
use netloom_net::{Marking, PlaceId, TransitionId};
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::{Fault, Rules, Step, World};
use crate::{Duty, Name};

const MOST_WORK: u64 = 60_000_000;
/// It gives up after this many walks in a row that take nothing new.
const PATIENCE: u32 = 200;

pub struct Cover {
    pub runs: u64,
    covered: Vec<bool>,
    takers: Vec<Vec<TransitionId>>,
    givers: Vec<Vec<TransitionId>>,
    /// For each transition, how many others lie between it and the sink.
    to_sink: Vec<u32>,
    /// For each of the workflow's transitions, the steps by which the agents take it: a Choice's, then a tT.
    drives: Vec<Vec<Step>>,
    fruitless: u32,
    spent: u64,
}

impl Cover {
    pub fn new(rules: &Rules) -> Self {
        let net = &rules.workflow.net;
        let givers = net.givers();
        let (choosers, mut drives): (FxHashMap<Name, _>, _) =
            (World::choosers(rules), vec![Vec::new(); net.transition_count()]);
        for (role, script) in rules.system.scripts.iter().enumerate() {
            for (duty, transition) in script.component.duties.iter().zip((0..).map(TransitionId)) {
                if let (&Duty::Work { act, .. }, Some(way)) = (duty, rules.way(role, transition)) {
                    let chooser = choosers.get(&script.component.blueprint.acts[act].act.name).copied();
                    let steps = chooser.into_iter().chain([(role, transition)]);
                    drives[way.index()] =
                        steps.map(|(role, transition)| Step::Fire { role, transition, case: 1 }).collect();
                }
            }
        }
        Self {
            runs: 0,
            covered: vec![false; net.transition_count()],
            takers: net.takers(),
            to_sink: net.distances(&givers, givers[rules.ends.sink.index()].iter().copied()),
            givers,
            drives,
            fruitless: 0,
            spent: 0,
        }
    }

    pub fn uncovered(&self) -> Vec<TransitionId> {
        (0..).map(TransitionId).zip(&self.covered).filter(|pair| !pair.1).map(|pair| pair.0).collect()
    }

    /// Derives one run and drives the agents through it. Returns whether it wants to go on.
    pub fn step(
        &mut self,
        rules: &Rules,
        random: &mut Xoshiro256PlusPlus,
        work: &mut u64,
    ) -> Result<bool, Fault> {
        let before = self.spent;
        let run = self.walk(rules, random).filter(|run| run.iter().any(|step| !self.covered[step.index()]));
        self.fruitless += 1;
        if let Some(run) = run {
            self.drive(rules, &run)?;
            run.iter().for_each(|step| self.covered[step.index()] = true);
            (self.runs, self.fruitless) = (self.runs + 1, 0);
        }
        *work += self.spent - before;
        Ok(self.covered.contains(&false) && self.fruitless < PATIENCE && self.spent < MOST_WORK)
    }

    /// A complete run that makes for transitions not yet taken, and then for the sink. Chance has more of a say
    /// after walks that found nothing, since the shortest way in the graph need not be one that tokens can take.
    fn walk(&mut self, rules: &Rules, random: &mut Xoshiro256PlusPlus) -> Option<Vec<TransitionId>> {
        let (net, size) = (&rules.workflow.net, self.covered.len());
        let to_new = net.distances(&self.givers, self.uncovered().into_iter());
        let (mut marking, mut taken) = (Marking::single(net, rules.ends.source), self.covered.clone());
        let (mut run, mut enabled, mut stale) = (Vec::new(), BTreeSet::new(), 0);
        let mut changed: Vec<PlaceId> = vec![rules.ends.source];
        self.spent += size as u64 / 4;
        while marking[rules.ends.sink] == 0 {
            let touched: BTreeSet<_> =
                changed.iter().flat_map(|place| &self.takers[place.index()]).copied().collect();
            self.spent += 1 + (touched.len() + enabled.len()) as u64 / 16;
            for step in touched {
                _ = if net[step].is_enabled(&marking) { enabled.insert(step) } else { enabled.remove(&step) };
            }
            let rank = |step: &&TransitionId| match step.index() {
                step if stale <= size => (taken[step], to_new[step], self.to_sink[step]),
                step => (taken[step], 0, self.to_sink[step]),
            };
            let step = if random.random_ratio(self.fruitless.min(3) + u32::from(stale > size), 4) {
                *enabled.iter().nth(random.random_range(0..enabled.len().max(1) as u32) as usize)?
            } else {
                *enabled.iter().min_by_key(rank)?
            };
            stale = if std::mem::replace(&mut taken[step.index()], true) { stale + 1 } else { 0 };
            net[step].fire(&mut marking).ok().filter(|()| stale < 50 * size + 1000)?;
            changed = net[step].inputs.iter().chain(&net[step].outputs).map(|arc| arc.place).collect();
            run.push(step);
        }
        Some(run)
    }

    fn drive(&mut self, rules: &Rules, run: &[TransitionId]) -> Result<(), Fault> {
        let mut world = World::new(rules, 1);
        self.spent += (run.len() * (8 + world.roles.len())) as u64;
        for (done, way) in run.iter().enumerate() {
            let fault = |sentence| Fault { sentence, run: run[..done].into() };
            let refusal = || {
                fault(format!(
                    "The workflow can take the step {}, and the agents cannot.",
                    quoted(&rules.ids[way.index()])
                ))
            };
            if self.drives[way.index()].is_empty() {
                return Err(refusal());
            }
            for &step in &self.drives[way.index()] {
                world.settle(rules).map_err(fault)?;
                let Step::Fire { role, transition, case } = step else { continue };
                if !rules.system.component(role).net.is_enabled(&world.roles[role], transition, case) {
                    return Err(refusal());
                }
                world.take(rules, step).map_err(fault)?;
            }
        }
        let fault = |sentence| Fault { sentence, run: run.into() };
        world.settle(rules).map_err(fault)?;
        if world.has_ended() { Ok(()) } else { Err(fault(world.standstill(rules))) }
    }
}
