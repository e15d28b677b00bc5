//! The elements that the panels fill, and the events that go back from them.

use leptos::prelude::*;
use netloom_diagram::Vector;
use netloom_protocol::{Cue, Move, Slot};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlInputElement, KeyboardEvent};

use super::{cue, patch};
use crate::state::Studio;
use crate::{browser, canvas, model};

/// Keeps an element's content as the panels want it. `element` gives it once it exists.
fn fill(studio: Studio, slot: Slot, element: Box<dyn Fn() -> Option<Element>>) {
    Effect::new(move |_: Option<Option<()>>| {
        let (markup, element) = (studio.panels.slots[slot as usize].read(), element()?);
        let had_focus = element.contains(document().active_element().as_deref());
        patch::apply(&element, &markup);
        // The control that had the focus may have gone, and the keys must still go somewhere.
        if had_focus && !element.contains(document().active_element().as_deref()) {
            canvas::focus();
        }
        if slot == Slot::Prompt && !element.contains(document().active_element().as_deref()) {
            request_animation_frame(|| browser::focus("[data-focus] ~ button, [data-focus] ~ label input"));
        }
        Some(())
    });
}

/// Sends the action of the nearest control that the selector names, with its value.
fn send(studio: Studio, event: &Event, selector: &str, attribute: &str) {
    let Some(control) = browser::closest(event, selector) else { return };
    let field = control.unchecked_ref::<HtmlInputElement>();
    let value = match control.get_attribute("type").as_deref() {
        Some("checkbox") => field.checked().to_string(),
        _ if control.matches("input, select, textarea") == Ok(true) => field.value(),
        _ => String::new(),
    };
    cue(studio, Cue::Press(control.get_attribute(attribute).unwrap_or_default(), value));
}

fn handle(studio: Studio, event: &Event) {
    let carried =
        |attribute: &str| browser::closest(event, &["[", attribute, "]"].concat())?.get_attribute(attribute);
    let key = event.dyn_ref::<KeyboardEvent>().map(KeyboardEvent::key).unwrap_or_default();
    match (&*event.type_(), &*key) {
        ("click", _) if let Some(name) = carried("data-add") => model::add_activity(studio, name),
        ("click", _) => send(studio, event, ":is(button, g)[data-do]", "data-do"),
        ("keydown", "Enter" | " ") if browser::happened_in(event, "g[data-do]") => {
            event.prevent_default();
            send(studio, event, "g[data-do]", "data-do");
        }
        ("keydown", "Escape") if browser::happened_in(event, ".prompt") => {
            cue(studio, Cue::Move(Move::Dismiss, None))
        }
        ("input", _) => send(studio, event, "[data-live]", "data-do"),
        ("change", _) if let Some(picker) = browser::closest(event, ".marking [type=file]") => {
            super::hand_in(studio, picker.unchecked_ref::<HtmlInputElement>().files());
            picker.unchecked_ref::<HtmlInputElement>().set_value("");
        }
        ("focusin", _) if let Some(link) = browser::closest(event, "input[readonly]") => {
            link.unchecked_ref::<HtmlInputElement>().select()
        }
        ("change", _) => {
            // It differs from the panels' markup now, so the next patch gives it their value.
            browser::closest(event, "input[data-do]:not([data-live])")
                .inspect(|field| drop(field.set_attribute("data-sent", "")));
            send(studio, event, ":is(input, select, textarea)[data-do]:not([data-live])", "data-do")
        }
        ("submit", _) => {
            event.prevent_default();
            send(studio, event, "form", "data-do");
        }
        ("pointerover" | "focusin", _) => send(studio, event, "[data-near]", "data-near"),
        ("dragstart", _) if let Some(name) = carried("data-drag") => {
            canvas::carry(studio, name, event.unchecked_ref())
        }
        _ => {}
    }
}

pub fn listen(studio: Studio) {
    for name in ["click", "keydown", "input", "change", "submit", "pointerover", "focusin", "dragstart"] {
        browser::listen(name, move |event: &Event| handle(studio, event));
    }
}

pub fn slot(studio: Studio, slot: Slot, class: &'static str) -> AnyView {
    let node = NodeRef::<leptos::html::Div>::new();
    fill(studio, slot, Box::new(move || node.get().map(Into::into)));

    view! { <div class=class node_ref=node></div> }.into_any()
}

/// Tokens on their way, within the canvas's drawing.
pub fn tokens(studio: Studio) -> AnyView {
    let node = NodeRef::<leptos::svg::G>::new();
    fill(studio, Slot::Tokens, Box::new(move || node.get().map(Into::into)));
    view! { <g node_ref=node></g> }.into_any()
}

pub fn prompt(studio: Studio) -> AnyView {
    let style = move || {
        let (meaning, screen) = &*studio.panels.screen.read();
        let editor = studio.editor.read_untracked();
        let pin =
            screen.pin.filter(|_| *meaning == studio.meaning.get() && screen.trail == studio.trail.get());
        pin.map_or("display:none".into(), |(node, height)| {
            studio.camera.pin_below(editor.drawing().frame(node), Vector::new(240.0, height.into()), 12.0)
        })
    };
    view! { <div class="pinned beside" style=style>{slot(studio, Slot::Prompt, "")}</div> }.into_any()
}
