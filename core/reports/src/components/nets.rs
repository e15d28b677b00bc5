//! The net inside a Scheduler, an Act or a Choice.

use super::sheet::Sheet;
use super::{Level, Painter};
use netloom_agents::{Component, Duty};
use netloom_diagram::{Drawing, Ink, Marks, Rect, Shape, Tone, Vector, layout};
use netloom_model::{Arc, ArcKind, Node, Place, Point, Task, Workflow};
use netloom_net::{PlaceId, TransitionId};
use std::collections::BTreeMap;

const MOST_TRANSITIONS: usize = 24;

impl Painter<'_> {
    pub(super) fn scheduler(&self, role: usize) -> Sheet {
        let duties = self.system.component(role).duties.iter().zip((0..).map(TransitionId));
        let own = duties.filter(|(duty, _)| matches!(duty, Duty::Accept | Duty::Halt | Duty::Route(_)));
        self.net(role, own.map(|pair| pair.1).collect())
    }

    /// Some of a component's transitions with the places around them, in the notation of any other net.
    pub(super) fn net(&self, role: usize, transitions: Vec<TransitionId>) -> Sheet {
        let (component, mut workflow, mut marks) =
            (self.system.component(role), Workflow::default(), Marks::default());
        let (mut places, mut tokens) = (Vec::new(), BTreeMap::new());
        for (index, &step) in transitions.iter().enumerate().take(MOST_TRANSITIONS) {
            let (arcs, id) = (&component.net.net[step], format!("t{}", step.0));
            let sides = [
                (&arcs.inputs, ArcKind::Normal),
                (&arcs.outputs, ArcKind::Normal),
                (&arcs.reads, ArcKind::Read),
                (&arcs.inhibitors, ArcKind::Inhibitor),
            ];
            for (number, arc, kind) in sides
                .into_iter()
                .enumerate()
                .flat_map(|(number, (side, kind))| side.iter().map(move |arc| (number, arc, kind)))
            {
                let place = format!("p{}", arc.place.0);
                if !places.contains(&arc.place) {
                    tokens.insert(Node::Place(places.len()), self.held(role, arc.place.0..arc.place.0 + 1));
                    places.push(arc.place);
                    workflow.places.push(Place {
                        id: place.clone(),
                        name: component.place_label(arc.place),
                        ..Place::default()
                    });
                }
                workflow.arcs.push(Arc {
                    kind,
                    weight: arc.weight,
                    ..if number == 1 { Arc::new(&id, &place) } else { Arc::new(&place, &id) }
                });
            }
            workflow.tasks.push(Task { id, name: component.label(step), ..Task::default() });
            marks.nodes.extend((self.fired(role) == Some(step)).then_some((Node::Task(index), Tone::Active)));
        }
        marks.tokens = Some(tokens);
        if matches!(self.level, Level::Scheduler(_)) {
            arrange_scheduler(&mut workflow, &places);
        }
        let drawing = layout::complete(&mut workflow)
            .and_then(|()| Drawing::new(&workflow))
            .expect("its arcs join its own nodes");
        let mut sheet = Sheet { scene: drawing.scene(&workflow, &[], &marks, None), ..Sheet::default() };
        if transitions.len() > MOST_TRANSITIONS {
            let below = Vector::new(sheet.scene.bounds.centre().x, sheet.scene.bounds.max.y + 10.0);
            sheet.add(
                Rect::square(below, 10.0),
                vec![Shape::text(
                    below,
                    format!("and {} more", transitions.len() - MOST_TRANSITIONS),
                    12.0,
                    Ink::Soft,
                )],
            );
        }
        sheet
    }
}

/// As in the paper: SI, tA and SP in a row, the tBs in a column with their terminals, IP above and DP below.
/// The tasks are tA, tD, and then the tBs.
fn arrange_scheduler(workflow: &mut Workflow, places: &[PlaceId]) {
    let (routes, mut terminals) = (workflow.tasks.len() as i32 - 2, 0..);
    let row = |number: i32| 70 * number - 35 * (routes - 1);
    let (top, bottom) = (row(0) - 60, row(routes - 1).max(0) + 90);
    for (task, number) in workflow.tasks.iter_mut().zip(-2..) {
        task.at = Some(match number {
            -2 => Point(90, 0),
            -1 => Point(190, bottom),
            _ => Point(330, row(number)),
        });
        task.label = (number >= 0).then_some(Point(0, 30));
    }
    for (place, &id) in workflow.places.iter_mut().zip(places) {
        place.at = Some(match id {
            Component::SI => Point(0, 0),
            Component::SP => Point(190, 0),
            Component::IP => Point(90, top),
            Component::DP => Point(90, bottom),
            Component::OUT => Point(330, bottom),
            _ => Point(450, row(terminals.next().unwrap_or(0))),
        });
    }
    let idle = format!("p{}", Component::IP.0);
    for (arc, number) in workflow.arcs.iter_mut().filter(|arc| arc.to == idle).zip(0..) {
        arc.bends = vec![Point(385, row(number) - 28), Point(385, top)];
    }
}
