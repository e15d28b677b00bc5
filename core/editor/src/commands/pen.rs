//! The small strokes that commands are made of: fresh nodes, arcs, room, and removal.

use netloom_diagram::{Part, Vector};
use netloom_model::{Arc, ArcKind, Node, Note, Place, Point, Task, Wiring, Workflow, sorted};
use rustc_hash::FxHashSet;

use crate::Selection;

/// From a place to the next task, or from a task to the next place.
pub const STEP: i32 = 80;
/// From one branch to the next.
pub const ROW: i32 = 120;

pub fn offset(at: Point, x: i32, y: i32) -> Point {
    (Vector::from(at) + Point(x, y).into()).rounded()
}

pub struct Pen<'w> {
    pub workflow: &'w mut Workflow,
    /// The highest number in an id that begins with `p`, `t` or `n`.
    last: [u64; 3],
}

const PREFIXES: [char; 3] = ['p', 't', 'n'];

impl<'w> Pen<'w> {
    pub fn new(workflow: &'w mut Workflow) -> Self {
        let ids = || {
            workflow
                .nodes()
                .map(|node| workflow.id_of(node))
                .chain(workflow.notes.iter().map(|note| &*note.id))
        };
        let last = PREFIXES.map(|prefix| {
            ids().filter_map(|id| id.strip_prefix(prefix)?.parse::<u32>().ok()).max().unwrap_or(0).into()
        });
        Self { workflow, last }
    }

    fn fresh_id(&mut self, kind: usize) -> String {
        self.last[kind] += 1;
        format!("{}{}", PREFIXES[kind], self.last[kind])
    }

    pub fn wiring(&self) -> Wiring {
        Wiring::new(self.workflow).expect("commands keep arcs between existing nodes")
    }

    pub fn at(&self, node: Node) -> Point {
        self.workflow.position(node).unwrap_or_default()
    }

    pub fn task(&mut self, node: Node) -> &mut Task {
        let Node::Task(index) = node else { unreachable!("a place was taken for a task") };
        &mut self.workflow.tasks[index]
    }

    pub fn adopt_place(&mut self, place: Place) -> Node {
        let id = self.fresh_id(0);
        self.workflow.places.push(Place { id, ..place });
        Node::Place(self.workflow.places.len() - 1)
    }

    pub fn adopt_task(&mut self, task: Task) -> Node {
        let id = self.fresh_id(1);
        let name = if task.silent { task.name.clone() } else { task.title().into() };
        self.workflow.tasks.push(Task { id, name, transition_ids: Vec::new(), ..task });
        Node::Task(self.workflow.tasks.len() - 1)
    }

    pub fn adopt_note(&mut self, note: Note) -> Part {
        let id = self.fresh_id(2);
        self.workflow.notes.push(Note { id, ..note });
        Part::Note(self.workflow.notes.len() - 1)
    }

    pub fn add_place(&mut self, at: Point) -> Node {
        self.adopt_place(Place { at: Some(at), ..Place::default() })
    }

    pub fn add_task(&mut self, at: Point) -> Node {
        self.adopt_task(Task { name: format!("Task {}", self.last[1] + 1), at: Some(at), ..Task::default() })
    }

    /// A task where `node` is a place, and a place where it is a task.
    pub fn add_opposite(&mut self, node: Node, at: Point) -> Node {
        if matches!(node, Node::Place(_)) { self.add_task(at) } else { self.add_place(at) }
    }

    /// Adds an arc from each node to the next. None of them may exist yet.
    pub fn chain(&mut self, nodes: &[Node]) {
        for pair in nodes.windows(2) {
            self.workflow.arcs.push(Arc::new(self.workflow.id_of(pair[0]), self.workflow.id_of(pair[1])));
        }
    }

    pub fn find_arc(&self, from: &str, to: &str, kind: ArcKind) -> Option<usize> {
        self.workflow.arcs.iter().position(|arc| arc.from == from && arc.to == to && arc.kind == kind)
    }

    /// Moves the end of an arc that is at `old` over to `new`.
    pub fn reattach(&mut self, arc: usize, old: Node, new: Node) {
        let (starts_there, id) =
            (self.workflow.arcs[arc].from == self.workflow.id_of(old), self.workflow.id_of(new).to_owned());
        let arc = &mut self.workflow.arcs[arc];
        *(if starts_there { &mut arc.from } else { &mut arc.to }) = id;
    }

    /// Gives the arcs and tokens of one place to another, and leaves it loose for the caller to remove.
    pub fn merge_place(&mut self, gone: Node, into: Node) {
        for &arc in self.wiring().arcs_at(gone) {
            self.reattach(arc, gone, into);
            self.workflow.arcs[arc].bends.clear();
        }
        if let (Node::Place(gone), Node::Place(into)) = (gone, into) {
            let Place { name, tokens, .. } = self.workflow.places[gone].clone();
            let kept = &mut self.workflow.places[into];
            kept.tokens = kept.tokens.saturating_add(tokens);
            if kept.name.is_empty() {
                kept.name = name;
            }
        }
    }

    /// Removes parts, with the arcs of any node among them. Indices change, so this comes last: it returns
    /// the nodes of `keep` as they are numbered afterwards.
    pub fn remove(&mut self, parts: &Selection, keep: &[Node]) -> Vec<Node> {
        let workflow = &mut *self.workflow;
        let nodes: Vec<_> = parts.iter().filter_map(|part| part.node()).collect();
        let ids: FxHashSet<String> = nodes.iter().map(|&node| workflow.id_of(node).into()).collect();
        retain_by_index(&mut workflow.arcs, |index, arc| {
            !parts.contains(&Part::Arc(index)) && !ids.contains(&arc.from) && !ids.contains(&arc.to)
        });
        retain_by_index(&mut workflow.notes, |index, _| !parts.contains(&Part::Note(index)));
        workflow.places.retain(|place| !ids.contains(&place.id));
        workflow.tasks.retain(|task| !ids.contains(&task.id));
        let gone_before = |node: Node| nodes.partition_point(|&gone| gone < node);
        let renumbered = |&node: &Node| match node {
            Node::Place(index) => Node::Place(index - gone_before(node)),
            Node::Task(index) => Node::Task(index - (gone_before(node) - gone_before(Node::Task(0)))),
        };
        keep.iter().map(renumbered).collect()
    }

    /// Moves everything to the right of `x` further right.
    pub fn make_room(&mut self, x: i32, by: i32) {
        self.workflow
            .points_mut()
            .filter(|point| point.0 > x)
            .for_each(|point| *point = offset(*point, by, 0));
    }

    /// The first height from `y` down at which a row from `left` to `right` is clear of nodes.
    pub fn free_row(&self, left: i32, right: i32, y: i32) -> i32 {
        self.free_band(left, right, y, 0)
    }

    /// As [`Self::free_row`], for the top of something this high.
    pub fn free_band(&self, left: i32, right: i32, y: i32, height: i32) -> i32 {
        const CLEARANCE: i32 = 90;
        let in_the_way = self
            .workflow
            .nodes()
            .map(|node| self.at(node))
            .filter(|at| (left - 50..=right + 50).contains(&at.0));
        sorted(in_the_way.map(|at| at.1)).into_iter().fold(y, |y, taken| {
            if y - CLEARANCE < taken && taken < y + height + CLEARANCE { taken + ROW } else { y }
        })
    }
}

fn retain_by_index<T>(items: &mut Vec<T>, keep: impl Fn(usize, &T) -> bool) {
    let mut indices = 0..;
    items.retain(|item| indices.next().is_some_and(|index| keep(index, item)));
}
