//! Pairs inclusive splits with their joins.

use netloom_model::Affects;

use super::graph::{Condition, Gate, Graph, Node, Sides};
use crate::omissions::Omissions;

/// Pairing looks at each flow this often at most, which covers as many levels of nesting.
const LOOKS_AT_A_FLOW: usize = 64;

struct Pairing<'g> {
    graph: &'g Graph,
    sides: &'g Sides,
    /// The branch in which each node was last seen.
    owners: Vec<Option<usize>>,
    looks_left: usize,
}

impl Pairing<'_> {
    /// The one flow by which a branch reaches the join, if nothing else enters or leaves the branch.
    fn follow(&mut self, branch: usize, join: usize) -> Option<usize> {
        let (edges, mut open, mut inside, mut last) = (&self.graph.edges, vec![branch], Vec::new(), None);
        while let Some(edge) = open.pop() {
            self.looks_left = self.looks_left.checked_sub(1)?;
            let node = edges[edge].to;
            if node == edges[branch].from || (node == join && last.replace(edge).is_some()) {
                return None;
            }
            if node != join && self.owners[node].replace(branch) != Some(branch) {
                inside.push(node);
                open.extend(&self.sides.outs[node]);
            }
        }
        let mut entries = inside.iter().flat_map(|&node| &self.sides.ins[node]);
        last.filter(|_| entries.all(|&edge| edge == branch || self.owners[edges[edge].from] == Some(branch)))
    }
}

impl Graph {
    /// `implied` marks the splits that are inclusive only by their conditions. Returns whether any split was unfolded.
    pub(super) fn settle_inclusive(&mut self, implied: &[bool], omissions: &mut Omissions) -> bool {
        if self.nodes.iter().all(|node| node.join != Gate::Or && node.split != Gate::Or) {
            return false;
        }
        let (sides, count) = (self.sides(), self.nodes.len());
        // One flow and a default exclude each other.
        for (node, outs) in self
            .nodes
            .iter_mut()
            .zip(&sides.outs)
            .filter(|(node, outs)| node.split == Gate::Or && outs.len() == 2)
        {
            if outs.iter().any(|&edge| self.edges[edge].condition == Condition::Otherwise) {
                node.split = Gate::Xor;
            }
        }
        let mut pairing = Pairing {
            graph: self,
            sides: &sides,
            owners: vec![None; count],
            looks_left: LOOKS_AT_A_FLOW * self.edges.len(),
        };
        let pair = |(split, (outs, join)): (usize, (&Vec<usize>, Option<usize>))| {
            let is_inclusive =
                |join: &Node| join.join == Gate::Or || (join.lenient && implied.get(split) == Some(&true));
            let join = join.filter(|&join| {
                is_inclusive(&self.nodes[join]) && sides.ins[join].len() == outs.len() && outs.len() > 1
            })?;
            Some((join, outs.iter().map(|&branch| pairing.follow(branch, join)).collect::<Option<Vec<_>>>()?))
        };
        let pairs: Vec<_> = sides.outs.iter().zip(self.meeting_points()).enumerate().map(pair).collect();
        let has_lenient = self.nodes.iter().zip(&sides.ins).any(|(node, ins)| node.lenient && ins.len() > 1);
        let forks = (0..count)
            .any(|node| matches!(self.nodes[node].split, Gate::And | Gate::Or) && sides.outs[node].len() > 1);
        for (split, pair) in pairs.into_iter().enumerate() {
            let (gate, outs) = (self.nodes[split].split, &sides.outs[split]);
            if let Some((join, _)) = pair {
                self.nodes[join].join =
                    if matches!(gate, Gate::And | Gate::Or) { Gate::And } else { Gate::Xor };
            }
            if gate != Gate::Or || outs.len() < 2 {
                continue;
            }
            let implied = implied.get(split) == Some(&true);
            if implied
                && pair.is_none()
                && outs.iter().all(|&edge| self.edges[edge].condition != Condition::None)
            {
                omissions.add(
                    "Several conditions could hold at once, and are read as excluding each other, after",
                    Affects::Behaviour,
                    &self.nodes[split].mention(),
                );
                self.nodes[split].split = Gate::Xor;
            } else {
                if implied && pair.is_none() && has_lenient {
                    let opening = "A join may wait only for the branches whose conditions held, and is read as waiting for all, after";
                    omissions.add(opening, Affects::Behaviour, &self.nodes[split].mention());
                }
                self.unfold_inclusive_split(split, outs, pair, implied, omissions);
            }
        }
        for (node, ins) in self.nodes.iter_mut().zip(&sides.ins).filter(|(node, _)| node.join == Gate::Or) {
            if ins.len() > 1 && forks {
                let opening = "These inclusive joins match no one split, and are read as merges:";
                omissions.add(opening, Affects::Behaviour, &node.mention());
            }
            node.join = Gate::Xor;
        }
        self.nodes.len() > count
    }
}
