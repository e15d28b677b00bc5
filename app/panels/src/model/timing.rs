//! A task's times and demands, as the inspector and the Schedule mode edit them.

use maud::{Markup, html};
use netloom_formats::table::parse_interval;
use netloom_model::{Amount, Capacity, Distribution, Document, Need, Node, Problem, Task};
use serde::{Deserialize, Serialize};

use super::inspector::{Action, Ids};
use crate::widgets::{cell, field, input, named, optional, select, whole};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Field {
    Duration,
    Share,
    Need(String),
    /// Adds a need of the resource that is chosen.
    AlsoNeeds,
    Likely,
    Distribution,
    Repeats,
}

pub fn set(
    document: &mut Document,
    workflow: usize,
    node: Node,
    field: Field,
    value: &str,
) -> Result<(), Problem> {
    let Node::Task(task) = node else { return Ok(()) };
    let task = &mut document.workflows[workflow].tasks[task];
    let amount = || {
        let unreadable = || {
            Problem::new(
                format!("“{value}” is not an amount."),
                "Type units such as 2, or a share such as 30%.",
            )
        };
        (!value.is_empty())
            .then(|| Amount::parse(value.trim_end_matches('%')).ok_or_else(unreadable))
            .transpose()
    };
    match field {
        Field::Duration => task.duration = parse_interval(value, document.time_unit)?,
        Field::Share => task.share = amount()?,
        Field::Need(resource) => match amount()?.filter(|&amount| amount > Amount::default()) {
            Some(amount) => task
                .needs
                .iter_mut()
                .filter(|need| need.resource == resource)
                .for_each(|need| need.amount = amount),
            None => task.needs.retain(|need| need.resource != resource),
        },
        Field::AlsoNeeds => task.needs.extend(
            document.resources.iter().find(|resource| resource.name == value).map(|resource| Need {
                resource: value.into(),
                amount: Amount::whole(if resource.capacity == Capacity::Continuous { 100 } else { 1 }),
            }),
        ),
        Field::Likely => {
            let (shortest, longest) = task.duration.unwrap_or_default();
            task.likely = parse_interval(value, document.time_unit)?;
            if task.likely.is_some_and(|(from, to)| !(shortest <= from && from <= to && to <= longest)) {
                return Err(Problem::new(
                    format!(
                        "The likely durations must lie within {}.",
                        Amount::interval((shortest, longest))
                    ),
                    "Widen the duration first.",
                ));
            }
        }
        Field::Distribution => task.distribution = named(&Distribution::ALL, value),
        Field::Repeats => task.repeats = whole(value, 1)?,
    }
    Ok(())
}

pub fn view(document: &Document, ids: &Ids, task: &Task) -> Markup {
    let action = |field| Action::Timing(ids.clone(), field);
    let role = document.resources.iter().find(|resource| Some(&resource.name) == task.role.as_ref());
    let is_needed = |name: &str| {
        task.role.as_deref() == Some(name) || task.needs.iter().any(|need| need.resource == name)
    };
    let others: Vec<_> = document
        .resources
        .iter()
        .map(|resource| (&*resource.name, &*resource.name))
        .filter(|pair| !is_needed(pair.0))
        .collect();
    html! {
        h3 { "Time and resources" }
        (field("Duration", html! { span.row { (cell("Duration", &optional(task.duration.map(Amount::interval)), "such as 5–15", action(Field::Duration))) span.soft { (document.time_unit.symbol()) } } }))
        @if let Some(role) = role { (input("Share", &optional(task.share), if role.capacity == Capacity::Continuous { "100%" } else { "1 unit" }, action(Field::Share))) }
        @for need in &task.needs { (input(&need.resource, &need.amount.to_string(), "", action(Field::Need(need.resource.clone())))) }
        @if !others.is_empty() { (field("Also needs", select("Also needs", [("", "Nothing more")].into_iter().chain(others), "", action(Field::AlsoNeeds)))) }
        @if task.duration.is_some() {
            (input("Likely", &optional(task.likely.map(Amount::interval)), "the middle", action(Field::Likely)))
            (field("Drawn as", select("Drawn as", Distribution::ALL.map(|entry| (entry.1, entry.1)), Distribution::ALL[task.distribution as usize].1, action(Field::Distribution))))
        }
        (input("Repeats", &optional(task.repeats), "most times, if in a loop", action(Field::Repeats)))
    }
}
