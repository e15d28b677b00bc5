//! Every change that can be made to a document.

mod arranging;
mod clipboard;
mod connecting;
mod growing;
mod patterns;
mod pen;
mod properties;
mod region;
mod removing;
mod subprocesses;

use netloom_diagram::Part;
use netloom_model::{ArcKind, Document, Node, Point, Problem, Repair, Workflow};

pub use arranging::{Alignment, keep_apart};
pub use clipboard::{clipping, is_clipping};
pub use connecting::may_connect;
pub use growing::{Next, Piece};
pub use patterns::Pattern;
use pen::Pen;
pub use properties::Property;

use crate::Selection;

/// Nodes, arcs and notes are those of the open workflow, by index.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// On an arc, the piece is spliced in.
    Add {
        piece: Piece,
        at: Point,
        on: Option<usize>,
    },
    Append {
        from: Node,
        next: Next,
    },
    /// Appends the task in which these branches meet.
    JoinBranches(Vec<Node>),
    Connect {
        from: Node,
        to: Node,
        kind: ArcKind,
    },
    /// Connects to a new node of the other kind.
    ConnectToNew {
        from: Node,
        at: Point,
        kind: ArcKind,
    },
    /// Puts a node that has no arcs into an arc.
    Splice {
        node: Node,
        arc: usize,
    },
    /// With `heal`, what led to a chain of deleted nodes leads on to what followed it.
    Delete {
        parts: Selection,
        heal: bool,
    },
    Set(Selection, Property),
    Move {
        parts: Selection,
        by: Point,
    },
    PlaceLabel {
        node: Node,
        offset: Option<Point>,
    },
    Bend {
        arc: usize,
        bends: Vec<Point>,
    },
    Align(Vec<Node>, Alignment),
    /// Takes over the layout of a tidied copy of the open workflow.
    Arrange(Box<Workflow>),
    /// On an arc, the pattern is spliced in.
    Insert {
        pattern: Pattern,
        at: Point,
        on: Option<usize>,
    },
    Wrap(Vec<Node>, Pattern),
    Extract(Vec<Node>),
    Inline(usize),
    /// Adds a clipping, with its middle at a point.
    Paste(Box<Document>, Point),
    RenameDocument(String),
    DescribeDocument(String),
    /// Makes the workflow with this index the main one.
    MakeMain(usize),
    AcceptAsDrawn,
    Repair(Repair),
    /// Takes over a copy of the document that was changed elsewhere.
    Replace(Box<Document>),
}

/// What to select after a command, or `None` to keep the selection.
type Made = Result<Option<Selection>, Problem>;

fn selecting(nodes: impl IntoIterator<Item = Node>) -> Made {
    Ok(Some(nodes.into_iter().map(Part::Node).collect()))
}

impl Command {
    pub(crate) fn changes_meaning(&self) -> bool {
        !matches!(
            self,
            Self::Move { .. }
                | Self::PlaceLabel { .. }
                | Self::Bend { .. }
                | Self::Align(..)
                | Self::Arrange(_)
        )
    }

    pub(crate) fn glides(&self) -> bool {
        matches!(self, Self::Align(..) | Self::Arrange(_))
    }

    /// A refused command may leave the document half changed; the editor restores it.
    pub(crate) fn apply(self, document: &mut Document, open: usize) -> Made {
        let workflow = &mut document.workflows[open];
        match self {
            Self::Add { piece, at, on } => return growing::add(document, open, piece, at, on),
            Self::Append { from, next } => return Pen::new(workflow).append(from, next),
            Self::JoinBranches(nodes) => return Pen::new(workflow).join_branches(&nodes),
            Self::Connect { from, to, kind } => return Pen::new(workflow).connect(from, to, kind),
            Self::ConnectToNew { from, at, kind } => {
                return Pen::new(workflow).connect_to_new(from, at, kind);
            }
            Self::Splice { node, arc } => Pen::new(workflow).splice(node, arc)?,
            Self::Delete { parts, heal } => return removing::delete(document, open, &parts, heal),
            Self::Set(parts, property) => return properties::set(document, open, &parts, &property),
            Self::Move { parts, by } => arranging::shift(workflow, &parts, by),
            Self::PlaceLabel { node, offset } => *workflow.label_offset_mut(node) = offset,
            Self::Bend { arc, bends } => workflow.arcs[arc].bends = bends,
            Self::Align(nodes, alignment) => arranging::align(workflow, &nodes, alignment)?,
            Self::Arrange(tidied) => arranging::adopt_layout(workflow, *tidied),
            Self::Insert { pattern, at, on } => return Pen::new(workflow).insert_pattern(pattern, at, on),
            Self::Wrap(nodes, pattern) => return Pen::new(workflow).wrap(&nodes, pattern),
            Self::Extract(nodes) => return subprocesses::extract(document, open, &nodes),
            Self::Inline(task) => return subprocesses::inline(document, open, task),
            Self::Paste(clipping, at) => return clipboard::paste(document, open, *clipping, at),
            Self::RenameDocument(name) => document.name = name.trim().into(),
            Self::DescribeDocument(text) => document.description = text.trim().into(),
            Self::MakeMain(_) if open != 0 => {
                return Err(Problem::new("A subprocess is open.", "Go back to the main workflow first."));
            }
            Self::MakeMain(index) => {
                *document = document.with_main(index);
                return selecting([]);
            }
            Self::Replace(changed) => {
                let sizes = |workflow: &Workflow| {
                    [workflow.places.len(), workflow.tasks.len(), workflow.arcs.len(), workflow.notes.len()]
                };
                let alike = changed
                    .workflow_index(&workflow.id)
                    .is_some_and(|index| sizes(&changed.workflows[index]) == sizes(workflow));
                *document = *changed;
                return if alike { Ok(None) } else { selecting([]) };
            }
            Self::AcceptAsDrawn => document.accept_as_drawn(),
            Self::Repair(repair) => {
                document.repair(&repair);
                return selecting([]);
            }
        }
        Ok(None)
    }
}
