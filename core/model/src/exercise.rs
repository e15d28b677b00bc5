//! What makes a document an exercise. Its net is the one that students start from.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{Document, is_default, sorted};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Exercise {
    /// Whose copy this is.
    pub edition: Edition,
    /// For a lesson of the built-in course, the name that progress is kept under.
    #[serde(skip_serializing_if = "is_default")]
    pub lesson: String,
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub hints: Vec<String>,
    /// Each `[kind, terms]`. The manual lists the kinds.
    pub goals: Vec<(String, String)>,
    /// The ids of nodes in the main workflow that students cannot change, nor the arcs between them.
    #[serde(skip_serializing_if = "is_default")]
    pub locked: Vec<String>,
    /// What students must do without: `verdict`, `repairs` or `analyses`.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub student: String,
    /// For each goal, what the student gave besides the net.
    #[serde(skip_serializing_if = "is_default")]
    pub answers: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Edition {
    #[default]
    Lecturer,
    /// A student's, with all that it takes to mark it.
    SelfMarking,
    /// A student's, without the answers.
    Sealed,
}

impl Exercise {
    /// Whether a goal is about deadlines, so that durations and cases are given.
    pub fn is_timed(&self) -> bool {
        self.goals.iter().any(|goal| goal.0 == "staff")
    }
}

/// What an exercise can hide.
pub mod aids {
    pub const VERDICT: &str = "verdict";
    pub const REPAIRS: &str = "repairs";
    pub const ANALYSES: &str = "analyses";
}

impl Document {
    /// The exercise, if this is a student's copy.
    pub fn assignment(&self) -> Option<&Exercise> {
        self.exercise.as_ref().filter(|exercise| exercise.edition != Edition::Lecturer)
    }

    pub fn hides(&self, aid: &str) -> bool {
        self.assignment().is_some_and(|exercise| exercise.hidden.iter().any(|hidden| hidden == aid))
    }

    /// Whether a later version has the same cases, and the same work in each task that takes time.
    pub fn is_timed_like(&self, later: &Self) -> bool {
        let is_kept = |old: &crate::Task| {
            let is_it = |new: &crate::Task| {
                (&old.name, old.duration, &old.role, old.share, &old.needs, &old.subprocess)
                    == (&new.name, new.duration, &new.role, new.share, &new.needs, &new.subprocess)
            };
            old.duration.is_none() || later.workflows.iter().flat_map(|workflow| &workflow.tasks).any(is_it)
        };
        (self.deadline, &self.cases) == (later.deadline, &later.cases)
            && self.workflows.iter().flat_map(|workflow| &workflow.tasks).all(is_kept)
    }

    /// All but the layout of these nodes and the arcs between them, in a form to compare.
    pub fn fixed_part(&self, locked: &[String]) -> Vec<String> {
        let (main, ids) = (&self.workflows[0], FxHashSet::from_iter(locked.iter().map(String::as_str)));
        let places = main.places.iter().filter(|place| ids.contains(&*place.id));
        let tasks = main.tasks.iter().filter(|task| ids.contains(&*task.id)).map(|task| {
            // A plain side behaves as AND does, and the editor marks it so when it gets a second arc.
            let kinds = [
                (task.join as u8).max(1),
                (task.split as u8).max(1),
                task.silent.into(),
                task.trigger.map_or(0, |trigger| 1 + trigger as u8),
            ];
            let [role, inner] =
                [&task.role, &task.subprocess].map(|text| text.as_deref().unwrap_or_default());
            format!("{}\0{}\0{}\0{role}\0{inner}", task.id, task.name, u32::from_be_bytes(kinds))
        });
        let arcs = main.arcs.iter().filter(|arc| ids.contains(&*arc.from) && ids.contains(&*arc.to));
        sorted(
            (places.map(|place| format!("{}\0{}\0{}", place.id, place.name, place.tokens)).chain(tasks))
                .chain(
                    arcs.map(|arc| format!("{}\0{}\0{}\0{}", arc.from, arc.to, arc.kind as u32, arc.weight)),
                ),
        )
    }
}
