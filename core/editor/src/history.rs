//! Undo and redo. A step keeps only what differs between the document before and after it, so no command has
//! to know how to reverse itself.

use std::mem::{swap, take};

use netloom_model::{Arc, Document, Note, Place, Task, Workflow};

use crate::Focus;

/// The difference between two lists. Swapping it in leaves it holding the way back.
#[derive(Clone)]
enum ListPatch<T> {
    Items(Vec<(usize, T)>),
    Stretch { start: usize, length: usize, items: Vec<T> },
}

impl<T: Clone + PartialEq> ListPatch<T> {
    fn between(from: &[T], to: &[T]) -> Self {
        if from.len() == to.len() {
            return Self::Items(
                (0..to.len())
                    .filter(|&index| from[index] != to[index])
                    .map(|index| (index, to[index].clone()))
                    .collect(),
            );
        }
        let start = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let tail =
            from[start..].iter().rev().zip(to[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        Self::Stretch { start, length: from.len() - start - tail, items: to[start..to.len() - tail].to_vec() }
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Items(items) if items.is_empty())
    }

    fn swap(&mut self, list: &mut Vec<T>) {
        match self {
            Self::Items(items) => items.iter_mut().for_each(|(index, item)| swap(&mut list[*index], item)),
            Self::Stretch { start, length, items } => {
                let range = *start..*start + std::mem::replace(length, items.len());
                *items = list.splice(range, take(items)).collect();
            }
        }
    }
}

/// Exchanges the long lists, so that whatever else a workflow holds can be compared and swapped whole.
fn swap_lists(a: &mut Workflow, b: &mut Workflow) {
    swap(&mut a.places, &mut b.places);
    swap(&mut a.tasks, &mut b.tasks);
    swap(&mut a.arcs, &mut b.arcs);
    swap(&mut a.notes, &mut b.notes);
}

fn workflow_shell(workflow: &mut Workflow) -> Workflow {
    let mut lists = Workflow::default();
    swap_lists(workflow, &mut lists);
    let shell = workflow.clone();
    swap_lists(workflow, &mut lists);
    shell
}

fn document_shell(document: &mut Document) -> Document {
    let workflows = take(&mut document.workflows);
    let shell = document.clone();
    document.workflows = workflows;
    shell
}

#[derive(Clone)]
struct WorkflowPatch {
    index: usize,
    shell: Workflow,
    places: ListPatch<Place>,
    tasks: ListPatch<Task>,
    arcs: ListPatch<Arc>,
    notes: ListPatch<Note>,
}

#[derive(Clone)]
struct Patch {
    shell: Option<Box<Document>>,
    /// Used when workflows come or go; `changed` is used otherwise.
    workflows: ListPatch<Workflow>,
    changed: Vec<WorkflowPatch>,
}

impl Patch {
    /// What turns `from` into `to`, or `None` if they are equal. Neither is changed.
    fn between(from: &mut Document, to: &mut Document) -> Option<Self> {
        let shell = Some(Box::new(document_shell(to))).filter(|shell| **shell != document_shell(from));
        if from.workflows.len() != to.workflows.len() {
            return Some(Self {
                shell,
                workflows: ListPatch::between(&from.workflows, &to.workflows),
                changed: Vec::new(),
            });
        }
        let pairs = from.workflows.iter_mut().zip(&mut to.workflows).enumerate();
        let changed = pairs.filter_map(|(index, (from, to))| {
            let patch = WorkflowPatch {
                index,
                shell: workflow_shell(to),
                places: ListPatch::between(&from.places, &to.places),
                tasks: ListPatch::between(&from.tasks, &to.tasks),
                arcs: ListPatch::between(&from.arcs, &to.arcs),
                notes: ListPatch::between(&from.notes, &to.notes),
            };
            let same = patch.places.is_empty()
                && patch.tasks.is_empty()
                && patch.arcs.is_empty()
                && patch.notes.is_empty();
            (!same || patch.shell != workflow_shell(from)).then_some(patch)
        });
        let patch = Self { shell, workflows: ListPatch::Items(Vec::new()), changed: changed.collect() };
        (patch.shell.is_some() || !patch.changed.is_empty()).then_some(patch)
    }

    fn swap(&mut self, document: &mut Document) {
        if let Some(shell) = &mut self.shell {
            swap(document, shell);
            swap(&mut document.workflows, &mut shell.workflows);
        }
        self.workflows.swap(&mut document.workflows);
        for patch in &mut self.changed {
            let workflow = &mut document.workflows[patch.index];
            swap(workflow, &mut patch.shell);
            swap_lists(workflow, &mut patch.shell);
            patch.places.swap(&mut workflow.places);
            patch.tasks.swap(&mut workflow.tasks);
            patch.arcs.swap(&mut workflow.arcs);
            patch.notes.swap(&mut workflow.notes);
        }
    }
}

struct Change {
    patch: Patch,
    /// Before and after.
    foci: [Focus; 2],
    changes_meaning: bool,
}

pub struct History {
    committed: Document,
    done: Vec<Change>,
    undone: Vec<Change>,
}

impl History {
    pub fn new(committed: Document) -> Self {
        Self { committed, done: Vec::new(), undone: Vec::new() }
    }

    pub fn committed(&self) -> &Document {
        &self.committed
    }

    /// Records all that was done to `live` since the last commit as one step, and says if there was anything.
    pub fn commit(&mut self, live: &mut Document, foci: [Focus; 2], changes_meaning: bool) -> bool {
        let Some(mut patch) = Patch::between(&mut self.committed, live) else { return false };
        patch.swap(&mut self.committed);
        self.done.push(Change { patch, foci, changes_meaning });
        self.undone.clear();
        true
    }

    /// Takes back all that was done to `live` since the last commit.
    pub fn restore(&mut self, live: &mut Document) {
        Patch::between(live, &mut self.committed).iter_mut().for_each(|patch| patch.swap(live));
    }

    pub fn fuse(&mut self, live: &mut Document) {
        let mut steps = self.done.split_off(self.done.len().saturating_sub(2));
        steps.iter_mut().rev().for_each(|change| change.patch.swap(&mut self.committed));
        if let (Some(first), Some(last)) = (steps.first(), steps.last()) {
            self.commit(live, [first.foci[0].clone(), last.foci[1].clone()], true);
        }
    }

    pub fn can_step(&self, back: bool) -> bool {
        !if back { &self.done } else { &self.undone }.is_empty()
    }

    /// Undoes or redoes. Returns the focus that goes with the result, and whether the meaning changed.
    pub fn step(&mut self, live: &mut Document, back: bool) -> Option<(Focus, bool)> {
        let (from, to) =
            if back { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        let mut change = from.pop()?;
        change.patch.clone().swap(live);
        change.patch.swap(&mut self.committed);
        let result = (change.foci[usize::from(!back)].clone(), change.changes_meaning);
        to.push(change);
        Some(result)
    }
}
