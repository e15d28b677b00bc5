//! The Simulate mode: the document's scenarios, a sweep, and the search for the least staff.

mod form;
mod results;
mod trials;

use maud::html;
use netloom_model::Problem;
use netloom_protocol::{Mode, Slot, Verdict};
use netloom_reports::simulation::{self, Log};
use serde::{Deserialize, Serialize};
use trials::{Errand, Trials};

use crate::View;
use crate::desk::Desk;
use crate::widgets::{action_of, refusal, switch, unsound};

const ON_TIME: &str = "on time";
const SWEPT: &str = "swept";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    /// 0 for the results, 1 for the settings, 2 for what-if.
    Tab(usize),
    Set(form::Setting),
    Look(usize),
    Sweep,
    Staff,
    /// Makes a scenario of the least staff.
    Adopt,
    Stop,
    Again,
    SaveResults,
    SaveLog(bool),
}
action_of!(Simulate);

#[derive(Default)]
pub struct Laboratory {
    tab: usize,
    /// The scenario that is shown in full.
    shown: usize,
    /// The version of the document that the trials are of.
    version: u64,
    trials: Option<Result<Trials, Problem>>,
}

impl Laboratory {
    fn trials(&self) -> Option<&Trials> {
        self.trials.as_ref()?.as_ref().ok()
    }

    pub fn follow(&mut self, desk: &Desk) {
        if desk.situation.mode == Mode::Simulate
            && self.version != desk.version
            && desk.situation.verdict == Some(Verdict::Sound)
        {
            (self.version, self.trials) = (desk.version, Some(Trials::new(&desk.document)));
            self.shown = self.shown.min(desk.document.study.scenario_count() - 1);
        }
    }

    pub fn due(&self, desk: &Desk) -> Option<u64> {
        self.trials()
            .filter(|trials| desk.situation.mode == Mode::Simulate && trials.progress().is_some())
            .map(|_| 0)
    }

    /// Returns whether there is news.
    pub fn wake(&mut self, desk: &mut Desk) -> bool {
        let Some(Ok(trials)) = self.trials.as_mut().filter(|_| desk.situation.mode == Mode::Simulate) else {
            return false;
        };
        trials.wake(desk)
    }

    pub fn perform(&mut self, desk: &mut Desk, action: Action, value: &str) -> Result<(), Problem> {
        match (action, &mut self.trials) {
            (Action::Tab(tab), _) => self.tab = tab,
            (Action::Look(scenario), _) => self.shown = scenario,
            (Action::Again, _) => self.version = 0,
            (Action::Set(setting), _) => {
                self.shown = if matches!(setting, form::Setting::Copy(_)) {
                    desk.document.study.scenario_count()
                } else {
                    self.shown
                };
                return desk.edit(false, |document, _| form::set(document, setting, value.trim()));
            }
            (Action::Stop, Some(Ok(trials))) => trials.stop(),
            (Action::Sweep, Some(Ok(trials))) => trials.sweep(self.shown, desk.typed(SWEPT, "")),
            (Action::Staff, Some(Ok(trials))) => {
                let share =
                    netloom_model::Amount::parse_share(desk.typed(ON_TIME, "95%"))?.unwrap_or_default();
                return trials.find_staff(self.shown, share.value());
            }
            (Action::Adopt, Some(Ok(trials))) => {
                let found = trials.least_staff().map(|finding| finding.scenario.clone());
                self.shown = desk.document.study.scenario_count();
                desk.edit(false, |document, _| {
                    document.study.scenarios_mut().extend(found);
                    Ok(())
                })?;
                self.tab = 0;
            }
            (Action::SaveResults, Some(Ok(trials))) => {
                let findings: Vec<_> = trials
                    .findings
                    .iter()
                    .chain(&trials.swept)
                    .cloned()
                    .chain(trials.least_staff().cloned())
                    .collect();
                desk.download(
                    format!("{} results.csv", desk.document.title()),
                    simulation::results(&trials.process, &findings).as_bytes(),
                );
            }
            (Action::SaveLog(xes), Some(Ok(trials))) => trials.ask(
                Errand::Log(if xes { Log::Xes } else { Log::Csv }),
                desk.document.study.scenario(self.shown),
            ),
            _ => {}
        }
        Ok(())
    }

    pub fn show(&self, desk: &Desk, view: &mut View) {
        if desk.situation.verdict.is_some_and(|verdict| verdict != Verdict::Sound) {
            view.explain = true;
            return view.fill(Slot::Panel, unsound("No simulation"));
        }
        let trials = self.trials();
        trials.inspect(|trials| results::board(desk, trials, self, view));
        let problem = self
            .trials
            .as_ref()
            .and_then(|trials| trials.as_ref().map_or_else(Some, |trials| trials.failure.as_ref()));
        view.fill(Slot::Panel, html! {
            .segments role="group" aria-label="Part of simulation" { @for (tab, label) in ["Results", "Settings", "What if"].iter().enumerate() { (switch(label, tab == self.tab, Action::Tab(tab))) } }
            div hidden[problem.is_none()] { @if let Some(problem) = problem { (refusal("That could not be simulated", problem)) } }
            .stack { @if let Some(trials) = trials { (results::status(trials, self.shown)) } }
            .stack data-key=(self.tab) {
                @match (self.tab, trials) {
                    (1, _) => (form::settings(&desk.document)),
                    (2, Some(trials)) => (form::what_if(desk, trials)),
                    _ => { @if let Some(trials) = trials { (results::panel(trials, self.shown)) } (form::scenario(&desk.document, self.shown, trials)) }
                }
            }
        });
    }
}
