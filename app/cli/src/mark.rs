//! `netloom mark`.

use std::path::{Path, PathBuf};

use anstyle::Style;
use clap::Args;
use netloom_lessons::Standing;
use netloom_lessons::marking::{self, Marked, Submission};
use netloom_model::{Problem, count};
use serde_json::json;

use crate::arguments::Options;
use crate::output::{self, BAD, GOOD, Page, SOFT, WARN};
use crate::{Outcome, Refusal, files};

#[derive(Args)]
pub struct Mark {
    /// Your own copy of the exercise, as a file or a link
    pub exercise: String,
    /// Files, links, folders, .zip files, or lists with a link to a line
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<String>,
    /// Write the results as CSV
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write each net as SVG into this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

/// Folders are read in the order of their names, without hidden ones.
fn gather<'a>(argument: &'a str, options: &'a Options) -> Box<dyn Iterator<Item = Submission> + 'a> {
    if !Path::new(argument).is_dir() {
        let source = if files::is_link(argument) { "link" } else { argument };
        return Box::new(
            marking::unpack(source, options.read_bytes(argument).map(|file| file.0)).into_iter(),
        );
    }
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = walkdir::WalkDir::new(argument).sort_by_file_name().into_iter().filter_entry(is_shown);
    Box::new(entries.flat_map(|entry| match entry {
        Ok(entry) if entry.path().is_file() => marking::unpack(
            &entry.path().to_string_lossy(),
            files::read_file(entry.path()).and_then(|bytes| options.transcode(bytes)),
        ),
        Ok(_) => Vec::new(),
        Err(error) => {
            let source = error.path().unwrap_or(Path::new("")).display().to_string();
            marking::unpack(&source, Err(files::unreadable(error.into())))
        }
    }))
}

pub fn mark(arguments: &Mark, options: &Options) -> Result<Outcome, Refusal> {
    let exercise = options.open_document(&arguments.exercise)?;
    marking::require_key(&exercise)?;
    let draft =
        arguments.output.as_deref().map(|output| files::Draft::new(output, options.force)).transpose()?;
    let submissions = arguments.submissions.iter().flat_map(|argument| gather(argument, options));
    let marked: Vec<_> = submissions
        .map(|submission| marking::mark(&exercise, submission))
        .inspect(|own| drop(print(own, options.json)))
        .collect();
    if marked.is_empty() {
        return Err(
            Problem::new("There is nothing to mark.", "Give a folder that holds the submissions.").into()
        );
    }
    if let Some(mut draft) = draft {
        draft.write(marking::csv(&marked).as_bytes())?;
        draft.keep()?;
    }
    if let Some(folder) = &arguments.pictures {
        std::fs::create_dir_all(folder).map_err(|error| files::unwritable(folder, &error))?;
        for (picture, name) in marked
            .iter()
            .zip(marking::picture_names(&marked))
            .filter_map(|(own, name)| Some((own.picture()?, name)))
        {
            files::save(&folder.join(name), picture.as_bytes(), options.force)?;
        }
    }
    if !options.json {
        let passed = marked.iter().filter(|own| outcome(own) == Outcome::Well).count();
        drop(output::show(&format!("{passed} of {} passed.\n", count(marked.len() as u64, "submission"))));
    }
    Ok(marked.iter().map(outcome).max().unwrap_or(Outcome::Well))
}

fn outcome(own: &Marked) -> Outcome {
    match own.standing() {
        Some(Standing::Met) => Outcome::Well,
        Some(Standing::Missed) => Outcome::Finding,
        Some(_) => Outcome::Undecided,
        None => Outcome::Error,
    }
}

fn print(own: &Marked, json: bool) -> std::io::Result<()> {
    if let (Err(problem), true) = (&own.document, json) {
        return output::json_line(
            &own.source,
            &json!({"result": own.result(), "error": problem.to_string()}),
        );
    } else if json {
        let goals = own.feedback.iter().map(|goal| json!({"goal": goal.goal, "met": goal.standing == netloom_lessons::Standing::Met, "feedback": goal.text, "witness": goal.run}));
        return output::json_line(
            &own.source,
            &json!({"student": own.student(), "result": own.result(), "goals": Vec::from_iter(goals)}),
        );
    }
    let name = if own.student().is_empty() {
        own.source.clone()
    } else {
        format!("{} ({})", own.source, own.student())
    };
    let mut page =
        Page::new(&output::printable(&name), [GOOD, WARN, BAD, BAD][outcome(own) as usize], own.result());
    Some(own.comment())
        .filter(|comment| !comment.is_empty())
        .inspect(|comment| page.line(Style::new(), comment));
    own.run().inspect(|run| page.line(SOFT, &format!("Run: {}", output::arrows(&run.steps))));
    output::show(&page.warnings(&[]))
}
