//! Visibility intervals. They follow a case's runs and not the net's cycles, and they ignore its route.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use netloom_model::{Problem, grouped};
use netloom_net::{Ends, PlaceId, TransitionId};

use crate::cycle_cuts::CycleCuts;
use crate::loop_table::{Counter, Counts, LoopGroup, LoopTable};
use crate::node_graph::{Edge, NodeGraph};
use crate::repeat_limits::RepeatLimits;
use crate::{NEVER, Time, Work};

/// The entries of all loop tables.
const MAX_TOTAL_ENTRIES: usize = 20_000_000;
/// The entries of all tables with a counter for each task. Past this, a group's tasks share one counter.
const MAX_EXACT_ENTRIES: usize = 4_000_000;

/// The repeats that are left to a token within a group of loops.
#[derive(Clone, Debug)]
pub(crate) struct LoopState {
    table_index: usize,
    /// After the steps that the token depends on.
    remaining: Counts,
    /// The edges out of the parallel splits that the token is within, which reserve repeats for the other branches.
    fork_edges: Vec<Edge>,
}

#[derive(Debug)]
pub struct Windows {
    graph: Rc<NodeGraph>,
    /// For each place, the least time from a case's arrival until it can be marked.
    heads: Vec<Time>,
    /// For each node, the longest time from there to the end before any repeat is used, if there is a way.
    tails: Vec<Option<Time>>,
    tables: Vec<LoopTable>,
    table_by_node: Vec<Option<usize>>,
    /// For each node, the fewest executions of counted tasks with which it leaves its group of loops.
    min_executions: Vec<u32>,
    /// A transition from each outermost loop that has no stated repeats. Its windows count no repeat.
    pub unbounded_loops: Vec<TransitionId>,
    /// The names of the tasks that share a counter. Tails before and within their loops are upper bounds.
    pub pooled_tasks: Vec<String>,
    /// For each place, whether it only makes tasks take turns.
    pub(crate) mutex_places: Vec<bool>,
}

impl Windows {
    /// `works` has one entry for each transition.
    pub(crate) fn new(
        graph: &Rc<NodeGraph>,
        ends: Ends,
        works: &[&Work],
        limits: &RepeatLimits,
    ) -> Result<Self, Problem> {
        let heads = compute_heads(graph, ends, works);
        let CycleCuts { cut_edges, unbounded_loops, mutex_places } =
            CycleCuts::new(graph, ends, limits, &heads);
        let mut windows = Self {
            graph: graph.clone(),
            heads,
            tails: vec![None; graph.node_count()],
            tables: Vec::new(),
            table_by_node: vec![None; graph.node_count()],
            min_executions: vec![0; graph.node_count()],
            unbounded_loops,
            pooled_tasks: Vec::new(),
            mutex_places,
        };
        let combine = |node: usize, mut successor_tails: &mut dyn Iterator<Item = Option<Time>>| {
            let Some(transition) = graph.as_transition(node) else {
                return if node == ends.sink.index() { Some(0) } else { successor_tails.flatten().max() };
            };
            let longest =
                (&mut successor_tails).try_fold(0, |longest: Time, tail| Some(longest.max(tail?)))?;
            Some((longest + works[transition.index()].longest).min(NEVER))
        };
        let mut entry_count = 0_usize;
        let all_nodes = Vec::from_iter(0..graph.node_count());
        for nodes in graph.find_components(&all_nodes, &limits.tie_edges, |edge| !cut_edges.contains(&edge)) {
            if nodes.len() == 1 || !nodes.iter().any(|&node| graph.is_place(node)) {
                for &node in &nodes {
                    let is_allowed =
                        limits.limits_by_node[node].iter().all(|&index| limits.limits[index].max_count > 0);
                    let successors =
                        graph.successors[node].iter().filter(|&&next| !cut_edges.contains(&(node, next)));
                    let tail = combine(node, &mut successors.map(|&next| windows.tails[next]));
                    windows.tails[node] = tail.filter(|_| is_allowed);
                }
                continue;
            }
            let group = LoopGroup { graph, limits, cut_edges: &cut_edges, nodes: &nodes };
            let mut limit_indices =
                Vec::from_iter(nodes.iter().flat_map(|&node| &limits.limits_by_node[node]).copied());
            limit_indices.sort_unstable();
            limit_indices.dedup();
            let own_counters =
                Vec::from_iter(limit_indices.iter().map(|&index| Counter::new(vec![index], limits)));
            let shared_counters = vec![Counter::new(limit_indices.clone(), limits)];
            let build_table = |counters: &[Counter], max_entries: usize| {
                let fits = group.count_entries(counters).saturating_add(entry_count) <= max_entries;
                fits.then(|| LoopTable::new(&group, counters.to_vec(), combine, &windows.tails)).flatten()
            };
            let table = build_table(&own_counters, MAX_EXACT_ENTRIES)
                .or_else(|| build_table(&shared_counters, MAX_TOTAL_ENTRIES))
                .ok_or_else(|| {
                    let limit = grouped(MAX_TOTAL_ENTRIES.to_string());
                    let cause =
                        format!("The loops' nodes times their repeats come to more than {limit}, the limit.");
                    Problem::new(cause, "State fewer repeats.")
                })?;
            entry_count += group.count_entries(&table.counters);
            if table.counters.len() < limit_indices.len() {
                windows
                    .pooled_tasks
                    .extend(limit_indices.iter().map(|&index| limits.limits[index].task_name.clone()));
            }
            for (node, front) in group.compute_min_uses(&shared_counters).into_iter().flatten() {
                windows.min_executions[node] = front.first().map_or(u32::MAX, |counts| counts[0]);
            }
            for &node in &nodes {
                windows.tails[node] = table.initial_tail(node);
                windows.table_by_node[node] = Some(windows.tables.len());
            }
            windows.tables.push(table);
        }
        Ok(windows)
    }

    /// Returns the state at `node`, if that is in a group of loops. It merges those of `inputs` that are in the same
    /// group, or else starts from `remaining_by_limit`.
    fn merge_states<'s>(
        &self,
        node: usize,
        inputs: impl Iterator<Item = &'s LoopState>,
        remaining_by_limit: &[u32],
    ) -> Option<LoopState> {
        let table_index = self.table_by_node[node]?;
        let merge = |mut merged: LoopState, other: LoopState| {
            merged.remaining.iter_mut().zip(other.remaining).for_each(|(own, other)| *own = other.min(*own));
            merged.fork_edges.retain(|edge| other.fork_edges.contains(edge));
            merged
        };
        let enter = || {
            let counters = &self.tables[table_index].counters;
            let sum = |counter: &Counter| {
                counter.limit_indices.iter().map(|&index| remaining_by_limit[index]).sum()
            };
            LoopState { table_index, remaining: counters.iter().map(sum).collect(), fork_edges: Vec::new() }
        };
        Some(
            inputs
                .filter(|state| state.table_index == table_index)
                .cloned()
                .reduce(merge)
                .unwrap_or_else(enter),
        )
    }

    /// Returns the state in which `transition` fires, given those of its input tokens.
    pub(crate) fn compute_firing_state<'s>(
        &self,
        transition: TransitionId,
        inputs: impl Iterator<Item = &'s LoopState>,
        remaining_by_limit: &[u32],
    ) -> Option<LoopState> {
        self.merge_states(self.graph.transition_node(transition), inputs, remaining_by_limit)
    }

    /// Returns the state of the token that `transition` puts into `place` when it fires in `firing_state`.
    pub(crate) fn compute_output_state(
        &self,
        transition: TransitionId,
        firing_state: Option<&LoopState>,
        place: PlaceId,
        remaining_by_limit: &[u32],
    ) -> Option<LoopState> {
        let node = self.graph.transition_node(transition);
        let mut state = self.merge_states(place.index(), firing_state.into_iter(), remaining_by_limit)?;
        let table = &self.tables[state.table_index];
        for (remaining, cost) in state.remaining.iter_mut().zip(table.costs.get(&node).into_iter().flatten())
        {
            *remaining = remaining.saturating_sub(*cost);
        }
        let edge = (node, place.index());
        if table.reservations.contains_key(&edge) && !state.fork_edges.contains(&edge) {
            state.fork_edges.push(edge);
        }
        Some(state)
    }

    fn look_up_tail(&self, node: usize, state: Option<&LoopState>) -> Option<Time> {
        match state.filter(|state| Some(state.table_index) == self.table_by_node[node]) {
            Some(state) => {
                let table = &self.tables[state.table_index];
                table.look_up(node, table.find_row(&state.remaining), &state.fork_edges)
            }
            None => self.tails[node],
        }
    }

    /// The longest time from the start of `transition` to the end. `None` if that takes more repeats than are left.
    pub(crate) fn transition_tail(
        &self,
        transition: TransitionId,
        state: Option<&LoopState>,
    ) -> Option<Time> {
        self.look_up_tail(self.graph.transition_node(transition), state)
    }

    /// The longest time to the end for a token in `place`.
    pub(crate) fn token_tail(&self, place: PlaceId, state: Option<&LoopState>) -> Time {
        self.look_up_tail(place.index(), state).or(self.tails[place.index()]).unwrap_or(0)
    }

    /// The longest time from `place` to the end, before any repeat is used.
    pub fn initial_tail(&self, place: PlaceId) -> Time {
        self.token_tail(place, None)
    }

    /// The fewest executions of counted tasks with which a case leaves the loops that `transition` is in.
    pub(crate) fn min_executions(&self, transition: TransitionId) -> u32 {
        self.min_executions[self.graph.transition_node(transition)]
    }

    /// A case's visibility interval in a waiting place, before it has used any repeat.
    pub fn window(&self, place: PlaceId, arrival: Time, deadline: Time) -> (Time, Time) {
        (arrival + self.heads[place.index()], deadline - self.initial_tail(place))
    }
}

/// Forward with shortest durations: the earliest branch at a merge, and the latest at a join (Knuth's form of
/// Dijkstra's method).
fn compute_heads(graph: &NodeGraph, ends: Ends, works: &[&Work]) -> Vec<Time> {
    let mut heads = vec![NEVER; graph.place_count];
    let mut missing_counts = Vec::from_iter(graph.predecessors.iter().map(Vec::len));
    let mut heap = BinaryHeap::from([Reverse((0, ends.source.index()))]);
    while let Some(Reverse((time, place))) = heap.pop() {
        if time < heads[place] {
            heads[place] = time;
            for &node in &graph.successors[place] {
                missing_counts[node] -= 1;
                if missing_counts[node] == 0 {
                    let end = time + works[node - graph.place_count].shortest;
                    heap.extend(graph.successors[node].iter().map(|&next| Reverse((end, next))));
                }
            }
        }
    }
    heads
}
