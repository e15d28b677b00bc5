//! An exercise as its lecturer writes it.

use maud::{Markup, html};
use netloom_formats::native;
use netloom_lessons::{Feedback, Kind, hand_out};
use netloom_model::{Edition, Exercise, Problem, aids, count};
use netloom_protocol::{Door, Effect};
use serde::{Deserialize, Serialize};

use super::{attempt, change, part_of_school};
use crate::desk::Desk;
use crate::widgets::{area, button, checkbox, code, select};

const AIDS: [(&str, &str); 3] = [
    (aids::VERDICT, "The live verdict"),
    (aids::REPAIRS, "Suggested repairs"),
    (aids::ANALYSES, "The Analyse mode"),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Text,
    Hints,
    AddGoal,
    Terms(usize),
    /// Takes the net as it is drawn now for the goal's terms.
    Capture(usize),
    DropGoal(usize),
    Lock(bool),
    Allow(usize),
    Try,
    Remove,
}
part_of_school!(Author);

pub fn perform(desk: &mut Desk, action: Action, value: &str) -> Result<(), Problem> {
    let set = |desk: &mut Desk, goal: usize, terms: String| {
        change(desk, |own| own.goals.get_mut(goal).into_iter().for_each(|goal| goal.1 = terms.clone()))
    };
    match action {
        Action::Text => change(desk, |own| own.text = value.trim().into()),
        Action::Hints => change(desk, |own| {
            own.hints =
                value.lines().map(str::trim).filter(|hint| !hint.is_empty()).map(String::from).collect()
        }),
        Action::AddGoal => {
            let Some(kind) = Kind::named(value) else { return Ok(()) };
            let terms = kind.first_terms(&desk.document)?;
            change(desk, |own| own.goals.push((value.into(), terms)))
        }
        Action::Terms(goal) => set(desk, goal, value.trim().into()),
        Action::Capture(goal) => set(desk, goal, desk.document.notation()?),
        Action::DropGoal(goal) => {
            change(desk, |own| drop((goal < own.goals.len()).then(|| own.goals.remove(goal))))
        }
        Action::Lock(locks) => {
            let main = &desk.document.workflows[0];
            let chosen: Vec<String> = desk
                .situation
                .nodes
                .iter()
                .filter(|_| desk.situation.trail.is_empty())
                .map(|&node| main.id_of(node).into())
                .collect();
            if locks && chosen.is_empty() {
                return Err(Problem::new(
                    "Nothing is selected.",
                    "In the Model mode, select nodes of the main workflow first.",
                ));
            }
            change(desk, |own| {
                own.locked.retain(|id| !chosen.is_empty() && !chosen.contains(id));
                own.locked.extend(chosen.into_iter().filter(|_| locks));
            })
        }
        Action::Allow(aid) => change(desk, |own| {
            own.hidden.retain(|hidden| hidden != AIDS[aid].0);
            own.hidden.extend((value != "true").then(|| AIDS[aid].0.into()));
        }),
        Action::Try => {
            desk.effects.push(Effect::Open(native::write(&hand_out(&desk.document, Edition::SelfMarking))));
            desk.tell("This is what students get. Your own copy is under File, Recent documents.");
            Ok(())
        }
        Action::Remove => desk.edit(false, |document, _| {
            document.exercise = None;
            Ok(())
        }),
    }
}

pub fn view(desk: &Desk, exercise: &Exercise, feedback: &[Feedback]) -> Markup {
    let kinds = Kind::ALL.iter().map(|entry| (entry.1, entry.2));
    html! {
        section.stack.brief[desk.is_inspecting()] aria-label="Exercise" {
            h3 { "Your exercise" }
            p.soft { "Students start from the net as it is drawn when you share it." }
            (area("Text of the exercise", &exercise.text, "What students are to do", Action::Text.into()))
            div.stack {
                @for (index, ((name, terms), own)) in exercise.goals.iter().zip(feedback).enumerate() {
                    @let (kind, _, title, hint) = Kind::ALL.into_iter().find(|entry| entry.1 == name).unwrap_or((Kind::Sound, "", name, ""));
                    .card.stack.goal {
                        .row { b.grow { (title) } button.icon type="button" aria-label={ "Remove the goal " (title) } data-do=(code(Action::DropGoal(index))) { "×" } }
                        @if !hint.is_empty() { small.soft { (hint) } (area(title, terms, "", Action::Terms(index).into())) }
                        @if kind == Kind::Like { div { (button("Use the net as drawn now", "", Action::Capture(index))) } }
                        @if !kind.takes_answer() || own.standing == netloom_lessons::Standing::Undecided {
                            (attempt::verdict(&Feedback { goal: "The net as drawn now:".into(), ..own.clone() }, index))
                        }
                    }
                }
            }
            div.stack { .stack data-key=(exercise.goals.len()) { (select("Add a goal", [("", "Add a goal…")].into_iter().chain(kinds), "", Action::AddGoal)) } }
            (area("Hints", &exercise.hints.join("\n"), "Hints, one to a line", Action::Hints.into()))
            .wrap.kept {
                (button("Lock the selection", "", Action::Lock(true)))
                @if !exercise.locked.is_empty() {
                    (button(&if desk.situation.nodes.is_empty() { format!("Unlock {}", count(exercise.locked.len() as u64, "node")) } else { "Unlock it".into() }, "", Action::Lock(false)))
                }
            }
            .stack.tight role="group" aria-label="Students may use" {
                span.soft { "Students may use" }
                @for (index, (aid, label)) in AIDS.iter().enumerate() { (checkbox(label, exercise.hidden.iter().all(|hidden| hidden != aid), Action::Allow(index))) }
            }
            .wrap {
                (button("Hand out", "main", super::Action::Enter(Door::Share)))
                (button("Mark", "", super::Action::Enter(Door::Marking)))
                (button("Try it", "", Action::Try))
                (button("Remove the exercise", "", Action::Remove))
            }
        }
    }
}
