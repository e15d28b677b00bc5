//! `netloom compile`.

use std::path::Path;

use anstyle::Style;
use netloom_agents::Deployment;
use netloom_agents::check::Check;
use netloom_formats::bundle;
use netloom_model::{Problem, count, list, quoted};
use serde_json::json;

use super::arguments::Compile;
use super::{Refusal, deploy};
use crate::arguments::Options;
use crate::output::{self, BAD, GOOD, Page, SOFT, WARN};
use crate::{Outcome, files};

pub fn compile(file: &str, arguments: &Compile, options: &Options) -> Result<Outcome, Refusal> {
    let deployment = deploy(file, &arguments.casting, options)?;
    let (rules, missing) = (&deployment.rules, deployment.unimplemented());
    let findings = Check::new(rules).finish(rules);
    if let (Some(out), None) = (&arguments.out, &findings.fault) {
        write(&deployment, out, options.force)?;
    }
    let (roles, method) = (Vec::from_iter(deployment.system().roles()), findings.method(rules));
    let ids = |steps: &[netloom_net::TransitionId]| {
        steps.iter().map(|step| rules.ids[step.index()].clone()).collect::<Vec<_>>()
    };
    if options.json {
        let report = json!({
            "agents": roles,
            "checked": if findings.states.is_some() { "exhaustive" } else { "sampled" },
            "states": findings.states,
            "runs": findings.derived + findings.samples,
            "uncovered": ids(&findings.uncovered),
            "fault": findings.fault.as_ref().map(|fault| json!({"text": fault.sentence, "run": ids(&fault.run)})),
            "unimplemented": missing,
            "warnings": deployment.warnings,
        });
        drop(output::json_line(file, &report));
    } else {
        let agents = format!("{}: {}", count(roles.len() as u64, "agent"), list(roles));
        let mut page =
            Page::new(&output::name(file), if findings.fault.is_some() { BAD } else { GOOD }, &agents);
        match &findings.fault {
            Some(fault) => {
                page.line(BAD, &format!("The agents do not follow the workflow. {}", fault.sentence));
                page.line(Style::new(), &format!("After: {}", output::arrows(&ids(&fault.run))));
            }
            None => method.iter().for_each(|sentence| page.line(SOFT, sentence)),
        }
        if !missing.is_empty() {
            let names: Vec<_> = missing.iter().map(|name| quoted(name)).collect();
            page.line(
                WARN,
                &format!("No implementation, so only a dry run is possible: {}.", names.join(", ")),
            );
        }
        arguments
            .out
            .iter()
            .filter(|_| findings.fault.is_none())
            .for_each(|out| page.line(Style::new(), &format!("Wrote {}.", out.display())));
        drop(output::show(&page.warnings(&deployment.warnings)));
    }
    Ok(if findings.fault.is_some() { Outcome::Finding } else { Outcome::Well })
}

fn write(deployment: &Deployment, out: &Path, replace: bool) -> Result<(), Problem> {
    let written = bundle::files(&deployment.document, deployment.scripts());
    if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        return files::save(out, &netloom_formats::archive::zip(&written), replace);
    }
    std::fs::create_dir_all(out).map_err(|error| files::unwritable(out, &error))?;
    // A script left from another compilation would be loaded as one more role.
    for (name, _) in files::read_folder(out, bundle::belongs)? {
        if written.iter().all(|file| file.0 != name) {
            return Err(Problem::new(
                format!("“{}” is no part of this bundle.", out.join(name).display()),
                "Move it away, or choose another folder.",
            ));
        } else if !replace {
            return Err(files::unwritable(&out.join(name), &std::io::ErrorKind::AlreadyExists.into()));
        }
    }
    written.iter().try_for_each(|(name, text)| files::save(&out.join(name), text.as_bytes(), replace))
}
