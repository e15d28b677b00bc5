//! A selection as one block with a way in and a way out, which can be wrapped, extracted or bridged.

use std::collections::BTreeSet;

use netloom_diagram::Rect;
use netloom_model::{Join, Node, Point, Problem, Side, Split, Wiring, Workflow};

use super::pen::Pen;

/// The selected tasks, with the places that lie wholly between them.
pub struct Region {
    pub nodes: BTreeSet<Node>,
    /// The normal arcs into it, and those out of it.
    pub borders: [Vec<usize>; 2],
    pub wiring: Wiring,
}

impl Region {
    pub fn around(workflow: &Workflow, selected: &[Node]) -> Result<Self, Problem> {
        let wiring = Wiring::new(workflow)?;
        let mut nodes = BTreeSet::new();
        nodes.extend(selected.iter().copied().filter(|node| matches!(node, Node::Task(_))));
        let is_inner = |&place: &Node| {
            let normal = [wiring.incoming(place).collect::<Vec<_>>(), wiring.outgoing(place).collect()];
            normal.iter().all(|side| !side.is_empty() && side.iter().all(|(_, task)| nodes.contains(task)))
        };
        let inner: Vec<_> = (0..workflow.places.len()).map(Node::Place).filter(is_inner).collect();
        nodes.extend(inner);
        let borders = [Side::Input, Side::Output].map(|side| {
            let crosses = |&arc: &usize| {
                let link = wiring.links[arc];
                link.side == side
                    && nodes.contains(&Node::Task(link.task))
                    && !nodes.contains(&Node::Place(link.place))
            };
            (0..workflow.arcs.len()).filter(crosses).collect::<Vec<_>>()
        });
        let region = Self { nodes, borders, wiring };
        if region.nodes.is_empty() {
            return Err(Problem::new("No task is selected.", "Select the tasks of one block."));
        }
        for (border, way) in region.borders.iter().zip(["in", "out"]) {
            let plain = border.iter().all(|&arc| workflow.arcs[arc].weight == 1);
            if region.owner(border).is_none() && (region.place(border).is_none() || !plain) {
                let cause = format!(
                    "The selection has {} {way}.",
                    if border.is_empty() { "no way" } else { "several ways" }
                );
                return Err(Problem::new(
                    cause,
                    "Select a block that is entered at one task or place, and left at one.",
                ));
            }
        }
        Ok(region)
    }

    /// The one place that all of a border's arcs touch.
    pub fn place(&self, border: &[usize]) -> Option<Node> {
        let place = self.wiring.links[*border.first()?].place;
        border.iter().all(|&arc| self.wiring.links[arc].place == place).then_some(Node::Place(place))
    }

    /// The task whose whole join or split the border is.
    fn owner(&self, border: &[usize]) -> Option<Node> {
        let link = self.wiring.links[*border.first()?];
        self.wiring
            .arcs_on(Node::Task(link.task), link.side)
            .eq(border.iter().copied())
            .then_some(Node::Task(link.task))
    }

    pub fn bounds(&self, pen: &Pen) -> Rect {
        self.nodes
            .iter()
            .map(|&node| Rect::square(pen.at(node).into(), 0.0))
            .reduce(Rect::union)
            .unwrap_or_default()
    }

    /// The task at which a border's first arc enters or leaves.
    pub fn gate(&self, side: usize) -> Node {
        Node::Task(self.wiring.links[self.borders[side][0]].task)
    }

    /// Gives the block a start and an end of its own at `spots`, and returns them. `outer` are the tasks that
    /// take over its inputs and its outputs; the caller leads them to and from the new places.
    pub fn detach(&self, pen: &mut Pen, outer: [Node; 2], spots: [Point; 2]) -> [Node; 2] {
        [0, 1].map(|side| {
            let (border, outer, inner) = (&self.borders[side], outer[side], pen.add_place(spots[side]));
            let link = |pen: &mut Pen, place, task| {
                pen.chain(&if side == 0 { [place, task] } else { [task, place] })
            };
            match (
                self.place(border).filter(|_| border.len() > 1 || pen.workflow.arcs[border[0]].weight == 1),
                self.owner(border),
            ) {
                (Some(place), _) => {
                    border.iter().for_each(|&arc| pen.reattach(arc, place, inner));
                    link(pen, place, outer);
                }
                (None, owner) => {
                    let task = owner.expect("a border has one place or one task");
                    border.iter().for_each(|&arc| pen.reattach(arc, task, outer));
                    link(pen, inner, task);
                    match side {
                        0 => pen.task(outer).join = std::mem::replace(&mut pen.task(task).join, Join::Plain),
                        _ => {
                            pen.task(outer).split = std::mem::replace(&mut pen.task(task).split, Split::Plain)
                        }
                    }
                }
            }
            border.iter().for_each(|&arc| pen.workflow.arcs[arc].bends.clear());
            inner
        })
    }
}
