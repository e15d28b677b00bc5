//! Goals about soundness.

use netloom_engine::Job;
use netloom_model::{Document, Problem, list, quoted};
use netloom_protocol::{Check, Condition, Question, Report, Request, Verdict};
use rustc_hash::FxHashSet;

use super::{Case, Finding, Miss, key, lines, miss, unfinished, work};

const MEGABYTES: u32 = 64;
const SLICE: u64 = 1_000_000;
const SLICES: usize = 30;

pub fn too_large() -> Problem {
    Problem::new("The net has too many states to mark it here.", "Simplify it, or have it checked by hand.")
}

fn check(document: &Document) -> Result<Check, Problem> {
    let mut job = Job::start(
        document.clone(),
        &Request { question: Question::Check, workflow: 0, megabytes: MEGABYTES },
    )?;
    match (0..SLICES).find_map(|_| job.advance(SLICE)).transpose()? {
        Some(Report::Check(check)) if check.verdict == Verdict::Undecided => {
            Err(Problem::new(check.explanation.join(" "), "Have it checked by hand."))
        }
        Some(Report::Check(check)) => Ok(*check),
        _ => Err(too_large()),
    }
}

pub fn fault(document: &Document) -> Finding {
    let check = check(document)?;
    Ok((check.verdict != Verdict::Sound)
        .then(|| Miss(format!("{}. {}", check.headline, check.explanation.join(" ")), check.witness)))
}

/// Tasks of the workflows that the main one does not use are no part of it.
pub fn lacking<'n>(document: &Document, names: impl Iterator<Item = &'n str>) -> Finding {
    let flat = document.lower(0)?;
    let tasks = flat.instances.iter().flat_map(|instance| &document.workflows[instance.workflow].tasks);
    let known: FxHashSet<_> = tasks.filter(|task| !task.silent).map(|task| key(task.title())).collect();
    let lost = list(names.filter(|name| !known.contains(&key(name))).map(quoted));
    if lost.is_empty() { Ok(None) } else { miss(format!("Your net lacks {lost}.")) }
}

pub fn sound(case: &Case) -> Finding {
    lacking(case.attempt, lines(case.terms))?.map_or_else(|| fault(case.attempt), |miss| Ok(Some(miss)))
}

pub fn broken(case: &Case) -> Finding {
    let wanted = ["option", "proper", "dead"].map(|word| key(case.terms).contains(word));
    if wanted == [false; 3] {
        return Err(unfinished("the conditions to break"));
    }
    if work(case.attempt).next().is_none() {
        return miss("There is no task yet.");
    }
    let check = check(case.attempt)?;
    if check.verdict == Verdict::NotAWorkflowNet {
        return miss(format!("It must still be a workflow net. {}", check.explanation.join(" ")));
    }
    let conditions = check.conditions.named().into_iter().zip(wanted);
    match conditions.clone().find(|&((.., condition), wanted)| {
        condition == if wanted { Condition::Holds } else { Condition::Fails }
    }) {
        Some(((name, ..), true)) => miss(format!("{} still holds.", quoted(name))),
        Some(((name, ..), false)) => Ok(Some(Miss(
            format!("{} fails too. {}", quoted(name), check.explanation.join(" ")),
            check.witness,
        ))),
        None => match conditions.into_iter().find(|((.., condition), _)| *condition == Condition::Unknown) {
            Some(((name, ..), _)) => Err(Problem::new(
                format!("Netloom cannot tell whether {} holds here.", quoted(name)),
                "Try a net whose tokens cannot pile up.",
            )),
            None => Ok(None),
        },
    }
}
