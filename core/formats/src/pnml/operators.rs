//! Turns the transitions and centre place that WoPeD stores for an operator back into one task.

use std::collections::BTreeMap;

use netloom_model::{Affects, Join, Node, Problem, Side, Split, Wiring, Workflow};
use rustc_hash::FxHashSet;

use super::net::Parts;
use super::{Omissions, woped};

#[derive(Default)]
struct Operator<'t> {
    code: &'t str,
    members: Vec<usize>,
    centres: Vec<usize>,
}

/// One side of an operator, as its arcs show it.
struct Way {
    exclusive: bool,
    /// One for each drawn arc.
    arcs: Vec<usize>,
}

/// An operator whose arcs do not have an operator's form stays as the plain transitions that the file holds.
pub fn fold(parts: &Parts, workflow: &mut Workflow, omissions: &mut Omissions) -> Result<(), Problem> {
    let mut operators = BTreeMap::<&str, Operator>::new();
    for (&element, node) in parts.places.iter().chain(&parts.transitions).zip(workflow.nodes()) {
        let Some(tag) = woped::section(element).and_then(|section| section.child("operator")) else {
            continue;
        };
        let operator = operators.entry(tag.attribute("id").unwrap_or_default()).or_default();
        operator.code = tag.attribute("type").unwrap_or_default();
        match node {
            Node::Place(index) => operator.centres.push(index),
            Node::Task(index) => operator.members.push(index),
        }
    }
    if operators.is_empty() {
        return Ok(());
    }
    let wiring = Wiring::new(workflow)?;
    let ids: FxHashSet<String> = workflow.nodes().map(|node| workflow.id_of(node).into()).collect();
    let (mut gone_nodes, mut gone_arcs) = (FxHashSet::default(), FxHashSet::<usize>::default());
    for (id, operator) in operators {
        let free = !id.is_empty()
            && (!ids.contains(id) || operator.members.iter().any(|&task| workflow.tasks[task].id == id));
        let Some((join, split)) = sides(&operator, workflow, &wiring).filter(|_| free) else {
            omissions.add(
                "These operators have irregular arcs, and are shown as the file's plain transitions, which WoPeD would rebuild:",
                Affects::Nothing,
                id,
            );
            continue;
        };
        gone_nodes.extend(operator.members[1..].iter().map(|&task| Node::Task(task)));
        gone_nodes.extend(operator.centres.iter().map(|&place| Node::Place(place)));
        gone_arcs.extend(operator.members.iter().flat_map(|&task| wiring.arcs_at(Node::Task(task))));
        for &arc in join.arcs.iter().chain(&split.arcs) {
            gone_arcs.remove(&arc);
        }
        become_task(id, &operator, &join, &split, workflow, &wiring);
    }
    retain(&mut workflow.places, |index| !gone_nodes.contains(&Node::Place(index)));
    retain(&mut workflow.tasks, |index| !gone_nodes.contains(&Node::Task(index)));
    retain(&mut workflow.arcs, |index| !gone_arcs.contains(&index));
    Ok(())
}

fn retain<T>(items: &mut Vec<T>, keep: impl Fn(usize) -> bool) {
    let mut indices = 0..;
    items.retain(|_| indices.next().is_some_and(&keep));
}

fn sides(operator: &Operator, workflow: &Workflow, wiring: &Wiring) -> Option<(Way, Way)> {
    let arcs = |task: usize, side| wiring.arcs_on(Node::Task(task), side).collect::<Vec<_>>();
    let tested =
        |&task: &usize| !arcs(task, Side::Read).is_empty() || !arcs(task, Side::Inhibitor).is_empty();
    if operator.members.len() > 1 && operator.members.iter().any(tested) {
        return None;
    }
    let (joining, splitting) = match operator.centres[..] {
        [] => (operator.members.clone(), operator.members.clone()),
        [centre] if workflow.places[centre].tokens == 0 => {
            let only_centre = |side| -> Vec<usize> {
                let is_plain =
                    |arc: usize| wiring.links[arc].place == centre && workflow.arcs[arc].weight == 1;
                operator
                    .members
                    .iter()
                    .copied()
                    .filter(|&task| matches!(arcs(task, side)[..], [arc] if is_plain(arc)))
                    .collect()
            };
            let (joining, splitting) = (only_centre(Side::Output), only_centre(Side::Input));
            let apart = joining.iter().all(|task| splitting.binary_search(task).is_err());
            let counts = [joining.len() + splitting.len(), wiring.arcs_at(Node::Place(centre)).len()];
            (apart && counts == [operator.members.len(); 2]).then_some((joining, splitting))?
        }
        _ => return None,
    };
    let way = |tasks: &[usize], side| {
        let lists: Vec<_> = tasks.iter().map(|&task| arcs(task, side)).collect();
        let shape = |list: &[usize]| {
            list.iter()
                .map(|&arc| (wiring.links[arc].place, workflow.arcs[arc].weight))
                .collect::<BTreeMap<_, _>>()
        };
        let first = shape(lists.first()?);
        if lists.iter().all(|list| shape(list) == first) {
            return Some(Way { exclusive: false, arcs: lists[0].clone() });
        }
        let mut arcs = lists.concat();
        arcs.sort_unstable();
        let places: FxHashSet<_> = arcs.iter().map(|&arc| wiring.links[arc].place).collect();
        (lists.iter().all(|list| list.len() == 1) && places.len() == arcs.len())
            .then_some(Way { exclusive: true, arcs })
    };
    let (join, split) = (way(&joining, Side::Input)?, way(&splitting, Side::Output)?);
    (!(join.exclusive && split.exclusive) || operator.centres.len() == 1).then_some((join, split))
}

/// Makes the operator's first member the task. The arcs decide its kind; the code only where they cannot.
fn become_task(
    id: &str,
    operator: &Operator,
    join: &Way,
    split: &Way,
    workflow: &mut Workflow,
    wiring: &Wiring,
) {
    let owners = |way: &Way| -> Vec<String> {
        way.arcs
            .iter()
            .filter(|_| way.exclusive)
            .map(|&arc| workflow.tasks[wiring.links[arc].task].id.clone())
            .collect()
    };
    let mut transition_ids = [owners(join), owners(split)].concat();
    let is_silent = operator.members.iter().all(|&member| workflow.tasks[member].silent);
    let task = &mut workflow.tasks[operator.members[0]];
    task.silent = is_silent;
    if transition_ids.is_empty() {
        transition_ids.extend((task.id != id).then(|| task.id.clone()));
    } else if transition_ids.iter().zip(1..).all(|(inner, number)| *inner == format!("{id}_op_{number}")) {
        transition_ids.clear();
    }
    let declared = woped::OPERATORS.iter().find(|entry| entry.0 == operator.code);
    let (declared_join, declared_split) = declared.map(|entry| (entry.1, entry.2)).unwrap_or_default();
    task.join = match declared_join {
        _ if join.exclusive => Join::Xor,
        Join::Xor if join.arcs.len() > 1 => Join::And,
        other => other,
    };
    task.split = match declared_split {
        _ if split.exclusive => Split::Xor,
        Split::Xor if split.arcs.len() > 1 => Split::And,
        other => other,
    };
    task.transition_ids = transition_ids;
    task.id = id.into();
    for &arc in operator.members.iter().flat_map(|&member| wiring.arcs_at(Node::Task(member))) {
        let end = if wiring.links[arc].side == Side::Output {
            &mut workflow.arcs[arc].from
        } else {
            &mut workflow.arcs[arc].to
        };
        *end = id.into();
    }
}
