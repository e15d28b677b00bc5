//! PNML, read as tools really write it and written as the standard grammar and WoPeD expect it.

mod arcs;
mod labels;
mod net;
mod operators;
mod placement;
mod positions;
mod woped;
mod write;

use netloom_model::{Affects, Document, Problem, UniqueIds};

use crate::omissions::Omissions;
use crate::original;
use crate::xml::Element;
pub use write::write;

const TOOL: &str = "Netloom";

fn fingerprint(net: Element) -> String {
    original::fingerprint(net.children().filter(|child| child.attribute("tool") != Some(TOOL)))
}

/// What the nets of one file share while it is read.
#[derive(Default)]
struct Reading {
    document: Document,
    omissions: Omissions,
    workflow_ids: UniqueIds,
}

/// Reads PNML. `name` serves if the net has none.
pub fn read(text: &str, name: &str) -> Result<Document, Problem> {
    read_tree(crate::xml::Tree::parse(text)?.root(), name)
}

pub(crate) fn read_tree(root: Element, name: &str) -> Result<Document, Problem> {
    let nets = nets(root)?;
    let unchanged = || if nets.len() == 1 { fingerprint(nets[0]) } else { "several nets".into() };
    original::restore(labels::tool_section(nets[0], TOOL), original::Form::Net, unchanged, || {
        read_nets(root, &nets, name)
    })
}

fn read_nets(root: Element, nets: &[Element], name: &str) -> Result<Document, Problem> {
    let mut reading = Reading::default();
    reading.document.version = netloom_model::FORMAT_VERSION;
    reading.document.name =
        labels::label(nets[0], "name").filter(|name| !name.is_empty()).unwrap_or(name).into();
    woped::read_organisation(root, &mut reading.document);
    for (index, &element) in nets.iter().enumerate() {
        let id = element.attribute("id").filter(|id| nets.len() > 1 && !id.is_empty());
        let id = reading.workflow_ids.claim(id.unwrap_or(if index == 0 { "main" } else { "net" }));
        let name = labels::label(element, "name").filter(|_| nets.len() > 1).unwrap_or_default();
        net::read(element, id, name, &mut reading)?;
    }
    if nets.len() > 1 && root.children().any(|child| child.name().starts_with("shared-")) {
        reading.omissions.note("The nets share nodes, and are read apart.", Affects::Behaviour);
    }
    reading.document.list_used_roles();
    reading.document.omissions = reading.omissions.finish();
    reading.document.validate()?;
    Ok(reading.document)
}

fn nets(root: Element) -> Result<Vec<Element>, Problem> {
    let holders = std::iter::once(root).chain(root.children_named("module"));
    let nets: Vec<_> = match root.name() {
        "net" => vec![root],
        _ => holders.flat_map(|holder| holder.children_named("net")).collect(),
    };
    if nets.is_empty() {
        Err(root.problem("This PNML file holds no <net>.", "Export the net again."))
    } else {
        Ok(nets)
    }
}
