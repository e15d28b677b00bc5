//! Deleting, and healing the chain that a deletion breaks.

use netloom_diagram::Part;
use netloom_model::{Document, Node, Wiring};

use super::pen::Pen;
use super::region::Region;
use super::{Made, selecting, subprocesses};
use crate::Selection;

pub fn delete(document: &mut Document, open: usize, parts: &Selection, heal: bool) -> Made {
    let mut pen = Pen::new(&mut document.workflows[open]);
    let nodes: Vec<_> = parts.iter().filter_map(|part| part.node()).collect();
    let called = nodes
        .iter()
        .filter(|node| matches!(node, Node::Task(_)))
        .map(|&node| pen.task(node).clone())
        .collect();
    let (mut parts, mut kept) = (parts.clone(), Vec::new());
    if let Some(region) = Region::around(pen.workflow, &nodes).ok().filter(|_| heal)
        && let Some((gone, into)) =
            ends_to_merge(&region).filter(|(gone, into)| !nodes.contains(gone) && !nodes.contains(into))
    {
        pen.merge_place(gone, into);
        parts.extend(region.nodes.into_iter().chain([gone]).map(Part::Node));
        kept.push(into);
    }
    let kept = pen.remove(&parts, &kept);
    subprocesses::drop_unused(document, open, called);
    selecting(kept)
}

/// The places before and after a block, if they can be one place: the one to lose, and the one to keep.
/// One of them must serve the block alone, or other tasks' tokens would gain new ways.
fn ends_to_merge(region: &Region) -> Option<(Node, Node)> {
    let Region { borders: [inward, outward], wiring, .. } = region;
    let (before, after) = (region.place(inward)?, region.place(outward)?);
    let tasks = |wiring: &Wiring, place| {
        wiring.arcs_at(place).iter().map(|&arc| Node::Task(wiring.links[arc].task)).collect::<Vec<_>>()
    };
    let shared_task = tasks(wiring, before)
        .iter()
        .any(|task| !region.nodes.contains(task) && tasks(wiring, after).contains(task));
    if before == after || shared_task {
        None
    } else if wiring.incoming(after).count() == outward.len() {
        Some((after, before))
    } else {
        (wiring.outgoing(before).count() == inward.len()).then_some((before, after))
    }
}
