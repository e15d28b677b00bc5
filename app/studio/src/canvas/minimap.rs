//! The whole workflow in small, while the view does not hold all of it.

use leptos::prelude::*;
use netloom_diagram::{Rect, Vector, Viewport, svg};
use web_sys::PointerEvent;

use crate::state::{Studio, Timer};

const SIZE: Vector = Vector::new(180.0, 110.0);
/// It catches up once edits pause, so that it costs them nothing.
const DELAY: u32 = 300;

pub fn view(studio: Studio) -> AnyView {
    let (camera, timer, bounds) = (studio.camera, Timer::new(), RwSignal::new(None::<Rect>));
    Effect::new(move || {
        let _ = (studio.revision.get(), studio.trail.get());
        timer.set(DELAY, move || {
            bounds
                .set(studio.editor.with_untracked(|editor| editor.drawing().bounds(editor.workflow(), false)))
        });
    });
    let seen = move || camera.viewport.get().showing(Rect::between(Vector::default(), camera.size.get()));
    let needed = Memo::new(move |_| bounds.get().is_some_and(|bounds| !seen().encloses(bounds.grown(-60.0))));
    let lens = move || {
        Viewport::fitting(
            bounds.get().unwrap_or_default(),
            Rect::between(Vector::default(), SIZE).grown(-4.0),
        )
    };
    let picture = move || {
        let (lens, editor) = (needed.get().then(lens)?, studio.editor.read_untracked());
        let shapes = editor.drawing().thumbnail(editor.workflow(), lens.zoom);
        Some(format!(
            r#"<g transform="translate({} {}) scale({})">{}</g>"#,
            lens.shift.x,
            lens.shift.y,
            lens.zoom,
            svg::markup(&shapes, None)
        ))
    };
    let frame = move || {
        let (corner, size) =
            needed.get().then(|| (lens().to_screen(seen().min), seen().size() * lens().zoom))?;
        Some(format!(
            "transform:translate({}px,{}px);width:{}px;height:{}px",
            corner.x as i32,
            corner.y as i32,
            size.x as i32 + 3,
            size.y as i32 + 3
        ))
    };
    let steer = move |event: PointerEvent| {
        if event.buttons() == 1 {
            let target =
                untrack(lens).to_drawing(Vector::new(event.offset_x().into(), event.offset_y().into()));
            camera.change(|viewport| viewport.placing(target, camera.screen().centre()));
        }
    };
    view! {
        <div class="float minimap" aria-hidden="true" hidden=move || !needed.get() on:pointerdown=steer on:pointermove=steer>
            <svg inner_html=move || picture().unwrap_or_default()></svg>
            <div class="seen pinned" style=frame></div>
        </div>
    }
    .into_any()
}
