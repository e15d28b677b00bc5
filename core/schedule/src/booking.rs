//! The cases that are to be scheduled, each with its run, and what can be said of them beforehand.

use std::rc::Rc;

use netloom_model::{Case, Document, Problem, count, limits, list, quoted};

use crate::process::millionths;
use crate::routes::Router;
use crate::{NEVER, Process, Run, Time, shown};

/// More cases than this are counted in a sentence, and not named.
const MOST_NAMED: usize = 3;

/// A case with its run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Booking {
    /// Its position in its list.
    pub case: usize,
    pub name: String,
    pub arrival: Time,
    pub deadline: Time,
    pub run: Rc<Run>,
    /// Whether it meets a choice of which neither its route nor its data says anything.
    pub is_guessed: bool,
}

/// The cases of a list, or if that is empty one case at 0. Those without a name are numbered from 1.
pub fn bookings(process: &Process, document: &Document, cases: &[Case]) -> Result<Vec<Booking>, Problem> {
    process.require_repeats()?;
    book(process, document, cases)
}

pub(crate) fn book(process: &Process, document: &Document, cases: &[Case]) -> Result<Vec<Booking>, Problem> {
    let (mut router, one, mut steps) = (Router::new(process, document, cases)?, [Case::default()], 0);
    let booking = |(number, case): (usize, &Case)| {
        let name = if case.name.is_empty() { (number + 1).to_string() } else { case.name.clone() };
        let (run, is_guessed) =
            router.run(case).map_err(|problem| problem.within(&format!("Case {name}")))?;
        steps += run.steps.len();
        if steps > limits::SCHEDULED {
            return Err(Problem::new(
                format!(
                    "The cases have more than {}, the limit.",
                    count(limits::SCHEDULED as u64, "activity step")
                ),
                "Schedule fewer, or simulate them.",
            ));
        }
        let arrival = millionths(case.arrival);
        Ok(Booking {
            case: number,
            name,
            arrival,
            deadline: process.due(arrival, case.deadline),
            run,
            is_guessed,
        })
    };
    let booked: Vec<_> = if cases.is_empty() { &one } else { cases }
        .iter()
        .enumerate()
        .map(booking)
        .collect::<Result<_, _>>()?;
    let total = booked
        .iter()
        .flat_map(|booking| &booking.run.steps)
        .fold(0, |sum: Time, step| sum.saturating_add(process.works[step.work].longest));
    if total > NEVER / 4 {
        return Err(Problem::new(
            "The durations add up to more than dates can hold.",
            "Choose a longer unit of time.",
        ));
    }
    Ok(booked)
}

/// What can be said before the run: of the deadlines, and of what is assumed.
pub fn omens(process: &Process, bookings: &[Booking]) -> Vec<String> {
    let worst = process.windows.initial_tail(process.ends.source);
    let named = |is_so: &dyn Fn(&Booking) -> bool| {
        let names: Vec<_> =
            bookings.iter().filter(|booking| is_so(booking)).map(|booking| quoted(&booking.name)).collect();
        match names.len() {
            0 => None,
            1 => Some(format!("case {}", names[0])),
            2..=MOST_NAMED => Some(format!("cases {}", list(names))),
            many => Some(count(many as u64, "case")),
        }
    };
    let is_impossible = |booking: &Booking| {
        !booking.run.has_fixed_turns && booking.arrival + booking.run.steps[0].rest > booking.deadline
    };
    let impossible = named(&is_impossible).map(|cases| {
        format!("The deadline of {cases} cannot be met, even with the shortest durations and no waiting.")
    });
    let pooled_tasks = &process.windows.pooled_tasks;
    let unsure = named(&|booking| !is_impossible(booking) && booking.arrival + worst > booking.deadline).map(|cases| {
        let duration = format!("{} {}", shown(worst), process.unit.symbol());
        if pooled_tasks.is_empty() {
            return format!("The deadline of {cases} cannot be guaranteed: at worst, a case takes {duration} without any waiting.");
        }
        format!(
            "Whether the deadline of {cases} can be guaranteed is undecided. The repeats of {} have too many combinations, and a case takes at most {duration} without any waiting.",
            list(pooled_tasks.iter().map(|name| quoted(name)))
        )
    });
    let guessed = named(&|booking| booking.is_guessed).map(|cases| {
        format!("Where no route or data decides for {cases}, the longest way without repeats is assumed.")
    });
    [process.lacks_times().map(String::from), impossible, unsure, guessed].into_iter().flatten().collect()
}
