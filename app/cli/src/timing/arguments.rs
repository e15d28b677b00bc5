//! What `schedule` and `simulate` accept.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use netloom_model::{Amount, Arrivals, Lengths, Policy};

#[derive(Args)]
pub struct Subject {
    /// A .netloom, PNML, BPMN or XPDL file, a net as text, a task table, a link, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<String>,
    /// A CSV list of cases, in place of the file's own
    #[arg(long, value_name = "FILE")]
    pub cases: Option<String>,
    /// How long after its arrival a case is due, unless it says otherwise
    #[arg(long, value_parser = amount, value_name = "TIME")]
    pub deadline: Option<Amount>,
    /// For each loop that states no repeats, how often it can go round
    #[arg(long, value_name = "N")]
    pub repeats: Option<u32>,
}

#[derive(Args)]
pub struct Schedule {
    #[command(flatten)]
    pub subject: Subject,
    /// Who is served first [default: the file's, or player]
    #[arg(long, value_parser = named(&Policy::ALL))]
    pub policy: Option<Policy>,
    /// How long the planner may search
    #[arg(long, default_value = "1", value_parser = amount)]
    pub seconds: Amount,
    /// How long activities take [default: the file's, or shortest]
    #[arg(long, value_parser = named(&Lengths::ALL), ignore_case = true)]
    pub durations: Option<Lengths>,
    /// For random durations [default: the file's, or 1]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Write the schedule as a table (.csv) or a chart (.svg)
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Give the chart a row for each case, and not for each resource
    #[arg(long, requires = "output")]
    pub by_case: bool,
    /// Read events as JSON lines, and answer each with what to start
    #[arg(long, conflicts_with_all = ["cases", "output", "durations", "seconds"])]
    pub live: bool,
}

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    pub subject: Subject,
    /// Cases in each replication [default: the file's, or 10000 and more if queues need it]
    #[arg(long, conflicts_with = "cases")]
    pub count: Option<NonZeroU32>,
    /// The mean time between arrivals. Several, such as 40,50,60, are compared
    #[arg(long, value_parser = amount, value_delimiter = ',', conflicts_with = "cases")]
    pub gap: Vec<Amount>,
    /// Who is served first. Several are compared [default: first-come]
    #[arg(long, value_parser = named(Policy::REAL_TIME), value_delimiter = ',')]
    pub policy: Vec<Policy>,
    /// Units or people, such as Employee=2. Several, such as Employee=1,2,3, are compared
    #[arg(long, value_parser = staff, value_name = "NAME=N")]
    pub staff: Vec<(String, Vec<u32>)>,
    /// [default: poisson, or listed with --cases]
    #[arg(long, value_parser = named(&Arrivals::ALL))]
    pub arrivals: Option<Arrivals>,
    /// Cases that come first and are not counted [default: the file's, or as many as queues need to fill]
    #[arg(long, value_name = "N")]
    pub warm_up: Option<u32>,
    /// Independent runs, each with a warm-up of its own
    #[arg(long, value_name = "N")]
    pub replications: Option<NonZeroU32>,
    /// [default: the file's, or 1]
    #[arg(long)]
    pub seed: Option<u64>,
    /// For guards: a case's data, or a list to draw from. @FILE reads a file
    #[arg(long, value_name = "JSON")]
    pub input: Option<String>,
    /// Find the least staff that keeps this share of cases on time, such as 95%, in the file's first scenario
    #[arg(long, value_parser = share, value_name = "SHARE", conflicts_with_all = ["staff", "log"])]
    pub on_time: Option<Amount>,
    /// Write the results as CSV
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write the first scenario's first replication as an event log (.xes, .csv)
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

fn named<T: Copy + Default + Send + Sync>(
    all: &'static [(T, &'static str)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|entry| entry.1)).map(|name| {
        all.iter().find(|entry| entry.1.eq_ignore_ascii_case(&name)).map(|entry| entry.0).unwrap_or_default()
    })
}

fn amount(text: &str) -> Result<Amount, &'static str> {
    Amount::parse(text).ok_or("give a number from 0 to a billion, such as 7.5")
}

fn share(text: &str) -> Result<Amount, &'static str> {
    Amount::parse_share(text).ok().flatten().ok_or("give a share such as 95% or 0.95")
}

fn staff(text: &str) -> Result<(String, Vec<u32>), &'static str> {
    let read = |(name, units): (&str, &str)| {
        Some((
            name.trim().into(),
            units.split(',').map(|units| units.trim().parse().ok()).collect::<Option<_>>()?,
        ))
    };
    text.rsplit_once('=').and_then(read).ok_or("write it like Employee=2")
}
