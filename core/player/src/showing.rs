//! A game as one instance's canvas shows it, and in words.

use netloom_diagram::{Marks, Tone};
use netloom_model::{Document, Node, Side, Spot, Stage, count, list, sorted};
use netloom_net::{Marking, PlaceId, TransitionId};

use crate::{Player, Status, Step};

/// The drawn arcs that a firing's tokens travel along.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flight {
    pub inward: Vec<usize>,
    pub outward: Vec<usize>,
}

impl Player {
    pub fn flight(&self, instance: usize, transition: TransitionId) -> Flight {
        let Some(task) = self.flat.seen_from(instance, self.task_of(transition)) else {
            return Flight::default();
        };
        let (wiring, places) = (self.flat.wiring(instance), &self.flat.instances[instance].places);
        let used = |side, arcs: &[netloom_net::Arc]| {
            let moved = sorted(arcs.iter().map(|arc| arc.place));
            wiring
                .arcs_on(task, side)
                .filter(|&arc| moved.binary_search(&places[wiring.links[arc].place]).is_ok())
                .collect()
        };
        let transition = &self.flat.net[transition];
        Flight {
            inward: used(Side::Input, &transition.inputs),
            outward: used(Side::Output, &transition.outputs),
        }
    }

    /// While `travelling`, the last firing's tokens have left and not yet arrived.
    pub fn marks(&self, instance: usize, travelling: bool) -> Marks {
        let holder = self.flat.holders(instance);
        let mut marks = Marks::default();
        marks.show_cases(
            self.tokens.all().filter_map(|(case, place, _, count)| Some((case, holder(place)?, count))),
            self.cases > 1,
            Some(self.case),
        );
        if let (true, Some(&Step::Fire(_, transition, _))) =
            (travelling, self.history.step(self.history.now()))
        {
            for (node, weight) in self.flat.net[transition]
                .outputs
                .iter()
                .filter_map(|arc| Some((holder(arc.place)?, arc.weight)))
            {
                marks.take_tokens(node, weight);
            }
        }
        let enabled =
            self.enabled.iter().filter_map(|&step| self.flat.seen_from(instance, self.task_of(step)));
        marks.nodes.extend(enabled.map(|task| (task, Tone::Active)));
        for (node, date) in self.unripe().filter_map(|(_, place, date)| Some((holder(place)?, date))) {
            marks.call_out(node, &format!("from {date}"), Tone::Active);
        }
        if !travelling {
            self.mark_ending(&self.marking, &holder, &mut marks);
        }
        marks
    }

    fn mark_ending(&self, marking: &Marking, holder: &impl Fn(PlaceId) -> Option<Node>, marks: &mut Marks) {
        let (status, sink) = (self.status(), self.ends.map(|ends| ends.sink));
        for (place, tokens) in marking.marked() {
            let (words, tone) = match status {
                Status::Finished => ("finished", Tone::Good),
                Status::LeftOver if Some(place) == sink && tokens == 1 => continue,
                Status::LeftOver => ("left over", Tone::Warn),
                Status::Stuck if Some(place) != sink => ("stuck here", Tone::Bad),
                _ => continue,
            };
            let Some(node) = holder(place) else { continue };
            marks.token_tones.insert(node, tone);
            marks.nodes.entry(node).or_insert(tone);
            marks.call_out(
                node,
                &if self.cases > 1 { format!("case {}: {words}", self.case) } else { words.into() },
                tone,
            );
        }
    }

    /// The transitions by which a drawn task could begin, or go on if tokens are inside its subprocess.
    fn beginnings(&self, task: Spot) -> Vec<TransitionId> {
        let is_inside = |place: PlaceId| {
            self.flat.seen_from(task.instance, self.flat.places[place.index()]) == Some(task.node)
        };
        let busy = self.marking.marked().any(|(place, _)| is_inside(place));
        let begins = |&step: &TransitionId| {
            let (origin, mut inputs) = (&self.flat.transitions[step.index()], self.flat.net[step].takes());
            self.flat.seen_from(task.instance, origin.task) == Some(task.node)
                && match busy {
                    true => inputs.any(|arc| is_inside(arc.place) && self.marking[arc.place] > 0),
                    false => origin.stage != Stage::End && inputs.all(|arc| !is_inside(arc.place)),
                }
        };
        self.flat.net.transitions().map(|(id, _)| id).filter(begins).collect()
    }

    /// What a disabled task lacks, as a sentence, and the empty places of its own instance among that.
    pub fn lacks(&self, document: &Document, task: Spot) -> (String, Vec<Node>) {
        const WAYS_NAMED: usize = 4;
        let (mut ways, mut empty, holder) = (Vec::new(), Vec::new(), self.flat.holders(task.instance));
        for step in self.beginnings(task) {
            let lacks: Vec<_> = self.flat.net[step].lacks(&self.marking).collect();
            empty.extend(lacks.iter().filter_map(|lack| holder(lack.empty_place()?)));
            let way = match self.next_date().filter(|_| lacks.is_empty()) {
                _ if lacks.is_empty() && self.can_consume(step) => "its guard to hold".into(),
                Some(date) => format!("a token that cannot be taken before {date}"),
                None => document.mention_lacks(&self.flat, lacks),
            };
            if ways.len() < WAYS_NAMED && !ways.contains(&way) {
                ways.push(way);
            }
        }
        (format!("{} needs {}.", document.mention(&self.flat, task), ways.join(", or ")), empty)
    }

    pub fn step_name(&self, document: &Document, step: &Step) -> String {
        match *step {
            Step::Fire(1, transition, _) => document.step_name(&self.flat, transition),
            Step::Fire(case, transition, _) => {
                format!("{} · case {case}", document.step_name(&self.flat, transition))
            }
            Step::Arrive(..) => "A new case arrives".into(),
            Step::WaitUntil(date) => format!("Wait until {date}"),
        }
    }

    /// A heading and a sentence on how the game stands.
    pub fn report(&self, document: &Document) -> (&'static str, String) {
        let sink = self.ends.map(|ends| ends.sink);
        let elsewhere = || {
            list(
                self.marking
                    .marked()
                    .filter(|(place, _)| Some(*place) != sink)
                    .map(|(place, _)| document.mention_place(&self.flat, place)),
            )
        };
        match self.status() {
            Status::Running => ("Running", "Choose a task that stands out to fire it.".into()),
            Status::AwaitsTrigger => (
                "Waiting for a trigger",
                "You are the environment: choose a task to give it its trigger.".into(),
            ),
            Status::AwaitsDate(date) => {
                ("Waiting for time to pass", format!("No token can be taken before {date}."))
            }
            Status::Finished => ("Finished", "The case has reached the end and left nothing behind.".into()),
            Status::LeftOver => (
                "Finished with tokens left",
                match (elsewhere(), sink) {
                    (places, Some(sink)) if places.is_empty() => {
                        format!("The end holds {}.", count(self.marking[sink].into(), "token"))
                    }
                    (places, _) => format!("The end is marked, but tokens remain in {places}."),
                },
            ),
            Status::Stuck => match elsewhere() {
                places if places.is_empty() => {
                    ("Stuck", "No task can fire, since there is no token to take.".into())
                }
                places => ("Stuck", format!("No task can fire. Tokens remain in {places}.")),
            },
        }
    }
}
