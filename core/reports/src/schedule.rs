//! A schedule with all that is needed to speak of it.

use std::rc::Rc;

use netloom_diagram::Marks;
pub use netloom_diagram::Tone;
use netloom_formats::table::Calendar;
use netloom_model::{count, grouped};
use netloom_schedule::plan::Planner;
use netloom_schedule::{Booking, Entry, NEVER, Process, Step, Time, Timetable, Work, number, shown};

use crate::Wait;

pub struct Schedule {
    pub process: Rc<Process>,
    pub calendar: Calendar,
    pub bookings: Rc<[Booking]>,
    pub timetable: Timetable,
    /// When each case ends.
    pub ends: Vec<Time>,
}

/// One activity of one case.
#[derive(Clone, Copy)]
pub struct Visit<'s> {
    pub booking: &'s Booking,
    pub number: usize,
    pub step: &'s Step,
    pub work: &'s Work,
    pub entry: Entry,
}

/// How a schedule was made, as a sentence.
pub fn method(scheduling: netloom_model::Scheduling) -> String {
    let article = if scheduling.durations == netloom_model::Lengths::Random { "" } else { "the " };
    format!(
        "By the policy {}, with {article}{} durations.",
        scheduling.policy.name(),
        scheduling.durations.name()
    )
}

impl Visit<'_> {
    /// The last date at which it can start with its case sure to be on time.
    pub fn latest(&self) -> Option<Time> {
        (self.booking.deadline < NEVER).then(|| self.booking.deadline - self.step.tail)
    }
}

impl Schedule {
    pub fn new(
        process: &Rc<Process>,
        calendar: Calendar,
        bookings: &Rc<[Booking]>,
        timetable: Timetable,
    ) -> Self {
        let ends = (0..bookings.len()).map(|case| timetable.finish(case)).collect();
        Self { process: process.clone(), calendar, bookings: bookings.clone(), timetable, ends }
    }

    /// With three decimals at most, or on the calendar.
    pub fn date(&self, date: Time) -> String {
        crate::waits::date(self.calendar, date)
    }

    pub fn is_late(&self, case: usize) -> bool {
        self.ends[case] > self.bookings[case].deadline
    }

    pub fn late(&self) -> usize {
        (0..self.ends.len()).filter(|&case| self.is_late(case)).count()
    }

    pub fn makespan(&self) -> Time {
        self.ends.iter().copied().max().unwrap_or(0)
    }

    pub fn tone(&self, case: usize) -> Tone {
        if self.is_late(case) { Tone::Bad } else { [Tone::Active, Tone::Warn, Tone::Good][case % 3] }
    }

    fn steps(&self, case: usize) -> impl Iterator<Item = Visit<'_>> {
        let booking = &self.bookings[case];
        let steps = booking.run.steps.iter().zip(&self.timetable.entries[case]).enumerate();
        steps.map(move |(number, (step, &entry))| Visit {
            booking,
            number,
            step,
            work: &self.process.works[step.work],
            entry,
        })
    }

    /// Without the steps that only route tokens.
    pub fn visits(&self, case: usize) -> impl Iterator<Item = Visit<'_>> {
        self.steps(case).filter(|visit| !visit.work.routing)
    }

    /// The cases that are in progress at some time between two dates.
    pub fn during(&self, from: Time, until: Time) -> impl Iterator<Item = usize> {
        (0..self.ends.len())
            .filter(move |&case| self.bookings[case].arrival <= until && self.ends[case] >= from)
    }

    pub fn headline(&self) -> String {
        match (self.late(), self.ends.len()) {
            _ if self.bookings.iter().all(|booking| booking.deadline == NEVER) => {
                format!("All is done at {}", self.date(self.makespan()))
            }
            (0, 1) => "The case finishes on time".into(),
            (_, 1) => "The case is late".into(),
            (0, 2) => "Both cases finish on time".into(),
            (0, all) => format!("All {} finish on time", count(all as u64, "case")),
            (late, all) => format!(
                "{} of {} {} late",
                grouped(late.to_string()),
                count(all as u64, "case"),
                if late == 1 { "is" } else { "are" }
            ),
        }
    }

    /// The waits that the player chose from a date on, in order.
    pub fn waits(&self, from: Time) -> impl Iterator<Item = Wait<'_>> {
        let decisions = &self.timetable.decisions;
        let decisions = &decisions[decisions.partition_point(|decision| decision.fragment.now < from)..];
        let is_real =
            |wait: &Wait| self.timetable.entries[wait.visit().0][wait.visit().1].start > wait.date();
        Wait::all(&self.process, self.calendar, decisions).filter(is_real)
    }

    pub fn case_name(&self, case: usize) -> &str {
        &self.bookings[case].name
    }

    /// Whether the planner's answer is the best there is, or else what no schedule can beat.
    pub fn standing(&self, planner: &Planner) -> String {
        let Some(bound) = planner.bound() else {
            return "A better one may exist, in which tasks take their turns at a place in another order."
                .into();
        };
        let score = planner.score();
        match () {
            () if planner.is_proven() => "It is proven that no schedule is better.".into(),
            () if score.late > bound.late => format!(
                "A better one may exist. None has fewer than {}.",
                count(bound.late as u64, "late case")
            ),
            () if score.lateness > bound.lateness => format!(
                "No schedule has fewer late cases. They are {} late in all, and that cannot fall below {}.",
                shown(score.lateness),
                shown(bound.lateness)
            ),
            () => format!("One may end sooner, but none before {}.", self.date(bound.makespan)),
        }
    }

    pub fn table(&self) -> Vec<Vec<String>> {
        let date = |date: Time| self.calendar.show(date);
        let row = |visit: Visit| {
            let (Visit { booking, entry, .. }, held) = (
                visit,
                visit.work.demands.iter().map(|&(pool, amount)| {
                    format!("{} ({})", self.process.pools[pool].name, self.process.pools[pool].amount(amount))
                }),
            );
            let (latest, deadline) =
                visit.latest().map(|latest| (date(latest), date(booking.deadline))).unwrap_or_default();
            let late = if self.is_late(booking.case) { "yes" } else { "no" };
            vec![
                booking.name.clone(),
                visit.work.name.clone(),
                date(entry.start),
                date(entry.end),
                number(entry.start - entry.ready).to_string(),
                latest,
                Vec::from_iter(held).join(", "),
                deadline,
                late.into(),
            ]
        };
        let header = [
            "case",
            "task",
            "start",
            "end",
            "waited",
            "latest start",
            "resources",
            "deadline",
            "case is late",
        ]
        .map(String::from)
        .into();
        [header].into_iter().chain((0..self.ends.len()).flat_map(|case| self.visits(case)).map(row)).collect()
    }

    /// How much of each resource is in use at a date.
    pub fn levels(&self, date: Time) -> Vec<Time> {
        let mut levels = vec![0; self.process.pools.len()];
        let running = self
            .during(date, date)
            .flat_map(|case| self.visits(case))
            .filter(|visit| (visit.entry.start..visit.entry.end).contains(&date));
        running.flat_map(|visit| &visit.work.demands).for_each(|&(pool, amount)| levels[pool] += amount);
        levels
    }

    /// Every date at which something happens, in order.
    pub fn dates(&self) -> Vec<Time> {
        let mut dates = netloom_model::sorted(
            self.timetable.entries.iter().flatten().flat_map(|entry| [entry.ready, entry.start, entry.end]),
        );
        dates.dedup();
        dates
    }

    /// The tokens at a date, once activities have ended there and before the next ones start, with their windows.
    pub fn marks(&self, date: Time, instance: usize) -> Marks {
        let (flat, mut marks) =
            (&self.process.flat, Marks { tokens: Some(Default::default()), ..Marks::default() });
        let (holder, mut put) =
            (flat.holders(instance), |node: Option<netloom_model::Node>, case: usize, words: String| {
                let Some(node) = node else { return };
                *marks.tokens.get_or_insert_default().entry(node).or_default() += 1;
                marks.token_tones.insert(node, self.tone(case));
                if !words.is_empty() {
                    marks.call_out(node, &words, self.tone(case));
                }
            });
        for visit in self.during(date, date).flat_map(|case| self.steps(case)) {
            let (Visit { booking, entry, .. }, entries) =
                (visit, &self.timetable.entries[visit.booking.case]);
            if entry.start < date && date < entry.end {
                put(flat.seen_from(instance, visit.work.task), booking.case, String::new());
            }
            for &(place, giver, tail) in &visit.step.tokens {
                let since = giver.map_or(booking.arrival, |giver| entries[giver as usize].end);
                if since <= date && date <= entry.start && date < entry.end {
                    let is_shown = booking.deadline < NEVER && self.calendar.is_plain();
                    put(
                        holder(place),
                        booking.case,
                        if is_shown {
                            format!("[{}, {}]", shown(since), shown(booking.deadline - tail))
                        } else {
                            String::new()
                        },
                    );
                }
            }
        }
        let ended = || (0..self.ends.len()).filter(|&case| self.ends[case] <= date);
        if let Some((sink, last)) = holder(self.process.ends.sink).zip(ended().next_back()) {
            marks.tokens.get_or_insert_default().insert(sink, ended().count() as u64);
            marks.token_tones.insert(sink, self.tone(last));
        }
        marks
    }
}
