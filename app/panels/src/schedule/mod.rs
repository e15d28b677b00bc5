//! The Schedule mode: a schedule with its chart, its inputs, other views of the model, and the live board.

mod chart;
pub mod inputs;
mod live;
mod live_view;
mod objects;
mod played;
mod summary;
mod views;

use maud::{Markup, html};
use netloom_model::{Lengths, Node, Policy, Problem};
use netloom_protocol::{Mode, Move, Slot, Verdict};
use netloom_schedule::Process;
use played::Played;
use serde::{Deserialize, Serialize};

use crate::View;
use crate::desk::Desk;
use crate::widgets::{action_of, input, named, refusal, switch, unsound, whole};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tab {
    #[default]
    Chart,
    Inputs,
    Views,
    Objects,
    Live,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Tab(Tab),
    Policy(String),
    Durations,
    /// For every loop that states none.
    Repeats,
    Chart(chart::Action),
    Input(inputs::Action),
    View(views::Action),
    Object(objects::Action),
    Live(live::Action),
}
action_of!(Schedule);

#[derive(Default)]
pub struct Scheduling {
    tab: Tab,
    /// Which document the schedule is of, and which version.
    made_for: (u32, u64),
    played: Option<Result<Played, Problem>>,
    chart: chart::Chart,
    inputs: inputs::Inputs,
    views: views::Views,
    objects: objects::Objects,
    office: live::Office,
}

/// The way out of a refusal for want of repeats.
fn repeats(desk: &Desk) -> Markup {
    let is_wanted = Process::new(&desk.document).is_ok_and(|process| process.require_repeats().is_err());
    html! { @if is_wanted { (input("Repeats", "", "for each such loop", Action::Repeats)) } }
}

impl Scheduling {
    fn played(&self) -> Option<&Played> {
        self.played.as_ref()?.as_ref().ok()
    }

    pub fn follow(&mut self, desk: &Desk) {
        if desk.situation.mode != Mode::Schedule {
            return self.chart.pause();
        }
        if self.office.follow(desk) {
            self.tab = Tab::Live;
        }
        let wanted = (desk.situation.meaning.0, desk.version);
        if self.made_for.0 != wanted.0 {
            (self.made_for, self.played, self.chart, self.inputs) =
                ((wanted.0, 0), None, Default::default(), Default::default());
        }
        if self.made_for != wanted && desk.situation.verdict == Some(Verdict::Sound) {
            (self.made_for, self.played) = (wanted, Some(Played::new(desk)));
            self.played.iter().flatten().for_each(|played| self.chart.adopt(played));
        }
    }

    pub fn due(&self, desk: &Desk) -> Option<u64> {
        let planning = self.played().filter(|played| played.planning.is_some()).map(|_| 0);
        let ticking = self.office.due().filter(|_| self.tab == Tab::Live);
        [planning, self.chart.automatic, ticking]
            .into_iter()
            .flatten()
            .min()
            .filter(|_| desk.situation.mode == Mode::Schedule)
    }

    /// Returns whether anything has changed.
    pub fn wake(&mut self, desk: &Desk) -> bool {
        if desk.situation.mode != Mode::Schedule {
            return false;
        }
        let played =
            self.played.iter_mut().flatten().any(|played| played.wake(desk) | self.chart.wake(desk, played));
        played | (self.tab == Tab::Live && self.office.wake(desk))
    }

    pub fn control(&mut self, desk: &Desk, step: Move, node: Option<Node>) {
        match (step, node, &self.played) {
            (Move::Choose, Some(task @ Node::Task(_)), _) if self.tab != Tab::Live => {
                (self.tab, self.views.chosen) =
                    (Tab::Views, desk.document.workflows[desk.open()].id_of(task).into());
            }
            (_, _, Some(Ok(played))) if matches!(self.tab, Tab::Chart | Tab::Inputs) => {
                self.chart.control(desk, played, step)
            }
            _ => {}
        }
    }

    pub fn perform(&mut self, desk: &mut Desk, action: Action, value: &str) -> Result<(), Problem> {
        match action {
            Action::Tab(tab) => (self.tab, self.chart.automatic) = (tab, None),
            Action::Policy(name) => {
                return desk.set(|document| document.scheduling.policy = named(&Policy::ALL, &name));
            }
            Action::Durations => {
                return desk.set(|document| document.scheduling.durations = named(&Lengths::ALL, value));
            }
            Action::Repeats => {
                let repeats = whole(value, 1)?.unwrap_or(1);
                return desk.edit(false, |document, _| Process::with_repeats(document, repeats).map(drop));
            }
            Action::Chart(action) => self
                .played
                .iter_mut()
                .flatten()
                .for_each(|played| self.chart.perform(desk, played, action.clone(), value)),
            Action::Input(action) => return self.inputs.perform(desk, action, value.trim()),
            Action::View(action) => return self.views.perform(desk, action, value.trim()),
            Action::Object(action) => self.objects.perform(action, value),
            Action::Live(action) => {
                return self.office.perform(desk, action, value, desk.document.scheduling.policy);
            }
        }
        Ok(())
    }

    pub fn show(&self, desk: &Desk, view: &mut View) {
        view.explain =
            self.tab != Tab::Live && desk.situation.verdict.is_some_and(|verdict| verdict != Verdict::Sound);
        let (played, is_current) = (self.played().filter(|_| !view.explain), self.made_for.1 == desk.version);
        if let Some(played) = played.filter(|_| is_current && self.tab != Tab::Live) {
            view.marks = played
                .schedule
                .marks(self.chart.cursor, played.schedule.process.flat.instance_at(&desk.situation.trail).0);
        }
        played
            .filter(|_| matches!(self.tab, Tab::Chart | Tab::Inputs))
            .inspect(|played| self.chart.show(desk, played, view));
        let content = match (self.tab, played) {
            _ if view.explain => unsound("No schedule"),
            (Tab::Chart, _) => summary::view(desk.document.scheduling, &self.chart, played),
            (Tab::Inputs, _) => self.inputs.show(desk),
            (Tab::Views, _) => self.views.show(desk, played, view),
            (Tab::Objects, _) => {
                html! { @if let Some(played) = played { (self.objects.show(desk, played, view)) } }
            }
            (Tab::Live, _) => live_view::show(desk, &self.office, desk.document.scheduling.policy, view),
        };
        let tabs = [
            ("Chart", Tab::Chart),
            ("Inputs", Tab::Inputs),
            ("Views", Tab::Views),
            ("Objects", Tab::Objects),
            ("Live", Tab::Live),
        ];
        view.fill(Slot::Panel, html! {
            .segments role="group" aria-label="Part of scheduling" { @for (label, tab) in tabs { (switch(label, tab == self.tab, Action::Tab(tab))) } }
            .stack data-key=(self.tab as usize) {
                .stack hidden[!matches!(self.played, Some(Err(_)))] { @if let Some(Err(problem)) = &self.played { (refusal("No schedule", problem)) (repeats(desk)) } }
                (content)
            }
        });
    }
}
