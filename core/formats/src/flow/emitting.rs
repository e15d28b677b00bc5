//! A rewritten graph as places and tasks. Most nodes become tasks, and most flows places.

use netloom_model::{Amount, Arc, ArcKind, Join, Place, Point, Problem, Split, Task, UniqueIds, Workflow};
use rustc_hash::FxHashSet;

use super::graph::{Condition, Edge, Gate, Graph, Kind};
use super::placing;
use crate::omissions::Omissions;

/// A workflow in the making, which may take several pools.
#[derive(Default)]
pub struct Net {
    pub workflow: Workflow,
    ids: UniqueIds,
    /// The file's layout cannot hold all that was added.
    pub outgrown: bool,
}

/// Where one process lies in the workflow.
pub struct Pool {
    pub name: String,
    pub source: usize,
    pub sink: usize,
    /// For each node of the file, its index among the tasks, unless it is a place.
    pub tasks: Vec<Option<usize>>,
    pub starts: Vec<usize>,
}

impl Net {
    pub fn place(&mut self, id: &str, name: &str, at: Option<Point>) -> usize {
        let id = self.ids.claim(if id.is_empty() { "p" } else { id });
        self.workflow.places.push(Place { id, name: name.into(), at, ..Place::default() });
        self.workflow.places.len() - 1
    }

    pub fn task(&mut self, task: Task) -> usize {
        self.workflow
            .tasks
            .push(Task { id: self.ids.claim(if task.id.is_empty() { "t" } else { &task.id }), ..task });
        self.workflow.tasks.len() - 1
    }

    pub fn step(&mut self, id: &str, name: &str, at: Option<Point>) -> usize {
        self.task(Task { id: id.into(), name: name.into(), silent: true, at, ..Task::default() })
    }

    pub fn input(&mut self, place: usize, task: usize) -> &mut Arc {
        self.workflow.arcs.push_mut(Arc::new(&self.workflow.places[place].id, &self.workflow.tasks[task].id))
    }

    pub fn output(&mut self, task: usize, place: usize) -> &mut Arc {
        self.workflow.arcs.push_mut(Arc::new(&self.workflow.tasks[task].id, &self.workflow.places[place].id))
    }

    pub fn add(&mut self, mut graph: Graph, omissions: &mut Omissions) -> Result<Pool, Problem> {
        self.outgrown |= graph.nodes.iter().any(|node| node.task.at.is_none());
        graph.join_links(omissions);
        let has_starts = graph.nodes.iter().any(|node| node.kind == Kind::Start);
        let source = graph.settle_start();
        graph.settle_exits();
        let implied = graph.find_implied_choices(omissions);
        graph.settle_boundaries();
        graph.translate_conditions(omissions);
        self.outgrown |= graph.settle_inclusive(&implied, omissions);
        graph.settle_loops(omissions);
        graph.isolate_talkers();
        let sink = graph.complete(omissions)?;
        let spots = self.add_nodes(&graph);
        self.add_edges(&graph, &spots);
        let task = |node: usize| spots[node].err();
        // Without start events, a pool that first waits for a message is started by it.
        let firsts = graph.edges.iter().filter(|edge| edge.from == source).map(|edge| edge.to);
        let starts = firsts
            .filter(|&node| !has_starts || graph.nodes[node].kind == Kind::Start)
            .filter_map(task)
            .collect();
        Ok(Pool {
            source: spots[source].expect("the source is a race"),
            sink: spots[sink].expect("the sink is a race"),
            tasks: (0..spots.len()).map(task).collect(),
            starts,
            name: graph.name,
        })
    }

    /// For each node, its place or else its task.
    fn add_nodes(&mut self, graph: &Graph) -> Vec<Result<usize, usize>> {
        let sides = graph.sides();
        let mut is_place: Vec<_> = graph.nodes.iter().map(|node| node.split == Gate::Race).collect();
        for (index, node) in graph.nodes.iter().enumerate() {
            let ends = |&edge: &usize| [graph.edges[edge].from, graph.edges[edge].to];
            let merges = node.kind == Kind::Gateway
                && node.join == Gate::Xor
                && sides.outs[index].len() == 1
                && !node.talks;
            is_place[index] |= merges
                && !sides.ins[index].iter().chain(&sides.outs[index]).flat_map(ends).any(|end| is_place[end]);
        }
        let add = |(index, node): (usize, &super::Node)| {
            if is_place[index] {
                return Ok(self.place(&node.task.id, &node.task.name, node.task.at));
            }
            let side = |edges: &[usize], gate| (edges.len() > 1).then_some(gate == Gate::And);
            Err(self.task(Task {
                join: side(&sides.ins[index], node.join)
                    .map_or(Join::Plain, |all| if all { Join::And } else { Join::Xor }),
                split: side(&sides.outs[index], node.split)
                    .map_or(Split::Plain, |all| if all { Split::And } else { Split::Xor }),
                silent: node.kind != Kind::Activity,
                role: node.task.role.clone().filter(|_| node.kind == Kind::Activity),
                ..node.task.clone()
            }))
        };
        graph.nodes.iter().enumerate().map(add).collect()
    }

    fn add_edges(&mut self, graph: &Graph, spots: &[Result<usize, usize>]) {
        let guarded: FxHashSet<_> = graph
            .edges
            .iter()
            .filter(|edge| matches!(edge.condition, Condition::Rhai(_)))
            .map(|edge| edge.from)
            .collect();
        let mut joined = FxHashSet::default();
        for edge @ Edge { id, name, from, to, .. } in &graph.edges {
            let (first, [before, after]) =
                (self.workflow.arcs.len(), [from, to].map(|&node| graph.nodes[node].task.at));
            let (middle, cut) = placing::middle(before, &edge.bends, after);
            // Two flows between the same nodes stay two, where one arc would need a weight.
            match (spots[*from], spots[*to], joined.insert((from, to))) {
                (Ok(place), Err(task), true) => _ = self.input(place, task),
                (Err(task), Ok(place), true) => _ = self.output(task, place),
                (start, end, _) => {
                    let giver = start.map_or_else(
                        |task| task,
                        |place| {
                            let step = self.step(if id.is_empty() { "step" } else { id }, "", middle);
                            self.input(place, step);
                            step
                        },
                    );
                    let taker = match end {
                        Ok(place) if start.is_ok() => {
                            self.output(giver, place);
                            None
                        }
                        Ok(place) => {
                            let step = self.step("step", "", middle);
                            self.output(step, place);
                            Some(step)
                        }
                        Err(task) => Some(task),
                    };
                    if let Some(taker) = taker {
                        let place = self.place(id, name, middle);
                        self.output(giver, place);
                        self.input(place, taker);
                    }
                }
            }
            let start = spots[*from]
                .map_or_else(|task| &self.workflow.tasks[task].id, |place| &self.workflow.places[place].id);
            let arcs = &mut self.workflow.arcs[first..];
            let mut blocker = None;
            if let Some(arc) = arcs.iter_mut().find(|arc| arc.from == *start) {
                // A task that its own input inhibits is dead.
                blocker = (edge.condition == Condition::Never)
                    .then(|| Arc { kind: ArcKind::Inhibitor, ..arc.clone() });
                arc.guard = match &edge.condition {
                    Condition::Rhai(guard) => guard.clone(),
                    Condition::Otherwise if guarded.contains(from) => "else".into(),
                    _ => String::new(),
                };
                arc.probability =
                    (edge.condition == Condition::Exception).then(Amount::default).or(edge.probability);
            }
            match arcs {
                [only] => only.bends = edge.bends.clone(),
                [into, onward] => {
                    (into.bends, onward.bends) = (edge.bends[..cut].into(), edge.bends[cut..].into())
                }
                _ => {}
            }
            self.workflow.arcs.extend(blocker);
        }
    }
}

impl Graph {
    /// A message is one more input or output, so its node must take and give all of them.
    fn isolate_talkers(&mut self) {
        let sides = self.sides();
        for node in (0..self.nodes.len()).filter(|&node| self.nodes[node].talks).collect::<Vec<_>>() {
            if sides.ins[node].len() > 1 {
                self.door(node, &sides.ins[node], Gate::Xor);
            }
            self.resplit(node, &sides.outs[node], Gate::And);
        }
    }
}
