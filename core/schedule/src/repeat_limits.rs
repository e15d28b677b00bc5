//! How often each task may happen in one case, and which choices let a case end within those limits.

use std::rc::Rc;

use netloom_model::{Document, Flat, Problem, Spot, Stage, count, quoted};
use netloom_net::{Ends, TransitionId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::node_graph::{Edge, NodeGraph};

/// The stated repeats of one use of a task.
#[derive(Debug)]
pub(crate) struct RepeatLimit {
    pub task_name: String,
    pub max_count: u32,
}

#[derive(Debug)]
pub(crate) struct RepeatLimits {
    graph: Rc<NodeGraph>,
    pub limits: Vec<RepeatLimit>,
    /// For each node, the indices of the limits that its firing counts against.
    pub limits_by_node: Vec<Vec<usize>>,
    /// Edges that put all transitions of one limit into one strongly connected component.
    pub tie_edges: Vec<Edge>,
    /// The strongly connected components that hold a limit.
    regions: Vec<Vec<usize>>,
    region_by_node: FxHashMap<usize, usize>,
    /// The nodes from which a new case can reach the sink.
    completable_nodes: FxHashSet<usize>,
}

/// Returns the tasks that begin when `transition` fires. A subprocess that shares its source with the
/// caller has no transition of its own, and begins with the one that takes the token there.
fn find_started_tasks(flat: &Flat, transition: TransitionId) -> impl Iterator<Item = Spot> {
    let origin = &flat.transitions[transition.index()];
    let is_entered = move |caller: &Spot| {
        let wiring = flat.wiring(caller.instance);
        let outer_places = &flat.instances[caller.instance].places;
        let inputs = || wiring.incoming(caller.node).map(|(arc, _)| outer_places[wiring.links[arc].place]);
        flat.net[transition].inputs.iter().any(|arc| inputs().any(|place| place == arc.place))
    };
    flat.enclosing(origin.task)
        .enumerate()
        .take_while(
            move |(depth, spot)| if *depth == 0 { origin.stage != Stage::End } else { is_entered(spot) },
        )
        .map(|(_, spot)| spot)
}

impl RepeatLimits {
    pub fn new(document: &Document, flat: &Flat, ends: Ends, graph: &Rc<NodeGraph>) -> Self {
        let mut limits = Vec::new();
        let mut limits_by_node = vec![Vec::new(); graph.node_count()];
        let mut tie_edges = Vec::new();
        let mut first_nodes = FxHashMap::default();
        for (transition, _) in flat.net.transitions() {
            let node = graph.transition_node(transition);
            for spot in find_started_tasks(flat, transition) {
                let task = document.task_at(flat, spot);
                let Some(max_count) = task.repeats else { continue };
                let &mut (limit_index, first_node) = first_nodes.entry(spot).or_insert_with(|| {
                    limits.push(RepeatLimit { task_name: task.title().into(), max_count });
                    (limits.len() - 1, node)
                });
                limits_by_node[node].push(limit_index);
                tie_edges.extend([(first_node, node), (node, first_node)]);
            }
        }
        let mut result = Self {
            graph: graph.clone(),
            limits,
            limits_by_node,
            tie_edges,
            regions: Vec::new(),
            region_by_node: FxHashMap::default(),
            completable_nodes: FxHashSet::default(),
        };
        if !result.limits.is_empty() {
            result.index_regions(ends);
        }
        result
    }

    fn index_regions(&mut self, ends: Ends) {
        let nodes = Vec::from_iter(0..self.graph.node_count());
        let mut regions = self.graph.find_components(&nodes, &self.tie_edges, |_| true);
        regions.retain(|region| region.iter().any(|&node| self.is_counted(node)));
        self.regions = regions;
        for (region_index, region) in self.regions.iter().enumerate() {
            self.region_by_node.extend(region.iter().map(|&node| (node, region_index)));
        }
        let is_forbidden = |limit_index: usize| self.limits[limit_index].max_count == 0;
        self.completable_nodes =
            self.find_completable(&nodes, |node| node == ends.sink.index(), is_forbidden);
    }

    pub fn is_counted(&self, node: usize) -> bool {
        !self.limits_by_node[node].is_empty()
    }

    /// Returns those of `nodes` that lead to targets without firing a transition of an exhausted limit. A place needs
    /// one such successor, and a transition needs all.
    fn find_completable(
        &self,
        nodes: &[usize],
        is_target: impl Fn(usize) -> bool,
        is_exhausted: impl Fn(usize) -> bool,
    ) -> FxHashSet<usize> {
        let mut missing_counts = FxHashMap::default();
        let mut stack = Vec::new();
        for &node in
            nodes.iter().filter(|&&node| !self.limits_by_node[node].iter().any(|&own| is_exhausted(own)))
        {
            let successors = &self.graph.successors[node];
            let required_count = if self.graph.is_place(node) { 1 } else { successors.len() };
            match required_count.saturating_sub(successors.iter().filter(|&&next| is_target(next)).count()) {
                0 => stack.push(node),
                missing_count => _ = missing_counts.insert(node, missing_count),
            }
        }
        let mut completable = FxHashSet::from_iter(nodes.iter().copied().filter(|&node| is_target(node)));
        while let Some(node) = stack.pop() {
            completable.insert(node);
            for predecessor in &self.graph.predecessors[node] {
                if let Some(missing_count) = missing_counts.get_mut(predecessor).filter(|count| **count > 0) {
                    *missing_count -= 1;
                    stack.extend((*missing_count == 0).then_some(*predecessor));
                }
            }
        }
        completable
    }
}

/// The executions that one case has left.
pub(crate) struct RepeatCounter<'p> {
    limits: &'p RepeatLimits,
    /// By limit index.
    pub remaining: Vec<u32>,
    /// The completable nodes of each region with an exhausted limit. `None` if they must be recomputed.
    completable_by_region: FxHashMap<usize, Option<FxHashSet<usize>>>,
}

impl<'p> RepeatCounter<'p> {
    pub fn new(limits: &'p RepeatLimits) -> Self {
        let remaining = limits.limits.iter().map(|limit| limit.max_count).collect();
        Self { limits, remaining, completable_by_region: FxHashMap::default() }
    }

    /// Whether the case can fire `transition` and then reach the sink within all limits.
    pub fn allows(&mut self, transition: TransitionId) -> bool {
        let limits = self.limits;
        let node = limits.graph.transition_node(transition);
        let Some(&region_index) = limits.region_by_node.get(&node) else {
            return limits.limits.is_empty() || limits.completable_nodes.contains(&node);
        };
        let own_limits = &limits.limits_by_node[node];
        let is_exit = |next: usize| {
            limits.region_by_node.get(&next) != Some(&region_index)
                && limits.completable_nodes.contains(&next)
        };
        let find_completable = |counted_limits: &[usize]| {
            let is_exhausted =
                |index: usize| self.remaining[index] <= u32::from(counted_limits.contains(&index));
            limits.find_completable(&limits.regions[region_index], is_exit, is_exhausted)
        };
        match own_limits.iter().map(|&index| self.remaining[index]).min() {
            Some(0) => false,
            // The firing itself exhausts a limit.
            Some(1) => {
                let completable = find_completable(own_limits);
                limits.graph.successors[node].iter().all(|&next| is_exit(next) || completable.contains(&next))
            }
            _ => match self.completable_by_region.get_mut(&region_index) {
                Some(cached) => cached.get_or_insert_with(|| find_completable(&[])).contains(&node),
                None => limits.completable_nodes.contains(&node),
            },
        }
    }

    /// Counts a firing of `transition`. Fails if that exceeds a limit.
    pub fn record_firing(&mut self, transition: TransitionId) -> Result<(), Problem> {
        let node = self.limits.graph.transition_node(transition);
        for &index in &self.limits.limits_by_node[node] {
            let RepeatLimit { task_name, max_count } = &self.limits.limits[index];
            self.remaining[index] = self.remaining[index].checked_sub(1).ok_or_else(|| {
                let allowed = count((*max_count).into(), "time");
                let cause =
                    format!("A case cannot end unless {} happens more than {allowed}.", quoted(task_name));
                Problem::new(cause, "Raise its repeats, or state them on another task of the loop.")
            })?;
            if self.remaining[index] == 0 {
                self.completable_by_region.insert(self.limits.region_by_node[&node], None);
            }
        }
        Ok(())
    }
}
