//! The structure of a net.

use std::ops::Index;

/// A place, numbered from 0 within its net.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlaceId(pub u32);

/// A transition, numbered from 0 within its net.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TransitionId(pub u32);

impl PlaceId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl TransitionId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An arc, seen from its transition. The weight is at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arc {
    pub place: PlaceId,
    pub weight: u32,
}

/// A transition's arcs. No place occurs twice in one list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Transition {
    pub inputs: Vec<Arc>,
    pub outputs: Vec<Arc>,
    /// Tokens that must be there, besides any that are consumed, and that stay.
    pub reads: Vec<Arc>,
    /// Each blocks the transition while its place holds `weight` tokens or more.
    pub inhibitors: Vec<Arc>,
}

impl Transition {
    /// The arcs in, with a read arc counted as an arc each way.
    pub fn takes(&self) -> impl Iterator<Item = &Arc> {
        self.inputs.iter().chain(&self.reads)
    }

    /// By how much a firing changes each place that it changes, in the order of the places.
    pub fn effect(&self) -> Vec<(PlaceId, i64)> {
        let taken = self.inputs.iter().map(|arc| (arc.place, -i64::from(arc.weight)));
        let mut effect: Vec<_> =
            taken.chain(self.outputs.iter().map(|arc| (arc.place, arc.weight.into()))).collect();
        effect.sort_unstable();
        effect.dedup_by(|later, earlier| (later.0 == earlier.0).then(|| earlier.1 += later.1).is_some());
        effect.retain(|entry| entry.1 != 0);
        effect
    }

    /// The arcs out, with a read arc counted as an arc each way.
    pub fn gives(&self) -> impl Iterator<Item = &Arc> {
        self.outputs.iter().chain(&self.reads)
    }
}

/// A place/transition net with weights, read arcs and inhibitor arcs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Net {
    place_count: u32,
    transitions: Vec<Transition>,
}

impl Net {
    pub fn with_places(place_count: usize) -> Self {
        Self { place_count: place_count as u32, transitions: Vec::new() }
    }

    pub fn add_place(&mut self) -> PlaceId {
        self.place_count += 1;
        PlaceId(self.place_count - 1)
    }

    pub fn add_transition(&mut self, transition: Transition) -> TransitionId {
        self.transitions.push(transition);
        TransitionId(self.transitions.len() as u32 - 1)
    }

    pub fn place_count(&self) -> usize {
        self.place_count as usize
    }

    pub fn transition_count(&self) -> usize {
        self.transitions.len()
    }

    pub fn places(&self) -> impl Iterator<Item = PlaceId> + use<> {
        (0..self.place_count).map(PlaceId)
    }

    /// For each place, the transitions that take or read from it.
    pub fn takers(&self) -> Vec<Vec<TransitionId>> {
        let mut takers = vec![Vec::new(); self.place_count()];
        for (id, transition) in self.transitions() {
            transition.takes().for_each(|arc| takers[arc.place.index()].push(id));
        }
        takers
    }

    /// For each place, the transitions that give to it.
    pub fn givers(&self) -> Vec<Vec<TransitionId>> {
        let mut givers = vec![Vec::new(); self.place_count()];
        for (id, transition) in self.transitions() {
            transition.outputs.iter().for_each(|arc| givers[arc.place.index()].push(id));
        }
        givers
    }

    /// For each transition, how many steps along the arcs lead to the nearest goal, or `u32::MAX` if none do.
    pub fn distances(
        &self,
        givers: &[Vec<TransitionId>],
        goals: impl Iterator<Item = TransitionId>,
    ) -> Vec<u32> {
        let (mut distances, mut seen) =
            (vec![u32::MAX; self.transition_count()], vec![false; self.place_count()]);
        let mut open: std::collections::VecDeque<_> = goals.map(|goal| (goal, 0)).collect();
        while let Some((step, distance)) = open.pop_front() {
            if distances[step.index()] == u32::MAX {
                distances[step.index()] = distance;
                let fresh =
                    self[step].takes().filter(|arc| !std::mem::replace(&mut seen[arc.place.index()], true));
                open.extend(
                    fresh.flat_map(|arc| &givers[arc.place.index()]).map(|&giver| (giver, distance + 1)),
                );
            }
        }
        distances
    }

    pub fn transitions(&self) -> impl Iterator<Item = (TransitionId, &Transition)> {
        (0..).map(TransitionId).zip(&self.transitions)
    }
}

impl Index<TransitionId> for Net {
    type Output = Transition;

    fn index(&self, id: TransitionId) -> &Transition {
        &self.transitions[id.index()]
    }
}
