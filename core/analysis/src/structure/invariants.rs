//! Place and transition invariants, in exact arithmetic.

use netloom_net::Net;
use num_traits::Signed;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use crate::linear::{Elimination, Row, Vector, vector};
use crate::{Budget, Search};

/// Farkas's algorithm is given up when it would hold more rows than this.
const MOST_ROWS: usize = 4_000;
const ENTRY_BYTES: u64 = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Of {
    Places,
    Transitions,
}

/// Each invariant is a list of indices with their weights.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Invariants {
    /// All those with no negative weight and a minimal support, each in lowest terms.
    Minimal(Vec<Vector>),
    /// There are too many of those to find. Every invariant is a combination of these, which may be negative.
    Basis(Vec<Vector>),
    OutOfMemory,
}

pub struct InvariantsSearch {
    /// The rows that both methods begin with.
    first: Vec<Row>,
    /// The places, or the transitions.
    size: usize,
    budget: Budget,
    rows: Vec<Row>,
    /// Once Farkas's algorithm has been given up. `rows` then holds those that are still to be added.
    elimination: Option<Elimination>,
}

/// Where a column has just two entries and they cancel, every invariant gives both rows the same weight. Adding up all
/// such rows at once shrinks a sequence, or a fork with its branches, to one row in linear time.
fn merged(mut rows: Vec<Row>) -> Vec<Row> {
    loop {
        let mut columns = FxHashMap::<usize, Vec<_>>::default();
        for (row, (column, value)) in
            rows.iter().enumerate().flat_map(|(index, row)| row.sum.iter().map(move |entry| (index, entry)))
        {
            columns.entry(*column).or_default().push((row, value));
        }
        let (before, mut alike) = (rows.len(), UnionFind::new(rows.len()));
        for entries in columns.values() {
            if let [(a, own), (b, other)] = entries[..]
                && *own == -other
            {
                alike.union(a, b);
            }
        }
        let (mut numbers, mut groups) = (FxHashMap::default(), Vec::<Vec<Row>>::new());
        for (row, label) in rows.into_iter().zip(alike.into_labeling()) {
            let number = *numbers.entry(label).or_insert(groups.len());
            groups.resize_with(numbers.len(), Vec::new);
            groups[number].push(row);
        }
        rows = groups.into_iter().map(Row::total).collect();
        if 20 * (before - rows.len()) <= before {
            return rows;
        }
    }
}

impl InvariantsSearch {
    pub fn new(net: &Net, of: Of, budget: Budget) -> Self {
        let mut matrix =
            vec![Vec::new(); if of == Of::Places { net.place_count() } else { net.transition_count() }];
        for (id, transition) in net.transitions() {
            for (place, change) in transition.effect() {
                let (row, column) =
                    if of == Of::Places { (place.index(), id.index()) } else { (id.index(), place.index()) };
                matrix[row].push((column, change));
            }
        }
        let (size, first) =
            (matrix.len(), merged(Row::all(matrix.into_iter().map(vector).collect()).collect()));
        Self { rows: first.clone(), first, size, budget, elimination: None }
    }

    /// The column that adds the fewest rows, and how many pairs it combines.
    fn cheapest_column(&self) -> Option<(usize, usize)> {
        let mut signs = FxHashMap::<usize, [i64; 2]>::default();
        self.rows.iter().flat_map(|row| &row.sum).for_each(|(column, value)| {
            signs.entry(*column).or_default()[usize::from(value.is_positive())] += 1
        });
        signs
            .into_iter()
            .map(|(column, [a, b])| (a * b - a - b, column, (a * b) as usize))
            .min()
            .map(|best| (best.1, best.2))
    }

    /// Clears one column by adding rows of opposite signs. Only sums whose support holds no third row's are minimal.
    fn clear(&mut self, column: usize) -> u64 {
        let (mut sums, mut work) = (Vec::new(), 0);
        let signed = |positive: bool| {
            (0..self.rows.len())
                .filter(|&row| self.rows[row].at(column).is_some_and(|value| value.is_positive() == positive))
                .collect::<Vec<_>>()
        };
        let (positive, negative) = (signed(true), signed(false));
        let mut support = vec![false; self.size];
        for (a, b) in positive.iter().flat_map(|&a| negative.iter().map(move |&b| (a, b))) {
            let both = || self.rows[a].multiples.iter().chain(&self.rows[b].multiples);
            both().for_each(|entry| support[entry.0] = true);
            let is_within = |row: usize| {
                row != a && row != b && self.rows[row].multiples.iter().all(|entry| support[entry.0])
            };
            if !(0..self.rows.len()).any(is_within) {
                sums.push(self.rows[a].cancel(&self.rows[b], column));
            }
            both().for_each(|entry| support[entry.0] = false);
            work += self.rows.len() as u64 + 10 * (self.rows[a].size() + self.rows[b].size());
        }
        self.rows.retain(|row| row.at(column).is_none());
        self.rows.extend(sums);
        work + 5 * self.rows.len() as u64
    }
}

impl Search for InvariantsSearch {
    type Outcome = Invariants;

    fn advance(&mut self, work: u64) -> Option<Invariants> {
        let mut done = 0;
        while done < work {
            if let Some(elimination) = &mut self.elimination {
                let Some(row) = self.rows.pop() else {
                    return Some(Invariants::Basis(std::mem::take(&mut elimination.kernel)));
                };
                elimination.add(row);
                done += std::mem::take(&mut elimination.work);
                if elimination.size * ENTRY_BYTES > self.budget.bytes {
                    return Some(Invariants::OutOfMemory);
                }
                continue;
            }
            let Some((column, pairs)) = self.cheapest_column() else {
                let mut invariants: Vec<_> = self.rows.drain(..).map(|row| row.multiples).collect();
                invariants.sort();
                return Some(Invariants::Minimal(invariants));
            };
            let (rows, entries) = (self.rows.len() + pairs, self.rows.iter().map(Row::size).sum::<u64>());
            if rows > MOST_ROWS + self.size
                || entries * rows as u64 / self.rows.len() as u64 * 2 * ENTRY_BYTES > self.budget.bytes
            {
                self.rows = std::mem::take(&mut self.first);
                self.rows.reverse();
                self.elimination = Some(Elimination::default());
            } else {
                done += self.clear(column);
            }
        }
        None
    }
}
