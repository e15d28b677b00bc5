//! Copying and pasting. A clipping is a whole document, so it can cross to another tab as text.

use netloom_diagram::{Part, Rect, Vector, layout};
use netloom_model::{Arc, Document, Point, Workflow};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Made;
use super::pen::Pen;
use crate::Selection;

/// The id of a clipping's main workflow, which tells it from a document that is pasted in order to open it.
const CLIPPING: &str = "netloom-clipping";

pub fn is_clipping(document: &Document) -> bool {
    document.workflows[0].id == CLIPPING && document.is_laid_out()
}

/// The chosen nodes and notes, with the arcs between those nodes.
pub fn excerpt(workflow: &Workflow, parts: &Selection) -> Workflow {
    let mut excerpt = Workflow { routing: workflow.routing, ..Workflow::default() };
    for &part in parts {
        match part {
            Part::Node(netloom_model::Node::Place(index)) => {
                excerpt.places.push(workflow.places[index].clone())
            }
            Part::Node(netloom_model::Node::Task(index)) => excerpt.tasks.push(workflow.tasks[index].clone()),
            Part::Note(index) => excerpt.notes.push(workflow.notes[index].clone()),
            _ => {}
        }
    }
    let ids: FxHashSet<_> =
        parts.iter().filter_map(|part| part.node()).map(|node| workflow.id_of(node)).collect();
    excerpt.arcs = workflow
        .arcs
        .iter()
        .filter(|arc| ids.contains(&*arc.from) && ids.contains(&*arc.to))
        .cloned()
        .collect();
    excerpt
}

/// The chosen parts, with the subprocesses, activities and resources that they use.
pub fn clipping(document: &Document, workflow: &Workflow, parts: &Selection) -> Document {
    let mut clipping = Document::new("", Workflow { id: CLIPPING.into(), ..excerpt(workflow, parts) });
    let mut next = 0;
    while let Some(holder) = clipping.workflows.get(next) {
        let used = document.activities.iter().filter(|activity| {
            holder.tasks.iter().any(|task| task.activity.as_ref() == Some(&activity.name))
        });
        let ids = holder
            .tasks
            .iter()
            .map(|task| &task.subprocess)
            .chain(used.clone().map(|activity| &activity.workflow));
        let called: Vec<_> = ids.filter_map(|id| document.workflow_index(id.as_ref()?)).collect();
        used.collect::<Vec<_>>().into_iter().for_each(|activity| clipping.adopt_activity(activity, document));
        for inner in called.into_iter().map(|index| &document.workflows[index]) {
            if clipping.workflow_index(&inner.id).is_none() {
                clipping.workflows.push(inner.clone());
            }
        }
        next += 1;
    }
    let tasks = clipping.workflows.iter().flat_map(|workflow| &workflow.tasks);
    let used: FxHashSet<_> =
        tasks.flat_map(|task| task.role.iter().chain(task.needs.iter().map(|need| &need.resource))).collect();
    clipping.resources =
        document.resources.iter().filter(|resource| used.contains(&resource.name)).cloned().collect();
    clipping
}

/// Subprocesses are copied too, so that changing a pasted one leaves its original alone.
pub fn paste(document: &mut Document, open: usize, mut clipping: Document, at: Point) -> Made {
    let mut ids = document.workflow_ids();
    let renamed: FxHashMap<_, _> =
        clipping.workflows[1..].iter().map(|inner| (inner.id.clone(), ids.claim(&inner.id))).collect();
    for workflow in &mut clipping.workflows {
        let called = workflow.tasks.iter_mut().filter_map(|task| task.subprocess.as_mut());
        called.chain([&mut workflow.id]).for_each(|id| *id = renamed.get(id).unwrap_or(id).clone());
    }
    for mut activity in std::mem::take(&mut clipping.activities) {
        activity.workflow = activity.workflow.map(|id| renamed.get(&id).cloned().unwrap_or(id));
        document.adopt_activity(&activity, &clipping);
    }
    clipping.resources.retain(|new| document.resources.iter().all(|old| old.name != new.name));
    document.resources.append(&mut clipping.resources);
    let mut content = clipping.workflows.remove(0);
    document.workflows.append(&mut clipping.workflows);
    let bounds = content
        .points_mut()
        .map(|point| Rect::square((*point).into(), 0.0))
        .reduce(Rect::union)
        .unwrap_or_default();
    let mut pen = Pen::new(&mut document.workflows[open]);
    let wanted = Vector::from(at) - bounds.centre();
    let mut shift = Vector::new(layout::snap(wanted.x), layout::snap(wanted.y));
    let (corner, far) = ((bounds.min + shift).rounded(), (bounds.max + shift).rounded());
    shift.y += f64::from(pen.free_band(corner.0, far.0, corner.1, far.1 - corner.1) - corner.1);
    content.points_mut().for_each(|point| *point = (Vector::from(*point) + shift).rounded());
    Ok(Some(pen.adopt_all(content)))
}

impl Pen<'_> {
    /// Adds all of another workflow under fresh ids, after what is there and in the same order.
    pub fn adopt_all(&mut self, content: Workflow) -> Selection {
        let mut nodes = FxHashMap::default();
        for place in content.places {
            nodes.insert(place.id.clone(), self.adopt_place(place));
        }
        for task in content.tasks {
            nodes.insert(task.id.clone(), self.adopt_task(task));
        }
        for arc in content.arcs {
            let [from, to] = [&arc.from, &arc.to].map(|id| self.workflow.id_of(nodes[id]).to_owned());
            self.workflow.arcs.push(Arc { from, to, ..arc });
        }
        nodes
            .into_values()
            .map(Part::Node)
            .chain(content.notes.into_iter().map(|note| self.adopt_note(note)))
            .collect()
    }
}
