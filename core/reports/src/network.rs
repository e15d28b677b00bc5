//! Diagrams of nodes and arrows in lanes, laid out from left to right.

use netloom_diagram::layout::{self, Extent};
use netloom_diagram::{
    Figure, Ink, Outline, Paint, Part, Rect, Route, Scene, Shape, TextBlock, Vector, text,
};
use netloom_model::{ArcKind, Problem};

use crate::charts::{SMALL, fitted, frame};

const MOST_NODES: usize = 600;
const LINE: f64 = 15.0;
const LANE_NAMES: f64 = 104.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyph {
    Place,
    /// A double circle: a continuous place.
    Ring,
    Bar,
    Diamond,
    Start,
    End,
    /// These two have their words inside, and the others below.
    Action,
    Class,
}

pub struct Node {
    pub glyph: Glyph,
    pub lines: Vec<String>,
    pub lane: usize,
    pub ink: Ink,
    /// It takes no part in the layout, and lies near its neighbours in a row below all others.
    pub apart: bool,
    pub id: String,
}

impl Node {
    pub fn new(glyph: Glyph, name: &str, lane: usize) -> Self {
        let lines = TextBlock { text: name, wrap: 96.0, most_lines: 3 }
            .lines()
            .filter(|line| !line.is_empty())
            .collect();
        Self { glyph, lines, lane, ink: Ink::Panel, apart: false, id: String::new() }
    }

    fn words(&self) -> Vector {
        Vector::new(
            self.lines.iter().map(|line| text::width(line) * 12.0 / text::SIZE).fold(0.0, f64::max),
            LINE * self.lines.len() as f64,
        )
    }

    fn size(&self) -> Vector {
        match self.glyph {
            Glyph::Action | Glyph::Class => self.words() + Vector::new(20.0, 14.0),
            Glyph::Bar => Vector::new(6.0, 32.0),
            _ => Vector::new(24.0, 24.0),
        }
    }

    fn holds_words(&self) -> bool {
        matches!(self.glyph, Glyph::Action | Glyph::Class)
    }

    fn extent(&self) -> Extent {
        let (size, words) = (self.size(), if self.holds_words() { Vector::default() } else { self.words() });
        Extent {
            aside: size.x.max(words.x - 16.0) / 2.0 + if self.holds_words() { 22.0 } else { 11.0 },
            above: size.y / 2.0 + 8.0,
            below: size.y / 2.0 + words.y + 8.0,
        }
    }

    fn shapes(&self, centre: Vector) -> Vec<Shape> {
        let (outline, solid, own) = (
            Paint::stroke(Ink::Text, 1.3).filled(self.ink),
            Paint::fill(Ink::Text),
            Rect::around(centre, self.size()),
        );
        let corners =
            [(0.0, -12.0), (12.0, 0.0), (0.0, 12.0), (-12.0, 0.0)].map(|(x, y)| centre + Vector::new(x, y));
        let mut shapes = match self.glyph {
            Glyph::Place => vec![Shape::circle(centre, 12.0, outline)],
            Glyph::Ring => vec![Shape::circle(centre, 12.0, outline), Shape::circle(centre, 8.5, outline)],
            Glyph::Bar => vec![Shape::Box(own, 1.0, solid)],
            Glyph::Diamond => {
                vec![Shape::Path(netloom_diagram::Segment::polygon(corners).collect(), outline)]
            }
            Glyph::Start => vec![Shape::circle(centre, 11.0, solid)],
            Glyph::End => vec![Shape::circle(centre, 12.0, outline), Shape::circle(centre, 7.5, solid)],
            Glyph::Action => vec![Shape::Box(own, 12.0, outline)],
            Glyph::Class => vec![
                Shape::Box(own, 0.0, outline),
                Shape::Box(frame(own.min.x, own.min.y, own.max.x, own.min.y + LINE + 5.0), 0.0, outline),
            ],
        };
        let lift = |row: i32| if (self.glyph, row) == (Glyph::Class, 0) { 4.0 } else { 0.0 };
        let top = if self.holds_words() { own.min.y + 7.0 } else { own.max.y + 2.0 };
        shapes.extend(self.lines.iter().zip(0..).map(|(line, row)| {
            Shape::text(
                Vector::new(centre.x, top + LINE * (f64::from(row) + 0.5) - lift(row)),
                line.clone(),
                12.0,
                Ink::Text,
            )
        }));
        shapes
    }
}

#[derive(Default)]
pub struct Network {
    pub nodes: Vec<Node>,
    pub edges: Vec<(usize, usize, String)>,
    /// Names and colours. Without any, no bands are drawn.
    pub lanes: Vec<(String, Ink)>,
}

impl Network {
    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Each node's figure has its id.
    pub fn scene(&self) -> Result<Scene, Problem> {
        if self.nodes.len() > MOST_NODES {
            return Err(Problem::new(
                format!("This is drawn for up to {MOST_NODES} nodes, and has {}.", self.nodes.len()),
                "The workflow net above shows the same model.",
            ));
        }
        let is_laid = |edge: &&(usize, usize, String)| !self.nodes[edge.0].apart && !self.nodes[edge.1].apart;
        let (extents, laid) = (
            Vec::from_iter(self.nodes.iter().map(Node::extent)),
            Vec::from_iter(self.edges.iter().filter(is_laid)),
        );
        let edges = Vec::from_iter(laid.iter().map(|edge| (edge.0, edge.1)));
        let mut placement = layout::layered(&extents, &edges);
        let floor = self.set_apart(&extents, &mut placement.centres);
        let lanes = Vec::from_iter(self.nodes.iter().map(|node| node.lane));
        let tops = if self.lanes.is_empty() {
            vec![(0, 0.0)]
        } else {
            placement.settle_in_lanes(&extents, &edges, &lanes, Some(floor))
        };
        let layout::Placement { centres, bends } = placement;
        let reach = |node: usize| {
            Rect::between(
                centres[node] - Vector::new(extents[node].aside + 10.0, extents[node].above),
                centres[node] + Vector::new(extents[node].aside + 10.0, extents[node].below),
            )
        };
        let mut scene = Scene {
            bounds: (0..centres.len()).map(reach).reduce(Rect::union).unwrap_or_default(),
            figures: Vec::new(),
        };
        let (left, right) = (scene.bounds.min.x - LANE_NAMES, scene.bounds.max.x);
        for (&(lane, top), &(_, bottom)) in tops.iter().zip(&tops[1..]) {
            let Some((name, ink)) = self.lanes.get(lane) else { continue };
            let (head, paint) = (frame(left, top, left + LANE_NAMES, bottom), Paint::stroke(Ink::Line, 1.0));
            let name = fitted(name, LANE_NAMES - 10.0, 12.0)
                .map(|name| Shape::text(head.centre(), name, 12.0, Ink::Text));
            scene.overlay(
                [
                    Shape::Box(frame(left, top, right, bottom), 0.0, paint),
                    Shape::Box(head, 0.0, paint.filled(*ink)),
                ]
                .into_iter()
                .chain(name)
                .collect(),
            );
            scene.bounds = scene.bounds.union(head.grown(1.0));
        }
        let mut bends = bends.into_iter();
        for edge in &self.edges {
            let route = self.route(edge, &centres, is_laid(&edge).then(|| bends.next().unwrap_or_default()));
            let paint =
                if is_laid(&edge) { Paint::stroke(Ink::Soft, 1.2) } else { Paint::stroke(Ink::Accent, 0.8) };
            let words = fitted(&edge.2, 110.0, SMALL)
                .filter(|words| !words.is_empty())
                .map(|words| Shape::text(route.at(0.5).0 - Vector::new(0.0, 8.0), words, SMALL, Ink::Soft));
            scene.bounds = scene.bounds.union(route.bounds);
            scene.overlay(route.shapes(ArcKind::Normal, paint).into_iter().chain(words).collect());
        }
        let figure = |(number, node): (usize, &Node)| Figure {
            part: Part::Note(number),
            id: node.id.clone(),
            shapes: node.shapes(centres[number]),
        };
        scene.figures.extend(self.nodes.iter().enumerate().map(figure));
        Ok(scene)
    }

    /// Moves the nodes that lie apart into a row below all others, and returns its height.
    fn set_apart(&self, extents: &[Extent], centres: &mut [Vector]) -> f64 {
        let mut apart = Vec::new();
        for node in (0..centres.len()).filter(|&node| self.nodes[node].apart) {
            let others: Vec<_> = self
                .edges
                .iter()
                .filter(|edge| edge.0 == node || edge.1 == node)
                .map(|edge| centres[edge.0 + edge.1 - node].x)
                .collect();
            apart.push(((others.iter().sum::<f64>() / others.len().max(1) as f64) as i64, node));
        }
        let (mut free, floor) = (
            f64::MIN,
            (0..centres.len())
                .filter(|&node| !self.nodes[node].apart)
                .map(|node| centres[node].y + extents[node].below)
                .fold(f64::MIN, f64::max)
                + 110.0,
        );
        apart.sort_unstable();
        for &(x, node) in &apart {
            centres[node] = Vector::new((x as f64).max(free + extents[node].aside), floor);
            free = centres[node].x + extents[node].aside;
        }
        let pushed =
            apart.iter().map(|&(x, node)| centres[node].x - x as f64).sum::<f64>() / apart.len() as f64;
        apart.iter().for_each(|&(_, node)| centres[node].x -= pushed);
        floor
    }

    fn route(
        &self,
        &(from, to, _): &(usize, usize, String),
        centres: &[Vector],
        bends: Option<Vec<Vector>>,
    ) -> Route {
        let outline = |node: usize, other: usize| {
            let (half, centre) = (self.nodes[node].size() * 0.5, centres[node]);
            match bends {
                None if self.nodes[node].apart && self.nodes[node].holds_words() => {
                    Outline { centre: centre - Vector::new(0.0, half.y), half: 0.0, round: true }
                }
                None if self.nodes[node].apart => Outline { centre, half: half.x, round: true },
                None => Outline { centre: centre + Vector::new(0.0, half.y), half: 0.0, round: true },
                Some(_) => Outline {
                    centre: centre + Vector::new(half.x.copysign(centres[other].x - centre.x), 0.0),
                    half: 0.0,
                    round: true,
                },
            }
        };
        match bends.as_deref() {
            Some([]) => Route::flowing(outline(from, to), outline(to, from)),
            bends => Route::through(outline(from, to), bends.unwrap_or_default(), outline(to, from)),
        }
    }
}
