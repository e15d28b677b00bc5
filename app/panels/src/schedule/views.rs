//! The activity diagram, which can be edited, and the p-time net.

use maud::{Markup, html};
use netloom_diagram::Part;
use netloom_editor::{Command, Editor, Pattern, Piece, Property};
use netloom_model::{ArcKind, Node, Problem, Workflow};
use netloom_protocol::{Effect, Slot, Tone};
use netloom_reports::{activity, ptime};
use serde::{Deserialize, Serialize};

use super::played::Played;
use crate::View;
use crate::desk::Desk;
use crate::model::timing;
use crate::widgets::{button, diagram, input, optional, picture, pressable, switch};

const WRAPS: [(&str, Pattern); 3] = [
    ("An alternative", Pattern::Choice),
    ("One in parallel", Pattern::Parallel),
    ("A loop around it", Pattern::Iteration),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Net(bool),
    Choose(String),
    Case,
    Name,
    Lane,
    Follow,
    Wrap(usize),
    Delete,
    Undo,
}

impl From<Action> for crate::Action {
    fn from(action: Action) -> Self {
        super::Action::View(action).into()
    }
}

#[derive(Default)]
pub struct Views {
    net: bool,
    /// The id of the task that is being edited.
    pub chosen: String,
    /// The name of the case whose windows are shown.
    case: String,
}

/// The editor's command for an edit of an action.
fn command(workflow: &Workflow, node: Node, action: Action, value: &str) -> Result<Command, Problem> {
    let parts = [Part::Node(node)].into();
    Ok(match action {
        Action::Name => Command::Set(parts, Property::Name(value.into())),
        Action::Lane => Command::Set(parts, Property::Role(value.into())),

        Action::Wrap(index) => Command::Wrap(vec![node], WRAPS[index % WRAPS.len()].1),
        // The fork, join or decision that is drawn beside the action stays.
        Action::Delete
            if workflow
                .arcs
                .iter()
                .filter(|arc| [&*arc.from, &*arc.to].contains(&workflow.id_of(node)))
                .count()
                > 2 =>
        {
            Command::Set(parts, Property::Silent(true))
        }
        Action::Delete => Command::Delete { parts, heal: true },
        _ => {
            let mut leaving = workflow
                .arcs
                .iter()
                .enumerate()
                .filter(|(_, arc)| arc.from == workflow.id_of(node) && arc.kind == ArcKind::Normal);
            let (Some((arc, _)), None) = (leaving.next(), leaving.next()) else {
                return Err(Problem::new(
                    "Several branches leave this action.",
                    "Add the new one after an action on its branch.",
                ));
            };
            let (from, to) = (
                workflow.position(node).unwrap_or_default(),
                workflow
                    .find(&workflow.arcs[arc].to)
                    .and_then(|to| workflow.position(to))
                    .unwrap_or_default(),
            );
            Command::Add {
                piece: Piece::Task,
                at: netloom_model::Point(from.0.midpoint(to.0), from.1.midpoint(to.1)),
                on: Some(arc),
            }
        }
    })
}

impl Views {
    pub fn perform(&mut self, desk: &mut Desk, action: Action, value: &str) -> Result<(), Problem> {
        let workflow = &desk.document.workflows[desk.open()];
        match (action, workflow.find(&self.chosen)) {
            (Action::Net(net), _) => self.net = net,
            (Action::Choose(id), _) => self.chosen = id,
            (Action::Undo, _) => desk.effects.push(Effect::Undo),
            (Action::Case, _) => self.case = value.into(),
            (action, Some(node)) => {
                let (command, mut editor) =
                    (command(workflow, node, action, value)?, Editor::new(desk.document.clone())?);
                editor.open(desk.situation.trail.clone());
                if matches!(command, Command::Set(_, Property::Silent(_))) {
                    editor.run(Command::Set([Part::Node(node)].into(), Property::Duration(None)))?;
                }
                editor.run(command)?;
                let made = editor.selected_nodes().into_iter().find(|node| matches!(node, Node::Task(_)));
                made.inspect(|&task| self.chosen = editor.workflow().id_of(task).into());
                desk.edit(false, |document, _| {
                    *document = editor.document().clone();
                    Ok(())
                })?;
            }
            (_, None) => {}
        }
        Ok(())
    }

    pub fn show(&self, desk: &Desk, played: Option<&Played>, view: &mut View) -> Markup {
        let (document, workflow) = (&desk.document, &desk.document.workflows[desk.open()]);
        let case = played.map(|played| {
            (
                &played.schedule,
                played
                    .schedule
                    .bookings
                    .iter()
                    .find(|case| case.name == self.case)
                    .unwrap_or(&played.schedule.bookings[0]),
            )
        });
        let action = |figure: &netloom_diagram::Figure| {
            let task = workflow
                .tasks
                .iter()
                .find(|task| matches!(figure.part, Part::Note(_)) && task.id == figure.id)?;
            Some((task.title().into(), Action::Choose(task.id.clone()).into()))
        };
        view.fill(
            Slot::Board,
            match case.filter(|_| self.net) {
                Some((schedule, case)) => diagram(
                    "P-time net",
                    ptime::global(&schedule.process, document, case)
                        .map(|scene| picture(&scene, "The p-time hybrid net")),
                ),
                None => diagram(
                    "Activity diagram",
                    activity::scene(document, desk.open(), &self.chosen)
                        .map(|scene| pressable(&scene, "Actions in swimlanes", action)),
                ),
            },
        );
        let chosen = workflow.tasks.iter().position(|task| task.id == self.chosen);
        view.marks.nodes.extend(chosen.map(|task| (Node::Task(task), Tone::Active)));
        html! {
            .segments role="group" aria-label="View" { (switch("Activity diagram", !self.net, Action::Net(false))) (switch("P-time net", self.net, Action::Net(true))) }
            .stack hidden[!self.net] {
                p.soft { "An activity is a place with its static interval. A waiting place has a case's visibility interval. A double circle is a resource that is shared by percentage." }
                (input("Case", case.map_or("", |case| &case.1.name), "", Action::Case))
            }
            @if let Some(task) = chosen.map(|task| &workflow.tasks[task]) {
                .stack data-key=(task.id) {
                    (input("Name", &task.name, "", Action::Name))
                    (input("Lane", &optional(task.role.as_ref()), "a role", Action::Lane))

                    (timing::view(document, &(workflow.id.clone(), task.id.clone()), task))
                    h3 { "Add" }
                    .wrap { (button("An action after it", "", Action::Follow)) @for (index, wrap) in WRAPS.iter().enumerate() { (button(wrap.0, "", Action::Wrap(index))) } }
                    .wrap { (button("Delete this action", "", Action::Delete)) }
                }
            } @else {
                p.soft { "Choose an action in the diagram, or a task on the canvas, to change it or add to it. All views show the same model." }
            }
            .wrap { (button("Undo", "", Action::Undo)) }
        }
    }
}
