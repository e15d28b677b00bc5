//! The panel in Play: how the run stands, what can fire, the cases with their data, and the history.

use maud::{Markup, html};
use netloom_model::{Node, Spot, Trigger, capitalised, count};
use netloom_player::{Game, Moment, Status};

use super::{Action, NOT_BEFORE, Table};
use crate::desk::Desk;
use crate::widgets::{
    button, case_input, checkbox, code, refusal, sentence, standing, switch, typing, values,
};

const MOST_ENABLED: usize = 40;
const MOST_TOKENS: usize = 12;
/// The history shows this many steps on either side of the present.
const HISTORY_REACH: usize = 60;

pub fn view(table: &Table, desk: &Desk, game: &Game) -> Markup {
    let ((tone, title, text), player) = (game.report(&desk.document), &game.player);
    html! {
        section.stack {
            .wrap role="group" aria-label="Cases" hidden[table.statuses.len() < 2] {
                @for (case, status) in player.cases().zip(&table.statuses) {
                    @let state = match status {
                        Status::Running => "",
                        Status::AwaitsTrigger | Status::AwaitsDate(_) => " · waits",
                        Status::Finished => " · finished",
                        Status::LeftOver => " · left over",
                        Status::Stuck => " · stuck",
                    };
                    (switch(&format!("Case {case}{state}"), case == player.case(), Action::TurnTo(case)))
                }
            }
            @if let Some(problem) = &table.failure { (refusal("That step failed", problem)) } @else { (standing(tone, title, &text)) }
            div.stack { @for problem in player.problems() { p.soft { (sentence(&problem.cause)) " It is left out." } } (enabled(table, desk, game)) }
            @if player.has_triggers() { (checkbox("Triggers come by themselves in Auto", table.supply_triggers, Action::SupplyTriggers)) }
            small.soft hidden[!table.supply_triggers] { "Auto fills in no forms, and draws the branches that depend on them." }
            div.stack { (tokens(desk, game)) }
            h3 { "History" }
            (history(desk, game))
        }
        (super::runs::view(desk, game))
        @if player.ends.is_some() && game.replay.is_none() {
            section.stack {
                h3 { "Another case" }
                (case_input(desk))
                (typing(desk, "Not before", NOT_BEFORE, "", desk.document.time_unit.symbol()))
                .wrap { (button("Add a case", "", Action::Arrive)) (button("Start over with it", "", Action::Restart)) }
            }
        }
    }
}

fn enabled(table: &Table, desk: &Desk, game: &Game) -> Markup {
    let (player, instance) = (&game.player, table.instance(desk));
    let mut tasks: Vec<(Node, Option<Trigger>)> = Vec::new();
    for (step, node) in player
        .enabled()
        .iter()
        .filter_map(|&step| Some((step, player.flat.seen_from(instance, player.task_of(step))?)))
    {
        if tasks.len() < MOST_ENABLED && tasks.iter().all(|task| task.0 != node) {
            tasks.push((node, player.trigger(step)));
        }
    }
    let elsewhere = tasks.is_empty() && !player.enabled().is_empty();
    html! {
        @if !tasks.is_empty() || elsewhere || player.next_date().is_some() {
            h3 { "Can fire now" }
            .wrap.enabled {
                @for (node, trigger) in tasks {
                    button data-do=(code(Action::Choose(node))) {
                        (desk.document.task_at(&player.flat, Spot { instance, node }).title())
                        @if let Some(trigger) = trigger { span.tag.quiet { (trigger.word()) } }
                    }
                }
                @if let Some(date) = player.next_date() { (button(&format!("Wait until {date}"), "", Action::Wait(date))) }
                @if elsewhere { (button("Nothing in here: step out", "", Action::StepOut)) }
            }
        }
    }
}

/// The current case's tokens that carry any data.
fn tokens(desk: &Desk, game: &Game) -> Markup {
    let player = &game.player;
    let runs: Vec<_> = player
        .tokens()
        .of(player.case())
        .filter(|run| run.1.iter().next().is_some())
        .take(MOST_TOKENS)
        .collect();
    html! {
        @if !runs.is_empty() { h3 { "Data" } }
        @for (place, data, number) in runs {
            .card.stack.tight {
                p.soft { (sentence(&capitalised(&format!("{} in {}", if number == 1 { "a token".into() } else { count(number.into(), "token") }, desk.document.mention_place(&player.flat, place))))) }
                (values(data.iter(), 60))
            }
        }
    }
}

fn history(desk: &Desk, game: &Game) -> Markup {
    let (history, line) = (&game.player.history, game.player.history.line());
    let name = |moment: Moment| {
        history.step(moment).map_or("Start".into(), |step| game.player.step_name(&desk.document, step))
    };
    let no_return = game
        .replay
        .as_ref()
        .and_then(|replay| replay.moments.get(replay.witness.no_return.filter(|&steps| steps > 0)?));
    let first = line.binary_search(&history.now()).unwrap_or(0).saturating_sub(HISTORY_REACH);
    html! {
        ol.steps aria-label="History" data-follow {
            @for (number, &moment) in line.iter().enumerate().skip(first).take(2 * HISTORY_REACH) {
                li {
                    button.plain.ahead[moment > history.now()] aria-current=[(moment == history.now()).then_some("step")] data-do=(code(Action::GoTo(moment.number()))) {
                        span.number { (number) }
                        span.grow { (name(moment)) }
                        @if no_return == Some(&moment) { span.tag.bad { "no way back" } }
                    }
                    @for other in history.alternatives(moment) { (button(&format!("or {}", name(other)), "plain other", Action::GoTo(other.number()))) }
                }
            }
        }
    }
}
