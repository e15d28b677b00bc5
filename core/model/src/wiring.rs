//! A workflow's arcs with their ids resolved, and listed by node.

use netloom_net::{self as net, Ends, Net, PlaceId, ShapeFaults, Transition};
use rustc_hash::FxHashMap;

use crate::{ArcKind, Node, Problem, Workflow};

/// What an arc is to its task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Input,
    Output,
    Read,
    Inhibitor,
}

/// An arc's ends, as indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link {
    pub place: usize,
    pub task: usize,
    pub side: Side,
}

impl Link {
    /// From and to.
    pub fn ends(self) -> (Node, Node) {
        let (place, task) = (Node::Place(self.place), Node::Task(self.task));
        if self.side == Side::Output { (task, place) } else { (place, task) }
    }

    /// Adds this arc to a transition that stands for its task.
    pub(crate) fn attach(self, transition: &mut Transition, place: PlaceId, weight: u32) {
        let arcs = match self.side {
            Side::Input => &mut transition.inputs,
            Side::Output => &mut transition.outputs,
            Side::Read => &mut transition.reads,
            Side::Inhibitor => &mut transition.inhibitors,
        };
        arcs.push(net::Arc { place, weight });
    }
}

/// An index of one workflow, valid until its nodes or arcs are added to or removed. Built in linear time.
#[derive(Clone, Debug, Default)]
pub struct Wiring {
    /// One for each of the workflow's arcs.
    pub links: Vec<Link>,
    place_count: usize,
    /// Where each node's arcs begin in `arcs`.
    starts: Vec<usize>,
    arcs: Vec<usize>,
}

impl Wiring {
    pub fn new(workflow: &Workflow) -> Result<Self, Problem> {
        let links = resolve(workflow)?;
        let ordinals = |link: &Link| [link.place, workflow.places.len() + link.task];
        let mut starts = vec![0; workflow.node_count() + 1];
        links.iter().flat_map(ordinals).for_each(|node| starts[node] += 1);
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut arcs = vec![0; 2 * links.len()];
        for (arc, link) in links.iter().enumerate().rev() {
            for node in ordinals(link) {
                starts[node] -= 1;
                arcs[starts[node]] = arc;
            }
        }
        Ok(Self { links, place_count: workflow.places.len(), starts, arcs })
    }

    /// The node's arcs, in the workflow's order.
    pub fn arcs_at(&self, node: Node) -> &[usize] {
        let ordinal = match node {
            Node::Place(index) => index,
            Node::Task(index) => self.place_count + index,
        };
        &self.arcs[self.starts[ordinal]..self.starts[ordinal + 1]]
    }

    /// Those of the node's arcs that are on this side of their task.
    pub fn arcs_on(&self, node: Node, side: Side) -> impl Iterator<Item = usize> + Clone {
        self.arcs_at(node).iter().copied().filter(move |&arc| self.links[arc].side == side)
    }

    /// The normal arcs that end at the node, each with the node it comes from.
    pub fn incoming(&self, node: Node) -> impl Iterator<Item = (usize, Node)> + Clone {
        let side = if matches!(node, Node::Task(_)) { Side::Input } else { Side::Output };
        self.arcs_on(node, side).map(|arc| (arc, self.links[arc].ends().0))
    }

    /// The normal arcs that start at the node, each with the node it goes to.
    pub fn outgoing(&self, node: Node) -> impl Iterator<Item = (usize, Node)> + Clone {
        let side = if matches!(node, Node::Task(_)) { Side::Output } else { Side::Input };
        self.arcs_on(node, side).map(|arc| (arc, self.links[arc].ends().1))
    }

    /// The workflow-net test on the drawing as it stands. Places and transitions are numbered as its nodes are.
    pub fn ends(&self, workflow: &Workflow) -> Result<Ends, ShapeFaults> {
        let mut net = Net::with_places(workflow.places.len());
        for task in 0..workflow.tasks.len() {
            let mut transition = Transition::default();
            for link in self.arcs_at(Node::Task(task)).iter().map(|&arc| self.links[arc]) {
                link.attach(&mut transition, PlaceId(link.place as u32), 1);
            }
            net.add_transition(transition);
        }
        net.ends()
    }
}

fn resolve(workflow: &Workflow) -> Result<Vec<Link>, Problem> {
    let mut nodes = FxHashMap::with_capacity_and_hasher(workflow.node_count(), Default::default());
    for node in workflow.nodes() {
        let id = workflow.id_of(node);
        if nodes.insert(id, node).is_some() {
            let problem =
                Problem::new(format!("Two nodes have the id “{id}”."), "Give one of them another id.");
            return Err(problem.at_element(&workflow.id, id));
        }
    }
    let links = workflow.arcs.iter().map(|arc| {
        let refuse = |cause: &str, hint: &str| {
            let cause = format!("The arc from “{}” to “{}” {cause}.", arc.from, arc.to);
            Err(Problem::new(cause, hint).at_element(&workflow.id, &arc.from))
        };
        match (nodes.get(&*arc.from), nodes.get(&*arc.to), arc.kind) {
            (Some(&Node::Place(place)), Some(&Node::Task(task)), kind) => {
                let side = match kind {
                    ArcKind::Normal => Side::Input,
                    ArcKind::Read => Side::Read,
                    ArcKind::Inhibitor => Side::Inhibitor,
                };
                Ok(Link { place, task, side })
            }
            (Some(&Node::Task(task)), Some(&Node::Place(place)), ArcKind::Normal) => {
                Ok(Link { place, task, side: Side::Output })
            }
            (Some(Node::Task(_)), Some(Node::Place(_)), _) => {
                refuse("starts at a task", "Read and inhibitor arcs run from the place to the task.")
            }
            (Some(_), Some(_), _) => {
                refuse("joins two nodes of one kind", "An arc joins a place and a task.")
            }
            _ => refuse("names a node that does not exist", "Add the node, or remove the arc."),
        }
    });
    links.collect()
}
