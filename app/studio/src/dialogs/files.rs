//! The File menu and the recent documents.

use leptos::prelude::*;
use leptos::task::spawn_local;
use netloom_model::count;
use netloom_protocol::{Door, Format};
use wasm_bindgen::JsValue;

use super::close;
use crate::acts::{Act, entry_for};
use crate::documents::storage::{self, Entry};
use crate::documents::{self, EXAMPLES};
use crate::state::Studio;
use crate::widgets::{AnyList, any_button, button, heading, keyed, line, paragraphs};

pub fn menu(studio: Studio) -> AnyView {
    let item = |act: Act| {
        let content = match (act, entry_for(act)) {
            (Act::Example(index), _) => line(EXAMPLES[index].into(), None),
            (_, entry) => line(
                entry.map_or("", |entry| entry.label).into(),
                entry.and_then(|entry| entry.keys().next()),
            ),
        };
        any_button(
            content,
            "plain",
            Box::new(move || {
                close(studio);
                act.perform(studio);
            }),
        )
    };
    let mut items: Vec<_> = [Act::New, Act::Open, Act::Recent].map(item).into();
    items.push(heading("Save"));
    items.extend(
        [
            Act::Save(Format::Netloom),
            Act::Save(Format::Pnml),
            Act::Save(Format::Bpmn),
            Act::Save(Format::Xpdl),
            Act::Save(Format::Text),
            Act::Save(Format::Svg),
            Act::SavePng,
            Act::Save(Format::Tikz),
            Act::Save(Format::Dot),
            Act::Save(Format::Sets),
        ]
        .map(item),
    );
    items.push(heading("Examples"));
    items.extend((0..EXAMPLES.len()).map(Act::Example).map(item));
    items.push(heading("Teach and learn"));
    items.extend([Door::Course, Door::Gallery, Door::Exercise, Door::Marking].map(Act::Visit).map(item));
    items.push(item(Act::Present));
    items.push(heading("Studio"));
    items.extend([Act::Theme, Act::Shortcuts].map(item));
    items.into_any()
}

pub fn recent(studio: Studio) -> AnyView {
    let entries = RwSignal::new(None::<Result<Vec<Entry>, ()>>);
    let reload =
        move || spawn_local(async move { drop(entries.try_set(Some(storage::list().await.map_err(drop)))) });
    reload();
    let row = move |entry: Entry| {
        let when = String::from(
            js_sys::Date::new(&(entry.saved as f64).into()).to_locale_string("default", &JsValue::UNDEFINED),
        );
        let is_open = entry.key == studio.shelf.entry.read_value().key;
        let details =
            format!("{} · {when}{}", count(entry.tasks as u64, "task"), if is_open { " · open" } else { "" });
        let (key, doomed, name) = (entry.key.clone(), entry.key, entry.name.clone());
        let open = move || {
            close(studio);
            documents::open_stored(studio, key.clone());
        };
        let delete = move || {
            let key = doomed.clone();
            if window()
                .confirm_with_message(&format!("Delete “{name}” from this browser? That cannot be undone."))
                .unwrap_or(false)
            {
                spawn_local(async move {
                    if storage::delete(&key).await.is_err() {
                        studio.tell("The browser would not delete it.");
                    }
                    reload();
                });
            }
        };
        let content =
            view! { <span class="grow"><b>{entry.name}</b><br /><span class="soft">{details}</span></span> }
                .into_any();
        view! { <div class="row"><div class="grow">{any_button(content, "plain", Box::new(open))}</div>{(!is_open).then(|| button("Delete", "", delete))}</div> }
    };
    keyed(
        move || entries.get(),
        move |entries| match entries {
            Some(Ok(entries)) if !entries.is_empty() => entries.into_iter().map(row).any_list(),
            Some(Ok(_)) => paragraphs(
                &["Nothing yet. Whatever you open or change is kept here, in this browser alone.".into()],
                "soft",
            ),
            Some(Err(())) => paragraphs(
                &["This browser's storage is switched off, so nothing can be kept here.".into()],
                "soft",
            ),
            None => paragraphs(&[], ""),
        },
    )
}
