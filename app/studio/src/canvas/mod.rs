//! The canvas that every mode shares, and the controls around it.

mod camera;
mod layer;
mod minimap;
mod pointers;
mod sheet;

use leptos::prelude::*;
use netloom_diagram::{Marks, Rect, Vector, Viewport};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::ResizeObserver;

use crate::acts::Act;
use crate::state::{Mode, Stage, Studio};
use crate::widgets::{AnyList, button, icon_button, keyed, nothing, sentence};
use crate::{browser, icons};
pub use camera::Camera;
pub use pointers::{Contacts, carry, drag_out};

const SELECTOR: &str = ".canvas";
const GLIDE_MILLISECONDS: f64 = 320.0;

pub fn focus() {
    browser::focus(SELECTOR);
}

/// What the verdict or the panels add to the drawing.
pub fn marks(studio: Studio) -> Marks {
    let editor = studio.editor.read();
    let (mode, workflow, mut marks) = (studio.mode.get(), editor.workflow(), Marks::default());
    let (meaning, screen) = &*studio.panels.screen.read();
    if *meaning == studio.meaning.get() && screen.trail == editor.trail() {
        screen.marks.iter().for_each(|mark| marks.add(mark));
    }
    match &*studio.judge.trying.read() {
        _ if marks.tokens.is_some() || studio.hides(netloom_model::aids::VERDICT) => {}
        Some(repair) if editor.is_busy() => marks.show_repair(workflow, repair),
        _ => studio.judge.check.read().iter().for_each(|check| marks.highlight(workflow, &check.highlights)),
    }
    if mode == Mode::Analyse {
        let lit = studio.desk.lit.read();
        marks.place_ids = true;
        marks.nodes.retain(|_, _| lit.is_empty());
        marks.highlight(workflow, &lit);
    }
    marks
}

pub fn fit(studio: Studio) {
    let bounds = studio.editor.with_untracked(|editor| {
        editor
            .drawing()
            .bounds(editor.workflow(), editor.workflow().node_count() <= netloom_diagram::MOST_DETAILED)
    });
    let fitting =
        if studio.stage.get_untracked() == Stage::Presenting { Viewport::filling } else { Viewport::fitting };
    studio
        .camera
        .viewport
        .set(bounds.map_or(Viewport::default(), |bounds| fitting(bounds, studio.camera.room())));
    studio.camera.fitted.set_value(bounds.is_some());
}

fn is_in_view(studio: Studio) -> bool {
    let bounds = studio.editor.with_untracked(|editor| editor.drawing().bounds(editor.workflow(), false));
    let is_seen =
        |corner| studio.camera.screen().contains(studio.camera.viewport.get_untracked().to_screen(corner));
    bounds.is_some_and(|bounds| is_seen(bounds.min) && is_seen(bounds.max))
}

/// Brings what the keyboard points at into view, with room for what comes after it.
pub fn reveal(studio: Studio) {
    let frame =
        studio.editor.with_untracked(|editor| editor.pointing_at().map(|part| editor.centre_of(part)));
    if let Some(centre) = frame {
        let wanted = Rect::between(centre - Vector::new(60.0, 70.0), centre + Vector::new(110.0, 60.0));
        studio.camera.change(|viewport| viewport.revealing(wanted, studio.camera.room()));
    }
}

/// Lets nodes glide from where they were before the last change.
pub fn glide(studio: Studio) {
    fn frame(camera: Camera, start: f64) {
        let time = ((js_sys::Date::now() - start) / GLIDE_MILLISECONDS).min(1.0);
        camera.glide.set(1.0 - (1.0 - time).powi(3));
        if time < 1.0 {
            request_animation_frame(move || frame(camera, start));
        }
    }
    if studio.editor.read_untracked().glides() && !browser::prefers_stillness() {
        frame(studio.camera, js_sys::Date::now());
    }
}

pub fn view(studio: Studio) -> AnyView {
    let (camera, canvas) = (studio.camera, NodeRef::<leptos::html::Div>::new());
    canvas.on_load(move |canvas| {
        let element = canvas.clone();
        let measure = move || {
            let was_whole = is_in_view(studio);
            camera.size.set(Vector::new(element.client_width().into(), element.client_height().into()));
            pointers::entered(studio);
            if camera.fitted.get_value() || (was_whole && !is_in_view(studio)) {
                fit(studio);
            }
        };
        measure();
        pointers::accept_drops(studio, &canvas);
        let observer = ResizeObserver::new(Closure::<dyn Fn()>::new(measure).into_js_value().unchecked_ref());
        observer.expect("the browser can watch sizes").observe(&canvas);
    });
    Effect::new(move || {
        let _ = (studio.opened.get(), studio.trail.get(), studio.stage.get());
        fit(studio);
    });
    let spoken = Memo::new(move |_| {
        let editor = studio.editor.read();
        let several =
            (editor.selection().len() > 1).then(|| format!(" {} selected.", editor.selection().len()));
        editor
            .pointing_at()
            .map(|part| editor.describe(part) + &several.unwrap_or_default())
            .unwrap_or_default()
    });
    view! {
        <div
            class="canvas"
            node_ref=canvas
            role="application"
            tabindex="0"
            aria-label="Workflow. Arrow keys go from node to node, and the question mark lists all keys."
            on:pointerdown=move |event| pointers::down(studio, &event)
            on:pointermove=move |event| pointers::moved(studio, &event)
            on:pointerup=move |event| pointers::up(studio, &event)
            on:pointercancel=move |event| pointers::cancelled(studio, &event)
            on:wheel=move |event| pointers::wheel(studio, &event)
        >
            {sheet::view(studio)}
        </div>
        <div class="unseen" id="spoken" aria-live="polite">{move || spoken.get()}</div>
    }
    .into_any()
}

/// The breadcrumb trail, the minimap, the zoom buttons, and notices.
pub fn surroundings(studio: Studio) -> AnyView {
    let zoom = [(icons::ZOOM_OUT, Act::ZoomOut), (icons::ZOOM_IN, Act::ZoomIn), (icons::FIT, Act::Fit)];
    view! {
        {breadcrumbs(studio)}
        {minimap::view(studio)}
        <div class="float zoom">{Vec::from(zoom.map(|(icon, act)| icon_button(studio, icon, act)))}</div>
        {move || studio.dialog.read().is_none().then(|| notice(studio))}
    }
    .into_any()
}

/// It lies on the canvas, or in a dialog while one covers that.
pub fn notice(studio: Studio) -> AnyView {
    view! {
        <div class="notices" aria-live="assertive">
            {move || studio.notice.with(|text| (!text.is_empty()).then(|| view! { <div class="float notice"><p>{sentence(text)}</p></div> }))}
        </div>
    }
    .into_any()
}

fn breadcrumbs(studio: Studio) -> AnyView {
    let names = move || {
        let editor = studio.editor.read();
        let tasks = editor
            .trail_workflows()
            .zip(editor.trail())
            .map(|(outer, &task)| editor.document().workflows[outer].tasks[task].title());
        [editor.document().title()].into_iter().chain(tasks).map(String::from).collect::<Vec<_>>()
    };
    keyed(names, move |mut names| {
        let Some(current) = names.pop().filter(|_| !names.is_empty()) else { return nothing() };
        let crumbs = names.into_iter().enumerate().map(|(depth, name)| {
            let leave = move || {
                studio.editor.update(|editor| editor.open(editor.trail()[..depth].to_vec()));
                focus();
            };
            view! { {button(name, "soft", leave)} <span class="soft" aria-hidden="true">"›"</span> }
        });
        view! { <nav class="float trail" aria-label="Subprocesses">{crumbs.any_list()} <b aria-current="location">{current}</b></nav> }.into_any()
    })
}
