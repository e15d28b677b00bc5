//! The longest time to the end from each node of a group of loops, for each combination of remaining repeats.
//!
//! A longest path follows one branch of a parallel split. The repeats that the other branches cannot avoid are
//! reserved on the edge into that branch.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Time;
use crate::node_graph::{Edge, NodeGraph};
use crate::repeat_limits::RepeatLimits;

/// The size of a Pareto front. A single counter never has more than one point.
const MAX_FRONT_SIZE: usize = 32;

/// An amount for each counter of a table.
pub(crate) type Counts = Vec<u32>;
/// Alternative amounts, sorted, of which none is at most another in every counter.
type ParetoFront = Vec<Counts>;

/// One strongly connected component of the graph without `cut_edges`.
pub(crate) struct LoopGroup<'a> {
    pub graph: &'a NodeGraph,
    pub limits: &'a RepeatLimits,
    pub cut_edges: &'a FxHashSet<Edge>,
    pub nodes: &'a [usize],
}

/// Counts the executions of a set of tasks together.
#[derive(Clone, Debug)]
pub(crate) struct Counter {
    /// Sorted.
    pub limit_indices: Vec<usize>,
    pub capacity: u32,
}

#[derive(Debug)]
pub(crate) struct LoopTable {
    pub counters: Vec<Counter>,
    columns: FxHashMap<usize, usize>,
    /// What firing a node uses. Nodes that use nothing have no entry, and likewise in `reservations`.
    pub costs: FxHashMap<usize, Counts>,
    pub reservations: FxHashMap<Edge, ParetoFront>,
    /// A row for each combination of counts, in mixed radix. `None` if the end is out of reach.
    tails: Vec<Option<Time>>,
}

fn to_pareto_front(points: impl Iterator<Item = Counts>) -> ParetoFront {
    let mut points = Vec::from_iter(points);
    points.sort_unstable();
    let mut front = ParetoFront::new();
    for point in points {
        if !front.iter().any(|known| known.iter().zip(&point).all(|(a, b)| a <= b)) {
            front.push(point);
        }
    }
    front
}

fn combine_fronts(left: &[Counts], right: &[Counts], operation: fn(u32, u32) -> u32) -> ParetoFront {
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
    to_pareto_front(pairs.map(|(a, b)| a.iter().zip(b).map(|(&a, &b)| operation(a, b)).collect()))
}

impl Counter {
    pub fn new(limit_indices: Vec<usize>, limits: &RepeatLimits) -> Self {
        let max_counts = limit_indices.iter().map(|&index| limits.limits[index].max_count);
        Self { capacity: max_counts.fold(0, u32::saturating_add), limit_indices }
    }
}

impl LoopGroup<'_> {
    /// Returns the number of entries of a table with these counters.
    pub fn count_entries(&self, counters: &[Counter]) -> usize {
        let row_counts = counters.iter().map(|counter| (counter.capacity as usize).saturating_add(1));
        row_counts.fold(self.nodes.len(), usize::saturating_mul)
    }

    fn iter_successors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.graph.successors[node]
            .iter()
            .copied()
            .filter(move |&next| !self.cut_edges.contains(&(node, next)))
    }

    fn compute_cost(&self, node: usize, counters: &[Counter]) -> Counts {
        let own_limits = &self.limits.limits_by_node[node];
        let count_uses = |counter: &Counter| {
            own_limits.iter().filter(|index| counter.limit_indices.binary_search(index).is_ok()).count()
                as u32
        };
        counters.iter().map(count_uses).collect()
    }

    /// Returns the least uses of `counters` with which each node leaves the group, or `None` if there are too many
    /// alternatives. Parallel branches combine by their maximum, so that what follows their join counts once.
    pub fn compute_min_uses(&self, counters: &[Counter]) -> Option<FxHashMap<usize, ParetoFront>> {
        let zero = vec![vec![0; counters.len()]];
        let mut min_uses = FxHashMap::from_iter(self.nodes.iter().map(|&node| (node, ParetoFront::new())));
        let mut queue = VecDeque::from_iter(self.nodes.iter().copied());
        let mut queued = FxHashSet::from_iter(self.nodes.iter().copied());
        while let Some(node) = queue.pop_front() {
            queued.remove(&node);
            let fronts = self.iter_successors(node).map(|next| min_uses.get(&next).unwrap_or(&zero));
            let front = if self.graph.is_place(node) {
                to_pareto_front(fronts.flatten().cloned())
            } else {
                let onward = fronts.fold(zero.clone(), |all, front| combine_fronts(&all, front, u32::max));
                combine_fronts(&onward, &[self.compute_cost(node, counters)], u32::saturating_add)
            };
            if front.len() > MAX_FRONT_SIZE {
                return None;
            }
            if front != min_uses[&node] {
                min_uses.insert(node, front);
                let predecessors = self.graph.predecessors[node].iter();
                queue.extend(
                    predecessors.filter(|&&other| min_uses.contains_key(&other) && queued.insert(other)),
                );
            }
        }
        Some(min_uses)
    }
}

impl LoopTable {
    /// `combine` gives a node's tail from those of its successors, and `outer_tails` holds the tails of the nodes
    /// after the group. Returns `None` if the reservations have too many alternatives.
    pub fn new(
        group: &LoopGroup,
        counters: Vec<Counter>,
        combine: impl Fn(usize, &mut dyn Iterator<Item = Option<Time>>) -> Option<Time>,
        outer_tails: &[Option<Time>],
    ) -> Option<Self> {
        let min_uses = group.compute_min_uses(&counters)?;
        let mut table = Self {
            columns: group.nodes.iter().copied().zip(0..).collect(),
            costs: FxHashMap::default(),
            reservations: FxHashMap::default(),
            tails: vec![None; group.count_entries(&counters)],
            counters,
        };
        table.compute_deductions(group, &min_uses);
        let is_free = |edge: Edge| {
            !(group.cut_edges.contains(&edge)
                || table.costs.contains_key(&edge.0)
                || table.reservations.contains_key(&edge))
        };
        let order = group.graph.find_components(group.nodes, &[], is_free).concat();
        for row in 0..table.tails.len() / order.len() {
            for &node in &order {
                let cost = table.costs.get(&node);
                let Some(next_row) = cost.map_or(Some(row), |cost| table.subtract(row, cost)) else {
                    continue;
                };
                let tail_of = |next: usize| match table.columns.contains_key(&next) {
                    true => table.look_up(next, next_row, &[(node, next)]),
                    false => outer_tails[next],
                };
                let tail = combine(node, &mut group.iter_successors(node).map(tail_of));
                table.tails[row * order.len() + table.columns[&node]] = tail;
            }
        }
        Some(table)
    }

    fn compute_deductions(&mut self, group: &LoopGroup, min_uses: &FxHashMap<usize, ParetoFront>) {
        let zero = vec![0; self.counters.len()];
        for &node in group.nodes.iter().filter(|&&node| !group.graph.is_place(node)) {
            let cost = group.compute_cost(node, &self.counters);
            let onward = combine_fronts(&min_uses[&node], std::slice::from_ref(&cost), u32::saturating_sub);
            for next in group.iter_successors(node).filter(|next| self.columns.contains_key(next)) {
                let reserved = combine_fronts(&onward, &min_uses[&next], u32::saturating_sub);
                if reserved.first().is_some_and(|least| *least != zero) {
                    self.reservations.insert((node, next), reserved);
                }
            }
            self.costs.extend((cost != zero).then_some((node, cost)));
        }
    }

    /// Returns the row that holds the tails for `counts`.
    pub fn find_row(&self, counts: &[u32]) -> usize {
        let digits = self.counters.iter().zip(counts);
        digits.fold(0, |row, (counter, &count)| row * (counter.capacity as usize + 1) + count as usize)
    }

    /// Returns the row for the counts of `row` less `amounts`, or `None` if a count would be negative.
    fn subtract(&self, row: usize, amounts: &[u32]) -> Option<usize> {
        let mut digits = row;
        for (counter, &amount) in self.counters.iter().zip(amounts).rev() {
            let radix = counter.capacity as usize + 1;
            if digits % radix < amount as usize {
                return None;
            }
            digits /= radix;
        }
        Some(row - self.find_row(amounts))
    }

    /// Returns the tail of `node` in `row`, after the reservations of `edges`.
    pub fn look_up(&self, node: usize, row: usize, edges: &[Edge]) -> Option<Time> {
        let Some((edge, other_edges)) = edges.split_first() else {
            return self.tails[row * self.columns.len() + self.columns[&node]];
        };
        let Some(alternatives) = self.reservations.get(edge) else {
            return self.look_up(node, row, other_edges);
        };
        alternatives
            .iter()
            .filter_map(|amounts| self.look_up(node, self.subtract(row, amounts)?, other_edges))
            .max()
    }

    /// Returns the tail of `node` before any repeat is used.
    pub fn initial_tail(&self, node: usize) -> Option<Time> {
        self.look_up(node, self.tails.len() / self.columns.len() - 1, &[])
    }
}
