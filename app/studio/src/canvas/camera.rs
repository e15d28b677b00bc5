//! The viewport, and the size of the screen that it fills.

use leptos::prelude::*;
use netloom_diagram::{Rect, Vector, Viewport};

#[derive(Clone, Copy)]
pub struct Camera {
    pub viewport: RwSignal<Viewport>,
    pub size: RwSignal<Vector>,
    /// Whether the view is still as fitting left it, in which case it follows the window's size.
    pub fitted: StoredValue<bool>,
    /// How far the last change has glided, from 0 to 1.
    pub glide: RwSignal<f64>,
    /// A step of a drag, which concerns the canvas alone and so wakes no other view.
    pub preview: Trigger,
}

impl Camera {
    pub fn new() -> Self {
        Self {
            viewport: RwSignal::new(Viewport::default()),
            size: RwSignal::new(Vector::default()),
            fitted: StoredValue::new(true),
            glide: RwSignal::new(1.0),
            preview: Trigger::new(),
        }
    }

    pub fn screen(self) -> Rect {
        Rect::between(Vector::default(), self.size.get_untracked())
    }

    /// The part of the screen that no toolbar covers.
    pub fn room(self) -> Rect {
        let (size, margin) = (self.size.get_untracked(), Vector::new(12.0, 66.0));
        if size.y > 3.0 * margin.y { Rect::between(margin, size - margin) } else { self.screen() }
    }

    /// The point of the drawing in the middle of the screen.
    pub fn middle(self) -> Vector {
        self.viewport.get_untracked().to_drawing(self.screen().centre())
    }

    pub fn change(self, change: impl FnOnce(Viewport) -> Viewport) {
        let (old, new) = (self.viewport.get_untracked(), change(self.viewport.get_untracked()));
        if new != old {
            self.fitted.set_value(false);
            self.viewport.set(new);
        }
    }

    pub fn zoom_by(self, factor: f64) {
        self.change(|viewport| viewport.zoomed(factor, self.screen().centre()));
    }

    /// The style that sets a box of this size below a frame of the drawing, or above it if there is no room.
    pub fn pin_below(self, frame: Rect, size: Vector, gap: f64) -> String {
        let viewport = self.viewport.get();
        let (over, under) =
            (viewport.to_screen(frame.min).y - gap - size.y, viewport.to_screen(frame.max).y + gap);
        let top = if under + size.y > self.size.get().y - 60.0 && over > 0.0 { over } else { under };
        self.pin(
            viewport.to_drawing(Vector::new(viewport.to_screen(frame.centre()).x, top + size.y / 2.0)),
            size,
        )
    }

    /// The style that centres a box of this size on a point of the drawing, but within the screen. It hides the
    /// box when that point is far out of view.
    pub fn pin(self, centre: Vector, size: Vector) -> String {
        let (centre, screen) = (self.viewport.get().to_screen(centre), self.size.get());
        let within = |middle: f64, size: f64, screen: f64| {
            (middle - size / 2.0).min(screen - size - 6.0).max(6.0).round() as i32
        };
        let hidden = if self.screen().grown(size.x).contains(centre) { "" } else { "visibility:hidden" };
        format!(
            "transform:translate({}px,{}px);{hidden}",
            within(centre.x, size.x, screen.x),
            within(centre.y, size.y, screen.y)
        )
    }
}
