//! What floats above the canvas in Play: the controls, a task's branches or form, and travelling tokens.

use maud::{Markup, html};
use netloom_diagram::Drawing;
use netloom_model::Node;
use netloom_player::{Flight, Game, Moment, Prompt, Step};
use netloom_protocol::{Door, Slot, Stage};

use super::{Action, Table, output_name};
use crate::View;
use crate::desk::Desk;
use crate::widgets::{button, checkbox, code, controls, fields, sentence, traveller, typing};

/// More tokens than this would only be a blur.
const MOST_TRAVELLING: usize = 64;

pub fn show(table: &Table, desk: &Desk, game: &Game, view: &mut View) {
    let on_stage = desk.situation.stage != Stage::Studio;
    let caption = html! {
        @if let Some((replay, taken)) = game.replay.as_ref().zip(game.replayed()) {
            b { (replay.witness.title()) } span.soft { " · " (taken) " of " (replay.moments.len() - 1) }
        } @else if on_stage {
            span.said aria-live="polite" { (narration(desk, game)) }
        }
        @if on_stage { " " span.said { (super::runs::picker(desk)) (way_out(desk)) } }
    };
    let back = game.player.history.now() != Moment::default();
    view.fill(
        Slot::Controls,
        controls(
            desk,
            caption,
            back,
            game.next_step().is_some() || (on_stage && !game.player.enabled().is_empty()),
            table.automatic.is_some(),
        ),
    );
    view.fill(Slot::Tokens, travellers(table, desk, game).unwrap_or_default());
    if let Some((prompt, node)) = game
        .prompt
        .as_ref()
        .and_then(|prompt| Some((prompt, game.player.flat.seen_from(table.instance(desk), prompt.task())?)))
    {
        let lines = prompt_lines(table, desk, game, prompt, node);
        view.pin = Some((node, (36 * lines.len() as u32 + 20).min(240)));
        view.fill(Slot::Prompt, html! { form.float.prompt role="group" aria-label="This task" data-key=(table.firings) data-do=(code(Action::Answer)) { @for line in lines { (line) } } });
    }
}

/// The last step, and how the run ends if it has.
fn narration(desk: &Desk, game: &Game) -> String {
    let (player, history) = (&game.player, &game.player.history);
    let last = history
        .step(history.now())
        .map_or_else(|| desk.document.title().into(), |step| player.step_name(&desk.document, step));
    if player.enabled().is_empty() { format!("{last} · {}", game.report(&desk.document).1) } else { last }
}

fn way_out(desk: &Desk) -> Markup {
    html! {
        @if desk.situation.stage == Stage::Embedded {
            a href=(desk.situation.address.replace("&view=embed", "")) target="_blank" rel="noopener" { "Open in Netloom" }
        } @else {
            (button("Share", "", crate::school::Action::Enter(Door::Share))) (button("Leave", "", crate::Action::LeaveStage))
        }
    }
}

fn prompt_lines(table: &Table, desk: &Desk, game: &Game, prompt: &Prompt, node: Node) -> Vec<Markup> {
    let (task, mut lines) = (prompt.task(), Vec::new());
    let is_subprocess = game.player.flat.calls.contains_key(&task);
    match prompt {
        Prompt::Lacks { sentence: text, .. } => lines.push(html! { p role="alert" { (sentence(text)) } }),
        Prompt::Form { way, inputs, outputs, .. } => {
            lines.push(
                html! { p.soft data-focus { "What does " b { (game.player.act(*way).name) } " give?" } },
            );
            lines.extend((!inputs.is_empty()).then(|| fields(inputs, 120)));
            lines.extend(outputs.iter().map(|port| typing(desk, port, &output_name(port), "", "")));
            lines.push(html! { button.main { "Fire" } });
        }
        Prompt::Ways { ways, .. } => {
            lines.push(html! { p.soft data-focus { (if is_subprocess { "Next inside" } else { "Choose a branch" }) } });
            match game.open_branches(&desk.document, task, ways) {
                Some(branches) => {
                    lines.extend(branches.iter().zip(0..).map(|(name, bit)| checkbox(name, table.branches >> bit & 1 == 1, Action::Branch(bit))));
                    lines.push(button("Fire", "main", Action::TakeBranches));
                }
                None => lines.extend(ways.iter().map(|&way| {
                    html! { button.plain type="button" data-do=(code(Action::Take(way.0))) data-near=(code(Action::Consider(way.0))) { (game.way_name(&desk.document, task, way)) } }
                })),
            }
            lines.extend(is_subprocess.then(|| button("Step over", "", Action::StepOver)));
        }
    }
    lines.extend(is_subprocess.then(|| button("Step into", "", Action::StepInto(node))));
    lines
}

/// Tokens on their way along the arcs of the last firing: first in, then out.
fn travellers(table: &Table, desk: &Desk, game: &Game) -> Option<Markup> {
    let (player, instance) = (&game.player, table.instance(desk));
    let &Step::Fire(_, transition, _) =
        player.history.step(player.history.now()).filter(|_| game.travelling)?
    else {
        return None;
    };
    let (flight, drawing) = (
        player.flight(instance, transition),
        Drawing::new(desk.document.workflow_at(&player.flat, instance)).ok()?,
    );
    let token = |arc: usize, class| {
        traveller(&Flight::path(&drawing, arc), class, table.firings, table.travel_time(desk) / 2)
    };
    Some(html! {
        @for (arcs, class) in [(flight.inward, "inward"), (flight.outward, "outward")] {
            @for arc in arcs.into_iter().take(MOST_TRAVELLING) { (token(arc, class)) }
        }
    })
}
