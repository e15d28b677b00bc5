//! A plain net, with a map back to the document that it was lowered from.

use crate::{Node, Wiring};
use netloom_net::{Marking, Net, PlaceId, ShapeFaults};
use rustc_hash::FxHashMap;

/// A node of one use of a workflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub instance: usize,
    pub node: Node,
}

/// One use of a workflow. Instance 0 is the workflow that was lowered.
#[derive(Clone, Debug)]
pub struct Instance {
    pub workflow: usize,
    /// The task that it is substituted for.
    pub caller: Option<Spot>,
    /// The flat place for each of the workflow's places. An end may be shared with the caller.
    pub places: Vec<PlaceId>,
}

/// Which part of its task a transition performs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Whole,
    /// It takes the inputs, and marks the centre place or the subprocess's source.
    Begin,
    /// It gives the outputs.
    End,
}

/// What a flat transition stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    pub task: Spot,
    pub stage: Stage,
    /// The workflow's arcs that it uses.
    pub arcs: Vec<usize>,
}

/// A subprocess that was lowered as one plain step.
#[derive(Clone, Debug)]
pub struct Unexpanded {
    pub task: Spot,
    /// Its workflow and why that is no workflow net, or `None` if the document lacks it.
    pub faults: Option<(usize, ShapeFaults)>,
}

/// A plain net, with a map back to the document that it came from.
#[derive(Clone, Debug, Default)]
pub struct Flat {
    pub net: Net,
    /// The document's own marking.
    pub marking: Marking,
    /// For each flat place, the drawn place, or the task whose centre it is.
    pub places: Vec<Spot>,
    /// The transitions of one task are neighbours, beginnings before ends.
    pub transitions: Vec<Origin>,
    pub instances: Vec<Instance>,
    /// The instance substituted for each subprocess task.
    pub calls: FxHashMap<Spot, usize>,
    pub unexpanded: Vec<Unexpanded>,
    /// One for each of the document's workflows.
    pub wirings: Vec<Wiring>,
}

impl Flat {
    /// The spot itself, then each task that it lies within, innermost first.
    pub fn enclosing(&self, spot: Spot) -> impl Iterator<Item = Spot> {
        std::iter::successors(Some(spot), |spot| self.instances[spot.instance].caller)
    }

    /// The node of `instance` that is, or contains, the spot.
    pub fn seen_from(&self, instance: usize, spot: Spot) -> Option<Node> {
        self.enclosing(spot).find(|spot| spot.instance == instance).map(|spot| spot.node)
    }

    /// The instance that these subprocess tasks lead to, and how many of them lead anywhere.
    pub fn instance_at(&self, trail: &[usize]) -> (usize, usize) {
        let mut tasks = trail.iter();
        let inner =
            |&instance: &usize| self.calls.get(&Spot { instance, node: Node::Task(*tasks.next()?) }).copied();
        std::iter::successors(Some(0), inner).zip(0..).last().unwrap_or_default()
    }

    /// For each flat place, the node of the instance that shows its tokens.
    pub fn holders(&self, instance: usize) -> impl Fn(PlaceId) -> Option<Node> {
        let own: Vec<_> = (self.instances[instance].places.iter().copied().zip((0..).map(Node::Place)))
            .filter(|(place, _)| self.places[place.index()].instance != instance)
            .collect();
        move |place| {
            self.seen_from(instance, self.places[place.index()])
                .or_else(|| own.iter().find(|shared| shared.0 == place).map(|shared| shared.1))
        }
    }

    /// The marking that play and analysis begin with: the document's own, or if that is empty and this is a
    /// workflow net, one token in the source.
    pub fn start(&self) -> Marking {
        let ends = (self.marking.total() == 0).then(|| self.net.ends().ok()).flatten();
        ends.map_or_else(|| self.marking.clone(), |ends| Marking::single(&self.net, ends.source))
    }

    pub fn wiring(&self, instance: usize) -> &Wiring {
        &self.wirings[self.instances[instance].workflow]
    }
}
