//! The flat net for papers and other tools: as Graphviz DOT, and as sets in LaTeX.

use std::fmt::Write;

use netloom_diagram::tikz;
use netloom_model::{Document, Flat, Node, Problem, UniqueIds};
use netloom_net::{Arc, Transition};

/// A name for each place and for each transition, no two alike.
fn names(document: &Document, flat: &Flat) -> [Vec<String>; 2] {
    let (ids, mut unique) = (document.flat_ids(flat), UniqueIds::default());
    let places = flat.places.iter().zip(&ids.places).map(|(spot, id)| match spot.node {
        Node::Place(index) => Some(&document.workflow_at(flat, spot.instance).places[index].name)
            .filter(|name| !name.is_empty())
            .unwrap_or(id),
        Node::Task(_) => id,
    });
    let places = places.map(|name| unique.claim(name)).collect();
    [places, flat.net.transitions().map(|(id, _)| unique.claim(&document.step_name(flat, id))).collect()]
}

/// Each kind of arc: whether it leaves the transition, and the transition's own.
type Kind = (bool, fn(&Transition) -> &[Arc]);
const KINDS: [Kind; 4] = [
    (false, |own| &own.inputs),
    (true, |own| &own.outputs),
    (false, |own| &own.reads),
    (false, |own| &own.inhibitors),
];

pub fn dot(document: &Document, workflow: usize) -> Result<String, Problem> {
    let flat = document.lower(workflow)?;
    // Graphviz reads entities in every label, and escapes after a backslash.
    let label = |text: &str| {
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ")
    };
    let [places, transitions] = names(document, &flat);
    let mut out = format!("digraph \"{}\" {{\n  rankdir=LR\n", label(document.title()));
    for (index, (name, tokens)) in places.iter().zip(flat.start().0).enumerate() {
        let dots = if tokens < 3 { "●".repeat(tokens as usize) } else { tokens.to_string() };
        _ = writeln!(
            out,
            "  p{index} [shape=circle, width=0.4, fixedsize=true, label=\"{dots}\", xlabel=\"{}\"]",
            label(name)
        );
    }
    for ((id, transition), name) in flat.net.transitions().zip(&transitions) {
        let own = format!("t{}", id.index());
        _ = writeln!(out, "  {own} [shape=box, label=\"{}\"]", label(name));
        for ((leaves, arcs), head) in KINDS.into_iter().zip(["normal", "normal", "none", "odot"]) {
            for arc in arcs(transition) {
                let (place, weight) = (
                    format!("p{}", arc.place.index()),
                    if arc.weight > 1 { arc.weight.to_string() } else { String::new() },
                );
                let (from, to) = if leaves { (&own, &place) } else { (&place, &own) };
                _ = writeln!(out, "  {from} -> {to} [arrowhead={head}, label=\"{weight}\"]");
            }
        }
    }
    Ok(out + "}\n")
}

/// A paragraph for each set, in plain LaTeX, with lines that may break after any member.
pub fn latex(document: &Document, workflow: usize) -> Result<String, Problem> {
    let flat = document.lower(workflow)?;
    let [places, transitions] = names(document, &flat)
        .map(|names| Vec::from_iter(names.iter().map(|name| format!("\\mbox{{{}}}", tikz::escape(name)))));
    let (mut arcs, mut weights) = ([const { Vec::new() }; 3], Vec::new());
    for (id, transition) in flat.net.transitions() {
        for ((leaves, own), set) in KINDS.into_iter().zip([0, 0, 1, 2]) {
            for arc in own(transition) {
                let (place, own) = (&places[arc.place.index()], &transitions[id.index()]);
                let pair = arcs[set].push_mut(if leaves {
                    format!("({own}, {place})")
                } else {
                    format!("({place}, {own})")
                });
                weights.extend((arc.weight > 1).then(|| format!("{pair} \\mapsto {}", arc.weight)));
            }
        }
    }
    let marked = Vec::from_iter(
        flat.start().marked().map(|(place, tokens)| format!("{} \\mapsto {tokens}", places[place.index()])),
    );
    let [flow, reads, inhibitors] = arcs;
    let sets = [
        ("P", places),
        ("T", transitions),
        ("F", flow),
        ("R", reads),
        ("I", inhibitors),
        ("W", weights),
        ("M_0", marked),
    ];
    let mut out = String::from(
        "% Places P, transitions T, arcs F, read arcs R, inhibitor arcs I, weights W above 1, and the marking.\n\\begin{flushleft}\n",
    );
    for (_, (name, members)) in sets.iter().enumerate().filter(|(index, set)| *index < 3 || !set.1.is_empty())
    {
        _ = writeln!(out, "${name} = \\{{{}\\}}$\\par", members.join(",\\allowbreak\n  "));
    }
    Ok(out + "\\end{flushleft}\n")
}
