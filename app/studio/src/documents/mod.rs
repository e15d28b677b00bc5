//! Which document is open, and how it got here: a link, a file, storage or an example.

mod autosave;
pub mod exporting;
pub mod storage;
mod transfer;

use leptos::prelude::*;
use leptos::task::spawn_local;
use netloom_editor::Editor;
use netloom_formats::{link, native};
use netloom_model::{Document, Problem, limits};
use netloom_protocol::{Cue, Question, Report, Request};
use wasm_bindgen::JsValue;

use crate::browser;
use crate::state::{Stage, Studio, Timer};
use crate::worker::News;
pub use autosave::{Saving, Shelf, banner};
use storage::Entry;
pub use transfer::{copy, copy_selection, paste_from_clipboard, pick_file};

/// The panels hold these, in the same order. Only the first is part of the page.
pub const EXAMPLES: [&str; 5] = [
    "Handle Complaint",
    "A complaint that gets stuck",
    "A complaint with data",
    "Process an order",
    "Align homologous sequences",
];
const FIRST_EXAMPLE: &str = include_str!("../../../../public/examples/handle-complaint.netloom");

/// A longer link is unpacked in the worker. A shorter one opens without waiting for the worker to load.
const LONGEST_QUICK_LINK: usize = 8_000;
/// If storage has not answered by then, the page opens without it.
const STORAGE_PATIENCE: u32 = 2_000;

/// Shows the link in the address, or else this tab's document, the latest one, or the example.
pub fn start(studio: Studio) {
    // An embedded player neither stores its document nor shows a stored one.
    let is_embedded = studio.stage.get_untracked() == Stage::Embedded;
    if !is_embedded {
        autosave::follow(studio);
    }
    transfer::listen(studio);
    browser::listen("hashchange", move |_: &web_sys::Event| open_address(studio));
    let begin = move |stored: Option<(Entry, String)>| {
        if studio.ready.get_untracked() {
            return;
        }
        let restored = stored.map(|(entry, text)| {
            native::read(&text).map(|document| show(studio, document, entry, Saving::Saved))
        });
        if let Some(Err(problem)) = &restored {
            studio.report("Your last document cannot be opened", problem.clone());
        }
        if !matches!(restored, Some(Ok(()))) {
            show(
                studio,
                native::read(FIRST_EXAMPLE).expect("the examples are valid"),
                Entry::fresh(),
                Saving::Untouched,
            );
        }
        open_address(studio);
        studio.ready.set(true);
    };
    Timer::new().set(STORAGE_PATIENCE, move || begin(None));
    spawn_local(async move { begin(if is_embedded { None } else { last_used().await }) });
}

async fn last_used() -> Option<(Entry, String)> {
    let own = window()
        .session_storage()
        .ok()
        .flatten()
        .and_then(|storage| storage.get_item(autosave::OPEN_KEY).ok()?);
    if let Some(stored) = storage::load(&own.unwrap_or_default()).await.ok()? {
        return Some(stored);
    }
    storage::load(&storage::list().await.ok()?.first()?.key).await.ok()?
}

fn open_address(studio: Studio) {
    let fragment = window().location().hash().unwrap_or_default();
    if fragment.starts_with("#v") {
        open_link(studio, &fragment);
    }
}

fn open_link(studio: Studio, text: &str) {
    studio.shelf.wishes.set_value(
        text.rsplit('#')
            .next()
            .and_then(|fragment| fragment.split_once('&'))
            .map(|parts| parts.1.trim().into()),
    );
    if text.len() > LONGEST_QUICK_LINK && link::is_link(text) {
        return open_bytes(studio, "", text.as_bytes());
    }
    match link::read(text) {
        Ok(document) if !document.is_laid_out() => open_bytes(studio, "", text.as_bytes()),
        // At the start there is nothing to save first, and no other document should flash by.
        Ok(document) if !studio.ready.get_untracked() && !document.is_repository() => {
            show(studio, document, Entry::fresh(), Saving::Pending)
        }
        Ok(document) => open(studio, document, Entry::fresh(), Saving::Pending),
        Err(problem) => {
            studio.shelf.wishes.set_value(None);
            forget_link();
            studio.report("This link cannot be opened", problem);
        }
    }
}

/// Once its document is stored, a link leaves the address, so that a reload brings back the edits.
fn forget_link() {
    let location = window().location();
    if let (Ok(history), Ok(address)) = (window().history(), location.href())
        && let Some((page, _)) = address.split_once('#')
    {
        drop(history.replace_state_with_url(&JsValue::NULL, "", Some(page)));
    }
}

/// Has the worker read a file of any format and lay it out. `name` is empty for pasted text.
pub fn open_bytes(studio: Studio, name: &str, bytes: &[u8]) {
    let title = if name.is_empty() {
        "This cannot be opened".into()
    } else {
        format!("“{name}” cannot be opened")
    };
    let request = Request { question: Question::Show, workflow: 0, megabytes: limits::PAGE_MEGABYTES };
    studio.tell("Opening…");
    studio.engine.ask(request, name.rsplit_once('.').map_or(name, |parts| parts.0), bytes, move |news| {
        let News::Done(result) = news else { return };
        studio.tell("");
        match result.and_then(|report| native::read(&text_of(report).text)) {
            Ok(document) => open(studio, document, Entry::fresh(), Saving::Pending),
            Err(problem) => studio.report(&title, problem),
        }
    });
}

fn text_of(report: Report) -> netloom_protocol::Text {
    let Report::Text(text) = report else { unreachable!("this question is answered with text") };
    text
}

pub fn open_stored(studio: Studio, key: String) {
    spawn_local(async move {
        autosave::save(studio).await;
        let gone =
            || Problem::new("It is no longer in this browser's storage.", "Open it from a file or a link.");
        let stored = storage::load(&key).await.ok().flatten().ok_or_else(gone);
        match stored.and_then(|(entry, text)| Ok((native::read(&text)?, entry))) {
            Ok((document, entry)) => open(studio, document, entry, Saving::Saved),
            Err(problem) => studio.report("This document cannot be opened", problem),
        }
    });
}

/// A lesson of the course goes on where it was left.
pub fn open_untouched(studio: Studio, document: Document) {
    let lesson = document
        .assignment()
        .map(|exercise| ["lesson-", &exercise.lesson].concat())
        .filter(|key| !key.ends_with('-'));
    let Some(key) = lesson else { return open(studio, document, Entry::fresh(), Saving::Untouched) };
    spawn_local(async move {
        if storage::load(&key).await.is_ok_and(|stored| stored.is_some()) {
            open_stored(studio, key);
        } else {
            open(studio, document, Entry { key, ..Entry::default() }, Saving::Untouched);
        }
    });
}

/// Saves the open document, then shows another. If it cannot be saved, the user decides.
fn open(studio: Studio, document: Document, entry: Entry, state: Saving) {
    if document.is_repository() || document.carried().is_some() {
        forget_link();
        return crate::panels::cue(studio, Cue::Import(native::write(&document)));
    }
    // Leaving a field commits what was typed in it.
    crate::canvas::focus();
    spawn_local(async move {
        autosave::save(studio).await;
        if document.workflows[0].node_count() > crate::verdict::LARGE {
            // Reading it and drawing it take a turn each, so that a frame can come between.
            gloo::timers::future::TimeoutFuture::new(0).await;
        }
        let edited = studio.editor.read_untracked().revision() > 0;
        let question =
            "Your changes are not saved, since this browser's storage is full or switched off. Leave them?";
        if !(edited && autosave::is_behind(studio))
            || window().confirm_with_message(question).unwrap_or(false)
        {
            show(studio, document, entry, state);
        }
    });
}

fn show(studio: Studio, document: Document, entry: Entry, state: Saving) {
    let editor = match Editor::new(document) {
        Ok(editor) => editor,
        Err(problem) => return studio.report("This document cannot be opened", problem),
    };
    if state != Saving::Pending
        && studio.ready.get_untracked()
        && studio.stage.get_untracked() != Stage::Embedded
    {
        forget_link();
    }
    studio.renaming.set(None);

    studio.judge.clear();
    studio.editor.set(editor);
    studio.opened.update(|opened| *opened += 1);
    studio.shelf.adopt(entry, state, studio.revision.get_untracked());
    if state == Saving::Pending && studio.editor.read_untracked().document().assignment().is_some() {
        studio.tell("This is a fresh copy. Any earlier attempt is under File, Recent documents.");
    }
    let wishes = studio.shelf.wishes.write_value().take();
    wishes.into_iter().for_each(|wishes| crate::panels::cue(studio, Cue::Arrive(wishes)));
}
