//! The panel beside the chart: how the cases fare, the policies side by side, and why activities wait.

use maud::{Markup, html};
use netloom_model::{Lengths, Policy, Scheduling, quoted};
use netloom_protocol::Tone;
use netloom_reports::{Schedule, Visit, percent};
use netloom_schedule::{NEVER, shown};

use super::chart::{Action, Chart};
use super::played::Played;
use crate::widgets::{button, code, field, import_notes, select, sentence, standing};

const MOST_CASES: usize = 8;
const MOST_WAITS: usize = 4;
const MOST_IMPROVEMENTS: usize = 5;

pub fn view(scheduling: Scheduling, chart: &Chart, played: Option<&Played>) -> Markup {
    let score = |policy: Policy| {
        played.and_then(|played| {
            played
                .rivals
                .get(policy as usize)
                .copied()
                .or(played.planner.as_ref().map(|planner| (planner.score().late, planner.score().makespan)))
                .zip(Some(played))
        })
    };
    html! {
        .stack { @if let Some(played) = played { (outcome(scheduling, chart, played)) } }
        h3 { "Policy" }
        .stack.tight role="group" aria-label="Policy" {
            @for (policy, name) in Policy::ALL {
                button.row.entry aria-pressed=(policy == scheduling.policy) data-do=(code(super::Action::Policy(name.into()))) {
                    span.grow { (name) }
                    span.soft { @if let Some(((late, end), played)) = score(policy) { (late) " late" @if !played.schedule.calendar.has_dates() { " · ends " (played.schedule.date(end)) } } @else if policy == Policy::Plan { "search for the best" } }
                }
            }
        }
        (field("Durations", select("Durations", Lengths::ALL.map(|entry| (entry.1, entry.1)), scheduling.durations.name(), super::Action::Durations)))
        .stack { @if let Some(played) = played { (planner(played)) (levels(chart, &played.schedule)) } }
    }
}

fn outcome(scheduling: Scheduling, chart: &Chart, played: &Played) -> Markup {
    let schedule = &played.schedule;
    let from = if schedule.ends.len() <= MOST_CASES { 0 } else { chart.cursor };
    let visit = chart.visit.and_then(|(case, step)| schedule.visits(case).find(|visit| visit.number == step));
    let (since, until) = visit.map_or((from, NEVER), |visit| (visit.entry.ready, visit.entry.start));
    let waits = schedule.waits(since).take_while(|wait| wait.date() < until);
    let waits: Vec<_> =
        waits.filter(|wait| chart.visit.is_none_or(|visit| wait.visit() == visit)).take(MOST_WAITS).collect();
    // Of a long list, the late cases are those to see.
    let shows_all = schedule.ends.len() <= MOST_CASES || schedule.late() == 0;
    let is_well = schedule.late() == 0 && schedule.process.lacks_times().is_none();
    html! {
        (standing(if is_well { Tone::Good } else { Tone::Warn }, &schedule.headline(), &format!("{} {}", netloom_reports::method(scheduling), played.omens.join(" "))))
        .stack.tight {
            @for case in schedule.during(from, NEVER).filter(|&case| shows_all || schedule.is_late(case)).take(MOST_CASES) {
                @let deadline = schedule.bookings[case].deadline;
                button.plain.wrap.entry data-do=(code(Action::Case(case))) {
                    span.grow.whole[schedule.calendar.has_dates()] { b style={ "color:var(--" (netloom_diagram::Ink::of(schedule.tone(case)).0.name()) ")" } { "Case " (schedule.case_name(case)) } " ends at " (schedule.date(schedule.ends[case])) }
                    @if deadline < NEVER { span.soft { (if schedule.is_late(case) { "late for " } else { "due " }) (schedule.date(deadline)) } }
                    @if let Some(chances) = played.chances(case) { small.soft { "On time is " (percent(chances.possibility)) " possible, " (percent(chances.certainty)) " certain" } }
                }
            }
        }
        (import_notes(&played.import_notes))
        .wrap hidden[schedule.late() == 0 || schedule.ends.len() <= MOST_CASES] { (button("Next late case", "", Action::NextLate)) }
        div aria-live="polite" hidden[visit.is_none()] { @if let Some(visit) = visit { (about(schedule, visit, !waits.is_empty())) } }
        @if !waits.is_empty() { h3 { "Decisions" } }
        @for wait in waits {
            .card.stack.tight.current[wait.date() == chart.cursor] {
                b { (wait.title()) }
                p.soft { (sentence(&wait.sentence(|case| schedule.case_name(case)))) }
                .wrap { (button("Show what would happen", "", Action::Why(Some((wait.date(), wait.visit()))))) }
            }
        }
    }
}

fn about(schedule: &Schedule, visit: Visit, on_purpose: bool) -> Markup {
    let (entry, date) = (visit.entry, |date| schedule.date(date));
    let shares = |other: &Visit| {
        other.work.demands.iter().any(|demand| visit.work.demands.iter().any(|own| own.0 == demand.0))
    };
    let others = schedule.during(entry.ready, entry.start).flat_map(|case| schedule.visits(case));
    let holders = others
        .filter(|other| shares(other) && other.entry.start < entry.start && other.entry.end > entry.ready);
    let holders = netloom_model::list(
        holders.map(|other| format!("{} of case {}", quoted(&other.work.name), other.booking.name)),
    );
    html! {
        .card.stack.tight {
            .row { b.grow { (visit.work.name) ", case " (visit.booking.name) } button.plain.fit aria-label="Close" data-do=(code(Action::Dismiss)) { "×" } }
            p.soft { "From " (date(entry.start)) " to " (date(entry.end)) @if !visit.work.demands.is_empty() { ", with " (sentence(&schedule.process.demands(visit.step.work))) } "." }
            @match visit.latest() {
                Some(latest) if latest < entry.start => p.soft { "Its window closed at " (date(latest)) ", so its token died and the bound was relaxed." },
                Some(latest) => p.soft { "Its window was from " (date(entry.ready)) " to " (date(latest)) "." },
                None => {},
            }
            @if entry.start > entry.ready && !on_purpose { p.soft { "It waited from " (date(entry.ready)) @if !holders.is_empty() { " behind " (sentence(&holders)) } "." } }
        }
    }
}

fn planner(played: &Played) -> Markup {
    let Some(planner) = &played.planner else { return Markup::default() };
    html! {
        h3 { (if played.planning.is_some() { "Searching…" } else { "The planner" }) }
        p { (played.schedule.standing(planner)) }
        .wrap hidden[planner.is_finished()] { (button(if played.planning.is_some() { "Stop" } else { "Search on" }, "", Action::Plan(played.planning.is_none()))) }
        @for score in played.improvements.iter().rev().take(MOST_IMPROVEMENTS) {
            small.soft { (score.late) " late" @if score.late > 0 { " by " (shown(score.lateness)) " in all" } ", ending at " (played.schedule.date(score.makespan)) }
        }
    }
}

fn levels(chart: &Chart, schedule: &Schedule) -> Markup {
    html! {
        @if !schedule.process.pools.is_empty() { h3 { "In use at " (schedule.date(chart.cursor)) } }
        @for (pool, level) in schedule.process.pools.iter().zip(schedule.levels(chart.cursor)) {
            label.level { span { (pool.name) } meter max=(pool.capacity) value=(level) {} span.soft { (pool.amount(level)) " of " (pool.amount(pool.capacity)) } }
        }
    }
}
