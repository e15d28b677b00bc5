//! A net that is being reduced: its nodes keep their numbers, and each place knows its transitions.

use netloom_net::{Arc, Marking, Net, PlaceId, Transition, TransitionId};

use super::Reduced;

/// The neighbours of a transition with more arcs than this are not looked at again each time it changes.
const WIDE: usize = 32;

pub const IN: usize = 0;
pub const OUT: usize = 1;

/// Sequences of original transitions, which share their parts. The first ones are the originals themselves.
#[derive(Clone)]
pub struct Ropes {
    originals: usize,
    pairs: Vec<[usize; 2]>,
}

impl Ropes {
    pub fn tie(&mut self, first: usize, second: usize) -> usize {
        self.pairs.push([first, second]);
        self.originals + self.pairs.len() - 1
    }

    pub fn unwind(&self, ropes: impl DoubleEndedIterator<Item = usize>) -> Vec<TransitionId> {
        let (mut run, mut stack) = (Vec::new(), ropes.rev().collect::<Vec<_>>());
        while let Some(rope) = stack.pop() {
            match rope.checked_sub(self.originals) {
                Some(pair) => stack.extend(self.pairs[pair].iter().rev()),
                None => run.push(TransitionId(rope as u32)),
            }
        }
        run
    }
}

/// A transition, with read arcs as pairs of arcs.
#[derive(Clone)]
pub struct Stretch {
    /// Inputs and outputs, each sorted by place.
    pub arcs: [Vec<(usize, u64)>; 2],
    inhibitors: Vec<Arc>,
    /// It inhibits or is inhibited, so the moment at which it fires matters.
    pub pinned: bool,
    pub rope: usize,
    pub length: usize,
    pub representative: TransitionId,
}

impl Stretch {
    pub fn weight(&self, side: usize, place: usize) -> u64 {
        self.arcs[side].binary_search_by_key(&place, |arc| arc.0).map_or(0, |at| self.arcs[side][at].1)
    }

    pub fn size(&self) -> usize {
        self.arcs[IN].len() + self.arcs[OUT].len()
    }
}

pub struct Draft {
    pub transitions: Vec<Stretch>,
    alive: Vec<bool>,
    /// For each place, the transitions that have it among their inputs, and among their outputs.
    pub users: Vec<[Vec<usize>; 2]>,
    present: Vec<bool>,
    pub marking: Marking,
    pub kept: Option<usize>,
    pub inhibits: Vec<bool>,
    pub ropes: Ropes,
    pub touched: Vec<usize>,
    pub work: u64,
}

impl Draft {
    pub fn new(net: &Net, marking: &Marking, keep: Option<PlaceId>) -> Self {
        let mut inhibits = vec![false; net.place_count()];
        net.transitions()
            .flat_map(|(_, transition)| &transition.inhibitors)
            .for_each(|arc| inhibits[arc.place.index()] = true);
        let mut draft = Self {
            transitions: Vec::with_capacity(net.transition_count()),
            alive: Vec::new(),
            users: vec![Default::default(); net.place_count()],
            present: vec![true; net.place_count()],
            marking: marking.clone(),
            kept: keep.map(PlaceId::index),
            inhibits,
            ropes: Ropes { originals: net.transition_count(), pairs: Vec::new() },
            touched: Vec::new(),
            work: 0,
        };
        for (id, transition) in net.transitions() {
            let indexed = |(place, tokens): (PlaceId, u64)| (place.index(), tokens);
            let mut arcs: [Vec<_>; 2] =
                [transition.needs().map(indexed).collect(), transition.leaves().map(indexed).collect()];
            arcs.iter_mut().for_each(|side| side.sort_unstable());
            // Weights that could add up past the limit are left alone too.
            let pinned = !transition.inhibitors.is_empty()
                || arcs.iter().flatten().any(|arc| draft.inhibits[arc.0] || arc.1 > 1 << 16);
            draft.add(Stretch {
                arcs,
                inhibitors: transition.inhibitors.clone(),
                pinned,
                rope: id.index(),
                length: 1,
                representative: id,
            });
        }
        draft
    }

    pub fn has(&self, place: usize) -> bool {
        self.present[place]
    }

    pub fn original_size(&self) -> usize {
        self.ropes.originals
    }

    pub fn add(&mut self, stretch: Stretch) -> usize {
        let id = self.transitions.len();
        for side in [IN, OUT] {
            stretch.arcs[side].iter().for_each(|arc| self.users[arc.0][side].push(id));
        }
        self.work += stretch.size() as u64;
        self.transitions.push(stretch);
        self.alive.push(true);
        id
    }

    pub fn remove(&mut self, id: usize) {
        self.alive[id] = false;
        for side in [IN, OUT] {
            for (place, _) in std::mem::take(&mut self.transitions[id].arcs[side]) {
                self.work += self.users[place][side].len() as u64 / 8;
                self.users[place][side].retain(|&user| user != id);
                self.touched.push(place);
            }
        }
    }

    pub fn add_arc(&mut self, id: usize, side: usize, (place, weight): (usize, u64)) {
        let stretch = &mut self.transitions[id];
        match stretch.arcs[side].binary_search_by_key(&place, |arc| arc.0) {
            Ok(at) => {
                stretch.arcs[side][at].1 += weight;
                stretch.pinned |= stretch.arcs[side][at].1 > 1 << 16;
            }
            Err(at) => {
                stretch.arcs[side].insert(at, (place, weight));
                self.users[place][side].push(id);
            }
        }
        self.work += 1;
    }

    /// Removes a place with its arcs.
    pub fn remove_place(&mut self, place: usize) {
        self.present[place] = false;
        for (side, users) in std::mem::take(&mut self.users[place]).into_iter().enumerate() {
            for id in users {
                let stretch = &mut self.transitions[id];
                if let Ok(at) = stretch.arcs[side].binary_search_by_key(&place, |arc| arc.0) {
                    stretch.arcs[side].remove(at);
                }
                self.work += 1 + stretch.size() as u64 / 64;
                if stretch.size() <= WIDE {
                    self.touched.extend(stretch.arcs.iter().flatten().map(|arc| arc.0));
                }
            }
        }
    }

    pub fn finish(&self) -> Reduced {
        let places: Vec<_> = (0..self.present.len())
            .filter(|&place| self.present[place])
            .map(|place| PlaceId(place as u32))
            .collect();
        let renumbered = |place: usize| PlaceId(places.partition_point(|kept| kept.index() < place) as u32);
        let mut net = Net::with_places(places.len());
        let stretches = || self.transitions.iter().zip(&self.alive).filter(|pair| *pair.1).map(|pair| pair.0);
        for stretch in stretches() {
            let arc = |&(place, weight): &(usize, u64)| Arc {
                place: renumbered(place),
                weight: u32::try_from(weight).unwrap_or(u32::MAX),
            };
            let [inputs, outputs] = stretch.arcs.each_ref().map(|side| side.iter().map(arc).collect());
            let inhibitors = stretch
                .inhibitors
                .iter()
                .map(|arc| Arc { place: renumbered(arc.place.index()), ..*arc })
                .collect();
            net.add_transition(Transition { inputs, outputs, reads: Vec::new(), inhibitors });
        }
        Reduced {
            net,
            marking: Marking(places.iter().map(|&place| self.marking[place]).collect()),
            representatives: stretches().map(|stretch| stretch.representative).collect(),
            sequences: stretches().map(|stretch| stretch.rope).collect(),
            ropes: self.ropes.clone(),
            places,
        }
    }
}
