//! A workflow as a scene, in the notation of van der Aalst and van Hee.

mod arcs;
mod nodes;
mod overview;

use netloom_model::{Arc, Node, Resource, Workflow};

use crate::drawing::note_text;
use crate::text::{self, LINE_HEIGHT};
use crate::{Drawing, Figure, Ink, Marks, Paint, Part, Rect, Scene, Shape, Vector, labels};

/// With more nodes than this in view, names are too small to read and an overview is drawn.
pub const MOST_DETAILED: usize = 600;
/// How far a node's label and marks reach from its centre.
const REACH: f64 = 160.0;

/// The part of a drawing that a screen needs, and how large it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub area: Rect,
    pub zoom: f64,
}

/// The colour of a role, which goes by its position in the document.
pub fn role_ink(resources: &[Resource], role: &str) -> Ink {
    let position = resources.iter().position(|resource| resource.name == role);
    position.map_or(Ink::Panel, |position| Ink::ROLES[position % Ink::ROLES.len()])
}

struct Painter<'a> {
    drawing: &'a Drawing,
    workflow: &'a Workflow,
    resources: &'a [Resource],
    marks: &'a Marks,
}

impl Drawing {
    /// The scene within a window, or all of it in full detail.
    pub fn scene(
        &self,
        workflow: &Workflow,
        resources: &[Resource],
        marks: &Marks,
        window: Option<Window>,
    ) -> Scene {
        self.partial_scene(workflow, resources, marks, window, &|_| true)
    }

    /// The same without the nodes, labels and arcs that are not `wanted`. An overview is always whole.
    pub fn partial_scene(
        &self,
        workflow: &Workflow,
        resources: &[Resource],
        marks: &Marks,
        window: Option<Window>,
        wanted: &dyn Fn(Part) -> bool,
    ) -> Scene {
        let painter = Painter { drawing: self, workflow, resources, marks };
        let shows = |rect: Rect| window.is_none_or(|window| window.area.meets(rect));
        let mut nodes: Vec<_> =
            workflow.nodes().filter(|&node| shows(Rect::square(self.centre(node), REACH))).collect();
        let mut arcs: Vec<_> =
            (0..self.routes.len()).filter(|&arc| shows(self.routes[arc].bounds.grown(20.0))).collect();
        let mut scene = Scene::default();
        let overview = window.filter(|_| nodes.len() > MOST_DETAILED || arcs.len() > 3 * MOST_DETAILED);
        if let Some(window) = overview {
            scene.figures = painter.overview(&nodes, &arcs, window.zoom);
            nodes.retain(|&node| marks.nodes.contains_key(&node) || painter.tokens(node) > 0);
            arcs.retain(|arc| marks.arcs.contains_key(arc));
            nodes.truncate(MOST_DETAILED / 2);
            arcs.truncate(MOST_DETAILED / 2);
        } else {
            nodes.retain(|&node| wanted(Part::Node(node)));
            arcs.retain(|&arc| wanted(Part::Arc(arc)));
        }
        let figure = |part, id: &str, shapes| Figure { part, id: id.into(), shapes };
        let notes = workflow.notes.iter().enumerate().filter(|(index, _)| shows(self.notes[*index]));
        scene
            .figures
            .extend(notes.map(|(index, note)| figure(Part::Note(index), &note.id, painter.note(index))));
        scene.figures.extend(nodes.iter().filter_map(|&node| {
            Some(figure(Part::Halo(node), workflow.id_of(node), vec![painter.halo(node)?]))
        }));
        scene.figures.extend(arcs.iter().map(|&arc| {
            let Arc { from, to, kind, .. } = &workflow.arcs[arc];
            Figure {
                part: Part::Arc(arc),
                id: [from, [" > ", " ? ", " ! "][*kind as usize], to].concat(),
                shapes: painter.arc(arc),
            }
        }));
        scene.figures.extend(
            nodes.iter().map(|&node| figure(Part::Node(node), workflow.id_of(node), painter.node(node))),
        );
        scene.bounds =
            window.map(|window| window.area).or_else(|| self.bounds(workflow, true)).unwrap_or_default();
        if overview.is_none() {
            let label =
                |&node: &Node| Some(figure(Part::Label(node), workflow.id_of(node), painter.label(node)?));
            scene.figures.extend(nodes.iter().filter_map(label));
            for (&node, (words, tone)) in
                marks.callouts.iter().filter(|(node, _)| nodes.binary_search(node).is_ok())
            {
                let frame = painter.callout_frame(node, words);
                let (ink, wash) = Ink::of(*tone);
                scene.bounds = scene.bounds.union(frame.grown(8.0));
                scene.overlay(vec![
                    Shape::Box(frame, 9.0, Paint::fill(wash)),
                    Shape::strong_text(frame.centre(), words, 11.0, ink),
                ]);
            }
        }
        scene
    }
}

/// The centres of a frame's lines, from its top.
fn line_centres(top: f64, middle: f64) -> impl Iterator<Item = Vector> {
    (0..).map(move |line| Vector::new(middle, top + LINE_HEIGHT * (f64::from(line) + 0.5)))
}

impl Painter<'_> {
    fn label(&self, node: Node) -> Option<Vec<Shape>> {
        let frame = self.drawing.label(self.workflow, node)?;
        let [name, role] = labels::texts(self.workflow, node);
        let mut centres = line_centres(frame.min.y, frame.centre().x);
        let mut shapes: Vec<_> = (name.lines().zip(&mut centres))
            .map(|(line, at)| match node {
                Node::Task(_) => Shape::strong_text(at, line, text::SIZE, Ink::Text),
                Node::Place(_) => Shape::text(at, line, 11.0, Ink::Soft),
            })
            .collect();
        shapes.extend(role.lines().zip(centres).map(|(line, at)| Shape::text(at, line, 11.0, Ink::Soft)));
        Some(shapes)
    }

    fn note(&self, index: usize) -> Vec<Shape> {
        let frame = self.drawing.notes[index];
        let lines = note_text(&self.workflow.notes[index])
            .lines()
            .zip(line_centres(frame.min.y + 7.0, frame.centre().x));
        let paper = Shape::Box(frame, 6.0, Paint::stroke(Ink::Line, 1.0).filled(Ink::WarnWash));
        [paper]
            .into_iter()
            .chain(lines.map(|(line, at)| Shape::text(at, line, text::SIZE, Ink::Text)))
            .collect()
    }

    /// Above the node, and above its label if that is in the way.
    fn callout_frame(&self, node: Node, words: &str) -> Rect {
        let size = Vector::new(text::width(words) + 8.0, 18.0);
        let above =
            |top: f64| Rect::around(Vector::new(self.drawing.centre(node).x, top - size.y / 2.0), size);
        let frame = above(labels::body(self.workflow, self.drawing, node).min.y - 9.0);
        let label = self.drawing.label(self.workflow, node).filter(|label| label.meets(frame));
        label.map_or(frame, |label| above(label.min.y - 2.0))
    }
}
