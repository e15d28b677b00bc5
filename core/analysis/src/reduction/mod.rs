//! Reduction rules. Each keeps liveness and boundedness, and of a workflow net each condition of soundness.
//! Every transition of the smaller net stands for a sequence of the original's, so runs lift back.

mod draft;
mod implicit;
mod rules;

use std::collections::VecDeque;

use draft::{Draft, Ropes};
use netloom_net::{Marking, Net, PlaceId, TransitionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// What follows the place needs nothing else, so it can fire as soon as the place is marked.
    FuseForward,
    /// What marks the place has no rival and does nothing else, so it can wait until its token is wanted.
    FuseBackward,
    /// Two transitions have the same arcs.
    TwinTransition,
    /// A transition changes nothing, and can fire whenever some other can or has.
    IdleTransition,
    /// The place always holds the sum of some others, and never is the only thing lacking.
    ImplicitPlace,
}

/// One application of a rule, in terms of the original net.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub rule: Rule,
    /// The place that goes, if one does.
    pub place: Option<PlaceId>,
    /// The transition that goes, or those that are fused, each by the one that represents it.
    pub transitions: Vec<TransitionId>,
}

/// A smaller net, and what it stands for.
pub struct Reduced {
    pub net: Net,
    pub marking: Marking,
    /// The original of each place.
    pub places: Vec<PlaceId>,
    /// For each transition, an original that is dead exactly if it is.
    pub representatives: Vec<TransitionId>,
    sequences: Vec<usize>,
    ropes: Ropes,
}

impl Reduced {
    /// The original's run for a run of the smaller net.
    pub fn lift(&self, run: &[TransitionId]) -> Vec<TransitionId> {
        self.ropes.unwind(run.iter().map(|step| self.sequences[step.index()]))
    }

    /// What an original place is called here, unless it has gone.
    pub fn place(&self, original: PlaceId) -> Option<PlaceId> {
        self.places.binary_search(&original).ok().map(|index| PlaceId(index as u32))
    }
}

/// Applies rules one at a time, as an iterator. The work is at most linear in the size of the net.
pub struct Reducer {
    draft: Draft,
    /// Cheap rules are tried on all that changed before the dear one is tried on any.
    queues: [VecDeque<usize>; 2],
    queued: Vec<[bool; 2]>,
    changed_this_round: bool,
    allowance: u64,
}

impl Reducer {
    /// The place `keep` stays, and so do those that are marked or that inhibit.
    pub fn new(net: &Net, marking: &Marking, keep: Option<PlaceId>) -> Self {
        let arcs: usize = net
            .transitions()
            .map(|(_, transition)| 1 + transition.takes().chain(transition.gives()).count())
            .sum();
        Self {
            draft: Draft::new(net, marking, keep),
            queues: Default::default(),
            queued: vec![[false; 2]; net.place_count()],
            changed_this_round: true,
            allowance: 1_000_000 + 2_000 * arcs as u64,
        }
    }

    fn enqueue(&mut self, place: usize) {
        for (queue, queued) in self.queues.iter_mut().zip(&mut self.queued[place]) {
            queue.extend((!std::mem::replace(queued, true)).then_some(place));
        }
    }

    /// The net as the steps so far have left it.
    pub fn reduced(&self) -> Reduced {
        self.draft.finish()
    }

    pub fn work(&self) -> u64 {
        self.draft.work
    }
}

impl Iterator for Reducer {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        while self.draft.work < self.allowance {
            let Some((kind, place)) = (0..2).find_map(|kind| Some((kind, self.queues[kind].pop_front()?)))
            else {
                // A change can make a rule apply further away than its neighbours, so all get another look.
                std::mem::take(&mut self.changed_this_round).then_some(())?;
                self.draft.work += self.queued.len() as u64;
                (0..self.queued.len())
                    .filter(|&place| self.draft.has(place))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|place| self.enqueue(place));
                continue;
            };
            self.queued[place][kind] = false;
            let step = match kind {
                _ if !self.draft.has(place) => None,
                0 => rules::apply_at(&mut self.draft, place),
                _ => implicit::remove(&mut self.draft, place),
            };
            if step.is_some() {
                self.changed_this_round = true;
                std::mem::take(&mut self.draft.touched).into_iter().for_each(|place| self.enqueue(place));
                return step;
            }
        }
        None
    }
}

/// The net with no rule left to apply.
pub fn reduce(net: &Net, marking: &Marking, keep: Option<PlaceId>) -> Reduced {
    let mut reducer = Reducer::new(net, marking, keep);
    reducer.by_ref().for_each(drop);
    reducer.reduced()
}
