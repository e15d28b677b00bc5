//! What a run prints and logs. Each case is written as it ends, so memory does not grow with their number.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstyle::Style;
use netloom_agents::Deployment;
use netloom_agents::run::{CaseReport, Ledger};
use netloom_formats::xes;
use netloom_model::{Problem, count, list, quoted};
use serde_json::{Value, json};

use crate::Outcome;
use crate::arguments::Options;
use crate::files::Draft;
use crate::output::{self, BAD, GOOD, Page, SOFT, WARN};

/// People are shown this many cases that went well, and as many that did not.
const MOST_SHOWN: u64 = 5;

pub struct Transcript<'a> {
    deployment: &'a Deployment,
    name: String,
    json: Option<BufWriter<io::Stdout>>,
    log: Option<Draft<'a>>,
    cases: u32,
    /// Those that completed, those that failed, and those that only waited.
    counts: [u64; 3],
    pub stopped: bool,
}

impl<'a> Transcript<'a> {
    pub fn new(
        file: &str,
        deployment: &'a Deployment,
        cases: u32,
        xes: Option<&'a Path>,
        options: &Options,
    ) -> Result<Self, Problem> {
        let mut log = xes.map(|path| Draft::new(path, options.force)).transpose()?;
        log.iter_mut().try_for_each(|log| log.write(xes::HEAD.as_bytes()))?;
        let mut json = options.json.then(|| BufWriter::new(io::stdout()));
        json.iter_mut().for_each(|out| drop(write!(out, r#"{{"file":{},"cases":["#, json!(file))));
        Ok(Self { deployment, name: output::name(file), json, log, cases, counts: [0; 3], stopped: false })
    }

    /// Takes the cases that have ended.
    pub fn take(&mut self, ledger: &mut Ledger) -> Result<(), Problem> {
        ledger.moves.clear();
        for report in std::mem::take(&mut ledger.reports) {
            let kind = if report.completed {
                0
            } else {
                1 + usize::from(report.failures.is_empty() && !report.waiting.is_empty())
            };
            let (comma, fields) = (
                if self.counts == [0; 3] { "" } else { "," },
                self.json.is_some().then(|| self.fields(&report)),
            );
            self.counts[kind] += 1;
            let written = match (&mut self.json, fields) {
                (Some(out), Some(fields)) => write!(out, "{comma}{fields}"),
                _ if self.counts[kind] <= MOST_SHOWN => output::show(&self.page(&report)),
                _ => Ok(()),
            };
            written.map_err(|_| Problem::new("The report could not be printed.", "The run was stopped."))?;
            self.log
                .iter_mut()
                .try_for_each(|log| log.write(netloom_engine::trace(self.deployment, &report).as_bytes()))?;
        }
        Ok(())
    }

    fn fields(&self, report: &CaseReport) -> Value {
        let run: Vec<_> =
            report.run.iter().map(|event| &self.deployment.rules.ids[event.transition.index()]).collect();
        let mut fields =
            json!({"case": report.case, "completed": report.completed, "run": run, "output": report.output});
        if !report.completed {
            let failures = report.failures.iter().map(|failure| json!({"activity": failure.act, "line": failure.mishap.line, "cause": failure.mishap.cause}));
            (fields["failures"], fields["waiting"]) = (failures.collect(), json!(report.waiting));
        }
        fields
    }

    fn page(&self, report: &CaseReport) -> String {
        let (style, word) = match (report.completed, &report.failures[..]) {
            (true, _) => (GOOD, "completed"),
            (_, []) => (WARN, "not completed"),
            _ => (BAD, "failed"),
        };
        let mut page = Page::new(&format!("Case {}", report.case), style, word);
        let run: Vec<_> = report
            .run
            .iter()
            .filter_map(|event| self.deployment.work(event.transition))
            .map(String::from)
            .collect();
        if !run.is_empty() {
            page.line(SOFT, &output::arrows(&run));
        }
        report.failures.iter().for_each(|failure| page.line(Style::new(), &failure.to_string()));
        if report.failures.is_empty() && !report.waiting.is_empty() {
            page.line(
                Style::new(),
                &format!(
                    "It waits for {}. Give that with --answer.",
                    list(report.waiting.iter().map(|act| quoted(act)))
                ),
            );
        }
        for (field, value) in &report.output {
            match &netloom_data::abridged(value, 100).lines().collect::<Vec<_>>()[..] {
                lines @ [_, _, ..] => {
                    [&*format!("{field}:")].iter().chain(lines).for_each(|line| page.line(Style::new(), line))
                }
                line => page.line(Style::new(), &format!("{field}: {}", line.concat())),
            }
        }
        page.warnings(&[])
    }

    pub fn finish(mut self, ledger: &mut Ledger, problem: Option<Problem>) -> Outcome {
        let taken = self.take(ledger);
        let logged = self
            .log
            .take()
            .map_or(Ok(()), |mut log| log.write(xes::TAIL.as_bytes()).and_then(|()| log.keep()));
        let problem = problem.or(taken.err()).or(logged.err());
        let [completed, failed, waiting] = self.counts;
        if let Some(out) = &mut self.json {
            let mut rest = json!({
                "completed": completed,
                "messages": ledger.messages,
                "moves": ledger.move_count,
                "bytes_moved": ledger.bytes_moved,
                "bytes_saved": ledger.bytes_saved(),
                "warnings": self.deployment.warnings,
            });
            problem.iter().for_each(|problem| rest["error"] = problem.to_string().into());
            drop(writeln!(out, "],{}", &rest.to_string()[1..]).and_then(|()| out.flush()));
        } else {
            let all = completed == u64::from(self.cases);
            let heading = format!(
                "{} of {} completed",
                netloom_model::grouped(completed.to_string()),
                count(self.cases.into(), "case")
            );
            let mut page = Page::new(&self.name, if all { GOOD } else { WARN }, &heading);
            page.line(SOFT, &ledger.traffic());
            if self.counts.iter().any(|&count| count > MOST_SHOWN) {
                page.line(SOFT, "Add --json to see every case.");
            }
            problem.iter().for_each(|problem| page.line(BAD, &problem.to_string()));
            drop(output::show(&page.warnings(&self.deployment.warnings)));
        }
        match problem {
            Some(_) => Outcome::Error,
            None if self.stopped => Outcome::Undecided,
            None if failed > 0 => Outcome::Finding,
            None if waiting > 0 => Outcome::Undecided,
            None => Outcome::Well,
        }
    }
}
