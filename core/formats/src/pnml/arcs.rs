//! A net's arcs, and the capacities that become arcs.

use std::collections::hash_map::Entry;

use netloom_model::{Affects, Arc, ArcKind, Node, Problem, Side, Wiring, Workflow};
use rustc_hash::FxHashMap;

use super::labels::{self, label, required};
use super::net::Parts;
use super::{Omissions, positions, woped};
use crate::xml::Element;

/// Gathers arcs so that those with the same ends and kind become one.
struct Arcs<'w> {
    workflow: &'w mut Workflow,
    known: FxHashMap<(Node, Node, ArcKind), usize>,
}

impl Arcs<'_> {
    /// The arc, or `None` if its weight has passed the limit.
    fn add(&mut self, from: Node, to: Node, kind: ArcKind, weight: u32) -> Option<&mut Arc> {
        let index = match self.known.entry((from, to, kind)) {
            Entry::Occupied(entry) => {
                let old = &mut self.workflow.arcs[*entry.get()].weight;
                *old = if kind == ArcKind::Inhibitor { weight.min(*old) } else { old.checked_add(weight)? };
                *entry.get()
            }
            Entry::Vacant(entry) => {
                let arc =
                    Arc { kind, weight, ..Arc::new(self.workflow.id_of(from), self.workflow.id_of(to)) };
                self.workflow.arcs.push(arc);
                *entry.insert(self.workflow.arcs.len() - 1)
            }
        };
        Some(&mut self.workflow.arcs[index])
    }
}

pub fn read(
    parts: &Parts,
    nodes: &FxHashMap<&str, Node>,
    workflow: &mut Workflow,
    omissions: &mut Omissions,
) -> Result<(), Problem> {
    let mut arcs =
        Arcs { workflow, known: FxHashMap::with_capacity_and_hasher(parts.arcs.len(), Default::default()) };
    for &element in &parts.arcs {
        labels::note_the_rest(element, omissions);
        let end = |attribute| {
            let id = required(element, attribute)?;
            let cause = || format!("This arc's {attribute} is “{id}”, and no node has that id.");
            nodes.get(id).copied().ok_or_else(|| element.problem(cause(), "Add the node, or remove the arc."))
        };
        let (from, to) = (end("source")?, end("target")?);
        if matches!(from, Node::Place(_)) == matches!(to, Node::Place(_)) {
            let kind = if matches!(from, Node::Place(_)) { "places" } else { "transitions" };
            return Err(element
                .problem(format!("This arc joins two {kind}."), "An arc joins a place and a transition."));
        }
        let weight = weight(element, omissions)?;
        let (place, task) = (from.min(to), from.max(to));
        let kind = label(element, "arctype").or_else(|| label(element, "type")).unwrap_or(element.name());
        let ends = match kind.to_ascii_lowercase().as_str() {
            // Yasper draws these from the transition to the place.
            "inhibitor" | "inhibitorarc" | "tapninhibitor" => vec![(place, task, ArcKind::Inhibitor)],
            "read" | "test" => vec![(place, task, ArcKind::Read)],
            "biflow" | "both" | "double" => {
                vec![(place, task, ArcKind::Normal), (task, place, ArcKind::Normal)]
            }
            "" | "arc" | "inputarc" | "outputarc" | "normal" | "ordinary" | "regular" | "timed"
            | "transport" => {
                vec![(from, to, ArcKind::Normal)]
            }
            other => {
                let between = format!("{} – {}", arcs.workflow.id_of(from), arcs.workflow.id_of(to));
                match other {
                    "reset" => omissions.add("Reset arcs are left out:", Affects::Behaviour, &between),
                    _ => omissions.add(
                        "Arcs of unknown kinds are left out:",
                        Affects::Behaviour,
                        &format!("{between} ({kind})"),
                    ),
                }
                continue;
            }
        };
        if weight == 0 {
            let affects = if ends[0].2 == ArcKind::Inhibitor { Affects::Behaviour } else { Affects::Nothing };
            omissions.note(
                if affects == Affects::Nothing {
                    "Arcs of weight 0 are left out."
                } else {
                    "Inhibitor arcs of weight 0 are left out."
                },
                affects,
            );
            continue;
        }
        for (start, end, kind) in ends {
            let too_heavy = || {
                element.problem(
                    format!("These arcs together weigh more than {}, the limit.", u32::MAX),
                    "Lower a weight.",
                )
            };
            let arc = arcs.add(start, end, kind, weight).ok_or_else(too_heavy)?;
            arc.probability = woped::probability(element);
            arc.bends = positions::bends(element);
            if start != from {
                arc.bends.reverse();
            }
        }
    }
    enforce_capacities(parts, &mut arcs, omissions)
}

fn weight(arc: Element, omissions: &mut Omissions) -> Result<u32, Problem> {
    let is_interval = arc.attribute("inscription").is_some_and(|text| text.starts_with(['[', '(']));
    let name = if is_interval || arc.attribute("weight").is_some() { "weight" } else { "inscription" };
    Ok(labels::tokens(arc, name, omissions)?.unwrap_or(1))
}

/// A transition that adds d tokens to a place of capacity k is inhibited from k - d + 1 tokens on.
fn enforce_capacities(parts: &Parts, arcs: &mut Arcs, omissions: &mut Omissions) -> Result<(), Problem> {
    let mut capacities = Vec::new();
    for (index, &element) in parts.places.iter().enumerate() {
        let capacity = labels::tokens(element, "capacity", omissions)?.filter(|&capacity| capacity > 0);
        capacities.extend(capacity.map(|capacity| (Node::Place(index), capacity)));
    }
    if capacities.is_empty() {
        return Ok(());
    }
    let wiring = Wiring::new(arcs.workflow)?;
    for (place, capacity) in capacities {
        let id = arcs.workflow.id_of(place).to_owned();
        for output in wiring.arcs_on(place, Side::Output) {
            let task = Node::Task(wiring.links[output].task);
            let taken = arcs
                .known
                .get(&(place, task, ArcKind::Normal))
                .map_or(0, |&arc| arcs.workflow.arcs[arc].weight);
            match arcs.workflow.arcs[output].weight.saturating_sub(taken) {
                0 => {}
                gain if gain > capacity => {
                    omissions.add("Capacities below an arc's weight are left out:", Affects::Behaviour, &id)
                }
                gain => {
                    arcs.add(place, task, ArcKind::Inhibitor, capacity - gain + 1);
                    omissions.add(
                        "Capacities are drawn as inhibitor arcs that do the same:",
                        Affects::Nothing,
                        &id,
                    );
                }
            }
        }
    }
    Ok(())
}
