//! A directed graph with words on its vertices and edges, such as a reachability graph.

use netloom_model::Node;

use crate::layout::{self, Extent};
use crate::route::Outline;
use crate::text::{self, LINE_HEIGHT};
use crate::{Figure, Ink, Paint, Part, Rect, Route, Scene, Shape, TextBlock, Tone, Vector};

pub struct Vertex {
    pub words: String,
    pub tone: Option<Tone>,
    /// Whether it has edges that are not shown.
    pub open: bool,
}

fn block(words: &str) -> TextBlock<'_> {
    TextBlock { text: words, wrap: 110.0, most_lines: 5 }
}

fn lines(words: &str, frame: Rect, ink: Ink) -> impl Iterator<Item = Shape> {
    let top = frame.centre() - Vector::new(0.0, (block(words).size().y - LINE_HEIGHT) / 2.0);
    block(words).lines().zip(0..).map(move |(line, row)| {
        Shape::text(top + Vector::new(0.0, LINE_HEIGHT * f64::from(row)), line, text::SIZE, ink)
    })
}

/// Vertex `n` is the figure of `Node::Place(n)`. An edge's words are laid out as a node of their own, so that
/// they cover nothing.
pub fn scene(vertices: &[Vertex], edges: &[(usize, String, usize)]) -> Scene {
    let padded = vertices.iter().map(|vertex| block(&vertex.words).size() + Vector::new(20.0, 12.0));
    let sizes: Vec<_> =
        padded.chain(edges.iter().map(|edge| block(&edge.1).size() + Vector::new(6.0, 0.0))).collect();
    let extents: Vec<_> = sizes
        .iter()
        .map(|size| Extent {
            aside: size.x / 2.0 + 17.0,
            above: size.y / 2.0 + 9.0,
            below: size.y / 2.0 + 9.0,
        })
        .collect();
    let halves: Vec<_> = edges
        .iter()
        .zip(vertices.len()..)
        .flat_map(|(edge, middle)| [(edge.0, middle), (middle, edge.2)])
        .collect();
    let placement = layout::layered(&extents, &halves);
    let frames: Vec<_> =
        placement.centres.iter().zip(&sizes).map(|(&centre, &size)| Rect::around(centre, size)).collect();
    let mut scene =
        Scene { bounds: frames.iter().copied().reduce(Rect::union).unwrap_or_default(), figures: Vec::new() };
    for (index, (&(from, to), bends)) in halves.iter().zip(&placement.bends).enumerate() {
        // The way back leaves and arrives a little higher, so that it never lies on the way there.
        let lift = if frames[from].min.x > frames[to].min.x { -6.0 } else { 0.0 };
        let port = |node: usize, other: usize| {
            let x = if frames[other].min.x > frames[node].min.x {
                frames[node].max.x
            } else {
                frames[node].min.x
            };
            Outline { centre: Vector::new(x, frames[node].centre().y + lift), half: 0.0, round: true }
        };
        let (start, end) = (port(from, to), port(to, from));
        let route =
            if bends.is_empty() { Route::flowing(start, end) } else { Route::through(start, bends, end) };
        let kind =
            if to < vertices.len() { netloom_model::ArcKind::Normal } else { netloom_model::ArcKind::Read };
        scene.bounds = scene.bounds.union(route.bounds);
        scene.figures.push(Figure {
            part: Part::Arc(index),
            id: index.to_string(),
            shapes: route.shapes(kind, Paint::stroke(Ink::Soft, 1.2)),
        });
    }
    for (index, (vertex, &frame)) in vertices.iter().zip(&frames).enumerate() {
        let outline = vertex.tone.map_or(Paint::stroke(Ink::Text, 1.2).filled(Ink::Panel), |tone| {
            Paint::stroke(Ink::of(tone).0, 2.2).filled(Ink::of(tone).1)
        });
        let shapes = [Shape::Box(frame, 12.0, Paint { dashed: vertex.open, ..outline })]
            .into_iter()
            .chain(lines(&vertex.words, frame, Ink::Text));
        scene.figures.push(Figure {
            part: Part::Node(Node::Place(index)),
            id: index.to_string(),
            shapes: shapes.collect(),
        });
    }
    for (index, (edge, &frame)) in edges.iter().zip(&frames[vertices.len()..]).enumerate() {
        scene.figures.push(Figure {
            part: Part::Label(Node::Task(index)),
            id: index.to_string(),
            shapes: lines(&edge.1, frame, Ink::Soft).collect(),
        });
    }
    Scene { bounds: scene.bounds.grown(16.0), ..scene }
}
