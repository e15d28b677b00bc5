//! Scheduling as things happen. It knows only the events that it has been told, so a log of them is its whole state.
//!
//! A choice that has not been made is taken to go the longest way without repeats, until it is made.

mod advice;
mod case;

pub use advice::{Advice, Risk};
pub use case::Case;
use std::collections::BTreeMap;
use std::rc::Rc;

use netloom_model::{Amount, Document, Problem, list, quoted};
use netloom_net::TransitionId;
use serde::{Deserialize, Serialize};

use crate::player::Guess;
use crate::process::millionths;
use crate::routes::folded;
use crate::{Fork, NEVER, Policy, Process, Time, shown};

/// Something that has happened. With nothing but a date, time has passed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Event {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Amount>,
    /// The name of a case that arrives.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrive: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<Amount>,
    /// The case that the next three are about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// A task that had not been started is started too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub done: Option<String>,
    /// The branch of a split, or the task among rivals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choose: Option<String>,
}

#[derive(Clone)]
pub struct Live {
    pub process: Rc<Process>,
    pub policy: Policy,
    pub now: Time,
    pub cases: Vec<Case>,
    numbers: BTreeMap<String, usize>,
    /// The cases that have not ended.
    open: Vec<usize>,
    /// The start of each step in the plan that is being followed.
    plan: Option<BTreeMap<(usize, usize), Time>>,
    pub plans_made: u32,
}

impl Live {
    pub fn new(process: &Rc<Process>, policy: Policy) -> Result<Self, Problem> {
        process.require_repeats()?;
        Ok(Self {
            process: process.clone(),
            policy,
            now: 0,
            cases: Vec::new(),
            numbers: BTreeMap::new(),
            open: Vec::new(),
            plan: None,
            plans_made: 0,
        })
    }

    pub fn open(&self) -> &[usize] {
        &self.open
    }

    pub fn name(&self, case: usize, step: usize) -> &str {
        &self.process.works[self.cases[case].run.steps[step].work].name
    }

    pub fn option_name(&self, document: &Document, fork: &Fork, option: TransitionId) -> String {
        if fork.is_split {
            document.branch_names(&self.process.flat, option, netloom_model::Side::Output)
        } else {
            self.process.works[self.process.work_of(option)].name.clone()
        }
    }

    /// If the event is refused, nothing changes.
    pub fn hear(&mut self, document: &Document, event: &Event) -> Result<(), Problem> {
        let now = event.at.map_or(self.now, millionths);
        if now < self.now {
            return Err(Problem::new(
                format!("The date {} is before {}, which has been reached.", shown(now), shown(self.now)),
                "Give events in their order.",
            ));
        }
        let (number, mut case) = match (&event.arrive, &event.case) {
            (Some(_), Some(_)) => {
                return Err(Problem::new(
                    "The event names two cases.",
                    "Give “arrive” and “case” a line each.",
                ));
            }
            (None, _) if event.deadline.is_some() => {
                return Err(Problem::new(
                    "Only a case that arrives is given a deadline.",
                    "Put it beside “arrive”.",
                ));
            }
            (Some(name), _) if self.numbers.contains_key(name) => {
                return Err(Problem::new(
                    format!("There is a case {} already.", quoted(name)),
                    "Give the new one another name.",
                ));
            }
            (Some(name), _) => (self.cases.len(), Case::new(&self.process, name, now, event.deadline)?),
            (_, Some(name)) => {
                let number = *self.numbers.get(name).ok_or_else(|| {
                    Problem::new(format!("No case {} has arrived.", quoted(name)), "Let it arrive first.")
                })?;
                (number, self.cases[number].clone())
            }
            _ if event.start.is_some() || event.done.is_some() || event.choose.is_some() => {
                return Err(Problem::new("The event names no case.", "Add “case”."));
            }
            _ => {
                self.now = now;
                return Ok(());
            }
        };
        let mut as_planned = event.arrive.is_none() && event.choose.is_none();
        let planned = |step: usize| self.plan.as_ref().and_then(|plan| plan.get(&(number, step))).copied();
        if let Some(name) = &event.start {
            as_planned &= planned(self.start(&mut case, name, now)?) == Some(now);
        }
        if let Some(name) = &event.done {
            let step = self
                .find(&case, name, Case::is_running)
                .map_or_else(|| self.start(&mut case, name, now), Ok)?;
            case.steps[step].end = now;
            as_planned &= planned(step).is_some_and(|start| {
                start + Guess::Likely.of(&self.process.works[case.run.steps[step].work]) == now
            });
        }
        event.choose.iter().try_for_each(|name| self.choose(document, &mut case, name))?;
        case.settle(&self.process, now);
        if number == self.cases.len() {
            self.numbers.insert(case.name.clone(), number);
            self.open.push(number);
        }
        self.open.retain(|&open| open != number || case.end().is_none());
        self.cases.splice(number..self.cases.len().min(number + 1), [case]);
        (self.now, self.plan) = (now, self.plan.take().filter(|_| as_planned));
        Ok(())
    }

    fn find(&self, case: &Case, name: &str, state: fn(&Case, usize) -> bool) -> Option<usize> {
        (0..case.steps.len()).find(|&step| {
            state(case, step) && folded(&self.process.works[case.run.steps[step].work].name) == folded(name)
        })
    }

    fn start(&self, case: &mut Case, name: &str, now: Time) -> Result<usize, Problem> {
        let step = self.find(case, name, Case::is_waiting).ok_or_else(|| {
            Problem::new(
                format!("{} is not ready to start in case {}.", quoted(name), quoted(&case.name)),
                "Mark what comes before it as done, and make any choice that is open.",
            )
        })?;
        let running = self.open.iter().map(|&open| &self.cases[open]).flat_map(|open| {
            (0..open.steps.len())
                .filter(|&step| open.is_running(step))
                .map(|step| (open.run.steps[step].work, NEVER))
        });
        let work = case.run.steps[step].work;
        if crate::classes::first_fit(&self.process, work, now, running) > now {
            return Err(Problem::new(
                format!("{} needs {}, and that is not free.", quoted(name), self.process.demands(work)),
                "Mark what holds it as done first.",
            ));
        }
        case.steps[step].start = now;
        Ok(step)
    }

    fn choose(&self, document: &Document, case: &mut Case, name: &str) -> Result<(), Problem> {
        let offered: Vec<_> =
            case.forks().flat_map(|fork| fork.options.iter().map(move |&option| (fork, option))).collect();
        let Some(&(fork, option)) = offered
            .iter()
            .find(|(fork, option)| folded(&self.option_name(document, fork, *option)) == folded(name))
        else {
            let names =
                list(offered.iter().map(|(fork, option)| quoted(&self.option_name(document, fork, *option))));
            let hint = if offered.is_empty() {
                "It has no choice to make now.".into()
            } else {
                format!("It can choose among {names}.")
            };
            return Err(Problem::new(
                format!("Case {} cannot choose {}.", quoted(&case.name), quoted(name)),
                hint,
            ));
        };
        let key = case.fork_at(fork.step, fork.is_split).map(|pair| pair.0);
        case.chosen.extend(key.map(|key| (key, option)));
        case.forecast(&self.process)
    }
}
