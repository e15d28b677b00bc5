//! Flow graphs, which BPMN, XPDL and activity diagrams all draw: activities, gateways and events joined by flows.
//!
//! `Package::document` turns them into workflows, and [`Graph::of`] turns a workflow into one.

mod completion;
mod conditions;
mod drawing;
mod emitting;
mod graph;
mod inclusive;
mod inclusive_split;
mod package;
mod placing;
mod pools;
mod processes;
mod rewriting;
mod sheet;

pub use graph::{Condition, Edge, Gate, Graph, Kind, Loop, Node};
pub(crate) use package::Package;
pub(crate) use sheet::{Sheet, export};
