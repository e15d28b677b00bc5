//! Layout of a workflow, or of some of its nodes.

use netloom_model::{Node, Problem, Routing, Wiring, Workflow};

use super::{Extent, layered, snap};
use crate::drawing::TRIGGER_HEIGHT;
use crate::{PLACE_RADIUS, Rect, TASK_HALF, Vector, labels};

const ORIGIN: Vector = Vector::new(40.0, 60.0);
const MARGIN: f64 = 18.0;

/// Gives a position to each node that has none, and leaves the others where they are.
pub fn complete(workflow: &mut Workflow) -> Result<(), Problem> {
    let loose: Vec<_> = workflow.nodes().filter(|&node| workflow.position(node).is_none()).collect();
    if loose.is_empty() {
        return Ok(());
    }
    let placed = bounds(workflow, workflow.nodes());
    arrange(workflow, &loose, |_| {
        placed.map_or(ORIGIN, |placed| Vector::new(placed.min.x, placed.max.y + 140.0))
    })
}

/// Lays the nodes out afresh, about the middle of where they were.
pub fn tidy(workflow: &mut Workflow, nodes: &[Node]) -> Result<(), Problem> {
    let before = bounds(workflow, nodes.iter().copied());
    arrange(workflow, nodes, |size| before.map_or(ORIGIN, |before| before.centre() - size * 0.5))
}

fn bounds(workflow: &Workflow, nodes: impl Iterator<Item = Node>) -> Option<Rect> {
    nodes
        .filter_map(|node| workflow.position(node))
        .map(|at| Rect::square(at.into(), 0.0))
        .reduce(Rect::union)
}

/// `corner` gives the top left corner for a layout of some size.
fn arrange(
    workflow: &mut Workflow,
    nodes: &[Node],
    corner: impl Fn(Vector) -> Vector,
) -> Result<(), Problem> {
    let wiring = Wiring::new(workflow)?;
    let mut nodes = nodes.to_vec();
    // A net without a source is read from where its tokens are.
    nodes.sort_by_key(|&node| !matches!(node, Node::Place(index) if workflow.places[index].tokens > 0));
    let mut numbers = vec![None; workflow.node_count()];
    nodes.iter().enumerate().for_each(|(number, &node)| numbers[workflow.ordinal(node)] = Some(number));
    let (mut arcs, mut edges) = (Vec::new(), Vec::new());
    for (arc, link) in wiring.links.iter().enumerate() {
        match <[Node; 2]>::from(link.ends()).map(|node| numbers[workflow.ordinal(node)]) {
            [Some(from), Some(to)] => {
                arcs.push(arc);
                edges.push((from, to));
            }
            [None, None] => {}
            _ => workflow.arcs[arc].bends.clear(),
        }
    }
    let placement =
        layered(&nodes.iter().map(|&node| extent(workflow, &wiring, node)).collect::<Vec<_>>(), &edges);
    let area = placement
        .centres
        .iter()
        .map(|&centre| Rect::square(centre, 0.0))
        .reduce(Rect::union)
        .unwrap_or_default();
    let shift = corner(area.size()) - area.min;
    let moved = |point: Vector| (point + Vector::new(snap(shift.x), snap(shift.y))).rounded();
    for (&node, centre) in nodes.iter().zip(placement.centres) {
        *workflow.position_mut(node) = Some(moved(centre));
        *workflow.label_offset_mut(node) = None;
    }
    for (arc, bends) in arcs.into_iter().zip(placement.bends) {
        workflow.arcs[arc].bends = bends.into_iter().map(moved).collect();
    }
    if nodes.len() == workflow.node_count() {
        workflow.routing = Routing::Curved;
    }
    Ok(())
}

fn extent(workflow: &Workflow, wiring: &Wiring, node: Node) -> Extent {
    let label = labels::size(workflow, node);
    let (half, trigger) = match node {
        Node::Place(_) => (PLACE_RADIUS, false),
        Node::Task(index) => (TASK_HALF, workflow.tasks[index].trigger.is_some()),
    };
    // Curves to other rows pass midway between two columns, and must clear the label.
    let mut ends = wiring.arcs_at(node).iter().flat_map(|&arc| <[Node; 2]>::from(wiring.links[arc].ends()));
    let aside =
        if ends.any(|end| wiring.arcs_at(end).len() > 2) { label.x - 6.0 } else { label.x / 2.0 + 4.0 };
    Extent {
        aside: aside.max(half),
        above: half + MARGIN + if trigger { TRIGGER_HEIGHT } else { 0.0 },
        below: half + MARGIN + if label.y > 0.0 { label.y + 10.0 } else { 0.0 },
    }
}
