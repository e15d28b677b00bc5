//! Boxes and arrows, of which some lead further in.

use super::Level;
use netloom_diagram::{Ink, Paint, Rect, Route, Scene, Segment, Shape, TextBlock, Vector};
use netloom_model::ArcKind;
use std::collections::BTreeMap;

/// A scene, with the level that each of some figures leads to.
#[derive(Default)]
pub struct Sheet {
    pub scene: Scene,
    pub doors: BTreeMap<String, Level>,
    /// The way of a message that is on its way.
    pub journey: Option<Vec<Segment>>,
}

impl Sheet {
    pub(super) fn add(&mut self, bounds: Rect, shapes: Vec<Shape>) {
        self.scene.bounds =
            if self.scene.figures.is_empty() { bounds } else { self.scene.bounds.union(bounds) };
        self.scene.overlay(shapes);
    }

    /// A box with a title, which opens a level if it is given one.
    pub(super) fn add_box(
        &mut self,
        frame: Rect,
        title: &str,
        ink: Ink,
        lit: bool,
        door: Option<Level>,
        content: Vec<Shape>,
    ) {
        let outline = if lit { Paint::stroke(Ink::Accent, 2.5) } else { Paint::stroke(Ink::Text, 1.2) };
        let at = Vector::new(frame.centre().x, (frame.min.y + 17.0).min(frame.centre().y));
        let head = [
            Shape::Box(frame, 8.0, outline.filled(ink)),
            Shape::strong_text(at, line(title, frame.size().x - 22.0), 12.0, Ink::Text),
        ];
        self.add(frame, head.into_iter().chain(content).collect());
        let id = self.scene.figures[self.scene.figures.len() - 1].id.clone();
        self.doors.extend(door.map(|level| (id, level)));
    }

    pub(super) fn add_arrow(&mut self, route: &Route, lit: bool) {
        self.add(
            route.bounds,
            route.shapes(
                ArcKind::Normal,
                if lit { Paint::stroke(Ink::Accent, 2.2) } else { Paint::stroke(Ink::Soft, 1.2) },
            ),
        );
    }
}

pub fn line(text: &str, wrap: f64) -> String {
    TextBlock { text, wrap, most_lines: 1 }.lines().collect()
}

/// From one point to another, with the curve pulled towards these two.
pub fn curve(from: Vector, first: Vector, second: Vector, to: Vector) -> Route {
    let heading = (to - second).unit();
    let segments =
        vec![Segment::Move(from), Segment::Curve(first, second, to - heading * 8.0), Segment::Line(to)];
    Route {
        segments,
        end: to,
        heading,
        bounds: Rect::between(from, to)
            .union(Rect::between(from.towards(first, 0.8), to.towards(second, 0.8))),
    }
}

pub fn across(from: Vector, to: Vector) -> Route {
    curve(from, Vector::new(from.x.midpoint(to.x), from.y), Vector::new(from.x.midpoint(to.x), to.y), to)
}

pub fn dot(centre: Vector, filled: bool) -> Vec<Shape> {
    [Shape::circle(centre, 8.0, Paint::stroke(Ink::Text, 1.2).filled(Ink::Panel))]
        .into_iter()
        .chain(filled.then(|| Shape::circle(centre, 4.0, Paint::fill(Ink::Accent))))
        .collect()
}
