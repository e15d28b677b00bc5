//! All the processes of a file, and the document that they make.

use std::collections::BTreeSet;

use netloom_model::{Affects, Document, Problem, TimeUnit, Trigger, UniqueIds, Workflow, limits};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::emitting::Net;
use super::graph::{Graph, Kind};
use super::{placing, pools};
use crate::omissions::Omissions;

#[derive(Default)]
pub struct Package {
    pub name: String,
    pub time_unit: TimeUnit,
    pub processes: Vec<Graph>,
    /// From and to, by id. An id that is no node's stands for the world outside.
    pub messages: Vec<(String, String)>,
    /// The ids of processes that run side by side in one case, even without messages.
    pub collaborations: Vec<Vec<String>>,
    /// The process of each pool.
    pub pools: FxHashMap<String, String>,
    pub omissions: Omissions,
}

/// A process, and one of its nodes.
type Address = (usize, usize);

impl Package {
    /// The main workflow is the first that no other calls.
    pub fn document(mut self) -> Result<Document, Problem> {
        let empty: FxHashSet<_> =
            self.processes.extract_if(.., |graph| graph.nodes.is_empty()).map(|graph| graph.id).collect();
        if self.processes.is_empty() {
            return Err(Problem::new(
                "The file holds no process with anything in it.",
                "Export one that has activities.",
            ));
        }
        if self.processes.iter().map(|graph| graph.nodes.len() + graph.edges.len()).sum::<usize>()
            > limits::NODES
        {
            let cause = format!("The file has more than {} nodes and flows, the limit.", limits::NODES);
            return Err(Problem::new(cause, "Split it into smaller ones."));
        }
        let mut called = FxHashSet::default();
        for node in self.processes.iter_mut().flat_map(|graph| &mut graph.nodes) {
            node.task.subprocess.take_if(|id| empty.contains(id));
            called.extend(node.task.subprocess.clone());
        }
        self.separate_triggered_starts(&called);
        self.separate_pools();
        super::rewriting::limit_unrolling(&mut self.processes, &called);
        let (messages, teams) = self.connect(&called);
        self.list_losses(&called);
        let (mut graphs, mut ids) =
            (Vec::from_iter(self.processes.into_iter().map(Some)), UniqueIds::default());
        let (mut workflows, mut homes) = (Vec::new(), FxHashMap::default());
        for (team, messages) in teams.iter().zip(messages).filter(|pair| !pair.0.is_empty()) {
            let members: Vec<_> = team.iter().filter_map(|&process| graphs[process].take()).collect();
            let id = ids.claim(if members[0].id.is_empty() { "main" } else { &members[0].id });
            homes.extend(members.iter().map(|member| (member.id.clone(), id.clone())));
            self.omissions.scope = Some(members[0].id.clone());
            let name = if team.len() > 1 { self.name.clone() } else { members[0].name.clone() };
            workflows.push(Workflow {
                id,
                name,
                ..translate(members, team, &messages, &mut self.omissions)?
            });
        }
        let is_main = |workflow: &Workflow| {
            !called.contains(&workflow.id) && workflow.tasks.iter().any(|task| !task.silent)
        };
        let main = workflows.iter().position(is_main).unwrap_or(0);
        workflows[..=main].rotate_right(1);
        let mut omissions = self.omissions.finish();
        for omission in &mut omissions {
            omission.workflow = omission
                .workflow
                .as_ref()
                .filter(|_| workflows.len() > 1)
                .and_then(|id| homes.get(id).cloned());
        }
        let mut document = Document {
            workflows,
            time_unit: self.time_unit,
            omissions,
            ..Document::new(&self.name, Workflow::default())
        };
        document.list_used_roles();
        document.validate().map(|()| document)
    }

    /// Lists an activity that takes or gives several tokens.
    pub fn note_quantities(&mut self, node: &super::Node, quantities: [Option<&str>; 2]) {
        if quantities.iter().flatten().any(|quantity| quantity.parse::<u32>().is_ok_and(|count| count > 1)) {
            self.omissions.add(
                "These activities take or give several tokens, and are read with one:",
                Affects::Behaviour,
                &node.mention(),
            );
        }
    }

    fn list_losses(&mut self, called: &FxHashSet<String>) {
        for graph in &self.processes {
            self.omissions.scope = Some(graph.id.clone());
            for node in &graph.nodes {
                let (opening, affects) = match node {
                    _ if node.fails && called.contains(&graph.id) => (
                        "These ends leave their subprocess with an error, and are read as plain ends:",
                        Affects::Behaviour,
                    ),
                    _ if node.multiple && node.talks => (
                        "These activities exchange messages for each item, and are read as doing so once:",
                        Affects::Behaviour,
                    ),
                    _ if node.multiple => (
                        "These activities run once for each item, and are read as running once:",
                        Affects::Nothing,
                    ),
                    _ => continue,
                };
                self.omissions.add(opening, affects, &node.mention());
            }
            for (event, host) in graph.nodes.iter().filter_map(|node| Some((node, &graph.nodes[node.host?])))
            {
                let (opening, affects) = if host.task.subprocess.is_some() || host.talks {
                    (
                        "These boundary events can stop work midway, and are read as happening in its place:",
                        Affects::Behaviour,
                    )
                } else {
                    ("These boundary events are read as happening in place of their task:", Affects::Nothing)
                };
                self.omissions.add(
                    opening,
                    affects,
                    &format!(
                        "{} on {}",
                        if event.task.name.is_empty() { "one".into() } else { event.mention() },
                        host.mention()
                    ),
                );
            }
        }
    }

    /// For each process, its team's messages and members, if it is the first of its team.
    fn connect(&mut self, called: &FxHashSet<String>) -> (Vec<Vec<[Address; 2]>>, Vec<Vec<usize>>) {
        self.omissions.scope = None;
        let (count, mut addresses) = (self.processes.len(), FxHashMap::default());
        for (process, graph) in self.processes.iter().enumerate().filter(|_| !self.messages.is_empty()) {
            addresses.extend(
                graph.nodes.iter().enumerate().map(|(index, node)| (node.task.id.clone(), (process, index))),
            );
        }
        let (mut teams, mut kept) = (UnionFind::new(count), Vec::new());
        let from_outside: BTreeSet<_> = self
            .messages
            .iter()
            .filter(|message| !addresses.contains_key(&message.0))
            .filter_map(|message| addresses.get(&message.1))
            .collect();
        let filled: FxHashSet<_> = self.processes.iter().map(|graph| graph.id.clone()).collect();
        for (from, to) in &self.messages {
            if [from, to]
                .iter()
                .any(|end| self.pools.get(*end).is_some_and(|process| filled.contains(process)))
            {
                let node = addresses
                    .get(from)
                    .or(addresses.get(to))
                    .map(|end| self.processes[end.0].nodes[end.1].mention());
                let opening = "Messages touch the border of a pool and none of its steps, and are read as from or to outside, at";
                self.omissions.add(opening, Affects::Behaviour, &node.unwrap_or("two pools".into()));
            }
            let Some((&from, &to)) =
                addresses.get(from).zip(addresses.get(to)).filter(|ends| !from_outside.contains(ends.1))
            else {
                continue;
            };
            if [from, to].iter().any(|end| called.contains(&self.processes[end.0].id)) {
                let [from, to] = [from, to].map(|end| self.processes[end.0].nodes[end.1].mention());
                let opening = "These messages enter or leave a subprocess, and are left out:";
                self.omissions.add(opening, Affects::Behaviour, &format!("from {from} to {to}"));
                continue;
            }
            [from, to].iter().for_each(|end| self.processes[end.0].nodes[end.1].talks = true);
            teams.union(from.0, to.0);
            kept.push([from, to]);
        }
        for &(process, node) in from_outside {
            self.processes[process].nodes[node].task.trigger = Some(Trigger::Message);
        }
        // A case's arrival is what its start event waits for.
        let nodes = self.processes.iter_mut().flat_map(|graph| &mut graph.nodes);
        nodes.filter(|node| node.kind == Kind::Start).for_each(|node| node.task.trigger = None);
        let numbers: FxHashMap<_, _> = self.processes.iter().map(|graph| &graph.id).zip(0..).collect();
        for collaboration in &self.collaborations {
            let members = collaboration
                .iter()
                .filter(|id| !called.contains(*id))
                .filter_map(|id| numbers.get(id).copied());
            members.reduce(|first, other| (teams.union(first, other), first).1);
        }
        let (mut firsts, mut messages, mut members) =
            (FxHashMap::default(), vec![Vec::new(); count], vec![Vec::new(); count]);
        (0..count).for_each(|process| {
            members[*firsts.entry(teams.find_mut(process)).or_insert(process)].push(process)
        });
        kept.into_iter().for_each(|message| messages[firsts[&teams.find_mut(message[0].0)]].push(message));
        (messages, members)
    }
}

fn translate(
    members: Vec<Graph>,
    team: &[usize],
    messages: &[[Address; 2]],
    omissions: &mut Omissions,
) -> Result<Workflow, Problem> {
    let mut net = Net::default();
    let pools: Vec<_> =
        members.into_iter().map(|graph| net.add(graph, omissions)).collect::<Result<_, _>>()?;
    let task = |(process, node): Address| pools[team.binary_search(&process).ok()?].tasks[node];
    let messages: Vec<_> = messages.iter().filter_map(|&[from, to]| task(from).zip(task(to))).collect();
    let source = match &pools[..] {
        [only] if messages.is_empty() => only.source,
        _ => pools::unite(&mut net, &pools, &messages, omissions)?,
    };
    net.workflow.places[source].tokens = 1;
    placing::settle(&mut net.workflow, !net.outgrown);
    Ok(net.workflow)
}
