//! Letting a case's data decide its choices.

use std::collections::{BTreeMap, BTreeSet};

use netloom_data::{Bench, Data, Fields, Plan, Value};
use netloom_model::{Document, Problem, quoted};
use netloom_net::TransitionId;
use netloom_script::{Mishap, Program, Remedy, Sandbox};

/// The code and the data sets that guards go by.
pub struct Guards {
    program: Program,
    sandbox: Sandbox,
    datasets: Vec<(String, Value)>,
    /// The fields that some task writes.
    output_fields: BTreeSet<String>,
}

pub struct CaseData {
    data: Data,
    /// For each output of code that could not run, the field that the code lacked.
    missing_inputs: BTreeMap<String, String>,
}

/// Why guards left a choice open.
pub struct MissingField {
    pub name: String,
    /// No task writes it, so only the case's input could have given it.
    pub is_input: bool,
}

impl CaseData {
    pub fn new(input: Fields) -> Self {
        Self { data: Data::new(input), missing_inputs: BTreeMap::new() }
    }

    fn find_root_cause(&self, field: String) -> String {
        self.missing_inputs.get(&field).cloned().unwrap_or(field)
    }
}

impl Guards {
    /// `None` if the workflow has no guard.
    pub fn new(plan: &Plan, document: &Document) -> Result<Option<Self>, Problem> {
        plan.problems.first().cloned().map_or(Ok(()), Err)?;
        if !plan.acts.iter().any(|act| act.is_guarded() || !act.branches.is_empty()) {
            return Ok(None);
        }
        let read = |set: &netloom_model::Dataset| {
            Ok((
                set.name.clone(),
                netloom_data::json(&set.content, &format!("The data set {}", quoted(&set.name)))?,
            ))
        };
        let outputs = plan.acts.iter().flat_map(|act| &act.work).flat_map(|work| &work.outputs);
        Ok(Some(Self {
            program: Program::compile(&plan.source())
                .map_err(|mishap| Problem::new(mishap.cause, "Mend the code."))?,
            sandbox: Sandbox::default(),
            datasets: document.datasets.iter().map(read).collect::<Result<_, Problem>>()?,
            output_fields: outputs.map(|(_, field)| field.clone()).collect(),
        }))
    }

    /// As [`crate::Decider::allow`]. Code runs once its task is chosen. A guard on a field that the case lacks leaves
    /// `options` as they are, and that field is returned.
    pub fn allow(
        &self,
        plan: &Plan,
        case: &mut CaseData,
        options: &mut Vec<TransitionId>,
        is_split: bool,
    ) -> Result<Option<MissingField>, Problem> {
        let result = if is_split {
            self.run_task(plan, case, options)
        } else {
            self.filter_rivals(plan, case, options)
        };
        match result {
            Ok(()) => Ok(None),
            Err(Mishap { remedy: Remedy::Field(field), .. }) => {
                let name = case.find_root_cause(field);
                Ok(Some(MissingField { is_input: !self.output_fields.contains(&name), name }))
            }
            Err(mishap) => {
                let task_name = &plan.acts[plan.locate(options[0]).0].name;
                Err(Problem::new(
                    format!("{} fails. {mishap}", quoted(task_name)),
                    "Mend it, or the case's data.",
                ))
            }
        }
    }

    fn bench(&self) -> Bench<'_> {
        Bench { sandbox: &self.sandbox, program: &self.program }
    }

    fn filter_rivals(
        &self,
        plan: &Plan,
        case: &CaseData,
        options: &mut Vec<TransitionId>,
    ) -> Result<(), Mishap> {
        let mut open_options = Vec::new();
        for &option in options.iter() {
            open_options.extend(
                plan.acts[plan.locate(option).0].is_open(&case.data, self.bench())?.then_some(option),
            );
        }
        if open_options.is_empty() {
            return Err(Mishap::new("None of the guards before it holds."));
        }
        *options = open_options;
        Ok(())
    }

    /// Runs the code of the task whose branches are `options`, and narrows them by its split's guards.
    fn run_task(
        &self,
        plan: &Plan,
        case: &mut CaseData,
        options: &mut Vec<TransitionId>,
    ) -> Result<(), Mishap> {
        let act = &plan.acts[plan.locate(options[0]).0];
        if let Some(work) = act.work.as_ref().filter(|work| work.function.is_some()) {
            let dataset = self.datasets.iter().find(|set| Some(&set.0) == work.dataset.as_ref());
            match work.run(&case.data, dataset.map_or(&Value::Null, |set| &set.1), "simulation", self.bench())
            {
                Err(Mishap { remedy: Remedy::Field(field), .. }) => {
                    let cause = case.find_root_cause(field);
                    case.missing_inputs
                        .extend(work.outputs.iter().map(|(_, output)| (output.clone(), cause.clone())));
                }
                outputs => case.data.write(&act.name, work.written(outputs?)?),
            }
        }
        *options = act.open_ways(&case.data, self.bench())?.into_iter().map(|way| options[way]).collect();
        Ok(())
    }
}
