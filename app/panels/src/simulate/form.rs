//! What is simulated. All of it is in the document, so a link gives the same result.

use maud::{Markup, html};
use netloom_formats::table::parse_length;
use netloom_model::{Arrivals, Document, Policy, Problem, Scenario};
use netloom_reports::simulation::estimate;
use netloom_schedule::simulate::{USUAL_COUNT, USUAL_SEED};
use serde::{Deserialize, Serialize};

use super::trials::Trials;
use super::{Action, ON_TIME, SWEPT};
use crate::desk::Desk;
use crate::schedule::inputs::deadline;
use crate::widgets::{area, button, code, field, input, named, optional, select, typing, whole};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Setting {
    Arrivals,
    Listed,
    Count,
    WarmUp,
    Replications,
    Seed,
    Inputs,
    /// These are of a scenario, by its number.
    Gap(usize),
    Policy(usize),
    Staff(usize, String),
    Copy(usize),
    Remove(usize),
}

impl From<Setting> for crate::Action {
    fn from(setting: Setting) -> Self {
        Action::Set(setting).into()
    }
}

pub fn set(document: &mut Document, setting: Setting, value: &str) -> Result<(), Problem> {
    let (study, unit) = (&mut document.study, document.time_unit);
    study.scenarios_mut();
    let scenarios = &mut study.scenarios;
    match setting {
        Setting::Arrivals => study.arrivals = named(&Arrivals::ALL, value),
        Setting::Listed => study.arrivals = Arrivals::Listed,
        Setting::Count => study.count = whole(value, 1)?,
        Setting::WarmUp => study.warm_up = whole(value, 0)?,
        Setting::Replications => study.replications = whole(value, 1)?,
        Setting::Seed => study.seed = whole(value, 0)?.map(u64::from),
        Setting::Inputs => study.inputs = netloom_data::inputs(value).map(|_| value.into())?,
        Setting::Gap(index) if index < scenarios.len() => {
            scenarios[index].gap = (!value.is_empty()).then(|| parse_length(value, unit)).transpose()?
        }
        Setting::Policy(index) if index < scenarios.len() => {
            scenarios[index].policy = named(&Policy::ALL, value)
        }
        Setting::Staff(index, name) if index < scenarios.len() => {
            scenarios[index].set_staff(&name, whole(value, 1)?)
        }
        Setting::Copy(index) if index < scenarios.len() => scenarios.push(scenarios[index].clone()),
        Setting::Remove(index) if index < scenarios.len() => _ = scenarios.remove(index),
        _ => {}
    }
    if *scenarios == [Scenario::default()] {
        scenarios.clear();
    }
    Ok(())
}

pub fn settings(document: &Document) -> Markup {
    let study = &document.study;
    let arrivals = Arrivals::ALL
        .into_iter()
        .zip(["At random (Poisson)", "At fixed gaps", "As listed in Schedule"])
        .map(|(entry, words)| (entry.1, words));
    html! {
        (field("Arrivals", select("Arrivals", arrivals, Arrivals::ALL[study.arrivals as usize].1, Setting::Arrivals)))
        div hidden[study.arrivals == Arrivals::Listed] { (input("Cases", &optional(study.count), &format!("{USUAL_COUNT}, or more if needed"), Setting::Count)) }
        (input("Warm-up", &optional(study.warm_up), "automatic", Setting::WarmUp))
        (input("Runs", &optional(study.replications), "1", Setting::Replications))
        (input("Seed", &optional(study.seed), &USUAL_SEED.to_string(), Setting::Seed))
        (deadline(document))
        h3 { "Inputs of cases" }
        (area("Inputs of cases", &study.inputs, r#"[{"amount": 80}, {"amount": 900}]"#, Setting::Inputs.into()))
        small.soft { "For guards. Each case draws one of these, unless its list gives it data. Durations, their distributions and the probabilities of branches are set in the Model mode's inspector." }
    }
}

pub fn scenario(document: &Document, index: usize, trials: Option<&Trials>) -> Markup {
    let (scenario, several) = (document.study.scenario(index), document.study.scenarios.len() > 1);
    let usual = trials.and_then(|trials| trials.findings.get(index)?.gap).map(netloom_schedule::shown);
    html! {
        .stack data-key="scenario" {
            h3 { "Scenario" @if several { " " (index + 1) } }
            div hidden[document.study.arrivals == Arrivals::Listed] {
                (input("Mean gap", &optional(scenario.gap), &format!("{} {} between arrivals", optional(usual), document.time_unit.symbol()), Setting::Gap(index)))
            }
            (field("Policy", select("Policy", Policy::REAL_TIME.iter().map(|entry| (entry.1, entry.1)), scenario.policy.name(), Setting::Policy(index))))
            @if !document.resources.is_empty() { h3 { "Staff" } }
            @for name in document.resources.iter().map(|resource| &resource.name) {
                @let units = scenario.staff.iter().find(|pair| pair.0 == *name).map(|pair| pair.1);
                (input(name, &optional(units), &optional(trials.map(|trials| trials.units(&Scenario::default(), name))), Setting::Staff(index, name.clone())))
            }
            .wrap { (button("Compare with a copy", "", Setting::Copy(index))) @if several { (button("Remove", "", Setting::Remove(index))) } }
        }
    }
}

pub fn what_if(desk: &Desk, trials: &Trials) -> Markup {
    let axes = [("", "The mean gap")]
        .into_iter()
        .chain(trials.process.pools.iter().map(|pool| (&*pool.name, &*pool.name)));
    html! {
        h3 { "Sweep" }
        (field("Vary", select("Vary", axes, desk.typed(SWEPT, ""), crate::Action::Type(SWEPT.into()))))
        .wrap { (button("Sweep", "", Action::Sweep)) }
        h3 { "The least staff" }
        form.stack data-do=(code(Action::Staff)) { (typing(desk, "On time", ON_TIME, "95%", "95%")) .wrap { button { "Find the least staff" } } }
        .stack aria-live="polite" {
            @if let Some(finding) = trials.least_staff() {
                .card.stack.tight {
                    dl.values { @for (name, units) in &finding.scenario.staff { dt { (name) } dd { (units) } } }
                    p.soft { "Then " (estimate(&finding.outcome.late_share, 100.0, "%")) " are late. With one fewer of any, the share is missed." }
                    .wrap { (button("Add it as a scenario", "", Action::Adopt)) }
                }
            }
        }
    }
}
