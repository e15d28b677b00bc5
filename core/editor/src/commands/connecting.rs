//! Arcs between existing nodes, and the one rule on which of them make sense.

use netloom_diagram::{Part, Vector, layout};
use netloom_model::{Arc, ArcKind, Join, Node, Point, Problem, Split, Wiring, Workflow};

use super::pen::{Pen, ROW, offset};
use super::{Made, selecting};

/// Whether these two can be connected. It serves the preview of a drag as well as the command.
pub fn may_connect(from: Node, to: Node, kind: ArcKind) -> Result<(), Problem> {
    match (from, to, kind) {
        (Node::Place(_), Node::Place(_), _) => Err(Problem::new(
            "An arc cannot join two places: only a task moves tokens.",
            "Put a task between them.",
        )),
        (Node::Task(_), Node::Task(_), ArcKind::Read | ArcKind::Inhibitor) => Err(Problem::new(
            "A read or inhibitor arc tests a place, so it cannot join two tasks.",
            "Start it at the place to test.",
        )),
        _ if from == to => Err(Problem::new(
            "A task cannot lead straight to itself.",
            "To repeat it, wrap it in an iteration.",
        )),
        _ => Ok(()),
    }
}

/// The task's only output place, if nothing else touches it.
pub fn open_end(workflow: &Workflow, wiring: &Wiring, task: Node) -> Option<Node> {
    let [(arc, place)] = wiring.outgoing(task).collect::<Vec<_>>()[..] else { return None };
    (matches!(task, Node::Task(_)) && wiring.arcs_at(place).len() == 1 && workflow.arcs[arc].weight == 1)
        .then_some(place)
}

/// The nodes from which `node` can be reached, nearest first, beginning with itself.
fn upstream(workflow: &Workflow, wiring: &Wiring, node: Node) -> Vec<Node> {
    let (mut order, mut seen, mut next) = (vec![node], vec![false; workflow.node_count()], 0);
    seen[workflow.ordinal(node)] = true;
    while let Some(&later) = order.get(next) {
        let earlier = wiring.incoming(later).map(|(_, earlier)| earlier);
        order.extend(
            earlier.filter(|&earlier| !std::mem::replace(&mut seen[workflow.ordinal(earlier)], true)),
        );
        next += 1;
    }
    order
}

/// Whether the branches that hold these two nodes parted at a choice, and not in parallel.
pub fn is_choice_between(workflow: &Workflow, wiring: &Wiring, a: Node, b: Node) -> bool {
    let above_a: rustc_hash::FxHashSet<_> = upstream(workflow, wiring, a).into_iter().collect();
    upstream(workflow, wiring, b).into_iter().find(|node| above_a.contains(node)).is_some_and(|parting| {
        match parting {
            Node::Place(_) => true,
            Node::Task(index) => workflow.tasks[index].split == Split::Xor,
        }
    })
}

impl Pen<'_> {
    pub fn connect(&mut self, from: Node, to: Node, kind: ArcKind) -> Made {
        may_connect(from, to, kind)?;
        let wiring = self.wiring();
        let end = open_end(self.workflow, &wiring, from).filter(|&end| end != to);
        match (from, to) {
            (Node::Task(_), Node::Task(_)) => self.connect_tasks(from, to, end, &wiring),
            _ if kind != ArcKind::Normal => self.add_arc(from.min(to), from.max(to), kind),
            // Leading a branch into the place where another ends merges the two ends.
            (Node::Task(_), Node::Place(_))
                if end.is_some_and(|end| {
                    self.is_blank(end) && !upstream(self.workflow, &wiring, from).contains(&to)
                }) && wiring.incoming(to).next().is_some() =>
            {
                self.chain(&[from, to]);
                selecting(self.remove(&end.into_iter().map(Part::Node).collect(), &[to]))
            }
            _ => self.add_arc(from, to, kind),
        }
    }

    fn is_blank(&self, place: Node) -> bool {
        matches!(place, Node::Place(index) if self.workflow.places[index].name.is_empty() && self.workflow.places[index].tokens == 0)
    }

    /// Bends that take an arc over any nodes that a straight one would run through.
    fn detour(&self, from: Node, to: Node) -> Vec<Point> {
        let (start, end) = (Vector::from(self.at(from)), Vector::from(self.at(to)));
        let blocks = |node| {
            node != from && node != to && Vector::from(self.at(node)).distance_to_segment(start, end) < 22.0
        };
        let along = (end - start).unit();
        let aside = along.turned() * if along.x > 0.0 { -60.0 } else { 60.0 };
        let bends = [start + along * 40.0 + aside, end - along * 40.0 + aside].map(Vector::rounded);
        if self.workflow.nodes().any(blocks) { bends.into() } else { Vec::new() }
    }

    /// A second arc on the same pair adds to the weight of the first.
    fn add_arc(&mut self, from: Node, to: Node, kind: ArcKind) -> Made {
        let arc = Arc { kind, ..Arc::new(self.workflow.id_of(from), self.workflow.id_of(to)) };
        let index = match self.find_arc(&arc.from, &arc.to, kind) {
            Some(index) => {
                let heavier = self.workflow.arcs[index].weight.checked_add(1);
                self.workflow.arcs[index].weight = heavier.ok_or_else(|| {
                    Problem::new("This arc has the greatest weight there is.", "It stays as it is.")
                })?;
                index
            }
            None => {
                self.workflow.arcs.push(Arc { bends: self.detour(from, to), ..arc });
                self.workflow.arcs.len() - 1
            }
        };
        Ok(Some([Part::Arc(index)].into()))
    }

    /// Puts a condition between two tasks. A plain side that so gets a second arc becomes the operator that fits.
    fn connect_tasks(&mut self, from: Node, to: Node, end: Option<Node>, wiring: &Wiring) -> Made {
        let loops = upstream(self.workflow, wiring, from).contains(&to);
        let end = end.filter(|_| !loops);
        let inputs: Vec<_> = wiring.incoming(to).map(|(_, place)| place).collect();
        let choice = loops
            || inputs.first().is_some_and(|&other| is_choice_between(self.workflow, wiring, other, from));
        if inputs.len() == 1 && self.task(to).join == Join::Plain {
            self.task(to).join = if choice { Join::Xor } else { Join::And };
        }
        if end.is_none() && wiring.outgoing(from).count() == 1 && self.task(from).split == Split::Plain {
            self.task(from).split = if choice { Split::Xor } else { Split::And };
        }
        let middle = Vector::from(self.at(from)).towards(self.at(to).into(), 0.5);
        let middle = Vector::new(layout::snap(middle.x), layout::snap(middle.y)).rounded();
        let place = end.unwrap_or_else(|| {
            self.add_place(self.clear_of_nodes(if loops { offset(middle, 0, -ROW) } else { middle }))
        });
        if end.is_none() {
            self.chain(&[from, place]);
        }
        self.chain(&[place, to]);
        selecting([to])
    }

    pub fn connect_to_new(&mut self, from: Node, at: Point, kind: ArcKind) -> Made {
        let node = self.add_opposite(from, self.clear_of_nodes(at));
        if kind == ArcKind::Normal {
            self.add_arc(from, node, kind)
        } else {
            self.connect(from, node, kind)
        }?;
        selecting([node])
    }
}
