//! Arcs with their ends and inscriptions.

use netloom_model::ArcKind;

use super::Painter;
use crate::{Ink, Paint, Route, Segment, Shape, TextBlock, Tone, Vector, text};

impl Route {
    /// The line with an arrowhead, a ring for an inhibitor arc, or a bare end for a read arc.
    pub fn shapes(&self, kind: ArcKind, paint: Paint) -> Vec<Shape> {
        let (ink, back) = (paint.stroke.unwrap_or(Ink::Soft), self.heading * -1.0);
        let mut line = self.segments.clone();
        let tip = match kind {
            ArcKind::Normal => {
                // The line stops inside the arrowhead, so that the point stays sharp.
                if let Some(Segment::Line(end)) = line.last_mut() {
                    *end = self.end + back * 5.0;
                }
                let (base, wing) = (self.end + back * 8.0, back.turned() * 3.6);
                Some(Shape::Path(
                    Segment::polygon([self.end, base + wing, base - wing]).collect(),
                    Paint::fill(ink),
                ))
            }
            ArcKind::Inhibitor => {
                Some(Shape::circle(self.end + back * 5.0, 4.2, Paint::stroke(ink, 1.4).filled(Ink::Panel)))
            }
            ArcKind::Read => None,
        };
        [Shape::Path(line, paint)].into_iter().chain(tip).collect()
    }

    /// Words beside the middle of the route, above it or to its right.
    pub fn inscription(&self, words: String, ink: Ink) -> Shape {
        let (middle, heading) = self.at(0.5);
        let side = heading.turned();
        let side = if side.y > 0.01 || (side.y > -0.01 && side.x < 0.0) { side * -1.0 } else { side };
        let clearance = Vector::new(side.x * (text::width(&words) / 2.0 + 4.0), side.y * 10.0);
        Shape::strong_text(middle + clearance, words, 11.0, ink)
    }
}

impl Painter<'_> {
    pub(super) fn arc(&self, index: usize) -> Vec<Shape> {
        let (arc, route) = (&self.workflow.arcs[index], &self.drawing.routes[index]);
        let paint = match self.marks.arcs.get(&index) {
            None => Paint::stroke(Ink::Soft, 1.4),
            Some(Tone::Faded) => Paint::stroke(Ink::Soft, 1.0).dashed(),
            Some(tone) => Paint::stroke(Ink::of(*tone).0, 2.3),
        };
        let mut shapes = route.shapes(arc.kind, paint);
        let weight = (arc.weight > 1).then(|| arc.weight.to_string());
        let odds = arc.probability.map(|odds| format!("{}%", (odds.value() * 100.0).round() as u32));
        let guard = TextBlock { text: &arc.guard, wrap: 110.0, most_lines: 1 }
            .lines()
            .map(|line| format!("[{line}]"));
        let words = weight.into_iter().chain(odds).chain(guard).collect::<Vec<_>>().join(" · ");
        if !words.is_empty() {
            shapes.push(route.inscription(words, Ink::Text));
        }
        shapes
    }
}
