//! The firing rule, compiled for packed markings.
//!
//! Firing is a subtraction and an addition for each word touched. A borrow across a field's border means that
//! tokens are lacking, and a carry across one that the field is too narrow.

use std::ops::Range;

use netloom_net::{Net, PlaceId, Transition, TransitionId};

use super::packing::{Field, Packing};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    /// Finds the markings from which a transition leads to the given one.
    Backward,
}

#[derive(Clone, Copy)]
struct Change {
    word: usize,
    take: u64,
    give: u64,
    borders: u64,
}

#[derive(Clone)]
struct Rule {
    transition: TransitionId,
    /// Most transitions touch one word only, so it is kept at hand.
    first: Change,
    more: Range<u32>,
    inhibitors: Range<u32>,
    /// A sketch of the places that it takes from, or every bit if it has an inhibitor arc.
    takes: u64,
}

/// The step that first led to a marking.
///
/// A rule that comes earlier, and that the step did not feed, was enabled in the parent too, and its result
/// there is expanded sooner. The two commute, so its result here is known without being looked up.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    earlier_rules: u32,
    /// A sketch of the places that the step gives to, with the top bit set.
    gives: u64,
}

fn sketch(places: impl Iterator<Item = PlaceId>) -> u64 {
    places.fold(0, |bits, place| bits | 1 << (place.0 % 63))
}

/// The rules that need a token in one place.
#[derive(Clone, Default)]
struct Key {
    mask: u64,
    rules: Range<u32>,
}

/// Markings waiting to be looked up, each with where it came from.
#[derive(Default)]
pub struct Batch {
    pub words: Vec<u64>,
    pub edges: Vec<(u32, TransitionId)>,
    /// A running count of the edges left out because their ends are known.
    pub known: u64,
}

impl Batch {
    /// Drops the neighbours from `start` on whose transitions are not wanted.
    pub fn retain(&mut self, start: usize, width: usize, wanted: impl Fn(TransitionId) -> bool) {
        let mut length = start;
        for index in start..self.edges.len() {
            if wanted(self.edges[index].1) {
                self.edges[length] = self.edges[index];
                self.words.copy_within(index * width..(index + 1) * width, length * width);
                length += 1;
            }
        }
        self.truncate(length, width);
    }

    pub fn truncate(&mut self, length: usize, width: usize) {
        self.edges.truncate(length);
        self.words.truncate(length * width);
    }
}

pub struct Rules {
    direction: Direction,
    rules: Vec<Rule>,
    changes: Vec<Change>,
    inhibitors: Vec<(Field, u64)>,
    /// By bit, 64 to a word. Only the rules of marked places are tried.
    keys: Vec<Key>,
    key_masks: Vec<u64>,
    /// The rules that need no token.
    free: Range<u32>,
    /// By transition.
    pub arrivals: Vec<Arrival>,
}

impl Rules {
    pub fn new(net: &Net, packing: &Packing, direction: Direction) -> Self {
        let mut rules = Self {
            direction,
            rules: Vec::new(),
            changes: Vec::new(),
            inhibitors: Vec::new(),
            keys: vec![Key::default(); 64 * packing.words()],
            key_masks: vec![0; packing.words()],
            free: 0..0,
            arrivals: vec![Arrival::default(); net.transition_count()],
        };
        let keyed = keyed_transitions(net, direction);
        for group in keyed.chunk_by(|a, b| a.0 == b.0) {
            let start = rules.rules.len() as u32;
            group.iter().for_each(|&(_, id)| rules.compile(id, &net[id], packing));
            let range = start..rules.rules.len() as u32;
            match group[0].0.map(|place| packing.field(place)) {
                None => rules.free = range,
                Some(field) => {
                    rules.key_masks[field.word] |= field.mask();
                    let bits =
                        &mut rules.keys[64 * field.word + field.shift as usize..][..field.width as usize];
                    bits.fill(Key { mask: field.mask(), rules: range });
                }
            }
        }
        rules
    }

    fn compile(&mut self, id: TransitionId, transition: &Transition, packing: &Packing) {
        let mut changes: Vec<Change> = Vec::new();
        let mut arcs: Vec<_> = (transition.takes().map(|arc| (arc, true)))
            .chain(transition.gives().map(|arc| (arc, false)))
            .collect();
        arcs.sort_by_key(|(arc, _)| arc.place);
        for (arc, taken) in arcs {
            let Field { word, shift, .. } = packing.field(arc.place);
            if changes.last().is_none_or(|change| change.word != word) {
                changes.push(Change { word, take: 0, give: 0, borders: packing.borders[word] });
            }
            let last = changes.len() - 1;
            let takes = taken == (self.direction == Direction::Forward);
            *(if takes { &mut changes[last].take } else { &mut changes[last].give }) +=
                u64::from(arc.weight) << shift;
        }
        changes.sort_by_key(|change| change.take == 0);
        let first = changes.first().copied().unwrap_or(Change { word: 0, take: 0, give: 0, borders: 0 });
        let (more, inhibitors) = (self.changes.len() as u32, self.inhibitors.len() as u32);
        self.changes.extend(changes.iter().skip(1));
        self.inhibitors
            .extend(transition.inhibitors.iter().map(|arc| (packing.field(arc.place), arc.weight.into())));
        let (more, inhibitors) = (more..self.changes.len() as u32, inhibitors..self.inhibitors.len() as u32);
        let mut takes = u64::MAX;
        if inhibitors.is_empty() {
            takes = sketch(transition.takes().map(|arc| arc.place));
            let gives = sketch(transition.gives().map(|arc| arc.place)) | 1 << 63;
            self.arrivals[id.index()] = Arrival { earlier_rules: self.rules.len() as u32, gives };
        }
        self.rules.push(Rule { transition: id, first, more, inhibitors, takes });
    }

    /// Appends the neighbours of `marking`, which is number `from`, in a fixed order. Returns a transition
    /// whose result does not fit the packing, if there is one; that neighbour is left out.
    pub fn expand(&self, marking: &[u64], from: u32, batch: &mut Batch) -> Option<TransitionId> {
        self.expand_after(Arrival::default(), marking, from, batch)
    }

    /// The same, but only counts the neighbours that a breadth-first search must have met.
    #[inline(always)]
    pub fn expand_after(
        &self,
        arrival: Arrival,
        marking: &[u64],
        from: u32,
        batch: &mut Batch,
    ) -> Option<TransitionId> {
        let mut overflow = None;
        self.try_rules(&self.free, arrival, marking, from, batch, &mut overflow);
        for (word, (&tokens, &keyed)) in marking.iter().zip(&self.key_masks).enumerate() {
            let mut left = tokens & keyed;
            while left != 0 {
                let key = &self.keys[64 * word + left.trailing_zeros() as usize];
                left &= !key.mask;
                self.try_rules(&key.rules, arrival, marking, from, batch, &mut overflow);
            }
        }
        overflow
    }

    #[inline(always)]
    fn try_rules(
        &self,
        range: &Range<u32>,
        arrival: Arrival,
        marking: &[u64],
        from: u32,
        batch: &mut Batch,
        overflow: &mut Option<TransitionId>,
    ) {
        for (position, rule) in range.clone().zip(slice(&self.rules, range)) {
            let lacks = |change: &Change| {
                let tokens = marking[change.word];
                (tokens ^ change.take ^ tokens.wrapping_sub(change.take)) & change.borders != 0
            };
            if lacks(&rule.first)
                || (!rule.more.is_empty() && slice(&self.changes, &rule.more).iter().any(lacks))
            {
                continue;
            }
            if position < arrival.earlier_rules && rule.takes & arrival.gives == 0 {
                batch.known += 1;
                continue;
            }
            let start = batch.words.len();
            batch.words.extend_from_slice(marking);
            let next = &mut batch.words[start..];
            let mut apply = |change: &Change| {
                let left = marking[change.word] - change.take;
                next[change.word] = left + change.give;
                (left ^ change.give ^ next[change.word]) & change.borders
            };
            let mut carries = apply(&rule.first);
            if !rule.more.is_empty() {
                slice(&self.changes, &rule.more).iter().for_each(|change| carries |= apply(change));
            }
            let inhibited = !rule.inhibitors.is_empty() && {
                let before = if self.direction == Direction::Forward { marking } else { next };
                slice(&self.inhibitors, &rule.inhibitors)
                    .iter()
                    .any(|&(field, limit)| field.get(before) >= limit)
            };
            if carries == 0 && !inhibited {
                batch.edges.push((from, rule.transition));
            } else {
                batch.words.truncate(start);
                *overflow = overflow.or((!inhibited).then_some(rule.transition));
            }
        }
    }
}

#[inline(always)]
fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

/// Each transition with the least shared of the places that it needs, sorted by that place.
fn keyed_transitions(net: &Net, direction: Direction) -> Vec<(Option<PlaceId>, TransitionId)> {
    let needed = |transition: &Transition| -> Vec<PlaceId> {
        match direction {
            Direction::Forward => transition.takes().map(|arc| arc.place).collect(),
            Direction::Backward => transition.gives().map(|arc| arc.place).collect(),
        }
    };
    let mut sharers = vec![0_u32; net.place_count()];
    net.transitions()
        .flat_map(|(_, transition)| needed(transition))
        .for_each(|place| sharers[place.index()] += 1);
    let key = |transition| needed(transition).into_iter().min_by_key(|place| sharers[place.index()]);
    let mut keyed: Vec<_> = net.transitions().map(|(id, transition)| (key(transition), id)).collect();
    keyed.sort_unstable();
    keyed
}
