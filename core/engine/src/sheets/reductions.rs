//! Reduction rules, one step to a page.

use netloom_analysis::reduction::{Reduced, Reducer, Rule, Step};
use netloom_diagram::{Drawing, Marks, Scene, Tone, layout};
use netloom_model::{Arc, ArcKind, Node, Place, Problem, Task, Workflow, count};
use netloom_protocol::Reason;

use super::Draft;
use super::labels::Labels;
use crate::describe::Subject;

const MOST_DRAWN: usize = 400;

pub fn draft(subject: &Subject, steps: usize) -> Result<Draft, Problem> {
    let (net, labels) = (&subject.flat.net, Labels::new(subject));
    let mut reducer = Reducer::new(net, &subject.flat.start(), net.ends().ok().map(|ends| ends.sink));
    let taken = reducer.by_ref().take(steps).count();
    let (reduced, next) = (reducer.reduced(), reducer.next());
    let (places, transitions) = (
        count(reduced.net.place_count() as u64, "place"),
        count(reduced.net.transition_count() as u64, "transition"),
    );
    let mut draft = Draft::saying([
        "Each rule keeps liveness and boundedness, and in a workflow net each condition of soundness. The bounds themselves may change.".into(),
        format!("After {}: {places} and {transitions}.{}", count(taken as u64, "step"), if next.is_some() { "" } else { " No rule applies any more." }),
    ]);
    draft.sheet.more = next.is_some();
    let finding = |step: &Step| {
        subject.finding(describe(step, &labels), step.place.as_slice(), &step.transitions, Reason::Member)
    };
    draft.sheet.findings.extend(next.iter().map(finding));
    if reduced.net.place_count() + reduced.net.transition_count() <= MOST_DRAWN {
        draft.scene = Some((picture(&reduced, next.as_ref(), &labels)?, Vec::new()));
    }
    Ok(draft)
}

fn describe(step: &Step, labels: &Labels) -> String {
    // Fused transitions that began with the same step share its name.
    let mut named = step.transitions.clone();
    named.dedup();
    let (place, transitions) = (labels.place_list(step.place.as_slice()), labels.transition_list(&named));
    let rule = match step.rule {
        Rule::FuseForward => format!(
            "Fuse {transitions} across {place}. What follows that place needs nothing else, so it can fire at once."
        ),
        Rule::FuseBackward => format!(
            "Fuse {transitions} across {place}. What marks that place has no rival, so it can wait until it is needed."
        ),
        Rule::TwinTransition => format!("Remove {transitions}. Another transition has the same arcs."),
        Rule::IdleTransition => {
            format!("Remove {transitions}. It changes nothing, and is dead only if another transition is.")
        }
        Rule::ImplicitPlace => format!(
            "Remove {place}. It always holds the sum of other places, and never is the only thing lacking."
        ),
    };
    format!("Next: {rule}")
}

fn picture(reduced: &Reduced, next: Option<&Step>, labels: &Labels) -> Result<Scene, Problem> {
    let (mut workflow, mut marks) = (Workflow::default(), Marks::default());
    for (place, original) in reduced.net.places().zip(&reduced.places) {
        marks.nodes.extend(
            next.filter(|step| step.place == Some(*original))
                .map(|_| (Node::Place(place.index()), Tone::Good)),
        );
        workflow.places.push(Place {
            id: format!("p{}", place.0),
            name: labels.places[original.index()].clone(),
            tokens: reduced.marking[place],
            ..Place::default()
        });
    }
    for (id, transition) in reduced.net.transitions() {
        marks.nodes.extend(
            next.filter(|step| step.transitions.contains(&reduced.representatives[id.index()]))
                .map(|_| (Node::Task(id.index()), Tone::Good)),
        );
        let (own, names) = (
            format!("t{}", id.0),
            reduced.lift(&[id]).iter().map(|step| &*labels.transitions[step.index()]).collect::<Vec<_>>(),
        );
        for (arcs, kind, inward) in [
            (&transition.inputs, ArcKind::Normal, true),
            (&transition.outputs, ArcKind::Normal, false),
            (&transition.inhibitors, ArcKind::Inhibitor, true),
        ] {
            workflow.arcs.extend(arcs.iter().map(|arc| {
                let place = format!("p{}", arc.place.0);
                Arc {
                    kind,
                    weight: arc.weight,
                    ..if inward { Arc::new(&place, &own) } else { Arc::new(&own, &place) }
                }
            }));
        }
        workflow.tasks.push(Task { id: own, name: names.join("; "), ..Task::default() });
    }
    layout::complete(&mut workflow)?;
    Ok(Drawing::new(&workflow)?.scene(&workflow, &[], &marks, None))
}
