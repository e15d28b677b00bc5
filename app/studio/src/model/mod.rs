//! The Model mode: the toolbar, the pad, renaming in place, and the inspector.

mod inspector;
mod pad;
mod rename;

use leptos::prelude::*;
use netloom_editor::{Action, Next, Piece, Tool};
use netloom_model::ArcKind;
use netloom_protocol::{Cue, Slot};

use crate::acts::Act;
use crate::state::{Studio, Version};
use crate::widgets::{button, icon_button, keyed, nothing};
use crate::{icons, panels, verdict};
pub use rename::{begin_renaming, offer_renaming};

pub fn overlays(studio: Studio) -> AnyView {
    let tool = |icon, tool| icon_button(studio, icon, Act::Edit(Action::Use(tool)));
    let edit = |icon, action| icon_button(studio, icon, Act::Edit(action));
    let hint = keyed(
        move || {
            studio.editor.with(|editor| {
                (editor.hint(), editor.workflow().node_count() + editor.workflow().notes.len() == 0)
            })
        },
        move |state| {
            match state {
            ("", true) => view! {
                <div class="float welcome">
                    <h2>"An empty workflow"</h2>
                    <p class="soft">"Start drawing, or drop a PNML, BPMN or XPDL file here."</p>
                    {button("Add the first task", "main", move || Act::Edit(Action::Append(Next::Task)).perform(studio))}
                </div>
            }
            .into_any(),
            ("", false) => nothing(),
            (hint, _) => view! { <div class="float hint">{hint}</div> }.into_any(),
        }
        },
    );
    view! {
        {pad::view(studio)}
        {rename::view(studio)}
        <div aria-live="polite">{hint}</div>
        <div class="float tools" role="group" aria-label="Tools">
            {vec![tool(icons::SELECT, Tool::Select), tool(icons::LASSO, Tool::Lasso)]}
            <hr />
            {vec![
                tool(icons::PLACE, Tool::Add(Piece::Place)),
                tool(icons::TASK, Tool::Add(Piece::Task)),
                tool(icons::CHOICE_TASK, Tool::Add(Piece::Choice)),
                tool(icons::SUBPROCESS, Tool::Add(Piece::Subprocess)),
                tool(icons::ARC, Tool::Connect(ArcKind::Normal)),
                tool(icons::NOTE, Tool::Add(Piece::Note)),
            ]}
        </div>
        <div class="float history">
            {vec![edit(icons::UNDO, Action::Undo), edit(icons::REDO, Action::Redo)]}
            <hr />
            {vec![icon_button(studio, icons::TIDY, Act::Tidy), icon_button(studio, icons::SEARCH, Act::Palette)]}
            <span class="browse">{icon_button(studio, icons::SHELF, Act::Browse)}</span>
        </div>
    }
    .into_any()
}

pub fn panel(studio: Studio) -> AnyView {
    vec![
        inspector::selection(studio),
        panels::slot(studio, Slot::Panel, "stack data"),
        inspector::actions(studio),
        verdict::panel(studio),
        inspector::document(studio),
    ]
    .into_any()
}

/// Adds a task for an activity: after the selection, in the selected arc, or else in the middle of the view.
pub fn add_activity(studio: Studio, name: String) {
    let (before, follows) =
        (studio.revision.get_untracked(), !studio.editor.read_untracked().selected_nodes().is_empty());
    Act::Edit(if follows { Action::Append(Next::Task) } else { Action::Add(Piece::Task) }).perform(studio);
    assign_new(studio, name, before);
}

/// If the document has changed since `before`, the task that it gained stands for the activity.
pub fn assign_new(studio: Studio, name: String, before: Version) {
    studio.renaming.set(None);
    studio.browsing.set(false);
    if studio.revision.get_untracked() != before {
        panels::cue(studio, Cue::Assign(name, true));
    }
}
