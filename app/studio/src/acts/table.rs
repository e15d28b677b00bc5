//! The name and keys of each act. Buttons, the palette and the sheet of shortcuts all read this.

use netloom_editor::Direction::{Down, Left, Right, Up};
use netloom_editor::{Action, Alignment, Next, Pattern, Piece, Tool};
use netloom_model::ArcKind;
use netloom_protocol::{Door, Format, Move};

use super::Act::{self, Edit, Play};

use crate::state::Mode;

pub struct Entry {
    pub label: &'static str,
    /// Alternatives, with spaces between. `Mod` is Control, or Command on a Mac.
    keys: &'static str,
    pub act: Act,
}

impl Entry {
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.keys.split_whitespace()
    }
}

const fn entry(label: &'static str, keys: &'static str, act: Act) -> Entry {
    Entry { label, keys, act }
}

/// Each with its heading, and the mode that it belongs to if only to one.
pub const GROUPS: [(&str, Option<Mode>, &[Entry]); 7] = [
    ("Draw", Some(Mode::Model), DRAW),
    ("Tools", Some(Mode::Model), TOOLS),
    ("Edit", Some(Mode::Model), EDIT),
    ("Arrange", Some(Mode::Model), ARRANGE),
    ("Select", Some(Mode::Model), SELECT),
    ("Play", Some(Mode::Play), PLAY),
    ("Anywhere", None, ANYWHERE),
];

const DRAW: &[Entry] = &[
    entry("Next task", "N", Edit(Action::Append(Next::Task))),
    entry("Add a choice", "C", Edit(Action::Append(Next::Choice))),
    entry("Add a parallel branch", "F", Edit(Action::Append(Next::Parallel))),
    entry("Next place", "Shift+N", Edit(Action::Append(Next::Place))),
    entry("Draw an arc", "A", Act::Arc(ArcKind::Normal)),
    entry("Draw a read arc", "R", Act::Arc(ArcKind::Read)),
    entry("Draw an inhibitor arc", "I", Act::Arc(ArcKind::Inhibitor)),
    entry("Add a token, or weight", ".", Edit(Action::Count(1))),
    entry("Take a token, or weight", ",", Edit(Action::Count(-1))),
    entry("Sequence pattern", "", Edit(Action::Pattern(Pattern::Sequence))),
    entry("Choice pattern", "", Edit(Action::Pattern(Pattern::Choice))),
    entry("Parallel pattern", "", Edit(Action::Pattern(Pattern::Parallel))),
    entry("Iteration pattern", "", Edit(Action::Pattern(Pattern::Iteration))),
];

const TOOLS: &[Entry] = &[
    entry("Select and move", "V", Edit(Action::Use(Tool::Select))),
    entry("Select several", "L", Edit(Action::Use(Tool::Lasso))),
    entry("Place", "P", Edit(Action::Use(Tool::Add(Piece::Place)))),
    entry("Task", "T", Edit(Action::Use(Tool::Add(Piece::Task)))),
    entry("XOR-split", "X", Edit(Action::Use(Tool::Add(Piece::Choice)))),
    entry("Subprocess", "S", Edit(Action::Use(Tool::Add(Piece::Subprocess)))),
    entry("Note", "O", Edit(Action::Use(Tool::Add(Piece::Note)))),
    entry("Activity repository", "/", Act::Browse),
    entry("Arc", "", Edit(Action::Use(Tool::Connect(ArcKind::Normal)))),
];

const EDIT: &[Entry] = &[
    entry("Undo", "Mod+Z", Edit(Action::Undo)),
    entry("Redo", "Mod+Shift+Z Mod+Y", Edit(Action::Redo)),
    entry("Confirm, or rename", "Enter", Act::Enter),
    entry("Rename", "F2", Act::Rename),
    entry("Delete", "Delete Backspace", Edit(Action::Delete { heal: true })),
    entry("Delete and leave the gap", "Shift+Delete Shift+Backspace", Edit(Action::Delete { heal: false })),
    entry("Copy", "Mod+C", Act::Copy),
    entry("Paste", "Mod+V", Act::Paste),
    entry("Duplicate", "Mod+D", Edit(Action::Duplicate)),
    entry("Reverse the arc", "", Edit(Action::Reverse)),
    entry("Extract a subprocess", "Mod+G", Edit(Action::Extract)),
    entry("Inline the subprocess", "Mod+Shift+G", Edit(Action::Inline)),
    entry("Open the subprocess", "Shift+Enter", Edit(Action::OpenSubprocess)),
];

const ARRANGE: &[Entry] = &[
    entry("Tidy the layout", "Shift+T", Act::Tidy),
    entry("Align in a row", "", Edit(Action::Align(Alignment::Row))),
    entry("Align in a column", "", Edit(Action::Align(Alignment::Column))),
    entry("Distribute across", "", Edit(Action::Align(Alignment::SpreadAcross))),
    entry("Distribute down", "", Edit(Action::Align(Alignment::SpreadDown))),
    entry("Add a bend to the arc", "B", Edit(Action::AddBend)),
    entry("Straighten the arc, or reset the label", "Shift+B", Edit(Action::Straighten)),
    entry("Move left", "Alt+ArrowLeft Mod+ArrowLeft", Edit(Action::Nudge(Left))),
    entry("Move right", "Alt+ArrowRight Mod+ArrowRight", Edit(Action::Nudge(Right))),
    entry("Move up", "Alt+ArrowUp Mod+ArrowUp", Edit(Action::Nudge(Up))),
    entry("Move down", "Alt+ArrowDown Mod+ArrowDown", Edit(Action::Nudge(Down))),
    entry("Move the label left", "Alt+Shift+ArrowLeft", Edit(Action::NudgeLabel(Left))),
    entry("Move the label right", "Alt+Shift+ArrowRight", Edit(Action::NudgeLabel(Right))),
    entry("Move the label up", "Alt+Shift+ArrowUp", Edit(Action::NudgeLabel(Up))),
    entry("Move the label down", "Alt+Shift+ArrowDown", Edit(Action::NudgeLabel(Down))),
];

const SELECT: &[Entry] = &[
    entry("Go left", "ArrowLeft", Edit(Action::Walk(Left))),
    entry("Go right", "ArrowRight", Edit(Action::Walk(Right))),
    entry("Go up", "ArrowUp", Edit(Action::Walk(Up))),
    entry("Go down", "ArrowDown", Edit(Action::Walk(Down))),
    entry("Also select to the left", "Shift+ArrowLeft", Edit(Action::Extend(Left))),
    entry("Also select to the right", "Shift+ArrowRight", Edit(Action::Extend(Right))),
    entry("Also select above", "Shift+ArrowUp", Edit(Action::Extend(Up))),
    entry("Also select below", "Shift+ArrowDown", Edit(Action::Extend(Down))),
    entry("Go to the next node", "PageDown", Edit(Action::Step { forward: true })),
    entry("Go to the previous node", "PageUp", Edit(Action::Step { forward: false })),
    entry("Go through the node's arcs", "E", Edit(Action::NextArc)),
    entry("Select all", "Mod+A", Edit(Action::SelectAll)),
    entry("Cancel", "Escape", Edit(Action::Cancel)),
];

const PLAY: &[Entry] = &[
    entry("Play automatically", "Space", Play(Move::Automatic)),
    entry("Forward", "ArrowRight", Play(Move::Forward)),
    entry("Back", "ArrowLeft", Play(Move::Back)),
    entry("Reset", "Home", Play(Move::Reset)),
    entry("Point at the next node", "ArrowDown PageDown", Edit(Action::Step { forward: true })),
    entry("Point at the previous node", "ArrowUp PageUp", Edit(Action::Step { forward: false })),
    entry("Fire that task", "Enter", Play(Move::Choose)),
    entry("Step into that subprocess", "Shift+Enter", Play(Move::StepInto)),
    entry("Close the branches", "Escape", Play(Move::Dismiss)),
];

const ANYWHERE: &[Entry] = &[
    entry("Search commands and names", "Mod+K", Act::Palette),
    entry("Find by name", "Mod+F", Act::Find),
    entry("Model mode", "1", Act::Mode(Mode::Model)),
    entry("Play mode", "2", Act::Mode(Mode::Play)),
    entry("Analyse mode", "3", Act::Mode(Mode::Analyse)),
    entry("Agents mode", "4", Act::Mode(Mode::Agents)),
    entry("Schedule mode", "5", Act::Mode(Mode::Schedule)),
    entry("Simulate mode", "6", Act::Mode(Mode::Simulate)),
    entry("Show why: the verdict or its run", "W", Act::ShowVerdict),
    entry("Leave the subprocess", "U", Edit(Action::CloseSubprocess)),
    entry("Zoom in", "+ =", Act::ZoomIn),
    entry("Zoom out", "-", Act::ZoomOut),
    entry("Fit to the window", "0", Act::Fit),
    entry("New workflow", "", Act::New),
    entry("Open a file…", "Mod+O", Act::Open),
    entry("Recent documents…", "", Act::Recent),
    entry("Save as .netloom", "Mod+S", Act::Save(Format::Netloom)),
    entry("Save as PNML", "", Act::Save(Format::Pnml)),
    entry("Save as BPMN", "", Act::Save(Format::Bpmn)),
    entry("Save as XPDL", "", Act::Save(Format::Xpdl)),
    entry("Save as text", "", Act::Save(Format::Text)),
    entry("Save as DOT", "", Act::Save(Format::Dot)),
    entry("Save as sets in LaTeX", "", Act::Save(Format::Sets)),
    entry("Save as SVG", "", Act::Save(Format::Svg)),
    entry("Save as PNG", "", Act::SavePng),
    entry("Save as TikZ", "", Act::Save(Format::Tikz)),
    entry("Share a link", "", Act::Visit(Door::Share)),
    entry("Course", "", Act::Visit(Door::Course)),
    entry("Gallery", "", Act::Visit(Door::Gallery)),
    entry("Make an exercise", "", Act::Visit(Door::Exercise)),
    entry("Mark submissions", "", Act::Visit(Door::Marking)),
    entry("Present", "", Act::Present),
    entry("Switch light and dark", "", Act::Theme),
    entry("Keyboard shortcuts", "?", Act::Shortcuts),
];

/// The entries that apply in a mode. Those of Play apply in every mode but Model.
pub fn entries(mode: Mode) -> impl Iterator<Item = &'static Entry> {
    GROUPS
        .into_iter()
        .filter(move |group| group.1.is_none_or(|own| (own == Mode::Model) == (mode == Mode::Model)))
        .flat_map(|group| group.2)
        // Those two modes change the document too.
        .chain(EDIT.iter().filter(move |entry| {
            matches!((mode, entry.act), (Mode::Schedule | Mode::Simulate, Edit(Action::Undo | Action::Redo)))
        }))
}

pub fn entry_for(act: Act) -> Option<&'static Entry> {
    GROUPS.into_iter().flat_map(|group| group.2).find(|entry| entry.act == act)
}
