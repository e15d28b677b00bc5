//! `netloom schedule --live`: a line of advice for each line of events.

use std::io::{self, Write};
use std::rc::Rc;

use netloom_formats::table::Calendar;
use netloom_model::{Document, Policy, Problem};
use netloom_reports::Wait;
use netloom_schedule::live::{Event, Live, Risk};
use netloom_schedule::{Process, number};
use serde_json::{Value, json};

use crate::Outcome;

pub fn follow(document: &Document, process: &Rc<Process>, policy: Policy) -> Result<Outcome, Problem> {
    let (mut live, mut outcome) = (Live::new(process, policy)?, Outcome::Well);
    for (line, number) in io::stdin().lines().zip(1..) {
        let line = line.map_err(|error| {
            Problem::new(format!("Line {number} cannot be read: {error}."), "Send UTF-8 text.")
        })?;
        if line.trim().is_empty() {
            continue;
        }
        let unreadable = |error| {
            Problem::new(
                format!("This is no event: {error}."),
                r#"Write it like {"at": 5, "case": "1", "done": "Record"}."#,
            )
        };
        let answer = match serde_json::from_str::<Event>(line.trim_start_matches('\u{FEFF}'))
            .map_err(unreadable)
            .and_then(|event| live.hear(document, &event))
        {
            Ok(()) => advice(&mut live, document),
            Err(problem) => {
                outcome = Outcome::Error;
                json!({"error": problem.to_string(), "line": number})
            }
        };
        if writeln!(io::stdout(), "{answer}").is_err() {
            break;
        }
    }
    Ok(outcome)
}

fn advice(live: &mut Live, document: &Document) -> Value {
    let (advice, live) = (live.advice(), &*live);
    let name = |case: usize| &*live.cases[case].name;
    let start = |&(case, step): &(usize, usize)| {
        let demands = &live.process.works[live.cases[case].run.steps[step].work].demands;
        json!({"case": name(case), "task": live.name(case, step), "resources": Vec::from_iter(demands.iter().map(|demand| &live.process.pools[demand.0].name))})
    };
    let choices = live.open().iter().flat_map(|&case| {
        live.cases[case].forks().map(move |fork| json!({"case": name(case), "options": Vec::from_iter(fork.options.iter().map(|&option| live.option_name(document, fork, option)))}))
    });
    let waits = Wait::all(&live.process, Calendar::new(document), &advice.decisions)
        .filter(|wait| !advice.start.contains(&wait.visit()));
    let with = |risk: Risk| {
        Vec::from_iter(
            live.open().iter().zip(&advice.risks).filter(|pair| *pair.1 == risk).map(|pair| name(*pair.0)),
        )
    };
    json!({
        "at": number(live.now), "open": live.open().len(), "start": Vec::from_iter(advice.start.iter().map(start)), "choose": Vec::from_iter(choices),
        "waits": Vec::from_iter(waits.map(|wait| wait.sentence(name))), "at_risk": with(Risk::AtRisk), "late": with(Risk::Late),
    })
}
