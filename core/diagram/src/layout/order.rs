//! The order within each layer: sweeps by barycentre, keeping the order with the fewest crossings.

use super::Layers;

const SWEEPS: usize = 12;

impl Layers {
    /// Each node's position within its layer.
    pub fn positions(&self) -> Vec<usize> {
        let mut positions = vec![0; self.ranks.len()];
        self.nodes
            .iter()
            .flat_map(|layer| layer.iter().enumerate())
            .for_each(|(position, &node)| positions[node] = position);
        positions
    }
}

pub fn reduce_crossings(layers: &mut Layers) {
    let mut positions = layers.positions();
    let mut best = (crossings(layers, &positions), layers.nodes.clone());
    for sweep in 0..SWEEPS {
        if best.0 == 0 {
            break;
        }
        let (rightwards, count) = (sweep % 2 == 0, layers.nodes.len());
        let neighbours = if rightwards { &layers.before } else { &layers.after };
        for step in 0..count {
            let layer = &mut layers.nodes[if rightwards { step } else { count - 1 - step }];
            // A node with no neighbour on that side keeps its place, and the rest are sorted around it.
            let mean = |list: &[usize]| {
                1024 * list.iter().map(|&other| positions[other] as u64).sum::<u64>() / list.len() as u64
            };
            let movable = layer.iter().filter(|&&node| !neighbours[node].is_empty());
            let mut keyed: Vec<_> =
                movable.map(|&node| (mean(&neighbours[node]), positions[node], node)).collect();
            keyed.sort_unstable();
            let slots = layer.iter_mut().enumerate().filter(|(_, node)| !neighbours[**node].is_empty());
            for ((position, slot), (.., node)) in slots.zip(keyed) {
                (*slot, positions[node]) = (node, position);
            }
        }
        let found = crossings(layers, &positions);
        if found < best.0 {
            best = (found, layers.nodes.clone());
        }
    }
    layers.nodes = best.1;
}

/// Counts, with a Fenwick tree, the edges that end above an edge that started above them.
fn crossings(layers: &Layers, positions: &[usize]) -> u64 {
    let (mut total, mut tree) = (0, Vec::new());
    for pair in layers.nodes.windows(2) {
        let size = pair[1].len();
        tree.clear();
        tree.resize(size + 1, 0_u64);
        for &node in &pair[0] {
            let from_bottom = || layers.after[node].iter().map(|&end| size - positions[end]);
            for slot in from_bottom() {
                total += std::iter::successors(Some(slot - 1), |&at| (at > 0).then(|| at & (at - 1)))
                    .map(|at| tree[at])
                    .sum::<u64>();
            }
            for slot in from_bottom() {
                let covering = std::iter::successors(Some(slot), |&at| Some(at + at.isolate_lowest_one()));
                covering.take_while(|&at| at <= size).for_each(|at| tree[at] += 1);
            }
        }
    }
    total
}
