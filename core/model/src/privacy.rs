//! The parts of a document that are not the model, and that its author may not mean to pass on.

use crate::{Arrivals, Document, Edition, count, list_up_to};

impl Document {
    /// Names the private data, as in "2 cases and the activities' parameter values". `None` if there is none.
    pub fn describe_private_data(&self) -> Option<String> {
        let mut tasks = self.workflows.iter().flat_map(|workflow| &workflow.tasks);
        let has_parameters = self.activities.iter().any(|activity| !activity.parameters.is_empty())
            || tasks.any(|task| !task.arguments.is_empty());
        let dataset_count = self.datasets.iter().filter(|dataset| !dataset.content.is_empty()).count();
        let counted = |number: usize, noun: &str| (number > 0).then(|| count(number as u64, noun));
        let exercise = self.exercise.as_ref().map(|exercise| match exercise.edition {
            Edition::Sealed if exercise.answers.is_empty() => "the exercise's text",
            Edition::Sealed => "the exercise with your answers",
            _ => "the exercise with its answers",
        });
        let parts = [
            counted(self.cases.len(), "case"),
            (!self.input.is_empty() || !self.study.inputs.is_empty()).then(|| "the cases' input data".into()),
            counted(dataset_count, "data set"),
            has_parameters.then(|| "the activities' parameter values".into()),
            counted(self.runs.len(), "saved run"),
            exercise.map(String::from),
        ];
        Some(list_up_to(parts.len(), parts.into_iter().flatten())).filter(|text| !text.is_empty())
    }

    /// Returns the model alone. Code that reads a removed parameter or data set fails by name.
    pub fn without_private_data(mut self) -> Self {
        self.cases.clear();
        self.origin.clear();
        self.input.clear();
        self.study.inputs.clear();
        if self.study.arrivals == Arrivals::Listed {
            self.study.arrivals = Arrivals::default();
        }
        self.datasets.iter_mut().for_each(|dataset| dataset.content.clear());
        self.activities.iter_mut().for_each(|activity| activity.parameters.clear());
        self.workflows
            .iter_mut()
            .flat_map(|workflow| &mut workflow.tasks)
            .for_each(|task| task.arguments.clear());
        self.runs.clear();
        self.exercise = None;
        self
    }
}
