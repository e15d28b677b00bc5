//! Exact elimination on sparse rows of integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use rustc_hash::FxHashMap;

/// The entries that are not zero, by index.
pub type Vector = Vec<(usize, BigInt)>;

/// Adds up entries that may repeat.
pub fn vector(entries: impl IntoIterator<Item = (usize, i64)>) -> Vector {
    added_up(entries.into_iter().map(|(index, value)| (index, value.into())).collect())
}

/// A sum of multiples of a matrix's rows, with the multiples.
#[derive(Clone)]
pub struct Row {
    pub sum: Vector,
    pub multiples: Vector,
}

fn mix(a: &Vector, x: &BigInt, b: &Vector, y: &BigInt) -> Vector {
    let scaled = |(index, value): &(usize, BigInt), by: &BigInt| (*index, value * by);
    added_up(a.iter().map(|entry| scaled(entry, x)).chain(b.iter().map(|entry| scaled(entry, y))).collect())
}

fn added_up(mut terms: Vector) -> Vector {
    terms.sort_by_key(|entry| entry.0);
    terms.dedup_by(|later, earlier| (later.0 == earlier.0).then(|| earlier.1 += &later.1).is_some());
    terms.retain(|entry| !entry.1.is_zero());
    terms
}

impl Row {
    pub fn all(matrix: Vec<Vector>) -> impl Iterator<Item = Self> {
        matrix.into_iter().enumerate().map(|(index, sum)| Self { sum, multiples: vec![(index, 1.into())] })
    }

    pub fn total(rows: Vec<Self>) -> Self {
        let (sums, multiples): (Vec<_>, Vec<_>) =
            rows.into_iter().map(|row| (row.sum, row.multiples)).unzip();
        let [sum, multiples] = [sums, multiples].map(|parts| added_up(parts.into_iter().flatten().collect()));
        Self { sum, multiples }
    }

    pub fn at(&self, column: usize) -> Option<&BigInt> {
        self.sum.binary_search_by_key(&column, |entry| entry.0).ok().map(|at| &self.sum[at].1)
    }

    pub fn size(&self) -> u64 {
        (self.sum.len() + self.multiples.len()) as u64
    }

    /// The least combination of the two that is zero in a column in which neither is. This row's share is
    /// positive, and so is the other's if their signs there differ.
    pub fn cancel(&self, other: &Self, column: usize) -> Self {
        let (Some(own), Some(others)) = (self.at(column), other.at(column)) else {
            unreachable!("both rows have the column")
        };
        let (x, y) = (others.abs(), -own * others.signum());
        let mut row = Self {
            sum: mix(&self.sum, &x, &other.sum, &y),
            multiples: mix(&self.multiples, &x, &other.multiples, &y),
        };
        let mut divisor = BigInt::zero();
        let is_lowest = row.multiples.iter().chain(&row.sum).any(|entry| {
            divisor = divisor.gcd(&entry.1);
            divisor.is_one()
        });
        if !is_lowest {
            row.sum.iter_mut().chain(&mut row.multiples).for_each(|entry| entry.1 /= &divisor);
        }
        row
    }
}

/// Finds a basis of the combinations of a matrix's rows that are zero, one row at a time.
#[derive(Default)]
pub struct Elimination {
    /// By their first column. Their number is the rank so far.
    pub pivots: FxHashMap<usize, Row>,
    pub kernel: Vec<Vector>,
    pub work: u64,
    /// The entries held.
    pub size: u64,
}

impl Elimination {
    pub fn add(&mut self, mut row: Row) {
        while let Some((column, pivot)) =
            row.sum.first().and_then(|first| self.pivots.get_key_value(&first.0))
        {
            row = row.cancel(pivot, *column);
            self.work += 10 * row.size();
        }
        (self.size, self.work) = (self.size + row.size(), self.work + 10);
        match row.sum.first() {
            Some(first) => drop(self.pivots.insert(first.0, row)),
            None => self.kernel.push(row.multiples),
        }
    }

    /// All of it, unless that takes more than `work`.
    pub fn of(matrix: Vec<Vector>, work: u64) -> Option<Self> {
        let mut elimination = Self::default();
        for row in Row::all(matrix) {
            elimination.add(row);
            (elimination.work <= work).then_some(())?;
        }
        Some(elimination)
    }
}
