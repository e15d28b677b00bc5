//! The document's name, the modes, the verdict, and File and Share.

use leptos::prelude::*;
use netloom_editor::Command;
use netloom_protocol::Door;

use crate::acts::Act;
use crate::dialogs::Dialog;
use crate::documents::Saving;
use crate::state::{Mode, Studio};
use crate::widgets::{Binding, button};
use crate::{browser, verdict};

pub fn view(studio: Studio) -> AnyView {
    let title = Memo::new(move |_| studio.editor.read().document().title().to_owned());
    Effect::new(move || document().set_title(&format!("{} · Netloom", title.get())));
    let name =
        Binding::new(move || title.get(), move |name| studio.run(Command::RenameDocument(name.into())));
    let saved = move || match studio.shelf.state.get() {
        Saving::Untouched => "",
        Saving::Pending => "· saving",
        Saving::Saved => "· saved",
        Saving::Failed => "· not saved",
    };
    view! {
        <header>
            <div class="row start">
                <svg class="logo" width="34" height="20" aria-hidden="true">
                    <path d="M2 10a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 10h5m0-6h12v12H21z" fill="none" stroke="var(--ink)" stroke-width="1.5" />
                    <circle cx="9" cy="10" r="2.6" fill="var(--accent)" />
                </svg>
                <h1>"Netloom"</h1>
                <span class="soft slash" aria-hidden="true">"/"</span>
                {name.input("Document name", "name", "text")}
                <span class="soft saved">{saved}</span>
            </div>
            <div role="tablist" aria-label="Mode">{Vec::from(Mode::ALL.map(|mode| tab(studio, mode)))}</div>
            <div class="row end">
                {verdict::pill(studio)}
                <div class="row files">
                    {button("Learn", "learn", move || Act::Visit(Door::Course).perform(studio))}
                    {button("File", "", move || studio.dialog.set(Some(Dialog::File)))}
                    {button("Share", "main", move || Act::Visit(Door::Share).perform(studio))}
                </div>
            </div>
        </header>
    }
    .into_any()
}

fn tab(studio: Studio, mode: Mode) -> AnyView {
    let is_current = move || studio.mode.get() == mode;
    let by_arrows = move |event: web_sys::KeyboardEvent| {
        let step = match &*event.key() {
            "ArrowRight" => 1,
            "ArrowLeft" => Mode::ALL.len() - 1,
            _ => return,
        };
        let next = Mode::ALL[(mode as usize + step) % Mode::ALL.len()];
        Act::Mode(next).perform(studio);
        browser::focus(&format!("#tab-{}", next.name()));
    };
    view! {
        <button
            role="tab"
            id=format!("tab-{}", mode.name())
            aria-controls="mode"
            aria-selected=move || is_current().to_string()
            tabindex=move || if is_current() { "0" } else { "-1" }
            on:click=move |event| {
                Act::Mode(mode).perform(studio);
                // After a real click, and not a key, the canvas takes the keys.
                if event.detail() > 0 {
                    crate::canvas::focus();
                }
            }
            on:keydown=by_arrows
        >
            {mode.name()}
        </button>
    }
    .into_any()
}
