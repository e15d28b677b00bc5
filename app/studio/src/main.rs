//! The page. Views here are thin: what they show and do is decided in `core/`.

mod acts;
mod analyse;
mod browser;
mod canvas;
mod dialogs;
mod documents;
mod header;
mod icons;
mod keys;
mod model;
mod panels;
mod state;
mod verdict;
mod widgets;
mod worker;

use leptos::prelude::*;

use netloom_protocol::Slot;
use state::{Mode, Studio};

fn main() {
    mount_to_body(|| {
        browser::announce_crashes();
        browser::restore_theme();
        let studio = Studio::new();
        documents::start(studio);
        keys::listen(studio);
        browser::listen("fullscreenchange", move |_: &web_sys::Event| {
            if document().fullscreen_element().is_none() {
                acts::leave_stage(studio);
            }
        });
        move || studio.ready.get().then(|| untrack(|| page(studio)))
    });
}

fn page(studio: Studio) -> AnyView {
    verdict::follow(studio);
    panels::follow(studio);
    analyse::follow(studio);
    let by_mode = move |build: fn(Studio, Mode) -> AnyView| {
        widgets::keyed(move || studio.mode.get(), move |mode| build(studio, mode))
    };
    let overlays = by_mode(
        |studio, mode| if mode == Mode::Model { model::overlays(studio) } else { widgets::nothing() },
    );
    let panel = by_mode(|studio, mode| match mode {
        Mode::Model => model::panel(studio),
        Mode::Analyse => analyse::panel(studio),
        _ => vec![panels::slot(studio, Slot::Panel, "stack"), verdict::if_wanted(studio)].into_any(),
    });
    let class = move || match studio.mode.get() {
        Mode::Model if studio.browsing.get() => "mode modelling browsing",
        Mode::Model => "mode modelling",
        _ => "mode playing",
    };
    view! {
        <div class=move || ["studio", "studio presenting", "studio embedded"][studio.stage.get() as usize]>
            {header::view(studio)}
            {documents::banner(studio)}
            <main>
                <div class=class id="mode" role="tabpanel" aria-label=move || studio.mode.get().name()>
                    <div class="shelf" role="region" aria-label="Repository">{panels::slot(studio, Slot::Shelf, "stack")}</div>
                    <div class="table">
                        <div class="stage">
                            {vec![canvas::view(studio), overlays, panels::prompt(studio), panels::slot(studio, Slot::Controls, ""), canvas::surroundings(studio)]}
                        </div>
                        {vec![analyse::board(studio), panels::slot(studio, Slot::Board, "panes")]}
                    </div>
                    <div class="panel stack" role="region" aria-label="Details" tabindex="0">{vec![panels::slot(studio, Slot::Lesson, "stack lesson"), panel]}</div>
                </div>
            </main>
            {dialogs::view(studio)}
        </div>
    }
    .into_any()
}
