//! Ranks, and the stand-in nodes that carry long edges across layers.

/// Long edges get this many stand-ins for each node and edge, all told. Any beyond that run straight.
const STAND_INS_EACH: usize = 8;

/// A graph in which every edge joins neighbouring layers. The real nodes come first.
pub struct Layers {
    pub real: usize,
    pub ranks: Vec<usize>,
    /// Each layer's nodes, from the top.
    pub nodes: Vec<Vec<usize>>,
    /// For each node, its neighbours in the layer before, and in the layer after.
    pub before: Vec<Vec<usize>>,
    pub after: Vec<Vec<usize>>,
    /// For each edge that has stand-ins, the nodes that it passes, both ends included.
    pub paths: Vec<Vec<usize>>,
}

impl Layers {
    pub fn new(count: usize, edges: &[(usize, usize)]) -> Self {
        let ranks = rank(count, edges);
        let empty = vec![Vec::new(); count];
        let mut layers = Self {
            real: count,
            ranks,
            nodes: Vec::new(),
            before: empty.clone(),
            after: empty,
            paths: Vec::new(),
        };
        let span = |layers: &Self, (from, to): (usize, usize)| layers.ranks[from].abs_diff(layers.ranks[to]);
        let mut spans: Vec<_> = edges.iter().map(|&edge| span(&layers, edge)).collect();
        spans.sort_unstable();
        let mut allowance = 10_000 + STAND_INS_EACH * (count + edges.len());
        let too_long = spans
            .into_iter()
            .find(|&span| allowance.checked_sub(span).map(|left| allowance = left).is_none());
        for &edge in edges {
            let carried = (1..too_long.unwrap_or(usize::MAX).max(2)).contains(&span(&layers, edge));
            let path = if carried { layers.carry(edge) } else { Vec::new() };
            layers.paths.push(path);
        }
        layers.fill();
        layers
    }

    fn carry(&mut self, (from, to): (usize, usize)) -> Vec<usize> {
        let backward = self.ranks[from] > self.ranks[to];
        let (left, right) = if backward { (to, from) } else { (from, to) };
        let mut path = vec![left];
        for rank in self.ranks[left] + 1..self.ranks[right] {
            path.push(self.ranks.len());
            self.ranks.push(rank);
        }
        path.push(right);
        self.before.resize(self.ranks.len(), Vec::new());
        self.after.resize(self.ranks.len(), Vec::new());
        for pair in path.windows(2) {
            // An edge that goes back starts out on top, so that loops arch over the flow and clear its labels.
            let position = if backward { 0 } else { self.after[pair[0]].len() };
            self.after[pair[0]].insert(position, pair[1]);
            self.before[pair[1]].push(pair[0]);
        }
        if backward {
            path.reverse();
        }
        path
    }

    /// Fills the layers depth first, which draws a tree, and most nested blocks, without a crossing.
    fn fill(&mut self) {
        self.nodes = vec![Vec::new(); self.ranks.iter().max().map_or(0, |rank| rank + 1)];
        let mut seen = vec![false; self.ranks.len()];
        let mut stack: Vec<_> = (0..self.real).rev().filter(|&node| self.before[node].is_empty()).collect();
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut seen[node], true) {
                self.nodes[self.ranks[node]].push(node);
                stack.extend(self.after[node].iter().rev());
            }
        }
    }
}

/// The nodes as a search from the sources finishes them. One that only leads back to an earlier node finishes
/// just before that node, so that it lies on the way back and not beyond the end of its loop.
fn finishing_order(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let (mut next, mut entries) = (vec![Vec::new(); count], vec![0; count]);
    for &(from, to) in edges {
        next[from].push(to);
        entries[to] += 1;
    }
    let (mut seen, mut left) = (vec![false; count], vec![false; count]);
    let (mut finished, mut returning) = (Vec::with_capacity(count), vec![Vec::new(); count]);
    for root in (0..count).filter(|&node| entries[node] == 0).chain(0..count) {
        let mut stack = if std::mem::replace(&mut seen[root], true) { Vec::new() } else { vec![(root, 0)] };
        while let Some((node, tried)) = stack.pop() {
            if let Some(&child) = next[node].get(tried) {
                stack.push((node, tried + 1));
                if !std::mem::replace(&mut seen[child], true) {
                    stack.push((child, 0));
                }
                continue;
            }
            left[node] = true;
            match (&next[node][..], stack.last()) {
                (&[back], Some(&(parent, _))) if entries[node] == 1 && !left[back] && back != parent => {
                    returning[back].push(node)
                }
                _ => finished.extend(returning[node].drain(..).chain([node])),
            }
        }
    }
    finished
}

/// Each node's layer. Edges that close a cycle point backwards.
fn rank(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let finished = finishing_order(count, edges);
    let mut finish = vec![0; count];
    finished.iter().enumerate().for_each(|(time, &node)| finish[node] = time);
    // Every edge, turned if need be, runs from a node that finished later to one that finished earlier.
    let (mut later, mut inputs) = (vec![Vec::new(); count], vec![0; count]);
    for &(from, to) in edges.iter().filter(|(from, to)| from != to) {
        let (left, right) = if finish[from] > finish[to] { (from, to) } else { (to, from) };
        later[left].push(right);
        inputs[right] += 1;
    }
    let mut ranks = vec![0; count];
    for &node in finished.iter().rev() {
        later[node].iter().for_each(|&right| ranks[right] = ranks[right].max(ranks[node] + 1));
    }
    // A node with more edges out than in shortens them by moving up to its nearest successor.
    for &node in finished.iter().filter(|&&node| later[node].len() > inputs[node]) {
        ranks[node] = later[node].iter().map(|&right| ranks[right] - 1).min().unwrap_or(0);
    }
    ranks
}
