//! Small views that every mode uses.

use std::sync::{Arc, Mutex};

use leptos::prelude::*;

use crate::acts::{Act, entry_for};
use crate::icons::icon;
use crate::keys;
use crate::state::Studio;

pub trait AnyList: Iterator<Item: IntoView> + Sized {
    /// The views as one. Each other type of list would add its own rendering code to the page.
    fn any_list(self) -> AnyView {
        self.map(IntoAny::into_any).collect::<Vec<_>>().into_any()
    }
}

impl<I: Iterator<Item: IntoView>> AnyList for I {}

pub fn button(label: impl Into<String>, class: &'static str, press: impl Fn() + 'static) -> AnyView {
    any_button(label.into().into_any(), class, Box::new(press))
}

pub fn any_button(content: AnyView, class: &'static str, press: Box<dyn Fn()>) -> AnyView {
    view! { <button class=class on:click=move |_| press()>{content}</button> }.into_any()
}

/// An act's name with its key.
fn tooltip(label: &str, act: Act) -> String {
    match entry_for(act).and_then(|entry| entry.keys().next()) {
        Some(key) => format!("{label} ({})", keys::display(key)),
        None => label.into(),
    }
}

pub fn act_button(studio: Studio, label: &'static str, act: Act) -> AnyView {
    view! { <button title=tooltip(label, act) on:click=move |_| act.perform(studio)>{label}</button> }
        .into_any()
}

/// A button that shows an icon and is named as its act is. Tools and the arc can also be dragged out of it.
pub fn icon_button(studio: Studio, path: &'static str, act: Act) -> AnyView {
    named_icon_button(studio, path, entry_for(act).map_or("", |entry| entry.label), act)
}

pub fn named_icon_button(studio: Studio, path: &'static str, label: &'static str, act: Act) -> AnyView {
    let state = Memo::new(move |_| (act.is_on(studio), act.is_possible(studio)));
    view! {
        <button
            class="icon"
            aria-label=label
            title=tooltip(label, act)
            aria-pressed=move || state.get().0.map(|on| on.to_string())
            aria-disabled=move || (!state.get().1).then_some("true")
            on:pointerdown=move |event| crate::canvas::drag_out(studio, act, &event)
            on:click=move |_| act.perform(studio)
        >
            {icon(move || path)}
        </button>
    }
    .into_any()
}

/// A line of a menu: a label, and the key that does the same.
pub fn line(label: String, key: Option<&str>) -> AnyView {
    view! { <span class="grow">{label}</span> {key.map(|key| view! { <kbd>{keys::display(key)}</kbd> })} }
        .into_any()
}

/// Text in which “quoted” names are set in bold.
pub fn sentence(text: &str) -> AnyView {
    let pieces = text.split(['“', '”']).enumerate().map(|(index, piece)| match index % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { <b>{piece.to_owned()}</b> }.into_any(),
    });
    pieces.any_list()
}

pub fn paragraphs(texts: &[String], class: &'static str) -> AnyView {
    texts.iter().map(|text| view! { <p class=class>{sentence(text)}</p> }).any_list()
}

pub fn heading(text: &'static str) -> AnyView {
    view! { <h3>{text}</h3> }.into_any()
}

pub fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn section(children: Vec<AnyView>) -> AnyView {
    view! { <section class="stack">{children}</section> }.into_any()
}

pub fn condition_tag(condition: netloom_protocol::Condition, word: String) -> AnyView {
    view! { <span class=["tag good", "tag bad", "tag quiet"][condition as usize]>{word}</span> }.into_any()
}

/// Progress and Cancel, once a search has reported. A search that counts no markings reports 1.
pub fn working(progress: RwSignal<u64>, cancel: impl Fn() + Copy + Send + 'static) -> AnyView {
    let words = move || {
        if progress.get() > 1 {
            format!("{} so far.", netloom_model::count(progress.get(), "marking"))
        } else {
            "Working…".into()
        }
    };
    view! { <div class="row" aria-live="off" hidden=move || progress.get() == 0><span class="soft grow">{words}</span>{button("Cancel", "", cancel)}</div> }.into_any()
}

/// A view that is built anew whenever `key` gives another value, and for no other reason.
pub fn keyed<K: PartialEq + Clone + Send + Sync + 'static>(
    key: impl Fn() -> K + Send + Sync + 'static,
    build: impl Fn(K) -> AnyView + Send + 'static,
) -> AnyView {
    let last = Arc::new(Mutex::new(None));
    let current = last.clone();
    let changed = move || {
        let key = Some(key());
        last.lock().is_ok_and(|mut last| (*last != key).then(|| *last = key).is_some())
    };
    let view = move || current.lock().ok().and_then(|key| key.clone()).map_or_else(nothing, &build);
    rebuilt(Box::new(changed), Box::new(view))
}

/// Not generic, so that the page holds one copy of the reactive code and not one for each kind of key.
fn rebuilt(changed: Box<dyn Fn() -> bool + Send + Sync>, view: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    let changes = Memo::new(move |count: Option<&u32>| count.unwrap_or(&0) + u32::from(changed()));
    (move || {
        changes.get();
        untrack(&view)
    })
    .into_any()
}

pub fn nothing() -> AnyView {
    ().into_any()
}

/// What a field shows, and what it does with what is typed or chosen.
#[derive(Clone)]
pub struct Binding {
    pub get: Arc<dyn Fn() -> String + Send + Sync>,
    pub set: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Binding {
    pub fn new(
        get: impl Fn() -> String + Send + Sync + 'static,
        set: impl Fn(&str) + Send + Sync + 'static,
    ) -> Self {
        Self { get: Arc::new(get), set: Arc::new(set) }
    }

    fn shown(&self) -> impl Fn() -> String + Send + use<> {
        let get = self.get.clone();
        let value = Memo::new(move |_| get());
        move || value.get()
    }

    /// Afterwards the control shows what the document holds, so a refused value does not linger.
    fn on_change(self) -> impl Fn(web_sys::Event) {
        move |event| {
            (self.set)(&event_target_value(&event));
            event_target::<web_sys::HtmlInputElement>(&event).set_value(&untrack(|| (self.get)()));
        }
    }

    /// Escape puts the old value back. Enter hands the keys back to the canvas, so that undo works at once.
    fn on_key(&self, leaves_on_enter: bool) -> impl Fn(web_sys::KeyboardEvent) + use<> {
        let get = self.get.clone();
        move |event| match &*event.key() {
            "Escape" => event_target::<web_sys::HtmlInputElement>(&event).set_value(&untrack(|| get())),
            "Enter" if leaves_on_enter && !event.is_composing() => {
                event.stop_propagation();
                crate::canvas::focus();
            }
            _ => {}
        }
    }

    pub fn input(self, label: &'static str, class: &'static str, input_mode: &'static str) -> AnyView {
        let list = (label == "Role").then_some("roles");
        view! { <input aria-label=label class=class inputmode=input_mode list=list autocomplete="off" on:keydown=self.on_key(true) prop:value=self.shown() on:change=self.on_change() /> }.into_any()
    }

    pub fn area(self, label: &'static str) -> AnyView {
        view! { <textarea aria-label=label placeholder=label on:keydown=self.on_key(false) prop:value=self.shown() on:change=self.on_change()></textarea> }.into_any()
    }

    pub fn select(self, label: &'static str, options: Vec<&'static str>) -> AnyView {
        let first = untrack(|| (self.get)());
        let options = options
            .into_iter()
            .map(|option| view! { <option selected={option == first}>{option}</option> })
            .any_list();
        view! { <select aria-label=label prop:value=self.shown() on:change=self.on_change()>{options}</select> }.into_any()
    }
}

pub fn field(label: &'static str, control: AnyView) -> AnyView {
    view! { <label class="field"><span>{label}</span>{control}</label> }.into_any()
}

pub fn checkbox(
    label: impl Into<String>,
    get: impl Fn() -> bool + Send + 'static,
    set: impl Fn(bool) + 'static,
) -> AnyView {
    view! {
        <label class="row">
            <input type="checkbox" prop:checked=get on:change=move |event| set(event_target_checked(&event)) />
            {label.into()}
        </label>
    }
    .into_any()
}
