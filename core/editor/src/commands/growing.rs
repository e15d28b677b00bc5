//! New nodes: set down, spliced into an arc, or appended already connected and placed.

use netloom_diagram::{Vector, layout};
use netloom_model::{ArcKind, Document, Join, Node, Note, Point, Problem, Split, Wiring, sorted};

use super::connecting::{is_choice_between, open_end};
use super::pen::{Pen, ROW, STEP, offset};
use super::{Made, selecting, subprocesses};

/// What the toolbar sets down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Place,
    Task,
    /// A task with an XOR-split.
    Choice,
    Subprocess,
    Note,
}

/// What the pad appends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Task,
    Place,
    Choice,
    Parallel,
}

pub fn add(document: &mut Document, open: usize, piece: Piece, at: Point, on: Option<usize>) -> Made {
    let mut pen = Pen::new(&mut document.workflows[open]);
    let is_first = pen.workflow.node_count() == 0;
    let at = if on.is_some() || piece == Piece::Note { at } else { pen.clear_of_nodes(at) };
    let node = match piece {
        Piece::Note => {
            return Ok(Some([pen.adopt_note(Note { text: "Note".into(), at, ..Note::default() })].into()));
        }
        Piece::Place => pen.add_place(at),
        Piece::Task | Piece::Choice | Piece::Subprocess => pen.add_task(at),
    };
    match on {
        Some(arc) => pen.splice(node, arc)?,
        None if is_first && piece != Piece::Place => pen.give_ends(node, 1),
        None => {}
    }
    match (piece, node) {
        (Piece::Choice, _) => pen.task(node).split = Split::Xor,
        (Piece::Subprocess, Node::Task(task)) => subprocesses::give_content(document, open, task),
        _ => {}
    }
    selecting([node])
}

impl Pen<'_> {
    /// The point, or one nearby at which a node would not cover another.
    pub fn clear_of_nodes(&self, at: Point) -> Point {
        let is_clear = |at: &Point| {
            self.workflow
                .nodes()
                .map(|node| self.at(node))
                .all(|other| other.0.abs_diff(at.0).max(other.1.abs_diff(at.1)) >= 42)
        };
        let around =
            [0, 50, 100].into_iter().flat_map(|reach| [(0, -reach), (0, reach), (reach, 0), (-reach, 0)]);
        around
            .map(|(x, y)| offset(at, x, y))
            .find(is_clear)
            .unwrap_or_else(|| Point(at.0, self.free_row(at.0, at.0, at.1)))
    }

    /// Puts a place before and after a loose task.
    pub fn give_ends(&mut self, task: Node, tokens: u32) {
        let [start, end] = [-STEP, STEP].map(|step| self.add_place(offset(self.at(task), step, 0)));
        if let Node::Place(index) = start {
            self.workflow.places[index].tokens = tokens;
        }
        self.chain(&[start, task, end]);
    }

    /// The arc keeps its weight and its task; the new nodes go between it and its place.
    pub fn splice(&mut self, node: Node, arc: usize) -> Result<(), Problem> {
        let wiring = self.wiring();
        if self.workflow.arcs[arc].kind != ArcKind::Normal || !wiring.arcs_at(node).is_empty() {
            return Err(Problem::new(
                "Only a node without arcs fits into an arc, and only into an ordinary one.",
                "Connect it by hand.",
            ));
        }
        let (from, to) = wiring.links[arc].ends();
        let (start, end) = (self.at(from), self.at(to));
        let (across, down) = (end.0 - start.0, end.1 - start.1);
        if across.abs() < 3 * STEP && across.abs() * 2 >= down.abs() {
            self.make_room(start.0.midpoint(end.0), 3 * STEP - across.abs());
        }
        let (place, level) = (Node::Place(wiring.links[arc].place), across.abs() * 2 >= down.abs());
        let (own, other) = (self.at(place), self.at(if from == place { to } else { from }));
        let spot = |share: f64| {
            let point = Vector::from(own).towards(other.into(), share);
            Vector::new(layout::snap(point.x), if level { own.1.into() } else { layout::snap(point.y) })
                .rounded()
        };
        let added = self.add_opposite(node, Point::default());
        let (new_place, new_task) = (node.min(added), node.max(added));
        *self.workflow.position_mut(new_task) = Some(spot(1.0 / 3.0));
        *self.workflow.position_mut(new_place) = Some(spot(2.0 / 3.0));
        self.reattach(arc, place, new_place);
        self.workflow.arcs[arc].bends.clear();
        self.chain(&if from == place { [place, new_task, new_place] } else { [new_place, new_task, place] });
        // A guard stays where the choice is made.
        if from == place {
            let first = self.workflow.arcs.len() - 2;
            self.workflow.arcs[first].guard = std::mem::take(&mut self.workflow.arcs[arc].guard);
        }
        Ok(())
    }

    pub fn append(&mut self, from: Node, next: Next) -> Made {
        let wiring = self.wiring();
        let outputs: Vec<_> = wiring.outgoing(from).collect();
        match (from, next) {
            (Node::Place(_), Next::Place) => Err(Problem::new(
                "A place cannot follow a place.",
                "Append a task, which brings its own place.",
            )),
            (Node::Place(_), Next::Task | Next::Choice) => {
                let count = if next == Next::Choice && outputs.is_empty() { 2 } else { 1 };
                selecting(
                    self.rows(from, count, 2)
                        .into_iter()
                        .map(|y| self.task_after(from, y))
                        .collect::<Vec<_>>(),
                )
            }
            (Node::Place(_), Next::Parallel) => {
                let task = self.task_after(from, self.rows(from, 1, 2)[0]);
                self.append(task, next)
            }
            (Node::Task(_), Next::Place) => selecting([self.place_after(from, self.rows(from, 1, 1)[0])]),
            (Node::Task(_), Next::Task) => match (open_end(self.workflow, &wiring, from), &outputs[..]) {
                (Some(end), _) => self.append(end, next),
                (None, &[(arc, _)]) => {
                    let task = self.add_task(Point::default());
                    self.splice(task, arc)?;
                    selecting([task])
                }
                _ => {
                    let place = self.place_after(from, self.rows(from, 1, 3)[0]);
                    self.append(place, next)
                }
            },
            (Node::Task(_), Next::Choice | Next::Parallel) => self.branch(from, next, &wiring),
        }
    }

    /// Heights for new branches that reach `steps` to the right: two straddle the node, one goes level or below.
    fn rows(&self, from: Node, count: usize, steps: i32) -> Vec<i32> {
        let Point(x, y) = self.at(from);
        let free = |y| self.free_row(x + STEP, x + steps * STEP, y);
        if count == 1 {
            return vec![free(y)];
        }
        let upper = free(y - STEP);
        vec![upper, free((y + STEP).max(upper + ROW))]
    }

    fn place_after(&mut self, task: Node, y: i32) -> Node {
        let place = self.add_place(offset(Point(self.at(task).0, y), STEP, 0));
        self.chain(&[task, place]);
        place
    }

    /// A new task comes with a place after it, so that the net has an end at every step of drawing it.
    fn task_after(&mut self, place: Node, y: i32) -> Node {
        let task = self.add_task(offset(Point(self.at(place).0, y), STEP, 0));
        self.chain(&[place, task]);
        self.place_after(task, y);
        task
    }

    /// Makes the task a split, with two branches if it had none and otherwise one more.
    fn branch(&mut self, from: Node, next: Next, wiring: &Wiring) -> Made {
        let (task, has_branches) = (self.task(from), wiring.outgoing(from).nth(1).is_some());
        task.split = match (next, task.split) {
            (_, Split::AndOr) => Split::AndOr,
            (Next::Choice, Split::Plain | Split::And) | (Next::Parallel, Split::Xor) if has_branches => {
                let does = if next == Next::Choice {
                    "starts all its branches"
                } else {
                    "chooses one of its branches"
                };
                let cause =
                    format!("{} {does}, and this would change that.", netloom_model::quoted(task.title()));
                return Err(Problem::new(cause, "Change its split first, or add the other kind of branch."));
            }
            (Next::Choice, _) => Split::Xor,
            _ => Split::And,
        };
        let end = open_end(self.workflow, wiring, from);
        end.into_iter().for_each(|end| *self.workflow.position_mut(end) = Some(self.at(from)));
        let count = if end.is_some() || wiring.outgoing(from).next().is_none() { 2 } else { 1 };
        let (mut tasks, mut end) = (Vec::new(), end);
        for y in self.rows(from, count, 3) {
            let place = end.take().unwrap_or_else(|| self.place_after(from, y));
            *self.workflow.position_mut(place) = Some(offset(Point(self.at(from).0, y), STEP, 0));
            tasks.push(self.task_after(place, y));
        }
        selecting(tasks)
    }

    /// Parallel branches meet in an AND-join. The branches of a choice meet in one place, before a plain task.
    pub fn join_branches(&mut self, nodes: &[Node]) -> Made {
        let wiring = self.wiring();
        let mut ends = Vec::new();
        for &node in nodes {
            ends.push(match node {
                Node::Place(_) => node,
                Node::Task(_) => open_end(self.workflow, &wiring, node)
                    .unwrap_or_else(|| self.place_after(node, self.at(node).1)),
            });
        }
        let mut ends = sorted(ends);
        ends.dedup();
        let wiring = self.wiring();
        let (Some(&first), true) = (ends.first(), ends.len() > 1) else {
            return Err(Problem::new("A join needs two branches or more.", "Select the last task of each."));
        };
        let right = ends.iter().map(|&end| self.at(end).0).max().unwrap_or(0);
        let middle =
            layout::snap(ends.iter().map(|&end| f64::from(self.at(end).1)).sum::<f64>() / ends.len() as f64)
                as i32;
        let choice = is_choice_between(self.workflow, &wiring, first, ends[1]);
        let makers = sorted(ends.iter().flat_map(|&end| wiring.incoming(end).map(|(_, task)| task)));
        let all_open = ends.iter().all(|&end| wiring.arcs_at(end).len() == wiring.incoming(end).count());
        if choice && all_open && makers.windows(2).all(|pair| pair[0] != pair[1]) {
            ends[1..].iter().for_each(|&end| self.merge_place(end, first));
            *self.workflow.position_mut(first) = Some(Point(right, middle));
            let task = self.task_after(first, self.rows(first, 1, 2)[0]);
            return selecting(
                self.remove(
                    &ends[1..].iter().map(|&end| netloom_diagram::Part::Node(end)).collect(),
                    &[task],
                ),
            );
        }
        let y = self.free_row(right + STEP, right + 2 * STEP, middle);
        let task = self.add_task(offset(Point(right, y), STEP, 0));
        self.task(task).join = if choice { Join::Xor } else { Join::And };
        ends.iter().for_each(|&end| self.chain(&[end, task]));
        self.place_after(task, y);
        selecting([task])
    }
}
