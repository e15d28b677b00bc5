//! The tools, as one state machine over a pointer's press, move and release.

use netloom_diagram::{Part, Rect, Vector};
use netloom_model::{ArcKind, Node, Point, Problem};

use crate::commands::keep_apart;
use crate::snapping::{Snapped, snap};
use crate::{Command, Editor, Piece};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Select,
    /// Selects what a box surrounds, and adds or removes what is tapped.
    Lasso,
    Add(Piece),
    Connect(ArcKind),
}

/// A pointer, in the drawing's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    pub at: Vector,
    /// How far it may miss by, which is more for a finger and when zoomed out.
    pub slack: f64,
    /// Adds to the selection.
    pub extends: bool,
    /// Moves without snapping.
    pub free: bool,
}

/// What a drag has hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    /// The whole selection, by this part of it.
    Parts(Part),
    Label(Node),
    /// A bend by its position, which may have yet to be made.
    Bend {
        arc: usize,
        index: usize,
        is_new: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Gesture {
    Idle,
    /// Down on something, and not yet moved enough to be a drag.
    Pressed {
        grip: Grip,
        origin: Vector,
    },
    /// `anchor` is where the gripped thing was, and `onto` the arc that it would be spliced into.
    Dragging {
        grip: Grip,
        origin: Vector,
        anchor: Vector,
        snapped: Snapped,
        onto: Option<usize>,
    },
    Boxing {
        origin: Vector,
        now: Vector,
    },
    /// While `held`, releasing ends it; otherwise the next press chooses the target.
    Connecting {
        from: Node,
        kind: ArcKind,
        now: Vector,
        target: Option<Node>,
        held: Option<Vector>,
    },
    /// A command is being tried out, after which the focus goes back to this.
    Trying(crate::Focus),
    /// Shows where the tool would set its piece down.
    Placing {
        at: Vector,
        onto: Option<usize>,
    },
}

impl Editor {
    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.abort();
        self.tool = tool;
    }

    /// Whether a gesture is under way.
    pub fn is_busy(&self) -> bool {
        !matches!(self.gesture, Gesture::Idle | Gesture::Pressed { .. })
    }

    /// Whether a pointer that is not down should still be reported to [`Self::drag`].
    pub fn follows_hover(&self) -> bool {
        matches!(self.tool, Tool::Add(_)) || matches!(self.gesture, Gesture::Connecting { .. })
    }

    /// Ends any gesture, as if it had never begun.
    pub fn abort(&mut self) {
        match std::mem::replace(&mut self.gesture, Gesture::Idle) {
            Gesture::Trying(focus) => self.focus = focus,
            Gesture::Dragging { .. } => {}
            _ => return,
        }
        self.history.restore(&mut self.document);
        self.redraw();
    }

    pub fn part_at(&self, pointer: Pointer) -> Option<Part> {
        self.drawing.part_at(self.workflow(), pointer.at, pointer.slack)
    }

    fn node_at(&self, pointer: Pointer) -> Option<Node> {
        self.drawing.node_at(self.workflow(), pointer.at, pointer.slack, |_| true)
    }

    /// Starts an arc. If a pointer is `held` down, its release on a target ends the arc.
    pub fn begin_connecting(&mut self, from: Node, kind: ArcKind, held: Option<Vector>) {
        self.abort();
        self.gesture = Gesture::Connecting {
            from,
            kind,
            now: held.unwrap_or(self.drawing.centre(from)),
            target: None,
            held,
        };
    }

    /// Returns whether the editor takes the gesture. If not, the pointer is free to pan, and a click that
    /// goes nowhere should clear the selection.
    pub fn press(&mut self, pointer: Pointer) -> bool {
        if let Gesture::Connecting { held, .. } = &mut self.gesture {
            // Far from any real press, so that this release always ends the arc.
            *held = Some(Vector::new(f64::MAX, 0.0));
            self.drag(pointer);
            return true;
        }
        self.abort();
        let extends = pointer.extends || self.tool == Tool::Lasso;
        match (self.tool, self.bend_at(pointer), self.part_at(pointer)) {
            (Tool::Add(_), ..) => self.drag(pointer),
            (Tool::Connect(kind), ..) => match self.node_at(pointer) {
                Some(node) => self.begin_connecting(node, kind, Some(pointer.at)),
                None => return false,
            },
            (_, Some(grip), _) if !extends => self.gesture = Gesture::Pressed { grip, origin: pointer.at },
            (.., Some(part)) => self.press_part(part, pointer, extends),
            _ if extends => self.gesture = Gesture::Boxing { origin: pointer.at, now: pointer.at },
            _ => return false,
        }
        true
    }

    fn bend_at(&self, pointer: Pointer) -> Option<Grip> {
        let Some(Part::Arc(arc)) = self.only_selected() else { return None };
        let near = |&bend: &Point| (Vector::from(bend) - pointer.at).length() <= pointer.slack + 4.0;
        Some(Grip::Bend { arc, index: self.workflow().arcs[arc].bends.iter().position(near)?, is_new: false })
    }

    fn press_part(&mut self, hit: Part, pointer: Pointer, extends: bool) {
        let part = if let Part::Label(node) = hit { Part::Node(node) } else { hit };
        let was_selected = self.focus.selection.contains(&part);
        if extends && was_selected {
            self.focus.selection.remove(&part);
            return;
        }
        if !extends && !was_selected {
            self.focus.selection.clear();
        }
        self.focus.selection.insert(part);
        self.focus.cursor = Some(part);
        let grip = match hit {
            _ if extends => return,
            Part::Label(node) if self.only_selected().is_some() => Grip::Label(node),
            Part::Arc(arc) => Grip::Bend { arc, index: self.stretch_at(arc, pointer.at), is_new: true },
            _ => Grip::Parts(part),
        };
        self.gesture = Gesture::Pressed { grip, origin: pointer.at };
    }

    /// An arc's start, bends and end.
    pub(crate) fn waypoints(&self, arc: usize) -> Vec<Vector> {
        let (from, to) = self.drawing.wiring.links[arc].ends();
        let bends = self.workflow().arcs[arc].bends.iter().map(|&bend| bend.into());
        [self.drawing.centre(from)].into_iter().chain(bends).chain([self.drawing.centre(to)]).collect()
    }

    /// Which stretch of an arc is nearest, counted from its start.
    fn stretch_at(&self, arc: usize, at: Vector) -> usize {
        let distances = self
            .waypoints(arc)
            .windows(2)
            .map(|pair| at.distance_to_segment(pair[0], pair[1]))
            .collect::<Vec<_>>();
        (0..distances.len()).min_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0)
    }

    pub fn drag(&mut self, pointer: Pointer) {
        let hovered =
            matches!(self.gesture, Gesture::Connecting { .. }).then(|| self.node_at(pointer)).flatten();
        match (&mut self.gesture, self.tool) {
            (Gesture::Connecting { now, target, .. }, _) => (*now, *target) = (pointer.at, hovered),
            (Gesture::Boxing { now, .. }, _) => *now = pointer.at,
            (&mut Gesture::Pressed { grip, origin }, _)
                if (pointer.at - origin).length() > pointer.slack / 2.0 =>
            {
                let anchor = match grip {
                    Grip::Parts(part) => self.centre_of(part),
                    Grip::Label(node) => {
                        self.drawing.label(self.workflow(), node).map_or(origin, Rect::centre)
                    }
                    Grip::Bend { .. } => origin,
                };
                self.preview(grip, origin, anchor, pointer);
            }
            (&mut Gesture::Dragging { grip, origin, anchor, .. }, _) => {
                self.preview(grip, origin, anchor, pointer)
            }
            (_, Tool::Add(piece)) => {
                let onto = self
                    .splicable_arc(pointer.at, pointer)
                    .filter(|_| piece != Piece::Note && self.node_at(pointer).is_none());
                self.gesture =
                    Gesture::Placing { at: self.snapped(pointer.at, pointer, |_| true).point, onto };
            }
            _ => {}
        }
    }

    fn splicable_arc(&self, at: Vector, pointer: Pointer) -> Option<usize> {
        self.drawing.arc_at(at, pointer.slack + 6.0, |arc| self.workflow().arcs[arc].kind == ArcKind::Normal)
    }

    fn snapped(&self, point: Vector, pointer: Pointer, counts: impl Fn(Node) -> bool) -> Snapped {
        let others =
            self.workflow().nodes().filter(|&node| counts(node)).map(|node| self.drawing.centre(node));
        if pointer.free {
            Snapped { point, guides: Vec::new() }
        } else {
            snap(point, others, pointer.slack.min(20.0))
        }
    }

    /// Shows the command that releasing now would give.
    fn preview(&mut self, grip: Grip, origin: Vector, anchor: Vector, pointer: Pointer) {
        let (wanted, open) = (anchor + (pointer.at - origin), self.workflow_index());
        let snapped = match grip {
            Grip::Parts(_) => {
                self.snapped(wanted, pointer, |node| !self.focus.selection.contains(&Part::Node(node)))
            }
            Grip::Label(_) => Snapped { point: wanted, guides: Vec::new() },
            Grip::Bend { .. } => self.snapped(wanted, pointer, |_| true),
        };
        if matches!(&self.gesture, Gesture::Dragging { snapped: shown, .. } if *shown == snapped) {
            return;
        }
        let command = match grip {
            Grip::Parts(part) => Command::Move {
                parts: self.focus.selection.clone(),
                by: (snapped.point - self.centre_of(part)).rounded(),
            },
            Grip::Label(node) => {
                Command::PlaceLabel { node, offset: Some((wanted - self.drawing.centre(node)).rounded()) }
            }
            Grip::Bend { arc, index, is_new } => {
                let mut bends = self.document().workflows[open].arcs[arc].bends.clone();
                let stretch = self.waypoints(arc);
                let next = stretch[stretch.len() - (bends.len() - index) - usize::from(is_new)];
                // A bend that is pulled onto the straight line between its neighbours goes.
                let needed = snapped.point.distance_to_segment(stretch[index], next) > 3.0;
                bends.splice(index..index + usize::from(!is_new), needed.then(|| snapped.point.rounded()));
                Command::Bend { arc, bends }
            }
        };
        let nodes = self.selected_nodes();
        let only_nodes = matches!(grip, Grip::Parts(_)) && nodes.len() == self.selection().len();
        match command.apply(&mut self.document, open) {
            Ok(_) if only_nodes => {
                self.drawing.shift(&self.document.workflows[open], &nodes);
                self.redraws += 1;
            }
            _ => self.redraw(),
        }
        let loose = self
            .only_selected()
            .and_then(Part::node)
            .filter(|&node| self.drawing.wiring.arcs_at(node).is_empty());
        let onto = loose
            .filter(|_| matches!(grip, Grip::Parts(_)))
            .and_then(|_| self.splicable_arc(snapped.point, pointer));
        self.gesture = Gesture::Dragging { grip, origin, anchor, snapped, onto };
    }

    pub fn release(&mut self, pointer: Pointer) -> Result<(), Problem> {
        match self.gesture.clone() {
            Gesture::Idle | Gesture::Trying(_) => {}
            Gesture::Pressed { grip, .. } => {
                self.gesture = Gesture::Idle;
                if let Grip::Parts(part) = grip {
                    self.select([part]);
                }
            }
            Gesture::Dragging { onto: Some(arc), .. } => {
                return self.run(Command::Splice { node: self.selected_nodes()[0], arc });
            }
            Gesture::Dragging { grip: Grip::Parts(_), .. }
                if let Err(problem) = keep_apart(self.workflow(), &self.selected_nodes()) =>
            {
                self.abort();
                return Err(problem);
            }
            Gesture::Dragging { .. } => {
                self.gesture = Gesture::Idle;
                self.commit(self.focus.clone(), false, None);
            }
            Gesture::Boxing { origin, now } => {
                let inside: Vec<_> = self
                    .stops()
                    .filter(|&part| Rect::between(origin, now).contains(self.centre_of(part)))
                    .collect();
                let kept = if pointer.extends {
                    std::mem::take(&mut self.focus.selection)
                } else {
                    Default::default()
                };
                self.select(kept.into_iter().chain(inside));
                self.set_tool(Tool::Select);
            }
            Gesture::Connecting { from, kind, now, target, held: Some(pressed) } => match target {
                _ if (pressed - pointer.at).length() <= pointer.slack => {
                    self.begin_connecting(from, kind, None)
                }
                Some(to) => return self.run(Command::Connect { from, to, kind }),
                None => {
                    return self.run(Command::ConnectToNew {
                        from,
                        at: self.snapped(now, pointer, |_| true).point.rounded(),
                        kind,
                    });
                }
            },
            Gesture::Connecting { .. } => {}
            Gesture::Placing { at, onto } => {
                let Tool::Add(piece) = self.tool else { return Ok(()) };
                // Shift keeps the tool, for setting down several.
                self.tool = if pointer.extends { self.tool } else { Tool::Select };
                return self.run(Command::Add { piece, at: at.rounded(), on: onto });
            }
        }
        Ok(())
    }

    /// What the pointer and the keys will do next, where that is not obvious.
    pub fn hint(&self) -> &'static str {
        match (&self.gesture, self.tool) {
            (Gesture::Connecting { .. }, _) => {
                "Choose where the arc ends: point at it, or use the arrow keys and Enter. Esc cancels."
            }
            (Gesture::Dragging { onto: Some(_), .. } | Gesture::Placing { onto: Some(_), .. }, _) => {
                "It will go into this arc."
            }
            (_, Tool::Add(_)) => "Choose a spot or an arc, or press Enter. Esc cancels.",
            (_, Tool::Connect(_)) => "Drag from one node to another. Esc cancels.",
            (_, Tool::Lasso) => "Draw a box, or tap nodes to add them. Esc ends.",
            _ => "",
        }
    }
}
