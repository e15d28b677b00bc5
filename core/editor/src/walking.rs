//! Getting about without a pointer: by arrow keys, by name, and by ear.

use netloom_diagram::{Part, Vector};
use netloom_model::{ArcKind, Join, Node, Side, Split, Trigger, capitalised, count, list};

use crate::{Direction, Editor};

impl Editor {
    /// Every node and note.
    pub(crate) fn stops(&self) -> impl Iterator<Item = Part> + use<> {
        self.workflow().nodes().map(Part::Node).chain((0..self.workflow().notes.len()).map(Part::Note))
    }

    /// The nearest stop in a direction. Those joined to `from` by an arc count as nearer than they are.
    pub(crate) fn neighbour(&self, from: Option<Part>, direction: Direction) -> Option<Part> {
        let Some(from) = from else { return self.in_order(None, true) };
        let (origin, ahead, wiring) = (self.centre_of(from), direction.vector(), &self.drawing.wiring);
        let arcs = from.node().map_or(&[][..], |node| wiring.arcs_at(node));
        let joined: Vec<_> =
            arcs.iter().flat_map(|&arc| <[Node; 2]>::from(wiring.links[arc].ends())).collect();
        let cost = |part: Part| {
            let away = self.centre_of(part) - origin;
            let (along, aside) = (away.dot(ahead), away.dot(ahead.turned()).abs());
            let follows = ahead.x != 0.0 && part.node().is_some_and(|node| joined.contains(&node));
            (along > 1.0).then_some((along + 2.0 * aside) * if follows { 0.1 } else { 1.0 })
        };
        self.stops()
            .filter_map(|part| Some((cost(part)?, part)))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|pair| pair.1)
    }

    /// The next or previous stop from left to right and top to bottom. This reaches every one.
    pub(crate) fn in_order(&self, from: Option<Part>, forward: bool) -> Option<Part> {
        let key = |part: Part| {
            let Vector { x, y } = self.centre_of(part);
            (x as i64, y as i64, part)
        };
        let (keys, from) = (|| self.stops().map(key), from.map(key));
        let found = match forward {
            true => keys().filter(|&key| Some(key) > from).min().or_else(|| keys().min()),
            false => keys().filter(|&key| Some(key) < from).max().or_else(|| keys().max()),
        };
        found.map(|key| key.2)
    }

    /// Nodes and notes whose name, or else id, `fits`, in any workflow that can be opened: each with its
    /// trail and a line that says what it is.
    pub fn find(&self, fits: &dyn Fn(&str) -> bool, most: usize) -> Vec<(Vec<usize>, Part, String)> {
        let document = self.document();
        let (mut found, mut workflows, mut next) = (Vec::new(), vec![(0, Vec::new())], 0);
        while let Some((index, trail)) = workflows.get(next).cloned() {
            let workflow = &document.workflows[index];
            let tasks = workflow
                .tasks
                .iter()
                .enumerate()
                .map(|(at, task)| (Part::Node(Node::Task(at)), task.title(), &task.id));
            let places = workflow
                .places
                .iter()
                .enumerate()
                .map(|(at, place)| (Part::Node(Node::Place(at)), &*place.name, &place.id));
            let notes =
                workflow.notes.iter().enumerate().map(|(at, note)| (Part::Note(at), &*note.text, &note.id));
            let matching = tasks
                .chain(places)
                .chain(notes)
                .filter(|(_, name, id)| fits(if name.is_empty() { id } else { name }));
            let within = if index == 0 { String::new() } else { format!(" in {}", workflow.title()) };
            let hits = matching.take(most - found.len()).map(|(part, name, id)| {
                (trail.clone(), part, format!("{}{within}", if name.is_empty() { id } else { name }))
            });
            found.extend(hits.collect::<Vec<_>>());
            for (task, inner) in workflow
                .tasks
                .iter()
                .enumerate()
                .filter_map(|(at, task)| Some((at, document.workflow_index(task.subprocess.as_ref()?)?)))
            {
                if workflows.iter().all(|entry| entry.0 != inner) {
                    workflows.push((inner, [&trail[..], &[task]].concat()));
                }
            }
            next += 1;
        }
        found
    }

    /// A node's name or a note's text.
    pub fn name_of(&self, part: Part) -> &str {
        match (part.node(), part) {
            (Some(Node::Place(index)), _) => &self.workflow().places[index].name,
            (Some(Node::Task(index)), _) => &self.workflow().tasks[index].name,
            (_, Part::Note(index)) => &self.workflow().notes[index].text,
            _ => "",
        }
    }

    /// A part in words, for a screen reader.
    pub fn describe(&self, part: Part) -> String {
        let (workflow, wiring) = (self.workflow(), &self.drawing.wiring);
        let name = |node| workflow.describe(wiring, node);
        let node = match part {
            Part::Node(node) | Part::Label(node) | Part::Halo(node) => node,
            Part::Arc(index) => {
                let (arc, (from, to)) = (&workflow.arcs[index], wiring.links[index].ends());
                let kind = match arc.kind {
                    ArcKind::Normal => "Arc",
                    ArcKind::Read => "Read arc",
                    ArcKind::Inhibitor => "Inhibitor arc",
                };
                return format!("{kind} from {} to {}, weight {}.", name(from), name(to), arc.weight);
            }
            Part::Note(index) => return format!("Note: {}", workflow.notes[index].text),
            Part::Overview(_) | Part::Overlay(_) => return String::new(),
        };
        let mut facts = vec![capitalised(&name(node))];
        match node {
            Node::Place(index) => {
                facts.extend(["place".into(), count(workflow.places[index].tokens.into(), "token")])
            }
            Node::Task(index) => {
                let task = &workflow.tasks[index];
                let kinds = [
                    (task.subprocess.is_none(), "task"),
                    (task.subprocess.is_some(), "subprocess"),
                    (task.silent, "silent"),
                    (task.join == Join::And, "AND-join"),
                    (task.join == Join::Xor, "XOR-join"),
                    (task.split == Split::And, "AND-split"),
                    (task.split == Split::Xor, "XOR-split"),
                    (task.split == Split::AndOr, "AND/OR split"),
                    (task.trigger == Some(Trigger::Resource), "waits for a resource"),
                    (task.trigger == Some(Trigger::Message), "waits for a message"),
                    (task.trigger == Some(Trigger::Time), "waits for a time"),
                ];
                facts.extend(
                    kinds
                        .into_iter()
                        .filter(|kind| kind.0)
                        .map(|kind| kind.1.into())
                        .chain(task.role.iter().map(|role| format!("done by {role}"))),
                );
            }
        }
        let other_end = |arc: usize| match node {
            Node::Place(_) => name(Node::Task(wiring.links[arc].task)),
            Node::Task(_) => workflow.describe_branch(wiring, arc),
        };
        let sides: [(&str, Vec<usize>); 4] = [
            ("After", wiring.incoming(node).map(|pair| pair.0).collect()),
            ("Before", wiring.outgoing(node).map(|pair| pair.0).collect()),
            ("Read arc with", wiring.arcs_on(node, Side::Read).collect()),
            ("Inhibitor arc with", wiring.arcs_on(node, Side::Inhibitor).collect()),
        ];
        let sides = sides
            .into_iter()
            .filter(|side| !side.1.is_empty())
            .map(|(word, arcs)| format!(" {word} {}.", list(arcs.into_iter().map(other_end))));
        format!("{}.{}", facts.join(", "), sides.collect::<String>())
    }
}
