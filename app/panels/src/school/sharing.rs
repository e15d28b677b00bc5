//! The Share dialog: a link with its QR code, what it carries, and the code that embeds a player.

use maud::{Markup, PreEscaped, html};
use netloom_formats::{link, native};
use netloom_model::{Document, Edition, count};
use netloom_protocol::{Effect, Mode, Stage};
use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};
use serde::{Deserialize, Serialize};

use super::{part_of_school, title};
use crate::desk::Desk;
use crate::play::Table;
use crate::widgets::{button, checkbox, code, switch};

/// Each with its name, and what the lecturer must know of it. The first is the usual one, since it gives nothing away.
const EDITIONS: [(Edition, &str, &str); 3] = [
    (
        Edition::Sealed,
        "For a test",
        "It leaves out the answers, the reference net and all runs. Students get no feedback until you mark them.",
    ),
    (
        Edition::SelfMarking,
        "For practice",
        "It marks itself at once. So it holds the answer, which a student can dig out.",
    ),
    (
        Edition::Lecturer,
        "Your own copy",
        "It holds everything, and can be changed and used for marking. Keep it from students.",
    ),
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Edition(usize),
    AsNow,
    IncludePrivate,
    ShowCode,
    Copy,
    CopyEmbed,
    Save,
}
part_of_school!(Share);

#[derive(Default)]
pub struct Sharing {
    edition: usize,
    /// The link opens in the present mode, at the end of the run so far.
    as_now: bool,
    shows_code: bool,
    excludes_private: bool,
}

impl Sharing {
    /// Returns to the defaults, except that private data stays excluded.
    pub fn reset(&mut self) {
        *self = Self { excludes_private: self.excludes_private, ..Self::default() };
    }

    /// The students' edition that is being made from the lecturer's copy, if one is.
    fn find_handout_edition(&self, desk: &Desk) -> Option<Edition> {
        desk.document.exercise.as_ref().filter(|own| own.edition == Edition::Lecturer)?;
        Some(EDITIONS[self.edition].0).filter(|&edition| edition != Edition::Lecturer)
    }

    fn document(&self, desk: &Desk) -> Document {
        match self.find_handout_edition(desk) {
            Some(edition) => netloom_lessons::hand_out(&desk.document, edition),
            None if self.excludes_private && desk.document.exercise.is_none() => {
                desk.document.clone().without_private_data()
            }
            None => desk.document.clone(),
        }
    }

    /// The run so far, unless the link is for students, since it may be the very answer.
    fn list_run_steps(&self, desk: &Desk, play: &Table) -> Vec<String> {
        let steps = play.steps(desk);
        steps
            .iter()
            .filter(|_| self.find_handout_edition(desk).is_none())
            .map(|step| step.0.to_string())
            .collect()
    }

    fn describe_contents(&self, desk: &Desk) -> String {
        let document = self.document(desk);
        let model =
            if document.activities.is_empty() { "the model" } else { "the model with its activities' code" };
        match document.describe_private_data() {
            Some(parts) => format!("Whoever has the link can read {model}, and also {parts}."),
            None => {
                format!("Whoever has the link can read {model}. It holds no cases, data or parameter values.")
            }
        }
    }

    fn link(&self, desk: &Desk, play: &Table, stage: Stage) -> String {
        let mut link = [
            desk.situation.address.split('#').next().unwrap_or_default(),
            &link::write(&self.document(desk)),
        ]
        .concat();
        link.extend((stage == Stage::Embedded).then_some("&view=embed"));
        if self.as_now {
            link += &*format!("&mode={}", desk.situation.mode.name().to_lowercase());
            let run = self.list_run_steps(desk, play);
            link.extend((!run.is_empty()).then(|| format!("&run={}", run.join("."))));
        }
        link
    }

    pub fn perform(&mut self, desk: &mut Desk, play: &Table, action: Action, value: &str) {
        match action {
            Action::Edition(index) => self.edition = index.min(EDITIONS.len() - 1),
            Action::AsNow => self.as_now = value == "true",
            Action::IncludePrivate => self.excludes_private = value != "true",
            Action::ShowCode => self.shows_code ^= true,
            Action::Copy => desk.effects.push(Effect::Copy(self.link(desk, play, Stage::Studio))),
            Action::CopyEmbed => {
                let frame = html! { iframe src=(self.link(desk, play, Stage::Embedded)) title=(desk.document.title()) width="100%" height="420" {} };
                desk.effects.push(Effect::Copy(frame.into_string()));
            }
            Action::Save => {
                let (document, student) = (
                    self.document(desk),
                    desk.document.assignment().map_or("", |exercise| &exercise.student),
                );
                let is_handout = document.assignment().is_some() && desk.document.assignment().is_none();
                let whose = if is_handout { "for students" } else { student };
                desk.download(
                    format!("{}.netloom", format!("{} {whose}", document.title()).trim()),
                    native::write(&document).as_bytes(),
                );
            }
        }
    }

    pub fn view(&self, desk: &Desk, play: &Table) -> Markup {
        let (link, edition) = (
            self.link(desk, play, Stage::Studio),
            desk.document
                .exercise
                .as_ref()
                .filter(|exercise| exercise.lesson.is_empty())
                .map(|exercise| exercise.edition),
        );
        let is_local =
            ["file:", "http://127.", "http://localhost"].iter().any(|start| link.starts_with(start));
        let mode = desk.situation.mode;
        html! {
            (title(match edition { Some(Edition::Lecturer) => "Hand out", Some(_) => "Hand in", None => "Share a link" }))
            div.stack {
                @if edition == Some(Edition::Lecturer) {
                    .wrap role="group" aria-label="Kind of link" { @for (index, own) in EDITIONS.iter().enumerate() { (switch(own.1, index == self.edition, Action::Edition(index))) } }
                    p aria-live="polite" { (EDITIONS[self.edition].2) }
                } @else if edition.is_some() {
                    p.soft { "Send your lecturer this link, or the file. It holds your work as it is now, and nothing is uploaded." }
                } @else {
                    p.soft { "The link holds the document as it is now, and nothing is uploaded. Whoever opens it gets a copy of their own." }
                }
                p aria-live="polite" { (self.describe_contents(desk)) }
            }
            .row { input.grow readonly aria-label="Link" value=(link); button.main type="button" autofocus data-do=(code(Action::Copy)) { "Copy link" } }
            div hidden[desk.document.exercise.is_some() || desk.document.describe_private_data().is_none()] {
                (checkbox("Include cases and other private data", !self.excludes_private, Action::IncludePrivate))
            }
            div hidden[mode == Mode::Model] {
                (checkbox(&format!("Open in {}{}", mode.name(), if self.list_run_steps(desk, play).is_empty() { "" } else { ", with the run so far" }), self.as_now, Action::AsNow))
            }
            p hidden[link.len() <= link::SAFE_LENGTH] { "At " (count(link.len() as u64, "character")) ", mail and chat may cut this link off. The file is safer." }
            p.soft hidden[!is_local] { "This studio's address works on this computer alone. Others can paste the link into any Netloom." }
            .wrap {
                (button("Save as .netloom", "", Action::Save))
                (switch("QR code", self.shows_code, Action::ShowCode))
                @if edition.is_none() { (button("Copy code to embed", "", Action::CopyEmbed)) }
            }
            @if self.shows_code { (qr_code(&link)) }
        }
    }
}

fn qr_code(link: &str) -> Markup {
    // The least error correction holds the most.
    match QrCode::with_error_correction_level(link, EcLevel::L) {
        Ok(code) => {
            let picture = code.render::<svg::Color>().build();
            html! { .qr role="img" aria-label="QR code of the link" { (PreEscaped(&picture[picture.find("<svg").unwrap_or(0)..])) } }
        }
        Err(_) => {
            html! { p { "This link is too long for a QR code, which holds 2,953 characters. Put it on a page, and share that." } }
        }
    }
}
