//! The list of lessons, and the gallery.

use std::sync::LazyLock;

use maud::{Markup, html};
use netloom_formats::native;
use netloom_lessons::course::{LESSONS, MISTAKES, mistake};
use netloom_model::Document;
use netloom_protocol::{Door, Effect, Mode};

use super::{Action, title};
use crate::desk::{Desk, EXAMPLES};
use crate::widgets::{button, code, picture};

pub fn has_passed(desk: &Desk, lesson: &str) -> bool {
    desk.situation.progress.split(' ').any(|passed| passed == lesson)
}

pub fn open(desk: &mut Desk, action: &Action) {
    let text = match *action {
        Action::Lesson(index) => LESSONS.get(index).map(|lesson| native::write(&lesson.document())),
        Action::Mistake(index) => mistake(index).as_ref().map(native::write),
        Action::Example(index) => EXAMPLES.get(index).map(|&text| text.into()),
        _ => None,
    };
    desk.switch_to(Mode::Model);
    desk.effects.extend(text.map(Effect::Open));
}

pub fn course(desk: &Desk) -> Markup {
    html! {
        (title("A short course"))
        p.soft { "Each lesson takes a few minutes, and marks itself. This browser remembers those that you have passed." }
        ol.steps.lessons {
            @for (index, lesson) in LESSONS.iter().enumerate() {
                li { button.plain data-do=(code(Action::Lesson(index))) {
                    span.number { (index + 1) } span.grow { (lesson.title) }
                    @if has_passed(desk, lesson.id) { span.tag.good { "passed" } }
                } }
            }
        }
        div { (button("Open the gallery", "", Action::Enter(Door::Gallery))) }
    }
}

fn card(document: &Document, action: Action) -> Markup {
    html! {
        button.card data-do=(code(action)) {
            @if let Ok(scene) = netloom_lessons::picture(document, None) { span aria-hidden="true" { (picture(&scene, "")) } }
            b { (document.title()) }
            small.soft { (document.description.split_inclusive(". ").next().unwrap_or_default()) }
        }
    }
}

pub fn gallery() -> Markup {
    static GALLERY: LazyLock<Markup> = LazyLock::new(|| {
        html! {
            (title("Gallery"))
            h3 { "Examples" }
            .gallery { @for (index, text) in EXAMPLES.iter().enumerate() { @if let Ok(document) = native::read(text) { (card(&document, Action::Example(index))) } } }
            h3 { "Classic mistakes" }
            .gallery { @for index in 0..MISTAKES.len() { @if let Some(document) = mistake(index) { (card(&document, Action::Mistake(index))) } } }
        }
    });
    GALLERY.clone()
}
