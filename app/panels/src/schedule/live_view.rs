//! The live board: for each resource what it holds and what to start next, and which cases are at risk.

use maud::{Markup, html};
use netloom_formats::table::Calendar;
use netloom_model::{Policy, count};
use netloom_protocol::{Slot, Tone, Verdict};
use netloom_reports::Wait;
use netloom_schedule::live::{Event, Risk};
use netloom_schedule::{NEVER, shown};

use super::live::{Action, Board, DUE, NAME, Office};
use crate::View;
use crate::desk::Desk;
use crate::widgets::{button, code, field, optional, refusal, select, sentence, standing, typing};

const MOST_ROWS: usize = 12;
const MOST_CASES: usize = 30;

pub fn show(desk: &Desk, office: &Office, policy: Policy, view: &mut View) -> Markup {
    let ending = html! {
        .wrap {
            (button("Save the events", "", Action::Save))
            @if office.ending { (button("End it, and forget its cases", "bad", Action::End(true))) } @else { (button("End", "", Action::End(false))) }
        }
    };
    let board = match &office.board {
        None => {
            return html! {
                p { "Schedule real work as it happens. Cases arrive when you say so, you mark what is started and done, and each resource sees what to start next." }
                p.soft { "It follows the policy " b { (policy.name()) } ", which is chosen under Chart, and keeps the workflow as it is now. This browser remembers it until you end it." }
                .wrap hidden[desk.situation.verdict != Some(Verdict::Sound)] { (button("Start the clock", "main", Action::Begin)) }
            };
        }
        Some(Err(problem)) => return html! { (refusal("This cannot be resumed", problem)) (ending) },
        Some(Ok(board)) => board,
    };
    let (Board { document, live, advice }, unit) = (board, board.document.time_unit.symbol());
    let speeds = [
        (0, "Paused"),
        (1, "Real time"),
        (10, "10 times faster"),
        (60, "60 times faster"),
        (600, "600 times faster"),
        (86_400, "A day a second"),
    ]
    .map(|(speed, words)| (speed.to_string(), words));
    let (risky, ended) = (
        advice.risks.iter().filter(|&&risk| risk != Risk::None).count(),
        live.cases.iter().filter_map(|case| Some(case.end()? > case.deadline)),
    );
    let (done, late) = ended.fold((0, 0), |tally, late| (tally.0 + 1, tally.1 + u64::from(late)));
    let mut cases: Vec<_> = live.open().iter().map(|&case| &live.cases[case]).zip(&advice.risks).collect();
    cases.sort_by_key(|(case, risk)| (**risk == Risk::None, case.deadline));
    view.fill(Slot::Board, html! { .pane data-key="live" role="region" aria-label="Resources" tabindex="0" { .cards { @for pool in (0..live.process.pools.len()).map(Some).chain([None]) { (station(board, pool)) } } } });
    if document.workflows == desk.document.workflows {
        let flat = &live.process.flat;
        let (instance, holder) = (
            flat.instance_at(&desk.situation.trail).0,
            flat.holders(flat.instance_at(&desk.situation.trail).0),
        );
        let steps = live.open().iter().flat_map(|&case| {
            (0..live.cases[case].steps.len()).map(move |step| (case, &live.cases[case], step))
        });
        let tokens = steps.flat_map(|(number, case, step)| {
            let (own, is_ready) =
                (&case.run.steps[step], case.steps[step].ready < NEVER && case.steps[step].start == NEVER);
            let waiting = own.tokens.iter().filter(move |_| is_ready).filter_map(|token| holder(token.0));
            waiting
                .chain(
                    flat.seen_from(instance, live.process.works[own.work].task)
                        .filter(|_| case.is_running(step)),
                )
                .map(move |node| (number as u32, node, 1))
        });
        view.marks.show_cases(tokens, false, None);
    }
    html! {
        (standing(if risky > 0 { Tone::Warn } else { Tone::Active }, &format!("{} in progress, {risky} at risk", count(cases.len() as u64, "case")), &format!("{done} ended, {late} of them late.")))
        .row { span.grow { "Now " b role="timer" { (shown(live.now)) } " " (unit) } span.soft { (document.title()) } }
        (field("Clock", select("Clock", speeds.iter().map(|(speed, words)| (&**speed, *words)), &office.record.speed.to_string(), Action::Speed)))
        form.stack data-do=(code(Action::Arrive)) {
            (typing(desk, "Name", NAME, "", &(live.cases.len() + 1).to_string()))
            (typing(desk, "Due in", DUE, "", &optional(document.deadline.map(|length| format!("{length} {unit}")))))
            .wrap { button.main { "A case arrives" } @if !office.record.events.is_empty() { (button("Take back the last", "", Action::Undo)) } }
        }
        .stack {
            @for (case, risk) in cases.into_iter().take(MOST_CASES) {
                .stack.tight data-key=(case.name) {
                    .row {
                        b.grow { "Case " (case.name) }
                        @if *risk != Risk::None { span.tag.bad { (if *risk == Risk::Late { "late" } else { "at risk" }) } }
                        @if case.deadline < NEVER { span.soft { "due " (shown(case.deadline)) } }
                    }
                    @for fork in case.forks() {
                        .wrap.bar {
                            span.soft { "Which way?" }
                            @for name in fork.options.iter().map(|&option| live.option_name(document, fork, option)) {
                                (button(&name, "", Action::Tell(Event { case: Some(case.name.clone()), choose: Some(name.clone()), ..Event::default() })))
                            }
                        }
                    }
                }
            }
        }
        (ending)
    }
}

/// One resource's card, or that of the activities which need none.
fn station(Board { document, live, advice }: &Board, pool: Option<usize>) -> Markup {
    let work = |&(case, step): &(usize, usize)| &live.process.works[live.cases[case].run.steps[step].work];
    let is_own = |item: &(usize, usize)| {
        pool.map_or(work(item).demands.is_empty(), |pool| {
            work(item).demands.iter().any(|demand| demand.0 == pool)
        })
    };
    let steps =
        live.open().iter().flat_map(|&case| (0..live.cases[case].steps.len()).map(move |step| (case, step)));
    let mut items: Vec<_> = steps
        .filter(|item| {
            is_own(item) && (live.cases[item.0].is_running(item.1) || live.cases[item.0].is_waiting(item.1))
        })
        .collect();
    items.sort_by_key(|item| {
        (!live.cases[item.0].is_running(item.1), !advice.start.contains(item), live.cases[item.0].deadline)
    });
    let waits = || Wait::all(&live.process, Calendar::new(document), &advice.decisions);
    let name = pool.map_or("No resource", |pool| &live.process.pools[pool].name);
    html! {
        section.card.stack aria-label=(name) hidden[pool.is_none() && items.is_empty()] {
            h3 { (name) }
            @for item @ &(number, step) in items.iter().take(MOST_ROWS) {
                @let (case, task) = (&live.cases[number], Some(work(item).name.clone()));
                @let event = Event { case: Some(case.name.clone()), ..Event::default() };
                @let risk = live.open().iter().position(|&open| open == number).map_or(Risk::None, |open| advice.risks[open]);
                .stack.tight data-key={ (number) " " (step) } {
                    .row {
                        span.grow { b { (work(item).name) } " · case " (case.name) " " @if risk != Risk::None { span.tag.bad { "at risk" } } }
                        @if case.is_running(step) { (button("Done", "", Action::Tell(Event { done: task, ..event }))) }
                        @else if advice.start.contains(item) && work(item).longest == 0 { (button("Done", "main", Action::Tell(Event { done: task, ..event }))) }
                        @else if advice.start.contains(item) { (button("Start", "main", Action::Tell(Event { start: task, ..event }))) }
                        @else { (button("Start anyway", "", Action::Tell(Event { start: task, ..event }))) }
                    }
                    @if case.is_running(step) { small.soft { "Since " (shown(case.steps[step].start)) } }
                    @else if let Some(wait) = waits().find(|wait| wait.visit() == *item) { small.soft { (sentence(&wait.sentence(|case| &live.cases[case].name))) } }
                    @else if !advice.start.contains(item) { small.soft { "Waits its turn" } }
                }
            }
            @if items.is_empty() { p.soft { "Nothing to do" } }
            @if items.len() > MOST_ROWS { p.soft { "And " (items.len() - MOST_ROWS) " more." } }
        }
    }
}
