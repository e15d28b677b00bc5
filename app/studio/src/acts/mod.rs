//! Everything that a key, a button or the palette can do.

mod table;

use leptos::prelude::*;
use netloom_editor::{Action, Command, Next, Piece, Tool};
use netloom_formats::native;
use netloom_model::ArcKind;
use netloom_protocol::{Cue, Door, Format, Move, Question};

use crate::dialogs::Dialog;
use crate::state::{Mode, Stage, Studio, blank_document};
use crate::{browser, canvas, documents, model, panels, verdict};
pub use table::{GROUPS, entries, entry_for};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    Edit(Action),
    /// Starts an arc at the selected node, or else takes up the tool.
    Arc(ArcKind),
    /// Confirms what is under way, or else renames.
    Enter,
    Rename,
    /// The selection, or everything if that is less than two nodes.
    Tidy,
    Copy,
    Paste,
    Play(Move),
    Mode(Mode),
    ZoomIn,
    ZoomOut,
    Fit,
    Theme,
    /// Goes to the repository, or leaves it.
    Browse,
    Palette,
    Find,
    Shortcuts,
    New,
    Open,
    Recent,
    Example(usize),
    Save(Format),
    SavePng,
    Visit(Door),
    /// Begins or ends a presentation.
    Present,
    ShowVerdict,
}

pub fn leave_stage(studio: Studio) {
    if studio.stage.get_untracked() == Stage::Presenting {
        studio.stage.set(Stage::Studio);
        document().fullscreen_element().inspect(|_| document().exit_fullscreen());
    }
}

impl Act {
    pub fn perform(self, studio: Studio) {
        let show = |dialog| studio.dialog.set(Some(dialog));
        match self {
            Self::Edit(action) => edit(studio, action),
            Self::Arc(kind) => {
                let from_node =
                    studio.editor.read_untracked().only_selected().is_some_and(|part| part.node().is_some());
                edit(
                    studio,
                    if from_node { Action::Connect(kind) } else { Action::Use(Tool::Connect(kind)) },
                );
            }
            Self::Enter if studio.editor.read_untracked().awaits_confirmation() => {
                edit(studio, Action::Confirm)
            }
            Self::Enter | Self::Rename => model::begin_renaming(studio),
            Self::Tidy => tidy(studio),
            Self::Copy => documents::copy_selection(studio),
            Self::Paste => documents::paste_from_clipboard(studio),
            Self::Play(step) => {
                let pointed = studio.editor.read_untracked().cursor().and_then(|part| part.node());
                panels::cue(studio, Cue::Move(step, pointed));
            }
            Self::Browse => {
                studio.browsing.update(|browsing| *browsing ^= true);
                if !browser::matches("(pointer: coarse)") {
                    request_animation_frame(|| browser::focus(".shelf input"));
                }
            }
            Self::Mode(mode) => {
                studio.editor.update(|editor| {
                    editor.set_tool(Tool::Select);
                    if mode != Mode::Model {
                        editor.select([]);
                    }
                });
                studio.judge.trying.set(None);
                studio.mode.set(mode);
                browser::element(".panel").inspect(|panel| panel.set_scroll_top(0));
            }
            Self::ZoomIn => studio.camera.zoom_by(1.25),
            Self::ZoomOut => studio.camera.zoom_by(0.8),
            Self::Fit => canvas::fit(studio),
            Self::Theme => browser::switch_theme(),
            Self::Palette => show(Dialog::Palette { commands: true }),
            Self::Find => show(Dialog::Palette { commands: false }),
            Self::Shortcuts => show(Dialog::Shortcuts),
            Self::New => {
                studio.mode.set(Mode::Model);
                documents::open_untouched(studio, blank_document());
                canvas::focus();
            }
            Self::Open => documents::pick_file(studio),
            Self::Recent => show(Dialog::Recent),
            Self::Example(index) => panels::cue(studio, Cue::Example(index)),
            Self::Save(format) => documents::exporting::save(studio, format),
            Self::SavePng => documents::exporting::save_png(studio),
            Self::Visit(door) => panels::cue(studio, Cue::Enter(door)),
            Self::Present if studio.stage.get_untracked() == Stage::Presenting => leave_stage(studio),
            Self::Present => {
                Self::Mode(Mode::Play).perform(studio);
                studio.stage.set(Stage::Presenting);
                browser::fill_screen();
                canvas::focus();
            }
            Self::ShowVerdict => verdict::show(studio),
        }
    }

    /// For an act that is a switch, whether it is on.
    pub fn is_on(self, studio: Studio) -> Option<bool> {
        let Self::Edit(Action::Use(tool)) = self else { return None };
        Some(studio.editor.read().tool() == tool)
    }

    pub fn is_possible(self, studio: Studio) -> bool {
        match self {
            Self::Edit(Action::Undo) => studio.editor.read().can_undo(),
            Self::Edit(Action::Redo) => studio.editor.read().can_redo(),

            _ => true,
        }
    }
}

fn tidy(studio: Studio) {
    canvas::focus();
    let (editor, revision) = (studio.editor.read_untracked(), studio.revision.get_untracked());
    let (index, workflow, selected) = (editor.workflow_index(), editor.workflow(), editor.selected_nodes());
    let (whole, trail) = (selected.len() < 2, editor.trail().to_vec());
    let ids = if whole { workflow.nodes().collect() } else { selected }
        .into_iter()
        .map(|node| workflow.id_of(node).into());
    studio.ask_for_text(Question::Tidy(ids.collect()), index, "This cannot be tidied", move |tidied| {
        let unchanged = studio.revision.get_untracked() == revision && studio.trail.get_untracked() == trail;
        if let Some(mut document) = native::read(&tidied.text).ok().filter(|_| unchanged) {
            studio.run(Command::Arrange(Box::new(document.workflows.swap_remove(index))));
            canvas::glide(studio);
            if whole {
                canvas::fit(studio);
            }
        }
    });
}

fn edit(studio: Studio, action: Action) {
    canvas::focus();
    let (before, tool) = studio.editor.with_untracked(|editor| (editor.revision(), editor.tool()));
    if !studio.edit(|editor| editor.perform(action, studio.camera.middle())) {
        return;
    }
    if studio.editor.read_untracked().revision() != before {
        canvas::glide(studio);
    }
    match action {
        Action::Use(_)
        | Action::SelectAll
        | Action::Cancel
        | Action::OpenSubprocess
        | Action::CloseSubprocess => {}
        _ => canvas::reveal(studio),
    }
    match (action, tool) {
        (Action::Append(Next::Task), _) => model::offer_renaming(studio),
        (Action::Add(piece), _) | (Action::Confirm, Tool::Add(piece)) if piece != Piece::Place => {
            model::offer_renaming(studio)
        }
        _ => {}
    }
}
