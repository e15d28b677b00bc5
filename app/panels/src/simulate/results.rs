//! What came of the simulations: figures, charts, and the heat on the net.

use std::collections::BTreeMap;

use maud::{Markup, html};
use netloom_diagram::Marks;
use netloom_model::count;
use netloom_protocol::{Slot, Tone};
use netloom_reports::simulation::{Finding, estimate};
use netloom_reports::{charts, percent};
use netloom_schedule::number;
use netloom_schedule::simulate::Outcome;

use super::trials::Trials;
use super::{Action, Laboratory};
use crate::View;
use crate::desk::Desk;
use crate::widgets::{button, import_notes, picture, sentence, standing, switch};

pub fn status(trials: &Trials, shown: usize) -> Markup {
    let finding = trials.findings.get(shown);
    html! {
        .row hidden[trials.progress().is_none()] { progress.grow aria-label="Simulating" value=(format!("{:.2}", trials.progress().unwrap_or(0.0))) {} (button("Stop", "", Action::Stop)) }
        @if let Some(finding) = finding {
            @let (tone, title) = finding.steady().map_or((Tone::Bad, "Overloaded".into()), |outcome| (if trials.process.lacks_times().is_some() || outcome.required_count.is_some() { Tone::Warn } else { Tone::Active }, format!("{} simulated", count(outcome.cases, "case"))));
            (standing(tone, &title, &finding.verdict(&trials.process)))
        } @else if trials.progress().is_none() { .wrap { (button("Simulate", "main", Action::Again)) } }
    }
}

pub fn panel(trials: &Trials, shown: usize) -> Markup {
    let (finding, scenarios) = (trials.findings.get(shown), trials.document.study.scenarios.len());
    let listed = if trials.document.study.arrivals == netloom_model::Arrivals::Listed {
        0
    } else {
        trials.document.cases.len()
    };
    html! { .wrap role="group" aria-label="Scenario" hidden[scenarios < 2] { @for index in 0..scenarios { (switch(&format!("Scenario {}", index + 1), index == shown, Action::Look(index))) } }
        dl.values { @for (name, value) in finding.iter().flat_map(|finding| finding.measures(&trials.document)) { dt { (name) } dd { (value) } } }
        @if listed > 0 { .wrap { (button(&format!("Simulate the {}", count(listed as u64, "listed case")), "", super::form::Setting::Listed)) } }
        .stack.tight { @for caveat in finding.iter().flat_map(|finding| finding.list_caveats()) { p { (sentence(&caveat)) } } }
        @if let Some(outcome) = finding.and_then(|finding| finding.steady()) {
            small.soft {
                @if outcome.flow_time.margin.is_some() { "Means, and after ± the 95% confidence interval. " }
                "Waits on parallel branches are added up, so they can exceed the flow time."
                @if outcome.warm_up > 0 { " Before counting, a warm-up of " (count(outcome.warm_up, "case")) " filled the queues." }
            }
        }
        (import_notes(&trials.document.list_warnings(&trials.process.flat)))
        .wrap hidden[finding.is_none()] { (button("Results as CSV", "", Action::SaveResults)) (button("Log as CSV", "", Action::SaveLog(false))) (button("Log as XES", "", Action::SaveLog(true))) }
    }
}

/// Colours tasks by their share of all the waiting.
fn heat(desk: &Desk, trials: &Trials, finding: &Finding) -> Marks {
    let (process, mut marks, mut waits) = (&trials.process, Marks::default(), BTreeMap::<_, f64>::new());
    let (instance, total) = (
        process.flat.instance_at(&desk.situation.trail).0,
        finding.outcome.works.iter().map(|usage| usage.waited).sum::<f64>(),
    );
    for (work, usage) in process.works.iter().zip(&finding.outcome.works).filter(|pair| pair.1.waited > 0.0) {
        process
            .flat
            .seen_from(instance, work.task)
            .into_iter()
            .for_each(|node| *waits.entry(node).or_default() += usage.waited / total);
    }
    let mut waits = Vec::from_iter(waits);
    waits.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (rank, (node, share)) in waits.into_iter().enumerate().filter(|entry| entry.1.1 >= 0.03) {
        let tone = if rank == 0 {
            Tone::Bad
        } else if share >= 0.15 {
            Tone::Warn
        } else {
            Tone::Active
        };
        marks.nodes.insert(node, tone);
        marks.call_out(node, &format!("{:.0}% of waiting", 100.0 * share), tone);
    }
    marks
}

fn figure(title: &str, scene: &netloom_diagram::Scene) -> Markup {
    html! { div { h3 { (title) } (picture(scene, title)) } }
}

pub fn board(desk: &Desk, trials: &Trials, laboratory: &Laboratory, view: &mut View) {
    let finding = trials.findings.get(laboratory.shown).filter(|_| trials.process.lacks_times().is_none());
    finding
        .filter(|_| laboratory.version == desk.version)
        .inspect(|finding| view.marks = heat(desk, trials, finding));
    view.fill(Slot::Board, html! {
        .pane.stack data-key="results" role="region" aria-label="Charts" tabindex="0" {
            @if laboratory.tab == 2 && !trials.swept.is_empty() { (sweep(trials)) (comparison(trials, &trials.swept, false)) }
            @else if let Some(finding) = finding { @if trials.findings.len() > 1 { (comparison(trials, &trials.findings, true)) } (details(trials, finding)) }
        }
    });
}

fn sweep(trials: &Trials) -> Markup {
    let unit = trials.document.time_unit.symbol();
    let x = |finding: &Finding| {
        if trials.axis.is_empty() {
            number(finding.gap.unwrap_or(0))
        } else {
            trials.units(&finding.scenario, &trials.axis).into()
        }
    };
    let curve = |y: fn(&Outcome) -> f64| {
        [("", trials.swept.iter().filter_map(|finding| Some((x(finding), y(finding.steady()?)))).collect())]
    };
    let axis = if trials.axis.is_empty() { format!("the gap ({unit})") } else { trials.axis.clone() };
    html! {
        .charts {
            (figure(&format!("Flow time ({unit}) by {axis}"), &charts::curves(&curve(|outcome| outcome.flow_time.mean), "")))
            (figure(&format!("Late cases by {axis}"), &charts::curves(&curve(|outcome| 100.0 * outcome.late_share.mean), "%")))
        }
    }
}

fn comparison(trials: &Trials, findings: &[Finding], numbered: bool) -> Markup {
    let first = findings[0].steady().filter(|_| numbered);
    html! {
        table.figures {
            tr { th { "Scenario" } th { "Flow time (" (trials.document.time_unit.symbol()) ")" } th { "Waiting" } th { "Late" } @if numbered { th { "Flow time less the first's" } } }
            @for (index, finding) in findings.iter().enumerate() {
                tr {
                    th scope="row" { @if numbered { (index + 1) ". " } (finding.title()) @if finding.steady().is_some_and(|outcome| outcome.required_count.is_some()) { " (run too short)" } }
                    @if let Some(own) = finding.steady() {
                        td { (estimate(&own.flow_time, 1.0, "")) } td { (estimate(&own.waiting_time, 1.0, "")) } td { (estimate(&own.late_share, 100.0, "%")) }
                        @if numbered { td { @if let Some(first) = first.filter(|_| index > 0) { (estimate(&own.flow_time.minus(&first.flow_time), 1.0, "")) } } }
                    } @else { td.fault colspan=(3 + usize::from(numbered)) { "Overloaded" } }
                }
            }
        }
    }
}

fn details(trials: &Trials, finding: &Finding) -> Markup {
    let (outcome, process, unit) = (&finding.outcome, &trials.process, trials.document.time_unit.symbol());
    let over_time = |values: &[f64], scale: f64| {
        values
            .iter()
            .zip(0..)
            .map(|(value, period)| (number(outcome.timeline.period * period), value * scale))
            .collect()
    };
    let mut pools: Vec<_> = (0..process.pools.len()).filter(|&pool| outcome.pools[pool].load > 0.0).collect();
    pools.sort_by(|&a, &b| outcome.pools[b].load.total_cmp(&outcome.pools[a].load));
    let busiest: Vec<_> = pools
        .iter()
        .take(4)
        .map(|&pool| (&*process.pools[pool].name, over_time(&outcome.timeline.busy[pool], 100.0)))
        .collect();
    html! {
        .charts {
            @if finding.steady().is_some() {
                (figure(&format!("Flow time ({unit})"), &charts::histogram(&outcome.flow_times, process.deadline.map(number))))
                (figure(&format!("Waiting time ({unit})"), &charts::histogram(&outcome.waiting_times, None)))
            }
            @if !pools.is_empty() { (figure(&format!("In use over time ({unit})"), &charts::curves(&busiest, "%"))) }
            (figure(&format!("Cases in progress over time ({unit})"), &charts::curves(&[("", over_time(&outcome.timeline.in_progress, 1.0))], "")))
        }
        table.figures hidden[pools.is_empty()] {
            tr { th { "Resource" } th { "Work offered" } th { "In use" } th { "Mean queue" } }
            @for (pool, usage) in pools.iter().map(|&pool| (&process.pools[pool], &outcome.pools[pool])) {
                tr {
                    th scope="row" { (pool.name) } td { (percent(usage.load)) }
                    @if finding.steady().is_some() { td { (estimate(&usage.utilisation, 100.0, "%")) } td { (estimate(&usage.queue, 1.0, "")) } }
                    @else { td.fault colspan="2" { @if usage.overloaded { "Overloaded" } } }
                }
            }
        }
    }
}
