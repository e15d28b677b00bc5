//! Places with their tokens, and tasks with their operators and triggers.

use netloom_model::{Join, Node, Split, Task, Trigger};

use super::{Painter, role_ink};
use crate::{Ink, PLACE_RADIUS, Paint, Rect, Segment, Shape, TASK_HALF, Tone, Vector};

/// Where an operator's bar stands, from the task's centre.
const BAR: f64 = 8.0;

impl Painter<'_> {
    pub(super) fn tokens(&self, node: Node) -> u64 {
        match (&self.marks.tokens, node) {
            (Some(tokens), _) => tokens.get(&node).copied().unwrap_or(0),
            (None, Node::Place(index)) => self.workflow.places[index].tokens.into(),
            (None, Node::Task(_)) => 0,
        }
    }

    pub(super) fn halo(&self, node: Node) -> Option<Shape> {
        let tone = self.marks.nodes.get(&node).copied().filter(|&tone| tone != Tone::Faded)?;
        let (ink, wash) = Ink::of(tone);
        let paint = Paint::stroke(ink, if tone == Tone::Active { 2.0 } else { 1.2 }).filled(wash);
        let corner = if matches!(node, Node::Place(_)) { PLACE_RADIUS + 6.0 } else { 8.0 };
        Some(Shape::Box(
            self.drawing.frame(node).grown(6.0),
            corner,
            Paint { dashed: tone == Tone::Warn, ..paint },
        ))
    }

    pub(super) fn node(&self, node: Node) -> Vec<Shape> {
        let (centre, tone) = (self.drawing.centre(node), self.marks.nodes.get(&node).copied());
        let outline = if tone == Some(Tone::Faded) {
            Paint::stroke(Ink::Soft, 1.2).dashed()
        } else {
            Paint::stroke(Ink::Text, 1.5)
        };
        let mut shapes = Vec::new();
        match node {
            Node::Place(_) => shapes.push(Shape::circle(centre, PLACE_RADIUS, outline.filled(Ink::Panel))),
            Node::Task(index) => self.task(node, &self.workflow.tasks[index], outline, &mut shapes),
        }
        if matches!(node, Node::Place(index) if self.marks.place_ids && self.workflow.places[index].name.is_empty())
        {
            let id: String = self.workflow.id_of(node).chars().take(12).collect();
            shapes.push(Shape::text(
                centre + Vector::new(4.0 + crate::text::width(&id) / 2.0, -PLACE_RADIUS - 11.0),
                id,
                11.0,
                Ink::Soft,
            ));
        }
        if self.marks.locked.contains(&node) {
            let at = self.drawing.frame(node).min;
            shapes.push(Shape::circle(
                at - Vector::new(0.0, 4.0),
                3.0,
                Paint::stroke(Ink::Soft, 1.4).filled(Ink::Paper),
            ));
            shapes.push(Shape::Box(Rect::around(at, Vector::new(10.0, 8.0)), 1.5, Paint::fill(Ink::Soft)));
        }
        let ink = Ink::of(self.marks.token_tones.get(&node).copied().unwrap_or_default()).0;
        match self.tokens(node) {
            0 if self.marks.wanted.contains(&node) => {
                shapes.push(Shape::circle(centre, 5.5, Paint::stroke(Ink::Bad, 1.0).dashed()))
            }
            0 => {}
            count => {
                if matches!(node, Node::Task(_)) {
                    shapes.push(Shape::circle(
                        centre,
                        if count == 1 { 7.5 } else { 11.0 },
                        Paint::fill(Ink::Panel),
                    ));
                }
                shapes.push(tokens(centre, count, ink));
            }
        }
        shapes
    }

    fn task(&self, node: Node, task: &Task, outline: Paint, shapes: &mut Vec<Shape>) {
        let (frame, role) = (self.drawing.frame(node), task.role.as_deref());
        let fill = if task.silent {
            Ink::Text
        } else {
            role.map_or(Ink::Panel, |role| role_ink(self.resources, role))
        };
        shapes.push(Shape::Box(frame, 3.0, outline.filled(fill)));
        let detail =
            Paint::stroke(if task.silent { Ink::Panel } else { outline.stroke.unwrap_or(Ink::Text) }, 1.3);
        if task.subprocess.is_some() {
            shapes.push(Shape::Box(frame.grown(-4.0), 1.0, detail));
        }
        if (task.join, task.split) != (Join::Plain, Split::Plain) {
            let ahead = self.drawing.facing(node);
            let (join, split) = (join_lines(task.join), split_lines(task.split));
            let lines = [(ahead * -1.0, join), (ahead, split)]
                .into_iter()
                .filter(|side| !side.1.is_empty())
                .flat_map(|(side, points)| {
                    let at = move |&(along, across): &(f64, f64)| {
                        frame.centre() + side * along + side.turned() * across
                    };
                    Segment::polyline([(BAR, -TASK_HALF), (BAR, TASK_HALF)].iter().map(at))
                        .chain(Segment::polyline(points.iter().map(at)))
                });
            shapes.push(Shape::Path(lines.collect(), detail));
        }
        if let Some(kind) = task.trigger {
            trigger(kind, frame.centre() - Vector::new(0.0, TASK_HALF + 11.0), shapes);
        }
    }
}

/// A triangle that points into the task.
const AND: &[(f64, f64)] = &[(TASK_HALF, -TASK_HALF), (BAR, 0.0), (TASK_HALF, TASK_HALF)];
/// A triangle that points out of it.
const XOR: &[(f64, f64)] = &[(BAR, -TASK_HALF), (TASK_HALF, 0.0), (BAR, TASK_HALF)];
const DIAMOND: &[(f64, f64)] =
    &[(BAR, 0.0), (14.0, -TASK_HALF), (TASK_HALF, 0.0), (14.0, TASK_HALF), (BAR, 0.0)];

fn join_lines(join: Join) -> &'static [(f64, f64)] {
    match join {
        Join::Plain => &[],
        Join::And => AND,
        Join::Xor => XOR,
    }
}

fn split_lines(split: Split) -> &'static [(f64, f64)] {
    match split {
        Split::Plain => &[],
        Split::And => AND,
        Split::Xor => XOR,
        Split::AndOr => DIAMOND,
    }
}

fn trigger(kind: Trigger, centre: Vector, shapes: &mut Vec<Shape>) {
    let paint = Paint::stroke(Ink::Text, 1.1);
    let at = |(x, y)| centre + Vector::new(x, y);
    let line = |points: [(f64, f64); 3]| Shape::Path(Segment::polyline(points.map(at)).collect(), paint);
    match kind {
        Trigger::Resource => {
            let arrow =
                [(-3.0, -7.0), (3.0, -7.0), (3.0, 0.0), (7.0, 0.0), (0.0, 7.5), (-7.0, 0.0), (-3.0, 0.0)];
            shapes.push(Shape::Path(Segment::polygon(arrow.map(at)).collect(), paint.filled(Ink::Panel)));
        }
        Trigger::Message => shapes.extend([
            Shape::Box(Rect::around(centre, Vector::new(18.0, 12.0)), 1.0, paint.filled(Ink::Panel)),
            line([(-9.0, -6.0), (0.0, 1.5), (9.0, -6.0)]),
        ]),
        Trigger::Time => {
            shapes.extend([
                Shape::circle(centre, 7.5, paint.filled(Ink::Panel)),
                line([(0.0, -5.0), (0.0, 0.0), (3.5, 2.0)]),
            ]);
        }
    }
}

/// Up to four dots, and a number beyond that.
fn tokens(centre: Vector, count: u64, ink: Ink) -> Shape {
    let (radius, offsets): (f64, &[(f64, f64)]) = match count {
        1 => (5.5, &[(0.0, 0.0)]),
        2 => (4.0, &[(-5.0, 0.0), (5.0, 0.0)]),
        3 => (3.6, &[(0.0, -5.2), (-4.6, 3.0), (4.6, 3.0)]),
        4 => (3.3, &[(-4.2, -4.2), (4.2, -4.2), (-4.2, 4.2), (4.2, 4.2)]),
        _ => {
            let digits = count.to_string();
            let size = (40.0 / digits.len() as f64).min(13.0);
            return Shape::strong_text(centre, digits, size, ink);
        }
    };
    Shape::Path(
        offsets.iter().map(|&(x, y)| Segment::Circle(centre + Vector::new(x, y), radius)).collect(),
        Paint::fill(ink),
    )
}
