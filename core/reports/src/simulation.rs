//! A simulation's results in words and tables, and its event logs.

use std::rc::Rc;

use netloom_formats::table::{self, Calendar};
use netloom_formats::xes;
use netloom_model::{Arrivals, Document, Problem, Scenario, count, list, quoted};
use netloom_schedule::simulate::{CompletedCase, Estimate, Outcome, Simulation, USUAL_COUNT};
use netloom_schedule::{Process, Time, number, shown};

use crate::percent;

/// One scenario with what came of it.
#[derive(Clone)]
pub struct Finding {
    pub scenario: Scenario,
    /// `None` for listed cases.
    pub gap: Option<Time>,
    pub outcome: Outcome,
}

/// "40.2 ± 1.3", with as many decimals as the margin warrants.
pub fn estimate(estimate: &Estimate, scale: f64, suffix: &str) -> String {
    let (mean, margin) = (
        estimate.mean * scale + 0.0,
        estimate.margin.map(|margin| margin * scale).filter(|&margin| margin > 1e-9),
    );
    let decimals = (1.0 - margin.unwrap_or(mean.abs() / 10.0).log10().floor()).clamp(0.0, 3.0) as usize;
    let margin = margin.map(|margin| format!(" ± {margin:.decimals$}")).unwrap_or_default();
    if mean == 0.0 { format!("0{suffix}") } else { format!("{mean:.decimals$}{margin}{suffix}") }
}

impl Finding {
    /// `None` if a resource is overloaded, since no mean says anything then.
    pub fn steady(&self) -> Option<&Outcome> {
        Some(&self.outcome).filter(|outcome| outcome.overloaded().next().is_none())
    }

    pub fn staff(&self) -> String {
        Vec::from_iter(self.scenario.staff.iter().map(|(name, units)| format!("{name} {units}"))).join(", ")
    }

    pub fn title(&self) -> String {
        let parts = [
            self.gap.map(|gap| format!("gap {}", shown(gap))),
            Some(self.scenario.policy.name().into()),
            Some(self.staff()).filter(|staff| !staff.is_empty()),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    /// Which resources are overloaded, or else where cases wait most.
    pub fn verdict(&self, process: &Process) -> String {
        let (outcome, name) = (&self.outcome, |pool: usize| quoted(&process.pools[pool].name));
        let overloaded = outcome.overloaded().map(|pool| {
            let load = outcome.pools[pool].load;
            let cause = if load < 0.999 {
                ", but part of that capacity goes unused, since tasks do not fit together"
            } else {
                ""
            };
            format!("{} gets work for {} of its capacity{cause}", name(pool), percent(load))
        });
        match (self.steady(), outcome.bottleneck()) {
            (None, _) => format!(
                "{}. The queue grows without end, so there is no mean. Add staff, or widen the gap.",
                list(overloaded)
            ),
            (_, Some(pool)) => format!(
                "Cases wait most for {}, which is {} busy.",
                name(pool),
                percent(outcome.pools[pool].utilisation.mean)
            ),
            _ => process.lacks_times().unwrap_or("No case waits for a resource.").into(),
        }
    }

    /// What the figures rest on, and why they have no intervals if so.
    pub fn list_caveats(&self) -> Vec<String> {
        let Some(outcome) = self.steady() else { return Vec::new() };
        let too_short = outcome.required_count.map(|required_count| {
            let magnitude = 10_u64.pow(required_count.max(1).ilog10().saturating_sub(1));
            format!(
                "The run is too short: its means can be far from the long-run ones. Confidence intervals need at least {} in a run.",
                count(required_count.div_ceil(magnitude).saturating_mul(magnitude), "case")
            )
        });
        let undecided = (!outcome.undecided_fields.is_empty()).then(|| {
            let fields = list(outcome.undecided_fields.iter().map(|field| quoted(field)));
            format!("The cases have no value for {fields}, so branches with such guards are drawn by their probabilities.")
        });
        too_short.into_iter().chain(undecided).collect()
    }

    /// Names with their values, for people.
    pub fn measures(&self, document: &Document) -> Vec<(&'static str, String)> {
        let (Some(outcome), unit) = (self.steady(), format!(" {}", document.time_unit.symbol())) else {
            return Vec::new();
        };
        vec![
            ("Flow time", estimate(&outcome.flow_time, 1.0, &unit)),
            ("Waiting time", estimate(&outcome.waiting_time, 1.0, &unit)),
            (
                "Late",
                if document.simulates_deadlines() {
                    estimate(&outcome.late_share, 100.0, "%")
                } else {
                    "no deadline is set".into()
                },
            ),
            ("In progress", format!("{:.2}", outcome.in_progress)),
        ]
    }
}

/// A row for each scenario. Margins are those of 95% confidence intervals.
pub fn results(process: &Process, findings: &[Finding]) -> String {
    let measures = ["flow time", "waiting time", "late share"].map(String::from).into_iter();
    let measures = measures.chain(
        process
            .pools
            .iter()
            .flat_map(|pool| ["utilisation", "queue"].map(|measure| format!("{measure} of {}", pool.name))),
    );
    let header = ["gap", "policy", "staff", "cases", "overloaded"]
        .map(String::from)
        .into_iter()
        .chain(measures.flat_map(|measure| [measure.clone(), format!("margin of {measure}")]));
    let row = |finding: &Finding| {
        let (outcome, cell) = (&finding.outcome, |value: Option<f64>| {
            value
                .filter(|_| finding.steady().is_some())
                .map(|value| format!("{value:.6}"))
                .unwrap_or_default()
        });
        let estimates = [&outcome.flow_time, &outcome.waiting_time, &outcome.late_share]
            .into_iter()
            .chain(outcome.pools.iter().flat_map(|pool| [&pool.utilisation, &pool.queue]));
        let overloaded =
            Vec::from_iter(outcome.overloaded().map(|pool| &*process.pools[pool].name)).join(", ");
        let about = [
            finding.gap.map(|gap| number(gap).to_string()).unwrap_or_default(),
            finding.scenario.policy.name().into(),
            finding.staff(),
            outcome.cases.to_string(),
            overloaded,
        ];
        about
            .into_iter()
            .chain(estimates.flat_map(|estimate| [cell(Some(estimate.mean)), cell(estimate.margin)]))
            .collect()
    };
    table::write(&Vec::from_iter([header.collect()].into_iter().chain(findings.iter().map(row))))
}

/// A scenario under way, which may write a log as it goes.
pub struct Trial {
    simulation: Simulation,
    scenario: Scenario,
    calendar: Calendar,
    log: Option<Log>,
    /// A count that was raised for the sake of the intervals does not make the log longer.
    max_logged_count: usize,
    /// What has been added to the log since this was last emptied.
    pub written: String,
}

impl Trial {
    pub fn new(
        process: &Rc<Process>,
        document: &Document,
        scenario: Scenario,
        log: Option<Log>,
    ) -> Result<Self, Problem> {
        Ok(Self {
            simulation: Simulation::new(process, document, &document.study, &scenario)?,
            scenario,
            calendar: Calendar::new(document),
            log,
            max_logged_count: match document.study.count {
                None if document.study.arrivals != Arrivals::Listed => USUAL_COUNT as usize,
                _ => usize::MAX,
            },
            written: log.map_or("", |log| log.ends().0).into(),
        })
    }

    pub fn progress(&self) -> f64 {
        self.simulation.progress()
    }

    /// Plays for some milliseconds.
    pub fn advance(&mut self) -> Result<Option<Finding>, Problem> {
        const DATES: u64 = 10_000;
        let mut logged = Ok(());
        let outcome = self.simulation.advance(DATES, &mut |case| {
            if let (Some(log), Ok(())) = (self.log, &logged)
                && case.index < self.max_logged_count
            {
                logged = log.write_case(self.calendar, case).map(|text| self.written.push_str(&text));
            }
        })?;
        let Some(outcome) = logged.map(|()| outcome)? else { return Ok(None) };
        self.written.extend(self.log.map(|log| log.ends().1));
        Ok(Some(Finding { scenario: self.scenario.clone(), gap: self.simulation.gap(), outcome }))
    }
}

/// An event log, written a case at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Log {
    Csv,
    Xes,
}

impl Log {
    /// What comes before the cases, and after them.
    fn ends(self) -> (&'static str, &'static str) {
        if self == Self::Xes {
            (xes::HEAD, xes::TAIL)
        } else {
            ("case:concept:name,concept:name,org:role,start_timestamp,time:timestamp\n", "")
        }
    }

    fn write_case(self, calendar: Calendar, completed: CompletedCase) -> Result<String, Problem> {
        let CompletedCase { process, job, index, name, time_origin } = completed;
        let case = name.map_or_else(|| (index + 1).to_string(), String::from);
        let stamp = |date: Time| calendar.stamp(date - time_origin);
        let mut events = Vec::new();
        let steps = job.run.steps.iter().map(|step| &process.works[step.work]).zip(&job.steps);
        for (work, progress) in steps.filter(|(work, _)| work.is_logged) {
            let role = work.demands.first().map_or("", |demand| &process.pools[demand.0].name);
            events.push((stamp(progress.end)?, stamp(progress.start)?, &*work.name, role));
        }
        events.sort_by_key(|event| event.0);
        if self == Self::Csv {
            let row = |&(end, start, task, role): &(u64, u64, &str, &str)| {
                vec![case.clone(), task.into(), role.into(), xes::timestamp(start), xes::timestamp(end)]
            };
            return Ok(table::write(&Vec::from_iter(events.iter().map(row))));
        }
        let both = events.into_iter().zip(1..).flat_map(|((end, start, task, role), instance)| {
            [(true, start), (false, end)].map(|(begins, milliseconds)| xes::Event {
                begins,
                instance,
                task,
                role,
                milliseconds,
            })
        });
        let mut events: Vec<_> = both.collect();
        events.sort_by_key(|event| event.milliseconds);
        Ok(xes::trace(&case, true, events))
    }
}
