//! Small services of the browser: focus, theme, downloads.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use netloom_diagram::Theme;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlAnchorElement, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

const THEME: &str = "netloom-theme";

pub fn matches(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

pub fn prefers_stillness() -> bool {
    matches("(prefers-reduced-motion: reduce)")
}

pub fn theme() -> Theme {
    match document().document_element().and_then(|root| root.get_attribute("data-theme")).as_deref() {
        Some("dark") => Theme::Dark,
        None if matches("(prefers-color-scheme: dark)") => Theme::Dark,
        _ => Theme::Light,
    }
}

fn show_theme(name: &str) {
    document().document_element().and_then(|root| root.set_attribute("data-theme", name).ok());
}

pub fn restore_theme() {
    storage().and_then(|storage| storage.get_item(THEME).ok()?).inspect(|name| show_theme(name));
}

pub fn switch_theme() {
    let name = if theme() == Theme::Dark { "light" } else { "dark" };
    show_theme(name);
    storage().and_then(|storage| storage.set_item(THEME, name).ok());
}

/// A browser may refuse, or lack the means, and the page then just fills its window.
pub fn fill_screen() {
    let root = wasm_bindgen::JsValue::from(document().document_element());
    let request = js_sys::Reflect::get(&root, &"requestFullscreen".into());
    if let Ok(answer) = request.and_then(|request| request.unchecked_into::<js_sys::Function>().call0(&root))
    {
        leptos::task::spawn_local(async { drop(answer.unchecked_into::<js_sys::Promise>().await) });
    }
}

/// An SVG element has the same methods for focus and scrolling as any other.
pub fn element(selector: &str) -> Option<HtmlElement> {
    Some(document().query_selector(selector).ok()??.unchecked_into())
}

pub fn focus(selector: &str) {
    element(selector).and_then(|element| element.focus().ok());
}

/// Scrolls no further than it takes to show the element.
pub fn scroll_to(selector: &str) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element(selector).inspect(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
}

/// The event's target, or the nearest element around it, that the selector names.
pub fn closest(event: &Event, selector: &str) -> Option<web_sys::Element> {
    event.target()?.dyn_into::<web_sys::Element>().ok()?.closest(selector).ok()?
}

pub fn happened_in(event: &Event, selector: &str) -> bool {
    closest(event, selector).is_some()
}

/// A fault of our own stops the page, which must then not look as if it still worked.
pub fn announce_crashes() {
    listen("error", |event: &web_sys::ErrorEvent| {
        let banner = "<p class='banner bad crashed' role=alert>Netloom has stopped on a fault of its own. Reload the page to get your saved work back.</p>";
        if event.error().is_instance_of::<js_sys::WebAssembly::RuntimeError>()
            && element(".crashed").is_none()
        {
            element(".studio").and_then(|studio| studio.insert_adjacent_html("afterbegin", banner).ok());
        }
    });
}

/// Listens for the life of the page, and may prevent the event's default.
pub fn listen<E: JsCast>(name: &'static str, handle: impl Fn(&E) + 'static) {
    listen_to(&window(), name, Box::new(move |event| handle(event.unchecked_ref())));
}

pub fn listen_to(target: &web_sys::EventTarget, name: &'static str, handle: Box<dyn Fn(&Event)>) {
    EventListener::new_with_options(target, name, EventListenerOptions::enable_prevent_default(), handle)
        .forget();
}

pub fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

pub fn create<E: JsCast>(tag: &str) -> E {
    document().create_element(tag).expect("the tag is known").unchecked_into()
}

/// Downloads what an address holds, under this name.
pub fn follow_link(name: &str, address: &str) {
    let anchor = create::<HtmlAnchorElement>("a");
    anchor.set_href(address);
    anchor.set_download(name);
    anchor.click();
}

pub fn download(name: &str, content: Blob) {
    let url = ObjectUrl::from(content);
    follow_link(name, &url);
    // The address must outlive the start of the download.
    Timeout::new(60_000, move || drop(url)).forget();
}

pub fn random_seed() -> u64 {
    (js_sys::Math::random() * 2_f64.powi(53)) as u64
}
