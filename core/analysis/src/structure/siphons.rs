//! Minimal siphons, minimal traps and S-components, one after another, since there can be very many.

use netloom_net::{Net, PlaceId, Transition};

use super::shrinking::{Shrinker, Siphon};
use crate::Search;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetKind {
    Siphons,
    Traps,
    /// Minimal siphons in which each transition takes one token and gives one.
    Components,
}

pub struct Found {
    pub sets: Vec<Vec<PlaceId>>,
    /// Whether there are no others.
    pub complete: bool,
}

/// The siphons within `allowed` that hold all that is `needed`.
struct Branch {
    allowed: Siphon,
    needed: Vec<bool>,
    /// Once the branch has found its siphon, those of its places that are not needed yet.
    spare: Option<Vec<usize>>,
}

/// Each branch finds one siphon, and splits into those that lack one of its places. No siphon is met twice.
pub struct SetSearch {
    shrinker: Shrinker,
    kind: SetKind,
    branches: Vec<Branch>,
    sets: Vec<Vec<PlaceId>>,
    wanted: usize,
    /// Showing that nothing is left can take for ever, so the search stops after this much work in vain.
    gives_up_at: u64,
}

const PATIENCE: u64 = 300_000_000;

impl SetSearch {
    /// Looks for the first `wanted` sets.
    pub fn new(net: &Net, kind: SetKind, wanted: usize) -> Self {
        let mut searched = Net::with_places(net.place_count());
        for (_, transition) in net.transitions() {
            let Transition { inputs, outputs, reads, .. } = transition.clone();
            let (inputs, outputs) =
                if kind == SetKind::Traps { (outputs, inputs) } else { (inputs, outputs) };
            searched.add_transition(Transition { inputs, outputs, reads, inhibitors: Vec::new() });
        }
        let mut shrinker = Shrinker::new(searched);
        let all = Some(shrinker.largest(vec![true; net.place_count()])).filter(|all| all.size > 0);
        Self {
            shrinker,
            kind,
            branches: all
                .map(|all| Branch { allowed: all, needed: vec![false; net.place_count()], spare: None })
                .into_iter()
                .collect(),
            sets: Vec::new(),
            wanted,
            gives_up_at: PATIENCE,
        }
    }

    fn step(&mut self) {
        let Some(branch) = self.branches.last_mut() else { return };
        if let Some(spare) = &mut branch.spare {
            let Some(place) = spare.pop() else { return drop(self.branches.pop()) };
            let child = self.shrinker.drop_place(&mut branch.allowed, place, &branch.needed).map(|lost| {
                let allowed = self.shrinker.copy(&branch.allowed);
                self.shrinker.put_back(&mut branch.allowed, &lost);
                Branch { allowed, needed: branch.needed.clone(), spare: None }
            });
            branch.needed[place] = true;
            return self.branches.extend(child);
        }
        let smallest = self.shrinker.smallest(&branch.allowed, &branch.needed);
        let mut places = smallest.scattered();
        branch.spare = Some(places.iter().rev().copied().filter(|&place| !branch.needed[place]).collect());
        places.sort_unstable();
        let minimal =
            self.shrinker.smallest(&smallest, &vec![false; branch.needed.len()]).size == smallest.size;
        let within = |arcs: &mut dyn Iterator<Item = (PlaceId, u64)>| {
            arcs.filter(|arc| smallest.chosen[arc.0.index()]).map(|arc| arc.1).sum::<u64>()
        };
        let passes_one =
            |t: &Transition| matches!((within(&mut t.needs()), within(&mut t.leaves())), (0, 0) | (1, 1));
        if minimal
            && (self.kind != SetKind::Components
                || self.shrinker.net.transitions().all(|(_, t)| passes_one(t)))
        {
            self.sets.push(places.into_iter().map(|place| PlaceId(place as u32)).collect());
            self.gives_up_at = self.shrinker.work + PATIENCE;
        }
    }
}

impl Search for SetSearch {
    type Outcome = Found;

    fn advance(&mut self, work: u64) -> Option<Found> {
        let until = self.shrinker.work.saturating_add(work);
        while self.shrinker.work < until {
            if self.branches.is_empty()
                || self.sets.len() >= self.wanted
                || self.shrinker.work > self.gives_up_at
            {
                return Some(Found {
                    sets: std::mem::take(&mut self.sets),
                    complete: self.branches.is_empty(),
                });
            }
            self.step();
        }
        None
    }
}
