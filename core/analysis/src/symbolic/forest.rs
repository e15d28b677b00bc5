//! Sets of markings as multi-valued decision diagrams that share their nodes.
//!
//! A node at a level has a child at the next level for each number of tokens in that level's place.

use std::rc::Rc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

pub type Set = u32;
pub const EMPTY: Set = 0;
/// Below the last level, the set that holds the empty rest of a marking.
pub const UNIT: Set = 1;

/// Why an operation gave up. What it had worked out stays cached, so it can be asked again with more fuel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    OutOfFuel,
    /// A place holds more tokens than diagrams are good for, and perhaps has no bound.
    TooManyTokens,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Union,
    Difference,
}

pub struct Forest {
    nodes: Vec<Rc<[Set]>>,
    unique: FxHashMap<Rc<[Set]>, Set>,
    results: FxHashMap<(Operation, Set, Set), Set>,
    pub fuel: i64,
    /// An estimate of what is held.
    pub bytes: u64,
}

impl Forest {
    pub fn new() -> Self {
        Self {
            nodes: vec![Rc::from([]); 2],
            unique: FxHashMap::default(),
            results: FxHashMap::default(),
            fuel: 0,
            bytes: 0,
        }
    }

    /// Pays for one result that is about to be worked out and cached.
    pub fn spend(&mut self) -> Result<(), Halt> {
        (self.fuel, self.bytes) = (self.fuel - 1, self.bytes + 48);
        if self.fuel < 0 { Err(Halt::OutOfFuel) } else { Ok(()) }
    }

    pub fn children(&self, set: Set) -> Rc<[Set]> {
        self.nodes[set as usize].clone()
    }

    pub fn child(&self, set: Set, tokens: usize) -> Set {
        self.nodes[set as usize].get(tokens).copied().unwrap_or(EMPTY)
    }

    /// The level needs no storing: it follows from the children, since no path skips one.
    pub fn node(&mut self, mut children: Vec<Set>) -> Set {
        children.truncate(children.iter().rposition(|&child| child != EMPTY).map_or(0, |last| last + 1));
        if children.is_empty() {
            return EMPTY;
        }
        if let Some(&known) = self.unique.get(&children[..]) {
            return known;
        }
        self.bytes += 110 + 4 * children.len() as u64;
        self.nodes.push(children.into());
        self.unique.insert(self.nodes[self.nodes.len() - 1].clone(), self.nodes.len() as Set - 1);
        self.nodes.len() as Set - 1
    }

    /// The set of one marking, given by level.
    pub fn single(&mut self, tokens: &[u32]) -> Set {
        tokens
            .iter()
            .rev()
            .fold(UNIT, |below, &tokens| self.node([vec![EMPTY; tokens as usize], vec![below]].concat()))
    }

    pub fn apply(&mut self, operation: Operation, a: Set, b: Set) -> Result<Set, Halt> {
        let (a, b) = match operation {
            Operation::Difference if a == b || a == EMPTY => return Ok(EMPTY),
            Operation::Difference if b == EMPTY => return Ok(a),
            Operation::Difference => (a, b),
            Operation::Union if a == b || a.min(b) == EMPTY => return Ok(a.max(b)),
            _ => (a.min(b), a.max(b)),
        };
        if let Some(&known) = self.results.get(&(operation, a, b)) {
            return Ok(known);
        }
        let mut children = vec![EMPTY; self.nodes[a as usize].len().max(self.nodes[b as usize].len())];
        for (tokens, child) in children.iter_mut().enumerate() {
            *child = self.apply(operation, self.child(a, tokens), self.child(b, tokens))?;
        }
        let result = self.node(children);
        self.results.insert((operation, a, b), result);
        self.spend().map(|()| result)
    }

    pub fn contains(&self, set: Set, tokens: impl IntoIterator<Item = u32>) -> bool {
        tokens
            .into_iter()
            .try_fold(set, |set, tokens| {
                Some(self.child(set, tokens as usize)).filter(|&child| child != EMPTY)
            })
            .is_some()
    }

    /// One marking of a set that is not empty, by level.
    pub fn pick(&self, set: Set) -> Vec<u32> {
        let first = |set: Set| {
            self.nodes[set as usize]
                .iter()
                .zip(0..)
                .find(|pair| *pair.0 != EMPTY)
                .map(|(&child, tokens)| (child, tokens))
        };
        std::iter::successors(first(set), |&(child, _)| first(child)).map(|pair| pair.1).collect()
    }

    pub fn count(&self, set: Set, known: &mut FxHashMap<Set, BigUint>) -> BigUint {
        if set <= UNIT {
            return set.into();
        }
        known.get(&set).cloned().unwrap_or_else(|| {
            let count: BigUint = self.nodes[set as usize].iter().map(|&child| self.count(child, known)).sum();
            known.insert(set, count.clone());
            count
        })
    }
}
