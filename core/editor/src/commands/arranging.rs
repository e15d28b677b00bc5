//! Moving, aligning and distributing.

use netloom_diagram::{Part, Vector, layout};
use netloom_model::{Node, Point, Problem, Workflow, sorted};
use rustc_hash::FxHashSet;

use super::pen::offset;
use crate::Selection;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// On one level line.
    Row,
    /// On one upright line.
    Column,
    /// Evenly spaced from left to right.
    SpreadAcross,
    /// Evenly spaced from top to bottom.
    SpreadDown,
}

/// An arc's bends move with it if it is selected, or if both its ends are.
pub fn shift(workflow: &mut Workflow, parts: &Selection, Point(x, y): Point) {
    let ids: FxHashSet<String> =
        parts.iter().filter_map(|part| part.node()).map(|node| workflow.id_of(node).into()).collect();
    for (index, arc) in workflow.arcs.iter_mut().enumerate().filter(|(_, arc)| !arc.bends.is_empty()) {
        if parts.contains(&Part::Arc(index)) || (ids.contains(&arc.from) && ids.contains(&arc.to)) {
            arc.bends.iter_mut().for_each(|bend| *bend = offset(*bend, x, y));
        }
    }
    for &part in parts {
        let at = match part {
            Part::Node(node) => workflow.position_mut(node).as_mut(),
            Part::Note(index) => Some(&mut workflow.notes[index].at),
            _ => None,
        };
        at.into_iter().for_each(|at| *at = offset(*at, x, y));
    }
}

pub fn adopt_layout(workflow: &mut Workflow, tidied: Workflow) {
    for (own, node) in workflow.nodes().zip(tidied.nodes()) {
        *workflow.position_mut(own) = tidied.position(node);
        *workflow.label_offset_mut(own) = tidied.label_offset(node);
    }
    workflow.routing = tidied.routing;
    workflow.arcs.iter_mut().zip(tidied.arcs).for_each(|(own, arc)| own.bends = arc.bends);
}

pub fn align(workflow: &mut Workflow, nodes: &[Node], alignment: Alignment) -> Result<(), Problem> {
    let spreads = matches!(alignment, Alignment::SpreadAcross | Alignment::SpreadDown);
    if nodes.len() < 2 + usize::from(spreads) {
        return Err(Problem::new(
            format!("That takes {} nodes or more.", if spreads { "three" } else { "two" }),
            "Select some more.",
        ));
    }
    let changes_x = matches!(alignment, Alignment::Column | Alignment::SpreadAcross);
    let coordinate = |at: Point| if changes_x { at.0 } else { at.1 };
    let sorted =
        sorted(nodes.iter().map(|&node| (coordinate(workflow.position(node).unwrap_or_default()), node)));
    let [first, middle, last] =
        [0, (sorted.len() - 1) / 2, sorted.len() - 1].map(|index| f64::from(sorted[index].0));
    for (rank, &(_, node)) in sorted.iter().enumerate() {
        let value = if spreads {
            first + (last - first) * rank as f64 / (sorted.len() - 1) as f64
        } else {
            layout::snap(middle)
        };
        let at = Vector::from(workflow.position(node).unwrap_or_default());
        *workflow.position_mut(node) =
            Some(if changes_x { Vector { x: value, ..at } } else { Vector { y: value, ..at } }.rounded());
    }
    keep_apart(workflow, nodes)
}

/// Refuses to leave one of the moved nodes on top of another node, where the two would look like one.
pub fn keep_apart(workflow: &Workflow, moved: &[Node]) -> Result<(), Problem> {
    const NEAREST: i32 = 16;
    let across = netloom_model::sorted(
        workflow.nodes().filter_map(|node| workflow.position(node)).map(|Point(x, y)| (x, y)),
    );
    let covers = |Point(x, y)| {
        let column = across[across.partition_point(|at| at.0 <= x - NEAREST)..]
            .iter()
            .take_while(|at| at.0 < x + NEAREST);
        column.filter(|at| (at.1 - y).abs() < NEAREST).nth(1).is_some()
    };
    match moved.iter().filter_map(|&node| workflow.position(node)).any(covers) {
        true => Err(Problem::new("One node would hide another there.", "Leave some room between them.")),
        false => Ok(()),
    }
}
