//! The engine's reports, for people and as JSON.

use crate::arguments::Command;
use crate::output::{BAD, GOOD, Page, SOFT, WARN, arrows, json_line, name, printable, show};
use anstyle::Style;
use netloom_model::{Location, Problem, Repair, count, list};
use netloom_protocol::{Check, Condition, Info, Report, Sheet, Verdict};
use serde_json::json;
use std::io::{self, Write};

pub fn print(
    file: &str,
    result: &Result<Vec<Report>, Problem>,
    command: &Command,
    json: bool,
) -> io::Result<()> {
    if json {
        return print_json(file, result, command);
    }
    let name = name(file);
    match result {
        Ok(reports) => show(&for_people(&name, reports, command)?),
        Err(problem) => {
            writeln!(anstream::stderr(), "{name}: {BAD}error{BAD:#}\n  {}", printable(&problem.to_string()))
        }
    }
}

fn print_json(file: &str, result: &Result<Vec<Report>, Problem>, command: &Command) -> io::Result<()> {
    match (result.as_deref(), command.output()) {
        (Err(problem), _) => json_line(
            file,
            &match &problem.location {
                Some(Location::Text { line, column }) => {
                    json!({"error": problem.to_string(), "line": line, "column": column})
                }
                Some(Location::Element { workflow, id }) => {
                    json!({"error": problem.to_string(), "workflow": workflow, "id": id})
                }
                None => json!({"error": problem.to_string()}),
            },
        ),
        (Ok([Report::Info(info)]), _) => json_line(file, info),
        (Ok([Report::Check(check)]), _) => json_line(file, check),
        (Ok([Report::Check(check), Report::Repairs(repairs)]), _) => {
            let mut fields = serde_json::to_value(check)?;
            fields["repairs"] = json!(repairs);
            json_line(file, &fields)
        }
        (Ok([Report::States(states)]), _) => json_line(file, states),
        (Ok([Report::Sheet(sheet)]), _) => json_line(file, &Sheet { picture: None, ..(**sheet).clone() }),
        (Ok([Report::Text(written)]), Some(output)) => {
            json_line(file, &json!({"output": output.to_string_lossy(), "warnings": written.warnings}))
        }
        (Ok([Report::Text(link)]), None) => {
            json_line(file, &json!({"link": link.text, "warnings": link.warnings}))
        }
        (Ok(_), _) => unreachable!("no command asks that"),
    }
}

fn for_people(name: &str, reports: &[Report], command: &Command) -> io::Result<String> {
    Ok(match (reports, command.output()) {
        ([Report::Info(info)], _) => info_page(name, info),
        ([Report::Check(check), Report::Repairs(repairs)], _) => check_page(name, check, repairs),
        ([Report::Sheet(sheet)], _) => sheet_page(name, sheet),
        ([Report::States(states)], _) => {
            let mut page = match states.bounded {
                Some(true) => Page::new(name, GOOD, &states.explanation),
                Some(false) => Page::new(name, BAD, "Unbounded"),
                None => Page::new(name, WARN, "Undecided"),
            };
            if states.states.is_none() {
                page.line(Style::new(), &states.explanation);
            }
            states.witness.iter().for_each(|witness| page.witness(witness));
            page.warnings(&states.warnings)
        }
        ([Report::Text(written)], Some(output)) => {
            Page::new(name, GOOD, &format!("wrote {}", output.display())).warnings(&written.warnings)
        }
        ([Report::Text(link)], None) => {
            // Standard output holds the link alone, so that it can be piped.
            anstream::stderr().write_all(Page(String::new()).warnings(&link.warnings).as_bytes())?;
            format!("{}\n", link.text)
        }
        _ => unreachable!("no command asks that"),
    })
}

fn info_page(name: &str, info: &Info) -> String {
    let mut page = Page::new(name, Style::new().bold(), &info.name);
    let kind = if info.workflow_net { "A workflow net" } else { "Not a workflow net," };
    let sizes = [(info.places, "place"), (info.transitions, "transition"), (info.tokens, "token")];
    page.line(
        Style::new(),
        &format!("{kind} with {}.", list(sizes.map(|(number, noun)| count(number, noun)))),
    );
    for (names, noun, least) in
        [(&info.tasks, "task", 1), (&info.roles, "role", 1), (&info.workflows, "workflow", 2)]
    {
        if names.len() >= least {
            page.line(Style::new(), &format!("{}: {}", count(names.len() as u64, noun), list(names)));
        }
    }
    page.warnings(&info.warnings)
}

fn sheet_page(name: &str, sheet: &Sheet) -> String {
    let mut page = Page(format!("{name}:\n"));
    sheet.summary.iter().for_each(|sentence| page.line(SOFT, sentence));
    for finding in &sheet.findings {
        let property = finding
            .property
            .as_ref()
            .map(|(name, condition)| format!("{name}: {}. ", ["yes", "no", "unknown"][*condition as usize]));
        page.line(Style::new(), &(property.unwrap_or_default() + finding.text.as_str()));
        finding
            .run
            .iter()
            .filter(|run| !run.is_empty())
            .for_each(|run| page.line(SOFT, &format!("  Run: {}", arrows(run))));
    }
    // Findings and their table say the same, so a table shows only where it stands alone.
    if sheet.findings.is_empty() {
        let columns = sheet.table.first().map_or(0, Vec::len);
        let widths: Vec<_> = (0..columns)
            .map(|column| sheet.table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0))
            .collect();
        for row in &sheet.table {
            page.line(
                Style::new(),
                row.iter()
                    .zip(&widths)
                    .map(|(cell, width)| format!("{cell:width$}  "))
                    .collect::<String>()
                    .trim_end(),
            );
        }
    }
    page.warnings(sheet.more.then(|| "There is more: ask for it with --page.".into()).as_slice())
}

fn check_page(name: &str, check: &Check, repairs: &[Repair]) -> String {
    let style = match check.verdict {
        Verdict::Sound => GOOD,
        Verdict::Undecided => WARN,
        Verdict::Unsound | Verdict::NotAWorkflowNet => BAD,
    };
    let mut page = Page::new(name, style, check.verdict.words());
    if check.verdict != Verdict::Sound {
        check.explanation.iter().for_each(|sentence| page.line(Style::new(), sentence));
    }
    check.witness.iter().chain(&check.other_witnesses).for_each(|witness| page.witness(witness));
    repairs
        .iter()
        .for_each(|repair| page.line(GOOD, &format!("Repair: {}. Checked: it is then sound.", repair.title)));
    let conditions = check.conditions.named();
    if check.verdict != Verdict::Sound && conditions.iter().any(|entry| entry.2 != Condition::Unknown) {
        page.line(
            SOFT,
            &conditions.map(|(name, _, condition)| format!("{name}: {}.", condition.word())).join(" "),
        );
    }
    match (&*check.method, check.verdict) {
        ("", Verdict::Undecided) => page.line(SOFT, "Add --as-drawn to judge it all the same."),
        ("", _) => {}
        (method, _) => page.line(SOFT, method),
    }
    page.warnings(&check.warnings)
}
