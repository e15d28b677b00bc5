//! The commands that schedule and simulate.

pub mod arguments;
mod live;
mod schedule;
mod simulate;

use std::rc::Rc;

use netloom_formats::table::cases;
use netloom_model::{Document, quoted};
use netloom_schedule::Process;
pub use schedule::schedule;
pub use simulate::simulate;

use crate::Refusal;
use crate::arguments::Options;

/// The document as the arguments change it, if its workflow is sound, with the warnings that bear on any result.
fn open(
    file: &str,
    subject: &arguments::Subject,
    options: &Options,
) -> Result<(Document, Rc<Process>, Vec<String>), Refusal> {
    let mut document = options.sound(
        options.open_document(file)?,
        "Only a sound workflow is scheduled, so that every case can end.",
    )?;
    document.deadline = subject.deadline.or(document.deadline);
    let mut warnings = Vec::new();
    if let Some(list) = &subject.cases {
        let read = cases::read(&options.read_text(list)?, &mut document);
        warnings.extend(read.map_err(|problem| problem.within(&quoted(list)))?);
    }
    let process = match subject.repeats {
        Some(repeats) => Process::with_repeats(&mut document, repeats)?,
        None => Process::new(&document)?,
    };
    warnings.extend(document.list_warnings(&process.flat));
    Ok((document, Rc::new(process), warnings))
}
