//! Teaching: an exercise beside any mode, and the dialogs for sharing, the course, the gallery and marking.

mod attempt;
mod authoring;
mod catalogue;
mod marking;
mod sharing;

use maud::Markup;
use netloom_lessons::marking::Submission;
use netloom_lessons::{Feedback, Standing};
use netloom_model::{Edition, Exercise, Problem};
use netloom_protocol::{Door, Effect, Slot};
use serde::{Deserialize, Serialize};

use crate::View;
use crate::desk::Desk;
use crate::play::Table;
use crate::widgets::action_of;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Enter(Door),
    Close,
    Lesson(usize),
    Example(usize),
    Mistake(usize),
    Attempt(attempt::Action),
    Author(authoring::Action),
    Mark(marking::Action),
    Share(sharing::Action),
}
action_of!(School);

/// Lets the actions of one of this module's parts stand wherever an action is wanted.
macro_rules! part_of_school {
    ($variant:ident) => {
        impl From<Action> for crate::Action {
            fn from(action: Action) -> Self {
                Self::School(super::Action::$variant(action))
            }
        }
    };
}
use part_of_school;

#[derive(Default)]
pub struct School {
    dialog: Option<Door>,
    /// Which document the rest is about, and which version of it.
    made_for: (u32, u64),
    feedback: Vec<Feedback>,
    attempt: attempt::Attempt,
    marking: marking::Marking,
    sharing: sharing::Sharing,
}

fn change(desk: &mut Desk, change: impl FnOnce(&mut Exercise)) -> Result<(), Problem> {
    desk.edit(false, |document, _| {
        change(document.exercise.get_or_insert_default());
        Ok(())
    })
}

impl School {
    pub fn follow(&mut self, desk: &mut Desk) {
        let now = (desk.situation.meaning.0, desk.version);
        let before = std::mem::replace(&mut self.made_for, now);
        if before == now {
            return;
        }
        if before.0 != now.0 {
            self.attempt = Default::default();
        }
        self.feedback = netloom_lessons::judge(&desk.document, &desk.document);
        let lesson = desk.document.assignment().map_or("", |exercise| &exercise.lesson);
        if !lesson.is_empty()
            && netloom_lessons::overall(&self.feedback) == Standing::Met
            && !catalogue::has_passed(desk, lesson)
        {
            desk.situation.progress += &*format!("{lesson} ");
            desk.effects.push(Effect::Progress(desk.situation.progress.clone()));
        }
    }

    pub fn close(&mut self) {
        self.dialog = None;
    }

    pub fn receive(&mut self, desk: &Desk, submissions: Vec<Submission>) {
        self.marking.receive(desk, submissions);
    }

    pub fn due(&self, desk: &Desk) -> Option<u64> {
        self.marking.is_busy().then(|| desk.host.now())
    }

    pub fn wake(&mut self, desk: &Desk) -> bool {
        self.marking.advance(desk)
    }

    pub fn perform(
        &mut self,
        desk: &mut Desk,
        play: &mut Table,
        action: Action,
        value: &str,
    ) -> Result<(), Problem> {
        match action {
            Action::Enter(Door::Exercise) if desk.document.assignment().is_some() => {
                desk.tell(
                    "This is a student's copy of an exercise. Only the lecturer's own copy can be changed.",
                );
            }
            Action::Enter(Door::Exercise) => return change(desk, |_| {}),
            Action::Enter(door) => {
                if door == Door::Marking {
                    self.marking.begin(desk)?;
                }
                self.dialog = Some(door);
                self.sharing.reset();
            }
            Action::Close => self.close(),
            Action::Lesson(_) | Action::Example(_) | Action::Mistake(_) => {
                self.close();
                catalogue::open(desk, &action);
            }
            Action::Attempt(action) => {
                return self.attempt.perform(desk, play, &self.feedback, action, value);
            }
            Action::Author(action) => return authoring::perform(desk, action, value),
            Action::Mark(action) => {
                if self.marking.perform(desk, action) {
                    self.close();
                }
            }
            Action::Share(action) => self.sharing.perform(desk, play, action, value),
        }
        Ok(())
    }

    pub fn show(&self, desk: &Desk, view: &mut View) {
        let Some(exercise) = desk
            .document
            .exercise
            .as_ref()
            .filter(|_| desk.situation.stage == netloom_protocol::Stage::Studio)
        else {
            return;
        };
        let main = &desk.document.workflows[0];
        let locked = std::collections::BTreeSet::from_iter(exercise.locked.iter().map(String::as_str));
        // Where all is locked, a sign on each node would say nothing.
        if desk.situation.trail.is_empty()
            && (locked.len() < main.node_count() || exercise.edition == Edition::Lecturer)
        {
            view.marks.locked.extend(main.nodes().filter(|&node| locked.contains(main.id_of(node))));
        }
        view.marks.place_ids |= exercise
            .goals
            .iter()
            .filter_map(|goal| netloom_lessons::Kind::named(&goal.0))
            .any(|kind| kind.takes_answer());
        let markup = match exercise.edition {
            Edition::Lecturer => authoring::view(desk, exercise, &self.feedback),
            _ => self.attempt.view(desk, exercise, &self.feedback, view),
        };
        view.fill(Slot::Lesson, markup);
    }

    pub fn dialog(&self, desk: &Desk, play: &Table) -> Option<Markup> {
        Some(match self.dialog? {
            Door::Share => self.sharing.view(desk, play),
            Door::Course => catalogue::course(desk),
            Door::Gallery => catalogue::gallery(),
            Door::Marking | Door::Exercise => self.marking.view(desk),
        })
    }
}

/// A dialog's title, with its way out.
fn title(words: &str) -> Markup {
    maud::html! { .row { h2.grow #dialog-title { (words) } (crate::widgets::button("Close", "", Action::Close)) } }
}
