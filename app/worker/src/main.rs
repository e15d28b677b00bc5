//! The worker. One file plays three parts, by its name: the engine's jobs, the page's panels, or a
//! site for agents.

mod jobs;
mod panels;
mod site;

use std::alloc::System;
use std::time::Duration;

use cap::Cap;
use gloo::events::EventListener;
use netloom_script::HostMeters;
use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

/// Counts allocated bytes, for the limit on a script's memory.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn say(text: &str) {
    scope().post_message(&text.into()).unwrap_throw();
}

fn listen(mut hear: impl FnMut(JsValue) + 'static) {
    EventListener::new(&scope(), "message", move |event| hear(event.unchecked_ref::<MessageEvent>().data()))
        .forget();
}

fn now() -> u64 {
    js_sys::Date::now() as u64
}

fn main() {
    netloom_script::install_host_meters(HostMeters {
        read_clock: || Duration::from_millis(now()),
        read_allocated_bytes: || ALLOCATOR.allocated(),
    });
    match &*scope().name() {
        "panels" => panels::serve(),
        "site" => site::serve(),
        _ => jobs::serve(),
    }
    say("");
}
