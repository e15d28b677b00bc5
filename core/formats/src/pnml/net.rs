//! One `<net>`, with its pages flattened, as a workflow.

use netloom_model::{Affects, Node, Place, Problem, Task, Workflow};
use rustc_hash::FxHashMap;

use super::labels::{self, label, required, tool_section};
use super::{Omissions, Reading, arcs, operators, positions, woped};
use crate::xml::Element;

/// A net's elements, from all its pages.
#[derive(Default)]
pub struct Parts<'t> {
    pub places: Vec<Element<'t>>,
    pub transitions: Vec<Element<'t>>,
    pub arcs: Vec<Element<'t>>,
    references: Vec<Element<'t>>,
    /// WoPeD's subprocesses: each page's id, and the net that it wraps.
    inner_nets: Vec<(&'t str, Element<'t>)>,
    /// The number of pages that hold nodes.
    pages: usize,
}

impl<'t> Parts<'t> {
    fn collect(&mut self, page: Element<'t>, omissions: &mut Omissions) {
        self.pages +=
            usize::from(page.children().any(|child| matches!(child.name(), "place" | "transition")));
        for child in page.children() {
            match child.name() {
                "place" => self.places.push(child),
                "transition" => self.transitions.push(child),
                "arc" | "inputArc" | "outputArc" | "inhibitorArc" | "transportArc" => self.arcs.push(child),
                "referencePlace" | "referenceTransition" => self.references.push(child),
                "page" => match child.child("net") {
                    Some(net) => self.inner_nets.push((child.attribute("id").unwrap_or_default(), net)),
                    None => self.collect(child, omissions),
                },
                "name" | "graphics" | "toolspecific" | "token" | "declaration" | "variables" => {}
                "finalmarkings" => {
                    let marked =
                        child.descendants().filter(|place| place.name() == "text" && place.text() != "0");
                    if marked.map(Element::text).collect::<Vec<_>>().concat().as_str() > "1" {
                        omissions.note(
                            "The final marking is not kept: a case ends with one token in the sink.",
                            Affects::Nothing,
                        );
                    }
                }
                other => omissions.unknown(&format!("<{other}>")),
            }
        }
    }

    /// The node that each id stands for, reference nodes included.
    fn nodes(&self) -> Result<FxHashMap<&'t str, Node>, Problem> {
        let places = self.places.iter().zip((0..).map(Node::Place));
        let mut nodes = FxHashMap::default();
        for (&element, node) in places.chain(self.transitions.iter().zip((0..).map(Node::Task))) {
            let id = required(element, "id")?;
            if nodes.insert(id, node).is_some() {
                return Err(
                    element.problem(format!("Two nodes have the id “{id}”."), "Give one of them another id.")
                );
            }
        }
        let mut targets = FxHashMap::default();
        for &reference in &self.references {
            targets.insert(required(reference, "id")?, required(reference, "ref")?);
        }
        for &reference in &self.references {
            let mut chain = vec![required(reference, "id")?];
            let node = loop {
                let last = chain[chain.len() - 1];
                match (nodes.get(last), targets.remove(last)) {
                    (Some(&node), _) => break node,
                    (None, Some(next)) => chain.push(next),
                    _ => return Err(reference.problem("This reference leads to no node.", "Mend its “ref”.")),
                }
            };
            nodes.extend(chain.into_iter().map(|id| (id, node)));
        }
        Ok(nodes)
    }
}

/// Adds the net, and after it its subprocesses, to the document.
pub fn read(net: Element, id: String, name: &str, reading: &mut Reading) -> Result<(), Problem> {
    let mut parts = Parts::default();
    parts.collect(net, &mut reading.omissions);
    let nodes = parts.nodes()?;
    let mut workflow = Workflow { id, name: name.into(), ..Workflow::default() };
    for &element in &parts.places {
        let tokens = labels::tokens(element, "initialMarking", &mut reading.omissions)?.unwrap_or(0);
        let (id, name) = id_and_name(element, &mut reading.omissions)?;
        workflow.places.push(Place { id, name, tokens, ..Place::default() });
    }
    for &element in &parts.transitions {
        let (id, name) = id_and_name(element, &mut reading.omissions)?;
        let mut task = Task { id, name, silent: is_silent(element), ..Task::default() };
        woped::read_task(element, &mut task, reading.document.time_unit);
        workflow.tasks.push(task);
    }
    arcs::read(&parts, &nodes, &mut workflow, &mut reading.omissions)?;
    let mut subprocesses = Vec::new();
    for &(page, inner) in &parts.inner_nets {
        let id = reading.workflow_ids.claim(if page.is_empty() { "net" } else { page });
        let mut name = String::new();
        if let Some(&Node::Task(index)) = nodes.get(page) {
            workflow.tasks[index].subprocess = Some(id.clone());
            name.clone_from(&workflow.tasks[index].name);
        }
        subprocesses.push((inner, id, name));
    }
    positions::read(&parts, &mut workflow);
    operators::fold(&parts, &mut workflow, &mut reading.omissions)?;
    // Each page has coordinates of its own, which mean nothing side by side.
    positions::settle(&mut workflow, parts.pages <= 1, positions::is_woped(&parts));
    reading.document.workflows.push(workflow);
    subprocesses.into_iter().try_for_each(|(inner, id, name)| read(inner, id, &name, reading))
}

fn id_and_name(element: Element, omissions: &mut Omissions) -> Result<(String, String), Problem> {
    labels::note_the_rest(element, omissions);
    Ok((required(element, "id")?.into(), label(element, "name").unwrap_or_default().into()))
}

fn is_silent(transition: Element) -> bool {
    let invisible =
        |property: Element| property.attribute("key") == Some("invisible") && property.text() == "true";
    tool_section(transition, "ProM")
        .is_some_and(|section| section.attribute("activity") == Some("$invisible$"))
        || tool_section(transition, "StochasticPetriNet")
            .is_some_and(|section| section.children().any(invisible))
}
