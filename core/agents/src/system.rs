//! Scripts, loaded and checked against each other. They may have been edited since they were generated.

use std::collections::BTreeSet;

use netloom_model::{Problem, limits, quoted};
use netloom_script::Program;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::blueprint::VERSION;
use crate::{Blueprint, Component, Name, Target};

const REGENERATE: &str = "Mend the script, or compile the workflow again.";

/// One role's code, ready to run.
pub struct Script {
    pub source: String,
    pub program: Program,
    pub component: Component,
}

impl Script {
    /// Compiles a script, reads its tables, and builds its component if they are consistent.
    pub fn load(source: String) -> Result<Self, Problem> {
        let unreadable =
            |mishap| Problem::new(format!("An agent's script cannot be read. {mishap}"), REGENERATE);
        let program = Program::compile(&source).map_err(unreadable)?;
        let blueprint: Blueprint = program.declaration("agent").map_err(unreadable)?;
        if blueprint.netloom > VERSION {
            return Err(Problem::new(
                "This agent's script comes from a newer Netloom.",
                "Update the command.",
            ));
        }
        if let Some(name) = inconsistent(&blueprint) {
            let cause = format!(
                "In the script of {}, the entry for {} does not add up.",
                quoted(&blueprint.role),
                quoted(name)
            );
            return Err(Problem::new(cause, REGENERATE));
        }
        Ok(Self { source, program, component: Component::new(blueprint) })
    }

    pub fn role(&self) -> &Name {
        &self.component.blueprint.role
    }
}

/// The name of an Act or a Choice from which no net can be built.
fn inconsistent(blueprint: &Blueprint) -> Option<&Name> {
    let (is_weight, mut names) =
        (|weight: &u32| (1..=limits::AGENT_WEIGHT).contains(weight), FxHashSet::default());
    let station = blueprint.acts.iter().find(|station| {
        let ways = !station.sends.is_empty() && station.sends.len() == station.act.ways.len();
        !(names.insert(&station.act.name)
            && ways
            && !station.takes.is_empty()
            && station.takes.iter().all(is_weight))
    });
    let choice = blueprint.choices.iter().find(|choice| {
        let mut needs = choice.among.iter().flat_map(|rival| rival.takes.iter().chain(&rival.reads));
        let fits = choice.places <= needs.clone().count()
            && needs.all(|(pre, weight)| (1..=choice.places).contains(pre) && is_weight(weight));
        !(names.insert(&choice.name)
            && fits
            && choice.among.iter().all(|rival| !(rival.takes.is_empty() && rival.reads.is_empty())))
    });
    station.map(|station| &station.act.name).or(choice.map(|choice| &choice.name))
}

/// One script for each role. Every message that any of them can send has a terminal to go to.
pub struct System {
    pub scripts: Vec<std::rc::Rc<Script>>,
    numbers: FxHashMap<Name, usize>,
    /// The role and the terminal that a new case's token goes to.
    pub start: (Name, Target),
}

impl System {
    pub fn load(sources: impl IntoIterator<Item = String>) -> Result<Self, Problem> {
        Self::link(sources.into_iter().map(Script::load).collect::<Result<_, _>>()?)
    }

    pub fn link(scripts: Vec<Script>) -> Result<Self, Problem> {
        let mut numbers = FxHashMap::default();
        if let Some((twin, _)) = scripts
            .iter()
            .zip(0..)
            .find(|(script, number)| numbers.insert(script.role().clone(), *number).is_some())
        {
            return Err(Problem::new(
                format!("Two scripts are for the role {}.", quoted(twin.role())),
                "Remove one.",
            ));
        }
        let blueprints = scripts.iter().map(|script| &script.component.blueprint);
        let start =
            blueprints.clone().find_map(|blueprint| Some((blueprint.role.clone(), blueprint.start.clone()?)));
        let start = start.ok_or_else(|| Problem::new("No script says where a case starts.", REGENERATE))?;
        let sent = blueprints
            .clone()
            .flat_map(|blueprint| &blueprint.acts)
            .flat_map(|station| &station.sends)
            .flatten();
        let sent = sent.filter_map(|dispatch| Some((dispatch.to.clone()?, dispatch.at.clone())));
        let rivals = blueprints.flat_map(|blueprint| &blueprint.choices).flat_map(|choice| &choice.among);
        let won =
            rivals.map(|rival| (rival.role.clone(), Some(Target { act: rival.act.name.clone(), pre: 1 })));
        for (role, target) in sent.chain(won).chain([(start.0.clone(), Some(start.1.clone()))]) {
            let Some(&number) = numbers.get(&role) else {
                return Err(Problem::new(
                    format!("There is no script for the role {}.", quoted(&role)),
                    REGENERATE,
                ));
            };
            if let Some(Target { act, pre }) =
                target.filter(|target| !scripts[number].component.has_terminal(target))
            {
                let cause = format!(
                    "A message goes to precondition {pre} of {}, which {} lacks.",
                    quoted(&act),
                    quoted(&role)
                );
                return Err(Problem::new(cause, REGENERATE));
            }
        }
        Ok(Self { scripts: scripts.into_iter().map(Into::into).collect(), numbers, start })
    }

    /// The acts that wait for an answer, of the task with this name. An error is a sentence.
    pub fn waiting_acts(&self, task: &str) -> Result<Vec<&Name>, String> {
        let acts = self.scripts.iter().map(|script| &script.component.blueprint).flat_map(|blueprint| {
            let rivals = blueprint.choices.iter().flat_map(|choice| &choice.among).map(|rival| &rival.act);
            blueprint.acts.iter().filter(|station| !station.chosen).map(|station| &station.act).chain(rivals)
        });
        let (waiting, wanted) =
            (Vec::from_iter(acts.filter(|act| act.waits()).map(|act| &act.name)), task.trim().to_lowercase());
        // A task that is used twice, or that has an XOR-join, is several acts: its name, then with _2, _3.
        let is_meant = |act: &&Name| {
            act.to_lowercase().strip_prefix(&wanted).is_some_and(|rest| {
                rest.is_empty() || rest.strip_prefix('_').is_some_and(|number| number.parse::<u32>().is_ok())
            })
        };
        Some(Vec::from_iter(waiting.iter().copied().filter(is_meant)))
            .filter(|meant| !meant.is_empty())
            .ok_or_else(|| {
                let known = if waiting.is_empty() {
                    "none".into()
                } else {
                    netloom_model::list(waiting.iter().map(|act| quoted(act)))
                };
                format!("No task called “{task}” waits for an answer. Those that do: {known}.")
            })
    }

    pub fn component(&self, role: usize) -> &Component {
        &self.scripts[role].component
    }

    /// # Panics
    /// If no script is for that role.
    pub fn number(&self, role: &str) -> usize {
        self.numbers[role]
    }

    /// Each pair of sender and receiver that some message has, with `None` for the environment.
    pub fn links(&self) -> BTreeSet<[Option<usize>; 2]> {
        let of_role = |role: usize| {
            let blueprint = &self.component(role).blueprint;
            let sent = blueprint
                .acts
                .iter()
                .flat_map(|station| &station.sends)
                .flatten()
                .map(|dispatch| dispatch.to.as_ref());
            let won =
                blueprint.choices.iter().flat_map(|choice| &choice.among).map(|rival| Some(&rival.role));
            sent.chain(won).map(move |to| [Some(role), to.map(|to| self.number(to))])
        };
        (0..self.scripts.len()).flat_map(of_role).chain([[None, Some(self.number(&self.start.0))]]).collect()
    }

    pub fn roles(&self) -> impl Iterator<Item = &Name> {
        self.scripts.iter().map(|script| script.role())
    }
}
