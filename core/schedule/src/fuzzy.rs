//! Fuzzy durations. Each is a trapezoid: its interval is all that is possible, and its likely part is fully so.
//!
//! With each resource's order fixed as in a schedule, no date falls as a duration grows. So a case's end is least
//! with the left ends of all the cuts at a level, and greatest with the right ends.

use crate::classes::first_fit;
use crate::{Booking, Process, Time, Timetable, Work};

const LEVELS: usize = 20;

/// From 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chances {
    pub possibility: f64,
    pub certainty: f64,
}

/// Each case's end, with the schedule's order and these durations.
fn ends(
    process: &Process,
    bookings: &[Booking],
    order: &[(Time, bool, usize, usize)],
    duration: impl Fn(&Work) -> Time,
) -> Vec<Time> {
    let mut ends: Vec<_> = bookings.iter().map(|booking| vec![0; booking.run.steps.len()]).collect();
    let (mut started, mut running) =
        (vec![0; process.arbiters], vec![Vec::<(usize, Time)>::new(); process.arbiters]);
    for &(.., case, number) in order {
        let step = &bookings[case].run.steps[number];
        let mut start = step
            .before
            .iter()
            .map(|&earlier| ends[case][earlier as usize])
            .max()
            .unwrap_or(bookings[case].arrival);
        let (work, length) = (&process.works[step.work], duration(&process.works[step.work]));
        if let Some(arbiter) = work.arbiter.filter(|_| work.longest > 0) {
            start =
                first_fit(process, step.work, start.max(started[arbiter]), running[arbiter].iter().copied());
            started[arbiter] = start;
            running[arbiter].retain(|other| other.1 > start);
            running[arbiter].push((step.work, start + length));
        }
        ends[case][number] = start + length;
    }
    ends.into_iter().map(|steps| steps.into_iter().max().unwrap_or(0)).collect()
}

/// How possible and how certain it is that each case meets its deadline. Between 21 levels it is interpolated.
pub fn chances(process: &Process, bookings: &[Booking], timetable: &Timetable) -> Vec<Chances> {
    let entries = timetable.entries.iter().enumerate().flat_map(|(case, steps)| {
        steps.iter().enumerate().map(move |(step, entry)| (entry.start, entry.end > entry.start, case, step))
    });
    let order = netloom_model::sorted(entries);
    // The ends grow from level to level: the left ends on their way up, and the right ends on their way down.
    let [left, right] =
        [|work: &Work| (work.shortest, work.likely.0), |work: &Work| (work.likely.1, work.longest)].map(
            |slope: fn(&Work) -> (Time, Time)| {
                let at = |level: usize| {
                    ends(process, bookings, &order, |work| {
                        slope(work).0 + (slope(work).1 - slope(work).0) * level as Time / LEVELS as Time
                    })
                };
                (0..=LEVELS).map(at).collect::<Vec<_>>()
            },
        );
    let share = |levels: &[Vec<Time>], booking: &Booking| match levels
        .iter()
        .position(|ends| ends[booking.case] > booking.deadline)
    {
        None => 1.0,
        Some(0) => 0.0,
        Some(level) => {
            let (below, above) = (levels[level - 1][booking.case], levels[level][booking.case]);
            ((level - 1) as f64 + (booking.deadline - below) as f64 / (above - below) as f64) / LEVELS as f64
        }
    };
    bookings
        .iter()
        .map(|booking| Chances { possibility: share(&left, booking), certainty: share(&right, booking) })
        .collect()
}
