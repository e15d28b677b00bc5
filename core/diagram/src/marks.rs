//! What a run, a verdict or a selection adds to a drawing.

use std::collections::{BTreeMap, BTreeSet};

use netloom_model::{Node, Repair, Workflow};
use netloom_protocol::{Highlight, Mark, Reason, Tone};
use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// Tokens in places and inside tasks. Without it, the workflow's own marking shows.
    pub tokens: Option<BTreeMap<Node, u64>>,
    /// The colour of a node's tokens, where it is not the usual one.
    pub token_tones: BTreeMap<Node, Tone>,
    /// Empty places whose token is missed.
    pub wanted: BTreeSet<Node>,
    pub locked: BTreeSet<Node>,
    pub nodes: BTreeMap<Node, Tone>,
    pub arcs: BTreeMap<usize, Tone>,
    /// Whether places without a name show their ids, by which tables and graphs call them.
    pub place_ids: bool,
    /// A few words beside a node.
    pub callouts: BTreeMap<Node, (String, Tone)>,
}

impl Marks {
    /// Adds a callout, unless there are so many already that they would bury the net.
    pub fn call_out(&mut self, node: Node, words: &str, tone: Tone) {
        const MOST: usize = 8;
        if self.callouts.len() < MOST {
            self.callouts.insert(node, (words.into(), tone));
        }
    }

    /// Shows runs of tokens, each with its case and its count. With `several` cases it says which are where, and
    /// pales all but the `current` one.
    pub fn show_cases(
        &mut self,
        runs: impl Iterator<Item = (u32, Node, u32)>,
        several: bool,
        current: Option<u32>,
    ) {
        let (mut tokens, mut cases) = (BTreeMap::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for (case, node, count) in runs {
            *tokens.entry(node).or_default() += u64::from(count);
            cases.entry(node).or_default().insert(case);
        }
        self.tokens = Some(tokens);
        for (node, cases) in cases.into_iter().filter(|_| several) {
            let tone = if current.is_none_or(|current| cases.contains(&current)) {
                Tone::Active
            } else {
                Tone::Faded
            };
            let words = match cases.len() {
                ..=3 => format!("case {}", Vec::from_iter(cases.iter().map(ToString::to_string)).join(", ")),
                many => netloom_model::count(many as u64, "case"),
            };
            self.token_tones.insert(node, tone);
            self.call_out(node, &words, tone);
        }
    }

    /// Hides tokens that are still on their way to a node.
    pub fn take_tokens(&mut self, node: Node, count: u32) {
        let Some(tokens) = &mut self.tokens else { return };
        match tokens.remove(&node).map(|held| held.saturating_sub(count.into())) {
            Some(left @ 1..) => _ = tokens.insert(node, left),
            _ => _ = self.callouts.remove(&node),
        }
    }

    /// For sending from the worker to the page.
    pub fn list(&self) -> Vec<Mark> {
        let tone = |node| self.token_tones.get(node).copied().unwrap_or_default();
        (self.tokens.iter().map(|_| Mark::Playing))
            .chain(self.tokens.iter().flatten().map(|(node, &count)| Mark::Tokens(*node, count, tone(node))))
            .chain(self.place_ids.then_some(Mark::PlaceIds))
            .chain(self.locked.iter().map(|&node| Mark::Locked(node)))
            .chain(self.wanted.iter().map(|&node| Mark::Wanted(node)))
            .chain(self.nodes.iter().map(|(&node, &tone)| Mark::Node(node, tone)))
            .chain(self.arcs.iter().map(|(&arc, &tone)| Mark::Arc(arc, tone)))
            .chain(
                self.callouts.iter().map(|(&node, (words, tone))| Mark::Callout(node, words.clone(), *tone)),
            )
            .collect()
    }

    pub fn add(&mut self, mark: &Mark) {
        match *mark {
            Mark::Playing => self.tokens = Some(BTreeMap::new()),
            Mark::Tokens(node, count, tone) => {
                self.tokens.get_or_insert_default().insert(node, count);
                self.token_tones.insert(node, tone);
            }
            Mark::Locked(node) => _ = self.locked.insert(node),
            Mark::PlaceIds => self.place_ids = true,
            Mark::Wanted(node) => _ = self.wanted.insert(node),
            Mark::Node(node, tone) => _ = self.nodes.insert(node, tone),
            Mark::Arc(arc, tone) => _ = self.arcs.insert(arc, tone),
            Mark::Callout(node, ref words, tone) => self.call_out(node, words, tone),
        }
    }

    /// Marks what a repair has changed in this workflow.
    pub fn show_repair(&mut self, workflow: &Workflow, repair: &Repair) {
        if repair.workflow == workflow.id {
            let touched = repair.mend.touches();
            for node in touched.iter().filter_map(|id| workflow.find(id)) {
                self.nodes.insert(node, Tone::Good);
            }
            if let Some(arc) = workflow.arcs.iter().position(|arc| touched == [&arc.from, &arc.to]) {
                self.arcs.insert(arc, Tone::Good);
            }
        }
    }

    /// Marks those of a report's elements that lie in this workflow. Faults of shape get quiet marks, since a
    /// net that is being drawn has them all the time.
    pub fn highlight(&mut self, workflow: &Workflow, highlights: &[Highlight]) {
        let mut own =
            highlights.iter().filter(|highlight| highlight.element.workflow == workflow.id).peekable();
        let nodes: FxHashMap<_, _> = own
            .peek()
            .into_iter()
            .flat_map(|_| workflow.nodes())
            .map(|node| (workflow.id_of(node), node))
            .collect();
        for (node, reason) in
            own.filter_map(|highlight| Some((*nodes.get(&*highlight.element.id)?, highlight.reason)))
        {
            let (halo, words, tone) = match reason {
                Reason::Dead => (true, "", Tone::Faded),
                Reason::Cause => (true, "", Tone::Bad),
                Reason::NoReturn => (true, "no way back", Tone::Bad),
                Reason::Missing => (false, "", Tone::Bad),
                Reason::Stuck => (false, "stuck here", Tone::Bad),
                Reason::LeftOver => (true, "left over", Tone::Warn),
                Reason::PilesUp => (true, "piles up", Tone::Warn),
                Reason::Within => (true, "fault inside", Tone::Warn),
                Reason::NoWayIn => (false, "no way in", Tone::Faded),
                Reason::Loose => (false, "not connected", Tone::Faded),
                Reason::NoWayOut => (false, "no way out", Tone::Faded),
                Reason::Member => (true, "", Tone::Good),
                Reason::OffPath => (true, "", Tone::Faded),
            };
            if halo {
                self.nodes.insert(node, tone);
            }
            if !words.is_empty() {
                self.call_out(node, words, tone);
            }
            if reason == Reason::Missing {
                self.wanted.insert(node);
            }
            if matches!(reason, Reason::Stuck | Reason::LeftOver | Reason::PilesUp) {
                self.token_tones.insert(node, tone);
            }
        }
    }
}
