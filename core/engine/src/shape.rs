//! Says why a drawing is not a workflow net, as hints for someone who may still be drawing it.

use netloom_model::{Node, Side, Wiring, Workflow, capitalised, count, list};
use netloom_net::{PlaceId, ShapeFaults};
use netloom_protocol::{Element, Highlight, Reason};

/// `faults` numbers places and transitions as the workflow numbers its places and tasks.
pub fn explain(workflow: &Workflow, wiring: &Wiring, faults: &ShapeFaults) -> (Vec<String>, Vec<Highlight>) {
    if workflow.tasks.is_empty() {
        return (vec!["There is no task yet.".into()], Vec::new());
    }
    let (mut sentences, mut highlights) = (Vec::new(), Vec::new());
    let mut report = |nodes: Vec<Node>, reason, sentence: &dyn Fn(&str, String) -> String| {
        if !nodes.is_empty() {
            let has = if nodes.len() == 1 { "has" } else { "have" };
            sentences.push(capitalised(&sentence(
                has,
                list(nodes.iter().map(|&node| workflow.mention(wiring, node))),
            )));
        }
        let element = |node| Element { workflow: workflow.id.clone(), id: workflow.id_of(node).into() };
        highlights.extend(nodes.into_iter().map(|node| Highlight { element: element(node), reason }));
    };
    let places =
        |places: &[PlaceId]| places.iter().map(|place| Node::Place(place.index())).collect::<Vec<_>>();
    let bare = |side| -> Vec<Node> {
        let touches =
            |task| wiring.arcs_on(task, side).chain(wiring.arcs_on(task, Side::Read)).next().is_some();
        (0..workflow.tasks.len()).map(Node::Task).filter(|&task| !touches(task)).collect()
    };
    let loose: Vec<_> =
        faults.sources.iter().copied().filter(|place| faults.sinks.binary_search(place).is_ok()).collect();
    report(places(&loose), Reason::Loose, &|has, names| {
        format!("{names} {has} no arcs to take or give tokens.")
    });
    let ends =
        [(&faults.sources, Reason::NoWayIn, "in", "start"), (&faults.sinks, Reason::NoWayOut, "out", "end")];
    for (ends, reason, way, end) in ends {
        let ends: Vec<_> = ends.iter().copied().filter(|place| loose.binary_search(place).is_err()).collect();
        let number = count(ends.len() as u64, "place");
        if ends.len() > 1 {
            report(places(&ends), reason, &|_, names| {
                format!("{number} have no way {way}: {names}. A workflow has one {end}.")
            });
        }
    }
    let (no_input, no_output) = (bare(Side::Input), bare(Side::Output));
    let settled = no_input.is_empty() && no_output.is_empty();
    report(no_input, Reason::NoWayIn, &|has, names| format!("{names} {has} no input place."));
    report(no_output, Reason::NoWayOut, &|has, names| format!("{names} {has} no output place."));
    // A loose end cuts off all that leads to it, which is no news.
    if settled {
        let stray = faults
            .stray_transitions
            .iter()
            .map(|task| Node::Task(task.index()))
            .chain(places(&faults.stray_places));
        report(stray.collect(), Reason::OffPath, &|_, names| {
            format!("No path from the start to the end passes {names}.")
        });
        for (ends, way, end) in [(&faults.sources, "in", "start"), (&faults.sinks, "out", "end")] {
            sentences.extend(
                ends.is_empty().then(|| format!("Every place has a way {way}, so none is the {end}.")),
            );
        }
    }
    (sentences, highlights)
}
