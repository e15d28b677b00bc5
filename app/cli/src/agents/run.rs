//! `netloom run`: the command as the environment of a run, whichever host carries it.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::rc::Rc;
use std::time::{Duration, Instant};

use netloom_agents::Deployment;
use netloom_agents::run::{Brief, Ledger, Local, Offer};
use netloom_data::{Fields, Value};
use netloom_model::Problem;

use super::arguments::Run;
use super::cancellation::Cancellation;
use super::powers::Granted;
use super::transcript::Transcript;
use super::{Refusal, deploy, milliseconds, nats};
use crate::Outcome;
use crate::arguments::Options;
use crate::output::printable;

/// How long an agent works before others get a turn, and before Ctrl+C is noticed.
pub const TURN: Duration = Duration::from_millis(50);

pub trait Host {
    fn ledger(&mut self) -> &mut Ledger;
    /// Lets the agents work a little. Returns false if nothing will happen until the ledger is told something.
    fn advance(&mut self) -> Result<bool, Problem>;
    /// What may be holding the run up, as a sentence.
    fn suspicion(&self) -> String {
        String::new()
    }
}

impl Host for Local {
    fn ledger(&mut self) -> &mut Ledger {
        &mut self.exchange.ledger
    }

    fn advance(&mut self) -> Result<bool, Problem> {
        let until = Instant::now() + TURN;
        Ok(Local::advance(self, milliseconds, || Instant::now() < until))
    }
}

pub fn run(file: &str, arguments: &Run, options: &Options) -> Result<Outcome, Refusal> {
    let deployment = deploy(file, &arguments.casting, options)?;
    let (inputs, answers) =
        (inputs(arguments.input.as_deref(), options)?, answers(&arguments.answer, &deployment)?);
    let cases = arguments.count.unwrap_or(inputs.len().max(1) as u32);
    let (brief, name) =
        (Brief { cases, inputs, seed: arguments.seed, window: Brief::USUAL_WINDOW }, nuid::next());
    let ledger = deployment.ledger(&name, arguments.dry, arguments.agents.get().into(), brief)?;
    let cancellation =
        Cancellation::start(arguments.timeout.map(|seconds| Duration::from_secs(seconds.into())));
    let powers =
        Rc::new(Granted::new(vec![(arguments.grants.clone(), "The run")], cancellation.flag.clone())?);
    let mut host: Box<dyn Host> = match &arguments.nats {
        Some(url) => Box::new(nats::Conductor::new(url, arguments, &deployment, ledger, powers)?),
        None => Box::new(Local::new(deployment.system(), ledger, &deployment.document.datasets, powers)?),
    };
    let mut transcript = Transcript::new(file, &deployment, cases, arguments.xes.as_deref(), options)?;
    let stopped = conduct(&mut *host, arguments, &cancellation, &answers, &mut transcript);
    if let Err(problem) = &stopped {
        host.ledger().cut_short(&problem.cause);
    }
    Ok(transcript.finish(host.ledger(), stopped.err()))
}

fn conduct(
    host: &mut dyn Host,
    arguments: &Run,
    cancellation: &Cancellation,
    answers: &BTreeMap<String, Fields>,
    transcript: &mut Transcript,
) -> Result<(), Problem> {
    while !host.ledger().is_over() {
        let busy = !cancellation.is_requested() && host.advance()?;
        if cancellation.is_requested() {
            let suspicion = host.suspicion();
            host.ledger().stop(&suspicion);
            transcript.stopped = true;
            break;
        }
        let ledger = host.ledger();
        let answered: Vec<_> =
            ledger.offers.keys().filter_map(|key| Some((key.clone(), answers.get(&*key.1)?))).collect();
        answered.into_iter().for_each(|((case, act), outputs)| ledger.signal(case, &act, outputs.clone()));
        let failed: Vec<_> = ledger
            .open
            .values()
            .filter(|open| !open.failures.is_empty())
            .map(|open| (open.case, open.retries))
            .collect();
        for (case, retries) in failed {
            if retries < arguments.retries { ledger.retry(case) } else { ledger.abandon(case) }
        }
        if !busy && ledger.outbox.is_empty() {
            if ledger.open.is_empty() {
                break;
            } else if !ask(ledger) {
                ledger.give_up_stuck();
            }
        }
        transcript.take(ledger)?;
    }
    Ok(())
}

/// At a terminal, lets the user do one thing that a case waits for.
fn ask(ledger: &mut Ledger) -> bool {
    let Some(first) = ledger.offers.values().next().filter(|_| io::stdin().is_terminal()) else {
        return false;
    };
    let offers: Vec<Offer> =
        ledger.offers.values().take_while(|offer| offer.case == first.case).cloned().collect();
    let read = |prompt: &str| {
        eprint!("{}: ", printable(prompt));
        io::stdin().lines().next()?.ok()
    };
    eprintln!("Case {} waits.", first.case);
    for (offer, number) in offers.iter().zip(1..) {
        let inputs = if offer.inputs.is_empty() {
            String::new()
        } else {
            Value::from(offer.inputs.clone()).to_string()
        };
        eprintln!("  {number}. {}", printable(&format!("{} ({}) {inputs}", offer.act, offer.role)));
    }
    let is_plain = offers.len() == 1 && !first.outputs.is_empty();
    let choice = if is_plain {
        Some(String::new())
    } else {
        read("The number of what has happened (Enter for 1, Ctrl+D to give up)")
    };
    let Some(choice) = choice else { return false };
    let number = if choice.trim().is_empty() { Ok(1) } else { choice.trim().parse::<usize>() };
    let Some(offer) = number.ok().and_then(|number| offers.get(number.checked_sub(1)?)) else {
        eprintln!("That is not one of the numbers.");
        return true;
    };
    let outputs = offer
        .outputs
        .iter()
        .map(|name| Some((name.clone(), netloom_data::typed(&read(&format!("  {name}"))?))));
    outputs.collect::<Option<_>>().map(|outputs| ledger.signal(offer.case, &offer.act, outputs)).is_some()
}

fn inputs(argument: Option<&str>, options: &Options) -> Result<Vec<Fields>, Problem> {
    let Some(text) = argument else { return Ok(Vec::new()) };
    netloom_data::inputs(&options.read_text_argument(text)?)
}

/// The outputs to give each act that waits, by its name.
fn answers(arguments: &[String], deployment: &Deployment) -> Result<BTreeMap<String, Fields>, Problem> {
    let mut answers = BTreeMap::new();
    for argument in arguments {
        let (name, outputs) =
            argument.find("={").map_or((&**argument, ""), |at| (&argument[..at], &argument[at + 1..]));
        let outputs = netloom_data::input(outputs)?;
        let hint = r#"Write it like 'Assess={"justified": true}'."#;
        let meant = deployment.system().waiting_acts(name).map_err(|cause| Problem::new(cause, hint))?;
        answers.extend(meant.into_iter().map(|act| (act.to_string(), outputs.clone())));
    }
    Ok(answers)
}
