//! All components with their links, and the inside of one.

use super::sheet::{Sheet, across, curve, dot, line};
use super::{Level, Painter};
use netloom_agents::check::Step;
use netloom_agents::{Component, Duty, Message, Nest};
use netloom_diagram::{Ink, Paint, Rect, Shape, Vector};
use netloom_model::count;
use netloom_net::SHARED;
use std::collections::BTreeSet;

const MOST_NESTS: usize = 60;
const QUEUE_CELLS: usize = 5;

impl Painter<'_> {
    /// The parties in a row. Links to the right run above them, and links to the left below.
    pub(super) fn system(&self) -> Sheet {
        let (mut sheet, size) = (Sheet::default(), Vector::new(132.0, 92.0));
        let frame = |party: usize| {
            Rect::around(
                Vector::new(162.0 * party as f64, 0.0),
                if party == 0 { Vector::new(84.0, size.y) } else { size },
            )
        };
        let carried = self.walk.journeys.last().filter(|_| matches!(self.walk.last(), Some(Step::Link(_))));
        let links =
            self.system.links().into_iter().map(|ends| ends.map(|role| role.map_or(0, |role| role + 1)));
        for [from, to] in
            links.chain(carried.map(|journey| [journey.from, journey.to])).collect::<BTreeSet<_>>()
        {
            let (side, reach) = (if from < to { -1.0 } else { 1.0 }, from.abs_diff(to) as f64);
            // The further a link goes, the nearer to the middle of its box it starts, so that links nest.
            let inset = if from == to { -14.0 } else { -side * (10.0 + 26.0 / reach) };
            let port =
                |party: usize, inset: f64| frame(party).centre() + Vector::new(inset, side * size.y / 2.0);
            let (start, end, lift) = (
                port(from, inset),
                port(to, -inset),
                Vector::new(0.0, side * (26.0 + 20.0 * reach.sqrt() * reach.min(2.0))),
            );
            let (route, lit) = (
                curve(start, start + lift, end + lift, end),
                carried.is_some_and(|journey| [journey.from, journey.to] == [from, to]),
            );
            if lit {
                sheet.journey = Some(route.segments.clone());
            }
            sheet.add_arrow(&route, lit);
        }
        for (party, &(name, ink)) in self.parties.iter().enumerate() {
            let (centre, role) = (frame(party).centre(), party.checked_sub(1));
            let note = |words: String| Shape::text(centre + Vector::new(0.0, 30.0), words, 11.0, Ink::Soft);
            let content = role.map_or_else(
                || vec![note(format!("{} open", self.walk.world.open))],
                |role| {
                    let queue = self.queue(role);
                    let cell = |number: usize| {
                        let cell =
                            Rect::square(centre + Vector::new(22.0 * (number as f64 - 2.0), 2.0), 10.0);
                        let words = queue.get(number).map(|message| match message.case {
                            _ if number + 1 == QUEUE_CELLS && queue.len() > QUEUE_CELLS => "…".into(),
                            SHARED => "×".into(),
                            case => case.to_string(),
                        });
                        let paint = Paint::stroke(Ink::Soft, 0.8).filled(if words.is_some() {
                            Ink::Accent
                        } else {
                            Ink::Panel
                        });
                        [Shape::Box(cell, 3.0, paint)].into_iter().chain(
                            words.map(|words| Shape::strong_text(cell.centre(), words, 11.0, Ink::Panel)),
                        )
                    };
                    let state = if self.holds(role, Component::DP) {
                        "stopped".into()
                    } else {
                        format!("holds {}", count(self.held(role, Component::OUT.0 + 1..u32::MAX), "token"))
                    };
                    (0..QUEUE_CELLS).flat_map(cell).chain([note(state)]).collect()
                },
            );
            sheet.add_box(
                frame(party),
                name,
                ink,
                role.is_some_and(|role| self.fired(role).is_some()),
                role.map(Level::Component),
                content,
            );
        }
        let below = Vector::new(sheet.scene.bounds.centre().x, sheet.scene.bounds.max.y.max(90.0) + 20.0);
        let notice = carried.map(|journey| {
            Shape::strong_text(
                below,
                line(&journey.message.to_string(), sheet.scene.bounds.size().x),
                12.0,
                Ink::Accent,
            )
        });
        sheet.add(Rect::square(below, 10.0), notice.into_iter().collect());
        sheet
    }

    pub(super) fn component(&self, role: usize) -> Sheet {
        let (component, mut sheet, at) = (self.system.component(role), Sheet::default(), Vector::new);
        let (nests, duty) = (
            Vec::from_iter(component.nests().take(MOST_NESTS)),
            self.fired(role).map(|step| component.duties[step.index()]),
        );
        let half = (21.0 * nests.len() as f64).max(62.0) + 14.0;
        sheet.add(
            Rect::between(at(-8.0, -half), at(688.0, half)),
            vec![Shape::Box(
                Rect::between(at(0.0, -half), at(680.0, half)),
                12.0,
                Paint::stroke(Ink::Soft, 1.0).filled(self.parties[role + 1].1),
            )],
        );
        let (queue, scheduler) = (
            Rect::between(at(28.0, -58.0), at(262.0, 58.0)),
            Rect::between(at(290.0, -30.0), at(390.0, 30.0)),
        );
        sheet.add_arrow(&across(at(8.0, 0.0), at(queue.min.x, 0.0)), false);
        sheet.add_arrow(&across(at(queue.max.x, 0.0), at(scheduler.min.x, 0.0)), duty == Some(Duty::Pass));
        let (waiting, row) =
            (self.queue(role), |number: usize| at(queue.centre().x, -18.0 + 16.0 * number as f64));
        let words = |(number, message): (usize, &&Message)| {
            let words = if number == 4 && waiting.len() > 5 {
                format!("and {} more", waiting.len() - 4)
            } else {
                line(&message.to_string(), 260.0)
            };
            Shape::text(row(number), words, 10.0, Ink::Accent)
        };
        sheet.add_box(
            queue,
            "MessagesQueue",
            Ink::Panel,
            duty == Some(Duty::Pass),
            None,
            waiting.iter().enumerate().take(5).map(words).collect(),
        );
        let state =
            [(Component::DP, "stopped"), (Component::SP, "scheduling"), (Component::SI, "has a message")]
                .into_iter()
                .find(|state| self.holds(role, state.0));
        let state = Shape::text(
            at(scheduler.centre().x, 12.0),
            state.map_or("idle", |state| state.1),
            11.0,
            Ink::Soft,
        );
        sheet.add_box(
            scheduler,
            "Scheduler",
            Ink::Panel,
            matches!(duty, Some(Duty::Accept | Duty::Halt | Duty::Route(_))),
            Some(Level::Scheduler(role)),
            vec![state],
        );
        for (number, &nest) in nests.iter().enumerate() {
            let (y, holder) =
                (42.0 * (number as f64 - (nests.len() as f64 - 1.0) / 2.0), component.holder(nest));
            let (frame, lit) = (
                Rect::between(at(440.0, y - 16.0), at(630.0, y + 16.0)),
                self.fired(role).is_some_and(|step| (holder.gates.start..holder.tasks.end).contains(&step.0)),
            );
            sheet.add_arrow(
                &across(at(scheduler.max.x, 0.0), at(frame.min.x - 8.0, y)),
                duty == Some(Duty::Route(nest)),
            );
            sheet.add_arrow(&across(at(frame.max.x, y), at(672.0, 0.0)), false);
            let title = format!(
                "{}: {}",
                if matches!(nest, Nest::Act(_)) { "Act" } else { "Choice" },
                component.name(nest)
            );
            sheet.add_box(
                frame,
                &title,
                Ink::Panel,
                lit,
                Some(Level::Nest(role, nest)),
                dot(at(frame.min.x, y), self.held(role, holder.places.clone()) > 0),
            );
        }
        sheet.add(
            Rect::default(),
            [dot(at(0.0, 0.0), false), dot(at(680.0, 0.0), self.holds(role, Component::OUT))].concat(),
        );
        sheet
    }
}
