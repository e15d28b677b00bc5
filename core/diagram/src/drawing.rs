//! Where each part of a workflow lies.

use std::sync::OnceLock;

use netloom_model::{Node, Note, Problem, Routing, Wiring, Workflow};

use crate::route::{Outline, Route};
use crate::{Part, Rect, TextBlock, Vector, labels};

pub const PLACE_RADIUS: f64 = 14.0;
pub const TASK_HALF: f64 = 20.0;
/// The room that a trigger takes above its task.
pub(crate) const TRIGGER_HEIGHT: f64 = 20.0;
/// How far apart arcs between the same two nodes bow.
const TWIN_GAP: f64 = 22.0;

/// The geometry of one workflow, valid until it changes. Built in linear time; labels are placed on first use.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub wiring: Wiring,
    place_count: usize,
    centres: Vec<Vector>,
    bows: Vec<f64>,
    pub routes: Vec<Route>,
    pub notes: Vec<Rect>,
    labels: OnceLock<Vec<Option<Rect>>>,
}

pub(crate) fn note_text(note: &Note) -> TextBlock<'_> {
    TextBlock { text: &note.text, wrap: 200.0, most_lines: 40 }
}

impl Drawing {
    /// A node without a position lies at the origin: see [`crate::layout::complete`].
    pub fn new(workflow: &Workflow) -> Result<Self, Problem> {
        let note = |note: &Note| {
            let size = note_text(note).size();
            Rect::around(note.at.into(), Vector::new(size.x.max(30.0) + 20.0, size.y.max(15.0) + 14.0))
        };
        let mut drawing = Self {
            wiring: Wiring::new(workflow)?,
            place_count: workflow.places.len(),
            centres: workflow
                .nodes()
                .map(|node| workflow.position(node).unwrap_or_default().into())
                .collect(),
            notes: workflow.notes.iter().map(note).collect(),
            ..Self::default()
        };
        drawing.bows = drawing.bows(workflow);
        drawing.routes =
            drawing.bows.iter().enumerate().map(|(arc, &bow)| drawing.route(workflow, arc, bow)).collect();
        Ok(drawing)
    }

    /// Follows a workflow in which nodes have moved and nothing else has changed but their arcs' bends. Their labels
    /// keep their sides, which is quick, and calm for the eye during a drag.
    pub fn shift(&mut self, workflow: &Workflow, nodes: &[Node]) {
        for &node in nodes {
            let (ordinal, centre) = (self.ordinal(node), workflow.position(node).unwrap_or_default().into());
            let by = centre - std::mem::replace(&mut self.centres[ordinal], centre);
            if let Some(label) = self.labels.get_mut().and_then(|labels| labels[ordinal].as_mut()) {
                *label = Rect { min: label.min + by, max: label.max + by };
            }
        }
        for &arc in nodes.iter().flat_map(|&node| self.wiring.arcs_at(node)) {
            self.routes[arc] = self.route(workflow, arc, self.bows[arc]);
        }
    }

    /// For each arc, how far it swings aside to clear others between the same two nodes.
    fn bows(&self, workflow: &Workflow) -> Vec<f64> {
        // For each place: the task last met, how many unbent arcs join the two, and how many have had their turn.
        let (mut bows, mut twins) =
            (vec![0.0; workflow.arcs.len()], vec![(usize::MAX, 0.0, 0.0); self.place_count]);
        for task in 0..workflow.tasks.len() {
            let arcs = self.wiring.arcs_at(Node::Task(task)).iter().copied();
            let unbent = arcs.filter(|&arc| workflow.arcs[arc].bends.is_empty());
            for arc in unbent.clone() {
                let twins = &mut twins[self.wiring.links[arc].place];
                *twins = (task, if twins.0 == task { twins.1 + 1.0 } else { 1.0 }, 0.0);
            }
            for arc in unbent {
                let (_, count, rank) = &mut twins[self.wiring.links[arc].place];
                bows[arc] = (*rank - (*count - 1.0) / 2.0) * TWIN_GAP;
                *rank += 1.0;
            }
        }
        bows
    }

    fn route(&self, workflow: &Workflow, arc: usize, bow: f64) -> Route {
        let link = self.wiring.links[arc];
        let (from, to) = (self.outline(link.ends().0), self.outline(link.ends().1));
        let bends: Vec<Vector> = workflow.arcs[arc].bends.iter().map(|&bend| bend.into()).collect();
        if bow != 0.0 {
            let (place, task) = (self.centre(Node::Place(link.place)), self.centre(Node::Task(link.task)));
            Route::through(from, &[place.towards(task, 0.47) + (task - place).unit().turned() * bow], to)
        } else if bends.is_empty() && workflow.routing == Routing::Curved {
            Route::flowing(from, to)
        } else {
            Route::through(from, &bends, to)
        }
    }

    fn ordinal(&self, node: Node) -> usize {
        match node {
            Node::Place(index) => index,
            Node::Task(index) => self.place_count + index,
        }
    }

    pub fn centre(&self, node: Node) -> Vector {
        self.centres[self.ordinal(node)]
    }

    fn outline(&self, node: Node) -> Outline {
        let round = matches!(node, Node::Place(_));
        Outline { centre: self.centre(node), half: if round { PLACE_RADIUS } else { TASK_HALF }, round }
    }

    /// The square around a node's shape.
    pub fn frame(&self, node: Node) -> Rect {
        Rect::square(self.centre(node), self.outline(node).half)
    }

    /// Where a line from the node's centre towards `target` leaves its shape.
    pub fn exit(&self, node: Node, target: Vector) -> Vector {
        self.outline(node).exit(target)
    }

    pub fn label(&self, workflow: &Workflow, node: Node) -> Option<Rect> {
        self.labels.get_or_init(|| labels::place(workflow, self))[self.ordinal(node)]
    }

    /// The side that a task's split is drawn on: the one that most of its flow points to.
    pub(crate) fn facing(&self, task: Node) -> Vector {
        let centre = self.centre(task);
        let ahead = self.wiring.outgoing(task).map(|(arc, _)| self.routes[arc].at(0.0).0 - centre);
        let behind = self.wiring.incoming(task).map(|(arc, _)| centre - self.routes[arc].end);
        let flow = ahead.chain(behind).fold(Vector::new(TASK_HALF / 2.0, 0.0), |sum, step| sum + step);
        if flow.x.abs() * 1.5 >= flow.y.abs() {
            Vector::new(flow.x.signum(), 0.0)
        } else {
            Vector::new(0.0, flow.y.signum())
        }
    }

    /// All that is drawn, or `None` for an empty workflow. Labels count if `exact`; else a margin stands for them.
    pub fn bounds(&self, workflow: &Workflow, exact: bool) -> Option<Rect> {
        let nodes = self.centres.iter().map(|&centre| Rect::square(centre, TASK_HALF + TRIGGER_HEIGHT));
        let labels = workflow.nodes().take_while(|_| exact).filter_map(|node| self.label(workflow, node));
        let rest = self.routes.iter().map(|route| route.bounds).chain(self.notes.iter().copied());
        nodes
            .chain(labels)
            .chain(rest)
            .reduce(Rect::union)
            .map(|all| all.grown(if exact { 8.0 } else { 40.0 }))
    }

    /// The nearest node within `slack` of the point.
    pub fn node_at(
        &self,
        workflow: &Workflow,
        point: Vector,
        slack: f64,
        wanted: impl Fn(Node) -> bool,
    ) -> Option<Node> {
        let near =
            workflow.nodes().filter(|&node| self.frame(node).grown(slack).contains(point) && wanted(node));
        near.min_by(|&a, &b| (self.centre(a) - point).length().total_cmp(&(self.centre(b) - point).length()))
    }

    /// The nearest arc within `slack` of the point.
    pub fn arc_at(&self, point: Vector, slack: f64, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let near = self
            .routes
            .iter()
            .enumerate()
            .filter(|(arc, route)| route.bounds.grown(slack).contains(point) && wanted(*arc));
        let distances =
            near.map(|(arc, route)| (arc, route.distance_to(point))).filter(|pair| pair.1 <= slack);
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|pair| pair.0)
    }

    /// What a pointer at this point means. `slack` is how far it may miss by.
    pub fn part_at(&self, workflow: &Workflow, point: Vector, slack: f64) -> Option<Part> {
        let on_label = |&node: &Node| self.label(workflow, node).is_some_and(|label| label.contains(point));
        (self.node_at(workflow, point, slack / 2.0, |_| true).map(Part::Node))
            .or_else(|| self.labels.get().and_then(|_| workflow.nodes().find(on_label)).map(Part::Label))
            .or_else(|| self.arc_at(point, slack, |_| true).map(Part::Arc))
            .or_else(|| self.notes.iter().rposition(|note| note.contains(point)).map(Part::Note))
    }
}
