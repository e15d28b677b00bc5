//! An inclusive split as choices and forks, in a size that is linear in its branches.
//!
//! The split first chooses whether any conditional branch is taken. If so, it goes through those in turn: it skips one,
//! takes it and goes on, or takes it and stops. No token is left over, so the split may lie in a loop. A paired join
//! gets a token for each branch that is skipped.

use netloom_model::{Affects, Amount};

use super::graph::{Condition, Gate, Graph, Node};
use crate::omissions::Omissions;

/// Each guard repeats those of the later branches, so their total size is quadratic.
const MAX_GUARDED_BRANCHES: usize = 40;

/// The gateways that stand for one flow out of the split.
#[derive(Clone, Copy)]
struct Branch {
    taken: usize,
    /// Before a paired join.
    finished: Option<usize>,
}

/// Joins `guards` by "or". `None` if one is missing.
fn any_guard(guards: &[Option<String>]) -> Option<String> {
    let terms = guards.iter().map(|guard| Some(format!("({})", guard.as_ref()?)));
    Some(terms.collect::<Option<Vec<_>>>()?.join(" || "))
}

/// The chance of one of the subsets of `branch_count` branches, which are equally likely, less `excluded_count`.
fn subset_probability(branch_count: usize, excluded_count: f64) -> Option<Amount> {
    Amount::new(1.0 / (2.0_f64.powi(branch_count.min(64) as i32) - excluded_count))
}

struct SplitBuilder<'g> {
    graph: &'g mut Graph,
    id: String,
}

impl SplitBuilder<'_> {
    fn add_gateway(&mut self, split: Gate) -> usize {
        self.graph.add(Node { join: Gate::Xor, ..Node::gateway(split, &self.id, "") })
    }

    /// Adds one option to the choice at `state`, which gives a token to each of `targets`.
    fn add_option(
        &mut self,
        state: usize,
        condition: Condition,
        probability: Option<Amount>,
        targets: impl IntoIterator<Item = usize>,
    ) {
        let step = self.add_gateway(Gate::And);
        let edge = self.graph.connect(state, step);
        edge.condition = condition;
        edge.probability = probability;
        targets.into_iter().for_each(|target| _ = self.graph.connect(step, target));
    }

    /// Returns the node that takes one or more of `branches`, and with `may_skip_all` and a paired join the one that skips them all.
    fn add_chain(
        &mut self,
        branches: &[Branch],
        guards: &[Option<String>],
        may_skip_all: bool,
    ) -> (usize, Option<usize>) {
        let mut next_state = None;
        let mut skip_rest = None;
        for (index, branch) in branches.iter().enumerate().rev() {
            let state = self.add_gateway(Gate::Race);
            let later_guards = guards[index].as_ref().and_then(|_| any_guard(&guards[index + 1..]));
            let guard = |negation: &str| match (&guards[index], &later_guards) {
                (Some(own), Some(later)) if later.is_empty() => Condition::Rhai(own.clone()),
                (Some(own), Some(later)) => Condition::Rhai(format!("({own}) && {negation}({later})")),
                _ => Condition::None,
            };
            let left_count = branches.len() - index;
            let probability = subset_probability(left_count, 1.0).filter(|_| left_count > 2);
            self.add_option(state, guard("!"), probability, [branch.taken].into_iter().chain(skip_rest));
            if let Some(next_state) = next_state {
                self.add_option(state, guard(""), None, [branch.taken, next_state]);
                self.add_option(
                    state,
                    Condition::Otherwise,
                    None,
                    branch.finished.into_iter().chain([next_state]),
                );
            }
            next_state = Some(state);
            skip_rest = branch.finished.filter(|_| index > 0 || may_skip_all).map(|finished| {
                let skip = self.add_gateway(Gate::And);
                [finished]
                    .into_iter()
                    .chain(skip_rest)
                    .for_each(|target| _ = self.graph.connect(skip, target));
                skip
            });
        }
        (next_state.expect("an inclusive split has a conditional branch"), skip_rest)
    }
}

impl Graph {
    /// Replaces the flows `outs` of `split`. `pair` is its join, with the flow by which each branch reaches that. A split
    /// `is_implied` if it is an activity with conditional flows, where an unconditional flow does not rule out the default.
    pub(super) fn unfold_inclusive_split(
        &mut self,
        split: usize,
        outs: &[usize],
        pair: Option<(usize, Vec<usize>)>,
        is_implied: bool,
        omissions: &mut Omissions,
    ) {
        // Where no flow has a condition, the diagram has just left them unsaid.
        let has_conditions = is_implied || outs.iter().any(|&edge| self.edges[edge].condition.is_test());
        let mention = self.nodes[split].mention();
        let mut builder = SplitBuilder { id: self.nodes[split].task.id.clone(), graph: self };
        let mut unconditional = Vec::new();
        let mut conditional = Vec::new();
        let mut guards = Vec::new();
        let mut default = None;
        for (index, &edge) in outs.iter().enumerate() {
            let taken = builder.add_gateway(Gate::Xor);
            builder.graph.edges[edge].from = taken;
            let finished = pair.as_ref().map(|(join, last_edges)| {
                let finished = builder.add_gateway(Gate::Xor);
                builder.graph.edges[last_edges[index]].to = finished;
                builder.graph.connect(finished, *join);
                finished
            });
            let branch = Branch { taken, finished };
            match std::mem::take(&mut builder.graph.edges[edge].condition) {
                Condition::None if has_conditions => unconditional.push(taken),
                Condition::Otherwise if default.is_none() => default = Some(branch),
                condition => {
                    conditional.push(branch);
                    guards.push(if let Condition::Rhai(guard) = condition { Some(guard) } else { None });
                }
            }
        }
        if guards.len() > MAX_GUARDED_BRANCHES && guards.iter().any(Option::is_some) {
            omissions.add("Too many conditions to keep as guards follow", Affects::Conditions, &mention);
            guards.fill(None);
        }
        let may_skip_all = default.is_some() || !unconditional.is_empty();
        let (first_state, skip_all) = builder.add_chain(&conditional, &guards, may_skip_all);
        if !may_skip_all {
            builder.graph.connect(split, first_state);
            return;
        }
        let entry = builder.add_gateway(Gate::Race);
        builder.graph.connect(split, entry);
        let skipped_default = default.and_then(|branch| branch.finished);
        let mut fallback = default.map(|branch| branch.taken);
        if let Some(dead_branch) = fallback.filter(|_| !is_implied && !unconditional.is_empty()) {
            omissions.add(
                "A flow without a condition is always taken, so the default never is, at",
                Affects::Nothing,
                &mention,
            );
            builder.add_option(entry, Condition::Never, None, [dead_branch]);
            fallback = skipped_default;
        }
        let with_unconditional =
            |targets: [Option<usize>; 2]| unconditional.iter().copied().chain(targets.into_iter().flatten());
        let any_holds = any_guard(&guards).map_or(Condition::None, Condition::Rhai);
        builder.add_option(entry, any_holds, None, with_unconditional([Some(first_state), skipped_default]));
        let probability = subset_probability(conditional.len(), 0.0).filter(|_| conditional.len() > 1);
        builder.add_option(
            entry,
            Condition::Otherwise,
            probability,
            with_unconditional([skip_all, fallback]),
        );
    }
}
