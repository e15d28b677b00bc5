//! Activities, as a repository holds them and as a document carries those that it uses.

use serde::{Deserialize, Serialize};

use crate::{Amount, Document, Task, UniqueIds, is_default};

/// The id of a repository's main workflow, which is empty and tells it from a document to draw in.
pub const REPOSITORY: &str = "netloom-repository";
const CASE_LIST: &str = "netloom case list";

/// A kind of work that tasks can stand for. Its name is unique in its document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Activity {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub category: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub inputs: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub outputs: Vec<String>,
    /// The roles that are able to do it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub roles: Vec<String>,
    /// `[shortest, longest]`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: Option<(Amount, Amount)>,
    /// For a complex activity, the id of its workflow.
    #[serde(default, skip_serializing_if = "is_default")]
    pub workflow: Option<String>,
    /// A person does it, and fills in its outputs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub human: bool,
    /// Its implementation, in Rhai.
    #[serde(default, skip_serializing_if = "is_default")]
    pub code: String,
    /// The code's settings, each `[name, value]`. A value is JSON, or else plain text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<(String, String)>,
    /// The name of the data set beside which it must run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dataset: Option<String>,
}

/// Data that one site holds, and that agents travel to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Dataset {
    pub name: String,
    pub site: String,
    /// JSON.
    #[serde(default, skip_serializing_if = "is_default")]
    pub content: String,
}

impl Task {
    /// The field of the case's data that stands for an input or output of the task's activity.
    pub fn field<'a>(&'a self, port: &'a str) -> &'a str {
        self.fields.iter().find(|pair| pair.0 == port).map_or(port, |pair| &pair.1)
    }
}

impl Document {
    pub fn activity(&self, name: &str) -> Option<&Activity> {
        self.activities.iter().find(|activity| activity.name == name)
    }

    /// Adds another document's activity with its data set. Where either name is taken, what is here stays.
    pub fn adopt_activity(&mut self, activity: &Activity, from: &Self) {
        if self.activity(&activity.name).is_none() {
            let is_its = |dataset: &&Dataset| Some(&dataset.name) == activity.dataset.as_ref();
            let dataset =
                from.datasets.iter().find(is_its).filter(|_| !self.datasets.iter().any(|own| is_its(&own)));
            self.datasets.extend(dataset.cloned());
            self.activities.push(activity.clone());
        }
    }

    /// Removes those of these workflows and activities that nothing uses any more, and in turn what only they used.
    /// The main workflow stays, and so does the one with the id `kept`.
    pub fn drop_unused(&mut self, mut workflows: Vec<String>, mut activities: Vec<String>, kept: &str) {
        while !(workflows.is_empty() && activities.is_empty()) {
            let mut tasks = self.workflows.iter().flat_map(|workflow| &workflow.tasks);
            if let Some(name) = activities.pop() {
                let position = self.activities.iter().position(|activity| activity.name == name);
                if let Some(position) =
                    position.filter(|_| !tasks.any(|task| task.activity.as_ref() == Some(&name)))
                {
                    let gone = self.activities.remove(position);
                    workflows.extend(gone.workflow);
                    if self.activities.iter().all(|activity| activity.dataset != gone.dataset) {
                        self.datasets.retain(|dataset| Some(&dataset.name) != gone.dataset.as_ref());
                    }
                }
            } else if let id @ Some(_) = workflows.pop() {
                let used = tasks.any(|task| task.subprocess == id)
                    || self.activities.iter().any(|activity| activity.workflow == id);
                let index = id.filter(|id| !used && id != kept).and_then(|id| self.workflow_index(&id));
                for task in index
                    .filter(|&index| index > 0)
                    .into_iter()
                    .flat_map(|index| self.workflows.remove(index).tasks)
                {
                    workflows.extend(task.subprocess);
                    activities.extend(task.activity);
                }
            }
        }
    }

    /// Ids for new workflows: none that a workflow has, or that a task waits for.
    pub fn workflow_ids(&self) -> UniqueIds {
        let mut ids = UniqueIds::default();
        let called = self
            .workflows
            .iter()
            .flat_map(|workflow| &workflow.tasks)
            .filter_map(|task| task.subprocess.as_ref());
        for id in self.workflows.iter().map(|workflow| &workflow.id).chain(called) {
            if !ids.is_taken(id) {
                ids.claim(id);
            }
        }
        ids
    }

    pub fn is_repository(&self) -> bool {
        self.workflows[0].id == REPOSITORY
    }

    /// Wraps a case list, so that it reaches the page as any opened file does.
    pub fn carrying(cases: &str) -> Self {
        Self {
            description: cases.into(),
            ..Self::new("", crate::Workflow { id: CASE_LIST.into(), ..Default::default() })
        }
    }

    pub fn carried(&self) -> Option<&str> {
        (self.workflows[0].id == CASE_LIST).then_some(&self.description)
    }
}
