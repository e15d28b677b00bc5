//! What `compile`, `run` and `site` accept.

use std::num::{NonZeroU16, NonZeroUsize};
use std::path::PathBuf;

use clap::Args;
use serde::{Deserialize, Serialize};

#[derive(Args)]
pub struct Casting {
    /// Spread the tasks that have no role over so many new roles
    #[arg(long, value_name = "N")]
    pub roles: Option<NonZeroUsize>,
    /// Give each task that has no activity the one of its name from this repository or document
    #[arg(long, value_name = "FILE")]
    pub repository: Option<String>,
}

#[derive(Args)]
pub struct Compile {
    /// A .netloom, PNML, BPMN or XPDL file, a link, or a bundle to check again
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<String>,
    /// Write the bundle, which is the workflow and a script for each role, to a folder or a .zip file
    #[arg(long, short, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub casting: Casting,
}

#[derive(Args)]
pub struct Run {
    /// A .netloom, PNML, BPMN or XPDL file, a link, or a bundle as a folder or a .zip file
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<String>,
    /// How many cases to run [default: one for each input]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    pub count: Option<u32>,
    /// A case's data as a JSON object, a list of them to take in turn, or @FILE [default: the document's own]
    #[arg(long, value_name = "JSON")]
    pub input: Option<String>,
    /// Run no code, wait for nothing, and draw every choice
    #[arg(long)]
    pub dry: bool,
    /// Decides the choices that no guard does
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub casting: Casting,
    /// How many agents share each role, divided by case
    #[arg(long, value_name = "N", default_value = "1")]
    pub agents: NonZeroU16,
    /// Give a task its trigger whenever it waits, with a person's outputs if it needs any: 'Assess={"justified": true}'
    #[arg(long, value_name = "TASK[=JSON]")]
    pub answer: Vec<String>,
    /// How often to try a failed case again
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub retries: u32,
    /// Stop after so many seconds
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<u32>,
    /// Write the event log to a file
    #[arg(long, value_name = "FILE")]
    pub xes: Option<PathBuf>,
    #[command(flatten)]
    pub grants: Grants,
    /// Run over this NATS server, which needs JetStream
    #[arg(long, value_name = "URL", help_heading = "NATS")]
    pub nats: Option<String>,
    /// The sites that the agents begin at, in turn [default: this command]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',', requires = "nats", help_heading = "NATS")]
    pub sites: Vec<String>,
    #[command(flatten)]
    pub access: Access,
}

#[derive(Args)]
pub struct Site {
    /// The name by which runs and data sets know this site
    pub name: String,
    /// A data set that it holds: a JSON file, or this site's own from a document or bundle
    #[arg(long, value_name = "NAME=FILE | FILE")]
    pub data: Vec<String>,
    /// Run the scripts of this bundle or document. One that is given with --data is approved too
    #[arg(long, value_name = "FILE")]
    pub approve: Vec<String>,
    /// Run any script that reaches the NATS server, and so let it read this site's data sets
    #[arg(long, conflicts_with = "approve")]
    pub approve_all: bool,
    #[command(flatten)]
    pub grants: Grants,
    /// The NATS server, which needs JetStream
    #[arg(long, value_name = "URL", help_heading = "NATS")]
    pub nats: String,
    #[command(flatten)]
    pub access: Access,
}

#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[command(next_help_heading = "What scripts may do (nothing by default)")]
pub struct Grants {
    /// Send HTTP requests to this host
    #[arg(long, value_name = "HOST[:PORT]")]
    pub allow_host: Vec<String>,
    /// Read files within this folder
    #[arg(long, value_name = "DIR")]
    pub allow_read: Vec<PathBuf>,
    /// Write files within this folder
    #[arg(long, value_name = "DIR")]
    pub allow_write: Vec<PathBuf>,
    /// Start this program, with any arguments
    #[arg(long, value_name = "PROGRAM")]
    pub allow_command: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "NATS")]
pub struct Access {
    /// A credentials file. A user and password, or a token, go in the URL
    #[arg(long, value_name = "FILE", env = "NATS_CREDS")]
    pub creds: Option<PathBuf>,
    /// Insist on TLS, and trust this authority
    #[arg(long, value_name = "FILE", env = "NATS_CA")]
    pub tls_ca: Option<PathBuf>,
    /// A client certificate
    #[arg(long, value_name = "FILE", env = "NATS_CERT", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// Its private key
    #[arg(long, value_name = "FILE", env = "NATS_KEY", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
}
