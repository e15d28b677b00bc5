//! A large net from afar: a few long paths in place of thousands of figures.

use netloom_model::{Node, Workflow};

use super::Painter;
use crate::{Drawing, Figure, Ink, Marks, PLACE_RADIUS, Paint, Part, Segment, Shape, Vector};

/// Elements in one figure. An edit then redraws one figure, not all.
const CHUNK: usize = 200;
/// Below this zoom a node is smaller than two pixels, and arcs alone give the picture.
const SMALLEST_NODE_ZOOM: f64 = 0.04;

impl Drawing {
    /// The whole workflow as a few shapes, for showing at a small zoom.
    pub fn thumbnail(&self, workflow: &Workflow, zoom: f64) -> Vec<Shape> {
        let painter = Painter { drawing: self, workflow, resources: &[], marks: &Marks::default() };
        let (nodes, arcs): (Vec<_>, Vec<_>) =
            (workflow.nodes().collect(), (0..workflow.arcs.len()).collect());
        painter.overview(&nodes, &arcs, zoom).into_iter().flat_map(|figure| figure.shapes).collect()
    }
}

impl Painter<'_> {
    pub(super) fn overview(&self, nodes: &[Node], arcs: &[usize], zoom: f64) -> Vec<Figure> {
        // In steps, so that zooming does not change every figure on every frame.
        let width = f64::from(((1.0 / zoom) as u32).next_power_of_two()).max(2.0) * 0.7;
        let arc_chunks = self.workflow.arcs.len().div_ceil(CHUNK);
        let figure = |number, segments, paint| Figure {
            part: Part::Overview(number),
            id: usize::to_string(&number),
            shapes: vec![Shape::Path(segments, paint)],
        };
        let lines = arcs.chunk_by(|a, b| a / CHUNK == b / CHUNK).map(|chunk| {
            let points = |&arc: &usize| {
                let (from, to) = self.drawing.wiring.links[arc].ends();
                let bends = self.workflow.arcs[arc].bends.iter().map(|&bend| bend.into());
                Segment::polyline(
                    [self.drawing.centre(from)].into_iter().chain(bends).chain([self.drawing.centre(to)]),
                )
            };
            figure(chunk[0] / CHUNK, chunk.iter().flat_map(points).collect(), Paint::stroke(Ink::Soft, width))
        });
        let chunk_of = |node: Node| self.workflow.ordinal(node) / CHUNK;
        let shown = if zoom < SMALLEST_NODE_ZOOM && !arcs.is_empty() { &[] } else { nodes };
        let shapes = shown.chunk_by(|&a, &b| chunk_of(a) == chunk_of(b)).map(|chunk| {
            let mut segments = Vec::with_capacity(3 * chunk.len());
            for &node in chunk {
                let frame = self.drawing.frame(node);
                let corners = [
                    frame.min,
                    Vector::new(frame.max.x, frame.min.y),
                    frame.max,
                    Vector::new(frame.min.x, frame.max.y),
                ];
                match node {
                    Node::Place(_) => segments.push(Segment::Circle(frame.centre(), PLACE_RADIUS)),
                    Node::Task(_) => segments.extend(Segment::polygon(corners)),
                }
            }
            figure(
                arc_chunks + chunk_of(chunk[0]),
                segments,
                Paint::stroke(Ink::Text, width).filled(Ink::Panel),
            )
        });
        lines.chain(shapes).collect()
    }
}
