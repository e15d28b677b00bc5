//! Where the nodes of a flat net lie in a PNML file. WoPeD needs a position for each, and shows no negative one.

use netloom_diagram::layout;
use netloom_model::{Document, Flat, Node, Point, Problem, Spot, Workflow};

use super::positions::WOPED_CORNER;

/// From a task's top left corner to those of its trigger and its role.
pub const TRIGGER_OFFSET: Point = Point(10, -20);
pub const ROLE_OFFSET: Point = Point(-5, -47);
const SUBPROCESS_GAP: i32 = 140;

pub struct Placement {
    /// With every node laid out.
    workflows: Vec<Workflow>,
    /// For each instance, its workflow's index and how far it is moved. Subprocesses lie below their callers.
    instances: Vec<(usize, Point)>,
}

/// Returns the least coordinates that are written for `workflow`, and the greatest y.
fn measure_extent(workflow: &Workflow) -> (Point, i32) {
    let mut points = Vec::from_iter(workflow.arcs.iter().flat_map(|arc| &arc.bends).copied());
    for node in workflow.nodes() {
        let Point(x, y) = workflow.position(node).unwrap_or_default();
        let task = if let Node::Task(index) = node { Some(&workflow.tasks[index]) } else { None };
        let trigger = task.and_then(|task| task.trigger).map(|_| TRIGGER_OFFSET);
        let role = task.and_then(|task| task.role.as_ref()).map(|_| ROLE_OFFSET);
        let offsets = [Some(Point::default()), trigger, role].into_iter().flatten();
        points.extend(offsets.map(|offset| Point(x - WOPED_CORNER + offset.0, y - WOPED_CORNER + offset.1)));
    }
    let min_x = points.iter().map(|point| point.0).min().unwrap_or(0);
    let heights = || points.iter().map(|point| point.1);
    (Point(min_x, heights().min().unwrap_or(0)), heights().max().unwrap_or(0))
}

impl Placement {
    pub fn new(document: &Document, flat: &Flat) -> Result<Self, Problem> {
        let mut workflows = document.workflows.clone();
        workflows.iter_mut().try_for_each(layout::complete)?;
        let extents = Vec::from_iter(workflows.iter().map(measure_extent));
        let mut top = extents[flat.instances[0].workflow].0.1.max(0);
        let instances = flat.instances.iter().map(|instance| {
            let (Point(min_x, min_y), max_y) = extents[instance.workflow];
            let shift = Point((-min_x).max(0), top.saturating_sub(min_y));
            top = top.saturating_add(max_y - min_y + SUBPROCESS_GAP);
            (instance.workflow, shift)
        });
        Ok(Self { instances: instances.collect(), workflows })
    }

    fn shift(&self, instance: usize, Point(x, y): Point) -> Point {
        let Point(right, down) = self.instances[instance].1;
        Point(x + right, y.saturating_add(down))
    }

    /// The top left corner of a node, as WoPeD gives positions.
    pub fn corner(&self, spot: Spot) -> Point {
        let Point(x, y) =
            self.workflows[self.instances[spot.instance].0].position(spot.node).unwrap_or_default();
        self.shift(spot.instance, Point(x - WOPED_CORNER, y - WOPED_CORNER))
    }

    pub fn bends(&self, instance: usize, arc: usize) -> impl Iterator<Item = Point> {
        self.workflows[self.instances[instance].0].arcs[arc]
            .bends
            .iter()
            .map(move |&bend| self.shift(instance, bend))
    }
}
