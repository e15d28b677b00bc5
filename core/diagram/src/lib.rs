//! Geometry, layout, and one scene type that is drawn as SVG or TikZ.
//!
//! A [`Drawing`] says where a workflow's parts lie. With [`Marks`] on it, it gives a [`Scene`].
//!
//! ```
//! use netloom_diagram::{Drawing, Marks, Theme, layout, svg};
//!
//! let mut workflow = netloom_model::Workflow::sketch("main", "Answer: start -> end");
//! layout::complete(&mut workflow)?;
//! let scene = Drawing::new(&workflow)?.scene(&workflow, &[], &Marks::default(), None);
//! assert!(svg::file(&scene, "Question", Theme::Light).contains(">Answer<"));
//! # Ok::<(), netloom_model::Problem>(())
//! ```

mod drawing;
mod geometry;
pub mod graph;
mod labels;
pub mod lanes;
pub mod layout;
mod marks;
mod notation;
mod palette;
mod route;
mod scene;
pub mod sequence;
pub mod svg;
pub mod text;
pub mod tikz;
mod viewport;

pub use drawing::{Drawing, PLACE_RADIUS, TASK_HALF};
pub use geometry::{Rect, Vector};
pub use marks::Marks;
pub use netloom_protocol::Tone;
pub use notation::{MOST_DETAILED, Window, role_ink};
pub use palette::{Ink, Theme};
pub use route::{Outline, Route};
pub use scene::{Figure, Paint, Part, Scene, Segment, Shape};
pub use text::TextBlock;
pub use viewport::Viewport;
