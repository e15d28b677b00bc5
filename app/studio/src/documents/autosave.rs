//! Keeps the open document in storage, and says when it cannot.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Event;

use super::storage::{self, Entry};
use crate::acts::Act;
use crate::browser;
use crate::state::{Studio, Timer, Version};
use crate::widgets::button;

/// In session storage, so that each tab reloads to its own document.
pub const OPEN_KEY: &str = "netloom-open";
const DELAY: u32 = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saving {
    /// An example or an empty page, which is stored once it is changed.
    Untouched,
    Pending,
    Saved,
    Failed,
}

#[derive(Clone, Copy)]
pub struct Shelf {
    pub state: RwSignal<Saving>,
    pub entry: StoredValue<Entry>,
    /// The version that storage holds, or that needs no storing.
    settled: StoredValue<Version>,
    busy: StoredValue<bool>,
    /// What the link that is being opened asks for besides its document.
    pub wishes: StoredValue<Option<String>>,
    timer: Timer,
}

impl Shelf {
    pub fn new() -> Self {
        Self {
            state: RwSignal::new(Saving::Untouched),
            entry: StoredValue::new(Entry::default()),
            settled: StoredValue::new((0, 0)),
            busy: StoredValue::new(false),
            wishes: StoredValue::new(None),
            timer: Timer::new(),
        }
    }

    /// Takes charge of a document that has just been opened.
    pub fn adopt(self, entry: Entry, state: Saving, version: Version) {
        remember(&entry);
        self.entry.set_value(entry);
        self.settled.set_value(if state == Saving::Pending { (0, 0) } else { version });
        self.state.set(state);
    }
}

/// Whether the document has changes that storage lacks.
pub fn is_behind(studio: Studio) -> bool {
    studio.revision.get_untracked() != studio.shelf.settled.get_value()
}

/// Stores the open document again if another tab has deleted it.
async fn restore(studio: Studio) {
    let key = studio.shelf.entry.read_value().key.clone();
    let gone = storage::list().await.is_ok_and(|entries| entries.iter().all(|entry| entry.key != key));
    if gone && studio.shelf.state.get_untracked() == Saving::Saved {
        studio.shelf.settled.set_value((0, 0));
    }
    save(studio).await;
}

fn remember(entry: &Entry) {
    window().session_storage().ok().flatten().and_then(|storage| storage.set_item(OPEN_KEY, &entry.key).ok());
}

pub fn follow(studio: Studio) {
    let shelf = studio.shelf;
    Effect::new(move || {
        if studio.revision.get() != shelf.settled.get_value() {
            shelf.state.maybe_update(|state| {
                matches!(state, Saving::Untouched | Saving::Saved).then(|| *state = Saving::Pending).is_some()
            });
            shelf.timer.set(DELAY, move || spawn_local(save(studio)));
        }
    });
    browser::listen("visibilitychange", move |_: &Event| spawn_local(save(studio)));
    browser::listen("focus", move |_: &Event| spawn_local(restore(studio)));
    browser::listen("beforeunload", move |event: &Event| {
        // Leaving a field commits what was typed in it.
        crate::canvas::focus();
        if is_behind(studio) {
            spawn_local(save(studio));
            event.prevent_default();
        }
    });
}

/// Saves until storage has caught up or has failed. Saves of one document never overlap.
pub async fn save(studio: Studio) {
    let shelf = studio.shelf;
    while shelf.busy.get_value() {
        gloo::timers::future::TimeoutFuture::new(10).await;
    }
    let version = studio.revision.get_untracked();
    if version == shelf.settled.get_value() || studio.stage.get_untracked() == crate::state::Stage::Embedded {
        return;
    }
    let entry = studio.editor.with_untracked(|editor| {
        let tasks = editor.document().workflows.iter().map(|workflow| workflow.tasks.len()).sum();
        let entry = shelf.entry.get_value();
        Entry {
            name: editor.document().title().into(),
            tasks,
            edited: entry.edited || editor.revision() > 0,
            ..entry
        }
    });
    shelf.busy.set_value(true);
    let stored = storage::save(entry.clone(), &studio.text()).await.ok().flatten();
    shelf.busy.set_value(false);
    let now = studio.revision.get_untracked();
    match stored {
        _ if now.0 != version.0 => {}
        None => shelf.state.set(Saving::Failed),
        Some(stored) => {
            if stored.key != entry.key && entry.revision > 0 {
                studio.tell("Another tab has changed this document, so your version is now a copy. Both are under Recent documents.");
            }
            if entry.edited && !shelf.entry.read_value().edited {
                // Asked for at the first edit. If it is granted, the browser does not clear storage by itself.
                drop(window().navigator().storage().persist());
            }
            shelf.adopt(stored, if now == version { Saving::Saved } else { Saving::Pending }, version);
            super::forget_link();
        }
    }
}

pub fn banner(studio: Studio) -> impl IntoView {
    move || {
        (studio.shelf.state.get() == Saving::Failed).then(|| {
            view! {
                <div class="banner row warn" role="alert">
                    <span class="grow">"This browser's storage is full or switched off, so your work is not being saved."</span>
                    {button("Download it", "", move || Act::Save(netloom_protocol::Format::Netloom).perform(studio))}
                </div>
            }
        })
    }
}
