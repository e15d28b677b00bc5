//! A real run in the page. Each site is a worker, and the panels are the post between them and the environment.

use std::collections::BTreeMap;
use std::rc::Rc;

use netloom_agents::Deployment;
use netloom_agents::run::{Brief, CaseReport, Exchange};
use netloom_formats::xes;
use netloom_model::{Problem, grouped};
use netloom_net::Case;
use netloom_script::Remedy;
use serde::{Deserialize, Serialize};

use super::outpost::{Answer, Letter};
use crate::desk::Desk;

pub const COUNT: &str = "cases";
pub const DRY: &str = "dry";
/// The page keeps every case, for its list and its log.
const MOST_CASES: Case = 10_000;

/// Milliseconds between two drawings of a run that is under way.
const REDRAW: u64 = 80;
const MOVES_KEPT: usize = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Start,
    Stop,
    Signal(Case, String),
    Retry(Case),
    GiveUp(Case),
    Allow(String),
    Look(Case),
    Log,
}

impl From<Action> for crate::Action {
    fn from(action: Action) -> Self {
        super::Action::Run(action).into()
    }
}

pub struct Run {
    /// Which of the page's documents it belongs to.
    pub opened: u32,
    pub deployment: Rc<Deployment>,
    pub exchange: Exchange,
    pub cases: Case,
    pub reports: BTreeMap<Case, CaseReport>,
    /// The case whose data is shown, if the user has chosen one.
    pub chosen: Option<Case>,
    /// Why it ended early.
    pub halted: Option<String>,
    /// When it began, and when it last made progress.
    pub times: (u64, u64),
    pub redraw: Option<u64>,
}

pub fn answer_name(case: Case, act: &str, port: &str) -> String {
    format!("answer {case} {act:?} {port}")
}

fn post(desk: &mut Desk, site: &str, letter: &Letter) {
    desk.host.post(site, serde_json::to_string(letter).expect("a letter is plain data"));
}

impl Run {
    pub fn start(desk: &mut Desk, deployment: Rc<Deployment>) -> Result<Self, Problem> {
        let dry = desk.typed(DRY, "") == "true";
        let inputs = if dry { Vec::new() } else { netloom_data::inputs(desk.input())? };
        let typed_count = desk.typed(COUNT, "").trim();
        let cases =
            if typed_count.is_empty() { Some(inputs.len().max(1) as Case) } else { typed_count.parse().ok() }
                .filter(|cases| (1..=MOST_CASES).contains(cases))
                .ok_or_else(|| {
                    Problem::new(
                        format!("The page runs from 1 to {} cases.", grouped(MOST_CASES.to_string())),
                        "The command runs more.",
                    )
                })?;
        let seed = desk.host.seed();
        let brief = Brief { cases, inputs, seed, window: Brief::USUAL_WINDOW };
        let exchange =
            Exchange::new(deployment.system(), deployment.ledger(&format!("{seed:x}"), dry, 1, brief)?);
        desk.host.close_sites();
        desk.typed.retain(|name, _| !name.starts_with("answer "));
        for site in exchange.sites() {
            let held =
                deployment.document.datasets.iter().filter(|dataset| dataset.site == site).cloned().collect();
            post(desk, site, &Letter::Open(site.into(), exchange.ledger.setting.clone(), held));
        }
        let (opened, now) = (desk.situation.meaning.0, desk.host.now());
        let mut run = Self {
            opened,
            deployment,
            exchange,
            cases,
            reports: BTreeMap::new(),
            chosen: None,
            halted: None,
            times: (now, now),
            redraw: None,
        };
        run.go_on(desk);
        Ok(run)
    }

    pub fn is_over(&self) -> bool {
        self.halted.is_some() || self.exchange.ledger.is_over()
    }

    fn go_on(&mut self, desk: &mut Desk) {
        let ledger = &mut self.exchange.ledger;
        let at_a_loss = ledger.offers.is_empty() && ledger.open.values().all(|open| open.failures.is_empty());
        if at_a_loss && self.exchange.is_quiet() {
            self.exchange.ledger.give_up_stuck();
        }
        let ledger = &mut self.exchange.ledger;
        self.reports.extend(ledger.reports.drain(..).map(|report| (report.case, report)));
        ledger.moves.drain(..ledger.moves.len().saturating_sub(MOVES_KEPT));
        self.times.1 = desk.host.now();
        self.redraw.get_or_insert(self.times.1 + REDRAW);
        if self.is_over() {
            self.redraw = Some(0);
            return desk.host.close_sites();
        }
        while let Some((site, order)) = self.exchange.next_order() {
            post(desk, site, &Letter::Order(order));
        }
    }

    fn halt(&mut self, cause: String) {
        self.exchange.ledger.stop("");
        self.halted = Some(cause);
    }

    /// No answer means that a site has crashed.
    pub fn hear(&mut self, desk: &mut Desk, answer: Option<&str>) {
        match answer.and_then(|answer| serde_json::from_str::<Answer>(answer).ok()) {
            Some(Ok(turn)) => self.exchange.report(turn, desk.host.now()),
            Some(Err(problem)) => self.halt(problem.to_string()),
            None => self.halt("A site has crashed or could not be loaded. A script that nests its values thousands deep can do that.".into()),
        }
        self.go_on(desk);
    }

    pub fn perform(&mut self, desk: &mut Desk, action: Action) -> Result<(), Problem> {
        let ledger = &mut self.exchange.ledger;
        match action {
            Action::Look(case) => self.chosen = Some(case),
            Action::Log => {
                let traces =
                    self.reports.values().map(|report| netloom_engine::trace(&self.deployment, report));
                let log: String =
                    [xes::HEAD.into()].into_iter().chain(traces).chain([xes::TAIL.into()]).collect();
                desk.download(format!("{}.xes", desk.document.title()), log.as_bytes());
            }
            Action::Start => {}
            _ if self.halted.is_some() => {}
            Action::Stop => self.halt("You stopped it.".into()),
            Action::Signal(case, act) => {
                let ports = ledger
                    .offers
                    .get(&(case, act.as_str().into()))
                    .map(|offer| offer.outputs.clone())
                    .unwrap_or_default();
                let output = |port: String| match desk.typed(&answer_name(case, &act, &port), "").trim() {
                    "" => Err(Problem::new(
                        format!("“{port}” is empty."),
                        r#"Fill it in, or type "" for no text."#,
                    )),
                    text => Ok((port, netloom_data::typed(text))),
                };
                ledger.signal(case, &act, ports.iter().cloned().map(output).collect::<Result<_, _>>()?);
                ports.iter().for_each(|port| _ = desk.typed.remove(&answer_name(case, &act, port)));
            }
            Action::Retry(case) => ledger.retry(case),
            Action::GiveUp(case) => ledger.abandon(case),
            Action::Allow(host) => {
                let wanting = ledger.open.values().filter(|open| {
                    open.failures.iter().any(|failure| failure.mishap.remedy == Remedy::Host(host.clone()))
                });
                wanting
                    .map(|open| open.case)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|case| ledger.retry(case));
                self.exchange
                    .sites()
                    .into_iter()
                    .for_each(|site| post(desk, site, &Letter::Allow(host.clone())));
            }
        }
        if !self.exchange.ledger.outbox.is_empty()
            || !self.exchange.ledger.reports.is_empty()
            || self.halted.is_some()
        {
            self.go_on(desk);
        }
        Ok(())
    }
}
