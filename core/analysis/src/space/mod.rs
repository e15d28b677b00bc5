//! Breadth-first exploration of a net's markings.

mod backward;
mod count;
mod packing;
mod rules;
mod store;

use std::collections::VecDeque;

use netloom_net::{Marking, Net, PlaceId, Refusal, TransitionId};

pub use backward::Backward;
pub use count::{Count, StateCount};
use packing::{Packing, bits_for};
use rules::{Arrival, Batch, Direction, Rules};
use store::Store;

use crate::stubborn::Stubborn;

/// Words of neighbours gathered before they are looked up together.
const BATCH_WORDS: usize = 256;
/// Comparisons with ancestors that are free, so that small spaces get the shortest proof of growth.
const FIRST_CREDIT: i64 = 200_000;
/// Fields are widened one at a time this often, and after that all together.
const SINGLE_WIDENINGS: u32 = 48;

/// What a search may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub bytes: u64,
}

impl Budget {
    pub fn megabytes(megabytes: u32) -> Self {
        Self { bytes: u64::from(megabytes) << 20 }
    }
}

/// Why a search stopped short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Memory,
    /// The place would hold more than `u32::MAX` tokens.
    Tokens(PlaceId),
    /// There are infinitely many markings, and inhibitor arcs keep that from proving anything.
    Infinite,
}

/// A proof that there are infinitely many markings: after `run`, `repeat` can fire for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Growth {
    pub run: Vec<TransitionId>,
    pub repeat: Vec<TransitionId>,
    /// The places that gain tokens each time.
    pub places: Vec<PlaceId>,
}

impl Growth {
    pub(crate) fn of(net: &Net, run: Vec<TransitionId>, repeat: Vec<TransitionId>) -> Self {
        let mut gains = vec![0; net.place_count()];
        repeat
            .iter()
            .flat_map(|&step| net[step].effect())
            .for_each(|(place, change)| gains[place.index()] += change);
        Self { run, repeat, places: net.places().filter(|place| gains[place.index()] > 0).collect() }
    }
}

/// The markings found so far. Number 0 is the start, and no number is nearer to it than an earlier one.
pub struct Space {
    net: Net,
    budget: Budget,
    packing: Packing,
    rules: Rules,
    store: Store,
    batch: Batch,
    stubborn: Option<Stubborn>,
    widenings: u32,
    /// The markings before this one have had their neighbours added.
    expanded: u32,
    /// For each marking not yet expanded, the transition that first led to it.
    arrivals: VecDeque<Option<TransitionId>>,
    credit: i64,
    pub edges: u64,
    /// For each transition, whether it is enabled in some expanded marking.
    pub fired: Vec<bool>,
    /// The expanded markings in which nothing is enabled, in order.
    pub terminal: Vec<u32>,
    pub growth: Option<Growth>,
    pub limit: Option<Limit>,
}

/// Calls a method whose const parameter is the number of words in a marking, or 0 for any number.
macro_rules! by_width {
    ($words:expr, $receiver:ident.$method:ident($($argument:expr),*)) => {
        match $words {
            1 => $receiver.$method::<1>($($argument),*),
            2 => $receiver.$method::<2>($($argument),*),
            3 => $receiver.$method::<3>($($argument),*),
            4 => $receiver.$method::<4>($($argument),*),
            _ => $receiver.$method::<0>($($argument),*),
        }
    };
}
use by_width;

impl Space {
    pub fn new(net: Net, start: &Marking, budget: Budget) -> Self {
        let packing = Packing::new(&net, start);
        let mut words = vec![0; packing.words()];
        packing.pack(start.marked().map(|(place, tokens)| (place, tokens.into())), &mut words);
        let mut store = Store::new(words.len());
        let too_wide = net.places().find(|&place| packing.field(place).width > u32::BITS);
        let limit = too_wide.map(Limit::Tokens).or_else(|| store.reserve(1, budget.bytes).err());
        if limit.is_none() {
            store.warm(&words, words.len());
            store.insert(0, &words, 0);
        }
        Self {
            rules: Rules::new(&net, &packing, Direction::Forward),
            fired: vec![false; net.transition_count()],
            net,
            budget,
            packing,
            store,
            batch: Batch::default(),
            stubborn: None,
            widenings: 0,
            expanded: 0,
            arrivals: VecDeque::from([None]),
            credit: FIRST_CREDIT,
            edges: 0,
            terminal: Vec::new(),
            growth: None,
            limit,
        }
    }

    /// Follows, in each marking, only the transitions of a stubborn set.
    pub fn stubborn(self) -> Self {
        Self { stubborn: Some(Stubborn::new(&self.net)), ..self }
    }

    pub fn marked(&self, number: u32) -> impl Iterator<Item = (PlaceId, u64)> {
        self.packing.marked(self.store.get(number))
    }

    pub fn net(&self) -> &Net {
        &self.net
    }

    /// The number of markings found.
    pub fn size(&self) -> u32 {
        self.store.len() as u32
    }

    /// Whether every reachable marking has been found and expanded.
    pub fn is_complete(&self) -> bool {
        self.limit.is_none() && self.expanded == self.size()
    }

    pub fn is_over(&self) -> bool {
        self.limit.is_some() || self.expanded == self.size()
    }

    pub fn marking(&self, number: u32) -> Marking {
        self.packing.unpack(self.store.get(number))
    }

    pub fn tokens(&self, number: u32, place: PlaceId) -> u32 {
        self.packing.field(place).get(self.store.get(number)) as u32
    }

    pub fn total_tokens(&self, number: u32) -> u64 {
        self.marked(number).map(|(_, tokens)| tokens).sum()
    }

    /// Expands one batch of markings, and returns the work done, in words written.
    pub fn grow(&mut self) -> u64 {
        let before = self.size();
        let grown = by_width!(self.packing.words(), self.expand_batch());
        let choosing = self.stubborn.as_mut().map_or(0, |sets| std::mem::take(&mut sets.work));
        let work = (self.batch.words.len() + self.packing.words()) as u64 + self.batch.known + choosing;
        self.credit += work as i64 / 16;
        if self.growth.is_none() {
            self.look_for_growth(before);
        }
        self.limit =
            grown.and_then(|overflow| overflow.map_or(Ok(()), |transition| self.widen(transition))).err();
        work
    }

    /// Stops before a marking with a neighbour that does not fit, and returns the transition that leads there.
    fn expand_batch<const WORDS: usize>(&mut self) -> Result<Option<TransitionId>, Limit> {
        let width = if WORDS == 0 { self.packing.words() } else { WORDS };
        let (mut next, mut overflow) = (self.expanded, None);
        let last = self.size().min(next + BATCH_WORDS as u32);
        self.batch.truncate(0, width);
        self.batch.known = 0;
        while next < last && self.batch.words.len() < BATCH_WORDS * width.min(4) {
            let (before, known) = (self.batch.edges.len(), self.batch.known);
            // Stubborn sets leave edges out, so nothing can be taken as known.
            let step = self.arrivals[(next - self.expanded) as usize].filter(|_| self.stubborn.is_none());
            let arrival = step.map_or(Arrival::default(), |step| self.rules.arrivals[step.index()]);
            overflow =
                self.rules.expand_after(arrival, self.store.get_sized(next, width), next, &mut self.batch);
            if overflow.is_some() {
                self.batch.known = known;
                self.batch.truncate(before, width);
                break;
            }
            if (self.batch.edges.len(), self.batch.known) == (before, known) {
                self.terminal.push(next);
            } else if let Some(sets) = &mut self.stubborn {
                let enabled: Vec<_> = self.batch.edges[before..].iter().map(|edge| edge.1).collect();
                let chosen =
                    sets.choose(|place| self.packing.field(place).get(self.store.get(next)), &enabled);
                sets.work += (enabled.len() * width) as u64;
                self.batch.retain(before, width, |transition| chosen.binary_search(&transition).is_ok());
            }
            next += 1;
        }
        self.store.reserve(self.batch.edges.len(), self.budget.bytes)?;
        self.store.warm(&self.batch.words, width);
        for (position, (marking, &(from, transition))) in
            self.batch.words.chunks_exact(width).zip(&self.batch.edges).enumerate()
        {
            if self.store.insert(position, marking, from) {
                self.arrivals.push_back(Some(transition));
            }
            self.fired[transition.index()] = true;
        }
        self.edges += self.batch.edges.len() as u64 + self.batch.known;
        self.arrivals.drain(..(next - self.expanded) as usize);
        self.expanded = next;
        Ok(overflow)
    }

    fn widen(&mut self, transition: TransitionId) -> Result<(), Limit> {
        let mut marking = self.marking(self.expanded);
        if let Err(Refusal::Overflow(place)) = self.net[transition].fire(&mut marking) {
            return Err(Limit::Tokens(place));
        }
        let needed = || marking.0.iter().map(|&tokens| bits_for(tokens.into())).zip(self.packing.widths());
        self.widenings += 1;
        // Each widening rewrites every marking, so a net that keeps needing one gets room everywhere.
        let together = self.widenings > SINGLE_WIDENINGS;
        let floor =
            needed().filter(|(bits, width)| together && bits > width).map(|(_, width)| width + 1).max();
        let wider =
            Packing::with_widths(needed().map(|(bits, width)| bits.max(width).max(floor.unwrap_or(0))));
        self.store
            .repack(wider.words(), self.budget.bytes, |old, new| wider.pack(self.packing.marked(old), new))?;
        self.rules = Rules::new(&self.net, &wider, Direction::Forward);
        self.packing = wider;
        Ok(())
    }

    /// Compares new markings with their ancestors, as far as the credit earned by exploring allows. In an
    /// infinite space nearly every deep marking covers one, so a sample finds it.
    fn look_for_growth(&mut self, first_new: u32) {
        for number in first_new..self.size() {
            if self.credit <= 0 {
                return;
            }
            let mut ancestor = number;
            while ancestor != 0 {
                ancestor = self.store.parents[ancestor as usize];
                self.credit -= 1;
                if self.packing.covers(self.store.get(number), self.store.get(ancestor)) {
                    self.growth = self.repeatable(ancestor, number);
                    if self.growth.is_some() {
                        return;
                    }
                    self.credit -= (self.net.place_count() + self.net.transition_count()) as i64
                        * self.path_to(number).len() as i64;
                    break;
                }
            }
        }
    }

    /// The growth from a marking to one that covers it, unless the gained tokens inhibit a step on the way.
    fn repeatable(&self, small: u32, large: u32) -> Option<Growth> {
        let path = self.path_to(large);
        let split = path.partition_point(|&number| number < small);
        let growth = Growth::of(&self.net, self.run_along(&path[..=split]), self.run_along(&path[split..]));
        let mut inhibitors = growth.repeat.iter().flat_map(|&step| &self.net[step].inhibitors);
        (!inhibitors.any(|arc| growth.places.binary_search(&arc.place).is_ok())).then_some(growth)
    }

    /// The markings on a shortest way from the start to this one, both included.
    pub fn path_to(&self, number: u32) -> Vec<u32> {
        let parent = |&number: &u32| (number != 0).then(|| self.store.parents[number as usize]);
        let mut path: Vec<u32> = std::iter::successors(Some(number), parent).collect();
        path.reverse();
        path
    }

    /// The transitions that lead from each marking of a path to the next.
    pub fn run_along(&self, path: &[u32]) -> Vec<TransitionId> {
        let (mut batch, width) = (Batch::default(), self.packing.words());
        let step = |pair: &[u32]| {
            batch.truncate(0, width);
            self.rules.expand(self.store.get(pair[0]), pair[0], &mut batch);
            let position = batch.words.chunks_exact(width).position(|next| next == self.store.get(pair[1]));
            batch.edges[position.expect("a path follows edges")].1
        };
        path.windows(2).map(step).collect()
    }

    /// The edges that leave a marking, as far as their ends have been found.
    pub fn successors(&mut self, number: u32) -> Vec<(TransitionId, u32)> {
        let width = self.packing.words();
        self.batch.truncate(0, width);
        self.rules.expand(self.store.get(number), number, &mut self.batch);
        self.store.warm(&self.batch.words, width);
        (self.batch.words.chunks_exact(width).zip(&self.batch.edges).enumerate())
            .filter_map(|(position, (marking, edge))| {
                Some((edge.1, self.store.find(position, marking).ok()?))
            })
            .collect()
    }
}
