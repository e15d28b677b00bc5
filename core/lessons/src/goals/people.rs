//! Goals about who does the work, and how many of them it takes.

use std::collections::BTreeMap;
use std::rc::Rc;

use netloom_agents::compile::Casting;
use netloom_model::{Capacity, Document, Policy, Problem, Task, count, list, quoted};
use netloom_schedule::plan::Planner;
use netloom_schedule::{Durations, NEVER, Process, Scheduler, bookings};

use super::soundness::{fault, lacking};
use super::{Case, Finding, key, lines, miss, unfinished, work};

const PLANNING: u64 = 50_000;

pub fn roles(case: &Case) -> Finding {
    let idle = list(
        work(case.attempt)
            .filter(|task| task.role.is_none() && task.subprocess.is_none())
            .map(|task| quoted(task.title())),
    );
    if !idle.is_empty() {
        return miss(format!("No role does {idle}."));
    }
    for rule in lines(case.terms) {
        let pair = [(" apart from ", false), (" with ", true)]
            .into_iter()
            .find_map(|(words, same)| Some((rule.split_once(words)?, same)));
        if let Some(((a, b), same)) = pair {
            let role = |name: &str| {
                work(case.attempt)
                    .find(|task| key(task.title()) == key(name))
                    .map(|task| task.role.as_deref().map(key))
            };
            if let Some(lost) = lacking(case.attempt, [a, b].into_iter())? {
                return Ok(Some(lost));
            } else if (role(a) == role(b)) != same {
                return miss(format!(
                    "{} and {} need {}.",
                    quoted(a),
                    quoted(b),
                    if same { "the same role" } else { "different roles" }
                ));
            }
            continue;
        }
        let most =
            rule.split(' ').find_map(|word| word.parse::<u64>().ok()).filter(|_| rule.contains("hand"));
        let most = most.ok_or_else(|| {
            Problem::new(
                format!("{} is no rule.", quoted(rule)),
                "Write A with B, A apart from B, or 2 hand-overs.",
            )
        })?;
        let flat = case.attempt.lower(0)?;
        let found = Casting::new(case.attempt, &flat, None).hand_overs(&flat);
        if found > most {
            return miss(format!(
                "Your roles make {}, each a message between agents.",
                count(found, "hand-over")
            ));
        }
    }
    Ok(None)
}

fn people(capacity: Capacity) -> u64 {
    if let Capacity::Discrete(units) = capacity { units.into() } else { 1 }
}

/// The student's routing and capacities, with the lecturer's cases, durations and demands.
fn under_test(Case { exercise, attempt, .. }: &Case) -> Document {
    let given: BTreeMap<_, _> = work(exercise).map(|task| (key(task.title()), task)).collect();
    let mut document =
        Document { workflows: attempt.workflows.clone(), activities: Vec::new(), ..(*exercise).clone() };
    for task in document.workflows.iter_mut().flat_map(|workflow| &mut workflow.tasks) {
        let (id, join, split) = (task.id.clone(), task.join, task.split);
        *task = match given.get(&key(task.title())).filter(|_| !task.silent) {
            Some(&own) => Task { id, join, split, ..own.clone() },
            None => Task {
                id,
                join,
                split,
                name: task.name.clone(),
                silent: task.silent,
                subprocess: task.subprocess.take(),
                ..Task::default()
            },
        };
        task.activity = None;
    }
    for resource in &mut document.resources {
        let own = attempt
            .resources
            .iter()
            .find(|own| key(&own.name) == key(&resource.name))
            .map(|own| own.capacity);
        if let (Capacity::Discrete(_), Some(units @ Capacity::Discrete(_))) = (resource.capacity, own) {
            resource.capacity = units;
        }
    }
    document
}

pub fn staff(case: &Case) -> Finding {
    let document = under_test(case);
    let limits: Vec<_> =
        case.terms.split([',', ';', '\n']).map(str::trim).filter(|limit| !limit.is_empty()).collect();
    if limits.is_empty() {
        return Err(unfinished("the most staff"));
    }
    for limit in limits {
        let (name, number) = limit.rsplit_once(' ').unwrap_or(("", limit));
        let counted: Vec<_> =
            document.resources.iter().filter(|own| name.is_empty() || key(&own.name) == key(name)).collect();
        let most = number.parse::<u64>().ok().filter(|_| !counted.is_empty());
        let most = most.ok_or_else(|| {
            Problem::new(
                format!("{} is no limit on this document's staff.", quoted(limit)),
                "Write a number, or a resource and a number.",
            )
        })?;
        let used: u64 = counted.iter().map(|own| people(own.capacity)).sum();
        if used > most {
            return miss(format!(
                "You use {used} of {}, and may use {most}.",
                if name.is_empty() { "the staff".into() } else { quoted(name) }
            ));
        }
    }
    if let Some(miss) = lacking(&document, work(case.exercise).map(Task::title))?
        .map_or_else(|| fault(&document), |miss| Ok(Some(miss)))?
    {
        return Ok(Some(miss));
    }
    let process = Rc::new(Process::new(&document)?);
    process.require_repeats()?;
    let bookings = bookings(&process, &document, &document.cases)?;
    if bookings.iter().all(|booking| booking.deadline >= NEVER) {
        return Err(unfinished("a deadline, in the Schedule mode"));
    }
    let timetable = Scheduler::new(&process, &bookings, Policy::Player, Durations::Shortest).finish();
    if timetable.late(&bookings).next().is_none() {
        return Ok(None);
    }
    let mut planner = Planner::for_cases(&process, &bookings, Durations::Shortest)?;
    planner.advance(PLANNING);
    let found =
        format!("The best schedule found leaves {} late.", count(planner.score().late as u64, "case"));
    match planner.bound() {
        _ if planner.score().late == 0 => Ok(None),
        Some(bound) if bound.late > 0 => miss(found),
        _ => Err(Problem::new(found, "The search stopped early, so one without a late case may exist.")),
    }
}
