//! What the inspector sets.

use netloom_diagram::Part;
use netloom_model::{
    Amount, ArcKind, Document, Join, Node, Problem, Resource, Routing, Split, Task, Trigger, Workflow,
};

use super::pen::Pen;
use super::{Made, subprocesses};
use crate::Selection;

/// A property is set on each selected part that has it.
#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    /// A node's name, or a note's text.
    Name(String),
    Tokens(u32),
    Join(Join),
    Split(Split),
    Trigger(Option<Trigger>),
    Silent(bool),
    /// Whether the task has a workflow inside it.
    Subprocess(bool),
    /// Empty for none. A new role joins the document's resources.
    Role(String),
    Duration(Option<(Amount, Amount)>),
    Weight(u32),
    Kind(ArcKind),
    Probability(Option<Amount>),
    /// Turns an arc round.
    Reversed,
    /// Of the open workflow, whatever is selected.
    Routing(Routing),
}

pub fn set(document: &mut Document, open: usize, parts: &Selection, property: &Property) -> Made {
    if let Property::Routing(routing) = *property {
        document.workflows[open].routing = routing;
    }
    let mut dropped = Vec::new();
    for &part in parts {
        let workflow = &mut document.workflows[open];
        match (part, property) {
            (Part::Note(index), Property::Name(text)) => workflow.notes[index].text = text.trim().into(),
            (Part::Node(Node::Place(index)), Property::Name(name)) => {
                workflow.places[index].name = name.trim().into()
            }
            (Part::Node(Node::Place(index)), &Property::Tokens(tokens)) => {
                workflow.places[index].tokens = tokens;
                workflow.places[index].timestamps.truncate(tokens as usize);
            }
            (Part::Node(Node::Task(index)), _) => dropped.extend(set_task(document, open, index, property)),
            (Part::Arc(index), _) => set_arc(workflow, index, property)?,
            _ => {}
        }
    }
    subprocesses::drop_unused(document, open, dropped);
    Ok(None)
}

/// If the task loses its subprocess, returns it as it was.
fn set_task(document: &mut Document, open: usize, index: usize, property: &Property) -> Option<Task> {
    let task = &mut document.workflows[open].tasks[index];
    match *property {
        Property::Name(ref name) => {
            let (old, called) =
                (std::mem::replace(&mut task.name, name.trim().into()), task.subprocess.clone());
            let namesake = document
                .workflows
                .iter_mut()
                .find(|inner| Some(&inner.id) == called.as_ref() && inner.name == old);
            namesake.into_iter().for_each(|inner| inner.name = name.trim().into());
            let steps = document.cases.iter_mut().flat_map(|case| &mut case.route);
            steps.filter(|step| **step == old).for_each(|step| *step = name.trim().into());
        }
        Property::Join(join) => task.join = join,
        Property::Split(split) => task.split = split,
        Property::Trigger(trigger) => task.trigger = trigger,
        Property::Silent(silent) => task.silent = silent,
        Property::Duration(duration) => task.duration = duration,
        Property::Subprocess(false) => {
            return Some(Task { subprocess: task.subprocess.take(), ..Task::default() });
        }
        Property::Subprocess(true)
            if task.subprocess.clone().is_none_or(|id| document.workflow_index(&id).is_none()) =>
        {
            subprocesses::give_content(document, open, index);
        }
        Property::Role(ref name) => set_role(document, open, index, name.trim()),
        _ => {}
    }
    None
}

fn set_role(document: &mut Document, open: usize, index: usize, name: &str) {
    let known = document.resources.iter().find(|resource| resource.name.eq_ignore_ascii_case(name));
    let role = known.map(|resource| resource.name.clone()).or_else(|| {
        document
            .resources
            .extend((!name.is_empty()).then(|| Resource { name: name.into(), ..Resource::default() }));
        (!name.is_empty()).then(|| name.into())
    });
    let task = &mut document.workflows[open].tasks[index];
    if task.role == role {
        return;
    }
    // What it needed of that resource already is now its share.
    let need = task.needs.iter().position(|need| Some(&need.resource) == role.as_ref());
    task.share = need.map(|need| task.needs.remove(need).amount);
    let old = std::mem::replace(&mut task.role, role);
    // A role that was only a name, and that no task has any more, was most likely a slip.
    let mut tasks = document.workflows.iter().flat_map(|workflow| &workflow.tasks);
    if let Some(name) = old.filter(|old| {
        !tasks.any(|task| {
            task.role.as_ref() == Some(old) || task.needs.iter().any(|need| need.resource == *old)
        })
    }) {
        let bare = Resource { name, ..Resource::default() };
        document.resources.retain(|resource| *resource != bare);
    }
}

fn set_arc(workflow: &mut Workflow, index: usize, property: &Property) -> Result<(), Problem> {
    let mut arc = workflow.arcs[index].clone();
    let starts_at_task = matches!(workflow.find(&arc.from), Some(Node::Task(_)));
    let turns = match *property {
        Property::Weight(0) => {
            return Err(Problem::new("An arc's weight is at least 1.", "To do without the arc, delete it."));
        }
        Property::Reversed if arc.kind != ArcKind::Normal => {
            return Err(Problem::new(
                "A read or inhibitor arc always runs from the place to the task.",
                "Make it an ordinary arc first.",
            ));
        }
        Property::Reversed => true,
        Property::Kind(kind) => starts_at_task && kind != ArcKind::Normal,
        _ => false,
    };
    match *property {
        Property::Weight(weight) => arc.weight = weight,
        Property::Probability(probability) => arc.probability = probability,
        Property::Kind(kind) => arc.kind = kind,
        _ => {}
    }
    if turns {
        std::mem::swap(&mut arc.from, &mut arc.to);
        arc.bends.reverse();
    }
    if Pen::new(workflow).find_arc(&arc.from, &arc.to, arc.kind).is_some_and(|twin| twin != index) {
        return Err(Problem::new(
            "There is such an arc between these two already.",
            "Change its weight instead.",
        ));
    }
    workflow.arcs[index] = arc;
    Ok(())
}
