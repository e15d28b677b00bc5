//! Spells out what a flow graph leaves unsaid, until it has one start and only plain choices and forks.

use netloom_model::{Affects, Point, Trigger};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions;
use super::graph::{Condition, Gate, Graph, Kind, Loop, Node, STEP};
use crate::omissions::Omissions;

/// A loop marker with a maximum up to this becomes that many copies of its task, which every mode then keeps to.
const MAX_UNROLLED_COUNT: u32 = 50;
/// The limit on the product of those maxima along nested calls.
const MAX_NESTED_COPY_COUNT: u32 = 1000;

/// Marks each loop that is not to be unrolled. Outer loops have priority.
pub(super) fn limit_unrolling(graphs: &mut [Graph], called: &FxHashSet<String>) {
    let indices =
        FxHashMap::from_iter(graphs.iter().enumerate().map(|(index, graph)| (graph.id.clone(), index)));
    let mut copy_counts = vec![0; graphs.len()];
    // The graphs that nothing calls are popped first.
    let mut pending = Vec::from_iter((0..graphs.len()).map(|index| (index, 1)));
    pending.sort_by_key(|&(index, _)| !called.contains(&graphs[index].id));
    while let Some((index, outer_count)) = pending.pop() {
        if outer_count <= copy_counts[index] {
            continue;
        }
        copy_counts[index] = outer_count;
        for node in &mut graphs[index].nodes {
            let own_count = node.task.repeats.unwrap_or(1);
            node.keeps_cycle |=
                own_count > MAX_UNROLLED_COUNT || outer_count * own_count > MAX_NESTED_COPY_COUNT;
            let callee = node.task.subprocess.as_ref().and_then(|id| indices.get(id));
            pending.extend(
                callee.map(|&callee| (callee, outer_count * if node.keeps_cycle { 1 } else { own_count })),
            );
        }
    }
}

impl Graph {
    pub(super) fn join_links(&mut self, omissions: &mut Omissions) {
        let sides = self.sides();
        let links =
            || self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.link.clone()?)));
        let catches: FxHashMap<_, _> =
            links().filter(|link| sides.ins[link.0].is_empty()).map(|(node, name)| (name, node)).collect();
        for (throw, name) in links().filter(|link| sides.outs[link.0].is_empty()).collect::<Vec<_>>() {
            match catches.get(&name).filter(|&&catch| catch != throw) {
                Some(&catch) => _ = self.connect(throw, catch),
                None => omissions.add(
                    "These link events lead to none of the same name, and are read as ends:",
                    Affects::Behaviour,
                    &self.nodes[throw].mention(),
                ),
            }
        }
    }

    /// Returns the node that becomes the source place. Start events are alternatives. Without any, all that nothing
    /// leads to starts together.
    pub(super) fn settle_start(&mut self) -> usize {
        let sides = self.sides();
        let all =
            |test: &dyn Fn(usize) -> bool| Vec::from_iter((0..self.nodes.len()).filter(|&node| test(node)));
        let starts = all(&|node| self.nodes[node].kind == Kind::Start);
        let loose = all(&|node| sides.ins[node].is_empty() && self.nodes[node].host.is_none());
        if let [only] = starts[..]
            && (sides.ins[only].len(), sides.outs[only].len(), self.nodes[only].talks) == (0, 1, false)
        {
            self.nodes[only].split = Gate::Race;
            return only;
        }
        if let ([], &[only]) = (&starts[..], &loose[..])
            && self.nodes[only].split == Gate::Race
        {
            return only;
        }
        let forks =
            starts.is_empty() && loose.len() > 1 && !loose.iter().all(|&node| self.nodes[node].instantiates);
        let firsts = if starts.is_empty() { loose } else { starts };
        let beside = |graph: &Self, steps| {
            firsts.iter().filter_map(|&node| graph.beside(node, steps)).min_by_key(|at| at.0)
        };
        let source = self.add(Node::gateway(Gate::Race, "start", "").at(beside(self, -1 - i32::from(forks))));
        let mut last = source;
        if forks {
            last = self.add(Node::gateway(Gate::And, "begin", "").at(beside(self, -1)));
            self.connect(source, last);
        }
        firsts.iter().for_each(|&first| _ = self.connect(last, first));
        source
    }

    /// Makes every path stop at an end event, and lets each exception race all other flows.
    pub(super) fn settle_exits(&mut self) {
        for (node, outs) in self.sides().outs.into_iter().enumerate() {
            let (exceptions, mut normal): (Vec<_>, Vec<_>) =
                outs.into_iter().partition(|&edge| self.edges[edge].condition == Condition::Exception);
            if self.nodes[node].kind == Kind::End {
                if !normal.is_empty() {
                    self.nodes[node].kind = Kind::Event;
                }
            } else if normal.is_empty() {
                normal.push(self.edges.len());
                self.add_end(node);
            }
            if !exceptions.is_empty() {
                let split = std::mem::replace(&mut self.nodes[node].split, Gate::And);
                let [race, exit] =
                    [(&[][..], Gate::Race), (&normal, split)].map(|(outs, gate)| self.exit(node, outs, gate));
                // It heeds conditions as its activity did.
                self.nodes[exit].kind = Kind::Event;
                self.nodes[exit].join = Gate::Xor;
                self.nodes[exit].task.at = self.beside(node, 2);
                self.connect(node, race);
                self.connect(race, exit);
                for edge in exceptions {
                    let name = format!("{} fails", self.nodes[node].task.title());
                    let failure = self.add(Node::new(Kind::Event, "failure", &name).at(self.beside(node, 2)));
                    (self.edges[edge].from, self.edges[edge].condition) = (failure, Condition::None);
                    self.await_event(race, failure);
                }
            }
        }
    }

    /// An event that is no message and no timer is a failure. It happens only when it is reported, and not by chance.
    fn await_event(&mut self, race: usize, event: usize) {
        let is_failure = self.nodes[event].task.trigger.is_none();
        self.nodes[event].task.trigger.get_or_insert(Trigger::Message);
        self.connect(race, event).condition = if is_failure { Condition::Exception } else { Condition::None };
    }

    /// A boundary event races its activity for the token.
    pub(super) fn settle_boundaries(&mut self) {
        let (sides, mut races) = (self.sides(), FxHashMap::default());
        for event in 0..self.nodes.len() {
            let Some(host) = self.nodes[event].host else { continue };
            let race = *races.entry(host).or_insert_with(|| self.door(host, &sides.ins[host], Gate::Race));
            self.await_event(race, event);
        }
    }

    /// Chains `max_count` copies of `node`, each entered while `condition` holds. `entry` is a gateway whose newest edge
    /// leads to `node`, if the condition is tested before the first round too.
    fn unroll_loop(
        &mut self,
        node: usize,
        entry: Option<usize>,
        outs: &[usize],
        condition: &Condition,
        max_count: u32,
    ) {
        if entry.is_some() {
            self.edges.last_mut().expect("the entry has an edge").condition = condition.clone();
        }
        let split = std::mem::replace(&mut self.nodes[node].split, Gate::Xor);
        let exit = self.exit(node, outs, if outs.len() > 1 { split } else { Gate::Xor });
        self.nodes[exit].join = Gate::Xor;
        self.nodes[node].task.repeats = None;
        let mut last = node;
        for _ in 1..max_count {
            let at = self.nodes[last].task.at.map(|Point(x, y)| Point(x, y + 2 * STEP));
            let copy = self.add(self.nodes[node].clone().at(at));
            self.connect(last, copy).condition = condition.clone();
            self.connect(last, exit);
            last = copy;
        }
        entry.into_iter().chain([last]).for_each(|from| _ = self.connect(from, exit));
    }

    pub(super) fn settle_loops(&mut self, omissions: &mut Omissions) {
        let sides = self.sides();
        for node in 0..self.nodes.len() {
            let (loops, mut ins) = (self.nodes[node].loops.take(), sides.ins[node].clone());
            let Node { join, split, .. } = self.nodes[node];
            // Neither the flow back nor a race can pass a join that waits.
            if (loops.is_some() || split == Gate::Race) && join != Gate::Xor && ins.len() > 1 {
                self.door(node, &std::mem::replace(&mut ins, vec![self.edges.len()]), Gate::Xor);
            }
            let Some(Loop { condition, tests_first }) = loops else { continue };
            self.nodes[node].join = Gate::Xor;
            let condition = conditions::kept(&condition, omissions);
            match self.nodes[node].task.repeats {
                Some(max_count) if !self.nodes[node].keeps_cycle && !self.nodes[node].talks => {
                    let entry = tests_first.then(|| self.door(node, &ins, Gate::Xor));
                    self.unroll_loop(node, entry, &sides.outs[node], &condition, max_count);
                    continue;
                }
                Some(_) => {
                    let opening = "Only schedules and simulations keep to the maximum, for a whole case, of the loop at";
                    omissions.add(opening, Affects::Conditions, &self.nodes[node].mention());
                }
                None => {}
            }
            let (tester, again) = if tests_first {
                let again = self.edges.len();
                (self.door(node, &ins, Gate::Xor), again)
            } else {
                (node, self.edges.len())
            };
            self.connect(node, tester);
            self.edges[again].condition = condition;
            self.nodes[node].split = if tests_first { Gate::And } else { Gate::Xor };
            if let [only] = sides.outs[node][..] {
                self.edges[only].from = tester;
            } else {
                let exit = self.exit(node, &sides.outs[node], split);
                self.connect(tester, exit);
            }
        }
    }
}
