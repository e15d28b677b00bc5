//! From a document and its flat net to acts, with their fields resolved and their code made into functions.

use std::collections::BTreeMap;
use std::ops::Range;

use netloom_model::{
    Activity, Document, Flat, FlatIds, Node, Origin, Problem, Side, Split, Spot, Stage, UniqueIds, Wiring,
    Workflow, quoted,
};
use netloom_net::TransitionId;
use netloom_script::{Function, Mishap, is_else};
use rustc_hash::FxHashMap;

use crate::colour::WITHIN;
use crate::{Act, Guard, Way, Work, typed};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub acts: Vec<Act>,
    /// For each act, the transitions that are its ways.
    pub transitions: Vec<Range<usize>>,
    pub functions: BTreeMap<String, Function>,
    /// Code that cannot be compiled. It is left out, as if it had not been written.
    pub problems: Vec<Problem>,
}

/// Whether a guard on this arc would ever be read: it leads into a task, or out of one that chooses.
pub fn guard_is_read(workflow: &Workflow, wiring: &Wiring, arc: usize) -> bool {
    let link = wiring.links[arc];
    match link.side {
        Side::Input | Side::Read => true,
        Side::Output => matches!(workflow.tasks[link.task].split, Split::Xor | Split::AndOr),
        Side::Inhibitor => false,
    }
}

impl Plan {
    /// Linear in the size of the net, but for `else` guards, which list their rivals.
    pub fn new(document: &Document, flat: &Flat, ids: &FlatIds) -> Self {
        let mut planner = Planner {
            document,
            flat,
            activities: document.activities.iter().map(|activity| (&*activity.name, activity)).collect(),
            prefixes: Vec::new(),
            compiled: FxHashMap::default(),
            plan: Self::default(),
        };
        let mut names = UniqueIds::default();
        for instance in &flat.instances {
            planner
                .prefixes
                .push(instance.caller.map(|caller| names.claim(document.task_at(flat, caller).title())));
        }
        let joins = |origin: &Origin| {
            let links = &flat.wiring(origin.task.instance).links;
            origin.arcs.iter().copied().filter(|&arc| links[arc].side != Side::Output).collect::<Vec<_>>()
        };
        let (mut names, mut first) = (UniqueIds::default(), 0);
        for group in
            flat.transitions.chunk_by(|a, b| (a.task, a.stage) == (b.task, b.stage) && joins(a) == joins(b))
        {
            let range = first..first + group.len();
            let title = document.task_at(flat, group[0].task).title();
            let name = names.claim(&if group[0].stage == Stage::End {
                format!("{title} ends")
            } else {
                title.into()
            });
            let act = planner.act(name, group, &joins(&group[0]), &ids.transitions[range.clone()]);
            first = range.end;
            planner.plan.acts.push(act);
            planner.plan.transitions.push(range);
        }
        planner.plan
    }

    /// The act that a transition belongs to, and which of its ways it is.
    pub fn locate(&self, transition: TransitionId) -> (usize, usize) {
        let act = self.transitions.partition_point(|range| range.end <= transition.index());
        (act, transition.index() - self.transitions[act].start)
    }

    pub fn transition(&self, act: usize, way: usize) -> TransitionId {
        TransitionId((self.transitions[act].start + way) as u32)
    }

    /// All the functions, as one script.
    pub fn source(&self) -> String {
        self.functions.values().map(|function| &*function.source).collect()
    }
}

struct Planner<'d> {
    document: &'d Document,
    flat: &'d Flat,
    activities: FxHashMap<&'d str, &'d Activity>,
    /// For each instance, what the names of its private fields begin with.
    prefixes: Vec<Option<String>>,
    /// The function for each piece of code, by whether it is a guard and by its text.
    compiled: FxHashMap<(bool, &'d str), Result<String, Mishap>>,
    plan: Plan,
}

impl<'d> Planner<'d> {
    fn activity(&self, task: Spot) -> Option<&'d Activity> {
        self.activities.get(self.document.task_at(self.flat, task).activity.as_deref()?).copied()
    }

    /// The field of the case's data that a name stands for within an instance. Inside a complex activity, its
    /// inputs and outputs are what its task maps them to, and all other names are private to that use.
    fn field<'a>(&self, mut instance: usize, mut name: &'a str) -> String
    where
        'd: 'a,
    {
        while let Some(caller) = self.flat.instances[instance].caller {
            if let Some(activity) = self.activity(caller) {
                if !activity.inputs.iter().chain(&activity.outputs).any(|port| port == name) {
                    return format!(
                        "{}{WITHIN}{name}",
                        self.prefixes[instance].as_deref().unwrap_or_default()
                    );
                }
                name = self.document.task_at(self.flat, caller).field(name);
            }
            instance = caller.instance;
        }
        name.into()
    }

    /// `owner` says whose code it is, at the start of a sentence.
    fn function(&mut self, is_guard: bool, code: &'d str, task: Spot, owner: &str) -> Option<String> {
        let (functions, fresh) = (&mut self.plan.functions, !self.compiled.contains_key(&(is_guard, code)));
        let result = self.compiled.entry((is_guard, code)).or_insert_with(|| {
            let function =
                if is_guard { Function::guard } else { Function::activity }(functions.len() + 1, code)?;
            Ok(functions.entry(function.name.clone()).or_insert(function).name.clone())
        });
        if let (Err(mishap), true) = (&result, fresh) {
            let workflow = self.document.workflow_at(self.flat, task.instance);
            let problem =
                Problem::new(format!("{owner} cannot be read. {mishap}"), "Mend it in the Model mode.");
            self.plan.problems.push(problem.at_element(&workflow.id, workflow.id_of(task.node)));
        }
        result.clone().ok()
    }

    fn guard(&mut self, task: Spot, arc: usize) -> Option<Guard> {
        let workflow = self.document.workflow_at(self.flat, task.instance);
        let text = workflow.arcs[arc].guard.trim();
        if text.is_empty() || is_else(text) || !guard_is_read(workflow, self.flat.wiring(task.instance), arc)
        {
            return None;
        }
        let function = self.function(true, text, task, &format!("The guard {}", quoted(text)))?;
        let names = &self.plan.functions[&function].parameters;
        Some(Guard { fields: names.iter().map(|name| self.field(task.instance, name)).collect(), function })
    }

    fn work(&mut self, spot: Spot) -> Option<Work> {
        let task = self.document.task_at(self.flat, spot);
        let Some(activity) = self.activity(spot) else {
            // What has a trigger and no activity is done by whatever triggers it.
            return task.trigger.is_none().then(|| Work { activity: task.title().into(), ..Work::default() });
        };
        let ports = |names: &[String]| {
            names.iter().map(|port| (port.clone(), self.field(spot.instance, task.field(port)))).collect()
        };
        let (inputs, outputs) = (ports(&activity.inputs), ports(&activity.outputs));
        let parameter = |(name, own): &(String, String)| {
            (
                name.clone(),
                typed(task.arguments.iter().find(|pair| pair.0 == *name).map_or(own, |pair| &pair.1)),
            )
        };
        let runs = !activity.human && !activity.code.trim().is_empty();
        let owner = format!("The code of {}", quoted(&activity.name));
        Some(Work {
            activity: activity.name.clone(),
            function: runs.then(|| self.function(false, &activity.code, spot, &owner)).flatten(),
            human: activity.human,
            inputs,
            outputs,
            parameters: activity.parameters.iter().filter(|_| runs).map(parameter).collect(),
            dataset: activity.dataset.clone().filter(|_| runs),
        })
    }

    fn act(&mut self, name: String, group: &[Origin], joins: &[usize], ids: &[String]) -> Act {
        let (spot, begins) = (group[0].task, group[0].stage != Stage::End);
        let (workflow, wiring) =
            (self.document.workflow_at(self.flat, spot.instance), self.flat.wiring(spot.instance));
        let task = self.document.task_at(self.flat, spot);
        let defaults = joins.iter().filter(|&&arc| is_else(&workflow.arcs[arc].guard));
        let rivals: Vec<_> = defaults
            .flat_map(|&arc| wiring.outgoing(Node::Place(wiring.links[arc].place)))
            .map(|rival| rival.0)
            .collect();
        let splits = group[0].stage != Stage::Begin;
        let outputs: Vec<_> = wiring.arcs_on(spot.node, Side::Output).filter(|_| splits).collect();
        let mut branches: Vec<_> = outputs.iter().map(|&arc| self.guard(spot, arc)).collect();
        if branches.iter().all(Option::is_none) {
            branches.clear();
        }
        let way = |(origin, id): (&Origin, &String)| Way {
            id: id.as_str().into(),
            branches: origin
                .arcs
                .iter()
                .filter(|_| !branches.is_empty())
                .filter_map(|arc| outputs.binary_search(arc).ok())
                .collect(),
        };
        let ways = group.iter().zip(ids).map(way).collect();
        let works = begins && !task.silent && !self.flat.calls.contains_key(&spot);
        Act {
            name: name.into(),
            trigger: task.trigger.filter(|_| begins),
            when: joins.iter().filter_map(|&arc| self.guard(spot, arc)).collect(),
            unless: rivals.into_iter().filter_map(|arc| self.guard(spot, arc)).collect(),
            work: works.then(|| self.work(spot)).flatten(),
            branches,
            ways,
        }
    }
}
