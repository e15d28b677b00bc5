//! `netloom simulate`.

use std::rc::Rc;

use anstyle::Style;

use netloom_model::{Arrivals, Document, Problem, Scenario, Study, count};
use netloom_reports::simulation::{Finding, Log, Trial, estimate, results};
use netloom_schedule::simulate::{Estimate, Staffing};
use netloom_schedule::{Process, number};
use serde_json::{Value, json};

use super::arguments::Simulate;
use crate::arguments::Options;
use crate::files::Draft;
use crate::output::{self, BAD, GOOD, Page, SOFT};
use crate::{Outcome, Refusal};

pub fn simulate(file: &str, arguments: &Simulate, options: &Options) -> Result<Outcome, Refusal> {
    let (mut document, process, warnings) = super::open(file, &arguments.subject, options)?;
    document.study = study(&document.study, arguments, options)?;
    let table = Draft::of_kind(arguments.output.as_deref(), &["csv"], options.force)?;
    let mut log = Draft::of_kind(arguments.log.as_deref(), &["csv", "xes"], options.force)?;
    let mut run = |scenario: Scenario| play(&process, &document, scenario, log.take());
    let mut findings = Vec::new();
    for scenario in document.study.scenarios.iter().cloned() {
        let Some(share) = arguments.on_time else {
            findings.push(run(scenario)?);
            continue;
        };
        let mut staffing = Staffing::new(&process, &document, scenario, share.value())?;
        let gap = loop {
            let tried = run(staffing.scenario())?;
            if !staffing.learn(tried.outcome)? {
                break tried.gap;
            }
        };
        findings.extend(staffing.found.map(|(scenario, outcome)| Finding { scenario, gap, outcome }));
    }
    table.map_or(Ok(()), |(_, draft)| draft.finish(results(&process, &findings).as_bytes()))?;
    drop(if options.json {
        let mut fields = json(&process, &findings[0]);
        fields["scenarios"] = findings.iter().map(|finding| json(&process, finding)).collect();
        fields["warnings"] = [findings[0].list_caveats(), warnings].concat().into();
        output::json_line(file, &fields)
    } else {
        let pages = findings.iter().enumerate().map(|(index, finding)| {
            let shared_warnings = if index + 1 == findings.len() { &warnings[..] } else { &[] };
            page(file, &process, &document, finding, findings[..index].first())
                .warnings(&[&finding.list_caveats(), shared_warnings].concat())
        });
        let heading = arguments.on_time.map(|share| {
            format!("The least staff that keeps {} on time:\n", netloom_reports::percent(share.value()))
        });
        output::show(&heading.into_iter().chain(pages).collect::<String>())
    });
    Ok(Outcome::Well)
}

/// The file's study, changed by the arguments. With any of gap, policy, staff and a share on time, only its first
/// scenario is varied.
fn study(own: &Study, arguments: &Simulate, options: &Options) -> Result<Study, Problem> {
    fn vary<T>(scenarios: &mut Vec<Scenario>, values: &[T], set: impl Fn(&mut Scenario, &T)) {
        let each = |scenario: Scenario| {
            Vec::from_iter(values.iter().map(|value| {
                let mut scenario = scenario.clone();
                set(&mut scenario, value);
                scenario
            }))
        };
        if !values.is_empty() {
            *scenarios = std::mem::take(scenarios).into_iter().flat_map(each).collect();
        }
    }
    let (mut scenarios, varies) = (
        own.scenarios.clone(),
        !(arguments.gap.is_empty() && arguments.policy.is_empty() && arguments.staff.is_empty()),
    );
    if varies || scenarios.is_empty() || arguments.on_time.is_some() {
        scenarios.resize(1, Scenario::default());
    }
    vary(&mut scenarios, &arguments.gap, |scenario, &gap| scenario.gap = Some(gap));
    vary(&mut scenarios, &arguments.policy, |scenario, &policy| scenario.policy = policy);
    for (name, units) in &arguments.staff {
        vary(&mut scenarios, units, |scenario, &units| scenario.set_staff(name, Some(units)));
    }
    let input =
        arguments.input.as_deref().map(|argument| options.read_text_argument(argument)).transpose()?;
    let is_stream =
        own.arrivals == Arrivals::Listed && (arguments.count.is_some() || !arguments.gap.is_empty());
    Ok(Study {
        arrivals: arguments
            .arrivals
            .or(arguments.subject.cases.as_ref().map(|_| Arrivals::Listed))
            .unwrap_or(if is_stream { Arrivals::Poisson } else { own.arrivals }),
        count: arguments.count.map(u32::from).or(own.count),
        warm_up: arguments.warm_up.or(own.warm_up),
        replications: arguments.replications.map(u32::from).or(own.replications),
        seed: arguments.seed.or(own.seed),
        inputs: input.unwrap_or_else(|| own.inputs.clone()),
        scenarios,
    })
}

fn play(
    process: &Rc<Process>,
    document: &Document,
    scenario: Scenario,
    mut log: Option<(usize, Draft)>,
) -> Result<Finding, Problem> {
    let mut trial =
        Trial::new(process, document, scenario, log.as_ref().map(|log| [Log::Csv, Log::Xes][log.0]))?;
    loop {
        let finding = trial.advance()?;
        log.iter_mut().try_for_each(|log| log.1.write(std::mem::take(&mut trial.written).as_bytes()))?;
        if let Some(finding) = finding {
            return log.map_or(Ok(()), |log| log.1.keep()).map(|()| finding);
        }
    }
}

fn json(process: &Process, finding: &Finding) -> Value {
    let (outcome, steady) = (&finding.outcome, finding.steady());
    let pair =
        |estimate: &Estimate| steady.map(|_| json!({"mean": estimate.mean, "margin": estimate.margin}));
    let pools = process.pools.iter().zip(&outcome.pools);
    json!({
        "cases": outcome.cases, "mean_flow_time": steady.map(|outcome| outcome.flow_time.mean), "late": steady.map(|outcome| outcome.late),
        "gap": finding.gap.map(number), "policy": finding.scenario.policy, "staff": Value::from_iter(finding.scenario.staff.iter().cloned()),
        "flow_time": pair(&outcome.flow_time), "waiting_time": pair(&outcome.waiting_time), "late_share": pair(&outcome.late_share),
        "warm_up": outcome.warm_up, "warnings": finding.list_caveats(),
        "in_progress": steady.map(|outcome| outcome.in_progress),
        "overloaded": Vec::from_iter(outcome.overloaded().map(|pool| &process.pools[pool].name)),
        "resources": Vec::from_iter(pools.map(|(pool, usage)| json!({"name": pool.name, "load": usage.load, "utilisation": pair(&usage.utilisation), "queue": pair(&usage.queue)}))),
    })
}

fn page(
    file: &str,
    process: &Process,
    document: &Document,
    finding: &Finding,
    first: Option<&Finding>,
) -> Page {
    let (style, status) =
        finding.steady().map_or((BAD, "Overloaded".into()), |outcome| (GOOD, count(outcome.cases, "case")));
    let mut page = Page::new(&output::name(file), style, &format!("{status}, {}", finding.title()));
    page.line(Style::new(), &finding.verdict(process));
    finding
        .measures(document)
        .iter()
        .for_each(|(name, value)| page.line(Style::new(), &format!("{name:<13}{value}")));
    if let Some((own, first)) = finding.steady().zip(first.and_then(Finding::steady)) {
        page.line(
            Style::new(),
            &format!(
                "Flow time less the first scenario's: {}",
                estimate(&own.flow_time.minus(&first.flow_time), 1.0, "")
            ),
        );
    }
    for (pool, usage) in process
        .pools
        .iter()
        .zip(finding.steady().iter().flat_map(|outcome| &outcome.pools))
        .filter(|pair| pair.1.load > 0.0)
    {
        page.line(
            SOFT,
            &format!(
                "{}: {} busy, with a queue of {}",
                pool.name,
                estimate(&usage.utilisation, 100.0, "%"),
                estimate(&usage.queue, 1.0, "")
            ),
        );
    }
    page
}
