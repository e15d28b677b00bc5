//! From a document to a plain net: operators become transitions and subprocesses are substituted.

use netloom_net::{self as net, Ends, PlaceId, ShapeFaults, Transition};
use rustc_hash::FxHashMap;

use crate::{
    Document, Flat, Instance, Join, Node, Origin, Problem, Side, Split, Spot, Stage, Unexpanded, Wiring,
    limits,
};

/// When a task gets a centre place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Centres {
    /// Only when both sides need several transitions.
    WhereNeeded,
    /// Also wherever an XOR side faces another operator, as WoPeD stores its combined operators.
    BetweenOperators,
}

impl Document {
    /// Lowers one workflow. Time is linear in the size of the result, which the limits bound.
    pub fn lower(&self, workflow: usize) -> Result<Flat, Problem> {
        self.lower_with(workflow, Centres::WhereNeeded)
    }

    pub fn lower_with(&self, workflow: usize, centres: Centres) -> Result<Flat, Problem> {
        let wirings = self.workflows.iter().map(Wiring::new).collect::<Result<_, _>>()?;
        let mut lowering = Lowering {
            document: self,
            centres,
            by_id: self
                .workflows
                .iter()
                .enumerate()
                .map(|(index, workflow)| (&*workflow.id, index))
                .collect(),
            shapes: FxHashMap::default(),
            arc_count: 0,
            flat: Flat { wirings, ..Flat::default() },
        };
        lowering.instantiate(workflow, None, |_| None);
        let mut instance = 0;
        while let Some(next) = lowering.flat.instances.get(instance) {
            (0..self.workflows[next.workflow].tasks.len())
                .try_for_each(|task| lowering.lower_task(instance, task))?;
            instance += 1;
        }
        Ok(lowering.flat)
    }
}

/// The ways in which one side of a task can happen, each a set of arcs.
type Ways = Vec<Vec<usize>>;

struct Lowering<'a> {
    document: &'a Document,
    centres: Centres,
    by_id: FxHashMap<&'a str, usize>,
    shapes: FxHashMap<usize, Result<Ends, ShapeFaults>>,
    arc_count: usize,
    flat: Flat,
}

impl Lowering<'_> {
    fn add_place(&mut self, spot: Spot, tokens: u32) -> PlaceId {
        self.flat.places.push(spot);
        self.flat.marking.0.push(tokens);
        self.flat.net.add_place()
    }

    /// Gives a workflow its own places, but for those that are `shared` with its caller.
    fn instantiate(
        &mut self,
        workflow: usize,
        caller: Option<Spot>,
        shared: impl Fn(usize) -> Option<PlaceId>,
    ) -> usize {
        let instance = self.flat.instances.len();
        let places = (self.document.workflows[workflow].places.iter().enumerate())
            .map(|(index, place)| {
                shared(index).unwrap_or_else(|| {
                    self.add_place(Spot { instance, node: Node::Place(index) }, place.tokens)
                })
            })
            .collect();
        self.flat.instances.push(Instance { workflow, caller, places });
        instance
    }

    fn lower_task(&mut self, instance: usize, index: usize) -> Result<(), Problem> {
        let spot = Spot { instance, node: Node::Task(index) };
        let task = self.document.task_at(&self.flat, spot);
        let (joins, splits) = self.ways(spot)?;
        if let Some((workflow, ends)) = self.subprocess(spot)? {
            return self.substitute(spot, workflow, ends, &joins, &splits);
        }
        let combined =
            matches!((task.join, task.split), (Join::Xor, Split::And | Split::Xor) | (Join::And, Split::Xor));
        if (joins.len() > 1 && splits.len() > 1) || (combined && self.centres == Centres::BetweenOperators) {
            let centre = self.add_place(spot, 0);
            self.add_side(spot, Stage::Begin, &joins, centre)?;
            return self.add_side(spot, Stage::End, &splits, centre);
        }
        for join in &joins {
            for split in &splits {
                self.add_transition(spot, Stage::Whole, [&join[..], split].concat(), Transition::default())?;
            }
        }
        Ok(())
    }

    fn ways(&self, spot: Spot) -> Result<(Ways, Ways), Problem> {
        let (task, wiring) = (self.document.task_at(&self.flat, spot), self.flat.wiring(spot.instance));
        let on = |side| wiring.arcs_on(spot.node, side).collect::<Vec<_>>();
        let (inputs, outputs, tests) =
            (on(Side::Input), on(Side::Output), [on(Side::Read), on(Side::Inhibitor)].concat());
        if task.join == Join::Xor && inputs.len().saturating_mul(tests.len()) > limits::ARCS {
            return Err(too_large(limits::ARCS, "arcs"));
        }
        let joins = match task.join {
            Join::Xor if !inputs.is_empty() => {
                inputs.iter().map(|&arc| [&[arc][..], &tests].concat()).collect()
            }
            _ => vec![[inputs, tests].concat()],
        };
        let splits = match task.split {
            _ if outputs.is_empty() => vec![outputs],
            Split::Plain | Split::And => vec![outputs],
            Split::Xor => outputs.iter().map(|&arc| vec![arc]).collect(),
            Split::AndOr if outputs.len() > limits::OR_BRANCHES => {
                let (name, count, limit) = (task.title(), outputs.len(), limits::OR_BRANCHES);
                let cause =
                    format!("The AND/OR split of “{name}” has {count} branches, and the limit is {limit}.");
                return Err(self.problem_at(spot, cause, "Spread the branches over two splits."));
            }
            Split::AndOr => (1..1_usize << outputs.len())
                .map(|set| {
                    (0..outputs.len()).filter(|bit| set >> bit & 1 == 1).map(|bit| outputs[bit]).collect()
                })
                .collect(),
        };
        Ok((joins, splits))
    }

    /// The workflow to substitute for the task, if it has one that is a workflow net.
    fn subprocess(&mut self, spot: Spot) -> Result<Option<(usize, Ends)>, Problem> {
        let Some(id) = &self.document.task_at(&self.flat, spot).subprocess else { return Ok(None) };
        let Some(&workflow) = self.by_id.get(id.as_str()) else {
            self.flat.unexpanded.push(Unexpanded { task: spot, faults: None });
            return Ok(None);
        };
        let within: Vec<_> =
            self.flat.enclosing(spot).map(|outer| self.flat.instances[outer.instance].workflow).collect();
        if let Some(again) = within.iter().position(|&outer| outer == workflow) {
            let chain = within[..=again].iter().rev().chain([&workflow]);
            let names: Vec<_> = chain.map(|&index| self.document.workflows[index].title()).collect();
            let cause = format!("A subprocess contains itself: {}.", names.join(" › "));
            return Err(self.problem_at(spot, cause, "Draw a loop in place of one of these uses."));
        }
        if within.len() > limits::SUBPROCESS_DEPTH {
            let cause =
                format!("Subprocesses are nested more than {} deep, the limit.", limits::SUBPROCESS_DEPTH);
            return Err(self.problem_at(spot, cause, "Inline some of them."));
        }
        let shape = || self.flat.wirings[workflow].ends(&self.document.workflows[workflow]);
        let known = self.shapes.contains_key(&workflow);
        match self.shapes.entry(workflow).or_insert_with(shape) {
            Ok(ends) => return Ok(Some((workflow, *ends))),
            Err(_) if known => {}
            Err(faults) => {
                self.flat.unexpanded.push(Unexpanded { task: spot, faults: Some((workflow, faults.clone())) })
            }
        }
        Ok(None)
    }

    /// A side that is one plain arc shares its place with the subprocess, so that no step is added and a
    /// choice between the subprocess and a rival stays open until the first real task fires.
    fn substitute(
        &mut self,
        spot: Spot,
        workflow: usize,
        ends: Ends,
        joins: &Ways,
        splits: &Ways,
    ) -> Result<(), Problem> {
        let outer = &self.flat.instances[spot.instance];
        let shared = |ways: &Ways, side: Side, end: PlaceId| {
            let [way] = &ways[..] else { return None };
            let &[arc] = &way[..] else { return None };
            let link = self.flat.wirings[outer.workflow].links[arc];
            let tested =
                self.flat.wirings[workflow].arcs_on(Node::Place(end.index()), Side::Inhibitor).count() > 0;
            let drawn = &self.document.workflows[outer.workflow].arcs[arc];
            let plain = link.side == side && drawn.weight == 1 && drawn.guard.is_empty();
            (plain && !tested).then(|| outer.places[link.place])
        };
        let waits = self.document.task_at(&self.flat, spot).trigger.is_some();
        let entry = shared(joins, Side::Input, ends.source).filter(|_| !waits);
        let exit = shared(splits, Side::Output, ends.sink);
        let instance = self.instantiate(workflow, Some(spot), |place| match PlaceId(place as u32) {
            place if place == ends.source => entry,
            place if place == ends.sink => exit,
            _ => None,
        });
        self.flat.calls.insert(spot, instance);
        for (shared, stage, ways, end) in
            [(entry, Stage::Begin, joins, ends.source), (exit, Stage::End, splits, ends.sink)]
        {
            if shared.is_none() {
                let place = self.flat.instances[instance].places[end.index()];
                // A case reaches a subprocess through its task, not through a token drawn at an end.
                self.flat.marking[place] = 0;
                self.add_side(spot, stage, ways, place)?;
            }
        }
        self.check_size()
    }

    /// Adds the transitions that lead to, or from, a place inside the task.
    fn add_side(&mut self, spot: Spot, stage: Stage, ways: &Ways, place: PlaceId) -> Result<(), Problem> {
        ways.iter().try_for_each(|way| {
            let mut transition = Transition::default();
            let inner = if stage == Stage::Begin { &mut transition.outputs } else { &mut transition.inputs };
            inner.push(net::Arc { place, weight: 1 });
            self.add_transition(spot, stage, way.clone(), transition)
        })
    }

    fn add_transition(
        &mut self,
        task: Spot,
        stage: Stage,
        arcs: Vec<usize>,
        mut transition: Transition,
    ) -> Result<(), Problem> {
        let Instance { workflow, places, .. } = &self.flat.instances[task.instance];
        for &arc in &arcs {
            let link = self.flat.wirings[*workflow].links[arc];
            link.attach(
                &mut transition,
                places[link.place],
                self.document.workflows[*workflow].arcs[arc].weight,
            );
        }
        self.arc_count += arcs.len();
        self.flat.net.add_transition(transition);
        self.flat.transitions.push(Origin { task, stage, arcs });
        self.check_size()
    }

    fn check_size(&self) -> Result<(), Problem> {
        if self.flat.places.len() + self.flat.transitions.len() + self.flat.calls.len() > limits::NODES {
            return Err(too_large(limits::NODES, "nodes"));
        }
        if self.arc_count > limits::ARCS { Err(too_large(limits::ARCS, "arcs")) } else { Ok(()) }
    }

    fn problem_at(&self, spot: Spot, cause: String, hint: &str) -> Problem {
        let workflow = self.document.workflow_at(&self.flat, spot.instance);
        Problem::new(cause, hint).at_element(&workflow.id, workflow.id_of(spot.node))
    }
}

fn too_large(limit: usize, things: &str) -> Problem {
    let cause = format!(
        "With its subprocesses and operators expanded, the net has more than {limit} {things}, the limit."
    );
    Problem::new(cause, "Check its subprocesses one at a time.")
}
