//! What the inspector says of data: a task's activity and fields, an arc's guard, timestamps, and hints.

use maud::{Markup, html};
use netloom_data::{Hint, guard_is_read};
use netloom_model::{Amount, Document, Node, Place, Problem, Side, Task, Wiring, Workflow};
use netloom_repository::{assign, carry};
use netloom_script::{Function, is_else};
use serde::{Deserialize, Serialize};

use super::{draft, timing};
use crate::desk::Desk;
use crate::widgets::{action_of, area, button, field, input, select, sentence};

const MOST_HINTS: usize = 8;

/// An element, by its workflow's id and its own.
pub type Ids = (String, String);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Assign(Ids),
    Field(Ids, String),
    Argument(Ids, String),
    /// With the arc's other end.
    Guard(Ids, String),
    Timestamps(Ids),
    Timing(Ids, timing::Field),
    Input,
}
action_of!(Inspect);

fn find(document: &Document, (workflow, id): &Ids) -> Option<(usize, Node)> {
    let index = document.workflow_index(workflow)?;
    Some((index, document.workflows[index].find(id)?))
}

fn assign_to(desk: &mut Desk, ids: &Ids, name: &str, fuse: bool) -> Result<(), Problem> {
    desk.edit(fuse, |document, repository| {
        if let (None, Some(source)) = (document.activity(name), repository.source(name)) {
            carry(document, source, name);
        }
        let Some((workflow, Node::Task(task))) = find(document, ids) else { return Ok(()) };
        assign(document, workflow, task, Some(name).filter(|name| !name.is_empty()))?;
        // A complex activity must not end up inside itself.
        document.lower(workflow).map(drop)
    })
}

pub fn assign_selected(desk: &mut Desk, name: &str, fuse: bool) -> Result<(), Problem> {
    let workflow = &desk.document.workflows[desk.open()];
    let Some(&task) = desk.situation.nodes.iter().find(|node| matches!(node, Node::Task(_))) else {
        return Ok(());
    };
    assign_to(desk, &(workflow.id.clone(), workflow.id_of(task).into()), name, fuse)
}

/// Keeps a pair only while its value is other than the usual one.
fn set_pair(pairs: &mut Vec<(String, String)>, name: String, value: &str, usual: &str) {
    pairs.retain(|pair| pair.0 != name);
    pairs.extend((!value.is_empty() && value != usual).then(|| (name, value.into())));
}

pub fn perform(desk: &mut Desk, action: Action, value: &str) -> Result<(), Problem> {
    let value = value.trim();
    let ids = match &action {
        Action::Assign(ids) => return assign_to(desk, ids, value, false),
        Action::Input => {
            return desk.set(|document| document.input = value.into());
        }
        Action::Field(ids, _)
        | Action::Argument(ids, _)
        | Action::Guard(ids, _)
        | Action::Timing(ids, _)
        | Action::Timestamps(ids) => ids.clone(),
    };
    desk.edit(false, |document, _| {
        let Some((index, node)) = find(document, &ids) else { return Ok(()) };
        let workflow = &mut document.workflows[index];
        match (action, node) {
            (Action::Timing(_, field), _) => return timing::set(document, index, node, field, value),
            (Action::Field(_, port), Node::Task(task)) => {
                set_pair(&mut workflow.tasks[task].fields, port.clone(), value, &port)
            }
            (Action::Argument(_, name), Node::Task(task)) => {
                set_pair(&mut workflow.tasks[task].arguments, name, value, "")
            }
            (Action::Guard(_, to), _) => {
                let arcs = workflow.arcs.iter_mut().filter(|arc| arc.from == ids.1 && arc.to == to);
                arcs.filter(|arc| arc.kind != netloom_model::ArcKind::Inhibitor)
                    .for_each(|arc| arc.guard = value.into());
            }
            (Action::Timestamps(_), Node::Place(place)) => {
                let dates =
                    value.split([';', ',']).filter_map(|date| Amount::parse_interval(date).transpose());
                workflow.places[place].timestamps =
                    dates.map(|date| date.map(|interval| interval.0)).collect::<Result<_, _>>()?;
            }
            _ => {}
        }
        Ok(())
    })
}

pub fn view(desk: &Desk, hints: &[Hint]) -> Markup {
    let workflow = &desk.document.workflows[desk.open()];
    let ids = |id: &str| (workflow.id.clone(), id.to_owned());
    let (key, fields) = match (&desk.situation.nodes[..], desk.situation.arc) {
        (&[Node::Task(index)], _) if let Some(task) = workflow.tasks.get(index) => {
            (&*task.id, task_fields(desk, ids(&task.id), task))
        }
        (&[Node::Place(index)], _) if let Some(place) = workflow.places.get(index) => {
            (&*place.id, timestamps(ids(&place.id), place))
        }
        ([_, _, ..], _) => {
            ("", html! { .wrap { (button("Save as a complex activity", "", draft::Action::FromSelection)) } })
        }
        (_, Some(arc)) if arc < workflow.arcs.len() => (&*workflow.arcs[arc].to, guard(workflow, arc)),
        _ => (
            "",
            html! { h3 { "Input of a case" } (area("Input of a case", &desk.document.input, r#"{"amount": 120}"#, Action::Input.into())) },
        ),
    };
    html! {
        section.stack data-key=(key) hidden[fields.0.is_empty()] { (fields) }
        section.stack hidden[hints.is_empty()] {
            h3 { "Data to look at" }
            @for hint in hints.iter().take(MOST_HINTS) { p { (sentence(&hint.text)) } }
            @if hints.len() > MOST_HINTS { p.soft { "And " (hints.len() - MOST_HINTS) " more." } }
        }
    }
}

fn task_fields(desk: &Desk, ids: Ids, task: &Task) -> Markup {
    let chosen = task.activity.as_deref().unwrap_or_default();
    let options = [("", "None")]
        .into_iter()
        .chain(desk.activities().map(|activity| (&*activity.name, &*activity.name)));
    html! {
        @if task.subprocess.is_none() { (timing::view(&desk.document, &ids, task)) }
        h3 { "What it does" }
        (field("Activity", select("Activity", options, chosen, Action::Assign(ids.clone()))))
        @if let Some(activity) = desk.document.activity(chosen) {
            @let outputs: Vec<_> = activity.outputs.iter().filter(|port| !activity.inputs.contains(port)).collect();
            @for (title, ports) in [("Takes, from the field", activity.inputs.iter().collect()), ("Gives, to the field", outputs)] {
                @if !ports.is_empty() { h3 { (title) } }
                @for port in ports { (input(port, task.field(port), port, Action::Field(ids.clone(), port.clone()))) }
            }
            @if !activity.parameters.is_empty() { h3 { "Parameters" } }
            @for (name, usual) in &activity.parameters {
                @let value = task.arguments.iter().find(|pair| pair.0 == *name).map_or("", |pair| &pair.1);
                (input(name, value, usual, Action::Argument(ids.clone(), name.clone())))
            }
            .wrap { (button("Edit the activity", "", draft::Action::Edit(chosen.into()))) }
        } @else {
            .wrap { (button("Make it an activity", "", draft::Action::FromSelection)) }
        }
    }
}

fn timestamps(ids: Ids, place: &Place) -> Markup {
    let dates = Vec::from_iter(place.timestamps.iter().map(ToString::to_string)).join(", ");
    html! { @if place.tokens > 0 { (input("Not before", &dates, "a date for each token", Action::Timestamps(ids))) } }
}

fn guard(workflow: &Workflow, index: usize) -> Markup {
    let arc = &workflow.arcs[index];
    let Some(wiring) = Wiring::new(workflow)
        .ok()
        .filter(|wiring| guard_is_read(workflow, wiring, index) || !arc.guard.is_empty())
    else {
        return Markup::default();
    };
    let fault = (!arc.guard.is_empty() && !is_else(&arc.guard))
        .then(|| Function::guard(0, &arc.guard).err())
        .flatten();
    html! {
        (input("Guard", &arc.guard, "amount > 100", Action::Guard((workflow.id.clone(), arc.from.clone()), arc.to.clone())))
        @if let Some(mishap) = fault { p.fault role="alert" { (mishap.cause) } }
        small.soft {
            @if wiring.links[index].side == Side::Output { "Read once the task has run. A branch without a guard is taken if no guard holds." }
            @else { "The task may take the token only if this holds. Write else for “if no rival's guard holds”." }
        }
    }
}
