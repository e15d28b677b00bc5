//! Divides a process where the file has one that stands for several.

use std::collections::BTreeSet;

use netloom_model::{Affects, quoted};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Gate, Graph, Kind};
use super::package::Package;

impl Graph {
    /// Returns each way for a token to get from one node to another: by a flow, a boundary event or a link.
    fn list_connections(&self) -> Vec<(usize, usize)> {
        let sides = self.sides();
        let links =
            || self.nodes.iter().enumerate().filter_map(|(index, node)| Some((node.link.as_ref()?, index)));
        let catches: FxHashMap<_, _> = links().filter(|&(_, index)| sides.ins[index].is_empty()).collect();
        let jumps = links().filter_map(|(name, index)| Some((index, *catches.get(name)?)));
        let boundaries = self.nodes.iter().enumerate().filter_map(|(index, node)| Some((node.host?, index)));
        self.edges.iter().map(|edge| (edge.from, edge.to)).chain(boundaries).chain(jumps).collect()
    }

    /// Marks the nodes that start events lead to, if those have a trigger as `has_trigger` says.
    fn mark_reachable(&self, has_trigger: bool) -> Vec<bool> {
        let mut successors = vec![Vec::new(); self.nodes.len()];
        self.list_connections().into_iter().for_each(|(from, to)| successors[from].push(to));
        let is_root = |&index: &usize| {
            self.nodes[index].kind == Kind::Start && self.nodes[index].has_start_trigger == has_trigger
        };
        let mut stack = Vec::from_iter((0..self.nodes.len()).filter(is_root));
        let mut is_reached = vec![false; self.nodes.len()];
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut is_reached[node], true) {
                stack.extend(&successors[node]);
            }
        }
        is_reached
    }
}

impl Package {
    /// A call enters a process at its start event without a trigger. What only the other start events lead to is
    /// removed, and the whole process is kept as a workflow apart.
    pub(super) fn separate_triggered_starts(&mut self, called: &FxHashSet<String>) {
        let mut whole_processes = Vec::new();
        for graph in self.processes.iter_mut().filter(|graph| called.contains(&graph.id)) {
            let [by_call, by_trigger] = [false, true].map(|has_trigger| graph.mark_reachable(has_trigger));
            if !(by_call.contains(&true) && by_trigger.contains(&true)) {
                continue;
            }
            let is_kept = Vec::from_iter(
                by_call.iter().zip(by_trigger).map(|(&by_call, by_trigger)| by_call || !by_trigger),
            );
            self.omissions.scope = Some(graph.id.clone());
            for edge in graph.edges.iter().filter(|edge| !is_kept[edge.from] && is_kept[edge.to]) {
                if graph.nodes[edge.to].join == Gate::And {
                    let opening = "In a called process, these joins also wait for another start event, and are read without it:";
                    self.omissions.add(opening, Affects::Behaviour, &graph.nodes[edge.to].mention());
                }
            }
            let title = if graph.name.is_empty() { graph.id.clone() } else { graph.name.clone() };
            let opening =
                "A call enters these processes at their plain start event, and each is also kept whole:";
            self.omissions.add(opening, Affects::Nothing, &quoted(&title));
            let called_part = graph.extract(&is_kept);
            let whole = std::mem::replace(graph, called_part);
            // Messages find a node by its id. Those that concern the call stay with the called part.
            let rename = |(mut node, is_kept): (super::Node, &bool)| {
                node.task.id.extend(is_kept.then_some("-whole"));
                node
            };
            let nodes = whole.nodes.into_iter().zip(&is_kept).map(rename).collect();
            whole_processes.push(Graph {
                id: format!("{}-whole", whole.id),
                name: format!("{title} (whole)"),
                nodes,
                ..whole
            });
        }
        self.processes.extend(whole_processes);
    }

    /// Some tools draw one process in several pools. Unconnected parts that send each other messages run side by side.
    pub(super) fn separate_pools(&mut self) {
        for index in (0..self.processes.len()).filter(|_| !self.messages.is_empty()) {
            let graph = &self.processes[index];
            let indices: FxHashMap<_, _> = graph.nodes.iter().map(|node| &node.task.id).zip(0..).collect();
            let mut components = UnionFind::<usize>::new(graph.nodes.len());
            graph.list_connections().into_iter().for_each(|(from, to)| _ = components.union(from, to));
            let labels = components.into_labeling();
            let find_parts = |(from, to): &(String, String)| {
                Some([labels[*indices.get(from)?], labels[*indices.get(to)?]])
            };
            let talking_parts =
                self.messages.iter().filter_map(find_parts).filter(|[from, to]| from != to).flatten();
            // The first part stays with the rest of the process.
            let parts = Vec::from_iter(BTreeSet::from_iter(talking_parts).into_iter().skip(1));
            if parts.is_empty() {
                continue;
            }
            let extract = |keeps: &dyn Fn(usize) -> bool| {
                graph.extract(&Vec::from_iter(labels.iter().map(|&label| keeps(label))))
            };
            let pools = Vec::from_iter(parts.iter().zip(2..).map(|(&part, number)| Graph {
                id: format!("{}-pool-{number}", graph.id),
                ..extract(&|label| label == part)
            }));
            self.processes[index] = extract(&|label| parts.binary_search(&label).is_err());
            self.processes.extend(pools);
        }
    }
}
