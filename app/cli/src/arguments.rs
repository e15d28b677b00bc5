//! What the command accepts.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use netloom_formats::encoding::Encoding;
use netloom_model::limits;
use netloom_protocol::Topic;

use crate::agents::arguments as agents;
use crate::timing::arguments as timing;

#[derive(Parser)]
#[command(version, about, after_help = "Exit status: 0 all well, 1 a finding, 2 an error, 3 undecided.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
#[command(next_help_heading = "For every command")]
pub struct Options {
    /// Print one JSON object a line, one for each file
    #[arg(long, global = true)]
    pub json: bool,
    /// Use this workflow of the file in place of its main one
    #[arg(long, global = true, value_name = "NAME")]
    pub process: Option<String>,
    /// The memory that a search may use before it answers "undecided"
    #[arg(long, global = true, value_name = "MB", default_value_t = limits::COMMAND_MEGABYTES, value_parser = megabytes)]
    pub memory: u32,
    /// Judge the net as it was read, even if the file held behaviour that could not be kept
    #[arg(long, global = true)]
    pub as_drawn: bool,
    /// The encoding of input files that are not UTF-8, such as windows-1252
    #[arg(long, global = true, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Replace an output file that exists
    #[arg(long, short, global = true)]
    pub force: bool,
}

#[derive(Args)]
pub struct Files {
    /// A .netloom, PNML, BPMN or XPDL file, a net as text, a task table, a link, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Say what a file holds
    Info(Files),
    /// Decide whether a workflow is sound, explain why not, and suggest repairs
    Check {
        #[command(flatten)]
        files: Files,
        /// Look for repairs with --json too
        #[arg(long)]
        repairs: bool,
    },
    /// Work out a net's behaviour, graphs, invariants, siphons, classes or reductions
    #[command(alias = "analyze")]
    Analyse {
        #[command(flatten)]
        files: Files,
        /// [default: behaviour]
        #[arg(long, short, value_parser = topics())]
        topic: Option<Topic>,
        /// Ask whether this marking can be reached or covered, such as "p1 + 2 p3"
        #[arg(long)]
        marking: Option<String>,
        /// Which page of a long list, or which step of a reduction
        #[arg(long, default_value = "1")]
        page: NonZeroUsize,
        /// Write the table (.csv, .tex) or the graph (.svg, .tex) to a file
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Count the markings reachable from the file's own
    States(Files),
    /// Write a file as .netloom, .pnml, .bpmn, .xpdl, .txt, .dot, .sets.tex, .svg or .tex
    Convert {
        /// A .netloom, PNML, BPMN or XPDL file, a net as text, a task table, a link, or - for standard input
        input: String,
        /// Its extension chooses the format
        output: PathBuf,
        /// In PNML, BPMN or XPDL, keep cases, data, parameter values, saved runs and the exercise
        #[arg(long)]
        include_private: bool,
    },
    /// Print a link that holds the whole document
    Link {
        #[command(flatten)]
        files: Files,
        /// The address of the studio that the link opens
        #[arg(long, value_name = "URL", env = "NETLOOM_BASE", default_value = "http://127.0.0.1:8080/")]
        base: String,
        /// Leave out cases, data, parameter values, saved runs and the exercise
        #[arg(long)]
        exclude_private: bool,
    },
    /// Turn a sound workflow into one agent for each role, and check that they follow it
    Compile(agents::Compile),
    /// Run cases through a workflow's agents, here or on several machines
    Run(Box<agents::Run>),
    /// Host agents on this machine, for runs over NATS
    Site(agents::Site),
    /// Schedule cases against their deadlines, with shared resources
    Schedule(timing::Schedule),
    /// Simulate a stream of cases, and measure flow times, queues and load
    Simulate(timing::Simulate),
    /// Mark what students have handed in for an exercise
    Mark(crate::mark::Mark),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn megabytes(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .ok()
        .filter(|&megabytes| megabytes > 0)
        .ok_or("give a whole number of megabytes, such as 2000")
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("give an encoding such as windows-1252 or shift_jis")
}

fn topics() -> impl TypedValueParser<Value = Topic> {
    let names =
        PossibleValuesParser::new(Topic::ALL.map(|(_, name, title)| PossibleValue::new(name).help(title)));
    names.map(|name| {
        Topic::ALL.into_iter().find(|entry| entry.1 == name).map(|entry| entry.0).unwrap_or_default()
    })
}

impl Command {
    /// The file that it writes, if it writes one.
    pub fn output(&self) -> Option<&Path> {
        match self {
            Self::Convert { output, .. } => Some(output),
            Self::Analyse { output, .. } => output.as_deref(),
            _ => None,
        }
    }
    pub fn files(&self) -> &[String] {
        match self {
            Self::Info(files)
            | Self::Check { files, .. }
            | Self::Analyse { files, .. }
            | Self::States(files)
            | Self::Link { files, .. } => &files.files,
            Self::Convert { input, .. } => std::slice::from_ref(input),
            Self::Compile(compile) => &compile.files,
            Self::Run(run) => &run.files,
            Self::Schedule(schedule) => &schedule.subject.files,
            Self::Simulate(simulate) => &simulate.subject.files,
            Self::Completions { .. } => &[],
            Self::Mark(mark) => std::slice::from_ref(&mark.exercise),
            Self::Site(site) => std::slice::from_ref(&site.name),
        }
    }
}
