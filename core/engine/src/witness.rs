//! A witness in words and marks: its symptom, and the split and join that cause it.

use netloom_analysis::soundness::{Fork, NoReturn, Starved, Witness, fork, starved};
use netloom_model::{Join, Node, capitalised};
use netloom_net::{Lack, Marking, PlaceId, TransitionId};
use netloom_protocol::{self as protocol, Highlight, Reason, WitnessKind};

use crate::describe::Subject;

#[derive(Default)]
struct Telling {
    sentences: Vec<String>,
    highlights: Vec<Highlight>,
}

impl Subject {
    pub fn explain(&self, witness: &Witness) -> (protocol::Witness, Vec<String>) {
        let (mut telling, run) = (Telling::default(), witness.run());
        let (kind, repeat, no_return) = match witness {
            Witness::Stuck { circle, no_return, .. } => {
                (WitnessKind::Stuck, &circle[..], self.tell_stuck(run, circle, *no_return, &mut telling))
            }
            Witness::Improper { .. } => {
                self.tell_improper(run, &mut telling);
                (WitnessKind::Improper, &[][..], None)
            }
            Witness::Unbounded(growth) => {
                let (tasks, places) = (self.tasks(&growth.repeat), self.places(&growth.places));
                telling.sentences.push(format!("{tasks} can repeat without end, and each round leaves more tokens in {places} (unbounded)."));
                let fills = |step: &&TransitionId| {
                    self.flat.net[**step].outputs.iter().any(|arc| growth.places.contains(&arc.place))
                };
                growth.repeat.iter().find(fills).into_iter().for_each(|&step| self.blame(step, &mut telling));
                telling.highlights.extend(self.highlight_places(&growth.places, Reason::PilesUp));
                (WitnessKind::Unbounded, &growth.repeat[..], None)
            }
        };
        let steps = run.iter().chain(repeat).map(|&step| self.document.step_name(&self.flat, step)).collect();
        let Telling { sentences, highlights } = telling;
        (
            protocol::Witness {
                kind,
                run: self.ids(run),
                repeat: self.ids(repeat),
                no_return,
                steps,
                highlights,
            },
            sentences,
        )
    }

    /// The marking after a run from the source, and the sink.
    fn outcome(&self, run: &[TransitionId]) -> (Marking, PlaceId) {
        let net = &self.flat.net;
        let ends = net.ends().expect("only a workflow net has such a witness");
        (net.replay(&Marking::single(net, ends.source), run).expect("a witness can be fired"), ends.sink)
    }

    fn blame(&self, transition: TransitionId, telling: &mut Telling) {
        telling.highlights.extend(self.highlight(self.task_of(transition), Reason::Cause));
    }

    fn tell_stuck(
        &self,
        run: &[TransitionId],
        circle: &[TransitionId],
        no_return: NoReturn,
        telling: &mut Telling,
    ) -> Option<usize> {
        let (end, _) = self.outcome(run);
        if let Some(starved) = starved(&self.flat.net, run, &end) {
            self.tell_starved(&starved, telling);
        }
        let symptom = match circle {
            [] if self.flat.net.enabled(&end).next().is_some() => {
                "Then tasks can still fire, but none leads to the end.".into()
            }
            [] => "Then nothing can happen any more (a deadlock).".into(),
            _ => format!("Then {} can only go round and round (a livelock).", self.tasks(circle)),
        };
        telling.sentences.push(if telling.sentences.is_empty() {
            capitalised(&symptom["Then ".len()..])
        } else {
            symptom
        });
        let marked: Vec<_> = end.marked().map(|(place, _)| place).collect();
        telling.highlights.extend(self.highlight_places(&marked, Reason::Stuck));
        match no_return {
            NoReturn::Unknown => None,
            NoReturn::Start => {
                telling.sentences.push("No run at all reaches the end.".into());
                Some(0)
            }
            NoReturn::Step(index) => {
                let step = self.document.step_name(&self.flat, run[index]);
                telling.sentences.push(format!("After “{step}”, no run reaches the end."));
                telling.highlights.extend(self.highlight(self.task_of(run[index]), Reason::NoReturn));
                Some(index + 1)
            }
        }
    }

    fn tell_starved(&self, starved: &Starved, telling: &mut Telling) {
        let join = self.task(starved.join);
        let all = if self.flat.net[starved.join].takes().count() == 2 { "both" } else { "several" };
        let needs = || self.document.mention_lacks(&self.flat, starved.lacks.iter().copied());
        telling.sentences.push(match starved.choice {
            Some((taken, rival)) if self.task_of(taken) == self.task_of(rival) => {
                format!("{} chooses one branch, but {join} waits for {all}.", self.task(taken))
            }
            Some((taken, rival)) => {
                format!(
                    "{} takes the token that {} needs, and {join} waits in vain for {}.",
                    self.task(taken),
                    self.task(rival),
                    needs()
                )
            }
            None => format!("{join} waits in vain for {}.", needs()),
        });
        starved
            .choice
            .iter()
            .map(|choice| choice.0)
            .chain([starved.join])
            .for_each(|step| self.blame(step, telling));
        let missing: Vec<_> = starved.lacks.iter().copied().filter_map(Lack::empty_place).collect();
        telling.highlights.extend(self.highlight_places(&missing, Reason::Missing));
    }

    fn tell_improper(&self, run: &[TransitionId], telling: &mut Telling) {
        let (end, sink) = self.outcome(run);
        if let Some(Fork { split, merge }) = fork(&self.flat.net, run, &end, sink) {
            let starts = format!("{} starts branches in parallel", self.task(split));
            self.blame(split, telling);
            let cause = match merge {
                Some((step, _))
                    if self.document.task_at(&self.flat, self.task_of(step)).join == Join::Xor =>
                {
                    self.blame(step, telling);
                    format!("{starts}, but {} goes on as soon as one arrives.", self.task(step))
                }
                Some((_, place)) if matches!(self.flat.places[place.index()].node, Node::Place(_)) => {
                    telling.highlights.extend(self.highlight_places(&[place], Reason::Cause));
                    format!(
                        "{starts}, but they run together in {} with nothing to wait for them all.",
                        self.places(&[place])
                    )
                }
                _ => format!("{starts}, but the end does not wait for them all."),
            };
            telling.sentences.push(cause);
        }
        let spare: Vec<_> = end
            .marked()
            .filter(|&(place, tokens)| place != sink || tokens > 1)
            .map(|(place, _)| place)
            .collect();
        telling.sentences.push(match spare[..] {
            [only] if only == sink => "The end gets more than one token (improper completion).".into(),
            _ => format!(
                "The end is reached with work still waiting in {} (improper completion).",
                self.places(&spare)
            ),
        });
        telling.highlights.extend(self.highlight_places(&spare, Reason::LeftOver));
    }
}
