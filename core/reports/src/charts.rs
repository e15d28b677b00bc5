//! Axes, histograms and curves.

use netloom_diagram::{Ink, Paint, Rect, Scene, Segment, Shape, TextBlock, Vector, text};
use netloom_schedule::simulate::Histogram;
use netloom_schedule::{number, shown, time};

pub(crate) const SMALL: f64 = 11.0;
pub const INKS: [Ink; 6] = [Ink::Accent, Ink::Warn, Ink::Good, Ink::Bad, Ink::Soft, Ink::Text];
const PLOT: Rect = Rect { min: Vector { x: 52.0, y: 10.0 }, max: Vector { x: 470.0, y: 140.0 } };

pub(crate) fn frame(left: f64, top: f64, right: f64, bottom: f64) -> Rect {
    Rect::between(Vector::new(left, top), Vector::new(right, bottom))
}

/// One line that is cut short to fit, if anything of it would be left.
pub(crate) fn fitted(words: &str, room: f64, size: f64) -> Option<String> {
    let (room, mut line) = (
        room * text::SIZE / size,
        TextBlock { text: words, wrap: f64::MAX, most_lines: 1 }.lines().collect::<String>(),
    );
    if text::width(&line) > room {
        let mut used = text::width("…");
        line = line
            .chars()
            .take_while(|letter| (used += text::width(letter.encode_utf8(&mut [0; 4])), used <= room).1)
            .chain(['…'])
            .collect();
        return Some(line).filter(|line| line.chars().count() > 2);
    }
    Some(line)
}

/// Text that begins at a point.
pub(crate) fn flush(at: Vector, words: String, size: f64, ink: Ink) -> Shape {
    Shape::text(at + Vector::new(text::width(&words) * size / text::SIZE / 2.0, 0.0), words, size, ink)
}

/// Round numbers between two, about so many.
pub(crate) fn ticks(from: f64, until: f64, about: f64) -> impl Iterator<Item = f64> {
    let rough = ((until - from) / about).max(0.001);
    let power = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * power);
    ((from / step).ceil() as i64..=(until / step).floor() as i64).map(move |count| count as f64 * step)
}

/// Axes from the left edge to the greatest values, and where a pair of values lies on them.
fn axes(left: f64, most: Vector, suffix: &str) -> (Scene, impl Fn(f64, f64) -> Vector + use<>) {
    let most = Vector::new(most.x.max(left + 0.001), most.y.max(0.001));
    let at = move |x: f64, y: f64| {
        Vector::new(
            PLOT.min.x + PLOT.size().x * (x - left) / (most.x - left),
            PLOT.max.y - PLOT.size().y * y / most.y,
        )
    };
    let (mut scene, mut shapes) = (
        Scene { bounds: frame(0.0, 0.0, PLOT.max.x + 30.0, PLOT.max.y + 22.0), figures: Vec::new() },
        Vec::new(),
    );
    for y in ticks(0.0, most.y, 5.0) {
        shapes.push(Shape::line(at(left, y), at(most.x, y), Paint::stroke(Ink::Line, 1.0)));
        shapes.push(Shape::text(
            at(left, y) - Vector::new(24.0, 0.0),
            shown(time(y)) + suffix,
            SMALL,
            Ink::Soft,
        ));
    }
    shapes.extend(
        ticks(left, most.x, 7.0)
            .map(|x| Shape::text(at(x, 0.0) + Vector::new(0.0, 12.0), shown(time(x)), SMALL, Ink::Soft)),
    );
    scene.overlay(shapes);
    (scene, at)
}

/// The share of cases in each bin. What lies beyond the limit is marked as late.
pub fn histogram(histogram: &Histogram, limit: Option<f64>) -> Scene {
    let (width, total) = (number(histogram.width), histogram.counts.iter().sum::<u64>().max(1) as f64);
    let used = histogram.counts.iter().rposition(|&count| count > 0).map_or(1, |last| last + 1);
    let shares: Vec<_> = histogram.counts[..used].iter().map(|&count| 100.0 * count as f64 / total).collect();
    let most = Vector::new(width * used as f64, shares.iter().copied().fold(0.0, f64::max));
    let (mut scene, at) = axes(0.0, most, "%");
    let bar = |(bin, &share): (usize, &f64)| {
        let (from, until) = (bin as f64 * width, (bin + 1) as f64 * width);
        let cut = limit.map_or(until, |limit| limit.clamp(from, until));
        let parts =
            [(from, cut, Ink::Accent), (cut, until, Ink::Bad)].into_iter().filter(|part| part.0 < part.1);
        parts
            .map(|(from, until, ink)| {
                Shape::Box(
                    Rect::between(at(from, 0.0), at(until, share)),
                    0.0,
                    Paint::stroke(Ink::Panel, 0.6).filled(ink),
                )
            })
            .collect::<Vec<_>>()
    };
    let due = limit
        .filter(|&limit| limit <= most.x)
        .map(|limit| Shape::line(at(limit, 0.0), at(limit, most.y), Paint::stroke(Ink::Text, 1.2).dashed()));
    scene.overlay(shares.iter().enumerate().flat_map(bar).chain(due).collect());
    scene
}

/// A line through each named series of points, with a legend if there are several.
pub fn curves(series: &[(&str, Vec<(f64, f64)>)], suffix: &str) -> Scene {
    let points = || series.iter().flat_map(|series| &series.1);
    let most =
        points().fold(Vector::default(), |most, point| Vector::new(most.x.max(point.0), most.y.max(point.1)));
    let (mut scene, at) = axes(points().map(|point| point.0).fold(most.x, f64::min), most, suffix);
    for (index, ((name, points), &ink)) in series.iter().zip(&INKS).enumerate() {
        let mut shapes = vec![Shape::Path(
            Segment::polyline(points.iter().map(|point| at(point.0, point.1))).collect(),
            Paint::stroke(ink, 1.5),
        )];
        shapes.extend(
            points
                .iter()
                .filter(|_| points.len() < 20)
                .map(|point| Shape::circle(at(point.0, point.1), 3.0, Paint::fill(ink))),
        );
        if series.len() > 1 {
            let corner = Vector::new(
                PLOT.min.x + 140.0 * (index % 3) as f64,
                PLOT.max.y + 30.0 + 15.0 * (index / 3) as f64,
            );
            shapes.extend(
                fitted(&format!("— {name}"), 134.0, SMALL).map(|name| flush(corner, name, SMALL, ink)),
            );
            scene.bounds.max.y = corner.y + 10.0;
        }
        scene.overlay(shapes);
    }
    scene
}
