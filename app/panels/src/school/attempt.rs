//! An exercise as a student sees it: the text, the goals with their feedback, hints, and handing in.

use maud::{Markup, html};
use netloom_lessons::course::LESSONS;
use netloom_lessons::{Drawn, Feedback, Kind, Standing, overall};
use netloom_model::{Edition, Exercise, Problem};
use netloom_protocol::{Door, Mode, Slot, Tone};
use serde::{Deserialize, Serialize};

use super::{change, part_of_school};
use crate::View;
use crate::desk::Desk;
use crate::play::Table;
use crate::widgets::{button, code, diagram, field, input, picture, select, sentence, standing, typing};

const RESULT: &str = "marking after the edge";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Hint,
    Student,
    Restart(usize),
    /// These name a goal by its position.
    Replay(usize),
    Answer(usize),
    UseRun(usize),
    AddEdge(usize),
    DropEdge(usize),
    From,
    Fire,
}
part_of_school!(Attempt);

#[derive(Default)]
pub struct Attempt {
    hints: usize,
    /// The edge in the making: its marking and its transition.
    edge: (usize, usize),
    /// Why the last edge was refused.
    slip: Option<Problem>,
}

fn answer(exercise: &Exercise, goal: usize) -> &str {
    exercise.answers.get(goal).map_or("", String::as_str)
}

fn give(desk: &mut Desk, goal: usize, text: String) -> Result<(), Problem> {
    change(desk, |exercise| {
        exercise.answers.resize(exercise.goals.len(), String::new());
        exercise.answers.get_mut(goal).into_iter().for_each(|answer| *answer = text.clone());
    })
}

fn graph(desk: &Desk, exercise: &Exercise, goal: usize) -> Result<Drawn, Problem> {
    let covering = exercise.goals.get(goal).and_then(|goal| Kind::named(&goal.0)) == Some(Kind::Coverability);
    Drawn::new(&desk.document, covering, exercise.edition != Edition::Sealed, answer(exercise, goal))
}

/// A goal with how it stands.
pub fn verdict(feedback: &Feedback, index: usize) -> Markup {
    let (class, word) =
        [("good", "met"), ("quiet", "marked later"), ("warn", "undecided"), ("bad", "not yet")]
            [feedback.standing as usize];
    html! {
        .row { span.grow { (sentence(&feedback.goal)) } span.tag.(class) { (word) } }
        p.soft aria-live="polite" hidden[feedback.text.is_empty()] { (sentence(&feedback.text)) }
        div hidden[feedback.run.is_none()] { (button("Replay this run", "", Action::Replay(index))) }
    }
}

impl Attempt {
    pub fn perform(
        &mut self,
        desk: &mut Desk,
        play: &mut Table,
        feedback: &[Feedback],
        action: Action,
        value: &str,
    ) -> Result<(), Problem> {
        let Some(exercise) = desk.document.exercise.clone() else { return Ok(()) };
        self.slip = None;
        match action {
            Action::Hint => self.hints += 1,
            Action::Restart(lesson) => {
                return desk.edit(false, |document, _| {
                    LESSONS.get(lesson).inspect(|lesson| *document = lesson.document());
                    Ok(())
                });
            }
            Action::Student => return change(desk, |exercise| exercise.student = value.trim().into()),
            Action::Replay(goal) => {
                if let Some(run) = feedback.get(goal).and_then(|own| own.run.clone()) {
                    desk.switch_to(Mode::Play);
                    return play.replay(desk, run);
                }
            }
            Action::Answer(goal) => return give(desk, goal, value.into()),
            Action::UseRun(_) if desk.situation.mode != Mode::Play => desk.switch_to(Mode::Play),
            Action::UseRun(goal) => return give(desk, goal, play.run(desk).join("\n")),
            Action::From => self.edge.0 = value.parse().unwrap_or(0),
            Action::Fire => self.edge.1 = value.parse().unwrap_or(0),
            Action::AddEdge(goal) => {
                let mut drawn = graph(desk, &exercise, goal)?;
                let (from, name) = (
                    self.edge.0.min(drawn.markings().len() - 1),
                    drawn.transitions().get(self.edge.1).cloned().unwrap_or_default(),
                );
                let line = format!("{from}\t{name}\t{}", desk.typed(RESULT, ""));
                self.slip = drawn.add(&line).err();
                if self.slip.is_none() {
                    desk.typed.remove(RESULT);
                    return give(desk, goal, format!("{}{line}\n", answer(&exercise, goal)));
                }
            }
            Action::DropEdge(goal) => {
                let kept = answer(&exercise, goal).trim_end_matches('\n').rsplit_once('\n');
                return give(desk, goal, kept.map(|parts| format!("{}\n", parts.0)).unwrap_or_default());
            }
        }
        Ok(())
    }

    pub fn view(&self, desk: &Desk, exercise: &Exercise, feedback: &[Feedback], view: &mut View) -> Markup {
        let is_fixed = exercise.goals.iter().filter_map(|goal| Kind::named(&goal.0)).any(Kind::takes_answer);
        let lesson = LESSONS.iter().position(|lesson| lesson.id == exercise.lesson);
        html! {
            section.stack.brief[desk.is_inspecting() && !is_fixed && overall(feedback) != Standing::Met].fixed[is_fixed] aria-label="Exercise" {
                h3 { @if let Some(index) = lesson { "Lesson " (index + 1) " of " (LESSONS.len()) } @else { "Exercise" } }
                h2 { (desk.document.title()) }
                .stack.kept.text { @for paragraph in exercise.text.lines() { p dir="auto" { (paragraph) } } }
                .stack.kept {
                    @for (index, own) in feedback.iter().enumerate() {
                        .card.stack.goal { (verdict(own, index)) (self.controls(desk, exercise, index, view)) }
                    }
                }
                div.stack { @for hint in exercise.hints.iter().take(self.hints) { p.soft dir="auto" { b { "Hint: " } (hint) } } }
                .kept { @if overall(feedback) == Standing::Met { (standing(Tone::Good, "Passed", "Every goal is met.")) } }
                @if lesson.is_none() { (input("Your name", &exercise.student, "", Action::Student)) }
                .wrap {
                    @match lesson {
                        Some(index) => {
                            @if overall(feedback) == Standing::Met && index + 1 < LESSONS.len() { (button("Next lesson", "main", super::Action::Lesson(index + 1))) }
                            (button("All lessons", "", super::Action::Enter(Door::Course)))
                            (button("Start again", "", Action::Restart(index)))
                        }
                        None => (button("Hand in", "main", super::Action::Enter(Door::Share))),
                    }
                    @if self.hints < exercise.hints.len() { (button("Show a hint", "", Action::Hint)) }
                }
            }
        }
    }

    /// Where a goal's answer is given.
    fn controls(&self, desk: &Desk, exercise: &Exercise, goal: usize, view: &mut View) -> Markup {
        match exercise.goals.get(goal).and_then(|goal| Kind::named(&goal.0)) {
            Some(Kind::Invariant) => {
                input("Invariant", answer(exercise, goal), "a + 2 b", Action::Answer(goal))
            }
            Some(Kind::Question) => input("Answer", answer(exercise, goal), "", Action::Answer(goal)),
            Some(Kind::Reach) => {
                let label = if desk.situation.mode == Mode::Play {
                    "Answer with the run so far"
                } else {
                    "Go to Play"
                };
                html! { div { (button(label, "", Action::UseRun(goal))) } small.soft hidden[answer(exercise, goal).is_empty()] { "Your answer has " (netloom_model::count(answer(exercise, goal).lines().count() as u64, "step")) "." } }
            }
            Some(Kind::Reachability | Kind::Coverability) => match graph(desk, exercise, goal) {
                Ok(drawn) => self.builder(desk, &drawn, goal, view),
                Err(_) => button("Take back an edge", "", Action::DropEdge(goal)),
            },
            _ => Markup::default(),
        }
    }

    fn builder(&self, desk: &Desk, drawn: &Drawn, goal: usize, view: &mut View) -> Markup {
        let markings = drawn.markings();
        let from = self.edge.0.min(markings.len() - 1);
        if matches!(desk.situation.mode, Mode::Model | Mode::Play) {
            view.fill(
                Slot::Board,
                diagram(
                    "Your graph",
                    Ok(picture(&drawn.scene(from), &format!("Markings: {}", markings.join("; ")))),
                ),
            );
        }
        let choice = |label, names: &[String], chosen: usize, action: Action| {
            let numbers = Vec::from_iter((0..names.len()).map(|number| number.to_string()));
            field(
                label,
                select(
                    label,
                    numbers.iter().zip(names).map(|(number, name)| (&**number, &**name)),
                    &chosen.to_string(),
                    action,
                ),
            )
        };
        html! {
            form.stack data-do=(code(Action::AddEdge(goal))) {
                (choice("From", &markings, from, Action::From))
                (choice("Fire", drawn.transitions(), self.edge.1, Action::Fire))
                (typing(desk, "To get", RESULT, "", "a + 2 b"))
                p.fault role="alert" hidden[self.slip.is_none()] { @if let Some(slip) = &self.slip { (sentence(&slip.to_string())) } }
                .wrap { button.main { "Add the edge" } (button("Take one back", "", Action::DropEdge(goal))) }
            }
        }
    }
}
