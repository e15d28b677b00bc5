//! What a case's data makes of a firing: the outputs that are written, and the ways that the guards leave open.

use netloom_data::{Act, Bench, Data, Fields, Plan, Value};
use netloom_model::{Document, Flat, Problem, quoted};
use netloom_net::TransitionId;
use netloom_script::{Mishap, Program, Remedy, Sandbox};

use crate::Player;

/// The document's code, ready to run. It has no powers.
pub(crate) struct Code {
    pub plan: Plan,
    program: Program,
    sandbox: Sandbox,
    datasets: Vec<(String, Result<Value, Problem>)>,
}

impl Code {
    pub fn new(document: &Document, flat: &Flat) -> Result<Self, Problem> {
        let plan = Plan::new(document, flat, &document.flat_ids(flat));
        let program = Program::compile(&plan.source())
            .map_err(|mishap| Problem::new(mishap.cause, "Mend the code in the Model mode."))?;
        let read = |dataset: &netloom_model::Dataset| {
            (
                dataset.name.clone(),
                netloom_data::json(&dataset.content, &format!("The data set {}", quoted(&dataset.name))),
            )
        };
        Ok(Self {
            plan,
            program,
            sandbox: Sandbox::default(),
            datasets: document.datasets.iter().map(read).collect(),
        })
    }

    fn bench(&self) -> Bench<'_> {
        Bench { sandbox: &self.sandbox, program: &self.program }
    }

    /// Whether a game that was begun with one can go on with the other. Names play no part in that.
    pub fn works_like(&self, other: &Self) -> bool {
        let essence = |act: &Act| {
            let work = act.work.clone().filter(|work| work.function.is_some() || !work.outputs.is_empty());
            (act.when.clone(), act.unless.clone(), act.branches.clone(), work)
        };
        (&self.plan.functions, &self.datasets) == (&other.plan.functions, &other.datasets)
            && self.plan.acts.iter().map(essence).eq(other.plan.acts.iter().map(essence))
    }
}

/// Whether the user must give its outputs, since no code does.
pub(crate) fn needs_form(act: &Act) -> bool {
    act.work.as_ref().is_some_and(|work| work.function.is_none() && !work.outputs.is_empty())
}

/// A guard that names a field which the case lacks leaves the choice to the user.
fn or_open<T>(result: Result<T, Mishap>, open: impl FnOnce() -> T) -> Result<T, Mishap> {
    result.or_else(|mishap| if matches!(mishap.remedy, Remedy::Field(_)) { Ok(open()) } else { Err(mishap) })
}

/// What firing an enabled act would come to.
pub(crate) enum Prospect {
    /// Its inputs, and the outputs to ask for.
    Form(Fields, Vec<String>),
    Ready {
        written: Fields,
        ways: Vec<TransitionId>,
    },
}

impl Player {
    pub fn act(&self, transition: TransitionId) -> &Act {
        &self.code.plan.acts[self.code.plan.locate(transition).0]
    }

    /// The data of the tokens that a transition would take in the current case.
    pub(crate) fn merged(&self, transition: TransitionId) -> Result<Data, Mishap> {
        Data::merge(self.coloured.binding(&self.tokens, transition, self.case))
    }

    /// A guard that fails shuts nothing, so that choosing the task tells why.
    pub(crate) fn is_shut(&self, transition: TransitionId) -> bool {
        let act = self.act(transition);
        act.is_guarded()
            && self.merged(transition).and_then(|data| act.is_open(&data, self.code.bench())) == Ok(false)
    }

    /// `answer` holds the outputs that the user gave. Any that it lacks are not written.
    pub(crate) fn prospect(
        &self,
        transition: TransitionId,
        answer: Option<&Fields>,
    ) -> Result<Prospect, Problem> {
        let (number, act, bench) =
            (self.code.plan.locate(transition).0, self.act(transition), self.code.bench());
        let work = || -> Result<_, Mishap> {
            let mut data = self.merged(transition)?;
            or_open(act.is_open(&data, bench), || true)?;
            let written = match (&act.work, answer) {
                (Some(work), None) if needs_form(act) => {
                    let inputs = work
                        .inputs
                        .iter()
                        .filter_map(|(port, field)| Some((port.clone(), data.get(field)?.clone())));
                    return Ok(Prospect::Form(
                        inputs.collect(),
                        work.outputs.iter().map(|port| port.0.clone()).collect(),
                    ));
                }
                (Some(work), Some(answer)) if needs_form(act) => work
                    .outputs
                    .iter()
                    .filter_map(|(port, field)| Some((field.clone(), answer.get(port)?.clone())))
                    .collect(),
                (Some(work), _) if work.function.is_some() && !self.without_data => {
                    let dataset =
                        self.code.datasets.iter().find(|dataset| Some(&dataset.0) == work.dataset.as_ref());
                    let dataset = dataset
                        .map_or(Ok(&Value::Null), |dataset| dataset.1.as_ref())
                        .map_err(|problem| Mishap::new(&problem.cause))?;
                    work.written(work.run(&data, dataset, &format!("play-{}", self.case), bench)?)?
                }
                _ => Fields::new(),
            };
            data.write(&act.name, written.clone());
            let ways = or_open(act.open_ways(&data, bench), || (0..act.ways.len()).collect())?;
            Ok(Prospect::Ready {
                written,
                ways: ways.into_iter().map(|way| self.code.plan.transition(number, way)).collect(),
            })
        };
        work().map_err(|mishap| {
            Problem::new(format!("{} fails. {mishap}", quoted(&act.name)), "The case cannot go on there.")
        })
    }
}
