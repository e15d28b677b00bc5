//! The report on soundness.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Sound,
    Unsound,
    #[default]
    Undecided,
    NotAWorkflowNet,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        ["Sound", "Not sound", "Undecided", "Not a workflow net"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Condition {
    Holds,
    Fails,
    #[default]
    Unknown,
}

impl Condition {
    pub fn word(self) -> &'static str {
        ["holds", "fails", "unknown"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    pub option_to_complete: Condition,
    pub proper_completion: Condition,
    pub no_dead_tasks: Condition,
}

impl Conditions {
    /// Each condition with its name and its definition.
    pub fn named(self) -> [(&'static str, &'static str, Condition); 3] {
        [
            (
                "Option to complete",
                "Whatever has happened, the end can still be reached.",
                self.option_to_complete,
            ),
            (
                "Proper completion",
                "When the end is reached, it holds the only token.",
                self.proper_completion,
            ),
            ("No dead tasks", "Each task can happen in some run.", self.no_dead_tasks),
        ]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub verdict: Verdict,
    pub headline: String,
    pub explanation: Vec<String>,
    pub conditions: Conditions,
    /// The ids of the transitions that are proven dead.
    pub dead: Vec<String>,
    /// The names of the tasks that they belong to.
    pub dead_tasks: Vec<String>,
    pub witness: Option<Witness>,
    /// Runs that show faults of other kinds.
    pub other_witnesses: Vec<Witness>,
    /// The elements at fault.
    pub highlights: Vec<Highlight>,
    /// How the verdict was reached.
    pub method: String,
    /// What the verdict does not cover.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WitnessKind {
    Stuck,
    Improper,
    Unbounded,
    /// It shows where a net misses an exercise's goal.
    Feedback,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    pub kind: WitnessKind,
    /// Transition ids.
    pub run: Vec<String>,
    /// What can then fire again and again: while tokens pile up, or in a circle with no way out.
    pub repeat: Vec<String>,
    /// For a stuck run, the number of steps after which it cannot complete. 0 means that no run can.
    pub no_return: Option<usize>,
    /// The run and its repeated part, in task names.
    pub steps: Vec<String>,
    pub highlights: Vec<Highlight>,
}

impl Witness {
    pub fn title(&self) -> &'static str {
        match self.kind {
            WitnessKind::Stuck if self.repeat.is_empty() => "Run that gets stuck",
            WitnessKind::Stuck => "Run that circles for ever",
            WitnessKind::Feedback => "Run that misses the goal",
            WitnessKind::Improper => "Run that leaves tokens behind",
            WitnessKind::Unbounded => "Run that piles up tokens",
        }
    }
}

/// A place or a task of the document, by its ids.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Element {
    pub workflow: String,
    pub id: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Highlight {
    pub element: Element,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Dead,
    /// One of a split and a join that do not match.
    Cause,
    NoReturn,
    /// A place whose token a waiting task never gets.
    Missing,
    Stuck,
    LeftOver,
    PilesUp,
    NoWayIn,
    NoWayOut,
    /// A place with neither.
    Loose,
    OffPath,
    /// A subprocess with a fault inside.
    Within,
    /// No fault: it is what a finding is about.
    Member,
}
