//! A workflow as a UML activity diagram with swimlanes.

use netloom_diagram::{Ink, Scene, role_ink};
use netloom_formats::flow::{Condition, Gate, Graph, Kind};
use netloom_model::{Amount, Document, Problem, Workflow};

use crate::network::{Glyph, Network, Node};

/// An action's figure has its task's id. Read and inhibitor arcs have no UML form, and are left out.
pub fn scene(document: &Document, workflow: usize, chosen: &str) -> Result<Scene, Problem> {
    let (mut workflow, resources): (Workflow, _) =
        (document.workflows[workflow].clone(), &document.resources);
    workflow.tasks.iter_mut().for_each(|task| task.trigger = None);
    let graph = Graph::of(&workflow)?;
    let node = |own: &netloom_formats::flow::Node| {
        let lane = resources
            .iter()
            .position(|role| Some(&role.name) == own.task.role.as_ref())
            .unwrap_or(resources.len());
        let glyph = match own.kind {
            Kind::Start => Glyph::Start,
            Kind::End => Glyph::End,
            Kind::Gateway if own.split == Gate::And => Glyph::Bar,
            Kind::Gateway => Glyph::Diamond,
            Kind::Activity | Kind::Event => {
                let mut action = Node::new(Glyph::Action, own.task.title(), lane);
                action.lines.extend(own.task.duration.map(Amount::interval));
                let ink = if own.task.id == chosen { Ink::AccentWash } else { Ink::Panel };
                return Node { id: own.task.id.clone(), ink, ..action };
            }
        };
        Node::new(glyph, "", lane)
    };
    let label = |condition: &Condition| match condition {
        Condition::Rhai(guard) => format!("[{guard}]"),
        Condition::Otherwise => "[else]".into(),
        _ => String::new(),
    };
    let lanes = resources.iter().map(|role| (role.name.clone(), role_ink(resources, &role.name)));
    let network = Network {
        nodes: graph.nodes.iter().map(node).collect(),
        edges: graph.edges.iter().map(|edge| (edge.from, edge.to, label(&edge.condition))).collect(),
        lanes: lanes.chain([("No role".into(), Ink::Panel)]).collect(),
    };
    network.scene()
}
