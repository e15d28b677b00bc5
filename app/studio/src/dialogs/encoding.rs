//! Asks for the encoding of a text file that is not UTF-8.

use std::sync::Arc;

use leptos::prelude::*;
use netloom_formats::encoding::{COMMON_ENCODINGS, preview, transcode};

use crate::documents;
use crate::state::Studio;
use crate::widgets::{AnyList, button, field, group};

#[component]
pub fn EncodingForm(studio: Studio, file_name: String, bytes: Arc<[u8]>) -> impl IntoView {
    let chosen_index = RwSignal::new(0);
    let encoding = move || COMMON_ENCODINGS[chosen_index.get()].0;
    let introduction =
        format!("“{file_name}” is not in UTF-8. Choose the encoding in which this sample reads right.");
    let sample_bytes = bytes.clone();
    let open_file = move || {
        super::close(studio);
        match transcode(bytes.to_vec(), untrack(encoding)) {
            Ok(converted) => documents::open_bytes(studio, &file_name, &converted),
            Err(problem) => studio.report(format!("“{file_name}” cannot be opened"), problem),
        }
    };
    let options = COMMON_ENCODINGS.iter().enumerate().map(|(index, (encoding, languages))| {
        view! { <option value=index.to_string()>{format!("{languages} ({})", encoding.name())}</option> }
    });
    let on_change = move |event| chosen_index.set(event_target_value(&event).parse().unwrap_or(0));
    view! {
        <p>{introduction}</p>
        {field("Encoding", view! { <select aria-label="Encoding" on:change=on_change>{options.any_list()}</select> }.into_any())}
        <p class="card" style="overflow-wrap: anywhere" aria-live="polite">{move || preview(&sample_bytes, encoding())}</p>
        {group("wrap", vec![button("Open", "main", open_file), button("Cancel", "", move || super::close(studio))])}
    }
}
