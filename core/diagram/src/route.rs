//! The line that an arc follows, from the edge of one shape to the edge of another.

use crate::{Rect, Segment, Vector};

const CORNER_RADIUS: f64 = 24.0;
/// The straight end of a curve, on which the arrowhead sits.
const STUB: f64 = 7.0;

/// The outline at one end of an arc.
#[derive(Clone, Copy, Debug)]
pub struct Outline {
    pub centre: Vector,
    pub half: f64,
    pub round: bool,
}

impl Outline {
    /// Where a line from the centre towards `target` leaves the shape.
    pub fn exit(self, target: Vector) -> Vector {
        let direction = (target - self.centre).unit();
        let reach = if self.round { 1.0 } else { 1.0 / direction.x.abs().max(direction.y.abs()) };
        self.centre + direction * (self.half * reach)
    }

    /// Where a curve leaves the left or right side. On a task, curves to different heights start apart.
    fn port(self, target: Vector) -> Vector {
        let away = target - self.centre;
        let lift = if self.round { 0.0 } else { (away.y / 7.0).clamp(-12.0, 12.0) };
        self.centre + Vector::new(self.half.copysign(away.x), lift)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub segments: Vec<Segment>,
    pub bounds: Rect,
    pub end: Vector,
    /// The direction at the end, of length 1.
    pub heading: Vector,
}

impl Route {
    pub fn straight(start: Vector, end: Vector) -> Self {
        let segments = Segment::polyline([start, end]).collect();
        Self { segments, bounds: Rect::between(start, end), end, heading: (end - start).unit() }
    }

    /// Straight lines through the bends, with rounded corners.
    pub fn through(from: Outline, bends: &[Vector], to: Outline) -> Self {
        let start = from.exit(bends.first().copied().unwrap_or(to.centre));
        let before_end = bends.last().copied().unwrap_or(from.centre);
        let end = to.exit(before_end);
        let mut segments = Vec::with_capacity(2 + 2 * bends.len());
        segments.push(Segment::Move(start));
        let (mut previous, mut bounds) = (start, Rect::between(start, end));
        for (index, &bend) in bends.iter().enumerate() {
            let next = bends.get(index + 1).copied().unwrap_or(end);
            let cut = |other: Vector| {
                bend + (other - bend).unit() * CORNER_RADIUS.min((other - bend).length() / 2.0)
            };
            let (entry, exit) = (cut(previous), cut(next));
            segments.extend([
                Segment::Line(entry),
                Segment::Curve(entry.towards(bend, 0.6), exit.towards(bend, 0.6), exit),
            ]);
            (previous, bounds) = (bend, bounds.union(Rect::between(bend, bend)));
        }
        segments.push(Segment::Line(end));
        Self { segments, bounds, end, heading: (to.centre - before_end).unit() }
    }

    /// A curve that leaves and arrives level, or a straight line where that is level or has no room.
    pub fn flowing(from: Outline, to: Outline) -> Self {
        let away = to.centre - from.centre;
        if away.y.abs() < 6.0 || away.x.abs() < from.half + to.half + 22.0 {
            return Self::through(from, &[], to);
        }
        let (start, end, heading) =
            (from.port(to.centre), to.port(from.centre), Vector::new(away.x.signum(), 0.0));
        let stub = end - heading * STUB;
        let pull = Vector::new((stub.x - start.x) * 0.8, 0.0);
        let segments =
            vec![Segment::Move(start), Segment::Curve(start + pull, stub - pull, stub), Segment::Line(end)];
        Self { segments, bounds: Rect::between(start, end), end, heading }
    }

    /// Calls back with each piece of a polyline that follows the route closely.
    pub fn pieces(&self, mut piece: impl FnMut(Vector, Vector)) {
        const STEPS: u32 = 6;
        let mut last = Vector::default();
        for segment in &self.segments {
            match *segment {
                Segment::Line(to) => piece(std::mem::replace(&mut last, to), to),
                Segment::Curve(first, second, to) => {
                    let from = last;
                    for share in (1..=STEPS).map(|step| f64::from(step) / f64::from(STEPS)) {
                        let middle = first.towards(second, share);
                        let near = from.towards(first, share).towards(middle, share);
                        let point = near.towards(middle.towards(second.towards(to, share), share), share);
                        piece(std::mem::replace(&mut last, point), point);
                    }
                }
                Segment::Move(to) => last = to,
                Segment::Circle(..) | Segment::Close => {}
            }
        }
    }

    /// The point at a share of the route's length, and the direction there.
    pub fn at(&self, share: f64) -> (Vector, Vector) {
        let mut length = 0.0;
        self.pieces(|from, to| length += (to - from).length());
        let (mut left, mut found) = (length * share, (self.end, self.heading));
        self.pieces(|from, to| {
            let piece = (to - from).length();
            if (0.0..piece).contains(&left) {
                found = (from.towards(to, left / piece), (to - from).unit());
            }
            left -= piece;
        });
        found
    }

    pub fn distance_to(&self, point: Vector) -> f64 {
        let mut nearest = f64::MAX;
        self.pieces(|from, to| nearest = nearest.min(point.distance_to_segment(from, to)));
        nearest
    }
}
