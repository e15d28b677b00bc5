//! A workflow as a flow graph, in which only gateways split and join.

use std::collections::{BTreeSet, VecDeque};

use netloom_model::{
    ArcKind, Join, Node as Element, Problem, Side, Split, Task, Trigger, Wiring, Workflow, list, quoted,
};

use super::graph::{Condition, Gate, Graph, Kind, Node};

fn condition(guard: &str) -> Condition {
    match guard.trim() {
        "" => Condition::None,
        guard if guard.eq_ignore_ascii_case("else") => Condition::Otherwise,
        guard => Condition::Rhai(guard.into()),
    }
}

/// A task that takes and gives all its arcs' tokens can read one by taking it and giving it back.
fn with_reads_as_loops(workflow: &Workflow) -> Result<Workflow, Problem> {
    let mut copy = workflow.clone();
    for (index, link) in Wiring::new(workflow)?.links.iter().enumerate() {
        let (arc, task) = (&workflow.arcs[index], &workflow.tasks[link.task]);
        if arc.kind == ArcKind::Read
            && task.join != Join::Xor
            && matches!(task.split, Split::Plain | Split::And)
        {
            copy.arcs[index].kind = ArcKind::Normal;
            copy.arcs.push(netloom_model::Arc::new(&arc.to, &arc.from));
        }
    }
    Ok(copy)
}

impl Graph {
    /// An activity keeps its task's id, and other ids may repeat. Every node has the role of a task beside it.
    /// Inhibitor arcs, weights and tokens have no such form, and are left out.
    pub fn of(workflow: &Workflow) -> Result<Self, Problem> {
        let workflow = &with_reads_as_loops(workflow)?;
        let wiring = Wiring::new(workflow)?;
        let mut graph = Self { id: workflow.id.clone(), name: workflow.name.clone(), ..Self::default() };
        let degrees = |task| {
            [wiring.incoming(Element::Task(task)).count(), wiring.outgoing(Element::Task(task)).count()]
        };
        let doors: Vec<_> = workflow
            .tasks
            .iter()
            .enumerate()
            .map(|(index, task)| graph.draw_task(task, degrees(index)))
            .collect();
        for (index, place) in workflow.places.iter().enumerate() {
            let end = |side: usize| {
                let (doors, links) = (&doors, &wiring.links);
                move |(arc, _): (usize, Element)| {
                    (doors[links[arc].task][side], condition(&workflow.arcs[arc].guard))
                }
            };
            let givers: Vec<_> = wiring.incoming(Element::Place(index)).map(end(1)).collect();
            let takers: Vec<_> = wiring.outgoing(Element::Place(index)).map(end(0)).collect();
            if let ([(from, guard)], [(to, _)]) = (&givers[..], &takers[..]) {
                let edge = graph.connect(*from, *to);
                (edge.id, edge.name, edge.condition) = (place.id.clone(), place.name.clone(), guard.clone());
                continue;
            }
            let Some(&(neighbour, _)) = takers.first().or(givers.first()) else { continue };
            let is_awaited = |(_, task): (usize, Element)| matches!(task, Element::Task(task) if matches!(workflow.tasks[task].trigger, Some(Trigger::Message | Trigger::Time)));
            let is_race = takers.len() > 1
                && wiring.outgoing(Element::Place(index)).any(is_awaited)
                && takers.iter().all(|(_, guard)| !guard.is_test());
            let gate = if is_race { Gate::Race } else { Gate::Xor };
            let mut chain = match (givers.len(), takers.len()) {
                (0, 1) => vec![Node::new(Kind::Start, &place.id, "")],
                (0, _) => vec![Node::new(Kind::Start, &place.id, ""), Node::gateway(gate, &place.id, "")],
                (_, 0) => vec![Node::new(Kind::End, &place.id, "")],
                _ => vec![Node::gateway(gate, &place.id, "")],
            };
            chain[0].task.name = place.name.clone();
            let [entry, exit] = graph.draw_chain(chain, graph.nodes[neighbour].task.role.clone());
            givers.into_iter().for_each(|(from, guard)| graph.connect(from, entry).condition = guard);
            for ((to, guard), (_, task)) in takers.into_iter().zip(wiring.outgoing(Element::Place(index))) {
                let to =
                    if is_race { graph.draw_race_entry(to, &workflow.describe(&wiring, task)) } else { to };
                graph.connect(exit, to).condition = guard;
            }
        }
        graph.settle_defaults();
        graph.spread_roles();
        Ok(graph)
    }

    /// Returns the nodes by which it is entered and left.
    fn draw_task(&mut self, task: &Task, [inputs, outputs]: [usize; 2]) -> [usize; 2] {
        let join = (inputs > 1).then_some(if task.join == Join::Xor { Gate::Xor } else { Gate::And });
        let split = (outputs > 1).then_some(match task.split {
            Split::Plain | Split::And => Gate::And,
            Split::Xor => Gate::Xor,
            Split::AndOr => Gate::Or,
        });
        let works = !task.silent || task.subprocess.is_some();
        let waits =
            task.trigger.filter(|&trigger| !works || trigger == Trigger::Time || task.subprocess.is_some());
        let mut chain =
            Vec::from_iter(join.map(|gate| Node::gateway(gate, &format!("{}_join", task.id), "")));
        if waits.is_some_and(|trigger| trigger != Trigger::Resource) || (!works && join.or(split).is_none()) {
            chain.push_mut(Node::new(Kind::Event, &format!("{}_event", task.id), "")).task.trigger = waits;
        }
        if works {
            let own = Task {
                name: task.title().into(),
                trigger: task.trigger.filter(|_| waits.is_none()),
                ..task.clone()
            };
            chain.push(Node { task: own, ..Node::new(Kind::Activity, "", "") });
        }
        chain.extend(split.map(|gate| Node::gateway(gate, &format!("{}_split", task.id), "")));
        if let Some(last) = chain.last_mut().filter(|_| !works) {
            (last.task.id, last.task.name) = (task.id.clone(), task.caption().into());
        }
        self.draw_chain(chain, task.role.clone())
    }

    /// Only events may follow an event-based gateway. Returns `node` if it is one, and otherwise a conditional event
    /// before it, which stands for the start of the task `task_name`.
    fn draw_race_entry(&mut self, node: usize, task_name: &str) -> usize {
        let Node { kind, task, .. } = &self.nodes[node];
        if matches!((kind, task.trigger), (Kind::Event, Some(_)) | (Kind::Activity, Some(Trigger::Message))) {
            return node;
        }
        let mut event =
            Node::new(Kind::Event, &format!("{}_start", task.id), &format!("{task_name} is taken up"));
        event.task.trigger = Some(Trigger::Resource);
        let event = self.add(event);
        self.connect(event, node);
        event
    }

    fn draw_chain(&mut self, chain: Vec<Node>, role: Option<String>) -> [usize; 2] {
        let first = self.nodes.len();
        for mut node in chain {
            node.task.role = role.clone();
            let added = self.add(node);
            if added > first {
                self.connect(added - 1, added);
            }
        }
        [first, self.nodes.len() - 1]
    }

    /// Gateways and events without a role take a neighbour's, so that they need no lane of their own.
    fn spread_roles(&mut self) {
        let sides = self.sides();
        let mut open =
            VecDeque::from_iter((0..self.nodes.len()).filter(|&node| self.nodes[node].task.role.is_some()));
        while let Some(node) = open.pop_front() {
            let edges = sides.outs[node].iter().chain(&sides.ins[node]).map(|&edge| &self.edges[edge]);
            for other in edges.flat_map(|edge| [edge.from, edge.to]) {
                if self.nodes[other].kind != Kind::Activity && self.nodes[other].task.role.is_none() {
                    self.nodes[other].task.role = self.nodes[node].task.role.clone();
                    open.push_back(other);
                }
            }
        }
    }

    /// Only choices have conditions. Beside guarded flows, the first without a guard is the default.
    fn settle_defaults(&mut self) {
        for (node, outs) in self.sides().outs.into_iter().enumerate() {
            let chooses = outs.len() > 1 && matches!(self.nodes[node].split, Gate::Xor | Gate::Or);
            let mut wants_default = chooses && outs.iter().any(|&edge| self.edges[edge].condition.is_test());
            for edge in outs {
                let condition = &mut self.edges[edge].condition;
                if !(chooses && condition.is_test()) {
                    *condition = if std::mem::take(&mut wants_default) {
                        Condition::Otherwise
                    } else {
                        Condition::None
                    };
                }
            }
        }
    }
}

/// Where the flow graph of a workflow may behave unlike it.
pub fn departures(workflow: &Workflow) -> Result<Vec<String>, Problem> {
    let workflow = &with_reads_as_loops(workflow)?;
    let wiring = Wiring::new(workflow)?;
    let is_contested = |&place: &Element| wiring.outgoing(place).nth(1).is_some();
    let waits_and_competes = |&task: &usize| {
        let mut inputs = wiring.incoming(Element::Task(task)).map(|input| input.1);
        workflow.tasks[task].join != Join::Xor
            && inputs.clone().nth(1).is_some()
            && inputs.any(|place| is_contested(&place))
    };
    let special = |&arc: &usize| workflow.arcs[arc].kind != ArcKind::Normal || workflow.arcs[arc].weight > 1;
    let is_test = |arc: usize| condition(&workflow.arcs[arc].guard).is_test();
    let loses_guard = |&arc: &usize| {
        let link = wiring.links[arc];
        is_test(arc) && link.side != Side::Output && !is_contested(&Element::Place(link.place))
    };
    let is_guarded_race = |&arc: &usize| {
        let link = wiring.links[arc];
        link.side == Side::Input
            && matches!(workflow.tasks[link.task].trigger, Some(Trigger::Message | Trigger::Time))
            && is_contested(&Element::Place(link.place))
            && wiring.outgoing(Element::Place(link.place)).any(|(rival_arc, _)| is_test(rival_arc))
    };
    let has_two_defaults = |&task: &usize| {
        let tests = || wiring.outgoing(Element::Task(task)).map(|output| is_test(output.0));
        matches!(workflow.tasks[task].split, Split::Xor | Split::AndOr)
            && tests().any(|test| test)
            && tests().filter(|test| !test).count() > 1
    };
    let kinds: [(_, BTreeSet<_>); 5] = [
        (
            "A gateway with conditions chooses before a message or a time has come",
            (0..workflow.arcs.len()).filter(is_guarded_race).map(|arc| wiring.links[arc].task).collect(),
        ),
        (
            "A guard that decides no choice is left out",
            (0..workflow.arcs.len()).filter(loses_guard).map(|arc| wiring.links[arc].task).collect(),
        ),
        ("A gateway has only one default", (0..workflow.tasks.len()).filter(has_two_defaults).collect()),
        (
            "A gateway chooses before a join is ready",
            (0..workflow.tasks.len()).filter(waits_and_competes).collect(),
        ),
        (
            "Weights, read arcs and inhibitor arcs are left out",
            (0..workflow.arcs.len()).filter(special).map(|arc| wiring.links[arc].task).collect(),
        ),
    ];
    let sentence = |(what, tasks): (&str, BTreeSet<usize>)| {
        let names = list(BTreeSet::from_iter(
            tasks.iter().map(|&task| workflow.mention(&wiring, Element::Task(task))),
        ));
        (!tasks.is_empty())
            .then(|| format!("{what}, so in other tools it may behave differently at {names}."))
    };
    let shapeless = wiring.ends(workflow).is_err().then(|| {
        format!(
            "{} is not a workflow net, so in other tools it may start and end differently.",
            quoted(workflow.title())
        )
    });
    Ok(kinds.into_iter().filter_map(sentence).chain(shapeless).collect())
}
