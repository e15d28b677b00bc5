//! What nodes, places and transitions are called in a sentence.

use netloom_net::{Lack, PlaceId, TransitionId};

use crate::{
    Document, Flat, Join, Node, Origin, Side, Split, Spot, Stage, Task, Wiring, Workflow, count, list, quoted,
};

const LONGEST_PLACE_NAME: usize = 60;
/// How many nodes away a name may lie and still describe one that has none.
const NEAR: usize = 6;

impl Workflow {
    /// A node's name. A place without one is described by the tasks beside it.
    pub fn describe(&self, wiring: &Wiring, node: Node) -> String {
        self.describe_with(wiring, node, str::to_owned)
    }

    /// As [`Self::describe`], for use in a sentence: the user's own words are [`quoted`].
    pub fn mention(&self, wiring: &Wiring, node: Node) -> String {
        self.describe_with(wiring, node, quoted)
    }

    fn describe_with(&self, wiring: &Wiring, node: Node, show: fn(&str) -> String) -> String {
        let place = match node {
            Node::Task(index) if self.tasks[index].silent && self.tasks[index].name.is_empty() => {
                return self.describe_gateway(wiring, index, show);
            }
            Node::Task(index) => return show(self.tasks[index].title()),
            Node::Place(index) => &self.places[index],
        };
        // Mining tools name a place by the sets of tasks around it, which no sentence can carry.
        if (1..=LONGEST_PLACE_NAME).contains(&place.name.chars().count()) {
            return show(&place.name);
        }
        let name = |(_, task): (usize, Node)| self.describe_with(wiring, task, show);
        match (wiring.incoming(node).next().map(name), wiring.outgoing(node).next().map(name)) {
            (Some(_), Some(after)) if wiring.incoming(node).nth(1).is_some() => {
                format!("the place before {after}")
            }
            (Some(before), Some(_)) if wiring.outgoing(node).nth(1).is_some() => {
                format!("the place after {before}")
            }
            (Some(before), Some(after)) => format!("the place between {before} and {after}"),
            (Some(before), None) => format!("the place after {before}"),
            (None, Some(after)) => format!("the place before {after}"),
            (None, None) => "a loose place".into(),
        }
    }

    /// A silent task without a name goes by the nearest name before it or, if it only joins, after it.
    fn describe_gateway(&self, wiring: &Wiring, index: usize, show: fn(&str) -> String) -> String {
        let task = &self.tasks[index];
        let (what, mut looks_back) = match (task.join, task.split) {
            (_, Split::Xor | Split::AndOr) => ("choice", true),
            (_, Split::And) => ("parallel split", true),
            (Join::And, _) => ("parallel join", false),
            (Join::Xor, _) => ("merge", false),
            _ => ("step", true),
        };
        for first_try in [true, false, false] {
            let mut node = Some(Node::Task(index));
            for _ in 0..NEAR {
                node = node
                    .and_then(|node| {
                        if looks_back { wiring.incoming(node).next() } else { wiring.outgoing(node).next() }
                    })
                    .map(|step| step.1);
                let name = match node {
                    // "The choice after" a named choice would be taken for that one.
                    Some(Node::Task(other))
                        if first_try
                            && what == "choice"
                            && self.tasks[other].silent
                            && self.tasks[other].split == task.split =>
                    {
                        break;
                    }
                    Some(Node::Task(other)) => &self.tasks[other].name,
                    Some(Node::Place(other)) => &self.places[other].name,
                    None => break,
                };
                if !name.is_empty() {
                    return format!(
                        "the {what} {} {}",
                        if looks_back { "after" } else { "before" },
                        show(name)
                    );
                }
            }
            looks_back = !looks_back;
        }
        show(&task.id)
    }

    /// The name of the branch that an arc of a split or join belongs to.
    pub fn describe_branch(&self, wiring: &Wiring, arc: usize) -> String {
        let link = wiring.links[arc];
        let (place, name) = (Node::Place(link.place), &self.places[link.place].name);
        let beyond: Vec<_> = match link.side {
            Side::Output => wiring.outgoing(place).take(2).collect(),
            _ => wiring.incoming(place).take(2).collect(),
        };
        // Names such as "p7" tell less than the task beyond them.
        let telling = !name.trim_start_matches(['p', 'P']).chars().all(|letter| letter.is_ascii_digit());
        match beyond[..] {
            [(_, task)] if !telling => self.describe(wiring, task),
            _ => self.describe(wiring, place),
        }
    }
}

impl Document {
    pub fn workflow_at(&self, flat: &Flat, instance: usize) -> &Workflow {
        &self.workflows[flat.instances[instance].workflow]
    }

    /// # Panics
    /// If the spot is a place.
    pub fn task_at(&self, flat: &Flat, spot: Spot) -> &Task {
        let Node::Task(index) = spot.node else { panic!("a place was taken for a task") };
        &self.workflow_at(flat, spot.instance).tasks[index]
    }

    /// The task that a transition shows in an event log and in PNML. `None` if the transition only routes tokens.
    pub fn logged_task(&self, flat: &Flat, origin: &Origin) -> Option<&Task> {
        let is_routing = origin.stage == Stage::End || flat.calls.contains_key(&origin.task);
        Some(self.task_at(flat, origin.task)).filter(|task| !is_routing && !task.silent)
    }

    pub fn mention(&self, flat: &Flat, spot: Spot) -> String {
        self.workflow_at(flat, spot.instance).mention(flat.wiring(spot.instance), spot.node)
    }

    /// One sentence for each subprocess that counts as a single step.
    pub fn describe_unexpanded(&self, flat: &Flat) -> Vec<String> {
        let sentences = flat.unexpanded.iter().map(|entry| {
            let reason =
                if entry.faults.is_some() { "is not a workflow net" } else { "is not in this document" };
            format!("The subprocess {} {reason}, and counts as one step.", self.mention(flat, entry.task))
        });
        let mut seen = rustc_hash::FxHashSet::default();
        sentences.filter(|sentence| seen.insert(sentence.clone())).collect()
    }

    /// What any result about `flat` does not cover: what was left out of the imported file, and missing subprocesses.
    pub fn list_warnings(&self, flat: &Flat) -> Vec<String> {
        self.omissions
            .iter()
            .map(|omission| omission.text.clone())
            .chain(self.describe_unexpanded(flat))
            .collect()
    }

    pub fn mention_place(&self, flat: &Flat, place: PlaceId) -> String {
        self.mention(flat, flat.places[place.index()])
    }

    /// The name of the task that a transition belongs to.
    pub fn mention_task(&self, flat: &Flat, transition: TransitionId) -> String {
        self.mention(flat, flat.transitions[transition.index()].task)
    }

    /// What a transition waits for: "a token in “ready” and no token in “busy”".
    pub fn mention_lacks(&self, flat: &Flat, lacks: impl IntoIterator<Item = Lack>) -> String {
        list(lacks.into_iter().map(|lack| {
            let (amount, place) = match lack {
                Lack::Tokens { place, needed: 1 } => ("a token".into(), place),
                Lack::Tokens { place, needed } => (count(needed, "token"), place),
                Lack::Inhibited { place, limit: 1 } => ("no token".into(), place),
                Lack::Inhibited { place, limit } => {
                    (format!("fewer than {}", count(limit.into(), "token")), place)
                }
            };
            format!("{amount} in {}", self.mention_place(flat, place))
        }))
    }

    /// The task's name, with the branch taken where there is a choice: "Assess (to Pay)".
    pub fn step_name(&self, flat: &Flat, transition: TransitionId) -> String {
        let origin = &flat.transitions[transition.index()];
        let task = self.task_at(flat, origin.task);
        let chooses = matches!(task.split, Split::Xor | Split::AndOr)
            && flat.wiring(origin.task.instance).outgoing(origin.task.node).count() > 1;
        let title = self
            .workflow_at(flat, origin.task.instance)
            .describe(flat.wiring(origin.task.instance), origin.task.node);
        match origin.stage {
            Stage::Begin => format!("{title} begins"),
            _ if chooses => format!("{title} (to {})", self.branch_names(flat, transition, Side::Output)),
            Stage::End => format!("{title} ends"),
            Stage::Whole => title,
        }
    }

    /// What tells a transition from the others of its task: "Pay", or "from Collect".
    pub fn choice_name(&self, flat: &Flat, transition: TransitionId) -> String {
        let origin = &flat.transitions[transition.index()];
        let merges = self.task_at(flat, origin.task).join == Join::Xor
            && flat.wiring(origin.task.instance).incoming(origin.task.node).count() > 1;
        if origin.stage == Stage::Begin || (origin.stage == Stage::Whole && merges) {
            format!("from {}", self.branch_names(flat, transition, Side::Input))
        } else {
            self.branch_names(flat, transition, Side::Output)
        }
    }

    /// The branches that a transition takes from, or gives to.
    pub fn branch_names(&self, flat: &Flat, transition: TransitionId, side: Side) -> String {
        let origin = &flat.transitions[transition.index()];
        let (workflow, wiring) =
            (self.workflow_at(flat, origin.task.instance), flat.wiring(origin.task.instance));
        let arcs = origin.arcs.iter().filter(|&&arc| wiring.links[arc].side == side);
        list(arcs.map(|&arc| workflow.describe_branch(wiring, arc)))
    }
}
