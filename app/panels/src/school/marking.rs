//! Marking a class, a few submissions at a time.

use std::collections::VecDeque;

use maud::{Markup, html};
use netloom_formats::{archive, native};
use netloom_lessons::Standing;
use netloom_lessons::marking::{self, Marked, Submission};
use netloom_model::{Document, Edition, Problem, count};
use netloom_protocol::Effect;
use serde::{Deserialize, Serialize};

use super::{part_of_school, title};
use crate::desk::Desk;
use crate::widgets::{area, button, code, picture, sentence};

const LINKS: &str = "links to mark";
const SLICE_MILLISECONDS: u64 = 250;
/// The table shows this many rows, and its export all.
const MOST_SHOWN: usize = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Links,
    Choose(usize),
    Open(usize),
    SaveTable,
    SavePictures,
    Clear,
}
part_of_school!(Mark);

#[derive(Default)]
pub struct Marking {
    /// The lecturer's copy, as it was when the marking began.
    key: Document,
    waiting: VecDeque<Submission>,
    marked: Vec<Marked>,
    chosen: Option<usize>,
}

impl Marking {
    /// Earlier results stay for as long as the exercise does.
    pub fn begin(&mut self, desk: &Desk) -> Result<(), Problem> {
        let is_lecturers =
            desk.document.exercise.as_ref().is_some_and(|exercise| exercise.edition == Edition::Lecturer);
        if !is_lecturers && !self.marked.is_empty() {
            return Ok(());
        } else if !is_lecturers {
            return Err(Problem::new(
                "Marking needs the lecturer's own copy of an exercise.",
                "Open that first.",
            ));
        }
        marking::require_key(&desk.document)
            .map_err(|problem| Problem { hint: "Add a goal first.".into(), ..problem })?;
        if self.key != desk.document {
            *self = Self { key: desk.document.clone(), ..Self::default() };
        }
        Ok(())
    }

    pub fn receive(&mut self, desk: &Desk, submissions: Vec<Submission>) {
        self.waiting.extend(submissions.into_iter().filter(|_| self.key.exercise.is_some()));
        self.advance(desk);
    }

    pub fn is_busy(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Returns whether it did anything.
    pub fn advance(&mut self, desk: &Desk) -> bool {
        let (was_busy, until) = (self.is_busy(), desk.host.now() + SLICE_MILLISECONDS);
        while let Some(submission) = self.waiting.pop_front_if(|_| desk.host.now() < until) {
            self.marked.push(marking::mark(&self.key, submission));
        }
        was_busy
    }

    /// Returns whether the dialog is to close.
    pub fn perform(&mut self, desk: &mut Desk, action: Action) -> bool {
        let name = |ending: &str| format!("{} {ending}", self.key.title());
        match action {
            Action::Links => match desk.typed.remove(LINKS).filter(|text| !text.trim().is_empty()) {
                Some(text) => self.receive(desk, marking::unpack("pasted", Ok(text.into()))),
                None => desk.tell("Paste links first, one to a line."),
            },
            Action::Choose(row) => self.chosen = (self.chosen != Some(row)).then_some(row),
            Action::Open(row) => {
                let Some(mut copy) = self.marked.get(row).and_then(|own| own.for_review(&self.key)) else {
                    return false;
                };
                if copy.workflows.iter_mut().try_for_each(netloom_diagram::layout::complete).is_ok() {
                    desk.effects.push(Effect::Open(native::write(&copy)));
                    desk.tell("The table is under File, Mark submissions.");
                    return true;
                }
            }
            Action::SaveTable => desk.download(name("marks.csv"), marking::csv(&self.marked).as_bytes()),
            Action::SavePictures => {
                let pictures = marking::picture_names(&self.marked)
                    .into_iter()
                    .zip(&self.marked)
                    .filter_map(|(name, own)| Some((name, own.picture()?)));
                desk.download(name("pictures.zip"), &archive::zip(&Vec::from_iter(pictures)));
            }
            Action::Clear => *self = Self { key: std::mem::take(&mut self.key), ..Self::default() },
        }
        false
    }

    pub fn view(&self, desk: &Desk) -> Markup {
        let passed = self.marked.iter().filter(|own| own.standing() == Some(Standing::Met)).count();
        html! {
            (title(&format!("Mark “{}”", self.key.title())))
            .marking.stack {
                .zones {
                    label.card.stack { b { "Files, a zip, or a list of links" } input type="file" multiple; }
                    label.card.stack { b { "A folder" } input type="file" webkitdirectory; }
                }
                .row { .grow.stack { (area("Links", desk.typed(LINKS, ""), "Or paste links, one to a line", crate::Action::Type(LINKS.into()))) } (button("Mark these", "", Action::Links)) }
                .wrap hidden[self.marked.is_empty()] {
                    b.grow aria-live="polite" {
                        @if self.is_busy() { (self.waiting.len()) " still to mark…" } @else { (passed) " of " (count(self.marked.len() as u64, "submission")) " passed." }
                    }
                    (button("Save as CSV", "main", Action::SaveTable)) (button("Save the pictures", "", Action::SavePictures)) (button(if self.is_busy() { "Stop and clear" } else { "Clear" }, "", Action::Clear))
                }
                table.marks hidden[self.marked.is_empty()] {
                    tr { th { "Submission" } th { "Result" } th { "Feedback" } }
                    @for (index, own) in self.marked.iter().enumerate().take(MOST_SHOWN) { (self.row(index, own)) }
                }
                @if self.marked.len() > MOST_SHOWN { p.soft { "The CSV has the other rows." } }
            }
        }
    }

    fn row(&self, index: usize, own: &Marked) -> Markup {
        let class = match own.standing() {
            Some(Standing::Met) => "good",
            Some(Standing::Missed) => "bad",
            _ => "warn",
        };
        let is_open = self.chosen == Some(index);
        html! {
            tr {
                td { button.plain aria-expanded=(is_open) disabled[own.document.is_err()] data-do=(code(Action::Choose(index))) { span { bdi { (own.student()) } small.soft { (own.source) } } } }
                td { span.tag.(class) { (own.result()) } }
                td.stack.tight {
                    span { (sentence(&own.comment())) }
                    @if let Some(run) = own.run() { small.soft { "Run: " (run.steps.join(" → ")) } }
                    @if let (true, Ok(document)) = (is_open, &own.document) {
                        @if let Ok(scene) = netloom_lessons::picture(document, own.run()) { (picture(&scene, "The net that was handed in")) }
                        div { (button("Open it", "", Action::Open(index))) }
                    }
                }
            }
        }
    }
}
