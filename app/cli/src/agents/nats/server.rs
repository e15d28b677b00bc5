//! `netloom site`: serves the runs on a NATS server whose scripts are approved, until it is ended.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Instant;

use netloom_agents::Deployment;
use netloom_agents::run::{HOME, Site};
use netloom_model::{Dataset, Problem, list, quoted};

use super::approval::Approval;
use super::broker::{Broker, Hiccup};
use super::lodge::{Lodge, NAP, SWEEP};
use super::{Charter, VERSION};
use crate::agents::powers::Granted;
use crate::agents::{arguments, open};
use crate::arguments::Options;
use crate::output::printable;

/// Splits a `--data` argument of the form NAME=FILE. Any other names a document or a bundle.
fn split_data_argument(argument: &str) -> Option<(&str, &str)> {
    argument.split_once('=').filter(|_| !std::path::Path::new(argument).exists())
}

/// A document stands for the scripts that `netloom run` compiles from it by default.
fn load_approval(arguments: &arguments::Site, options: &Options) -> Result<Approval, Problem> {
    if arguments.approve_all {
        return Ok(Approval::All);
    }
    let data_files = arguments.data.iter().filter(|argument| split_data_argument(argument).is_none());
    let mut sources = BTreeSet::new();
    for file in arguments.approve.iter().chain(data_files) {
        let mut bundle = open(file, options).map_err(|problem| problem.within(&quoted(file)))?;
        if bundle.scripts.is_empty() {
            let workflow = options.prepare(&mut bundle.document)?;
            let deployment = Deployment::compile(bundle.document.with_main(workflow), None)?;
            sources.extend(deployment.system().scripts.iter().map(|script| script.source.clone()));
        }
        sources.extend(bundle.scripts);
    }
    if sources.is_empty() {
        return Err(Problem::new(
            "This site has no approved script to run.",
            "Name a bundle or a document with --approve.",
        ));
    }
    Ok(Approval::Scripts(sources))
}

fn datasets(arguments: &arguments::Site, options: &Options) -> Result<Vec<Dataset>, Problem> {
    let mut datasets = Vec::new();
    for argument in &arguments.data {
        let found: Vec<_> = match split_data_argument(argument) {
            Some((name, file)) => vec![Dataset {
                name: name.into(),
                site: arguments.name.clone(),
                content: options.read_text(file)?,
            }],
            None => open(argument, options)?
                .document
                .datasets
                .into_iter()
                .filter(|dataset| dataset.site == arguments.name)
                .collect(),
        };
        if found.is_empty() {
            return Err(Problem::new(
                format!("“{argument}” has no data set at the site “{}”.", arguments.name),
                "Name the site as the document does.",
            ));
        }
        datasets.extend(found);
    }
    Ok(datasets)
}

/// Returns only if it cannot begin.
pub fn serve(arguments: &arguments::Site, options: &Options) -> Result<std::convert::Infallible, Problem> {
    let (name, datasets) = (&*arguments.name, datasets(arguments, options)?);
    if name == HOME {
        return Err(Problem::new(
            format!("“{HOME}” is the site of the command that starts a run."),
            "Choose another name.",
        ));
    }
    let site = |setting, asked| {
        Site::new(
            name,
            setting,
            &datasets,
            Rc::new(Granted::new(
                vec![(arguments.grants.clone(), "This site's operator"), (asked, "The run")],
                Default::default(),
            )?),
        )
    };
    site(Default::default(), Default::default())?;
    let approval = Rc::new(load_approval(arguments, options)?);
    let mut broker = Broker::connect(&arguments.nats, &arguments.access, true)?;
    let held = if datasets.is_empty() {
        "no data".into()
    } else {
        list(datasets.iter().map(|dataset| quoted(&dataset.name)))
    };
    eprintln!("{}", printable(&format!("The site “{name}” is up, and holds {held}. Ctrl+C ends it.")));
    let (mut lodges, mut listed, mut last_hiccup) =
        (BTreeMap::<String, Lodge>::new(), None::<Instant>, String::new());
    loop {
        let rings = broker.rings(if lodges.values().any(Lodge::is_busy) { NAP } else { SWEEP });
        let mut round = || -> Result<(), Hiccup> {
            let mut outcome = Ok(());
            if listed.is_none_or(|listed| listed.elapsed() > SWEEP)
                || rings.iter().any(|ring| !lodges.contains_key(&ring.run))
            {
                let runs = broker.runs()?;
                listed = Some(Instant::now());
                lodges.retain(|run, _| runs.contains(run));
                for run in runs.into_iter().filter(|run| !lodges.contains_key(run)).collect::<Vec<_>>() {
                    match broker.find::<Charter>(&run, "charter", None) {
                        Ok(Some((_, Charter { version: VERSION, setting, grants })))
                            if setting.run == run =>
                        {
                            lodges.insert(
                                run,
                                Lodge::new(name, setting.clone(), site(setting, grants)?, approval.clone()),
                            );
                        }
                        Ok(Some(_)) => {
                            outcome =
                                Err(Hiccup("a run comes from a newer Netloom, so update this site".into()))
                        }
                        other => outcome = outcome.and(other.map(drop)),
                    }
                }
            }
            for (run, lodge) in &mut lodges {
                rings.iter().for_each(|ring| lodge.hear(ring));
                outcome = outcome.and(
                    lodge
                        .work(&broker)
                        .or_else(|hiccup| if broker.is_gone(run) { Ok(()) } else { Err(hiccup) }),
                );
            }
            outcome
        };
        if let Err(Hiccup(cause)) = round()
            && cause != last_hiccup
        {
            eprintln!("{}", printable(&format!("Trying again: {cause}.")));
            last_hiccup = cause;
        }
    }
}
