//! Making subprocesses, and undoing them again.

use netloom_diagram::{Part, Rect, Vector};
use netloom_model::{Document, Node, Point, Problem, Side, Task, Wiring, Workflow, quoted};

use super::clipboard::excerpt;
use super::pen::{Pen, STEP, offset};
use super::region::Region;
use super::{Made, selecting};
use crate::Selection;

fn attach(document: &mut Document, open: usize, task: usize, content: Workflow) {
    let id = document.workflow_ids().claim("sub");
    let task = &mut document.workflows[open].tasks[task];
    task.subprocess = Some(id.clone());
    let name = task.name.clone();
    document.workflows.push(Workflow { id, name, ..content });
}

/// Makes a task a subprocess that holds one task.
pub fn give_content(document: &mut Document, open: usize, task: usize) {
    let mut content = Workflow::default();
    let mut pen = Pen::new(&mut content);
    let first = pen.add_task(Point(120, 100));
    pen.give_ends(first, 0);
    attach(document, open, task, content);
}

/// Removes what these tasks used and no other does. Removing a workflow from before the open one is safe, since the
/// trail holds tasks and not workflows.
pub fn drop_unused(document: &mut Document, open: usize, gone: Vec<Task>) {
    let (workflows, activities): (Vec<_>, Vec<_>) =
        gone.into_iter().map(|task| (task.subprocess, task.activity)).unzip();
    let kept = document.workflows[open].id.clone();
    document.drop_unused(
        workflows.into_iter().flatten().collect(),
        activities.into_iter().flatten().collect(),
        &kept,
    );
}

pub fn extract(document: &mut Document, open: usize, selected: &[Node]) -> Made {
    let mut pen = Pen::new(&mut document.workflows[open]);
    let region = Region::around(pen.workflow, selected)?;
    let inside = |node| region.nodes.contains(&node);
    let tests = region.wiring.links.iter().filter(|link| matches!(link.side, Side::Read | Side::Inhibitor));
    if tests.into_iter().any(|link| inside(Node::Place(link.place)) != inside(Node::Task(link.task))) {
        return Err(Problem::new(
            "A read or inhibitor arc crosses the edge of the selection.",
            "Select both of its ends, or neither.",
        ));
    }
    let bounds = region.bounds(&pen);
    let [entry, exit] = [0, 1].map(|side| {
        pen.at(region
            .place(&region.borders[side])
            .filter(|_| region.borders[side].len() > 1)
            .unwrap_or(region.gate(side)))
            .1
    });
    let (left, right) = (bounds.min.x as i32, bounds.max.x as i32);
    let task = pen.add_task(Point(left, entry.midpoint(exit)));
    pen.task(task).name = "Subprocess".into();
    let ends = region.detach(
        &mut pen,
        [task, task],
        [offset(Point(left, entry), -STEP, 0), offset(Point(right, exit), STEP, 0)],
    );
    let parts: Selection = region.nodes.iter().copied().chain(ends).map(Part::Node).collect();
    let content = excerpt(pen.workflow, &parts);
    let task = pen.remove(&parts, &[task])[0];
    let alone = pen.workflow.nodes().all(|node| node == task || !(left..=right).contains(&pen.at(node).0));
    if alone {
        pen.make_room(right, left - right);
    }
    if let Node::Task(index) = task {
        attach(document, open, index, content);
    }
    selecting([task])
}

pub fn inline(document: &mut Document, open: usize, index: usize) -> Made {
    let caller = document.workflows[open].tasks[index].clone();
    if !caller.fields.is_empty() {
        let cause = format!(
            "{} gives other names to its inputs or outputs, which its tasks would lose.",
            quoted(caller.title())
        );
        return Err(Problem::new(cause, "Set its fields back to the activity's own names first."));
    }
    let content = caller
        .subprocess
        .as_ref()
        .and_then(|id| document.workflow_index(id))
        .map(|index| document.workflows[index].clone());
    let ends = content.as_ref().and_then(|content| Wiring::new(content).ok()?.ends(content).ok());
    let (Some(mut content), Some(ends)) = (content, ends) else {
        let cause = format!("{} holds no workflow net to put in its place.", quoted(caller.title()));
        return Err(Problem::new(cause, "Open it, and give it one start and one end."));
    };
    let (mut pen, task) = (Pen::new(&mut document.workflows[open]), Node::Task(index));
    let [source, sink] = [ends.source, ends.sink].map(|end| Node::Place(end.index()));
    let bounds = content
        .nodes()
        .filter_map(|node| content.position(node))
        .map(|at| Rect::square(at.into(), 0.0))
        .reduce(Rect::union)
        .unwrap_or_default();
    let (at, width) = (pen.at(task), bounds.size().x as i32);
    let shift = Vector::from(offset(at, -STEP, 0))
        - Vector::new(bounds.min.x, content.position(source).unwrap_or_default().1.into());
    content.points_mut().for_each(|point| *point = (Vector::from(*point) + shift).rounded());
    pen.make_room(at.0 + STEP / 2, (width - 2 * STEP).max(0));
    let (numbers, place_count) = (pen.adopt_all(content), pen.workflow.places.len());
    let adopted: Vec<_> = numbers.iter().filter_map(|part| part.node()).collect();
    let first_place = place_count - adopted.iter().filter(|node| matches!(node, Node::Place(_))).count();
    let mut gone: Selection = [Part::Node(task)].into();
    for (side, end) in [(Side::Input, source), (Side::Output, sink)] {
        let Node::Place(end) = end else { continue };
        gone.extend(pen.stitch(task, &caller, side, first_place + end).map(Part::Node));
    }
    let kept: Vec<_> = adopted.into_iter().filter(|&node| matches!(node, Node::Task(_))).collect();
    let kept = pen.remove(&gone, &kept);
    drop_unused(document, open, vec![caller]);
    selecting(kept)
}

impl Pen<'_> {
    /// Hands one side of a subprocess task over to the end of its content. Returns the end if it is now spare.
    fn stitch(&mut self, task: Node, caller: &Task, side: Side, end: usize) -> Option<Node> {
        self.workflow.places[end].tokens = 0;
        self.workflow.places[end].timestamps.clear();
        let (wiring, end, entering) = (self.wiring(), Node::Place(end), side == Side::Input);
        let outer: Vec<_> = wiring
            .arcs_at(task)
            .iter()
            .copied()
            .filter(|&arc| (wiring.links[arc].side != Side::Output) == entering)
            .collect();
        let plain = |arc: usize| {
            wiring.links[arc].side == side
                && self.workflow.arcs[arc].weight == 1
                && self.workflow.arcs[arc].guard.is_empty()
        };
        let waits = entering && caller.trigger.is_some();
        let untested = wiring.arcs_on(end, Side::Inhibitor).next().is_none();
        let heir = match (&outer[..], wiring.arcs_at(end)) {
            (&[arc], _) if plain(arc) && untested && !waits => {
                self.merge_place(end, Node::Place(wiring.links[arc].place));
                return Some(end);
            }
            (_, &[arc])
                if plain(arc)
                    && !waits
                    && wiring.arcs_on(Node::Task(wiring.links[arc].task), side).count() == 1 =>
            {
                Some(Node::Task(wiring.links[arc].task))
            }
            _ => None,
        };
        let taker = heir.unwrap_or_else(|| {
            let router = self.adopt_task(Task {
                silent: true,
                at: Some(self.clear_of_nodes(self.at(end))),
                ..Task::default()
            });
            *self.workflow.position_mut(end) = Some(self.clear_of_nodes(self.at(end)));
            self.task(router).trigger = caller.trigger.filter(|_| entering);
            self.chain(&if entering { [router, end] } else { [end, router] });
            router
        });
        outer.iter().for_each(|&arc| self.reattach(arc, task, taker));
        let taker = self.task(taker);
        (taker.join, taker.split) =
            if entering { (caller.join, taker.split) } else { (taker.join, caller.split) };
        heir.map(|_| end)
    }
}
