//! Which part of a drawing a screen shows.

use crate::{Rect, Vector};

const CLOSEST: f64 = 4.0;
const FARTHEST: f64 = 0.0005;
/// Fitting never enlarges a small net beyond this.
const CLOSEST_FIT: f64 = 1.3;

/// A point of the drawing appears at `point * zoom + shift`, in pixels from the screen's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub shift: Vector,
    pub zoom: f64,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { shift: Vector::default(), zoom: 1.0 }
    }
}

impl Viewport {
    /// Shows all of `bounds` in the middle of `room`, a part of the screen.
    pub fn fitting(bounds: Rect, room: Rect) -> Self {
        Self::fitting_up_to(CLOSEST_FIT, bounds, room)
    }

    /// As large as there is room for, for an audience.
    pub fn filling(bounds: Rect, room: Rect) -> Self {
        Self::fitting_up_to(CLOSEST, bounds, room)
    }

    fn fitting_up_to(closest: f64, bounds: Rect, room: Rect) -> Self {
        let (size, space) = (bounds.size(), room.size());
        let zoom = (space.x / size.x.max(1.0)).min(space.y / size.y.max(1.0)).clamp(FARTHEST, closest);
        Self { zoom, ..Self::default() }.placing(bounds.centre(), room.centre())
    }

    pub fn to_screen(self, point: Vector) -> Vector {
        point * self.zoom + self.shift
    }

    pub fn to_drawing(self, pixel: Vector) -> Vector {
        (pixel - self.shift) * (1.0 / self.zoom)
    }

    /// The part of the drawing under a part of the screen.
    pub fn showing(self, screen: Rect) -> Rect {
        Rect::between(self.to_drawing(screen.min), self.to_drawing(screen.max))
    }

    /// Pans so that `point` appears at `pixel`.
    pub fn placing(self, point: Vector, pixel: Vector) -> Self {
        Self { shift: pixel - point * self.zoom, ..self }
    }

    pub fn panned(self, pixels: Vector) -> Self {
        Self { shift: self.shift + pixels, ..self }
    }

    /// Zooms while what lies under `pixel` stays there.
    pub fn zoomed(self, factor: f64, pixel: Vector) -> Self {
        Self { zoom: (self.zoom * factor).clamp(FARTHEST, CLOSEST), ..self }
            .placing(self.to_drawing(pixel), pixel)
    }

    /// Follows two fingers from where they were to where they are.
    pub fn pinched(self, before: [Vector; 2], after: [Vector; 2]) -> Self {
        let (middle, span) =
            (|[a, b]: [Vector; 2]| a.towards(b, 0.5), |[a, b]: [Vector; 2]| (a - b).length().max(1.0));
        self.zoomed(span(after) / span(before), middle(before)).panned(middle(after) - middle(before))
    }

    /// Pans as little as it takes to bring `target` into `room`.
    pub fn revealing(self, target: Rect, room: Rect) -> Self {
        let (min, max) = (self.to_screen(target.min), self.to_screen(target.max));
        let push = |low: f64, high: f64| if low > 0.0 { low } else { high.min(0.0) };
        self.panned(Vector::new(
            push(room.min.x - min.x, room.max.x - max.x),
            push(room.min.y - min.y, room.max.y - max.y),
        ))
    }
}
