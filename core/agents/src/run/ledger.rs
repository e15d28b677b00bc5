//! The environment of a run: it starts the cases, replays what the agents do on the workflow, and stops them
//! once every case has ended. It keeps nothing of a case that it has reported.

use std::collections::{BTreeMap, BTreeSet};

use netloom_data::{Data, Fields};
use netloom_model::{count, limits, quoted};
use netloom_net::{Case, SHARED, Tokens, TransitionId};
use netloom_script::Mishap;

use super::{AgentId, Mail, Move, News, Offer, Setting};
use crate::check::Rules;
use crate::message::derive;
use crate::{Message, Name};

/// What is to be run.
#[derive(Clone, Debug, Default)]
pub struct Brief {
    pub cases: Case,
    /// The cases take these in turn.
    pub inputs: Vec<Fields>,
    pub seed: u64,
    /// The most cases in flight at once.
    pub window: usize,
}

impl Brief {
    pub const USUAL_WINDOW: usize = 256;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub transition: TransitionId,
    pub role: Name,
    /// When the ledger heard of it, by its host's clock.
    pub time: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Empty if the case as a whole has failed.
    pub act: Name,
    pub mishap: Mishap,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (&*self.act, self.mishap.line) {
            ("", _) => out.write_str(&self.mishap.cause),
            (act, None) => write!(out, "{}: {}", quoted(act), self.mishap.cause),
            (act, Some(line)) => write!(out, "{}, line {line}: {}", quoted(act), self.mishap.cause),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseReport {
    pub case: Case,
    /// It reached the end by a run of the workflow.
    pub completed: bool,
    /// In causal order.
    pub run: Vec<Event>,
    pub output: Fields,
    pub failures: Vec<Failure>,
    /// How often it has been retried.
    pub retries: u32,
    /// The acts that were still on offer when it was given up.
    pub waiting: Vec<Name>,
}

pub struct Ledger {
    pub setting: Setting,
    brief: Brief,
    rules: Rules,
    /// The workflow's marking in each open case.
    pub tokens: Tokens<()>,
    started: Case,
    pub open: BTreeMap<Case, CaseReport>,
    pub offers: BTreeMap<(Case, Name), Offer>,
    /// For the host to take, as are the next two.
    pub reports: Vec<CaseReport>,
    pub outbox: Vec<(AgentId, Mail)>,
    pub moves: Vec<Move>,
    pub messages: u64,
    pub move_count: u64,
    pub bytes_moved: u64,
    /// The size of a data set, for each time that an agent came to it.
    pub bytes_spared: u64,
    stopped: BTreeSet<AgentId>,
    closed: bool,
}

impl Ledger {
    pub fn new(rules: Rules, setting: Setting, brief: Brief) -> Self {
        let mut ledger = Self {
            setting,
            brief,
            rules,
            tokens: Tokens::default(),
            started: 0,
            open: BTreeMap::new(),
            offers: BTreeMap::new(),
            reports: Vec::new(),
            outbox: Vec::new(),
            moves: Vec::new(),
            messages: 0,
            move_count: 0,
            bytes_moved: 0,
            bytes_spared: 0,
            stopped: BTreeSet::new(),
            closed: false,
        };
        ledger.go_on();
        ledger
    }

    /// Whether every case has ended and every agent has stopped.
    pub fn is_over(&self) -> bool {
        self.closed && self.stopped.len() == self.setting.agents().len()
    }

    /// By moving the agents to the data, and not the data to them. It is negative if they are the larger.
    pub fn bytes_saved(&self) -> i64 {
        self.bytes_spared as i64 - self.bytes_moved as i64
    }

    /// The messages and the moves, in a sentence or two.
    pub fn traffic(&self) -> String {
        let (messages, bytes) = (count(self.messages, "message"), |bytes| count(bytes, "byte"));
        if self.bytes_spared == 0 {
            return format!("The agents exchanged {messages}.");
        }
        let balance = if self.bytes_saved() < 0 { "more" } else { "saved" };
        format!(
            "The agents exchanged {messages}. In {} they carried {}, where fetching the data once a visit would have taken {}: {} {balance}.",
            count(self.move_count, "move"),
            bytes(self.bytes_moved),
            bytes(self.bytes_spared),
            bytes(self.bytes_saved().unsigned_abs())
        )
    }

    fn post(&mut self, message: Message) {
        self.messages += 1;
        for agent in self.setting.addressees(&message, None) {
            self.outbox.push((agent, Mail::Message(message.clone())));
        }
    }

    fn go_on(&mut self) {
        while self.started < self.brief.cases && self.open.len() < self.brief.window {
            let input = self.brief.inputs.get(self.started as usize % self.brief.inputs.len().max(1));
            self.started += 1;
            let (case, data) = (self.started, Data::new(input.cloned().unwrap_or_default()));
            self.open.insert(case, CaseReport { case, ..CaseReport::default() });
            self.tokens.put(case, self.rules.ends.source, (), 1);
            self.post(Message {
                data,
                key: derive(derive(self.brief.seed, 0), case.into()),
                ..self.rules.opening_message(case)
            });
        }
        if self.open.is_empty() && !std::mem::replace(&mut self.closed, true) {
            self.post(self.rules.opening_message(SHARED));
        }
    }

    pub fn hear(&mut self, news: News, time: u64) {
        match news {
            News::Fired { case, way, role } => self.replay(case, &way, role, time),
            News::Finished { case, data } => {
                if !self.rules.has_finished(&self.tokens, case) {
                    return self.condemn(case, "The agents ended the case before the workflow had.".into());
                }
                self.close(case, Some(data));
            }
            News::Failed { case, act, mishap } => {
                let (failure, open) = (Failure { act, mishap }, self.open.get_mut(&case));
                open.filter(|open| !open.failures.contains(&failure))
                    .into_iter()
                    .for_each(|open| open.failures.push(failure.clone()));
            }
            News::Offered(offer) if self.open.contains_key(&offer.case) => {
                _ = self.offers.insert((offer.case, offer.act.clone()), offer)
            }
            News::Offered(_) => {}
            News::Withdrawn { case, act } => _ = self.offers.remove(&(case, act)),
            News::Sent(count) => self.messages += count,
            News::Moved(journey) => {
                (self.move_count, self.bytes_moved) = (self.move_count + 1, self.bytes_moved + journey.bytes);
                self.moves.push(journey);
            }
            News::Spared(bytes) => self.bytes_spared += bytes,
            News::Stopped(agent) => _ = self.stopped.insert(agent),
        }
    }

    fn replay(&mut self, case: Case, way: &str, role: Name, time: u64) {
        let Some(open) = self.open.get_mut(&case) else { return };
        match self.rules.follow(&mut self.tokens, case, way) {
            None => self.condemn(
                case,
                format!("The agents took the step “{way}”, which the workflow did not allow then."),
            ),
            Some(_) if open.run.len() == limits::CASE_STEPS => self.condemn(
                case,
                format!("It was still going after {}, the limit.", count(limits::CASE_STEPS as u64, "step")),
            ),
            Some(transition) => open.run.push(Event { transition, role, time }),
        }
    }

    fn condemn(&mut self, case: Case, cause: String) {
        self.open
            .get_mut(&case)
            .into_iter()
            .for_each(|open| open.failures.push(Failure { act: "".into(), mishap: Mishap::new(&cause) }));
        self.abandon(case);
    }

    fn close(&mut self, case: Case, data: Option<Data>) {
        let Some(report) = self.open.remove(&case) else { return };
        self.tokens.remove_case(case);
        let offers =
            self.offers.extract_if((case, Name::default())..(case + 1, Name::default()), |_, _| true);
        let waiting = offers.map(|(key, _)| key.1).collect::<Vec<_>>();
        self.reports.push(match data {
            Some(data) => {
                CaseReport { completed: true, output: data.fields(), failures: Vec::new(), ..report }
            }
            None => CaseReport { waiting, ..report },
        });
        self.go_on();
    }

    fn tell_all(&mut self, case: Case, mail: Mail) {
        let agents = self.setting.roles.iter().filter_map(|role| self.setting.agent(role, case));
        self.outbox.extend(agents.map(|agent| (agent, mail.clone())));
    }

    /// Gives an act that is on offer its trigger, or a person's outputs.
    pub fn signal(&mut self, case: Case, act: &str, outputs: Fields) {
        if let Some(Offer { agent, act, .. }) = self.offers.remove(&(case, act.into())) {
            self.outbox.push((agent, Mail::Signal { case, act, outputs }));
        }
    }

    pub fn retry(&mut self, case: Case) {
        if let Some(open) = self.open.get_mut(&case) {
            (open.retries, open.failures) = (open.retries + 1, Vec::new());
            self.tell_all(case, Mail::Retry(case));
        }
    }

    /// Reports a case as it stands, and has the agents drop it.
    pub fn abandon(&mut self, case: Case) {
        if self.open.contains_key(&case) {
            self.tell_all(case, Mail::Abandon(case));
            self.close(case, None);
        }
    }

    /// Gives up the open cases, and starts no more. Those that have no other fault get this one.
    pub fn cut_short(&mut self, cause: &str) {
        self.brief.cases = self.started;
        self.give_up(cause);
    }

    /// As [`Self::cut_short`], at the user's wish. `more` may say what held the run up.
    pub fn stop(&mut self, more: &str) {
        self.cut_short(format!("It was still under way when the run was stopped. {more}").trim_end());
    }

    /// Gives up the open cases, when nothing more will happen in them.
    pub fn give_up_stuck(&mut self) {
        self.give_up("It got stuck: no task can take its tokens.");
    }

    /// Those that neither failed nor wait get this cause.
    fn give_up(&mut self, cause: &str) {
        for case in self.open.keys().copied().collect::<Vec<_>>() {
            let waits =
                self.offers.range((case, Name::default())..).next().is_some_and(|(key, _)| key.0 == case);
            if waits || !self.open[&case].failures.is_empty() {
                self.abandon(case)
            } else {
                self.condemn(case, cause.into())
            }
        }
    }
}
