//! A net as a directed graph. Nodes are the places and then the transitions, and a read arc is an edge each way.

use netloom_net::{Net, TransitionId};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

pub(crate) type Edge = (usize, usize);

#[derive(Debug)]
pub(crate) struct NodeGraph {
    pub place_count: usize,
    pub successors: Vec<Vec<usize>>,
    pub predecessors: Vec<Vec<usize>>,
}

impl NodeGraph {
    pub fn new(net: &Net) -> Self {
        let place_count = net.place_count();
        let adjacency = vec![Vec::new(); place_count + net.transition_count()];
        let mut graph = Self { place_count, successors: adjacency.clone(), predecessors: adjacency };
        for (id, transition) in net.transitions() {
            let node = graph.transition_node(id);
            let inputs = transition.takes().map(|arc| (arc.place.index(), node));
            for (from, to) in inputs.chain(transition.gives().map(|arc| (node, arc.place.index()))) {
                graph.successors[from].push(to);
                graph.predecessors[to].push(from);
            }
        }
        graph
    }

    pub fn node_count(&self) -> usize {
        self.successors.len()
    }

    pub fn is_place(&self, node: usize) -> bool {
        node < self.place_count
    }

    pub fn transition_node(&self, transition: TransitionId) -> usize {
        self.place_count + transition.index()
    }

    pub fn as_transition(&self, node: usize) -> Option<TransitionId> {
        node.checked_sub(self.place_count).map(|index| TransitionId(index as u32))
    }

    /// Returns the strongly connected components among `nodes` in reverse topological order, using `extra_edges` and
    /// the graph's edges that pass `keeps_edge`.
    pub fn find_components(
        &self,
        nodes: &[usize],
        extra_edges: &[Edge],
        keeps_edge: impl Fn(Edge) -> bool,
    ) -> Vec<Vec<usize>> {
        let mut subgraph = DiGraph::<usize, ()>::new();
        let indices: FxHashMap<_, _> = nodes.iter().map(|&node| (node, subgraph.add_node(node))).collect();
        let edges = nodes.iter().flat_map(|&from| self.successors[from].iter().map(move |&to| (from, to)));
        for (from, to) in edges.filter(|&edge| keeps_edge(edge)).chain(extra_edges.iter().copied()) {
            if let Some((&from, &to)) = indices.get(&from).zip(indices.get(&to)) {
                subgraph.add_edge(from, to, ());
            }
        }
        let to_nodes = |component: Vec<_>| component.into_iter().map(|index| subgraph[index]).collect();
        kosaraju_scc(&subgraph).into_iter().map(to_nodes).collect()
    }
}
