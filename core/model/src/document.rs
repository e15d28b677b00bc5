//! The document: workflows, and what they share.

use serde::{Deserialize, Serialize};

use crate::{
    Activity, Amount, Dataset, Exercise, Flat, Problem, Scheduling, Study, Workflow, is_default, list,
};

/// The version of the format that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 3;

/// Everything that the user made. All else is derived from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Document {
    /// The format's version.
    #[serde(rename = "netloom")]
    pub version: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    /// The main workflow comes first.
    pub workflows: Vec<Workflow>,
    /// The repository's entries that the tasks use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub activities: Vec<Activity>,
    /// What those activities read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub datasets: Vec<Dataset>,
    /// The data that a case begins with unless it is given other data: a JSON object.
    #[serde(default, skip_serializing_if = "is_default")]
    pub input: String,
    /// Roles, and whatever else tasks need.
    #[serde(default, skip_serializing_if = "is_default")]
    pub resources: Vec<Resource>,
    /// Organisational units.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<Group>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub time_unit: TimeUnit,
    /// How long after its arrival a case is due, unless it says otherwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deadline: Option<Amount>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cases: Vec<Case>,
    /// The calendar date and time of date 0, such as `2027-01-04T09:00:00`, with or without an offset. With `00:00`, dates are times of day.
    /// Without it, they are plain numbers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub origin: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scheduling: Scheduling,
    #[serde(default, skip_serializing_if = "is_default")]
    pub study: Study,
    /// Each `[name, transition ids]`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub runs: Vec<(String, Vec<String>)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exercise: Option<Exercise>,
    /// What the imported file held and this document does not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub omissions: Vec<Omission>,
}

/// A role, or anything else that a task holds while it runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Resource {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub capacity: Capacity,
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: Vec<String>,
}

/// How much there is of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Capacity {
    /// So many units, taken whole.
    Discrete(u32),
    /// 100, shared by percentage.
    Continuous,
}

impl Default for Capacity {
    fn default() -> Self {
        Self::Discrete(1)
    }
}

/// An organisational unit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub members: Vec<String>,
}

/// The unit of every time in the document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum TimeUnit {
    Seconds,
    #[default]
    Minutes,
    Hours,
    Days,
    Weeks,
    Months,
    Years,
}

impl TimeUnit {
    pub const ALL: [Self; 7] =
        [Self::Seconds, Self::Minutes, Self::Hours, Self::Days, Self::Weeks, Self::Months, Self::Years];

    /// A month is 30 days, and a year 365.
    pub fn seconds(self) -> u32 {
        [1, 60, 3600, 86_400, 604_800, 2_592_000, 31_536_000][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["s", "min", "h", "days", "weeks", "months", "years"][self as usize]
    }
}

/// One instance of the main workflow.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub arrival: Amount,
    /// A date, not a length.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deadline: Option<Amount>,
    /// The names of the tasks taken at choices.
    #[serde(default, skip_serializing_if = "is_default")]
    pub route: Vec<String>,
    /// For guards: a JSON object.
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: String,
}

/// Something in an imported file that could not be kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Omission {
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub affects: Affects,
    /// The id of the one workflow that it is about, if the others are as the file has them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub workflow: Option<String>,
}

/// What an omission means for a verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Affects {
    #[default]
    Nothing,
    /// Data, time or priorities: the verdict is about control flow alone, and says so.
    Conditions,
    /// The net may behave unlike the original, so there is no verdict until the user accepts it as drawn.
    Behaviour,
}

impl Document {
    /// A document whose main workflow is `main`.
    pub fn new(name: &str, main: Workflow) -> Self {
        Self { version: FORMAT_VERSION, name: name.into(), workflows: vec![main], ..Self::default() }
    }

    /// The name to show.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { "Untitled" } else { &self.name }
    }

    /// A copy whose main workflow is this one.
    pub fn with_main(&self, workflow: usize) -> Self {
        let mut copy = self.clone();
        copy.workflows[..=workflow].rotate_right(1);
        copy
    }

    /// Whether every node has a position.
    pub fn is_laid_out(&self) -> bool {
        self.workflows.iter().all(|workflow| workflow.nodes().all(|node| workflow.position(node).is_some()))
    }

    /// Adds a resource for each role that a task has and the document does not list.
    pub fn list_used_roles(&mut self) {
        let mut listed: rustc_hash::FxHashSet<_> =
            self.resources.iter().map(|resource| &resource.name).collect();
        let roles =
            self.workflows.iter().flat_map(|workflow| &workflow.tasks).filter_map(|task| task.role.as_ref());
        let new: Vec<_> = roles
            .filter(|role| listed.insert(role))
            .map(|name| Resource { name: name.clone(), ..Resource::default() })
            .collect();
        self.resources.extend(new);
    }

    pub fn workflow_index(&self, id: &str) -> Option<usize> {
        self.workflows.iter().position(|workflow| workflow.id == id)
    }

    /// Finds a workflow by its id or, whatever the letter case, its name.
    pub fn workflow_called(&self, name: &str) -> Result<usize, Problem> {
        let wanted = name.trim().to_lowercase();
        let by_name = || self.workflows.iter().position(|workflow| workflow.name.to_lowercase() == wanted);
        self.workflow_index(name).or_else(by_name).ok_or_else(|| {
            let known = list(self.workflows.iter().map(|workflow| format!("“{}”", workflow.title())));
            Problem::new(
                format!("There is no workflow called “{name}”."),
                format!("This document has {known}."),
            )
        })
    }

    /// The workflows, with their indices, that are neither the main one nor any task's or activity's.
    pub fn uncalled(&self) -> impl Iterator<Item = (usize, &Workflow)> {
        let tasks = self.workflows.iter().flat_map(|workflow| &workflow.tasks);
        let complex = self.activities.iter().filter_map(|activity| activity.workflow.as_ref());
        let called: rustc_hash::FxHashSet<_> =
            tasks.filter_map(|task| task.subprocess.as_ref()).chain(complex).collect();
        self.workflows.iter().enumerate().skip(1).filter(move |(_, workflow)| !called.contains(&workflow.id))
    }

    pub fn omitted(&self, affects: Affects) -> impl Iterator<Item = &str> {
        self.omissions
            .iter()
            .filter(move |omission| omission.affects == affects)
            .map(|omission| &*omission.text)
    }

    /// What the lowered workflow, or one that it uses, does otherwise than the imported file.
    pub fn lost_behaviour(&self, flat: &Flat) -> Vec<String> {
        let mut used = vec![false; self.workflows.len()];
        flat.instances.iter().for_each(|instance| used[instance.workflow] = true);
        let matters = |omission: &&Omission| {
            let own = || omission.workflow.as_ref().and_then(|id| self.workflow_index(id));
            omission.affects == Affects::Behaviour && own().is_none_or(|index| used[index])
        };
        self.omissions.iter().filter(matters).map(|omission| omission.text.clone()).collect()
    }

    /// Lets the net be judged as it stands, whatever the imported file meant. The omissions stay listed.
    pub fn accept_as_drawn(&mut self) {
        for omission in self.omissions.iter_mut().filter(|omission| omission.affects == Affects::Behaviour) {
            omission.affects = Affects::Nothing;
        }
    }
}
