//! Repairs: single changes near the fault, each tried on a copy of the document and kept only if that is sound.

use std::collections::{BTreeSet, VecDeque};

use netloom_analysis::soundness::{Plan, Soundness, SoundnessCheck, Witness};
use netloom_analysis::{Budget, Holds, Search};
use netloom_model::{ArcKind, Document, Join, Link, Mend, Node, Repair, Side, Split, Wiring, Workflow, list};
use netloom_net::{Marking, TransitionId};
use netloom_protocol::Reason;

use crate::describe::Subject;
use crate::work::{Work, done, searching};

const MOST_OFFERED: usize = 3;
/// Tries stop when they have covered this many nodes in all, so a large net gets fewer.
const NODES_TRIED: usize = 1_500_000;
/// New arcs are tried between this many of the nodes nearest to the fault.
const NEAREST: usize = 120;
/// A check advances in turns of this much work. Most end within the first few; all the later ones together are
/// limited, and a try that needs more than its share of those, or of memory, is passed over.
const TURN: u64 = 300_000;
const FREE_TURNS: usize = 3;
const MOST_TURNS: usize = 20;
const LONG_TURNS: usize = 200;
const TRY_BUDGET: Budget = Budget { bytes: 32 << 20 };

pub fn search(subject: &Subject) -> Work<Vec<Repair>> {
    let Ok(ends) = subject.ends_to_check() else { return done(Vec::new()) };
    let check = SoundnessCheck::new(subject.flat.net.clone(), ends, subject.budget(), Plan::Best);
    searching(
        check,
        |subject, found| if found.is_sound() == Holds::No { candidates(subject, &found) } else { Vec::new() },
    )
    .then(|_, candidates| try_each(candidates))
}

/// A change, after its kind and its distance from the fault. The lesser is tried first.
type Candidate = (u8, u32, usize, Mend);

fn try_each(candidates: Vec<Candidate>) -> Work<Vec<Repair>> {
    let (mut candidates, mut offered, mut tried) =
        (VecDeque::from(candidates), Vec::<(u8, Repair)>::new(), 0);
    let mut trying: Option<(u8, Repair, SoundnessCheck)> = None;
    let mut turns = 0;
    Work::new(move |subject, _, _| {
        if let Some((kind, repair, check)) = &mut trying {
            turns += 1;
            tried += if turns > FREE_TURNS { NODES_TRIED / LONG_TURNS } else { 0 };
            match check.advance(TURN).map(|found| found.is_sound()) {
                Some(Holds::Yes) => {
                    offered.push((*kind, Repair { title: title(subject, repair), ..repair.clone() }))
                }
                None if turns < MOST_TURNS => return None,
                _ => {}
            }
            (trying, turns) = (None, 0);
            return None;
        }
        // Once there is a repair, only others of its kind are worth the wait.
        let worth_it = |candidate: &Candidate| {
            offered.first().is_none_or(|first| first.0 == candidate.0 && tried < NODES_TRIED / 8)
        };
        let next = candidates.pop_front().filter(|next| {
            offered.len() < MOST_OFFERED && (tried < NODES_TRIED || next.0 == REMOVE_TASKS) && worth_it(next)
        });
        let Some((kind, _, workflow, mend)) = next else {
            // Removing tasks comes last, and is tried however long the rest took.
            candidates.retain(|candidate| offered.is_empty() && candidate.0 == REMOVE_TASKS);
            return candidates.is_empty().then(|| Ok(offered.drain(..).map(|entry| entry.1).collect()));
        };
        tried += subject.flat.places.len() + subject.flat.transitions.len();
        let repair =
            Repair { title: String::new(), workflow: subject.document.workflows[workflow].id.clone(), mend };
        trying = check_after(subject, &repair).map(|check| (kind, repair, check));
        None
    })
}

fn check_after(subject: &Subject, repair: &Repair) -> Option<SoundnessCheck> {
    let mut document: Document = subject.document.clone();
    document.repair(repair);
    let flat = document.lower(subject.flat.instances[0].workflow).ok()?;
    let ends = flat.net.ends().ok().filter(|_| flat.unexpanded.iter().all(|entry| entry.faults.is_none()))?;
    Some(SoundnessCheck::new(flat.net, ends, TRY_BUDGET, Plan::VerdictOnly))
}

const OPERATORS: u8 = 0;
const ARCS: u8 = 1;
const REMOVE_TASKS: u8 = 2;

fn candidates(subject: &Subject, found: &Soundness) -> Vec<Candidate> {
    let (flat, highlights, mut candidates) = (&subject.flat, subject.verdict(found).highlights, Vec::new());
    let suspects = suspects(subject, found);
    for index in flat.instances.iter().map(|instance| instance.workflow).collect::<BTreeSet<_>>() {
        let (workflow, wiring) = (&subject.document.workflows[index], &flat.wirings[index]);
        let marked = |dead: bool| -> Vec<Node> {
            let own = highlights
                .iter()
                .filter(|mark| mark.element.workflow == workflow.id && (mark.reason == Reason::Dead) == dead);
            let ids: BTreeSet<_> = own.map(|mark| &*mark.element.id).collect();
            workflow.nodes().filter(|&node| ids.contains(workflow.id_of(node))).collect()
        };
        let (faults, dead) = (marked(false), marked(true));
        let nearby = by_distance(workflow, wiring, if faults.is_empty() { &dead } else { &faults });
        let mut add = |kind, distance, mend| candidates.push((kind, distance, index, mend));
        for &(task, distance) in nearby.iter().filter(|entry| matches!(entry.0, Node::Task(_))) {
            other_operators(workflow, wiring, task).for_each(|mend| add(OPERATORS, distance, mend));
            for arc in wiring.arcs_at(task).iter().map(|&arc| &workflow.arcs[arc]) {
                let weights: BTreeSet<_> = [0, 1, arc.weight - 1, arc.weight.saturating_add(1)].into();
                for weight in weights.into_iter().filter(|&weight| weight != arc.weight) {
                    // A heavier arc is seldom what was meant.
                    add(
                        ARCS,
                        distance + if weight > arc.weight { 1000 } else { 0 },
                        Mend::Arc(arc.from.clone(), arc.to.clone(), arc.kind, weight),
                    );
                }
            }
        }
        let (links, near) =
            (wiring.links.iter().collect::<BTreeSet<_>>(), &nearby[..nearby.len().min(NEAREST)]);
        for (&(place, to_place), &(task, to_task)) in
            near.iter().flat_map(|a| near.iter().map(move |b| (a, b)))
        {
            let (Node::Place(place), Node::Task(task)) = (place, task) else { continue };
            for link in [Side::Input, Side::Output]
                .map(|side| Link { place, task, side })
                .into_iter()
                .filter(|link| !links.contains(link))
            {
                let [from, to] = <[Node; 2]>::from(link.ends()).map(|node| workflow.id_of(node).to_owned());
                let doubt = if suspects.contains(&(index, Node::Task(task))) { 1 } else { 100 };
                add(ARCS, doubt + to_place + to_task, Mend::Arc(from, to, ArcKind::Normal, 1));
            }
        }
        if !dead.is_empty() {
            let is_fed = |&place: &Node| {
                wiring.incoming(place).next().is_none()
                    || wiring.incoming(place).any(|(_, task)| dead.binary_search(&task).is_err())
            };
            let unfed = (0..workflow.places.len()).map(Node::Place).filter(|place| !is_fed(place));
            add(
                REMOVE_TASKS,
                0,
                Mend::Remove(
                    dead.iter().copied().chain(unfed).map(|node| workflow.id_of(node).into()).collect(),
                ),
            );
        }
    }
    candidates.sort_by_key(|candidate| (candidate.0, candidate.1));
    candidates
}

/// The tasks that a witness fires or leaves waiting. A new arc at any other would leave the witness standing.
fn suspects(subject: &Subject, found: &Soundness) -> BTreeSet<(usize, Node)> {
    let net = &subject.flat.net;
    let mut steps: Vec<TransitionId> = found.dead.clone();
    for (witness, ends) in found.witnesses.iter().zip(net.ends().iter().cycle()) {
        steps.extend(witness.run().iter().chain(if let Witness::Unbounded(growth) = witness {
            &growth.repeat[..]
        } else {
            &[]
        }));
        let end = net.replay(&Marking::single(net, ends.source), witness.run()).unwrap_or_default();
        steps.extend(
            net.transitions()
                .filter(|(_, waiting)| waiting.takes().any(|arc| end[arc.place] > 0))
                .map(|(id, _)| id),
        );
    }
    let spots = steps.into_iter().flat_map(|step| subject.flat.enclosing(subject.task_of(step)));
    spots.map(|spot| (subject.flat.instances[spot.instance].workflow, spot.node)).collect()
}

/// Every node with the number of arcs between it and the nearest of `origins`, nearest first.
fn by_distance(workflow: &Workflow, wiring: &Wiring, origins: &[Node]) -> Vec<(Node, u32)> {
    let (mut order, mut seen) = (Vec::new(), vec![false; workflow.node_count()]);
    // A subprocess in which nothing is marked may still hold the cause.
    let mut waiting: VecDeque<_> = origins
        .iter()
        .map(|&node| (node, 0))
        .chain(workflow.nodes().take(usize::from(origins.is_empty())).map(|node| (node, 10)))
        .collect();
    while let Some((node, distance)) = waiting.pop_front() {
        if !std::mem::replace(&mut seen[workflow.ordinal(node)], true) {
            order.push((node, distance));
            waiting.extend(
                wiring
                    .arcs_at(node)
                    .iter()
                    .flat_map(|&arc| <[Node; 2]>::from(wiring.links[arc].ends()))
                    .map(|next| (next, distance + 1)),
            );
        }
    }
    order
}

fn other_operators(workflow: &Workflow, wiring: &Wiring, node: Node) -> impl Iterator<Item = Mend> {
    let Node::Task(index) = node else { unreachable!("only tasks have operators") };
    let task = &workflow.tasks[index];
    let join = Mend::Join(task.id.clone(), if task.join == Join::Xor { Join::And } else { Join::Xor });
    let splits = match task.split {
        Split::Xor => vec![Split::And],
        Split::AndOr => vec![Split::And, Split::Xor],
        Split::Plain | Split::And => vec![Split::Xor],
    };
    let (joins, parts) = (wiring.incoming(node).count() > 1, wiring.outgoing(node).count() > 1);
    splits
        .into_iter()
        .filter(move |_| parts)
        .map(|split| Mend::Split(task.id.clone(), split))
        .chain(joins.then_some(join))
}

fn title(subject: &Subject, repair: &Repair) -> String {
    let index = subject.document.workflow_index(&repair.workflow).unwrap_or(0);
    let (workflow, wiring) = (&subject.document.workflows[index], &subject.flat.wirings[index]);
    let name = |id: &str| workflow.find(id).map(|node| workflow.mention(wiring, node)).unwrap_or_default();
    match &repair.mend {
        Mend::Split(task, split) => {
            format!("Make {} an {}-split", name(task), if *split == Split::Xor { "XOR" } else { "AND" })
        }
        Mend::Join(task, join) => {
            format!("Make {} an {}-join", name(task), if *join == Join::Xor { "XOR" } else { "AND" })
        }
        Mend::Arc(from, to, kind, weight) => {
            let arc = format!(
                "{}arc from {} to {}",
                ["", "read ", "inhibitor "][*kind as usize],
                name(from),
                name(to)
            );
            match workflow.arcs.iter().any(|old| (&old.from, &old.to, &old.kind) == (from, to, kind)) {
                false => format!("Add an {arc}"),
                true if *weight == 0 => format!("Remove the {arc}"),
                true => format!("Give the {arc} weight {weight}"),
            }
        }
        Mend::Remove(ids) => {
            let gone: BTreeSet<_> = ids.iter().collect();
            let tasks = (0..workflow.tasks.len()).filter(|&task| gone.contains(&workflow.tasks[task].id));
            format!(
                "Remove {}, which can never happen",
                list(tasks.map(|task| workflow.mention(wiring, Node::Task(task))))
            )
        }
    }
}
