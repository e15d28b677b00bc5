//! What the editor draws above the net: the selection, guides, and previews.

use netloom_diagram::{
    Ink, PLACE_RADIUS, Paint, Part, Rect, Route, Segment, Shape, TASK_HALF, Vector, Window,
};
use netloom_model::Node;

use crate::commands::may_connect;
use crate::gestures::{Gesture, Grip};
use crate::{Editor, Piece, Tool};

/// Beyond this many selected parts in view, one box stands for all their outlines.
const MOST_OUTLINED: usize = 300;

impl Editor {
    /// The frame of a node, an arc or a note.
    pub fn frame_of(&self, part: Part) -> Rect {
        match part {
            Part::Node(node) | Part::Label(node) | Part::Halo(node) => self.drawing.frame(node),
            Part::Arc(arc) => self.drawing.routes[arc].bounds,
            Part::Note(index) => self.drawing.notes[index],
            Part::Overview(_) | Part::Overlay(_) => Rect::default(),
        }
    }

    pub fn centre_of(&self, part: Part) -> Vector {
        if let Part::Arc(arc) = part {
            self.drawing.routes[arc].at(0.5).0
        } else {
            self.frame_of(part).centre()
        }
    }

    pub fn selection_bounds(&self) -> Option<Rect> {
        self.selection().iter().map(|&part| self.frame_of(part)).reduce(Rect::union)
    }

    /// Where a box of this size goes beside a frame so that it covers the fewest nodes.
    /// Below, it leaves room for a label.
    pub fn clear_side(&self, frame: Rect, size: Vector, gap: f64) -> Rect {
        let aside = (size.x - frame.size().x).max(0.0) / 2.0;
        let (above, below) = (frame.min.y - gap - size.y / 2.0, frame.max.y + gap + size.y / 2.0 + 26.0);
        let spots = [above, below].into_iter().flat_map(|y| {
            [0.0, -aside, aside].map(|x| Rect::around(Vector::new(frame.centre().x + x, y), size))
        });
        let reach = frame.grown(size.x + gap + size.y + 60.0);
        let near: Vec<_> = self
            .workflow()
            .nodes()
            .map(|node| self.drawing.frame(node))
            .filter(|other| other.meets(reach))
            .collect();
        spots.min_by_key(|spot| near.iter().filter(|other| other.meets(*spot)).count()).unwrap_or(frame)
    }

    pub fn drags_nodes(&self) -> bool {
        matches!(self.gesture, Gesture::Dragging { grip: Grip::Parts(_), .. })
    }

    /// Whether a part changes with each step of the drag that is under way.
    pub fn is_in_motion(&self, part: Part) -> bool {
        let selected = |node| self.selection().contains(&Part::Node(node));
        matches!(self.gesture, Gesture::Dragging { .. })
            && match part {
                Part::Node(node) | Part::Label(node) | Part::Halo(node) => selected(node),
                Part::Arc(arc)
                    if <[Node; 2]>::from(self.drawing.wiring.links[arc].ends()).into_iter().any(selected) =>
                {
                    true
                }
                _ => self.selection().contains(&part),
            }
    }

    fn outline(&self, part: Part, paint: Paint) -> Shape {
        match part {
            Part::Arc(arc) => Shape::Path(
                self.drawing.routes[arc].segments.clone(),
                Paint { width: paint.width + 1.0, ..paint },
            ),
            Part::Node(Node::Place(_)) => Shape::circle(self.centre_of(part), PLACE_RADIUS + 4.0, paint),
            _ => Shape::Box(self.frame_of(part).grown(4.0), 6.0, paint),
        }
    }

    /// The selection and the gesture's preview, to go above the net.
    pub fn overlay(&self, window: Window) -> Vec<Shape> {
        let pixel = (1.0 / window.zoom).max(0.6);
        let (accent, thin) =
            (Paint::stroke(Ink::Accent, 1.8 * pixel), Paint::stroke(Ink::Accent, pixel).dashed());
        let shown: Vec<_> =
            self.selection().iter().copied().filter(|&part| window.area.meets(self.frame_of(part))).collect();
        let mut shapes: Vec<_> = match self.selection_bounds().filter(|_| shown.len() > MOST_OUTLINED) {
            Some(all) => vec![Shape::Box(all.grown(10.0), 8.0, accent)],
            None => shown.iter().map(|&part| self.outline(part, accent)).collect(),
        };
        if let Some(Part::Arc(arc)) = self.only_selected() {
            let bends =
                self.workflow().arcs[arc].bends.iter().map(|&bend| Segment::Circle(bend.into(), 4.5 * pixel));
            shapes.push(Shape::Path(bends.collect(), accent.filled(Ink::Panel)));
        }
        let target_arc = |arc: usize| self.outline(Part::Arc(arc), Paint::stroke(Ink::Good, 2.5 * pixel));
        match (&self.gesture, self.tool) {
            (Gesture::Dragging { snapped, onto, .. }, _) => {
                let guides =
                    snapped.guides.iter().flat_map(|&other| Segment::polyline([snapped.point, other]));
                shapes.push(Shape::Path(guides.collect(), thin));
                shapes.extend(onto.map(target_arc));
            }
            (&Gesture::Boxing { origin, now }, _) => {
                shapes.push(Shape::Box(Rect::between(origin, now), 2.0, thin))
            }
            (&Gesture::Connecting { from, kind, now, target, .. }, _) => {
                let target = target.filter(|&to| to != from);
                let ink = if target.is_some_and(|to| may_connect(from, to, kind).is_err()) {
                    Ink::Bad
                } else {
                    Ink::Accent
                };
                let end = target.map_or(now, |to| self.drawing.exit(to, self.drawing.centre(from)));
                if !self.drawing.frame(from).contains(end) {
                    shapes.extend(
                        Route::straight(self.drawing.exit(from, end), end)
                            .shapes(kind, Paint::stroke(ink, 1.8).dashed()),
                    );
                }
                shapes.extend(target.map(|to| self.outline(Part::Node(to), Paint::stroke(ink, 1.8 * pixel))));
            }
            (&Gesture::Placing { at, onto }, Tool::Add(piece)) => {
                let (half, corner) =
                    if piece == Piece::Place { (PLACE_RADIUS, PLACE_RADIUS) } else { (TASK_HALF, 3.0) };
                shapes.push(Shape::Box(Rect::square(at, half), corner, accent.dashed()));
                shapes.extend(onto.map(target_arc));
            }
            _ => {}
        }
        shapes
    }
}
