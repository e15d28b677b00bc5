//! From the role-based workflow to each role's tables. Every place becomes one terminal.

use netloom_data::{Act, Plan, Work};
use netloom_model::{Flat, UniqueIds};
use netloom_net::{Arc, Ends, Transition};
use petgraph::unionfind::UnionFind;

use super::Casting;
use crate::blueprint::VERSION;
use crate::{Alternative, Blueprint, Choice, Dispatch, Name, Station, Target};

pub fn blueprints(flat: &Flat, plan: &Plan, casting: &Casting, ends: Ends) -> Vec<Blueprint> {
    let entry = |act: usize| &flat.net[plan.transition(act, 0)];
    let role = |act: usize| casting.role_of(plan.transitions[act].start);
    let blank = |role: &Name| Blueprint { netloom: VERSION, role: role.clone(), ..Blueprint::default() };
    let mut blueprints: Vec<_> = casting.roles.iter().map(blank).collect();
    let mut names = UniqueIds::default();
    plan.acts.iter().for_each(|act| _ = names.claim(&act.name));
    let (mut terminals, mut chosen) =
        (vec![Dispatch::default(); flat.places.len()], vec![false; plan.acts.len()]);
    for cluster in clusters(flat.places.len(), &(0..plan.acts.len()).map(entry).collect::<Vec<_>>()) {
        let competes = cluster.len() > 1 || !entry(cluster[0]).reads.is_empty();
        let name = if competes {
            names.claim(&format!("Before {}", plan.acts[cluster[0]].name)).into()
        } else {
            plan.acts[cluster[0]].name.clone()
        };
        let (holder, mut places) = (role(cluster[0]), 0);
        let mut needs = |arcs: &[Arc]| -> Vec<(usize, u32)> {
            let need = |arc: &Arc| {
                let terminal = &mut terminals[arc.place.index()];
                terminal.to = Some(casting.roles[holder].clone());
                (
                    terminal
                        .at
                        .get_or_insert_with(|| Target { act: name.clone(), pre: (places += 1, places).1 })
                        .pre,
                    arc.weight,
                )
            };
            arcs.iter().map(need).collect()
        };
        let alternative = |&act: &usize| {
            chosen[act] = competes;
            let (takes, reads) = (needs(&entry(act).inputs), needs(&entry(act).reads));
            Alternative {
                act: beginning(&plan.acts[act]),
                role: casting.roles[role(act)].clone(),
                takes,
                reads,
            }
        };
        let among = cluster.iter().map(alternative).collect();
        blueprints[holder].choices.extend(competes.then_some(Choice { name, places, among }));
    }
    for (number, act) in plan.acts.iter().enumerate() {
        let sends = |way| {
            let outputs = flat.net[plan.transition(number, way)].outputs.iter();
            outputs
                .flat_map(|arc| {
                    std::iter::repeat_n(terminals[arc.place.index()].clone(), arc.weight as usize)
                })
                .collect()
        };
        let (act, takes) = match chosen[number] {
            true => (Act { trigger: None, when: Vec::new(), unless: Vec::new(), ..act.clone() }, vec![1]),
            false => (act.clone(), entry(number).inputs.iter().map(|arc| arc.weight).collect()),
        };
        let sends = (0..act.ways.len()).map(sends).collect();
        blueprints[role(number)].acts.push(Station { act, takes, chosen: chosen[number], sends });
    }
    let Dispatch { to, at } = terminals.swap_remove(ends.source.index());
    blueprints
        .iter_mut()
        .filter(|blueprint| to.as_ref() == Some(&blueprint.role))
        .for_each(|blueprint| blueprint.start = at.clone());
    blueprints
}

/// What a Choice must know of an act: its trigger, its guards, and the form for a person who does it.
fn beginning(act: &Act) -> Act {
    let work: Option<Work> = act.work.clone().filter(|work| work.human);
    Act {
        name: act.name.clone(),
        trigger: act.trigger,
        when: act.when.clone(),
        unless: act.unless.clone(),
        work,
        ..Act::default()
    }
}

/// The acts in groups that share places, each in order.
fn clusters(places: usize, entries: &[&Transition]) -> Vec<Vec<usize>> {
    let mut sets = UnionFind::new(entries.len() + places);
    for (act, entry) in entries.iter().enumerate() {
        entry.takes().for_each(|arc| _ = sets.union(act, entries.len() + arc.place.index()));
    }
    let (labels, mut clusters) = (sets.into_labeling(), vec![Vec::new(); entries.len() + places]);
    (0..entries.len()).for_each(|act| clusters[labels[act]].push(act));
    clusters.retain(|cluster| !cluster.is_empty());
    clusters.sort_unstable();
    clusters
}
