//! The command palette, which also finds elements by name.

use leptos::prelude::*;
use netloom_diagram::{Part, Viewport};
use web_sys::KeyboardEvent;

use super::close;
use crate::acts::{Act, entries};
use crate::state::Studio;
use crate::widgets::{AnyList, line};
use crate::{browser, canvas};

const MOST_ELEMENTS: usize = 30;

#[derive(Clone, PartialEq)]
enum Hit {
    Command(&'static str, Option<&'static str>, Act),
    Element(Vec<usize>, Part, String),
}

fn search(studio: Studio, query: &str, commands: bool) -> Vec<Hit> {
    // The browser knows every script's cases already, which spares the page the tables.
    let lower = |text: &str| String::from(js_sys::JsString::from(text).to_lower_case());
    let query = lower(query.trim());
    let fits = |label: &str| {
        let label = if label.is_ascii() { label.to_ascii_lowercase() } else { lower(label) };
        query.split(' ').all(|word| label.contains(word))
    };
    let matching = entries(studio.mode.get()).filter(|entry| commands && fits(entry.label));
    let (best, rest): (Vec<_>, Vec<_>) =
        matching.partition(|entry| entry.label.to_ascii_lowercase().starts_with(&query));
    let elements = if commands && query.is_empty() {
        Vec::new()
    } else {
        studio.editor.read().find(&fits, MOST_ELEMENTS)
    };
    let commands =
        best.into_iter().chain(rest).map(|entry| Hit::Command(entry.label, entry.keys().next(), entry.act));
    commands.chain(elements.into_iter().map(|(trail, part, name)| Hit::Element(trail, part, name))).collect()
}

fn choose(studio: Studio, hit: Hit) {
    close(studio);
    canvas::focus();
    match hit {
        Hit::Command(.., act) => act.perform(studio),
        Hit::Element(trail, part, _) => {
            studio.editor.update(|editor| {
                editor.open(trail);
                editor.select([part]);
            });
            // After the canvas has fitted a workflow that this opened.
            request_animation_frame(move || {
                let (centre, camera) = (studio.editor.read_untracked().centre_of(part), studio.camera);
                camera.change(|viewport| {
                    Viewport { zoom: viewport.zoom.max(0.9), ..viewport }
                        .placing(centre, camera.screen().centre())
                });
            });
        }
    }
}

pub fn view(studio: Studio, commands: bool) -> AnyView {
    let (query, active) = (RwSignal::new(String::new()), RwSignal::new(0));
    let hits = Memo::new(move |_| search(studio, &query.read(), commands));
    let on_key = move |event: KeyboardEvent| {
        let (count, current) = (hits.read_untracked().len().max(1), active.get_untracked());
        match &*event.key() {
            "ArrowDown" => active.set((current + 1) % count),
            "ArrowUp" => active.set((current + count - 1) % count),
            "Enter" => {
                hits.get_untracked().into_iter().nth(current).into_iter().for_each(|hit| choose(studio, hit))
            }
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
        browser::scroll_to(&format!("#hit-{}", active.get_untracked()));
    };
    let option = move |(index, hit): (usize, Hit)| {
        let content = match &hit {
            Hit::Command(label, key, _) => line((*label).into(), *key),
            Hit::Element(.., name) => {
                view! { <span class="grow">{name.clone()}</span><span class="tag quiet">"go to"</span> }
                    .into_any()
            }
        };
        view! {
            <div class="row" role="option" id=format!("hit-{index}") aria-selected=move || (active.get() == index).to_string() on:click=move |_| choose(studio, hit.clone())>
                {content}
            </div>
        }
    };
    view! {
        <input
            autofocus
            role="combobox"
            aria-label="Search"
            aria-expanded="true"
            aria-controls="hits"
            aria-activedescendant=move || (!hits.read().is_empty()).then(|| format!("hit-{}", active.get()))
            autocomplete="off"
            on:input=move |event| {
                active.set(0);
                query.set(event_target_value(&event));
            }
            on:keydown=on_key
        />
        <div class="options" id="hits" role="listbox" aria-label="Results">{move || hits.get().into_iter().enumerate().map(option).any_list()}</div>
        {move || hits.read().is_empty().then(|| view! { <p class="soft">"Nothing has that name."</p> })}
    }
    .into_any()
}
