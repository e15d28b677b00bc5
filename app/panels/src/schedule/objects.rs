//! The paper's architecture: the diagrams of case objects and resource objects.

use maud::{Markup, html};
use netloom_model::count;
use netloom_protocol::{Slot, Tone};
use netloom_reports::{architecture, ptime};
use netloom_schedule::Policy;
use netloom_schedule::ptime::{reduce, same};
use serde::{Deserialize, Serialize};

use super::played::Played;
use crate::View;
use crate::desk::Desk;
use crate::widgets::{diagram, field, input, picture, select, standing, switch};

const DIAGRAMS: [&str; 4] = ["Sequence", "Collaboration", "Classes", "Petri net objects"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Diagram(usize),
    Case,
    Object,
}

impl From<Action> for crate::Action {
    fn from(action: Action) -> Self {
        super::Action::Object(action).into()
    }
}

#[derive(Default)]
pub struct Objects {
    diagram: usize,
    /// These two are names.
    case: String,
    object: String,
}

impl Objects {
    pub fn perform(&mut self, action: Action, value: &str) {
        match action {
            Action::Diagram(index) => self.diagram = index % DIAGRAMS.len(),
            Action::Case => self.case = value.trim().into(),
            Action::Object => self.object = value.into(),
        }
    }

    pub fn show(&self, desk: &Desk, played: &Played, view: &mut View) -> Markup {
        let (process, bookings) = (&*played.schedule.process, &played.schedule.bookings);
        let objects: Vec<_> = architecture::objects(process)
            .into_iter()
            .map(|object| (object, architecture::object_name(process, object)))
            .collect();
        let Some(object) = objects.iter().find(|object| object.1 == self.object).or(objects.first()) else {
            return standing(
                Tone::Faded,
                "No resource objects",
                "No task needs a resource. Give tasks their roles under Views.",
            );
        };
        let ((agree, calls), case, title) = (
            played.calls(),
            bookings.iter().find(|case| case.name == self.case).unwrap_or(&bookings[0]),
            DIAGRAMS[self.diagram],
        );
        view.fill(Slot::Board, match self.diagram {
            0 => html! { .pane.sequence.calls data-key=(title) role="region" aria-label=(title) tabindex="0" { @for scene in architecture::sequence(process, case, calls) { (picture(&scene, "The calls of one case")) } } },
            1 => diagram(title, Ok(picture(&architecture::collaboration(process, case, calls), "Which objects one case calls"))),
            2 => diagram(title, architecture::classes(process).map(|scene| picture(&scene, "The classes with their methods"))),
            _ => diagram(title, ptime::objects(process, &desk.document, object.0).map(|scene| picture(&scene, "A case object and a resource object as Petri nets"))),
        });
        let answer =
            |holds: bool| html! { span.tag.good[holds].bad[!holds] { (if holds { "yes" } else { "no" }) } };
        html! {
            p { "Each case is an object. It asks a resource object for a share with cAllocation, or for units with dAllocation, and then calls the activity." }
            .wrap role="group" aria-label="Diagram" { @for (index, name) in DIAGRAMS.iter().enumerate() { (switch(name, index == self.diagram, Action::Diagram(index))) } }
            div hidden[self.diagram > 1] { (input("Case", &case.name, "", Action::Case)) }
            div hidden[self.diagram < 3] { (field("Object", select("Resource object", objects.iter().map(|object| (&*object.1, &*object.1)), &object.1, Action::Object))) }
            h3 { "Checked on this model" }
            .row { span.grow { "The objects reduce to the global net" } (answer(same(&reduce(&process.object_net()), &process.global_net()))) }
            @if played.policy == Policy::Plan { p.soft { "Objects decide as things happen, so these calls are the player's and not the plan's." } }
            @else { .row { span.grow { "Their " (count(calls.len() as u64, "message")) " give the same schedule" } (answer(*agree)) } }
        }
    }
}
