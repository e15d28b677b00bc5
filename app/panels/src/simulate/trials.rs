//! The simulations that are wanted of one version of the document, played a slice at a time.

use std::collections::VecDeque;
use std::rc::Rc;

use netloom_model::{Capacity, Document, Problem, Scenario, limits};
use netloom_reports::simulation::{Finding, Log, Trial};
use netloom_schedule::Process;
use netloom_schedule::simulate::{Staffing, sweep};

use crate::desk::Desk;

/// Milliseconds between two drawings of the progress.
const REDRAW: u64 = 150;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errand {
    Scenario,
    Sweep,
    Staff,
    Log(Log),
}

pub struct Trials {
    pub document: Document,
    pub process: Rc<Process>,
    wanted: VecDeque<(Errand, Scenario)>,
    /// That of the first that is wanted.
    running: Option<Trial>,
    drawn: u64,
    pub failure: Option<Problem>,
    pub findings: Vec<Finding>,
    pub swept: Vec<Finding>,
    /// The resource whose capacity is swept. Empty for the gap.
    pub axis: String,
    /// With the last of its trials that met the share.
    staffing: Option<(Staffing, Option<Finding>)>,
}

impl Trials {
    pub fn new(document: &Document) -> Result<Self, Problem> {
        let (wanted, running, drawn, failure, findings, swept, axis, staffing) = Default::default();
        let mut trials = Self {
            process: Rc::new(Process::new(document)?),
            document: document.clone(),
            wanted,
            running,
            drawn,
            failure,
            findings,
            swept,
            axis,
            staffing,
        };
        (0..document.study.scenario_count())
            .for_each(|index| trials.ask(Errand::Scenario, document.study.scenario(index)));
        Ok(trials)
    }

    pub fn ask(&mut self, errand: Errand, scenario: Scenario) {
        self.failure = None;
        self.wanted.push_back((errand, scenario));
    }

    pub fn stop(&mut self) {
        (self.wanted, self.running) = Default::default();
        self.staffing = None;
    }

    /// Of the simulation under way, if any is wanted.
    pub fn progress(&self) -> Option<f64> {
        self.wanted.front().map(|_| self.running.as_ref().map_or(0.0, Trial::progress))
    }

    pub fn least_staff(&self) -> Option<&Finding> {
        self.staffing
            .as_ref()?
            .1
            .as_ref()
            .filter(|_| self.wanted.iter().all(|wanted| wanted.0 != Errand::Staff))
    }

    pub fn units(&self, scenario: &Scenario, name: &str) -> u32 {
        let own = self
            .document
            .resources
            .iter()
            .find(|resource| resource.name == name)
            .map(|resource| resource.capacity);
        scenario
            .staff
            .iter()
            .find(|pair| pair.0 == name)
            .map_or(if let Some(Capacity::Discrete(units)) = own { units } else { 1 }, |pair| pair.1)
    }

    pub fn sweep(&mut self, index: usize, axis: &str) {
        let Some(Finding { scenario, gap, outcome }) =
            self.findings.get(index).cloned().filter(|_| self.wanted.is_empty())
        else {
            return;
        };
        (self.swept, self.axis) = (Vec::new(), axis.into());
        let scenarios = if let Some(pool) = self.process.pools.iter().position(|pool| pool.name == axis) {
            sweep::over_staff(&scenario, &self.process, pool, self.units(&scenario, axis))
        } else if let Some(gap) = gap {
            self.axis.clear();
            sweep::over_gaps(&scenario, gap, &outcome)
        } else {
            return self.failure =
                Some(Problem::new("Listed cases have no gap to sweep.", "Sweep a capacity."));
        };
        scenarios.into_iter().for_each(|scenario| self.ask(Errand::Sweep, scenario));
    }

    pub fn find_staff(&mut self, index: usize, share: f64) -> Result<(), Problem> {
        let staffing =
            Staffing::new(&self.process, &self.document, self.document.study.scenario(index), share)?;
        if self.wanted.is_empty() {
            self.ask(Errand::Staff, staffing.scenario());
            self.staffing = Some((staffing, None));
        }
        Ok(())
    }

    /// Returns whether there is news.
    pub fn wake(&mut self, desk: &mut Desk) -> bool {
        let Some((errand, scenario)) = self.wanted.front().cloned() else { return false };
        if let Err(problem) = self.advance(desk, errand, scenario) {
            self.stop();
            self.failure = Some(problem);
        }
        let is_due = self.wanted.is_empty() || desk.host.now() > self.drawn + REDRAW;
        self.drawn = if is_due { desk.host.now() } else { self.drawn };
        is_due
    }

    fn advance(&mut self, desk: &mut Desk, errand: Errand, scenario: Scenario) -> Result<(), Problem> {
        let log = if let Errand::Log(kind) = errand { Some(kind) } else { None };
        let trial = match &mut self.running {
            Some(running) => running,
            idle => idle.insert(Trial::new(&self.process, &self.document, scenario, log)?),
        };
        let finding = trial.advance()?;
        if trial.written.len() > 4 * limits::FILE_BYTES {
            return Err(Problem::new(
                format!("The log grows past {} MB, the limit in the page.", (4 * limits::FILE_BYTES) >> 20),
                "Simulate fewer cases, or use the command.",
            ));
        }
        let Some(finding) = finding else { return Ok(()) };
        let log = std::mem::take(&mut trial.written);
        (self.running, _) = (None, self.wanted.pop_front());
        match (errand, &mut self.staffing) {
            (Errand::Scenario, _) => self.findings.push(finding),
            (Errand::Sweep, _) => self.swept.push(finding),
            (Errand::Log(kind), _) => {
                let name =
                    format!("{} log.{}", self.document.title(), if kind == Log::Xes { "xes" } else { "csv" });
                desk.download(name, log.as_bytes());
            }
            (Errand::Staff, Some((staffing, best))) => {
                let goes_on = staffing.learn(finding.outcome)?;
                *best = staffing.found.clone().map(|(scenario, outcome)| Finding {
                    scenario,
                    gap: finding.gap,
                    outcome,
                });
                self.wanted.extend(goes_on.then(|| (Errand::Staff, staffing.scenario())));
            }
            (Errand::Staff, None) => {}
        }
        Ok(())
    }
}
