//! Cuts each cycle that uses up no stated repeat where it is entered, from the outside in.

use netloom_net::{Ends, TransitionId};
use rustc_hash::FxHashSet;

use crate::Time;
use crate::node_graph::{Edge, NodeGraph};
use crate::repeat_limits::RepeatLimits;

#[derive(Default)]
pub(crate) struct CycleCuts {
    /// The edges that longest paths do not follow.
    pub cut_edges: FxHashSet<Edge>,
    /// A transition from each outermost loop that has no stated repeats.
    pub unbounded_loops: Vec<TransitionId>,
    /// For each place, whether it only makes tasks take turns.
    pub mutex_places: Vec<bool>,
}

/// Returns a transition of a part of `cycle` that can repeat. A part cannot if it needs a token that it does not give
/// back, or gives one that it does not take again.
fn find_repeatable_transition(graph: &NodeGraph, cycle: &[usize]) -> Option<TransitionId> {
    let mut stack = vec![cycle.to_vec()];
    while let Some(part) = stack.pop() {
        let members: FxHashSet<_> = part.iter().copied().collect();
        let is_closed = |&node: &usize| {
            let mut neighbours = graph.predecessors[node].iter().chain(&graph.successors[node]);
            graph.is_place(node) || neighbours.all(|place| members.contains(place))
        };
        let closed_nodes: Vec<_> = part.iter().copied().filter(is_closed).collect();
        if closed_nodes.len() == part.len() {
            return graph.as_transition(part.into_iter().max()?);
        }
        stack.extend(
            graph.find_components(&closed_nodes, &[], |_| true).into_iter().filter(|part| part.len() > 1),
        );
    }
    None
}

/// Returns the nodes of the branches that start at `forks` and leave `cycle`, or none if one of them reaches `sink`.
fn find_parallel_branches(
    graph: &NodeGraph,
    cycle: &FxHashSet<usize>,
    forks: &[usize],
    sink: usize,
) -> FxHashSet<usize> {
    let mut stack = forks.to_vec();
    let mut visited = FxHashSet::default();
    while let Some(node) = stack.pop() {
        if node == sink {
            return FxHashSet::default();
        }
        stack.extend(
            graph.successors[node].iter().filter(|&&next| !cycle.contains(&next) && visited.insert(next)),
        );
    }
    visited
}

impl CycleCuts {
    /// `earliest_times` has an entry for each place, and picks the entry of a cycle that has several.
    pub fn new(graph: &NodeGraph, ends: Ends, limits: &RepeatLimits, earliest_times: &[Time]) -> Self {
        let mut cuts = Self { mutex_places: vec![false; graph.place_count], ..Self::default() };
        // Each firing of one of these starts a branch that uses up a repeat.
        let mut bounded_forks = FxHashSet::default();
        let mut stack = vec![(Vec::from_iter(0..graph.node_count()), false)];
        while let Some((region, is_in_unbounded_loop)) = stack.pop() {
            let is_free = |edge: Edge| {
                !limits.is_counted(edge.0)
                    && !bounded_forks.contains(&edge.0)
                    && !cuts.cut_edges.contains(&edge)
            };
            for cycle in
                graph.find_components(&region, &[], is_free).into_iter().filter(|part| part.len() > 1)
            {
                let members = FxHashSet::from_iter(cycle.iter().copied());
                let repeatable = find_repeatable_transition(graph, &cycle);
                if repeatable.is_none() {
                    let is_fork = |&node: &usize| {
                        !graph.is_place(node)
                            && graph.successors[node].iter().any(|next| !members.contains(next))
                    };
                    let forks = Vec::from_iter(cycle.iter().copied().filter(is_fork));
                    let branches = find_parallel_branches(graph, &members, &forks, ends.sink.index());
                    if branches.into_iter().any(|node| limits.is_counted(node)) {
                        bounded_forks.extend(forks);
                        stack.push((cycle, is_in_unbounded_loop));
                        continue;
                    }
                }
                cuts.unbounded_loops.extend(repeatable.filter(|_| !is_in_unbounded_loop));
                let is_entry = |&&node: &&usize| {
                    graph.is_place(node)
                        && graph.predecessors[node].iter().any(|other| !members.contains(other))
                };
                let first_entry =
                    cycle.iter().filter(is_entry).min_by_key(|&&place| (earliest_times[place], place));
                let entry = *first_entry.or(cycle.iter().min()).expect("a cycle has nodes");
                cuts.mutex_places[entry] |= repeatable.is_none();
                let back_edges = graph.predecessors[entry].iter().filter(|other| members.contains(other));
                cuts.cut_edges.extend(back_edges.map(|&other| (other, entry)));
                stack.push((cycle, is_in_unbounded_loop || repeatable.is_some()));
            }
        }
        cuts
    }
}
