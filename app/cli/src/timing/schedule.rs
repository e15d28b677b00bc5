//! `netloom schedule`.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anstyle::Style;
use netloom_diagram::{Theme, svg};
use netloom_formats::table::{self, Calendar};
use netloom_model::{Document, Policy, Problem, Scheduling};
use netloom_reports::gantt::Gantt;
use netloom_reports::{Schedule, percent};
use netloom_schedule::fuzzy::{self, Chances};
use netloom_schedule::plan::Planner;
use netloom_schedule::{Durations, NEVER, Scheduler, bookings, number, omens};
use serde::Serialize;
use serde_json::{Value, json};

use super::arguments;
use crate::arguments::Options;
use crate::files::Draft;
use crate::output::{self, GOOD, Page, SOFT, WARN};
use crate::{Outcome, Refusal};

/// The planner's work between two looks at the clock.
const SLICE: u64 = 10_000;
/// A report for people lists this many cases and waits, and the activities of this many.
const MOST_LISTED: usize = 40;

pub fn schedule(file: &str, arguments: &arguments::Schedule, options: &Options) -> Result<Outcome, Refusal> {
    let (mut document, process, mut warnings) = super::open(file, &arguments.subject, options)?;
    let own = document.scheduling;
    let asked = Scheduling {
        policy: arguments.policy.unwrap_or(own.policy),
        durations: arguments.durations.unwrap_or(own.durations),
    };
    (document.scheduling, document.study.seed) = (asked, arguments.seed.or(document.study.seed));
    let draft = Draft::of_kind(arguments.output.as_deref(), &["csv", "svg"], options.force)?;
    process.require_repeats().map_err(|problem| Problem {
        hint: "Give a task in it its repeats, or add --repeats N.".into(),
        ..problem
    })?;
    if arguments.live {
        return Ok(super::live::follow(&document, &process, asked.policy)?);
    }
    let bookings: Rc<[_]> = bookings(&process, &document, &document.cases)?.into();
    let durations = Durations::of(&document);
    let until = Instant::now() + Duration::from_micros(arguments.seconds.millionths());
    let mut planner = (asked.policy == Policy::Plan)
        .then(|| Planner::for_cases(&process, &bookings, durations))
        .transpose()?;
    while let Some(planner) =
        planner.as_mut().filter(|planner| !planner.is_finished() && Instant::now() < until)
    {
        planner.advance(SLICE);
    }
    let timetable = planner.as_ref().map_or_else(
        || Scheduler::new(&process, &bookings, asked.policy, durations).finish(),
        Planner::timetable,
    );
    let chances = if process.is_fuzzy(&document) {
        fuzzy::chances(&process, &bookings, &timetable)
    } else {
        Vec::new()
    };
    let schedule = Schedule::new(&process, Calendar::new(&document), &bookings, timetable);
    draft.map_or(Ok(()), |(kind, draft)| {
        draft.finish(written(&schedule, &document, kind, arguments.by_case).as_bytes())
    })?;
    warnings.extend(omens(&process, &bookings));
    let report = Report { schedule: &schedule, planner: planner.as_ref(), chances, warnings };
    drop(if options.json {
        output::json_line(file, &report.json())
    } else {
        output::show(&report.page(file, asked, arguments))
    });
    Ok(Outcome::Well)
}

/// As a table, which is kind 0, or as a chart.
fn written(schedule: &Schedule, document: &Document, kind: usize, by_case: bool) -> String {
    if kind == 0 {
        return table::write(&schedule.table());
    }
    let whole = Gantt::whole(schedule);
    svg::file(
        &Gantt { by_case: whole.by_case || by_case, ..whole }.scene(schedule).0,
        document.title(),
        Theme::Light,
    )
}

struct Report<'s> {
    schedule: &'s Schedule,
    planner: Option<&'s Planner>,
    chances: Vec<Chances>,
    warnings: Vec<String>,
}

impl Report<'_> {
    fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Activity<'s> {
            case: &'s str,
            task: &'s str,
            start: f64,
            end: f64,
        }
        #[derive(Serialize)]
        struct Fields<'s> {
            #[serde(flatten)]
            summary: Value,
            activities: Vec<Activity<'s>>,
        }
        let (schedule, cases) = (self.schedule, 0..self.schedule.ends.len());
        let case = |case: usize| {
            let (booking, chances) = (&schedule.bookings[case], self.chances.get(case));
            json!({
                "case": booking.name, "arrival": number(booking.arrival), "end": number(schedule.ends[case]), "late": schedule.is_late(case),
                "deadline": (booking.deadline < NEVER).then(|| number(booking.deadline)),
                "possibility": chances.map(|chances| chances.possibility), "certainty": chances.map(|chances| chances.certainty),
            })
        };
        let mut summary = json!({
            "late": schedule.late(), "makespan": number(schedule.makespan()), "warnings": self.warnings,
            "origin": schedule.calendar.has_dates().then(|| schedule.date(0)),
            "waits": Vec::from_iter(schedule.waits(0).map(|wait| wait.sentence(|case| schedule.case_name(case)))),
            "proven": self.planner.map(Planner::is_proven),
            "bound": self.planner.and_then(Planner::bound).map(|bound| json!({"late": bound.late, "lateness": number(bound.lateness), "makespan": number(bound.makespan)})),
        });
        summary["cases"] = cases.clone().map(case).collect();
        let visits = cases.flat_map(|case| schedule.visits(case));
        let activities = visits.map(|visit| Activity {
            case: &visit.booking.name,
            task: &visit.work.name,
            start: number(visit.entry.start),
            end: number(visit.entry.end),
        });
        Fields { summary, activities: activities.collect() }
    }

    fn page(&self, file: &str, asked: Scheduling, arguments: &arguments::Schedule) -> String {
        let (schedule, plain) = (self.schedule, Style::new());
        let mut page = Page::new(
            &output::name(file),
            if schedule.late() == 0 { GOOD } else { WARN },
            &schedule.headline(),
        );
        page.line(SOFT, &netloom_reports::method(asked));
        self.planner.iter().for_each(|planner| page.line(plain, &schedule.standing(planner)));
        let (all, detailed) = (
            schedule.ends.len(),
            schedule.bookings.iter().map(|booking| booking.run.steps.len()).sum::<usize>() <= MOST_LISTED,
        );
        for case in (0..all).filter(|&case| all <= MOST_LISTED || schedule.is_late(case)).take(MOST_LISTED) {
            let deadline = Some(schedule.bookings[case].deadline).filter(|&deadline| deadline < NEVER);
            let due = deadline.map(|deadline| {
                format!(
                    ", {} {}",
                    if schedule.is_late(case) { "late for" } else { "due" },
                    schedule.date(deadline)
                )
            });
            let fuzzy = self.chances.get(case).map(|chances| {
                format!(
                    " On time is {} possible and {} certain.",
                    percent(chances.possibility),
                    percent(chances.certainty)
                )
            });
            let line = format!(
                "Case {} ends at {}{}.{}",
                schedule.case_name(case),
                schedule.date(schedule.ends[case]),
                due.unwrap_or_default(),
                fuzzy.unwrap_or_default()
            );
            page.line(if schedule.is_late(case) { WARN } else { plain }, &line);
            for visit in schedule.visits(case).filter(|_| detailed) {
                page.line(
                    SOFT,
                    &format!(
                        "  {:>5} to {:<5} {}",
                        schedule.date(visit.entry.start),
                        schedule.date(visit.entry.end),
                        visit.work.name
                    ),
                );
            }
        }
        schedule
            .waits(0)
            .take(MOST_LISTED / 4)
            .for_each(|wait| page.line(plain, &wait.sentence(|case| schedule.case_name(case))));
        match &arguments.output {
            Some(output) => page.line(SOFT, &format!("Wrote {}.", output.display())),
            None if !detailed => page.line(SOFT, "For every activity, add --output schedule.csv."),
            None => {}
        }
        page.warnings(&self.warnings)
    }
}
