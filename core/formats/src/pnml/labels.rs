//! The labels of nodes and arcs, in each tool's spelling.

use netloom_model::{Affects, Problem};

use super::Omissions;
use crate::xml::Element;

/// A label's text: in `<text>`, in `<value>`, bare, or in an attribute.
pub fn label<'t>(element: Element<'t>, name: &str) -> Option<&'t str> {
    let Some(label) = element.child(name) else { return element.attribute(name).map(str::trim) };
    let inner = label.children().find(|child| matches!(child.name(), "text" | "value"));
    Some(inner.map(Element::text).or_else(|| label.attribute("value")).unwrap_or(label.text()))
}

pub fn required<'t>(element: Element<'t>, attribute: &str) -> Result<&'t str, Problem> {
    let missing = || element.problem(format!("This <{}> has no “{attribute}”.", element.name()), "Add one.");
    element.attribute(attribute).ok_or_else(missing)
}

/// The section that a tool added to an element.
pub fn tool_section<'t>(element: Element<'t>, tool: &str) -> Option<Element<'t>> {
    element.children_named("toolspecific").find(|section| section.attribute("tool") == Some(tool))
}

const COLOURS: &str = "The net is coloured, and only its places, transitions and arcs are kept.";

/// A marking or a weight. `None` if there is none, or if it is no count, which is then recorded.
pub fn tokens(element: Element, name: &str, omissions: &mut Omissions) -> Result<Option<u32>, Problem> {
    let Some(text) = label(element, name).filter(|text| !text.is_empty()) else { return Ok(None) };
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.fract() == 0.0);
    let parts: Vec<_> = text.split(',').collect();
    let count = if let Some(count) = number(text) {
        count
    } else if text.split(';').all(|part| part.trim() == "[]") {
        text.split(';').count() as f64
    } else if let Some(counts) = parts
        .chunks(2)
        .map(|pair| number(pair.get(1).filter(|_| number(pair[0]).is_none())?))
        .collect::<Option<Vec<_>>>()
    {
        // PIPE writes "colour,count" for each of the net's colours.
        if counts.len() > 1 {
            omissions.note(COLOURS, Affects::Behaviour);
        }
        counts.iter().sum()
    } else {
        let example = format!("“{}”", text.chars().take(40).collect::<String>());
        omissions.add(
            "Markings and weights that are not whole numbers are left out:",
            Affects::Behaviour,
            &example,
        );
        return Ok(None);
    };
    if (0.0..=u32::MAX.into()).contains(&count) {
        return Ok(Some(count as u32));
    }
    let cause = format!("“{text}” is not a number of tokens between 0 and {}, the limit.", u32::MAX);
    Err(element.child(name).unwrap_or(element).problem(cause, "Change it."))
}

/// Whether a stochastic property is one that says nothing of time or chance.
fn is_neutral_property(property: Element) -> bool {
    matches!(
        (property.attribute("key").unwrap_or_default(), property.text()),
        ("invisible", _) | ("distributionType", "IMMEDIATE") | ("priority", "0") | ("weight", "1")
    )
}

/// Records what a node or an arc says that the document has no place for.
pub fn note_the_rest(element: Element, omissions: &mut Omissions) {
    const TIME: &str = "Firing times, rates and priorities are not kept.";
    const DATA: &str = "Guards and variables are not kept.";
    for (key, value) in element.attributes() {
        match (key, value.replace(' ', "").as_str()) {
            ("invariant", "<inf") | ("priority", "0") | ("guard", "" | "true") => {}
            ("invariant" | "priority", _) | ("urgent", "true") => omissions.note(TIME, Affects::Conditions),
            ("inscription", interval) if interval.starts_with(['[', '(']) && interval != "[0,inf)" => {
                omissions.note(TIME, Affects::Conditions);
            }
            ("guard", _) => omissions.note(DATA, Affects::Conditions),
            _ => {}
        }
    }
    for child in element.children() {
        match child.name() {
            "name" | "graphics" | "initialMarking" | "inscription" | "capacity" | "arcpath" | "arctype" => {}
            "orientation" | "infiniteServer" | "tagged" => {}
            "type" if element.name() == "arc" => {}
            "type" | "hlinitialMarking" | "hlinscription" | "condition" => {
                omissions.note(COLOURS, Affects::Behaviour)
            }
            "readVariable" | "writeVariable" => omissions.note(DATA, Affects::Conditions),
            "rate" | "timed" | "priority" | "delay" => omissions.note(TIME, Affects::Conditions),
            "uplink_label" | "downlink_label" | "uplink" | "downlink" => {
                omissions.note("Channels to other nets are not kept.", Affects::Conditions);
            }
            "toolspecific" => match child.attribute("tool").unwrap_or("another tool") {
                "WoPeD" | "ProM" => {}
                "StochasticPetriNet" if child.children().all(is_neutral_property) => {}
                "StochasticPetriNet" => omissions.note(TIME, Affects::Conditions),
                tool => omissions.unknown(&format!("the settings of {tool}")),
            },
            other => omissions.unknown(&format!("<{other}>")),
        }
    }
}
