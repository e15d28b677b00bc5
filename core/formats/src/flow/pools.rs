//! Pools that exchange messages, as one workflow. A case is complete when every pool that started has ended.

use std::collections::{BTreeMap, BTreeSet};

use netloom_model::{Affects, ArcKind, Document, Join, Point, Problem, Split, Task, quoted};
use netloom_net::{Marking, PlaceId};
use rustc_hash::FxHashSet;

use super::emitting::{Net, Pool};
use super::graph::STEP;
use crate::omissions::Omissions;

/// Markings times nodes: how far the search for the ways to finish goes.
const SEARCH: usize = 20_000_000;

/// The tokens that are left when a case is complete, by place.
type Finish = BTreeMap<usize, u32>;

/// `messages` go from task to task. Returns the source.
pub fn unite(
    net: &mut Net,
    pools: &[Pool],
    messages: &[(usize, usize)],
    omissions: &mut Omissions,
) -> Result<usize, Problem> {
    let mailboxes = post(net, messages, omissions);
    let spots = |end: fn(&Pool) -> usize| {
        pools.iter().filter_map(|pool| net.workflow.places[end(pool)].at).collect::<Vec<_>>()
    };
    let (firsts, lasts) = (spots(|pool| pool.source), spots(|pool| pool.sink));
    let beside = |points: &[Point], steps: i32| {
        let x = points.iter().map(|at| at.0 * steps.signum()).max()? * steps.signum();
        Some(Point(
            x + steps * STEP,
            (points.iter().map(|at| i64::from(at.1)).sum::<i64>() / points.len() as i64) as i32,
        ))
    };
    let (source, begin) = (
        net.place("start", "", beside(&firsts, -3)),
        net.step("begin", "The case begins", beside(&firsts, -2)),
    );
    net.workflow.tasks[begin].split = Split::And;
    net.input(source, begin);
    for pool in pools {
        net.output(begin, pool.source);
        let fed = pool.starts.iter().filter(|start| mailboxes.contains_key(start)).count();
        if (1..pool.starts.len()).contains(&fed) {
            let opening =
                "These pools start both by a message and on their own, and are read as starting once:";
            omissions.add(opening, Affects::Behaviour, &quoted(&pool.name));
        }
    }
    let all_ended = || vec![(pools.iter().map(|pool| (pool.sink, 1)).collect(), BTreeMap::new())];
    let finishes =
        if mailboxes.is_empty() { Vec::new() } else { finishes(net, source, pools, &mailboxes, omissions)? };
    let sink = net.place("end", "", beside(&lasts, 3));
    for (tokens, blockers) in if finishes.is_empty() { all_ended() } else { finishes } {
        let close = net.step("finish", "Every pool has ended", beside(&lasts, 2));
        net.workflow.tasks[close].join = Join::And;
        tokens.into_iter().for_each(|(place, weight)| net.input(place, close).weight = weight);
        for (place, weight) in blockers {
            let arc = net.input(place, close);
            (arc.kind, arc.weight) = (ArcKind::Inhibitor, weight);
        }
        net.output(close, sink);
    }
    Ok(source)
}

/// Gives each receiver one place, since any of its messages will do. A plain task that also sends does that first, as a
/// request waits for its answer.
fn post(net: &mut Net, messages: &[(usize, usize)], omissions: &mut Omissions) -> BTreeMap<usize, usize> {
    let (messages, mut mailboxes) = (BTreeSet::from_iter(messages.iter().copied()), BTreeMap::new());
    let receivers = BTreeSet::from_iter(messages.iter().map(|message| message.1));
    let (mut senders, mut renamed) = (BTreeMap::new(), BTreeMap::new());
    for &(from, _) in messages.iter().filter(|message| receivers.contains(&message.0)) {
        if net.workflow.tasks[from].silent
            || net.workflow.tasks[from].trigger == Some(netloom_model::Trigger::Message)
        {
            continue;
        }
        senders.entry(from).or_insert_with(|| {
            let Task { id, name, at, .. } = net.workflow.tasks[from].clone();
            omissions.add(
                "These tasks send and receive, and are read as sending first:",
                Affects::Conditions,
                &quoted(&name),
            );
            let sender = net.step(&id, &format!("{name} sends"), at.map(|Point(x, y)| Point(x - STEP, y)));
            let waiting = net.place("waiting", "", at);
            renamed.insert(id, (net.workflow.tasks[sender].id.clone(), waiting, sender, from));
            sender
        });
    }
    for arc in &mut net.workflow.arcs {
        renamed.get(&arc.to).inspect(|new| arc.to = new.0.clone());
    }
    for (_, waiting, sender, task) in renamed.into_values() {
        net.output(sender, waiting);
        net.input(waiting, task);
    }
    for (from, to) in messages {
        let from = senders.get(&from).copied().unwrap_or(from);
        let mailbox = *mailboxes.entry(to).or_insert_with(|| {
            let [sender, receiver] = [from, to].map(|task| &net.workflow.tasks[task]);
            let name = if receiver.name.is_empty() {
                "Message".into()
            } else {
                format!("Message for {}", receiver.name)
            };
            let mailbox = net.place("message", &name, super::placing::middle(sender.at, &[], receiver.at).0);
            net.input(mailbox, to);
            (net.workflow.tasks[to].join, net.workflow.tasks[to].trigger) = (Join::And, None);
            mailbox
        });
        net.output(from, mailbox);
        net.workflow.tasks[from].split = Split::And;
    }
    mailboxes
}

/// Plays the pools to find each way in which a case can be complete. Beside its tokens, each has the counts at which
/// other places show that the case is in some other state.
fn finishes(
    net: &Net,
    source: usize,
    pools: &[Pool],
    mailboxes: &BTreeMap<usize, usize>,
    omissions: &mut Omissions,
) -> Result<Vec<(Finish, Finish)>, Problem> {
    let flat = Document::new("", net.workflow.clone()).lower(0)?;
    let first = Marking::single(&flat.net, PlaceId(source as u32));
    let (mut seen, mut open) = (FxHashSet::from_iter([first.clone()]), vec![first]);
    let (mut resting, most) = (BTreeSet::new(), SEARCH / (flat.places.len() + flat.transitions.len()));
    let boxes = BTreeSet::from_iter(mailboxes.values().copied());
    let waits = |pool: &Pool| {
        !pool.starts.is_empty() && pool.starts.iter().all(|start| mailboxes.contains_key(start))
    };
    let ends = BTreeSet::from_iter(
        pools.iter().flat_map(|pool| [pool.sink].into_iter().chain(waits(pool).then_some(pool.source))),
    );
    while let Some(marking) = open.pop() {
        if seen.len() > most {
            match marking
                .marked()
                .filter(|(place, tokens)| *tokens > 2 && boxes.contains(&place.index()))
                .max_by_key(|entry| entry.1)
            {
                Some((place, _)) => omissions.add(
                    "Messages pile up, so Netloom cannot tell when a case is complete:",
                    Affects::Behaviour,
                    &quoted(&net.workflow.places[place.index()].name),
                ),
                None => omissions.note(
                    "The pools have too many states to tell which messages may stay unread.",
                    Affects::Behaviour,
                ),
            }
            return Ok(Vec::new());
        }
        for transition in flat.net.enabled(&marking).take(most) {
            let mut next = marking.clone();
            if flat.net[transition].fire(&mut next).is_ok() && seen.insert(next.clone()) {
                open.push(next);
            }
        }
        let tokens: Finish = marking.marked().map(|(place, tokens)| (place.index(), tokens)).collect();
        let at_ends = tokens.iter().filter(|(place, _)| !boxes.contains(place));
        if at_ends.clone().count() == pools.len()
            && at_ends.into_iter().all(|(place, &count)| ends.contains(place) && count == 1)
        {
            resting.insert(tokens);
        }
    }
    let starters: BTreeMap<_, _> = pools
        .iter()
        .flat_map(|pool| pool.starts.iter().filter_map(move |start| Some((*mailboxes.get(start)?, pool))))
        .collect();
    let mut found = Vec::new();
    for tokens in &resting {
        let mut called = tokens.keys().filter_map(|place| starters.get(place));
        if called.clone().any(|pool| tokens.contains_key(&pool.source)) {
            continue;
        }
        if found.len() * resting.len() > SEARCH / 16 {
            omissions.note(
                "The pools can finish in too many ways to tell which messages may stay unread.",
                Affects::Behaviour,
            );
            return Ok(Vec::new());
        }
        if let Some(pool) = called.next() {
            let opening = "A second message can start these pools again, and they are read as starting once:";
            omissions.add(opening, Affects::Behaviour, &quoted(&pool.name));
        }
        for &place in tokens.keys().filter(|place| boxes.contains(place)) {
            let name = quoted(&net.workflow.places[place].name);
            omissions.add("A case can end with these messages unread:", Affects::Conditions, &name);
        }
        let held = |place: &usize| tokens.get(place).copied().unwrap_or(0);
        let larger = resting
            .iter()
            .filter(|other| tokens.iter().all(|(place, count)| other.get(place) >= Some(count)));
        let blockers = larger
            .flatten()
            .filter(|(place, count)| **count > held(place))
            .map(|(place, _)| (*place, held(place) + 1));
        found.push((tokens.clone(), blockers.collect()));
    }
    Ok(found)
}
