//! Soundness by decision diagrams, for nets whose branches share resources.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use netloom_net::{Ends, Marking, Net, Transition, TransitionId};
use rustc_hash::FxHashSet;

use super::completion::distances;
use super::{Method, NoReturn, Soundness, Witness};
use crate::Budget;
use crate::symbolic::{EMPTY, Event, FUEL, Halt, Operation, Set, Symbolic};

/// A run to a marking is looked for among this many at most.
const MOST_TRACED: usize = 200_000;

pub struct Diagrams {
    net: Net,
    ends: Ends,
    budget: Budget,
    symbolic: Symbolic,
    completed: Event,
    turns: i64,
}

impl Diagrams {
    pub fn new(net: &Net, ends: Ends, budget: Budget) -> Option<Self> {
        let mut symbolic = Symbolic::new(net, &Marking::single(net, ends.source))?;
        Some(Self {
            completed: symbolic.holding(ends.sink),
            net: net.clone(),
            ends,
            budget,
            symbolic,
            turns: 0,
        })
    }

    /// One turn, and the work that it took. `Some(None)` means that this method has failed.
    pub fn turn(&mut self) -> (Option<Option<Soundness>>, u64) {
        // Each turn retraces the cached steps of those before, so turns lengthen to keep that share small.
        self.turns += 1;
        let fuel = FUEL * self.turns.isqrt();
        self.symbolic.forest.fuel = fuel;
        let outcome = match self.decide() {
            Err(Halt::OutOfFuel) if self.symbolic.forest.bytes <= self.budget.bytes => None,
            result => Some(result.ok().flatten()),
        };
        (outcome, 15 * fuel as u64)
    }

    fn decide(&mut self) -> Result<Option<Soundness>, Halt> {
        let symbolic = &mut self.symbolic;
        let [start, end] = [self.ends.source, self.ends.sink]
            .map(|place| symbolic.single(&Marking::single(&self.net, place)));
        let reachable = symbolic.forward(start)?;
        let completed = symbolic.select(reachable, &self.completed)?;
        let improper = symbolic.forest.apply(Operation::Difference, completed, end)?;
        let hopeful = symbolic.backward(completed, reachable)?;
        let doomed = symbolic.forest.apply(Operation::Difference, reachable, hopeful)?;
        let (mut dead, mut deadlocks) = (Vec::new(), doomed);
        for (id, _) in self.net.transitions() {
            let enabling = symbolic.enabling(id);
            dead.extend((symbolic.select(reachable, &enabling)? == EMPTY).then_some(id));
            let moving = symbolic.select(deadlocks, &enabling)?;
            deadlocks = symbolic.forest.apply(Operation::Difference, deadlocks, moving)?;
        }
        let mut witnesses = Vec::new();
        if doomed != EMPTY {
            let Some(run) = self.trace(if deadlocks == EMPTY { doomed } else { deadlocks }, reachable) else {
                return Ok(None);
            };
            witnesses.push(Witness::Stuck { run, circle: Vec::new(), no_return: NoReturn::Unknown });
        }
        if improper != EMPTY {
            let Some(run) = self.trace(improper, reachable) else { return Ok(None) };
            witnesses.push(Witness::Improper { run });
        }
        Ok(Some(Soundness {
            option_to_complete: (doomed == EMPTY).into(),
            proper_completion: (improper == EMPTY).into(),
            no_dead_tasks: dead.is_empty().into(),
            dead,
            witnesses,
            method: Method::Diagrams,
            ..Soundness::default()
        }))
    }

    /// A run to some marking of the set: from it, backwards through reachable markings, nearest the source first.
    fn trace(&self, set: Set, reachable: Set) -> Option<Vec<TransitionId>> {
        let (net, start) = (&self.net, Marking::single(&self.net, self.ends.source));
        let depths = distances(net, self.ends.source, Transition::takes, Transition::gives);
        let depth = |marking: &Marking| {
            marking
                .marked()
                .map(|(place, tokens)| u64::from(tokens) * u64::from(depths[place.index()]))
                .sum::<u64>()
        };
        // Each marking, with the step that leads from it towards the set and the marking that this gives.
        let mut found = vec![(self.symbolic.pick(set), None)];
        let (mut seen, mut waiting) =
            (FxHashSet::from_iter([found[0].0.clone()]), BinaryHeap::from([(Reverse(0), 0)]));
        while let Some((_, index)) = waiting
            .pop()
            .filter(|_| found.len() < MOST_TRACED.min(self.budget.bytes as usize / (8 * net.place_count())))
        {
            let marking = found[index].0.clone();
            if marking == start {
                return Some(
                    std::iter::successors(found[index].1, |&(_, next): &(_, usize)| found[next].1)
                        .map(|link| link.0)
                        .collect(),
                );
            }
            for (id, transition) in net
                .transitions()
                .filter(|(_, t)| t.outputs.iter().all(|arc| marking[arc.place] >= arc.weight))
            {
                let mut before = marking.clone();
                transition.unfire(&mut before);
                if transition.is_enabled(&before)
                    && self.symbolic.contains(reachable, &before)
                    && seen.insert(before.clone())
                {
                    waiting.push((Reverse(depth(&before)), found.len()));
                    found.push((before, Some((id, index))));
                }
            }
        }
        None
    }
}
