//! Layered layout from left to right, without recursion and in nearly linear time.
//!
//! The steps are Sugiyama's: rank the nodes, order each layer to avoid crossings, then choose heights.

mod heights;
mod lanes;
mod layers;
mod order;
mod workflow;

use crate::Vector;
use layers::Layers;
pub use workflow::{complete, tidy};

/// Positions are multiples of this.
pub const GRID: f64 = 10.0;
const LEAST_PITCH: f64 = 76.0;

/// How far a node reaches from its centre, with the room that it wants.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub aside: f64,
    pub above: f64,
    pub below: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub centres: Vec<Vector>,
    /// For each edge, from its start to its end.
    pub bends: Vec<Vec<Vector>>,
}

pub fn snap(value: f64) -> f64 {
    (value / GRID).round() * GRID
}

/// Lays out any directed graph. Where nothing else decides, earlier nodes come first and lie higher.
pub fn layered(extents: &[Extent], edges: &[(usize, usize)]) -> Placement {
    let mut layers = Layers::new(extents.len(), edges);
    order::reduce_crossings(&mut layers);
    let heights = heights::assign(&layers, extents);
    let reach = |layer: &[usize]| {
        layer.iter().filter_map(|&node| extents.get(node)).map(|extent| extent.aside).fold(0.0, f64::max)
    };
    let mut columns = vec![0.0];
    for pair in layers.nodes.windows(2) {
        columns.push(columns[columns.len() - 1] + snap((reach(&pair[0]) + reach(&pair[1])).max(LEAST_PITCH)));
    }
    let top = heights.iter().copied().fold(f64::MAX, f64::min);
    let at = |node: usize| Vector::new(columns[layers.ranks[node]], snap(heights[node] - top));
    let bends = |path: &Vec<usize>| {
        let turns = path
            .windows(3)
            .filter(|three| at(three[0]).y != at(three[1]).y || at(three[1]).y != at(three[2]).y);
        turns.map(|three| at(three[1])).collect()
    };
    Placement {
        centres: (0..extents.len()).map(at).collect(),
        bends: layers.paths.iter().map(bends).collect(),
    }
}
