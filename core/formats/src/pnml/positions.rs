//! A file's own layout, brought to the size of our shapes.

use netloom_model::{Point, Routing, Workflow};

use super::labels::tool_section;
use super::net::Parts;
use crate::xml::Element;

/// WoPeD gives a node's top left corner, where the standard gives its centre.
pub const WOPED_CORNER: i32 = 20;
/// A drawing is enlarged until nearly all of its nodes are this far apart.
const ROOM: f64 = 64.0;
const LARGEST_SCALE: f64 = 4.0;

pub fn is_woped(parts: &Parts) -> bool {
    let mut elements = parts.transitions.iter().chain(&parts.places).chain(&parts.arcs);
    elements.any(|&element| tool_section(element, "WoPeD").is_some())
}

pub fn read(parts: &Parts, workflow: &mut Workflow) {
    let woped = is_woped(parts);
    for (&element, node) in parts.places.iter().chain(&parts.transitions).zip(workflow.nodes()) {
        let standard = || element.child("graphics")?.child("position")?.point("x", "y");
        let shift = match standard() {
            _ if woped => WOPED_CORNER,
            // PIPE and TAPAAL give the corner of a node 30 wide, and are told by their paths.
            _ if parts.arcs.first().is_some_and(|arc| arc.child("arcpath").is_some()) => 12,
            _ => 0,
        };
        let position = standard().or_else(|| element.point("positionX", "positionY"));
        *workflow.position_mut(node) = position.map(|Point(x, y)| Point(x + shift, y + shift));
    }
}

pub fn bends(arc: Element) -> Vec<Point> {
    let on_path = |step: Element| step.point("x", "y").or_else(|| step.point("xCoord", "yCoord"));
    let path: Vec<_> = arc.children_named("arcpath").filter_map(on_path).collect();
    match &path[..] {
        [_start, between @ .., _end] => between.to_vec(),
        _ => (arc.child("graphics").into_iter().flat_map(|graphics| graphics.children_named("position")))
            .filter_map(|position| position.point("x", "y"))
            .collect(),
    }
}

/// Keeps the layout if it is one, enlarged if the tool drew smaller shapes than ours. Drops it otherwise.
pub fn settle(workflow: &mut Workflow, usable: bool, own_size: bool) {
    let mut points: Vec<_> =
        workflow.nodes().filter_map(|node| workflow.position(node)).map(|Point(x, y)| (x, y)).collect();
    points.sort_unstable();
    points.dedup();
    // Some tools write one default position for every node.
    if !usable || 2 * points.len() <= workflow.node_count() {
        return workflow.forget_layout();
    }
    workflow.routing = Routing::Straight;
    if !own_size {
        let scale = (ROOM / close_distance(&points)).clamp(1.0, LARGEST_SCALE);
        let enlarge = |value: i32| (f64::from(value) * scale).round() as i32;
        workflow.points_mut().for_each(|point| *point = Point(enlarge(point.0), enlarge(point.1)));
    }
}

/// The distance within which a tenth of the sorted points have a neighbour.
fn close_distance(points: &[(i32, i32)]) -> f64 {
    const NEIGHBOURS: usize = 32;
    let distance = |a: &(i32, i32), b: &(i32, i32)| f64::from(a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)));
    let mut nearest: Vec<f64> = (points.iter().enumerate())
        .map(|(index, point)| {
            points[index + 1..]
                .iter()
                .take(NEIGHBOURS)
                .map(|other| distance(point, other))
                .fold(f64::MAX, f64::min)
        })
        .collect();
    nearest.sort_unstable_by(f64::total_cmp);
    nearest[nearest.len() / 10]
}
