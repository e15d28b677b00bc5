//! What any net can do from a marking: its graphs, its properties, and what it can reach.

mod census;
mod graph;
mod properties;
mod target;

pub use census::{Census, Size};
pub use graph::{Graph, OMEGA, Vertex, graph};
pub use properties::{Finite, Properties, PropertiesSearch};
pub use target::{Reached, TargetSearch};
