//! What keys, buttons and the palette ask for: commands aimed at the selection, and moves of the selection.

use netloom_diagram::{Part, Rect, Vector, layout};
use netloom_model::{ArcKind, Document, Node, Point, Problem};

use crate::commands::clipping;
use crate::gestures::Gesture;
use crate::{Alignment, Command, Editor, Next, Pattern, Piece, Property, Tool};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    pub fn vector(self) -> Vector {
        [Vector::new(-1.0, 0.0), Vector::new(1.0, 0.0), Vector::new(0.0, -1.0), Vector::new(0.0, 1.0)]
            [self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Undo,
    Redo,
    Use(Tool),
    /// Sets a piece down without a pointer: in the selected arc, or else in the middle of the view.
    Add(Piece),
    /// After the selected node. With several selected, a task joins their branches.
    Append(Next),
    /// Starts an arc at the selected node.
    Connect(ArcKind),
    /// Around the selected tasks, in the selected arc, or else on its own.
    Pattern(Pattern),
    Delete {
        heal: bool,
    },
    Duplicate,
    Extract,
    Inline,
    OpenSubprocess,
    CloseSubprocess,
    /// Adds or takes a token, or changes an arc's weight.
    Count(i32),
    Reverse,
    AddBend,
    /// Removes bends, and lets labels find their own places again.
    Straighten,
    Align(Alignment),

    Nudge(Direction),
    NudgeLabel(Direction),
    Walk(Direction),
    /// Walks, and keeps what was selected.
    Extend(Direction),
    /// To the next or the previous node from left to right.
    Step {
        forward: bool,
    },
    /// Through the arcs of the node at the cursor.
    NextArc,
    SelectAll,
    /// Ends the arc that is being drawn, or sets down the tool's piece.
    Confirm,
    /// Ends the gesture, else puts the tool away, else selects nothing.
    Cancel,
}

fn needs(what: &str) -> Problem {
    Problem::new(format!("That needs {what}."), "Select one first.")
}

impl Editor {
    /// Whether [`Action::Confirm`] has anything to do.
    pub fn awaits_confirmation(&self) -> bool {
        matches!(self.gesture, Gesture::Connecting { .. }) || matches!(self.tool, Tool::Add(_))
    }

    /// `middle` is the point of the drawing in the middle of the view.
    pub fn perform(&mut self, action: Action, middle: Vector) -> Result<(), Problem> {
        if matches!(self.gesture, Gesture::Trying(_)) {
            self.abort();
        }
        let (nodes, parts, only) = (self.selected_nodes(), self.selection().clone(), self.only_selected());
        let node = only.and_then(Part::node).ok_or_else(|| needs("one task or place"));
        let arc = if let Some(Part::Arc(arc)) = only { Some(arc) } else { None };
        let subprocess = match node {
            Ok(Node::Task(index)) if self.workflow().tasks[index].subprocess.is_some() => Ok(index),
            _ => Err(needs("a subprocess")),
        };
        let at = Vector::new(layout::snap(middle.x), layout::snap(middle.y)).rounded();
        let command = match action {
            Action::Add(piece) => Command::Add { piece, at, on: arc.filter(|_| piece != Piece::Note) },
            Action::Append(Next::Task) if nodes.len() > 1 => Command::JoinBranches(nodes),
            Action::Append(Next::Task) if arc.is_some() || self.workflow().node_count() == 0 => {
                Command::Add { piece: Piece::Task, at, on: arc }
            }
            Action::Append(next) => Command::Append { from: node?, next },
            Action::Pattern(pattern) if nodes.is_empty() => Command::Insert { pattern, at, on: arc },
            Action::Pattern(pattern) => Command::Wrap(nodes, pattern),
            Action::Delete { heal } => Command::Delete { parts, heal },
            Action::Duplicate => {
                let bounds = self.selection_bounds().ok_or_else(|| needs("something to copy"))?;
                let below = bounds.centre() + Vector::new(0.0, bounds.size().y + 70.0);
                Command::Paste(
                    Box::new(self.copy().ok_or_else(|| needs("a node or a note"))?),
                    below.rounded(),
                )
            }
            Action::Extract => Command::Extract(nodes),
            Action::Inline => Command::Inline(subprocess?),
            Action::Count(change) => Command::Set(
                parts,
                match (node, arc) {
                    (Ok(Node::Place(index)), _) => {
                        Property::Tokens(self.workflow().places[index].tokens.saturating_add_signed(change))
                    }
                    (_, Some(arc)) => {
                        Property::Weight(self.workflow().arcs[arc].weight.saturating_add_signed(change))
                    }
                    _ => return Err(needs("one place or one arc")),
                },
            ),
            Action::Reverse => {
                arc.map(|_| Command::Set(parts, Property::Reversed)).ok_or_else(|| needs("an arc"))?
            }
            Action::AddBend => self.bent_once_more(arc.ok_or_else(|| needs("an arc"))?),
            Action::Straighten => match arc {
                Some(arc) => Command::Bend { arc, bends: Vec::new() },
                None => Command::PlaceLabel { node: node?, offset: None },
            },
            Action::Align(alignment) => Command::Align(nodes, alignment),
            Action::Nudge(direction) => {
                let by = direction.vector() * layout::GRID;
                match arc.map(|arc| (arc, self.workflow().arcs[arc].bends.clone())) {
                    Some((arc, mut bends)) => {
                        bends
                            .last_mut()
                            .into_iter()
                            .for_each(|bend| *bend = (Vector::from(*bend) + by).rounded());
                        Command::Bend { arc, bends }
                    }
                    None => {
                        // A step that would land on another node goes on past it.
                        let is_clear = |by: &Vector| {
                            nodes.len() > 1
                                || nodes.iter().all(|&node| {
                                    self.drawing
                                        .node_at(
                                            self.workflow(),
                                            self.drawing.centre(node) + *by,
                                            0.0,
                                            |other| other != node,
                                        )
                                        .is_none()
                                })
                        };
                        Command::Move {
                            parts,
                            by: (1..20)
                                .map(|steps| by * f64::from(steps))
                                .find(is_clear)
                                .unwrap_or(by)
                                .rounded(),
                        }
                    }
                }
            }
            Action::NudgeLabel(direction) => {
                let node = node?;
                let label = self
                    .drawing
                    .label(self.workflow(), node)
                    .map(Rect::centre)
                    .ok_or_else(|| needs("a node with a name"))?;
                Command::PlaceLabel {
                    node,
                    offset: Some((label - self.drawing.centre(node) + direction.vector() * 5.0).rounded()),
                }
            }
            Action::Confirm => match (&self.gesture, self.tool) {
                (&Gesture::Connecting { from, kind, target: Some(to), .. }, _) => {
                    Command::Connect { from, to, kind }
                }
                (_, Tool::Add(piece)) => {
                    self.tool = Tool::Select;
                    return self.perform(Action::Add(piece), middle);
                }
                _ => return Ok(()),
            },
            Action::Connect(kind) => return node.map(|from| self.begin_connecting(from, kind, None)),
            Action::OpenSubprocess => return self.open_subprocess(subprocess?),
            _ => {
                self.navigate(action);
                return Ok(());
            }
        };
        self.run(command)
    }

    /// The actions that change no document, or only go through its history.
    fn navigate(&mut self, action: Action) {
        match action {
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::Use(tool) => self.set_tool(tool),
            Action::CloseSubprocess => {
                self.open(self.trail()[..self.trail().len().saturating_sub(1)].to_vec())
            }
            Action::Walk(direction) => self.go_to(self.neighbour(self.pointing_at(), direction), false),
            Action::Extend(direction) => self.go_to(self.neighbour(self.pointing_at(), direction), true),
            Action::Step { forward } => self.go_to(self.in_order(self.pointing_at(), forward), false),
            Action::NextArc => self.next_arc(),
            Action::SelectAll => self.select(self.stops()),
            Action::Cancel if self.is_busy() && !matches!(self.tool, Tool::Add(_)) => self.abort(),
            Action::Cancel if self.tool != Tool::Select => self.set_tool(Tool::Select),
            Action::Cancel => self.select([]),
            _ => {}
        }
    }

    /// Where the keyboard is: on the end of the arc being drawn, or else on the cursor.
    pub fn pointing_at(&self) -> Option<Part> {
        match self.gesture {
            Gesture::Connecting { from, target, .. } => Some(Part::Node(target.unwrap_or(from))),
            _ => self.only_selected().or(self.cursor()),
        }
    }

    fn go_to(&mut self, part: Option<Part>, extends: bool) {
        let Some(part) = part else { return };
        if let Gesture::Connecting { target, .. } = &mut self.gesture {
            *target = part.node().or(*target);
            return;
        }
        self.abort();
        if !extends {
            self.focus.selection.clear();
        }
        self.focus.selection.insert(part);
        self.focus.cursor = Some(part);
    }

    /// The cursor stays on the node, so that its arcs come in turn and then the node again.
    fn next_arc(&mut self) {
        self.abort();
        let Some(Part::Node(node)) = self.cursor() else { return };
        let later =
            |&&arc: &&usize| !matches!(self.only_selected(), Some(Part::Arc(current)) if arc <= current);
        let next = self
            .drawing
            .wiring
            .arcs_at(node)
            .iter()
            .find(later)
            .map_or(Part::Node(node), |&arc| Part::Arc(arc));
        self.focus.selection = [next].into();
    }

    /// A bend beside the middle of the arc's last stretch, where the arrow keys can then move it.
    fn bent_once_more(&self, arc: usize) -> Command {
        let points = self.waypoints(arc);
        let (from, to) = (points[points.len() - 2], points[points.len() - 1]);
        let bend: Point = (from.towards(to, 0.5) - (to - from).unit().turned() * 30.0).rounded();
        Command::Bend { arc, bends: [&self.workflow().arcs[arc].bends[..], &[bend]].concat() }
    }

    fn open_subprocess(&mut self, task: usize) -> Result<(), Problem> {
        let inner =
            self.workflow().tasks[task].subprocess.as_ref().and_then(|id| self.document.workflow_index(id));
        match inner {
            None => {
                self.run(Command::Set([Part::Node(Node::Task(task))].into(), Property::Subprocess(true)))?
            }
            Some(inner) if self.trail_workflows().any(|outer| outer == inner) => {
                return Err(Problem::new(
                    "This subprocess is open already: it contains itself.",
                    "Draw a loop in place of this use.",
                ));
            }
            Some(_) => {}
        }
        self.open([self.trail(), &[task]].concat());
        Ok(())
    }

    /// The selected nodes and notes as a clipping, if there are any.
    pub fn copy(&self) -> Option<Document> {
        let any = self.selection().iter().any(|part| !matches!(part, Part::Arc(_)));
        any.then(|| clipping(&self.document, self.workflow(), self.selection()))
    }
}
