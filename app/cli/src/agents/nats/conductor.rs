//! A run over NATS, seen from the command that started it.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

use netloom_agents::Deployment;
use netloom_agents::run::numbering::{Counts, Parcel, Stillness};
use netloom_agents::run::{Agent, HOME, Ledger, News, Site};
use netloom_model::{Problem, list, quoted};
use netloom_script::Powers;

use super::approval::{Approval, REFUSAL_SUBJECT, ScriptRefusal};
use super::broker::{Broker, Hiccup};
use super::lodge::{Lodge, NAP, SWEEP};
use super::{Charter, Checkpoint, VERSION};
use crate::agents::arguments::Run;
use crate::agents::milliseconds;
use crate::agents::run::Host;
use crate::output::printable;

/// After this long without news, the user is told where the agents are.
const SILENCE: Duration = Duration::from_secs(4);

pub struct Conductor {
    ledger: Ledger,
    broker: Broker,
    home: Lodge,
    counts: Counts,
    stillness: Stillness,
    cursor: u64,
    parcels_read: u64,
    unsent: Vec<Parcel>,
    /// Where each agent is.
    sites: Vec<String>,
    last_news: Option<Instant>,
    last_refusal_check: Instant,
}

impl Conductor {
    pub fn new(
        url: &str,
        arguments: &Run,
        deployment: &Deployment,
        ledger: Ledger,
        powers: Rc<dyn Powers>,
    ) -> Result<Self, Problem> {
        let (setting, broker) = (ledger.setting.clone(), Broker::connect(url, &arguments.access, false)?);
        let site = |agent: usize| {
            arguments.sites.get(agent % arguments.sites.len().max(1)).map_or(HOME.into(), Clone::clone)
        };
        let conductor = Self {
            home: Lodge::new(
                HOME,
                setting.clone(),
                Site::new(HOME, setting.clone(), &deployment.document.datasets, powers)?,
                Rc::new(Approval::Scripts(
                    deployment.system().scripts.iter().map(|script| script.source.clone()).collect(),
                )),
            ),
            sites: setting.agents().map(site).collect(),
            ledger,
            broker,
            counts: Counts::default(),
            stillness: Stillness::default(),
            cursor: 0,
            parcels_read: 0,
            unsent: Vec::new(),
            last_news: Some(Instant::now()),
            last_refusal_check: Instant::now(),
        };
        let begun = conductor
            .begin(deployment, Charter { version: VERSION, setting, grants: arguments.grants.clone() });
        begun.map(|()| conductor).map_err(|Hiccup(cause)| {
            Problem::new(
                format!("The run cannot be stored on the NATS server: {cause}."),
                "Check that it runs with JetStream (-js), and that you may create streams.",
            )
        })
    }

    fn begin(&self, deployment: &Deployment, charter: Charter) -> Result<(), Hiccup> {
        let (broker, run) = (&self.broker, &charter.setting.run);
        broker.create(run)?;
        for (role, script) in deployment.system().scripts.iter().enumerate() {
            broker.store(run, &format!("code.{role}"), &script.source, None)?;
        }
        for (agent, site) in self.sites.iter().cloned().enumerate() {
            let checkpoint = Checkpoint {
                site,
                state: Agent::default(),
                counts: Counts::default(),
                cursor: 0,
                unsent: Vec::new(),
            };
            broker.store(run, &format!("state.{agent}"), &checkpoint, None)?;
        }
        broker.store(run, "charter", &charter, None).map(drop)
    }

    fn exchange(&mut self) -> Result<(), Hiccup> {
        let run = self.ledger.setting.run.clone();
        let fresh = self.counts.pack(None, None, std::mem::take(&mut self.ledger.outbox));
        self.stillness.count_own(&fresh);
        self.unsent.extend(fresh);
        self.broker.send(&run, &self.unsent)?;
        self.unsent.clear();
        for ring in
            self.broker.rings(if self.home.is_busy() || self.stillness.is_still() { NAP } else { SWEEP })
        {
            self.home.hear(&ring);
        }
        self.home.work(&self.broker)?;
        // A bounded number at a time, so that reports are printed and Ctrl+C is noticed.
        for _ in 0..64 {
            let Some((number, parcel)) = self.broker.next_parcel(&run, None, self.cursor)? else {
                return Ok(());
            };
            (self.cursor, self.parcels_read, self.last_news) =
                (number, self.parcels_read + 1, Some(Instant::now()));
            if self.counts.take(&parcel) {
                self.stillness.count(&parcel);
                for news in parcel.tally.into_iter().flat_map(|tally| tally.news) {
                    if let News::Moved(journey) = &news {
                        self.sites
                            .get_mut(journey.agent)
                            .into_iter()
                            .for_each(|site| site.clone_from(&journey.to));
                    }
                    self.ledger.hear(news, milliseconds());
                }
            }
            if self.parcels_read.is_multiple_of(256) {
                self.broker.forget_mail(&run, None, self.cursor)?;
            }
        }
        self.broker.ring(&run, None, false)
    }
}

impl Host for Conductor {
    fn ledger(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    fn suspicion(&self) -> String {
        let sites: BTreeSet<_> =
            self.sites.iter().filter(|site| *site != HOME).map(|site| quoted(site)).collect();
        if sites.is_empty() {
            String::new()
        } else {
            format!("Is `netloom site` running for {}?", list(sites))
        }
    }

    fn advance(&mut self) -> Result<bool, Problem> {
        let hiccup = self.exchange().err();
        if hiccup.is_some() {
            if self.broker.is_gone(&self.ledger.setting.run) {
                return Err(Problem::new(
                    "The NATS server no longer holds this run.",
                    "Give it a store that outlasts a restart (-sd).",
                ));
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        if self.last_refusal_check.elapsed() > SWEEP {
            self.last_refusal_check = Instant::now();
            if let Ok(Some((_, refusal))) =
                self.broker.find::<ScriptRefusal>(&self.ledger.setting.run, REFUSAL_SUBJECT, None)
            {
                return Err(refusal.to_problem());
            }
        }
        if self.last_news.take_if(|last| last.elapsed() > SILENCE).is_some() {
            let cause = hiccup.map_or_else(|| self.suspicion(), |hiccup| format!("NATS says: {}.", hiccup.0));
            eprintln!("{}", printable(&format!("No news from the agents. The run waits for them. {cause}")));
        }
        Ok(!self.stillness.is_still())
    }
}

impl Drop for Conductor {
    /// Without its stream, the sites drop the run.
    fn drop(&mut self) {
        self.broker.delete(&self.ledger.setting.run);
    }
}
