//! Renaming in place. A task's box suggests the activities whose names hold what is typed.

use leptos::prelude::*;
use netloom_diagram::{Part, Vector};
use netloom_editor::{Command, Property};
use netloom_model::Node;
use netloom_protocol::Cue;
use web_sys::KeyboardEvent;

use crate::state::Studio;
use crate::widgets::{AnyList, keyed, nothing};
use crate::{browser, canvas, panels};

const MOST_SUGGESTED: usize = 5;

pub fn begin_renaming(studio: Studio) {
    match studio.editor.read_untracked().only_selected() {
        Some(part @ (Part::Node(_) | Part::Note(_))) => studio.renaming.set(Some(part)),
        _ => studio.tell("Select one task, place or note to rename it."),
    }
}

/// Asks for the name of what was just made, unless that would throw a keyboard over half the screen.
pub fn offer_renaming(studio: Studio) {
    if !browser::matches("(pointer: coarse)") {
        studio.renaming.set(studio.editor.read_untracked().only_selected());
    }
}

pub fn view(studio: Studio) -> AnyView {
    keyed(move || studio.renaming.get(), move |part| part.map_or_else(nothing, |part| name_box(studio, part)))
}

fn name_box(studio: Studio, part: Part) -> AnyView {
    let (name, frame) = studio.editor.with(|editor| (editor.name_of(part).to_owned(), editor.frame_of(part)));
    let area = NodeRef::<leptos::html::Textarea>::new();
    area.on_load(move |area| {
        area.set_value(&name);
        drop(area.focus());
        area.select();
    });
    // The suggestions, and the one that the arrow keys are on.
    let offer = RwSignal::new((Vec::<String>::new(), None::<usize>));
    let suggest = move |event| {
        let typed = event_target_value(&event).trim().to_lowercase();
        let fits = |name: &&String| {
            matches!(part, Part::Node(Node::Task(_)))
                && !typed.is_empty()
                && name.to_lowercase().contains(&typed)
        };
        offer.set((
            studio.panels.names.read_value().iter().filter(fits).take(MOST_SUGGESTED).cloned().collect(),
            None,
        ));
    };
    let finish = move |event: web_sys::FocusEvent| {
        if studio.renaming.get_untracked() == Some(part) {
            let chosen = offer.with_untracked(|(names, at)| names.get((*at)?).cloned());
            studio.renaming.set(None);
            let before = studio.revision.get_untracked();
            studio.run(Command::Set(
                [part].into(),
                Property::Name(chosen.clone().unwrap_or_else(|| event_target_value(&event))),
            ));
            chosen.into_iter().for_each(|name| {
                panels::cue(studio, Cue::Assign(name, studio.revision.get_untracked() != before))
            });
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let count = offer.read_untracked().0.len();
        match &*event.key() {
            "ArrowDown" if count > 0 => {
                offer.update(|(_, at)| *at = Some(at.map_or(0, |at| at + 1).min(count - 1)))
            }
            "ArrowUp" if count > 0 => offer.update(|(_, at)| *at = at.and_then(|at| at.checked_sub(1))),
            "Escape" => {
                studio.renaming.set(None);
                canvas::focus();
            }
            "Enter" if !event.shift_key() && !event.is_composing() => canvas::focus(),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    };
    let options = move || {
        let (names, at) = offer.get();
        let option = |(index, name): (usize, String)| {
            let choose = move |event: web_sys::PointerEvent| {
                event.prevent_default();
                offer.update_untracked(|offer| offer.1 = Some(index));
                canvas::focus();
            };
            view! { <div role="option" id=format!("suggestion-{index}") aria-selected=(at == Some(index)).to_string() on:pointerdown=choose>{name}</div> }
        };
        names.into_iter().enumerate().map(option).any_list()
    };
    let size = Vector::new(170.0, 34.0);
    let style = move || {
        if part.node().is_some() {
            studio.camera.pin_below(frame, size, 6.0)
        } else {
            studio.camera.pin(frame.centre(), size)
        }
    };
    view! {
        <div class="rename pinned" style=style>
            <textarea
                aria-label="New name"
                aria-activedescendant=move || offer.read().1.map(|at| format!("suggestion-{at}"))
                rows="1"
                node_ref=area
                on:input=suggest
                on:blur=finish
                on:keydown=on_key
            ></textarea>
            <div role="listbox" aria-label="Activities" hidden=move || offer.read().0.is_empty()>{options}</div>
        </div>
    }
    .into_any()
}
