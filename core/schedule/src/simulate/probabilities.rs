//! Checks the stated probabilities of each choice before they are drawn by.

use netloom_model::{Document, Flat, Node, Problem, Split, capitalised};
use rustc_hash::FxHashSet;

/// For each stated probability, since three of 0.33 mean a third each.
const ROUNDING_TOLERANCE: f64 = 0.005;

/// Fails at a choice whose probabilities add up to more than 1, or to less where every branch has one.
pub(super) fn validate_probabilities(document: &Document, flat: &Flat) -> Result<(), Problem> {
    let mut visited = FxHashSet::default();
    for index in
        flat.instances.iter().map(|instance| instance.workflow).filter(|&index| visited.insert(index))
    {
        let workflow = &document.workflows[index];
        let wiring = &flat.wirings[index];
        let is_choice = |&node: &Node| {
            let is_exclusive =
                if let Node::Task(task) = node { workflow.tasks[task].split == Split::Xor } else { true };
            is_exclusive && wiring.outgoing(node).nth(1).is_some()
        };
        for node in workflow.nodes().filter(is_choice) {
            let stated =
                Vec::from_iter(wiring.outgoing(node).filter_map(|(arc, _)| workflow.arcs[arc].probability));
            let sum: f64 = stated.iter().map(|probability| probability.value()).sum();
            let tolerance = ROUNDING_TOLERANCE * stated.len().min(4) as f64;
            let is_complete = stated.len() == wiring.outgoing(node).count();
            if sum > 1.0 + tolerance || (is_complete && sum < 1.0 - tolerance) {
                let choice = capitalised(&workflow.mention(wiring, node));
                let cause = format!(
                    "{choice} has branches whose probabilities add up to {}.",
                    crate::shown(crate::time(sum))
                );
                let hint = "Make them add up to 1, or leave some empty to share what is left.";
                return Err(Problem::new(cause, hint).at_element(&workflow.id, workflow.id_of(node)));
            }
        }
    }
    Ok(())
}
