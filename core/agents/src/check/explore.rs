//! Every state that the components can settle in with one case.

use netloom_model::quoted;
use netloom_net::TransitionId;
use rustc_hash::FxHashMap;

use super::{Fault, Rules, World};

/// Tokens looked at, after which the space counts as too large. That bounds the memory too.
const MOST_WORK: u64 = 6_000_000;

pub struct Exploration {
    numbers: FxHashMap<Vec<u32>, u32>,
    /// For each state, the one that it was first reached from, and the task that led there.
    origins: Vec<(u32, Option<TransitionId>)>,
    /// For each state, those that lead to it.
    sources: Vec<Vec<u32>>,
    open: Vec<(u32, World)>,
    ended: Vec<u32>,
    occurs: Vec<bool>,
    spent: u64,
}

/// Once settled, queues are empty, so where the tokens lie says all.
fn fingerprint(world: &World) -> Vec<u32> {
    let roles = world.roles.iter().flat_map(|tokens| tokens.all().map(|run| run.1.0).chain([u32::MAX]));
    let mut marking: Vec<_> = roles.collect();
    let mut last = None;
    for (_, place, _, count) in world.shadow.all() {
        if last.replace(place) != Some(place) {
            marking.extend([place.0, 0]);
        }
        *marking.last_mut().expect("a place was just added") += count;
    }
    marking
}

impl Exploration {
    pub fn new(rules: &Rules) -> Self {
        Self {
            numbers: FxHashMap::default(),
            origins: vec![(0, None)],
            sources: vec![Vec::new()],
            open: vec![(0, World::new(rules, 1))],
            ended: Vec::new(),
            occurs: vec![false; rules.ids.len()],
            spent: 0,
        }
    }

    fn fault(&self, sentence: String, state: u32) -> Fault {
        let states =
            std::iter::successors(Some(state), |&state| (state > 0).then(|| self.origins[state as usize].0));
        let mut run: Vec<_> = states.filter_map(|state| self.origins[state as usize].1).collect();
        run.reverse();
        Fault { sentence, run }
    }

    /// Explores one state. When it is done it gives the number of states, or `None` if there are too many.
    pub fn step(&mut self, rules: &Rules, work: &mut u64) -> Result<Option<Option<u64>>, Fault> {
        let Some((state, mut world)) = self.open.pop() else {
            return self.conclude(rules).map(|states| Some(Some(states)));
        };
        world.settle(rules).map_err(|sentence| self.fault(sentence, state))?;
        let steps = world.steps(rules);
        match steps[..] {
            [] if world.has_ended() => self.ended.push(state),
            [] => return Err(self.fault(world.standstill(rules), state)),
            _ => {}
        }
        for step in steps {
            let mut next = world.clone();
            next.take(rules, step)
                .and_then(|()| next.settle(rules))
                .map_err(|sentence| self.fault(sentence, state))?;
            let (key, task, fresh) = (fingerprint(&next), rules.shown(step), self.origins.len() as u32);
            let cost = 20 + key.len() as u64;
            (*work, self.spent) = (*work + cost, self.spent + cost);
            if self.spent > MOST_WORK {
                return Ok(Some(None));
            }
            task.into_iter().for_each(|task| self.occurs[task.index()] = true);
            let number = *self.numbers.entry(key).or_insert(fresh);
            if number == fresh {
                self.origins.push((state, task));
                self.sources.push(Vec::new());
                self.open.push((number, next));
            }
            self.sources[number as usize].push(state);
        }
        Ok(None)
    }

    fn conclude(&mut self, rules: &Rules) -> Result<u64, Fault> {
        let mut can_end = vec![false; self.origins.len()];
        while let Some(state) = self.ended.pop() {
            if !std::mem::replace(&mut can_end[state as usize], true) {
                self.ended.append(&mut self.sources[state as usize]);
            }
        }
        if let Some(state) = can_end.iter().position(|can| !can) {
            return Err(self.fault("The agents can go on for ever, and never end.".into(), state as u32));
        }
        match self.occurs.iter().position(|occurs| !occurs) {
            Some(step) => {
                Err(self
                    .fault(format!("The agents can never take the step {}.", quoted(&rules.ids[step])), 0))
            }
            None => Ok(self.origins.len() as u64),
        }
    }
}
