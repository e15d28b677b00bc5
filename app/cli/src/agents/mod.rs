//! The commands that compile a workflow to agents, run them, and host them at a site.

pub mod arguments;
mod cancellation;
mod compile;
mod nats;
mod powers;
mod run;
mod transcript;

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

pub use compile::compile;
pub use nats::serve;
use netloom_agents::Deployment;
use netloom_formats::bundle::{self, Bundle};
use netloom_model::Problem;

pub use run::run;

use crate::arguments::Options;
use crate::{Refusal, files};

/// A bundle as it is, or a document as a bundle without scripts.
fn open(file: &str, options: &Options) -> Result<Bundle, Problem> {
    if Path::new(file).is_dir() {
        return bundle::from_files(files::read_folder(Path::new(file), bundle::belongs)?);
    }
    let (bytes, name) = options.read_bytes(file)?;
    if netloom_formats::archive::is_zip(&bytes) {
        return bundle::unzip(&bytes);
    }
    Ok(Bundle { document: netloom_engine::read(&bytes, &name)?, scripts: Vec::new() })
}

/// Loads a bundle's agents or compiles a document's, if the workflow is sound.
fn deploy(file: &str, casting: &arguments::Casting, options: &Options) -> Result<Deployment, Refusal> {
    let Bundle { mut document, scripts } = open(file, options)?;
    if let Some(repository) = &casting.repository {
        let named = |problem: Problem| problem.within(&netloom_model::quoted(repository));
        netloom_repository::assign_by_name(
            &mut document,
            &options.open_document(repository).map_err(named)?,
        )?;
    }
    let document = options.sound(document, "Agents are made only from a sound workflow.")?;
    Ok(if scripts.is_empty() {
        Deployment::compile(document, casting.roles.map(Into::into))?
    } else {
        Deployment::load(document, scripts)?
    })
}

fn milliseconds() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
}
