//! Editing a document: commands, undo, selection, and tools as state machines. There is no browser here.
//!
//! Every change is a [`Command`] given to [`Editor::run`], and is one step of undo. A pointer's gesture previews
//! its command while it lasts, and an [`Action`] is a command aimed at the selection.

mod actions;
mod commands;
mod gestures;
mod history;
mod overlay;
mod snapping;
mod walking;

use std::collections::BTreeSet;

pub use actions::{Action, Direction};
pub use commands::{Alignment, Command, Next, Pattern, Piece, Property, is_clipping};
use gestures::Gesture;
pub use gestures::{Pointer, Tool};
use history::History;
use netloom_diagram::{Drawing, Part, Vector};
use netloom_model::{Document, Node, Point, Problem, Workflow};

/// Nodes, arcs and notes of the open workflow.
pub type Selection = BTreeSet<Part>;

/// Where the user is. It is no part of the document, though undo brings it back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Focus {
    /// The subprocess tasks that lead from the main workflow to the open one, by index.
    trail: Vec<usize>,
    selection: Selection,
    /// Where the keyboard is.
    cursor: Option<Part>,
}

pub struct Editor {
    /// What is on screen, which during a gesture is ahead of what is committed.
    document: Document,
    history: History,
    focus: Focus,
    drawing: Drawing,
    tool: Tool,
    gesture: Gesture,
    revision: u64,
    meaning: u64,
    redraws: u64,
    /// Where the nodes were before the last change, if that is worth animating.
    glide_from: Option<Vec<Option<Point>>>,
}

impl Editor {
    /// Opens a valid document that is laid out. Layout can take long, so it is the engine's work.
    pub fn new(document: Document) -> Result<Self, Problem> {
        Ok(Self {
            drawing: Drawing::new(&document.workflows[0])?,
            history: History::new(document.clone()),
            document,
            focus: Focus::default(),
            tool: Tool::Select,
            gesture: Gesture::Idle,
            revision: 0,
            meaning: 0,
            redraws: 0,
            glide_from: None,
        })
    }

    /// The document as of the last finished command.
    pub fn document(&self) -> &Document {
        self.history.committed()
    }

    /// Counts changes to the document.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Counts the changes that could alter a verdict or a run: all but those of layout.
    pub fn meaning(&self) -> u64 {
        self.meaning
    }

    /// Counts changes to what is drawn, previews included. The selection is no part of that.
    pub fn redraws(&self) -> u64 {
        self.redraws
    }

    /// The workflows from the main one to the open one.
    pub fn trail_workflows(&self) -> impl Iterator<Item = usize> {
        let mut tasks = self.focus.trail.iter();
        std::iter::successors(Some(0), move |&outer| {
            let task = self.document.workflows[outer].tasks.get(*tasks.next()?)?;
            self.document.workflow_index(task.subprocess.as_ref()?)
        })
    }

    pub fn trail(&self) -> &[usize] {
        &self.focus.trail
    }

    /// The open workflow's index in the document.
    pub fn workflow_index(&self) -> usize {
        self.trail_workflows().last().unwrap_or(0)
    }

    /// The open workflow, as it is on screen.
    pub fn workflow(&self) -> &Workflow {
        &self.document.workflows[self.workflow_index()]
    }

    pub fn drawing(&self) -> &Drawing {
        &self.drawing
    }

    pub fn selection(&self) -> &Selection {
        &self.focus.selection
    }

    /// The selected part, if there is just one.
    pub fn only_selected(&self) -> Option<Part> {
        self.focus.selection.first().copied().filter(|_| self.focus.selection.len() == 1)
    }

    pub fn selected_nodes(&self) -> Vec<Node> {
        self.focus.selection.iter().filter_map(|part| part.node()).collect()
    }

    pub fn cursor(&self) -> Option<Part> {
        self.focus.cursor
    }

    pub fn select(&mut self, parts: impl IntoIterator<Item = Part>) {
        self.abort();
        self.focus.selection = parts.into_iter().collect();
        self.focus.cursor = self.focus.selection.last().copied();
    }

    /// Opens the workflow that these subprocess tasks lead to, or the last one on the way that exists.
    pub fn open(&mut self, trail: Vec<usize>) {
        self.abort();
        let came_from = self.focus.trail.strip_prefix(&trail[..]).and_then(|rest| rest.first().copied());
        self.focus = Focus { trail, ..Focus::default() };
        self.redraw();
        self.select(came_from.map(|task| Part::Node(Node::Task(task))));
    }

    /// Carries out a command as one step of undo. If it is refused, nothing changes.
    pub fn run(&mut self, command: Command) -> Result<(), Problem> {
        self.abort();
        let (before, positions) = (self.focus.clone(), command.glides().then(|| self.positions()));
        let (changes_meaning, open) = (command.changes_meaning(), self.workflow_index());
        let result = command.apply(&mut self.document, open).and_then(|made| {
            if changes_meaning {
                self.document.validate()?;
                self.respect_locks()?;
            }
            Ok(made)
        });
        match result {
            Ok(Some(selection)) => self.select(selection),
            Ok(None) => {}
            Err(problem) => {
                self.history.restore(&mut self.document);
                return Err(problem);
            }
        }
        self.commit(before, changes_meaning, positions);
        Ok(())
    }

    fn respect_locks(&self) -> Result<(), Problem> {
        let (before, now) = (self.document(), &self.document);
        let Some(exercise @ netloom_model::Exercise { locked, .. }) = before.assignment() else {
            return Ok(());
        };
        if exercise.is_timed() && !before.is_timed_like(now) {
            return Err(Problem::new(
                "The exercise gives the tasks, their work and the cases.",
                "Change the routing or the staff.",
            ));
        }
        if before.fixed_part(locked) == now.fixed_part(locked) {
            return Ok(());
        }
        Err(Problem::new(
            "The exercise has locked that part of the net.",
            "You can move it, but not change it.",
        ))
    }

    /// Makes the last two steps of undo one, as when a new task has since been given its activity.
    pub fn fuse_steps(&mut self) {
        self.history.fuse(&mut self.document);
    }

    /// Shows what a command would do, until the next thing that happens.
    pub fn try_out(&mut self, command: Command) {
        self.abort();
        let open = self.workflow_index();
        self.gesture = Gesture::Trying(self.focus.clone());
        (self.focus.selection, self.focus.cursor) = Default::default();
        if command.apply(&mut self.document, open).is_ok() {
            self.redraw();
        }
    }

    fn commit(&mut self, before: Focus, changes_meaning: bool, glide_from: Option<Vec<Option<Point>>>) {
        self.redraw();
        if self.history.commit(&mut self.document, [before, self.focus.clone()], changes_meaning) {
            self.count_change(changes_meaning, glide_from);
        }
    }

    fn count_change(&mut self, changes_meaning: bool, glide_from: Option<Vec<Option<Point>>>) {
        self.revision += 1;
        self.meaning += u64::from(changes_meaning);
        self.glide_from = glide_from;
    }

    fn redraw(&mut self) {
        let depth = self.trail_workflows().count() - 1;
        if depth < self.focus.trail.len() {
            self.focus = Focus { trail: self.focus.trail[..depth].to_vec(), ..Focus::default() };
        }
        self.redraws += 1;
        self.drawing = Drawing::new(self.workflow()).expect("the document is valid");
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_step(true)
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_step(false)
    }

    pub fn undo(&mut self) {
        self.step_history(true);
    }

    pub fn redo(&mut self) {
        self.step_history(false);
    }

    fn step_history(&mut self, back: bool) {
        self.abort();
        let positions = self.positions();
        if let Some((focus, changes_meaning)) = self.history.step(&mut self.document, back) {
            let glides = !changes_meaning && focus.trail == self.focus.trail;
            self.focus = focus;
            self.redraw();
            self.count_change(changes_meaning, glides.then_some(positions));
        }
    }

    fn positions(&self) -> Vec<Option<Point>> {
        let workflow = self.workflow();
        workflow.nodes().map(|node| workflow.position(node)).collect()
    }

    /// Whether the last change moved nodes in a way that the eye should follow.
    pub fn glides(&self) -> bool {
        /// Beyond this, frames would be too slow to help.
        const MOST_NODES: usize = 400;
        self.glide_from
            .as_ref()
            .is_some_and(|from| from.len() == self.workflow().node_count() && from.len() <= MOST_NODES)
    }

    /// The open workflow at a share of the way through the last change.
    pub fn gliding(&self, share: f64) -> Option<Workflow> {
        let (from, mut workflow) =
            (self.glide_from.as_ref().filter(|_| self.glides())?, self.workflow().clone());
        for (node, &from) in workflow.nodes().zip(from) {
            let at = workflow.position_mut(node);
            *at = Some(Vector::from(from?).towards((*at)?.into(), share).rounded());
        }
        Some(workflow)
    }
}
