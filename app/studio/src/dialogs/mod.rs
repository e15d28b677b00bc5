//! The one dialog, and what it can show.

mod encoding;
mod files;
mod palette;

use std::sync::Arc;

use leptos::prelude::*;
use netloom_model::Problem;

use netloom_protocol::{Cue, Format, Slot};

use crate::acts::GROUPS;
use crate::documents::exporting;
use crate::icons::{self, icon};
use crate::state::Studio;
use crate::widgets::{AnyList, button, group, heading, keyed, line, nothing, paragraphs};
use crate::{browser, panels};

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    File,
    Recent,
    /// Finds elements by name, and commands too if asked.
    Palette {
        commands: bool,
    },
    Shortcuts,
    /// What could not be done, and why.
    Problem(String, Problem),
    /// What a file that was just saved lacks, with its format if private data was left out.
    Saved {
        warnings: Vec<String>,
        redacted_format: Option<Format>,
    },
    /// Asks for the encoding of a file that is not UTF-8.
    Encoding {
        file_name: String,
        bytes: Arc<[u8]>,
    },
    /// Whatever the panels have in their slot for a dialog.
    Panels,
}

impl Dialog {
    fn title(&self) -> &str {
        match self {
            Self::File => "File",
            Self::Recent => "Recent documents",

            Self::Palette { commands: true } => "Search commands and names",
            Self::Palette { commands: false } => "Find by name",
            Self::Shortcuts => "Keyboard shortcuts",
            Self::Problem(title, _) => title,
            Self::Saved { .. } => "Saved",
            Self::Encoding { .. } => "Which encoding is this file in?",
            Self::Panels => "Activities",
        }
    }
}

/// Closes at once, so that whatever comes next can take the focus.
fn close(studio: Studio) {
    browser::element("dialog")
        .inspect(|dialog| wasm_bindgen::JsCast::unchecked_ref::<web_sys::HtmlDialogElement>(dialog).close());
    forget(studio);
}

fn forget(studio: Studio) {
    let closed = studio.dialog.write().take();
    if closed == Some(Dialog::Panels) {
        panels::cue(studio, Cue::Close);
    }
}

pub fn view(studio: Studio) -> AnyView {
    keyed(
        move || studio.dialog.get(),
        move |dialog| dialog.map_or_else(nothing, |dialog| frame(studio, &dialog)),
    )
}

fn frame(studio: Studio, dialog: &Dialog) -> AnyView {
    let (element, title, shown) =
        (NodeRef::<leptos::html::Dialog>::new(), dialog.title().to_owned(), dialog.clone());
    element.on_load(|element| drop(element.show_modal()));
    let done = || view! { <div>{button("Close", "main", move || close(studio))}</div> }.into_any();
    let (class, content) = match dialog {
        Dialog::File => ("menu", files::menu(studio)),
        Dialog::Recent => ("", files::recent(studio)),

        Dialog::Palette { commands } => ("", palette::view(studio, *commands)),
        Dialog::Shortcuts => ("wide", shortcuts()),
        Dialog::Panels => ("", panels::slot(studio, Slot::Dialog, "stack")),
        Dialog::Problem(_, problem) => {
            ("", vec![view! { <p role="alert">{problem.to_string()}</p> }.into_any(), done()].into_any())
        }
        Dialog::Saved { warnings, redacted_format } => {
            let save_again = redacted_format.map(|format| {
                button("Save again with the private data", "", move || {
                    close(studio);
                    exporting::export(studio, format, true);
                })
            });
            let buttons = [button("Close", "main", move || close(studio))].into_iter().chain(save_again);
            ("", vec![paragraphs(warnings, ""), group("wrap", buttons.collect())].into_any())
        }
        Dialog::Encoding { file_name, bytes } => (
            "",
            view! { <encoding::EncodingForm studio file_name=file_name.clone() bytes=bytes.clone() /> }
                .into_any(),
        ),
    };
    let header = (!matches!(dialog, Dialog::File | Dialog::Panels)).then(|| {
        view! {
            <div class="row">
                <h2 class="grow">{title.clone()}</h2>
                <button class="icon" aria-label="Dismiss" on:click=move |_| close(studio)>{icon(|| icons::CLOSE)}</button>
            </div>
        }
    });
    // A selection of text that ends outside also makes a click there.
    let began_outside = StoredValue::new(false);
    view! {
        <dialog
            node_ref=element
            class=class
            aria-label=title
            aria-labelledby="dialog-title"
            on:close=move |event| {
                if !event_target::<web_sys::HtmlDialogElement>(&event).open() && studio.dialog.read_untracked().as_ref() == Some(&shown) {
                    forget(studio);
                }
            }
            on:pointerdown=move |event| began_outside.set_value(event.target() == event.current_target())
            on:click=move |event| if began_outside.get_value() && event.target() == event.current_target() { close(studio) }
        >
            <div class="stack">{header} {content} {crate::canvas::notice(studio)}</div>
        </dialog>
    }
    .into_any()
}

fn shortcuts() -> AnyView {
    let sections = GROUPS.into_iter().map(|(title, _, entries)| {
        let rows = entries.iter().filter_map(|entry| {
            Some(group("row", vec![line(entry.label.into(), Some(entry.keys().next()?))]))
        });
        view! { <section class="stack tight">{heading(title)} {rows.any_list()}</section> }
    });
    view! {
        <p class="soft">"Keys work while the canvas has the focus; Esc takes it there. Every command is also in the search."</p>
        <div class="columns">{sections.any_list()}</div>
    }
    .into_any()
}
