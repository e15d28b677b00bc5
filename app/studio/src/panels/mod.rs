//! The panels live in a worker. This tells it where the user is and what they do, and carries out what it answers.

mod patch;
mod slot;

use std::rc::Rc;

use js_sys::Array;
use leptos::prelude::*;
use netloom_diagram::Part;
use netloom_editor::Command;
use netloom_formats::native;
use netloom_protocol::{Cue, Effect as Errand, Screen, Situation, Slot};
use netloom_wire::Wire;
pub use slot::{prompt, slot, tokens};

use crate::dialogs::Dialog;
use crate::state::{Mode, Studio, Timer, Version};
use crate::{browser, documents, verdict, worker};

/// In local storage, where each tab reads the latest before it changes any of it.
const REPOSITORY: &str = "netloom-repository";
const LIVE: &str = "netloom-live";
const PROGRESS: &str = "netloom-course";

/// What the worker has been sent.
#[derive(Default)]
struct Line {
    wire: Option<Wire>,
    edition: u32,
    revision: Version,
    meaning: Version,
    repository: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Panels {
    line: StoredValue<Line, LocalStorage>,
    slots: [RwSignal<String>; Slot::ALL.len()],
    /// The last answer, without its slots and effects, and the meaning of the document that it is about.
    pub screen: RwSignal<(Version, Screen)>,
    /// Of the activities on offer.
    pub names: StoredValue<Vec<String>>,
}

impl Panels {
    pub fn new() -> Self {
        Self {
            line: StoredValue::new_local(Line::default()),
            slots: Slot::ALL.map(|_| RwSignal::new(String::new())),
            screen: RwSignal::new(Default::default()),
            names: StoredValue::new(Vec::new()),
        }
    }
}

fn situation(studio: Studio) -> Situation {
    let (editor, mode) = (studio.editor.read(), studio.mode.get());
    let selected = || editor.selection().iter().filter(|_| mode == Mode::Model);
    Situation {
        meaning: studio.meaning.get(),
        mode,
        stage: studio.stage.get(),
        trail: editor.trail().to_vec(),
        nodes: selected().filter_map(|part| part.node()).collect(),
        arc: selected().find_map(|&part| if let Part::Arc(arc) = part { Some(arc) } else { None }),
        verdict: (mode != Mode::Model)
            .then(|| studio.judge.check.read().as_ref().map(|check| check.verdict))
            .flatten(),
        ..Situation::default()
    }
}

pub fn follow(studio: Studio) {
    let (current, later) = (Memo::new(move |_| situation(studio)), Timer::new());
    Effect::new(move || {
        let drawing = current.read().mode == Mode::Model;
        // A frame later at least, so that an edit reaches the screen first.
        later.set(if drawing { verdict::pause(studio).max(17) } else { 0 }, move || cue(studio, Cue::Look));
    });
    slot::listen(studio);
    browser::listen("storage", move |_: &web_sys::Event| cue(studio, Cue::Look));
}

pub fn cue(studio: Studio, cue: Cue) {
    send(studio, cue, None);
}

/// Hands over files to mark.
pub fn hand_in(studio: Studio, files: Option<web_sys::FileList>) {
    send(studio, Cue::Look, files.map(|files| Array::from(&files)));
}

fn send(studio: Studio, cue: Cue, files: Option<Array>) {
    let (revision, meaning) = (studio.revision.get_untracked(), studio.meaning.get_untracked());
    let line = &mut *studio.panels.line.write_value();
    if line.wire.is_none() {
        let wire = Wire::open("panels", Rc::new(move |heard| hear(studio, heard)));
        *line = Line { wire, edition: line.edition, ..Line::default() };
    }
    // While the user only draws, the panels have no use for positions.
    let is_idle = cue == Cue::Look && studio.mode.get_untracked() == Mode::Model && line.meaning == meaning;
    let document = (line.revision != revision && !is_idle).then(|| {
        (line.edition, line.revision, line.meaning) = (line.edition + 1, revision, meaning);
        studio.text()
    });
    let recall = |key| browser::storage().and_then(|storage| storage.get_item(key).ok()?).unwrap_or_default();
    let (stored, kept) = (
        recall(REPOSITORY),
        if studio.mode.get_untracked() == Mode::Schedule { recall(LIVE) } else { String::new() },
    );
    let repository =
        (line.repository.as_ref() != Some(&stored)).then(|| line.repository.insert(stored).clone());
    let (still, address) = (browser::prefers_stillness(), window().location().href().unwrap_or_default());
    let header = serde_json::to_string(&(
        Situation {
            edition: line.edition,
            still,
            address,
            kept,
            progress: recall(PROGRESS),
            ..untrack(|| situation(studio))
        },
        cue,
    ));
    let message = Array::of4(
        &header.unwrap_or_default().into(),
        &document.as_deref().into(),
        &repository.into(),
        &files.into(),
    );
    line.wire.iter().for_each(|wire| wire.send(message.clone().into()));
}

fn hear(studio: Studio, heard: Result<String, netloom_wire::Break>) {
    let panels = studio.panels;
    let mut screen: Screen =
        match heard.and_then(|text| serde_json::from_str(&text).map_err(|_| netloom_wire::Break)) {
            Ok(screen) => screen,
            Err(_) => {
                panels.line.write_value().wire = None;
                return studio.tell(worker::broken().to_string());
            }
        };
    for (slot, markup) in std::mem::take(&mut screen.slots) {
        if slot == Slot::Dialog
            && markup.is_empty() == (*studio.dialog.read_untracked() == Some(Dialog::Panels))
        {
            studio.dialog.set((!markup.is_empty()).then_some(Dialog::Panels));
        }
        panels.slots[slot as usize].set(markup);
    }
    let is_current = panels.line.read_value().edition == screen.edition;
    std::mem::take(&mut screen.effects).into_iter().for_each(|errand| run(studio, errand, is_current));
    if is_current {
        panels.screen.set((panels.line.read_value().meaning, screen));
    }
}

fn run(studio: Studio, errand: Errand, is_current: bool) {
    let line = studio.panels.line;
    match errand {
        Errand::Tell(message) => studio.tell(message),
        Errand::Edit(text, fuse)
            if is_current && line.read_value().revision == studio.revision.get_untracked() =>
        {
            let replaced = studio.edit(|editor| {
                let before = editor.revision();
                editor.run(Command::Replace(Box::new(native::read(&text)?)))?;
                if fuse && editor.revision() != before {
                    editor.fuse_steps();
                }
                Ok(())
            });
            let (revision, meaning) = if replaced {
                (studio.revision.get_untracked(), studio.meaning.get_untracked())
            } else {
                Default::default()
            };
            line.update_value(|line| (line.revision, line.meaning) = (revision, meaning));
        }
        Errand::Edit(..) => {
            studio.tell("The document changed meanwhile, so that was not done. Please do it again.")
        }
        Errand::Open(text) => {
            native::read(&text).into_iter().for_each(|document| documents::open_untouched(studio, document))
        }
        Errand::Store(text) => match browser::storage()
            .and_then(|storage| storage.set_item(REPOSITORY, &text).ok())
        {
            Some(()) => line.write_value().repository = Some(text),
            None => studio.tell(
                "This browser's storage is full or switched off. To keep your repository, save it as a file.",
            ),
        },
        Errand::Undo => crate::acts::Act::Edit(netloom_editor::Action::Undo).perform(studio),
        Errand::Keep(text) => {
            if browser::storage().and_then(|storage| storage.set_item(LIVE, &text).ok()).is_none() {
                studio.tell("This browser's storage is full or switched off, so a reload would lose this. Save the events.");
            }
        }
        Errand::Progress(text) => {
            _ = browser::storage().and_then(|storage| storage.set_item(PROGRESS, &text).ok())
        }
        Errand::Mode(mode) => crate::acts::Act::Mode(mode).perform(studio),
        Errand::LeaveStage => crate::acts::leave_stage(studio),
        Errand::Picture(name, svg) => documents::exporting::save_as_png(studio, name, svg),
        Errand::Download(name, address) => browser::follow_link(&name, &address),
        Errand::Copy(text) => documents::copy(studio, text),
        Errand::PickFile => documents::pick_file(studio),
        Errand::Trail(trail) => studio.editor.write().open(trail),
        Errand::Names(names) => studio.panels.names.set_value(names),
    }
}
