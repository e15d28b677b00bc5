//! Handles: two paths with nothing in common but their ends, one a place and the other a transition.

use std::collections::BTreeSet;

use netloom_net::{Net, PlaceId, TransitionId};
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::{DiGraph, NodeIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle {
    pub place: PlaceId,
    pub transition: TransitionId,
    /// A choice that ends in a join, and not a fork that ends in a merge.
    pub from_place: bool,
}

/// Nodes are the places, and then the transitions.
pub struct Handles {
    pub found: BTreeSet<Handle>,
    place_count: usize,
    /// What is left once sequences, matching splits and joins, and plain loops are taken out.
    graph: DiGraph<usize, ()>,
}

impl Handles {
    pub fn new(net: &Net) -> Self {
        let mut handles =
            Self { found: BTreeSet::new(), place_count: net.place_count(), graph: DiGraph::new() };
        let mut after = vec![BTreeSet::new(); net.place_count() + net.transition_count()];
        let mut before = after.clone();
        for (id, transition) in net.transitions() {
            let own = net.place_count() + id.index();
            let inputs = transition.needs().map(|arc| (arc.0.index(), own));
            for (from, to) in inputs.chain(transition.leaves().map(|arc| (own, arc.0.index()))) {
                after[from].insert(to);
                before[to].insert(from);
            }
        }
        let mut open = Vec::from_iter(0..after.len());
        while let Some(node) = open.pop() {
            let Some(&to) = after[node].first().filter(|_| after[node].len() == 1) else { continue };
            if let Some(&from) = before[node].first().filter(|_| before[node].len() == 1) {
                (after[node], before[node]) = Default::default();
                after[from].remove(&node);
                before[to].remove(&node);
                if from != to && !(after[from].insert(to) && before[to].insert(from)) {
                    handles.note(from, to);
                }
                open.extend([from, to].into_iter().chain(before[from].first().copied()));
            } else if before[to].len() == 1 && !handles.differ(node, to) && after[to].remove(&node) {
                // No path can use this way back, unless it runs from the one of them to the other.
                before[node].remove(&to);
                open.extend([node, to]);
            }
        }
        let left = (0..after.len()).filter(|&node| !after[node].is_empty() || !before[node].is_empty());
        let numbers: rustc_hash::FxHashMap<_, _> =
            left.map(|node| (node, handles.graph.add_node(node))).collect();
        for (from, targets) in after.iter().enumerate() {
            targets.iter().for_each(|to| _ = handles.graph.add_edge(numbers[&from], numbers[to], ()));
        }
        handles
    }

    fn differ(&self, a: usize, b: usize) -> bool {
        (a < self.place_count) != (b < self.place_count)
    }

    /// Two paths lead from one node to the other.
    fn note(&mut self, start: usize, end: usize) {
        if self.differ(start, end) {
            let (place, transition) = (start.min(end) as u32, (start.max(end) - self.place_count) as u32);
            self.found.insert(Handle {
                place: PlaceId(place),
                transition: TransitionId(transition),
                from_place: start < end,
            });
        }
    }

    /// How many nodes are still to be [searched](Self::search) from.
    pub fn starts(&self) -> usize {
        self.graph.node_count()
    }

    /// By Menger's theorem, two such paths lead to a node if nothing else dominates it and it has two ways in that do
    /// not come from the node itself. Returns the work done.
    pub fn search(&mut self, start: usize) -> u64 {
        let start = NodeIndex::new(start);
        if self.graph.neighbors(start).nth(1).is_none() {
            return 1;
        }
        let dominators = simple_fast(&self.graph, start);
        for end in dominators.immediately_dominated_by(start).collect::<Vec<_>>() {
            let avoids_end = |&before: &NodeIndex| {
                dominators.dominators(before).is_some_and(|mut chain| chain.all(|node| node != end))
            };
            if self.graph.neighbors_directed(end, petgraph::Incoming).filter(avoids_end).nth(1).is_some() {
                self.note(self.graph[start], self.graph[end]);
            }
        }
        20 * self.graph.node_count() as u64
    }
}
