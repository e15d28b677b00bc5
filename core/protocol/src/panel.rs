//! Between the page and the worker that keeps its panels: the page says what the user did, and is told what to show.

use netloom_model::Node;
use serde::{Deserialize, Serialize};

use crate::{Verdict, Witness};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Model,
    Play,
    /// The player stays at hand in this mode.
    Analyse,
    Agents,
    Schedule,
    Simulate,
}

impl Mode {
    pub const ALL: [Self; 6] =
        [Self::Model, Self::Play, Self::Analyse, Self::Agents, Self::Schedule, Self::Simulate];

    pub fn name(self) -> &'static str {
        ["Model", "Play", "Analyse", "Agents", "Schedule", "Simulate"][self as usize]
    }
}

/// How much of the studio is around the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    #[default]
    Studio,
    Presenting,
    /// A player within another page, which stores nothing.
    Embedded,
}

/// What a menu can open in the panels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Door {
    Share,
    Course,
    Gallery,
    Exercise,
    Marking,
}

/// A player's controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    Automatic,
    Forward,
    Back,
    Reset,
    /// The task that the keyboard points at.
    Choose,
    StepInto,
    Dismiss,
}

/// Where the user is. The document and the stored repository travel beside it, when they have changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Situation {
    /// Counts the documents that the page has sent.
    pub edition: u32,
    /// Which document is open, and how often its meaning has changed.
    pub meaning: (u32, u64),
    pub mode: Mode,
    /// The subprocess tasks that lead to the open workflow.
    pub trail: Vec<usize>,
    pub nodes: Vec<Node>,
    /// The arc, if that is all that is selected.
    pub arc: Option<usize>,
    pub verdict: Option<Verdict>,
    /// The user has asked for no motion.
    pub still: bool,
    /// Of the page, for links.
    pub address: String,
    /// In the Schedule mode, what was last [kept](Effect::Keep) in any tab.
    pub kept: String,
    /// What was last stored as [progress](Effect::Progress).
    pub progress: String,
    pub stage: Stage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cue {
    /// Only the situation has changed.
    Look,
    /// A control of a panel: its `data-do`, and its value.
    Press(String, String),
    /// With the node that was clicked, or that the keyboard points at.
    Move(Move, Option<Node>),
    /// Goes to the end of a run, given by transition ids.
    Follow(Vec<String>),
    Replay(Witness),
    /// The selected task, which has just been made or named, is to stand for this activity. With `true`, that and the
    /// last edit are one step of undo.
    Assign(String, bool),
    Example(usize),
    Enter(Door),
    /// What follows the document in the link that has just been opened.
    Arrive(String),
    /// A repository or a case list that came as a file or a link.
    Import(String),
    /// The panels' dialog was closed.
    Close,
}

/// The places in the page that the panels fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    /// To the left of the canvas.
    Shelf,
    /// To its right.
    Panel,
    /// Below it.
    Board,
    /// Floating above it.
    Controls,
    /// Beside one of its nodes.
    Prompt,
    /// Within its drawing, as SVG.
    Tokens,
    Dialog,
    /// Above the panel, in every mode.
    Lesson,
}

impl Slot {
    pub const ALL: [Self; 8] = [
        Self::Shelf,
        Self::Panel,
        Self::Board,
        Self::Controls,
        Self::Prompt,
        Self::Tokens,
        Self::Dialog,
        Self::Lesson,
    ];
}

/// Tones differ in shape as well as in colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    /// Enabled, or just passed.
    #[default]
    Active,
    Good,
    Warn,
    Bad,
    /// Dead: dashed and pale.
    Faded,
}

/// One thing that the canvas adds to its drawing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    /// The tokens that are listed replace those that are drawn.
    Playing,
    Tokens(Node, u64, Tone),
    Wanted(Node),
    Locked(Node),
    PlaceIds,
    Node(Node, Tone),
    Arc(usize, Tone),
    Callout(Node, String, Tone),
}

/// What only the page can do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    Tell(String),
    /// The document as it is to be. With `true`, that and the last edit are one step of undo.
    Edit(String, bool),
    Undo,
    /// Another document.
    Open(String),
    /// The user's repository.
    Store(String),
    /// The record of live scheduling.
    Keep(String),
    /// The lessons that have been passed, each followed by a space.
    Progress(String),
    Mode(Mode),
    LeaveStage,
    /// A file's name, and the SVG that is to be saved under it as PNG.
    Picture(String, String),
    /// A file's name, and the address of its content.
    Download(String, String),
    Copy(String),
    PickFile,
    Trail(Vec<usize>),
    /// The names of the activities on offer.
    Names(Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    /// Those of the situation that it answers. Marks and edits are good for no other.
    pub edition: u32,
    pub trail: Vec<usize>,
    /// The markup of each slot that has changed.
    pub slots: Vec<(Slot, String)>,
    pub marks: Vec<Mark>,
    /// The node that the prompt stands beside, and the prompt's height.
    pub pin: Option<(Node, u32)>,
    /// The transitions, by number, that the player has fired from the start.
    pub played: Vec<u32>,
    /// Whether the verdict's explanation belongs below the panel.
    pub explain: bool,
    pub effects: Vec<Effect>,
}
