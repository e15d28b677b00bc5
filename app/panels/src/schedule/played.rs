//! A schedule of the document's cases, and the planner that may still be improving it.

use std::cell::OnceCell;
use std::rc::Rc;

use netloom_formats::table::Calendar;
use netloom_model::{Policy, Problem};
use netloom_reports::Schedule;
use netloom_schedule::fuzzy::{self, Chances};
use netloom_schedule::objects::{self, Message};
use netloom_schedule::plan::{Planner, Score};
use netloom_schedule::{Durations, Process, Scheduler, Time, bookings, omens};

use crate::desk::Desk;

/// The planner's work between two looks at what the user does.
const SLICE: u64 = 60_000;
/// Milliseconds for which it searches unasked.
pub const PLANNING: u64 = 10_000;

pub struct Played {
    pub schedule: Schedule,
    pub policy: Policy,
    pub durations: Durations,
    pub omens: Vec<String>,
    pub import_notes: Vec<String>,
    pub dates: Vec<Time>,
    /// The late cases and the last end under each policy that works in real time.
    pub rivals: Vec<(usize, Time)>,
    pub planner: Option<Planner>,
    /// When the planner is to stop, while it searches.
    pub planning: Option<u64>,
    pub improvements: Vec<Score>,
    is_fuzzy: bool,
    chances: OnceCell<Vec<Chances>>,
    calls: OnceCell<(bool, Vec<Message>)>,
}

impl Played {
    pub fn new(desk: &Desk) -> Result<Self, Problem> {
        let (policy, durations) = (desk.document.scheduling.policy, Durations::of(&desk.document));
        let (document, process) = (&desk.document, Rc::new(Process::new(&desk.document)?));
        let bookings: Rc<[_]> = bookings(&process, document, &document.cases)?.into();
        let planner = (policy == Policy::Plan)
            .then(|| Planner::for_cases(&process, &bookings, durations))
            .transpose()?;
        let mut timetables: Vec<_> = Policy::REAL_TIME
            .iter()
            .map(|entry| Scheduler::new(&process, &bookings, entry.0, durations).finish())
            .collect();
        let rivals = timetables
            .iter()
            .map(|timetable| (timetable.late(&bookings).count(), timetable.makespan()))
            .collect();
        let timetable =
            planner.as_ref().map_or_else(|| timetables.swap_remove(policy as usize), Planner::timetable);
        let schedule = Schedule::new(&process, Calendar::new(document), &bookings, timetable);
        Ok(Self {
            dates: schedule.dates(),
            schedule,
            policy,
            durations,
            omens: omens(&process, &bookings),
            import_notes: desk.document.list_warnings(&process.flat),
            rivals,
            planning: planner.as_ref().map(|_| desk.host.now() + PLANNING),
            improvements: planner.iter().map(Planner::score).collect(),
            planner,
            is_fuzzy: process.is_fuzzy(document),
            chances: OnceCell::new(),
            calls: OnceCell::new(),
        })
    }

    /// Lets the planner work a little. Returns whether there is news.
    pub fn wake(&mut self, desk: &Desk) -> bool {
        let (Some(planner), Some(until)) = (&mut self.planner, self.planning) else { return false };
        let improved = planner.advance(SLICE);
        if improved {
            let Schedule { process, calendar, bookings, .. } = &self.schedule;
            self.schedule = Schedule::new(process, *calendar, bookings, planner.timetable());
            (self.dates, self.chances) = (self.schedule.dates(), OnceCell::new());
            self.improvements.push(planner.score());
        }
        self.planning = Some(until).filter(|&until| !planner.is_finished() && desk.host.now() < until);
        improved || self.planning.is_none()
    }

    pub fn chances(&self, case: usize) -> Option<Chances> {
        let Schedule { process, bookings, timetable, .. } = &self.schedule;
        self.is_fuzzy.then(|| self.chances.get_or_init(|| fuzzy::chances(process, bookings, timetable))[case])
    }

    /// Whether the objects come to this very schedule, and the calls that they make.
    pub fn calls(&self) -> &(bool, Vec<Message>) {
        self.calls.get_or_init(|| {
            let (entries, calls) = objects::run(
                &self.schedule.process,
                &self.schedule.bookings,
                self.policy.min(Policy::Player),
                self.durations,
            );
            (entries == self.schedule.timetable.entries, calls)
        })
    }
}
