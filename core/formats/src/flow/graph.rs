//! One process as a graph, and the small edits that the translation is made of.

use netloom_model::{Amount, Point, Task, quoted};
use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};

/// How far from its neighbour a node is put that the file does not have.
pub(super) const STEP: i32 = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Activity,
    #[default]
    Gateway,
    Start,
    Event,
    End,
}

/// How a node takes or gives tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gate {
    #[default]
    Xor,
    And,
    Or,
    /// Whatever follows it and happens first takes the token.
    Race,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub kind: Kind,
    pub join: Gate,
    pub split: Gate,
    /// Its id, name, role, trigger, duration, subprocess and position.
    pub task: Task,
    /// An end that stops the whole process.
    pub aborts: bool,
    /// An end that is an error for whatever called the process.
    pub fails: bool,
    pub loops: Option<Loop>,
    /// Its loop stays a cycle, since copies of it would be too many.
    pub keeps_cycle: bool,
    /// It starts a case by itself, as a start event does.
    pub instantiates: bool,
    /// A start event that waits for a message, a timer or the like.
    pub has_start_trigger: bool,
    /// It runs once for each item of some list.
    pub multiple: bool,
    /// XPDL's AND join, which waits only for the branches whose conditions held.
    pub lenient: bool,
    /// It sends or receives another pool's message.
    pub talks: bool,
    /// For a boundary event, the activity that it is attached to.
    pub host: Option<usize>,
    /// For a link event, the name that it shares with its other end.
    pub link: Option<String>,
}

/// An activity's loop marker.
#[derive(Clone, Debug, Default)]
pub struct Loop {
    /// It repeats while this holds, in some other tool's language.
    pub condition: String,
    /// So it may not run at all.
    pub tests_first: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Condition {
    #[default]
    None,
    /// In the language of some other tool, or in words.
    Foreign(String),
    Rhai(String),
    Otherwise,
    /// Taken when the activity fails, in place of all other flows.
    Exception,
    /// A default flow beside one that is always taken.
    Never,
}

#[derive(Clone, Debug, Default)]
pub struct Edge {
    pub id: String,
    pub name: String,
    pub from: usize,
    pub to: usize,
    pub condition: Condition,
    pub probability: Option<Amount>,
    pub bends: Vec<Point>,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub id: String,
    pub name: String,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

/// Each node's edges, as they were when this was made.
pub(crate) struct Sides {
    pub ins: Vec<Vec<usize>>,
    pub outs: Vec<Vec<usize>>,
}

impl Condition {
    pub(crate) fn always() -> Self {
        Self::Rhai("true".into())
    }
    pub(super) fn is_test(&self) -> bool {
        matches!(self, Self::Foreign(_) | Self::Rhai(_))
    }
}

impl Node {
    /// A node that is not a gateway merges what comes in, and starts all that goes out.
    pub fn new(kind: Kind, id: &str, name: &str) -> Self {
        let name = name.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let task = Task { id: id.into(), name, ..Task::default() };
        Self { kind, split: Gate::And, task, ..Self::default() }
    }

    pub fn gateway(gate: Gate, id: &str, name: &str) -> Self {
        let join = if gate == Gate::Race { Gate::Xor } else { gate };
        Self { join, split: gate, ..Self::new(Kind::Gateway, id, name) }
    }

    pub(crate) fn mention(&self) -> String {
        quoted(self.task.title())
    }

    pub(crate) fn at(mut self, at: Option<Point>) -> Self {
        self.task.at = at;
        self
    }
}

impl Graph {
    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn connect(&mut self, from: usize, to: usize) -> &mut Edge {
        self.edges.push_mut(Edge { from, to, ..Edge::default() })
    }

    pub(crate) fn sides(&self) -> Sides {
        let empty = vec![Vec::new(); self.nodes.len()];
        let mut sides = Sides { ins: empty.clone(), outs: empty };
        for (index, edge) in self.edges.iter().enumerate() {
            sides.outs[edge.from].push(index);
            sides.ins[edge.to].push(index);
        }
        sides
    }

    /// Returns a copy with the nodes that `is_kept` marks, and the edges between them.
    pub(crate) fn extract(&self, is_kept: &[bool]) -> Self {
        let mut copy = Self { id: self.id.clone(), name: self.name.clone(), ..Self::default() };
        let new_indices = Vec::from_iter(
            self.nodes.iter().zip(is_kept).map(|(node, kept)| kept.then(|| copy.add(node.clone()))),
        );
        copy.nodes.iter_mut().for_each(|node| node.host = node.host.and_then(|host| new_indices[host]));
        let map_edge = |edge: &Edge| {
            Some(Edge { from: new_indices[edge.from]?, to: new_indices[edge.to]?, ..edge.clone() })
        };
        copy.edges = self.edges.iter().filter_map(map_edge).collect();
        copy
    }

    /// Puts the flows out of each exclusive split in the order in which it tests them. `listed` gives their ids.
    pub(crate) fn order_choices<'a>(&mut self, listed: impl Fn(usize) -> Vec<&'a str>) {
        for (node, outs) in self.sides().outs.into_iter().enumerate() {
            if self.nodes[node].split == Gate::Xor
                && outs.iter().filter(|&&edge| self.edges[edge].condition.is_test()).count() > 1
            {
                let ranks: rustc_hash::FxHashMap<_, _> = listed(node).into_iter().zip(0..).collect();
                let mut edges =
                    Vec::from_iter(outs.iter().map(|&edge| std::mem::take(&mut self.edges[edge])));
                edges.sort_by_key(|edge| ranks.get(&*edge.id).copied().unwrap_or(usize::MAX));
                outs.into_iter().zip(edges).for_each(|(position, edge)| self.edges[position] = edge);
            }
        }
    }

    pub(crate) fn beside(&self, node: usize, steps: i32) -> Option<Point> {
        self.nodes[node].task.at.map(|Point(x, y)| Point(x + steps * STEP, y))
    }

    /// Adds a gateway that takes over these of the node's incoming flows, and its way of joining them.
    pub(super) fn door(&mut self, node: usize, ins: &[usize], split: Gate) -> usize {
        let join = std::mem::take(&mut self.nodes[node].join);
        let door = self.add(Node { join, ..Node::gateway(split, "gate", "").at(self.beside(node, -1)) });
        ins.iter().for_each(|&edge| self.edges[edge].to = door);
        self.connect(door, node);
        door
    }

    /// Gives the node another way of splitting. If it did otherwise with `outs`, a gateway takes those over.
    pub(super) fn resplit(&mut self, node: usize, outs: &[usize], wanted: Gate) {
        let split = std::mem::replace(&mut self.nodes[node].split, wanted);
        if outs.len() > 1 && split != wanted {
            let exit = self.exit(node, outs, split);
            self.connect(node, exit);
        }
    }

    /// Adds a gateway that takes over these of the node's outgoing flows. Nothing leads to it yet.
    pub(super) fn exit(&mut self, node: usize, outs: &[usize], split: Gate) -> usize {
        let exit = self.add(Node::gateway(split, "gate", "").at(self.beside(node, 1)));
        outs.iter().for_each(|&edge| self.edges[edge].from = exit);
        exit
    }

    pub(crate) fn add_end(&mut self, after: usize) -> &mut Edge {
        let end = self.add(Node::new(Kind::End, "end", "").at(self.beside(after, 1)));
        self.connect(after, end)
    }

    /// For each node, the first other one that every path from it to an end passes.
    pub(super) fn meeting_points(&self) -> Vec<Option<usize>> {
        let (exit, index) = (self.nodes.len(), |node: usize| node as u32);
        let ends = (0..exit).filter(|&node| self.nodes[node].kind == Kind::End).map(|end| (exit, end));
        let backwards = self.edges.iter().map(|edge| (edge.to, edge.from)).chain(ends).chain([(exit, exit)]);
        let graph = DiGraph::<(), ()>::from_edges(backwards.map(|(from, to)| (index(from), index(to))));
        let tree = dominators::simple_fast(&graph, NodeIndex::new(exit));
        let meeting = |node| tree.immediate_dominator(NodeIndex::new(node)).map(NodeIndex::index);
        (0..exit).map(|node| meeting(node).filter(|&point| point != exit)).collect()
    }
}
