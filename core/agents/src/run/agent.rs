//! One agent: its component's marking, and the order in which it fires what is enabled.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use netloom_data::{Act, Bench, Data, Fields, Value};
use netloom_net::{Case, PlaceId, SHARED, Tokens, TransitionId};
use netloom_script::{Mishap, Remedy};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{AgentId, Mail, News, Offer, Setting};
use crate::message::derive;
use crate::{Address, Component, Duty, Gate, Message, Name, Nest};

/// A Choice waits for a rival for up to two to this power of ticks.
const LONGEST_WAIT: u32 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Job {
    /// With whether it has waited for a rival already.
    Decide(Case, Nest, bool),
    Work(Case, usize),
}

impl Job {
    fn case(self) -> Case {
        let (Self::Decide(case, ..) | Self::Work(case, _)) = self;
        case
    }
}

/// All of it travels when the agent moves, and is what a checkpoint holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agent {
    #[serde(serialize_with = "write_tokens", deserialize_with = "read_tokens")]
    tokens: Tokens<Message>,
    agenda: VecDeque<Job>,
    /// Each with the ticks that are left.
    dozing: Vec<(Job, u64)>,
    failed: Vec<Job>,
    /// Work that needs another site, with that site.
    elsewhere: Vec<(Job, String)>,
    /// By case, Act or Choice, and gate.
    offered: BTreeSet<(Case, Nest, u32)>,
    abandoned: BTreeSet<Case>,
    /// The data sets that it has used since it last moved. `None` before its first move.
    used: Option<BTreeSet<String>>,
}

fn write_tokens<S: Serializer>(tokens: &Tokens<Message>, out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(tokens.all().map(|(case, place, message, count)| (case, place.0, message, count)))
}

fn read_tokens<'de, D: Deserializer<'de>>(from: D) -> Result<Tokens<Message>, D::Error> {
    let mut tokens = Tokens::default();
    for (case, place, message, count) in Vec::deserialize(from)? {
        tokens.put(case, PlaceId(place), message, count);
    }
    Ok(tokens)
}

impl Default for Agent {
    fn default() -> Self {
        Self {
            tokens: Component::idle(),
            agenda: VecDeque::new(),
            dozing: Vec::new(),
            failed: Vec::new(),
            elsewhere: Vec::new(),
            offered: BTreeSet::new(),
            abandoned: BTreeSet::new(),
            used: None,
        }
    }
}

/// What an agent has at hand during a turn, and what it leaves there.
pub(super) struct Workplace<'a> {
    pub me: AgentId,
    pub setting: &'a Setting,
    pub component: &'a Component,
    pub bench: Bench<'a>,
    pub site: &'a str,
    /// Each with its size in bytes.
    pub datasets: &'a BTreeMap<String, (Value, u64)>,
    pub news: Vec<News>,
    pub mail: Vec<(AgentId, Mail)>,
    pub sent: u64,
}

/// A gate that the tokens and the guards allow, with the merged data.
type Opening<'a> = (TransitionId, Option<&'a Act>, Data);

impl Agent {
    pub fn has_stopped(&self) -> bool {
        self.tokens.oldest(SHARED, Component::DP, 1).next().is_some()
    }

    /// Whether it has things to do without further mail.
    pub fn is_restless(&self) -> bool {
        !(self.agenda.is_empty() && self.dozing.is_empty() || self.has_stopped())
    }

    /// Takes its mail and works for as long as `more` says so. Returns the site that it now wants to be at.
    pub(super) fn turn(
        &mut self,
        here: &mut Workplace,
        mail: Vec<Mail>,
        ticks: u64,
        more: &mut dyn FnMut() -> bool,
    ) -> Option<String> {
        let due = self.dozing.extract_if(.., |(_, left)| (*left = left.saturating_sub(ticks), *left == 0).1);
        self.agenda.extend(due.map(|entry| entry.0));
        mail.into_iter().for_each(|mail| self.receive(here, mail));
        while !self.has_stopped()
            && let Some(job) = self.agenda.pop_front()
        {
            let done = match job {
                Job::Decide(case, nest, waited) => self.decide(here, case, nest, waited),
                Job::Work(case, act) => self
                    .work(here, case, act)
                    .map_err(|mishap| (here.component.name(Nest::Act(act)).clone(), mishap)),
            };
            match done {
                Err((_, mishap)) if mishap.remedy == Remedy::Patience => self.dozing.push((job, 1)),
                Err((act, mishap)) => {
                    self.failed.push(job);
                    here.news.push(News::Failed { case: job.case(), act, mishap });
                }
                Ok(()) => self.dispatch(here),
            }
            if !more() {
                break;
            }
        }
        let site = self.elsewhere.first()?.1.clone();
        self.elsewhere.drain(..).rev().for_each(|(job, _)| self.agenda.push_front(job));
        self.used = Some(BTreeSet::new());
        Some(site)
    }

    fn receive(&mut self, here: &mut Workplace, mail: Mail) {
        match mail {
            Mail::Message(message) if self.abandoned.contains(&message.case) => {}
            Mail::Message(message) => self.enqueue(here, message),
            Mail::Signal { case, act, outputs } => self.signal(here, case, &act, outputs),
            Mail::Retry(case) => self.agenda.extend(self.failed.extract_if(.., |job| job.case() == case)),
            Mail::Abandon(case) => {
                self.abandoned.insert(case);
                self.tokens.remove_case(case);
                self.agenda.retain(|job| job.case() != case);
                self.dozing.retain(|entry| entry.0.case() != case);
                self.failed.retain(|job| job.case() != case);
                self.offered.retain(|offer| offer.0 != case);
            }
        }
        self.dispatch(here);
    }

    fn fire(&mut self, here: &Workplace, step: TransitionId, case: Case, data: Data, answer: Option<Fields>) {
        here.component
            .fire(&mut self.tokens, step, case, data, answer)
            .expect("only what is enabled is fired");
    }

    /// Takes a message through the queue and the scheduler to its terminal.
    fn enqueue(&mut self, here: &mut Workplace, message: Message) {
        let case = message.case;
        self.tokens.put(SHARED, Component::QUEUE, message, 1);
        while let Some(step) = here.component.delivery(&self.tokens) {
            self.fire(here, step, SHARED, Data::default(), None);
            match here.component.duties[step.index()] {
                Duty::Route(nest) if self.agenda.back() != Some(&Job::Decide(case, nest, false)) => {
                    self.agenda.push_back(Job::Decide(case, nest, false))
                }
                Duty::Halt => here.news.push(News::Stopped(here.me)),
                _ => {}
            }
        }
    }

    /// Empties the output terminal into the links.
    fn dispatch(&mut self, here: &mut Workplace) {
        while let Some(message) = self.tokens.take_oldest(SHARED, Component::OUT) {
            here.sent += 1;
            if message.address == Address::Environment {
                here.news.push(News::Finished { case: message.case, data: message.data });
                continue;
            }
            match here.setting.addressees(&message, Some(here.me))[..] {
                [only] if only == here.me => self.enqueue(here, message),
                [only] => here.mail.push((only, Mail::Message(message))),
                ref all => here.mail.extend(all.iter().map(|&agent| (agent, Mail::Message(message.clone())))),
            }
        }
    }

    fn opening<'a>(
        &self,
        here: &Workplace<'a>,
        step: TransitionId,
        case: Case,
    ) -> Result<Option<Opening<'a>>, (Name, Mishap)> {
        let Duty::Open(gate) = here.component.duties[step.index()] else {
            unreachable!("a gate's number is a gate's")
        };
        let act = here.component.candidate(gate).filter(|_| !here.setting.dry);
        let blame = |mishap| (act.map_or(here.component.name(gate.nest), |act| &act.name).clone(), mishap);
        let data = Data::merge(here.component.net.binding(&self.tokens, step, case).map(|token| &token.data))
            .map_err(blame)?;
        let is_open = act.map_or(Ok(true), |act| act.is_open(&data, here.bench)).map_err(blame)?;
        Ok(is_open.then_some((step, act, data)))
    }

    fn decide(
        &mut self,
        here: &mut Workplace,
        case: Case,
        nest: Nest,
        waited: bool,
    ) -> Result<(), (Name, Mishap)> {
        let (component, gates) = (here.component, here.component.holder(nest).gates.clone());
        if gates.len() > 1 {
            self.dozing.retain(|entry| entry.0 != Job::Decide(case, nest, true));
        }
        let enabled: Vec<_> = gates
            .clone()
            .map(TransitionId)
            .filter(|&step| component.net.is_enabled(&self.tokens, step, case))
            .collect();
        let open = enabled.iter().filter_map(|&step| self.opening(here, step, case).transpose());
        let (waiting, mut ready): (Vec<_>, Vec<_>) = open
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .partition(|opening| opening.1.is_some_and(Act::waits));
        self.offer(here, case, nest, &waiting)?;
        if ready.is_empty() {
            let refused = waiting.is_empty() && enabled.len() == gates.len();
            let cause = "No task may take this case's token, since none of their guards holds.";
            return if refused { Err((component.name(nest).clone(), Mishap::new(cause))) } else { Ok(()) };
        }
        let tokens = enabled.iter().flat_map(|&step| component.net.binding(&self.tokens, step, case));
        let dice = tokens.fold(0, |key, token| derive(key, token.key));
        // One that always decided at once might never let a rival's other tokens arrive, and circle for ever.
        if (enabled.len() < gates.len() || !waiting.is_empty()) && !waited && dice & 1 == 1 {
            self.dozing
                .push((Job::Decide(case, nest, true), 1 << (dice >> 1).trailing_zeros().min(LONGEST_WAIT)));
            return Ok(());
        }
        let (step, _, data) = ready.swap_remove((derive(dice, 1) % ready.len() as u64) as usize);
        self.pass(here, step, case, data, None);
        Ok(())
    }

    fn pass(&mut self, here: &Workplace, step: TransitionId, case: Case, data: Data, answer: Option<Fields>) {
        let Duty::Open(Gate { nest, .. }) = here.component.duties[step.index()] else { return };
        self.fire(here, step, case, data, answer);
        self.agenda.push_front(Job::Decide(case, nest, false));
        if let Nest::Act(act) = nest {
            self.agenda.push_back(Job::Work(case, act));
        }
    }

    /// Makes these the acts of one Act or Choice that are on offer.
    fn offer(
        &mut self,
        here: &mut Workplace,
        case: Case,
        nest: Nest,
        waiting: &[Opening],
    ) -> Result<(), (Name, Mishap)> {
        let is_gone = |offer: &(Case, Nest, u32)| waiting.iter().all(|opening| opening.0.0 != offer.2);
        for (.., gate) in self.offered.extract_if((case, nest, 0)..=(case, nest, u32::MAX), is_gone) {
            here.news.extend(
                here.component
                    .act_at(TransitionId(gate))
                    .map(|act| News::Withdrawn { case, act: act.name.clone() }),
            );
        }
        for (step, act, data) in waiting {
            let Some(act) = act.filter(|_| !self.offered.contains(&(case, nest, step.0))) else { continue };
            let form = act.work.as_ref().filter(|work| work.human);
            let inputs =
                form.map(|work| work.read(data)).transpose().map_err(|mishap| (act.name.clone(), mishap))?;
            self.offered.insert((case, nest, step.0));
            here.news.push(News::Offered(Offer {
                case,
                act: act.name.clone(),
                role: here.component.role_at(*step).clone(),
                agent: here.me,
                trigger: act.trigger,
                inputs: inputs.unwrap_or_default(),
                outputs: form.iter().flat_map(|work| &work.outputs).map(|port| port.0.clone()).collect(),
            }));
        }
        Ok(())
    }

    /// A signal for an act that is no longer on offer comes too late, and is dropped.
    fn signal(&mut self, here: &mut Workplace, case: Case, act: &Name, outputs: Fields) {
        let mut offers =
            self.offered.range((case, Nest::Act(0), 0)..).take_while(|offer| offer.0 == case).copied();
        let is_it = |offer: &(Case, Nest, u32)| {
            here.component.act_at(TransitionId(offer.2)).is_some_and(|own| own.name == *act)
        };
        let Some(offer) = offers.find(is_it) else { return };
        // A Choice knows only the guards before its rivals, and not those of another role's split.
        let (step, own) = (
            TransitionId(offer.2),
            here.component.blueprint.acts.iter().map(|station| &station.act).find(|own| own.name == *act),
        );
        self.offered.remove(&offer);
        here.news.push(News::Withdrawn { case, act: act.clone() });
        match here.component.net.is_enabled(&self.tokens, step, case).then(|| self.opening(here, step, case))
        {
            Some(Ok(Some((_, _, data)))) => match own.map(|own| own.accepts(&data, &outputs, here.bench)) {
                // The tokens stay where they are, so that a retry puts the act on offer again.
                Some(Err(mishap)) => {
                    self.failed.push(Job::Decide(case, offer.1, false));
                    here.news.push(News::Failed { case, act: act.clone(), mishap });
                }
                _ => self.pass(here, step, case, data, Some(outputs)),
            },
            _ => self.agenda.push_front(Job::Decide(case, offer.1, false)),
        }
    }

    fn work(&mut self, here: &mut Workplace, case: Case, number: usize) -> Result<(), Mishap> {
        let (component, act) = (here.component, &here.component.blueprint.acts[number].act);
        let first = component.holder(Nest::Act(number)).tasks.start;
        let Some(token) = component.net.binding(&self.tokens, TransitionId(first), case).next() else {
            return Ok(());
        };
        let (mut data, key) = (token.data.clone(), token.key);
        if let Some(work) = act.work.as_ref().filter(|_| !here.setting.dry) {
            let holder = work.dataset.as_ref().and_then(|dataset| here.setting.holders.get(dataset));
            if let Some(site) = holder.filter(|site| *site != here.site) {
                self.elsewhere.push((Job::Work(case, number), site.clone()));
                return Ok(());
            }
            let outputs = match token.answer.clone().filter(|_| work.human) {
                Some(answer) => answer,
                None => {
                    let dataset = work.dataset.as_ref().map(|name| self.dataset(here, name)).transpose()?;
                    let key = format!("{}-{case}-{key:016x}", here.setting.run);
                    work.run(&data, dataset.unwrap_or(&Value::Null), &key, here.bench)?
                }
            };
            data.write(&act.name, work.written(outputs)?);
        }
        let ways =
            if here.setting.dry { (0..act.ways.len()).collect() } else { act.open_ways(&data, here.bench)? };
        let way = ways[(derive(key, 0) % ways.len() as u64) as usize];
        here.news.push(News::Fired {
            case,
            way: act.ways[way].id.clone(),
            role: component.blueprint.role.clone(),
        });
        self.fire(here, TransitionId(first + way as u32), case, data, None);
        Ok(())
    }

    fn dataset<'a>(&mut self, here: &mut Workplace<'a>, name: &str) -> Result<&'a Value, Mishap> {
        let missing =
            || Mishap::new(format!("The site “{}” does not hold the data set “{name}”.", here.site));
        let (content, bytes) = here.datasets.get(name).ok_or_else(missing)?;
        if self.used.as_mut().is_some_and(|used| used.insert(name.into())) {
            here.news.push(News::Spared(*bytes));
        }
        Ok(content)
    }
}
