//! What a run shows: its form, the worklists, failures, the sites with their agents, and the cases.

use maud::{Markup, html};
use netloom_agents::Deployment;
use netloom_agents::run::{CaseReport, Offer};
use netloom_diagram::role_ink;
use netloom_model::{count, grouped};
use netloom_protocol::{Slot, Tone};
use netloom_script::Remedy;

use super::run::{Action, COUNT, DRY, Run, answer_name};
use super::{case_marks, roles, unimplemented};
use crate::View;
use crate::desk::Desk;
use crate::widgets::{
    button, case_input, checkbox, code, fields, role_tag, sentence, standing, switch, typing,
};

const MOST_OFFERS: usize = 8;
const MOST_FAILURES: usize = 8;
const MOST_CASES: usize = 60;
const MOST_STEPS: usize = 60;

pub fn show(desk: &Desk, deployment: &Deployment, run: Option<&Run>, view: &mut View) -> Markup {
    let (dry, going) = (desk.typed(DRY, "") == "true", run.filter(|run| !run.is_over()));
    if let Some(run) = run {
        if std::ptr::eq(&*run.deployment, deployment) {
            view.marks = case_marks(desk, &deployment.flat, &run.exchange.ledger.tokens, run.cases > 1);
        }
        view.fill(Slot::Board, html! {
            .pane.stack.sites data-key="sites" role="region" aria-label="Sites" tabindex="0" { (sites(run)) }
            .pane.stack.cases role="region" aria-label="Cases" tabindex="0" { (cases(run)) }
        });
    }
    html! {
        div { @if let Some(run) = run { (status(run)) } }
        @if let Some(run) = going {
            .stack data-key="going" {
                .wrap { (button("Stop", "", Action::Stop)) }
                p.soft hidden[std::ptr::eq(&*run.deployment, deployment)] { "The document has changed since this run began. Stop it and run again to use the changes." }
                div.stack { (failures(run)) }
                div.stack { (worklists(desk, run)) }
            }
        } @else {
            form.stack data-do=(code(Action::Start)) {
                (typing(desk, "Cases", COUNT, "", "one for each input"))
                (checkbox("Dry: no code runs, and choices are drawn", dry, crate::Action::Type(DRY.into())))
                div.stack hidden[dry] { h3 { "Input of a case" } (case_input(desk)) small.soft { "A list gives each of its items to a case." } }
                .wrap { button.main { "Run" } @if run.is_some() { (button("Save the log as XES", "", Action::Log)) } }
                (unimplemented(deployment))
            }
        }
    }
}

fn status(run: &Run) -> Markup {
    let (ledger, completed) =
        (&run.exchange.ledger, run.reports.values().filter(|report| report.completed).count());
    let tally =
        format!("{} of {} completed", grouped(completed.to_string()), count(run.cases.into(), "case"));
    match &run.halted {
        Some(cause) => standing(Tone::Warn, "Stopped", &format!("{tally}. {cause}")),
        None if ledger.is_over() && completed == run.cases as usize => {
            let seconds = (run.times.1 - run.times.0) as f64 / 1000.0;
            standing(
                Tone::Good,
                "Finished",
                &format!("{tally} in {seconds:.2} s. Each was replayed on the workflow, and is a run of it."),
            )
        }
        None if ledger.is_over() => standing(Tone::Warn, "Finished", &format!("{tally}.")),
        None => standing(
            Tone::Active,
            if run.exchange.is_quiet() { "Waiting for you" } else { "Running" },
            &format!("{tally}."),
        ),
    }
}

fn failures(run: &Run) -> Markup {
    let failed = run.exchange.ledger.open.values().filter(|open| !open.failures.is_empty());
    html! {
        @for open in failed.take(MOST_FAILURES) {
            .card.stack data-key=(open.case) {
                b { "Case " (open.case) " has failed" }
                @for failure in &open.failures {
                    p { (sentence(&failure.to_string())) }
                    @if let Remedy::Host(host) = &failure.mishap.remedy {
                        small.soft { "The code could then send that host any of this run's data." }
                        (button(&format!("Allow {host} for this run"), "long", Action::Allow(host.clone())))
                    }
                }
                .wrap { (button("Retry", "", Action::Retry(open.case))) (button("Give it up", "", Action::GiveUp(open.case))) }
            }
        }
    }
}

fn worklists(desk: &Desk, run: &Run) -> Markup {
    let mut offers: Vec<&Offer> = run.exchange.ledger.offers.values().collect();
    offers.sort_by_key(|offer| &offer.role);
    html! {
        @for list in offers.chunk_by(|a, b| a.role == b.role) {
            h3 { "Worklist of " (list[0].role) }
            @for offer in list.iter().take(MOST_OFFERS) {
                @let action = code(Action::Signal(offer.case, offer.act.to_string()));
                form.card.stack aria-label={ (offer.act) ", case " (offer.case) } data-key=(action) data-do=(action) {
                    .row { b.grow { (offer.act) } @if let Some(trigger) = offer.trigger { span.tag.quiet { (trigger.word()) } } span.soft { "case " (offer.case) } }
                    @if !offer.inputs.is_empty() { (fields(&offer.inputs, 300)) }
                    @for port in &offer.outputs { (typing(desk, port, &answer_name(offer.case, &offer.act, port), "", "true, false, 12 or text")) }
                    .wrap { button { (if offer.trigger.is_some() && offer.outputs.is_empty() { "Trigger it" } else { "Done" }) } }
                }
            }
            @if list.len() > MOST_OFFERS { p.soft { "And " (list.len() - MOST_OFFERS) " more." } }
        }
    }
}

fn sites(run: &Run) -> Markup {
    let (exchange, document) = (&run.exchange, &run.deployment.document);
    let (ledger, setting) = (&exchange.ledger, &exchange.ledger.setting);
    let palette = roles::palette(document, setting.roles.iter().map(|role| &**role));
    html! {
        h3 { "Sites" }
        @for site in exchange.sites() {
            .card.stack.tight {
                .wrap {
                    b.grow { (site) }
                    @for role in setting.agents().filter(|&agent| exchange.site_of(agent) == site).map(|agent| setting.role(agent)) {
                        (role_tag(&format!("agent {role}"), role_ink(&palette, role)))
                    }
                }
                @for dataset in document.datasets.iter().filter(|dataset| dataset.site == site && !setting.dry) {
                    small.soft { (dataset.name) ", " (count(dataset.content.len() as u64, "byte")) }
                }
            }
        }
        @if !ledger.moves.is_empty() { h3 { "Moves" } }
        @for journey in &ledger.moves { p { b { (setting.role(journey.agent)) } " from " (journey.from) " to " (journey.to) span.soft { " · " (count(journey.bytes, "byte")) } } }
        p.soft { (ledger.traffic()) }
    }
}

fn cases(run: &Run) -> Markup {
    let open = &run.exchange.ledger.open;
    let state = |report: &CaseReport| match (
        report.completed,
        report.failures.is_empty(),
        open.contains_key(&report.case),
    ) {
        (true, ..) => "completed",
        (_, false, _) => "failed",
        (.., true) => "under way",
        _ => "given up",
    };
    // Those that went wrong come first, however many went well.
    let (well, ill): (Vec<_>, Vec<_>) = run.reports.values().partition(|report| report.completed);
    let listed: Vec<_> = ill.into_iter().chain(well).chain(open.values()).take(MOST_CASES).collect();
    let chosen =
        run.chosen.and_then(|case| run.reports.get(&case).or(open.get(&case))).or(listed.first().copied());
    html! {
        .wrap.strip hidden[run.cases == 1] {
            @for report in &listed { (switch(&format!("{}{}", report.case, if report.completed { String::new() } else { format!(" · {}", state(report)) }), chosen.is_some_and(|chosen| chosen.case == report.case), Action::Look(report.case))) }
            @if run.reports.len() + open.len() > listed.len() { span.soft { "The log has the rest." } }
        }
        @if let Some(report) = chosen {
            h2 { "Case " (report.case) ": " (state(report)) }
            @let steps: Vec<_> = report.run.iter().filter_map(|event| run.deployment.work(event.transition)).take(MOST_STEPS + 1).collect();
            p.soft { (steps[..steps.len().min(MOST_STEPS)].join(" › ")) @if steps.len() > MOST_STEPS { " › …" } }
            @for failure in &report.failures { p.fault { (sentence(&failure.to_string())) } }
            (fields(&report.output, 160))
        }
    }
}
