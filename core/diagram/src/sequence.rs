//! A sequence diagram: a lifeline for each party, and messages from top to bottom.

use crate::{Ink, Paint, Rect, Route, Scene, Segment, Shape, TextBlock, Vector, text};

const ROW: f64 = 30.0;
const HEAD: f64 = 28.0;

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub words: String,
}

/// The parties' names, and apart from them the lifelines, so that a view can keep the names in sight.
/// The last arrow stands out.
pub fn scenes(parties: &[(&str, Ink)], arrows: &[Arrow]) -> [Scene; 2] {
    let pitch = (440.0 / parties.len() as f64).max(90.0);
    let (x, width) = (|party: usize| pitch * (party as f64 + 0.5), pitch * parties.len() as f64);
    let line = |words, wrap| TextBlock { text: words, wrap, most_lines: 1 }.lines().collect::<String>();
    let [mut heads, mut lines] = [HEAD + 8.0, ROW * (arrows.len() as f64 + 0.6)].map(|height| Scene {
        bounds: Rect::between(Vector::default(), Vector::new(width, height)),
        figures: Vec::new(),
    });
    for (party, &(name, ink)) in parties.iter().enumerate() {
        let frame = Rect::around(Vector::new(x(party), HEAD / 2.0 + 7.0), Vector::new(pitch - 12.0, HEAD));
        let name = Shape::strong_text(frame.centre(), line(name, pitch - 26.0), text::SIZE, Ink::Text);
        heads.overlay(vec![Shape::Box(frame, 6.0, Paint::stroke(Ink::Line, 1.0).filled(ink)), name]);
        let lifeline = Shape::line(
            Vector::new(x(party), 0.0),
            Vector::new(x(party), lines.bounds.max.y),
            Paint::stroke(Ink::Line, 1.5),
        );
        lines.overlay(vec![lifeline]);
    }
    for (row, arrow) in arrows.iter().enumerate() {
        let (y, ink) =
            (ROW * (row as f64 + 0.9), if row + 1 == arrows.len() { Ink::Accent } else { Ink::Soft });
        let (paint, [from, to]) =
            (Paint::stroke(ink, 1.3), [arrow.from, arrow.to].map(|party| Vector::new(x(party), y)));
        let mut shapes = Vec::new();
        let start = if arrow.from == arrow.to {
            let corners = [(0.0, -3.0), (24.0, -3.0), (24.0, 5.0)]
                .map(|(across, down)| from + Vector::new(across, down));
            shapes.push(Shape::Path(Segment::polyline(corners).collect(), paint));
            corners[2]
        } else {
            from
        };
        shapes.extend(
            Route::straight(start, Vector::new(to.x, start.y)).shapes(netloom_model::ArcKind::Normal, paint),
        );
        let words = line(&arrow.words, width.min(330.0));
        let half = text::width(&words) * 10.5 / text::SIZE / 2.0 + 2.0;
        let at = Vector::new(from.x.midpoint(to.x).min(width - half).max(half), y - 12.0);
        shapes.extend([
            Shape::Box(Rect::around(at, Vector::new(2.0 * half, 13.0)), 0.0, Paint::fill(Ink::Panel)),
            Shape::text(at, words, 10.5, ink),
        ]);
        lines.overlay(shapes);
    }
    [heads, lines]
}
