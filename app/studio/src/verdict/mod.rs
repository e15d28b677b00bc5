//! Keeps a verdict on the document as it is now.

mod views;

use leptos::prelude::*;
use netloom_model::{Problem, Repair, limits};
use netloom_protocol::{Check, Cue, Question, Report, Verdict, Witness};

use crate::state::{Mode, Studio, Timer};

use crate::acts::Act;
use crate::{browser, canvas, panels};
pub use views::{if_wanted, panel, pill};

/// An outdated verdict may stay this long, so that a quick new one replaces it without a flicker.
const GRACE: u32 = 60;
/// A workflow with more nodes than this takes a while to hand over, so it is checked when the edits pause.
pub const LARGE: usize = 1000;
const PAUSE: u32 = 120;

#[derive(Clone, Copy)]
pub struct Judge {
    /// `None` while it is being worked out.
    pub check: RwSignal<Option<Check>>,
    /// The markings seen so far by a check that is taking a while.
    progress: RwSignal<u64>,
    pub megabytes: RwSignal<u32>,
    /// They come after the verdict, so that they never delay it. `None` while they are being looked for.
    repairs: RwSignal<Option<Vec<Repair>>>,
    /// The repair that the canvas is trying out.
    pub trying: RwSignal<Option<Repair>>,
    /// Counts requests for another try.
    attempts: RwSignal<u32>,
    /// The check under way, or 0.
    ticket: StoredValue<u32>,
    grace: Timer,
}

impl Judge {
    pub fn new() -> Self {
        Self {
            check: RwSignal::new(None),
            progress: RwSignal::new(0),
            megabytes: RwSignal::new(limits::PAGE_MEGABYTES),
            repairs: RwSignal::new(None),
            trying: RwSignal::new(None),
            attempts: RwSignal::new(0),
            ticket: StoredValue::new(0),
            grace: Timer::new(),
        }
    }

    pub fn clear(self) {
        self.check.set(None);
    }

    fn conclude(self, check: Check) {
        self.grace.cancel();
        self.ticket.set_value(0);
        self.progress.set(0);
        self.check.set(Some(check));
    }
}

fn undecided(headline: &str, sentence: String) -> Check {
    Check { headline: headline.into(), explanation: vec![sentence], ..Check::default() }
}

/// How long to wait for further edits before the document is handed to a worker.
pub fn pause(studio: Studio) -> u32 {
    if studio.editor.read_untracked().workflow().node_count() > LARGE { PAUSE } else { 0 }
}

fn replay(studio: Studio, witness: Witness) {
    Act::Mode(Mode::Play).perform(studio);
    panels::cue(studio, Cue::Replay(witness));
    canvas::focus();
}

pub fn follow(studio: Studio) {
    let (judge, later) = (studio.judge, Timer::new());
    Effect::new(move || {
        let _ = (studio.meaning.get(), judge.megabytes.get(), judge.attempts.get());
        judge.repairs.maybe_update(|repairs| repairs.take().is_some());
        judge.trying.maybe_update(|trying| trying.take().is_some());
        studio.engine.cancel(judge.ticket.get_value());
        judge.progress.set(0);
        judge.grace.set(GRACE, move || judge.clear());
        // In a task of its own, so that the edit reaches the screen first.
        later.set(pause(studio), move || {
            let done = move |result| match result {
                Ok(Report::Check(check)) => {
                    let unsound = check.verdict == Verdict::Unsound;
                    judge.conclude(*check);
                    if unsound {
                        let found = move |result| {
                            judge.repairs.set(Some(if let Ok(Report::Repairs(repairs)) = result {
                                repairs
                            } else {
                                Vec::new()
                            }))
                        };
                        judge.ticket.set_value(studio.ask(Question::Repairs, |_| {}, found));
                    }
                }
                other => judge.conclude(undecided(
                    "This cannot be checked",
                    other.err().as_ref().map(Problem::to_string).unwrap_or_default(),
                )),
            };
            judge.ticket.set_value(studio.ask(
                Question::Check,
                move |markings| judge.progress.set(markings.max(1)),
                done,
            ));
        });
    });
}

fn cancel(studio: Studio) {
    studio.engine.cancel(studio.judge.ticket.get_value());
    studio.judge.conclude(undecided("The check was cancelled", "It had found no answer yet.".into()));
}

/// Replays the witness if there is one, and otherwise brings the explanation into view.
pub fn show(studio: Studio) {
    match studio.judge.check.with_untracked(|check| check.as_ref()?.witness.clone()) {
        _ if studio.hides(netloom_model::aids::VERDICT) => {
            studio.tell("This exercise has switched the verdict off.")
        }
        Some(witness) => replay(studio, witness),
        None => {
            studio.mode.set(Mode::Model);
            studio.editor.write().select([]);
            browser::element(".panel").inspect(|panel| panel.set_scroll_top(0));
            browser::focus(".panel");
        }
    }
}
