//! A workflow with its agents' scripts: all that a run needs, and all that a bundle holds.

use std::rc::Rc;

use netloom_data::Fields;
use netloom_model::{Affects, Document, Flat, Origin, Problem, Split, Task, UniqueIds, list, quoted};
use netloom_net::TransitionId;

use crate::check::Rules;
use crate::run::{Brief, Ledger, Setting};
use crate::{System, compile};

pub struct Deployment {
    /// Its main workflow is the one that the agents run.
    pub document: Document,
    pub flat: Flat,
    pub rules: Rules,
    pub warnings: Vec<String>,
}

fn no_workflow_net() -> Problem {
    Problem::new("Agents can be made only from a workflow net.", "Check it to see what it lacks.")
}

impl Deployment {
    /// The agents are only as sound as the workflow, so check that first.
    pub fn compile(document: Document, spread: Option<usize>) -> Result<Self, Problem> {
        let flat = document.lower(0)?;
        let (ids, ends) = (document.flat_ids(&flat), flat.net.ends().map_err(|_| no_workflow_net())?);
        let compilation = compile::compile(&document, &flat, &ids, ends, spread)?;
        let rules =
            Rules::new(Rc::new(System::load(compilation.sources)?), &flat.net, &ids.transitions, ends);
        Ok(Self {
            warnings: compilation.casting.warning(&document, &flat).into_iter().collect(),
            document,
            flat,
            rules,
        })
    }

    /// With scripts that were generated earlier, and may have been edited since.
    pub fn load(document: Document, sources: Vec<String>) -> Result<Self, Problem> {
        let flat = document.lower(0)?;
        let (ids, ends) = (document.flat_ids(&flat), flat.net.ends().map_err(|_| no_workflow_net())?);
        let rules = Rules::new(Rc::new(System::load(sources)?), &flat.net, &ids.transitions, ends);
        Ok(Self { document, flat, rules, warnings: Vec::new() })
    }

    pub fn system(&self) -> &System {
        &self.rules.system
    }

    /// Each script with the name of its file, which is safe on any system.
    pub fn scripts(&self) -> Vec<(String, &str)> {
        let mut names = UniqueIds::default();
        let name = |role: &str| -> String {
            role.to_lowercase()
                .chars()
                .take(40)
                .map(|letter| if letter.is_alphanumeric() { letter } else { '-' })
                .collect()
        };
        let scripts = self.system().scripts.iter();
        scripts
            .map(|script| (format!("agent-{}.rhai", names.claim(&name(script.role()))), &*script.source))
            .collect()
    }

    /// The activities that no code and no person does, each once.
    pub fn unimplemented(&self) -> Vec<&str> {
        let (stations, mut seen) = (
            self.system().scripts.iter().flat_map(|script| &script.component.blueprint.acts),
            rustc_hash::FxHashSet::default(),
        );
        let works = stations
            .filter_map(|station| station.act.work.as_ref())
            .filter(|work| work.function.is_none() && !work.human);
        works.map(|work| &*work.activity).filter(|name| seen.insert(*name)).collect()
    }

    /// A split without guards, in a workflow that had conditions in the file that it came from.
    fn blind_choice(&self) -> Option<String> {
        self.document.omitted(Affects::Conditions).find(|text| text.to_lowercase().contains("guards"))?;
        let is_blind = |origin: &&Origin| {
            let (workflow, wiring) = (
                self.document.workflow_at(&self.flat, origin.task.instance),
                self.flat.wiring(origin.task.instance),
            );
            let guards = || wiring.outgoing(origin.task.node).map(|output| &workflow.arcs[output.0].guard);
            let chooses =
                matches!(self.document.task_at(&self.flat, origin.task).split, Split::Xor | Split::AndOr);
            chooses && guards().nth(1).is_some() && guards().all(String::is_empty)
        };
        self.flat
            .transitions
            .iter()
            .find(is_blind)
            .map(|origin| self.document.mention(&self.flat, origin.task))
    }

    /// The task that a transition does the work of. Routing is no work.
    pub fn work(&self, transition: TransitionId) -> Option<&str> {
        self.document.logged_task(&self.flat, &self.flat.transitions[transition.index()]).map(Task::title)
    }

    /// Begins a run called `run`, with `copies` agents for each role. Without inputs, the cases take the document's.
    pub fn ledger(&self, run: &str, dry: bool, copies: usize, mut brief: Brief) -> Result<Ledger, Problem> {
        if let missing @ [_, ..] = &self.unimplemented()[..]
            && !dry
        {
            return Err(Problem::new(
                format!("There is no implementation for {}.", list(missing.iter().map(|name| quoted(name)))),
                "Give each an activity with code or for a person, or make this a dry run.",
            ));
        }
        if let Some(choice) = self.blind_choice().filter(|_| !dry) {
            return Err(Problem::new(
                format!(
                    "Conditions of the opened file could not be kept, so chance would decide at {choice}."
                ),
                "Give its branches guards, or make this a dry run.",
            ));
        }
        if brief.inputs.is_empty() {
            brief.inputs = vec![if dry { Fields::new() } else { netloom_data::input(&self.document.input)? }];
        }
        let holders = self
            .document
            .datasets
            .iter()
            .filter(|_| !dry)
            .map(|dataset| (dataset.name.clone(), dataset.site.clone()));
        let setting = Setting {
            run: run.into(),
            dry,
            roles: self.system().roles().cloned().collect(),
            copies,
            holders: holders.collect(),
        };
        Ok(Ledger::new(self.rules.clone(), setting, brief))
    }
}
