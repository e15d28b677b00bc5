//! From a key press to an act.

use leptos::prelude::*;
use netloom_protocol::Move;
use web_sys::KeyboardEvent;

use crate::acts::{Act, entries};
use crate::state::{Stage, Studio};
use crate::{browser, canvas};

fn is_mac() -> bool {
    window()
        .navigator()
        .platform()
        .is_ok_and(|platform| platform.starts_with("Mac") || platform.starts_with("iP"))
}

/// A chord as the keyboard in use would label it.
pub fn display(chord: &str) -> String {
    let modifiers =
        if is_mac() { [("Mod", "⌘"), ("Alt", "⌥")] } else { [("Mod", "Ctrl"), ("Alt", "Alt")] };
    let names =
        [("ArrowLeft", "←"), ("ArrowRight", "→"), ("ArrowUp", "↑"), ("ArrowDown", "↓"), ("Escape", "Esc")];
    modifiers
        .iter()
        .chain(&names)
        .fold(chord.into(), |chord: String, (name, label)| chord.replace(name, label))
}

fn chord(event: &KeyboardEvent) -> String {
    let key = match event.key() {
        key if key == " " => "Space".into(),
        key if key.len() == 1 => key.to_ascii_uppercase(),
        key => key,
    };
    // Shift is part of how a sign or a digit is typed, which differs by keyboard.
    let shifted = event.shift_key() && key.starts_with(|letter: char| letter.is_ascii_alphabetic());
    let held =
        [(event.ctrl_key() || event.meta_key(), "Mod+"), (event.alt_key(), "Alt+"), (shifted, "Shift+")];
    held.iter().filter(|modifier| modifier.0).map(|modifier| modifier.1).chain([&*key]).collect()
}

pub fn listen(studio: Studio) {
    browser::listen("keydown", move |event: &KeyboardEvent| {
        if event.is_composing() || studio.dialog.read_untracked().is_some() {
            return;
        }
        let chord = chord(event);
        // Letters and signs work from a button too. Keys that move or press belong to whatever has the focus.
        let controls = if event.key().trim().len() == 1 {
            "input, select, textarea"
        } else {
            "button, input, select, textarea, .panel, .board, .panes, .shelf"
        };
        let on_canvas = !browser::happened_in(event, controls);
        let act = match (studio.stage.get_untracked(), &*chord) {
            (Stage::Presenting, "Escape") => Some(Act::Present),
            (Stage::Presenting, "PageDown") => Some(Act::Play(Move::Forward)),
            (Stage::Presenting, "PageUp") => Some(Act::Play(Move::Back)),
            (stage, _) => {
                let act = entries(studio.mode.get_untracked())
                    .find(|entry| entry.keys().any(|key| key == chord))
                    .map(|entry| entry.act);
                act.filter(|act| {
                    stage == Stage::Studio
                        || matches!(act, Act::Play(_) | Act::Edit(_) | Act::ZoomIn | Act::ZoomOut | Act::Fit)
                })
            }
        };
        // A clicker works wherever the focus is.
        let on_canvas = on_canvas
            || (studio.stage.get_untracked() == Stage::Presenting
                && (chord.starts_with("Page") || chord == "Escape"));
        let typing = browser::happened_in(event, "input:not([type]), input[type=search], textarea");
        match act {
            _ if chord == "Escape" && !on_canvas => canvas::focus(),
            // The clipboard's own events do these.
            None | Some(Act::Copy | Act::Paste) => {}
            Some(Act::Edit(_)) if typing => {}

            Some(act) if on_canvas || chord.starts_with("Mod+") => {
                event.prevent_default();
                if typing {
                    canvas::focus();
                }
                act.perform(studio);
            }
            Some(_) => {}
        }
    });
}
