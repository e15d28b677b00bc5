//! A workflow in swimlanes.

use std::collections::{BTreeMap, BTreeSet};

use netloom_model::{Node, Point, Problem, Resource, Workflow};

use crate::{Drawing, Figure, Ink, Marks, Paint, Part, Rect, Scene, Shape, Vector, layout, role_ink, text};

const NODE_ROW: i32 = 96;
/// A row that only arcs run in.
const ARC_ROW: i32 = 24;

/// Lays the workflow out afresh, then moves each node up or down into its lane. Within a lane, rows keep their order.
pub fn scene(
    mut workflow: Workflow,
    lanes: &[Resource],
    lane_of: impl Fn(Node) -> usize,
) -> Result<Scene, Problem> {
    let nodes: Vec<_> = workflow.nodes().collect();
    layout::tidy(&mut workflow, &nodes)?;
    let arc_lanes: Vec<_> =
        Drawing::new(&workflow)?.wiring.links.iter().map(|link| lane_of(link.ends().0)).collect();
    let row = |workflow: &Workflow, node| (lane_of(node), workflow.position(node).unwrap_or_default().1);
    let mut heights: BTreeMap<_, _> = workflow
        .arcs
        .iter()
        .zip(&arc_lanes)
        .flat_map(|(arc, &lane)| arc.bends.iter().map(move |bend| ((lane, bend.1), ARC_ROW)))
        .collect();
    heights.extend(nodes.iter().map(|&node| (row(&workflow, node), NODE_ROW)));
    let (mut bottom, mut tops, mut middles) = (0, BTreeMap::new(), BTreeMap::new());
    for (row, height) in heights {
        tops.entry(row.0).or_insert(bottom);
        // A label hangs below its node.
        middles.insert(row, bottom + height * 2 / 5);
        bottom += height;
    }
    for &node in &nodes {
        let y = middles[&row(&workflow, node)];
        workflow.position_mut(node).iter_mut().for_each(|at| at.1 = y);
    }
    for (arc, &lane) in workflow.arcs.iter_mut().zip(&arc_lanes) {
        arc.bends.iter_mut().for_each(|bend| *bend = Point(bend.0, middles[&(lane, bend.1)]));
    }
    let mut scene = Drawing::new(&workflow)?.scene(&workflow, lanes, &Marks::default(), None);
    let names = lanes.iter().map(|lane| text::width(&lane.name)).fold(0.0, f64::max).min(160.0) + 24.0;
    let (left, right, ends) = (
        scene.bounds.min.x - names,
        scene.bounds.max.x,
        tops.values().copied().chain([bottom]).collect::<BTreeSet<_>>(),
    );
    let bands = tops.iter().zip(ends.iter().skip(1)).map(|((&lane, &top), &end)| {
        let band = |right| Rect::between(Vector::new(left, top.into()), Vector::new(right, end.into()));
        let name = text::TextBlock { text: &lanes[lane].name, wrap: names - 20.0, most_lines: 1 }
            .lines()
            .collect::<String>();
        let shapes = vec![
            Shape::Box(band(right), 0.0, Paint::stroke(Ink::Line, 1.0)),
            Shape::Box(
                band(left + names),
                0.0,
                Paint::stroke(Ink::Line, 1.0).filled(role_ink(lanes, &lanes[lane].name)),
            ),
            Shape::strong_text(band(left + names).centre(), name, text::SIZE, Ink::Text),
        ];
        Figure { part: Part::Overview(lane), id: lane.to_string(), shapes }
    });
    scene.figures.splice(..0, bands);
    scene.bounds = scene
        .bounds
        .union(Rect::between(Vector::new(left, 0.0), Vector::new(right, bottom.into())))
        .grown(6.0);
    Ok(scene)
}
