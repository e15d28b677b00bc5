//! What each node's label says, and the side of the node where it covers least.

use netloom_model::{Node, Workflow};
use rustc_hash::FxHashMap;

use crate::drawing::TRIGGER_HEIGHT;
use crate::{Drawing, Rect, TextBlock, Vector};

const CELL: f64 = 160.0;
/// In a pile of nodes no side is free, so only the latest few of a cell's obstacles are looked at.
const MOST_IN_A_CELL: usize = 96;
/// Pieces of arcs that span more cells than this are no obstacles.
const MOST_CELLS: i32 = 24;

/// A node's name, and the role below it.
pub fn texts(workflow: &Workflow, node: Node) -> [TextBlock<'_>; 2] {
    let (name, role, wrap) = match node {
        Node::Place(index) => (&*workflow.places[index].name, "", 100.0),
        Node::Task(index) => {
            let task = &workflow.tasks[index];
            (task.caption(), task.role.as_deref().unwrap_or_default(), 124.0)
        }
    };
    [TextBlock { text: name, wrap, most_lines: 4 }, TextBlock { text: role, wrap, most_lines: 1 }]
}

pub fn size(workflow: &Workflow, node: Node) -> Vector {
    let [name, role] = texts(workflow, node).map(TextBlock::size);
    Vector::new(name.x.max(role.x), name.y + role.y)
}

/// A node's frame with its trigger.
pub fn body(workflow: &Workflow, drawing: &Drawing, node: Node) -> Rect {
    let mut frame = drawing.frame(node);
    if matches!(node, Node::Task(index) if workflow.tasks[index].trigger.is_some()) {
        frame.min.y -= TRIGGER_HEIGHT;
    }
    frame
}

#[derive(Clone, Copy)]
enum Obstacle {
    Solid(Rect),
    Line(Vector, Vector),
}

/// A grid whose cells each head a chain of entries.
#[derive(Default)]
struct Obstacles {
    heads: FxHashMap<(i32, i32), usize>,
    entries: Vec<(Obstacle, Option<usize>)>,
}

fn cells(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
    let [left, top, right, bottom] =
        [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|value| (value / CELL).floor() as i32);
    let few = (right - left + 1).saturating_mul(bottom - top + 1) <= MOST_CELLS;
    (left..=right).take_while(move |_| few).flat_map(move |x| (top..=bottom).map(move |y| (x, y)))
}

impl Obstacles {
    fn add(&mut self, obstacle: Obstacle, bounds: Rect) {
        for cell in cells(bounds) {
            let next = self.heads.insert(cell, self.entries.len());
            self.entries.push((obstacle, next));
        }
    }

    fn cost(&self, label: Rect) -> u32 {
        let chain =
            |cell| std::iter::successors(self.heads.get(&cell).copied(), |&entry| self.entries[entry].1);
        let cost = |entry: usize| match self.entries[entry].0 {
            Obstacle::Solid(rect) => 8 * u32::from(rect.meets(label)),
            Obstacle::Line(from, to) => u32::from(label.meets_segment(from, to)),
        };
        cells(label).map(|cell| chain(cell).take(MOST_IN_A_CELL).map(cost).sum::<u32>()).sum()
    }
}

/// For each node, where its label lies, if it has one. Tasks choose before places.
pub fn place(workflow: &Workflow, drawing: &Drawing) -> Vec<Option<Rect>> {
    let mut obstacles = Obstacles::default();
    for route in &drawing.routes {
        route.pieces(|from, to| obstacles.add(Obstacle::Line(from, to), Rect::between(from, to)));
    }
    for solid in
        workflow.nodes().map(|node| body(workflow, drawing, node)).chain(drawing.notes.iter().copied())
    {
        obstacles.add(Obstacle::Solid(solid), solid);
    }
    let mut labels = vec![None; workflow.node_count()];
    for node in (0..workflow.tasks.len()).map(Node::Task).chain((0..workflow.places.len()).map(Node::Place)) {
        let size = size(workflow, node);
        if size.y == 0.0 {
            continue;
        }
        let label = match workflow.label_offset(node) {
            Some(offset) => Rect::around(drawing.centre(node) + offset.into(), size),
            None => freest_side(drawing.centre(node), body(workflow, drawing, node), size, &obstacles),
        };
        obstacles.add(Obstacle::Solid(label), label);
        labels[workflow.ordinal(node)] = Some(label);
    }
    labels
}

fn freest_side(centre: Vector, body: Rect, size: Vector, obstacles: &Obstacles) -> Rect {
    let reach = Rect { min: body.min - size * 0.5, max: body.max + size * 0.5 }.grown(8.0);
    let (left, right, above, below) = (reach.min.x, reach.max.x, reach.min.y, reach.max.y);
    let aside = size.x / 2.0 + 5.0;
    let (x, y) = (centre.x, centre.y);
    let sides = [
        (x, below),
        (x, above),
        (right, y),
        (left, y),
        (x + aside, below),
        (x - aside, below),
        (x + aside, above),
        (x - aside, above),
    ];
    let mut best = (u32::MAX, Rect::default());
    for label in sides.map(|(x, y)| Rect::around(Vector::new(x, y), size)) {
        let cost = obstacles.cost(label);
        if cost < best.0 {
            best = (cost, label);
        }
        if cost == 0 {
            break;
        }
    }
    best.1
}
