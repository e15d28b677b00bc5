//! The file picker, drag and drop, and the clipboard.

use gloo::events::EventListener;
use leptos::prelude::*;
use leptos::task::spawn_local;
use netloom_editor::{Action, Command, is_clipping};
use netloom_formats::{link, native};
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, HtmlInputElement};

use crate::acts::Act;
use crate::browser;
use crate::dialogs::Dialog;
use crate::state::{Mode, Studio};

/// Where the browser's own copy and paste belong.
const TYPING: &str = "input, textarea, dialog";

pub fn listen(studio: Studio) {
    browser::listen("dragover", |event: &DragEvent| event.prevent_default());
    browser::listen("drop", move |event: &DragEvent| {
        // A file field takes a drop itself, and can open a folder.
        if browser::happened_in(event, "[type=file]") {
            return;
        }
        let has_file =
            event.data_transfer().and_then(|data| data.files()).is_some_and(|files| files.length() > 0);
        if has_file || !browser::happened_in(event, TYPING) {
            event.prevent_default();
            event.data_transfer().inspect(|data| receive(studio, data));
        }
    });
    browser::listen("paste", move |event: &ClipboardEvent| {
        if !browser::happened_in(event, TYPING) {
            event.prevent_default();
            event.clipboard_data().inspect(|data| receive(studio, data));
        }
    });
    for name in ["copy", "cut"] {
        browser::listen(name, move |event: &ClipboardEvent| {
            let has_text =
                window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed());
            let clipping = clipping(studio).filter(|_| !has_text && !browser::happened_in(event, TYPING));
            if clipping
                .zip(event.clipboard_data())
                .is_some_and(|(text, data)| data.set_data("text/plain", &text).is_ok())
            {
                event.prevent_default();
                if name == "cut" {
                    Act::Edit(Action::Delete { heal: false }).perform(studio);
                }
            }
        });
    }
}

fn clipping(studio: Studio) -> Option<String> {
    studio
        .editor
        .read_untracked()
        .copy()
        .filter(|_| studio.mode.get_untracked() == Mode::Model)
        .as_ref()
        .map(native::write)
}

/// For buttons. Keys reach the clipboard through its own events, which need no permission.
pub fn copy_selection(studio: Studio) {
    clipping(studio)
        .map_or_else(|| studio.tell("Select something to copy first."), |text| copy(studio, text));
}

pub fn copy(studio: Studio, text: String) {
    spawn_local(async move {
        let copied =
            window().is_secure_context() && window().navigator().clipboard().write_text(&text).await.is_ok();
        studio.tell(if copied {
            "Copied."
        } else {
            "The browser did not allow copying. Use its own shortcut."
        });
    });
}

pub fn paste_from_clipboard(studio: Studio) {
    spawn_local(async move {
        let text = if window().is_secure_context() {
            window().navigator().clipboard().read_text().await.ok()
        } else {
            None
        };
        match text.and_then(|text| text.as_string()) {
            Some(text) => receive_text(studio, &text),
            None => studio.tell("The browser did not allow pasting. Use its own shortcut."),
        }
    });
}

fn receive(studio: Studio, data: &DataTransfer) {
    match data.files().and_then(|files| files.get(0)) {
        _ if studio.stage.get_untracked() != crate::state::Stage::Studio => {}
        Some(_) if browser::element(".marking").is_some() => crate::panels::hand_in(studio, data.files()),
        Some(file) => open_file(studio, file),
        None => receive_text(studio, &data.get_data("text/plain").unwrap_or_default()),
    }
}

/// A clipping goes into the open workflow. Anything else opens as a document of its own.
fn receive_text(studio: Studio, text: &str) {
    if let Some(clipping) = native::read(text).ok().filter(is_clipping) {
        studio.mode.set(Mode::Model);
        studio.run(Command::Paste(Box::new(clipping), studio.camera.middle().rounded()));
        crate::canvas::reveal(studio);
    } else if link::is_link(text) && !text.trim_start().starts_with(['<', '{']) {
        super::open_link(studio, text);
    } else {
        // The mark says that this is UTF-8 now, whatever an XML declaration in it says.
        super::open_bytes(studio, "", format!("\u{FEFF}{}", text.trim_start_matches('\u{FEFF}')).as_bytes());
    }
}

fn open_file(studio: Studio, file: web_sys::File) {
    let file = gloo::file::File::from(file);
    let title = format!("“{}” cannot be opened", file.name());
    if let Err(problem) = netloom_formats::check_size(file.size()) {
        return studio.report(title, problem);
    }
    spawn_local(async move {
        match gloo::file::futures::read_as_bytes(&file).await {
            Ok(bytes) if netloom_formats::encoding::needs_encoding(&bytes) => {
                studio.dialog.set(Some(Dialog::Encoding { file_name: file.name(), bytes: bytes.into() }))
            }
            Ok(bytes) => super::open_bytes(studio, &file.name(), &bytes),
            Err(_) => studio.report(
                title,
                netloom_model::Problem::new("The browser could not read it.", "Choose a file, not a folder."),
            ),
        }
    });
}

pub fn pick_file(studio: Studio) {
    let input: HtmlInputElement = browser::create("input");
    input.set_type("file");
    let chosen = input.clone();
    EventListener::once(&input, "change", move |_| {
        chosen.files().and_then(|files| files.get(0)).into_iter().for_each(|file| open_file(studio, file));
    })
    .forget();
    input.click();
}
