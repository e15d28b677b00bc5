//! Heights within layers, after Brandes and Köpf: chains line up, and a split sits amid its branches.

use rustc_hash::FxHashSet;

use super::{Extent, Layers};

const STAND_IN: Extent = Extent { aside: 0.0, above: 16.0, below: 16.0 };

/// Aligns and packs towards each of the four corners, and takes the mean of the two middle results.
pub fn assign(layers: &Layers, extents: &[Extent]) -> Vec<f64> {
    let yielding = yielding_edges(layers);
    let mut passes =
        [(true, true), (true, false), (false, true), (false, false)].map(|(rightwards, downwards)| {
            let mut grid = layers.nodes.clone();
            if !rightwards {
                grid.reverse();
            }
            if !downwards {
                grid.iter_mut().for_each(|layer| layer.reverse());
            }
            let blocks = align(&grid, if rightwards { &layers.before } else { &layers.after }, &yielding);
            let extent = |node: usize| extents.get(node).unwrap_or(&STAND_IN);
            let gap = |a: usize, b: usize| {
                if downwards { extent(a).below + extent(b).above } else { extent(a).above + extent(b).below }
            };
            let heights: Vec<f64> = pack(&grid, &blocks, gap)
                .into_iter()
                .map(|height| if downwards { height } else { -height })
                .collect();
            let (top, bottom) = heights
                .iter()
                .fold((f64::MAX, f64::MIN), |(top, bottom), &height| (top.min(height), bottom.max(height)));
            (heights, top, bottom, downwards)
        });
    let narrowest = passes.iter().map(|pass| pass.2 - pass.1).fold(f64::MAX, f64::min);
    for (heights, top, bottom, downwards) in &mut passes {
        let shift = if *downwards { -*top } else { narrowest - *bottom };
        heights.iter_mut().for_each(|height| *height += shift);
    }
    let balanced = |node: usize| {
        let mut four = passes.each_ref().map(|pass| pass.0[node]);
        four.sort_unstable_by(f64::total_cmp);
        f64::midpoint(four[1], four[2])
    };
    (0..layers.ranks.len()).map(balanced).collect()
}

fn pair(a: usize, b: usize) -> (usize, usize) {
    (a.min(b), a.max(b))
}

/// The edges that cross the middle of a long edge. They stay unaligned so that it can be straight.
fn yielding_edges(layers: &Layers) -> FxHashSet<(usize, usize)> {
    let (positions, mut yielding) = (layers.positions(), FxHashSet::default());
    let inner = |node: usize| {
        layers.before[node]
            .first()
            .filter(|&&other| node.min(other) >= layers.real)
            .map(|&other| positions[other])
    };
    for layer in &layers.nodes {
        let mut low = 0;
        for stretch in layer.split_inclusive(|&node| inner(node).is_some()) {
            let high = inner(stretch[stretch.len() - 1]).unwrap_or(usize::MAX);
            for &node in stretch.iter().filter(|&&node| inner(node).is_none()) {
                let crossing =
                    layers.before[node].iter().filter(|&&other| !(low..=high).contains(&positions[other]));
                yielding.extend(crossing.map(|&other| pair(node, other)));
            }
            low = high;
        }
    }
    yielding
}

/// For each node, the first node of the chain that it lines up with.
fn align(grid: &[Vec<usize>], neighbours: &[Vec<usize>], yielding: &FxHashSet<(usize, usize)>) -> Vec<usize> {
    let (mut blocks, mut positions): (Vec<usize>, _) =
        ((0..neighbours.len()).collect(), vec![0; neighbours.len()]);
    let mut sorted: Vec<usize> = Vec::new();
    for layer in grid {
        let mut free_from = 0;
        for (position, &node) in layer.iter().enumerate() {
            positions[node] = position;
            sorted.clone_from(&neighbours[node]);
            sorted.sort_unstable_by_key(|&other| positions[other]);
            let medians =
                sorted.get(sorted.len().saturating_sub(1) / 2..=sorted.len() / 2).unwrap_or_default();
            if let Some(&other) = medians
                .iter()
                .find(|&&other| positions[other] >= free_from && !yielding.contains(&pair(node, other)))
            {
                (blocks[node], free_from) = (blocks[other], positions[other] + 1);
            }
        }
    }
    blocks
}

/// Packs the chains towards the start of their layers, then lets each close up to those beyond it.
fn pack(grid: &[Vec<usize>], blocks: &[usize], gap: impl Fn(usize, usize) -> f64) -> Vec<f64> {
    let (mut beyond, mut waiting) = (vec![Vec::new(); blocks.len()], vec![0; blocks.len()]);
    for pair in grid.iter().flat_map(|layer| layer.windows(2)) {
        beyond[blocks[pair[0]]].push((blocks[pair[1]], gap(pair[0], pair[1])));
        waiting[blocks[pair[1]]] += 1;
    }
    let mut order: Vec<usize> =
        (0..blocks.len()).filter(|&node| blocks[node] == node && waiting[node] == 0).collect();
    let (mut heights, mut done) = (vec![0.0_f64; blocks.len()], 0);
    while let Some(&block) = order.get(done) {
        for &(next, gap) in &beyond[block] {
            heights[next] = heights[next].max(heights[block] + gap);
            waiting[next] -= 1;
            order.extend((waiting[next] == 0).then_some(next));
        }
        done += 1;
    }
    for &block in order.iter().rev() {
        heights[block] = beyond[block]
            .iter()
            .map(|&(next, gap)| heights[next] - gap)
            .reduce(f64::min)
            .unwrap_or(heights[block]);
    }
    blocks.iter().map(|&block| heights[block]).collect()
}
