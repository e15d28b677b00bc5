//! The `netloom` command: the engine behind a command line.

mod agents;
mod arguments;
mod files;
mod mark;
mod output;
mod reports;
mod timing;

use std::alloc::System;
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use cap::Cap;
use clap::{CommandFactory, Parser};
use indicatif::ProgressBar;
use netloom_engine::Job;
use netloom_model::{Document, Problem, count};
use netloom_protocol::{Analysis, Check, Question, Report, Request, Topic, Verdict};
use netloom_script::HostMeters;

use arguments::{Arguments, Command, Options};

/// Over several files, the greatest of these is the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Well,
    Undecided,
    Finding,
    Error,
}

/// Why a command that needs a sound workflow has no result.
enum Refusal {
    Problem(Problem),
    NotSound(Box<Check>),
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

/// Dropping a script's value recurses once for each level of it, and the limit on items allows many.
const STACK_BYTES: usize = 256 << 20;

/// Counts allocated bytes, for the limit on a script's memory.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);
static START_TIME: LazyLock<Instant> = LazyLock::new(Instant::now);

fn main() -> ExitCode {
    netloom_script::install_host_meters(HostMeters {
        read_clock: || START_TIME.elapsed(),
        read_allocated_bytes: || ALLOCATOR.allocated(),
    });
    let work = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| perform(Arguments::parse()));
    work.ok().and_then(|work| work.join().ok()).unwrap_or(ExitCode::from(2))
}

fn perform(Arguments { command, options }: Arguments) -> ExitCode {
    if let Command::Completions { shell } = command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "netloom", &mut script);
        drop(output::show(&String::from_utf8_lossy(&script)));
    }
    let mut worst = Outcome::Well;
    for file in command.files() {
        let done = match &command {
            Command::Compile(arguments) => Some(agents::compile(file, arguments, &options)),
            Command::Run(arguments) => Some(agents::run(file, arguments, &options)),
            Command::Schedule(arguments) => Some(timing::schedule(file, arguments, &options)),
            Command::Simulate(arguments) => Some(timing::simulate(file, arguments, &options)),
            Command::Mark(arguments) => Some(mark::mark(arguments, &options)),
            Command::Site(arguments) => {
                agents::serve(arguments, &options).err().map(|problem| Err(problem.into()))
            }
            _ => None,
        };
        let result = match done {
            None => handle(file, &command, &options),
            Some(Ok(outcome)) => {
                worst = worst.max(outcome);
                continue;
            }
            Some(Err(Refusal::Problem(problem))) => Err(problem),
            Some(Err(Refusal::NotSound(check))) => {
                Ok(vec![Report::Check(check), Report::Repairs(Vec::new())])
            }
        };
        worst = worst.max(outcome(&result));
        // A reader that has seen enough, such as `head`, closes the pipe.
        if reports::print(file, &result, &command, options.json).is_err() {
            break;
        }
    }
    ExitCode::from(match worst {
        Outcome::Well => 0,
        Outcome::Finding => 1,
        Outcome::Error => 2,
        Outcome::Undecided => 3,
    })
}

impl Options {
    /// Applies the options to a document, and returns the workflow that is meant.
    fn prepare(&self, document: &mut Document) -> Result<usize, Problem> {
        if self.as_drawn {
            document.accept_as_drawn();
        }
        self.process.as_deref().map_or(Ok(0), |name| document.workflow_called(name))
    }

    /// The document with the workflow that is meant as its main one, if that is sound.
    fn sound(&self, mut document: Document, why: &str) -> Result<Document, Refusal> {
        let workflow = self.prepare(&mut document)?;
        let document = document.with_main(workflow);
        match self.ask(document.clone(), 0, Question::Check)? {
            Report::Check(mut check) if check.verdict != Verdict::Sound => {
                check.warnings.push(why.into());
                Err(Refusal::NotSound(check))
            }
            _ => Ok(document),
        }
    }

    fn ask(&self, document: Document, workflow: usize, question: Question) -> Result<Report, Problem> {
        finish(Job::start(document, &Request { question, workflow, megabytes: self.memory })?)
    }
}

/// The report on one file, and after a check the one on its repairs.
fn handle(file: &str, command: &Command, options: &Options) -> Result<Vec<Report>, Problem> {
    let mut document = options.open_document(file)?;
    let workflow = options.prepare(&mut document)?;
    let ask = |document, question| options.ask(document, workflow, question);
    let omitted: Vec<_> = document.omissions.iter().map(|omission| omission.text.clone()).collect();
    let (question, output) = match command {
        Command::Info(_) => (Question::Info, None),
        Command::Check { repairs, .. } if *repairs || !options.json => {
            let report = ask(document.clone(), Question::Check)?;
            let unsound = matches!(&report, Report::Check(check) if check.verdict == Verdict::Unsound);
            let repairs =
                if unsound { ask(document, Question::Repairs)? } else { Report::Repairs(Vec::new()) };
            return Ok(vec![report, repairs]);
        }
        Command::Check { .. } => (Question::Check, None),
        Command::Compile(_)
        | Command::Run(_)
        | Command::Site(_)
        | Command::Mark(_)
        | Command::Completions { .. }
        | Command::Schedule(_)
        | Command::Simulate(_) => {
            unreachable!("those ask the engine no question")
        }
        Command::States(_) => (Question::States, None),
        Command::Link { base, exclude_private, .. } => {
            (Question::Link { base: base.clone(), include_private: !exclude_private }, None)
        }
        &Command::Convert { ref output, include_private, .. } => {
            (Question::Export { format: files::format_of(output)?, include_private }, Some(output))
        }
        Command::Analyse { topic, page, marking, output, .. } => {
            let topic = topic.unwrap_or(if marking.is_some() { Topic::Marking } else { Topic::Behaviour });
            let export = output.as_deref().map(|output| files::export_of(output, topic)).transpose()?;
            let analysis = Analysis {
                topic,
                page: page.get() - 1,
                marking: marking.clone().unwrap_or_default(),
                played: Vec::new(),
                export,
            };
            (Question::Analyse(analysis), output.as_ref())
        }
    };
    let mut report = ask(document, question)?;
    if let Report::Text(written) = &mut report {
        written.warnings.splice(..0, omitted);
        output.map_or(Ok(()), |output| files::save(output, written.text.as_bytes(), options.force))?;
    }
    Ok(vec![report])
}

/// Runs a job to its end, with progress on a terminal once it has taken a while.
fn finish(mut job: Job) -> Result<Report, Problem> {
    const SLICE: u64 = 4_000_000;
    let (started, mut bar) = (Instant::now(), None);
    loop {
        if let Some(report) = job.advance(SLICE) {
            bar.iter().for_each(ProgressBar::finish_and_clear);
            return report;
        }
        if started.elapsed() > Duration::from_millis(400) {
            bar.get_or_insert_with(ProgressBar::new_spinner).set_message(match job.progress() {
                0 => "Working".into(),
                markings => format!("{} so far", count(markings, "marking")),
            });
        }
    }
}

fn outcome(result: &Result<Vec<Report>, Problem>) -> Outcome {
    match result.as_ref().map(|reports| &reports[0]) {
        Ok(Report::Sheet(sheet)) if sheet.undecided => Outcome::Undecided,
        Err(_) => Outcome::Error,
        Ok(Report::Check(check)) => match check.verdict {
            Verdict::Sound => Outcome::Well,
            Verdict::Undecided => Outcome::Undecided,
            Verdict::Unsound | Verdict::NotAWorkflowNet => Outcome::Finding,
        },
        Ok(Report::States(states)) => match states.bounded {
            Some(true) => Outcome::Well,
            Some(false) => Outcome::Finding,
            None => Outcome::Undecided,
        },
        Ok(_) => Outcome::Well,
    }
}
