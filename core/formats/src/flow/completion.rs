//! One sink for a process with many ends.
//!
//! Ends that exclude each other share the sink. For those that parallel branches reach, a last step waits for all, and
//! a choice that puts an end out of reach marks it as done (Kiepuszewski, ter Hofstede and van der Aalst, 2003). For
//! free choices this is sound just if every run finishes and reaches no end twice.

use netloom_model::{Affects, Point, Problem, limits};
use rustc_hash::FxHashMap;

use super::graph::{Gate, Graph, Kind, Node, Sides};
use crate::omissions::Omissions;

impl Graph {
    /// Returns the node that becomes the sink place.
    pub(super) fn complete(&mut self, omissions: &mut Omissions) -> Result<usize, Problem> {
        let ends = Vec::from_iter((0..self.nodes.len()).filter(|&node| self.nodes[node].kind == Kind::End));
        self.list_aborts(omissions);
        if let [only] = ends[..]
            && !self.nodes[only].talks
            && (self.nodes[only].join == Gate::Xor || self.sides().ins[only].len() < 2)
        {
            self.nodes[only].split = Gate::Race;
            return Ok(only);
        }
        let parallel = self.past_open_forks();
        let (sides, rightmost) =
            (self.sides(), ends.iter().filter_map(|&end| self.beside(end, 1)).max_by_key(|at| at.0));
        let (mut roots, mut groups) = (FxHashMap::default(), Vec::new());
        let mut tops = vec![None; self.nodes.len()];
        for &end in ends.iter().filter(|&&end| parallel[end]) {
            let name = match &*self.nodes[end].task.name {
                "" => String::new(),
                end_name => format!("{end_name} reached"),
            };
            let group = *roots.entry(self.thread_of(end, &sides, &mut tops)).or_insert_with(|| {
                *groups.push_mut(self.add(Node::gateway(Gate::Race, "ended", &name).at(self.beside(end, 1))))
            });
            self.connect(end, group);
        }
        let added = self.mark_unreachable(&groups, &parallel)?;
        let races =
            (0..sides.outs.len()).filter(|&node| parallel[node] && self.nodes[node].split == Gate::Race);
        if added
            && races.flat_map(|race| &sides.outs[race]).any(|&edge| self.nodes[self.edges[edge].to].talks)
        {
            let sentence = "Messages decide which of several parallel ends are reached, which Netloom cannot follow exactly.";
            omissions.note(sentence, Affects::Behaviour);
        }
        let beyond = |steps| rightmost.map(|Point(x, y)| Point(x + steps * super::graph::STEP, y));
        let sink =
            self.add(Node::gateway(Gate::Race, "end", "").at(beyond(if groups.is_empty() { 0 } else { 2 })));
        ends.iter().filter(|&&end| !parallel[end]).for_each(|&end| _ = self.connect(end, sink));
        if !groups.is_empty() {
            let last = self.add(Node::gateway(Gate::And, "finish", "All branches have ended").at(beyond(1)));
            groups.iter().for_each(|&group| _ = self.connect(group, last));
            self.connect(last, sink);
        }
        Ok(sink)
    }

    fn forks(&self, node: usize, sides: &Sides) -> bool {
        self.nodes[node].split == Gate::And && sides.outs[node].len() > 1
    }

    /// Stopping the process changes nothing where every fork on the way has been joined.
    fn list_aborts(&self, omissions: &mut Omissions) {
        if !self.nodes.iter().any(|node| node.aborts) {
            return;
        }
        let (sides, meeting) = (self.sides(), self.meeting_points());
        let is_joined = |fork: usize| {
            meeting[fork].is_some_and(|join| {
                self.nodes[join].join == Gate::And && sides.ins[join].len() >= sides.outs[fork].len()
            })
        };
        let marked = self.downstream(
            (0..self.nodes.len()).filter(|&node| self.forks(node, &sides) && !is_joined(node)).collect(),
        );
        for (end, _) in self
            .nodes
            .iter()
            .zip(marked)
            .filter(|(node, marked)| node.aborts && node.kind == Kind::End && *marked)
        {
            let opening = "These ends stop the branches that run beside them, and are read as plain ends:";
            omissions.add(opening, Affects::Behaviour, &end.mention());
        }
    }

    /// Marks the forks whose branches need not meet again, and all that follows them.
    fn past_open_forks(&mut self) -> Vec<bool> {
        let sides = self.sides();
        let mut open = Vec::from_iter((0..self.nodes.len()).filter(|&node| self.forks(node, &sides)));
        if !open.is_empty() {
            let meeting = self.meeting_points();
            open.retain(|&fork| meeting[fork].is_none());
        }
        // A token must enter the marked part once, so a join in front of it stays outside.
        for &fork in &open {
            if self.nodes[fork].join == Gate::And && sides.ins[fork].len() > 1 {
                self.door(fork, &sides.ins[fork], Gate::And);
            }
        }
        self.downstream(open)
    }

    fn downstream(&self, mut open: Vec<usize>) -> Vec<bool> {
        let (outs, mut marked) = (self.sides().outs, vec![false; self.nodes.len()]);
        while let Some(node) = open.pop() {
            if !std::mem::replace(&mut marked[node], true) {
                open.extend(outs[node].iter().map(|&edge| self.edges[edge].to));
            }
        }
        marked
    }

    /// The node from which only choices lead to this end. Ends that share it exclude each other.
    fn thread_of(&self, end: usize, sides: &Sides, tops: &mut [Option<usize>]) -> usize {
        let (mut path, mut node) = (Vec::new(), end);
        let top = loop {
            if let Some(known) = tops[node] {
                break known;
            }
            tops[*path.push_mut(node)] = Some(node);
            match sides.ins[node][..] {
                [edge] if !self.forks(self.edges[edge].from, sides) => node = self.edges[edge].from,
                _ => break node,
            }
        };
        path.into_iter().for_each(|node| tops[node] = Some(top));
        top
    }

    /// Gives a token to each group of ends wherever it goes out of reach. Returns whether it ever does.
    fn mark_unreachable(&mut self, groups: &[usize], parallel: &[bool]) -> Result<bool, Problem> {
        let (sides, inside) = (self.sides(), |node: usize| parallel.get(node) == Some(&true));
        let decides = |edge: &usize| {
            let super::Edge { from, to, .. } = self.edges[*edge];
            inside(to) && !(inside(from) && (self.forks(from, &sides) || sides.outs[from].len() == 1))
        };
        let (choices, mut total): (Vec<_>, _) = ((0..self.edges.len()).filter(decides).collect(), 0);
        // With one way in and no choice after it, every end is reached.
        if choices.len() < 2 {
            return Ok(false);
        }
        let mut missed = vec![Vec::new(); choices.len()];
        for chunk in groups.chunks(u128::BITS as usize) {
            let mut reach = vec![0_u128; self.nodes.len()];
            let mut open: std::collections::VecDeque<_> =
                chunk.iter().zip(0..).map(|(&group, bit)| (group, 1 << bit)).collect();
            while let Some((node, bits)) = open.pop_front() {
                if bits & !reach[node] != 0 {
                    reach[node] |= bits;
                    open.extend(sides.ins[node].iter().map(|&edge| (self.edges[edge].from, reach[node])));
                }
            }
            for (edge, missed) in choices.iter().map(|&edge| &self.edges[edge]).zip(&mut missed) {
                let lost = if inside(edge.from) { reach[edge.from] } else { u128::MAX } & !reach[edge.to];
                total -= missed.len();
                missed.extend(
                    chunk.iter().zip(0..).filter(|(_, bit)| lost >> bit & 1 == 1).map(|pair| *pair.0),
                );
                total += missed.len();
                if total > limits::NODES {
                    let cause = format!(
                        "With its parallel ends joined, the net has more than {} arcs, the limit.",
                        limits::NODES
                    );
                    return Err(Problem::new(cause, "Join the parallel branches before they end."));
                }
            }
        }
        for (edge, missed) in choices.into_iter().zip(missed).filter(|pair| !pair.1.is_empty()) {
            let mut giver = self.edges[edge].to;
            let Node { split, .. } = &mut self.nodes[giver];
            if sides.ins[giver].len() == 1
                && *split != Gate::Race
                && (*split == Gate::And || sides.outs[giver].len() == 1)
            {
                *split = Gate::And;
            } else {
                let (next, at) = (giver, self.beside(giver, -1));
                giver = self.add(Node::gateway(Gate::And, "gate", "").at(at));
                self.edges[edge].to = giver;
                self.connect(giver, next);
            }
            missed.into_iter().for_each(|group| _ = self.connect(giver, group));
        }
        Ok(total > 0)
    }
}
