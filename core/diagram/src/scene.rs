//! A picture as plain shapes, the same for the canvas and for every export.

use netloom_model::Node;

use crate::{Ink, Rect, Vector};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    pub bounds: Rect,
    /// From back to front, which is the order of their parts.
    pub figures: Vec<Figure>,
}

/// What a figure shows. No two figures of a scene show the same part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// Many nodes and arcs at once, seen from afar.
    Overview(usize),
    Note(usize),
    /// The glow of a node that stands out, which arcs run over.
    Halo(Node),
    Arc(usize),
    Node(Node),
    Label(Node),
    /// Something above the net: a callout, a guide, a handle.
    Overlay(usize),
}

impl Part {
    pub fn node(self) -> Option<Node> {
        match self {
            Self::Node(node) | Self::Label(node) => Some(node),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub part: Part,
    /// Tells it from the other figures of its kind, and outlasts edits: an element's id, or an arc's ends.
    pub id: String,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Path(Vec<Segment>, Paint),
    /// With the radius of its corners.
    Box(Rect, f64, Paint),
    /// One line, centred on `at`.
    Text {
        at: Vector,
        text: String,
        size: f64,
        ink: Ink,
        strong: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Segment {
    Move(Vector),
    Line(Vector),
    /// Two control points and the end.
    Curve(Vector, Vector, Vector),
    /// A whole circle, by centre and radius.
    Circle(Vector, f64),
    Close,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Paint {
    pub fill: Option<Ink>,
    pub stroke: Option<Ink>,
    pub width: f64,
    pub dashed: bool,
}

impl Paint {
    pub fn fill(ink: Ink) -> Self {
        Self { fill: Some(ink), ..Self::default() }
    }

    pub fn stroke(ink: Ink, width: f64) -> Self {
        Self { stroke: Some(ink), width, ..Self::default() }
    }

    pub fn filled(self, ink: Ink) -> Self {
        Self { fill: Some(ink), ..self }
    }

    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}

impl Segment {
    pub fn polyline(points: impl IntoIterator<Item = Vector>) -> impl Iterator<Item = Self> {
        points
            .into_iter()
            .enumerate()
            .map(|(index, point)| if index == 0 { Self::Move(point) } else { Self::Line(point) })
    }

    pub fn polygon(points: impl IntoIterator<Item = Vector>) -> impl Iterator<Item = Self> {
        Self::polyline(points).chain([Self::Close])
    }
}

impl Figure {
    /// How far another figure would have to move to be this one, if it is made of boxes, circles and text alone.
    pub fn shift_from(&self, other: &Self) -> Option<Vector> {
        let measure = |shape: &Shape| match *shape {
            Shape::Box(rect, radius, _) => Some((rect.min, rect.size(), radius)),
            Shape::Text { at, .. } => Some((at, Vector::default(), 0.0)),
            Shape::Path(ref segments, _) => match segments[..] {
                [Segment::Circle(centre, radius)] => Some((centre, Vector::default(), radius)),
                _ => None,
            },
        };
        let by = measure(self.shapes.first()?)?.0 - measure(other.shapes.first()?)?.0;
        let is_moved = |(own, other): (&Shape, &Shape)| {
            let near = |(a, b): ((Vector, Vector, f64), (Vector, Vector, f64))| {
                (a.0 - b.0 - by).length() + (a.1 - b.1).length() < 0.01 && a.2 == b.2
            };
            own.looks_like(other) && measure(own).zip(measure(other)).is_some_and(near)
        };
        (self.shapes.len() == other.shapes.len() && self.shapes.iter().zip(&other.shapes).all(is_moved))
            .then_some(by)
    }
}

impl Shape {
    /// Whether the two differ in geometry at most.
    pub fn looks_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Path(_, a), Self::Path(_, b)) | (Self::Box(.., a), Self::Box(.., b)) => a == b,
            (
                Self::Text { text, size, ink, strong, .. },
                Self::Text { text: t, size: s, ink: i, strong: b, .. },
            ) => (text, size, ink, strong) == (t, s, i, b),
            _ => false,
        }
    }

    pub fn circle(centre: Vector, radius: f64, paint: Paint) -> Self {
        Self::Path(vec![Segment::Circle(centre, radius)], paint)
    }

    pub fn line(from: Vector, to: Vector, paint: Paint) -> Self {
        Self::Path(Segment::polyline([from, to]).collect(), paint)
    }

    pub fn text(at: Vector, text: impl Into<String>, size: f64, ink: Ink) -> Self {
        Self::Text { at, text: text.into(), size, ink, strong: false }
    }

    pub fn strong_text(at: Vector, text: impl Into<String>, size: f64, ink: Ink) -> Self {
        Self::Text { at, text: text.into(), size, ink, strong: true }
    }
}

impl Scene {
    /// Adds a figure above all others.
    pub fn overlay(&mut self, shapes: Vec<Shape>) {
        let number = match self.figures.last() {
            Some(Figure { part: Part::Overlay(last), .. }) => last + 1,
            _ => 0,
        };
        self.figures.push(Figure { part: Part::Overlay(number), id: number.to_string(), shapes });
    }
}
