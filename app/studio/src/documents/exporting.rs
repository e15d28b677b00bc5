//! Saving as a file. Pictures show the open workflow as it is on screen, marks included. SVG and PNG take the
//! theme too; TikZ goes on paper, and is always light.

use gloo::file::{Blob, ObjectUrl};
use leptos::prelude::*;
use leptos::task::spawn_local;
use netloom_diagram::{Scene, svg, tikz};
use netloom_model::Problem;
use netloom_protocol::{Format, Question};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};

use crate::dialogs::Dialog;
use crate::state::Studio;

use crate::{browser, canvas};

/// Browsers refuse larger canvases, Safari's being the smallest.
const MOST_PIXELS: f64 = 16_000_000.0;
const LONGEST_SIDE: f64 = 16_000.0;

fn title(studio: Studio) -> String {
    studio.editor.read_untracked().document().title().into()
}

fn scene(studio: Studio) -> Scene {
    let (marks, editor) = (untrack(|| canvas::marks(studio)), studio.editor.read_untracked());
    editor.drawing().scene(editor.workflow(), &editor.document().resources, &marks, None)
}

pub fn download(name: &str, text: &str) {
    // Without a type that they know, browsers leave the name's extension alone.
    browser::download(name, Blob::new_with_options(text, Some("application/octet-stream")));
}

pub fn save(studio: Studio, format: Format) {
    let name = format!("{}.{}", title(studio), format.extension());
    match format {
        Format::Netloom => download(&name, &studio.text()),
        Format::Svg => download(&name, &svg::file(&scene(studio), &title(studio), browser::theme())),
        Format::Tikz => download(&name, &tikz::file(&scene(studio), netloom_diagram::Theme::Light)),
        _ => export(studio, format, false),
    }
}

/// Has the worker write `format`, and then says what the file lacks.
pub fn export(studio: Studio, format: Format, include_private: bool) {
    let name = format!("{}.{}", title(studio), format.extension());
    let has_private_data = studio.editor.read_untracked().document().describe_private_data().is_some();
    let redacted_format =
        (format.is_for_other_tools() && has_private_data && !include_private).then_some(format);
    let question = Question::Export { format, include_private };
    studio.ask_for_text(question, 0, "This cannot be saved in that format", move |written| {
        download(&name, &written.text);
        if format == Format::Text {
            studio.tell(written.warnings.concat());
        } else if !written.warnings.is_empty() {
            studio.dialog.set(Some(Dialog::Saved { warnings: written.warnings, redacted_format }));
        }
    });
}

pub fn save_png(studio: Studio) {
    save_as_png(studio, format!("{}.png", title(studio)), svg::file(&scene(studio), "", browser::theme()));
}

pub fn save_as_png(studio: Studio, name: String, svg: String) {
    let refused = move || {
        studio.report(
            "This cannot be saved as PNG",
            Problem::new("The browser could not draw it.", "Save it as SVG."),
        )
    };
    spawn_local(async move {
        let finish = Closure::once_into_js(move |png: Option<web_sys::Blob>| {
            png.map_or_else(refused, |png| browser::download(&name, png.into()))
        });
        if rasterise(&svg).await.and_then(|canvas| canvas.to_blob(finish.unchecked_ref())).is_err() {
            refused();
        }
    });
}

/// At twice the size, for sharp slides.
async fn rasterise(svg: &str) -> Result<HtmlCanvasElement, JsValue> {
    let url = ObjectUrl::from(Blob::new_with_options(svg, Some("image/svg+xml")));
    let image = HtmlImageElement::new()?;
    image.set_src(&url);
    image.decode().await?;
    let size = netloom_diagram::Vector::new(image.natural_width().into(), image.natural_height().into());
    let scale = 2_f64.min((MOST_PIXELS / (size.x * size.y)).sqrt()).min(LONGEST_SIDE / size.x.max(size.y));
    let (canvas, [width, height]) = (
        browser::create::<HtmlCanvasElement>("canvas"),
        [size.x, size.y].map(|side| (side * scale).round().max(1.0)),
    );
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
    Ok(canvas)
}
