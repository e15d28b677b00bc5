//! A bundle: a workflow and its agents' scripts, as the files of a folder or of a zip archive.

use netloom_model::{Document, Problem};

use crate::{archive, native};

pub const WORKFLOW: &str = "workflow.netloom";

pub struct Bundle {
    pub document: Document,
    /// In the order of their files' names.
    pub scripts: Vec<String>,
}

/// Whether a file of this name is part of a bundle. Hidden ones, such as a Mac adds to archives, are not.
pub fn belongs(name: &str) -> bool {
    name == WORKFLOW || (name.ends_with(".rhai") && !name.starts_with('.'))
}

/// Each file with its name.
pub fn files(document: &Document, scripts: Vec<(String, &str)>) -> Vec<(String, String)> {
    let scripts = scripts.into_iter().map(|(name, source)| (name, source.into()));
    [(WORKFLOW.into(), native::write(document))].into_iter().chain(scripts).collect()
}

pub fn from_files(mut files: Vec<(String, Vec<u8>)>) -> Result<Bundle, Problem> {
    files.sort();
    let (documents, scripts): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.0 == WORKFLOW);
    let ([document], [_, ..]) = (&documents[..], &scripts[..]) else {
        return Err(Problem::new(
            format!("This is no bundle, which holds one {WORKFLOW} and a .rhai script for each role."),
            "Compile a workflow to get one.",
        ));
    };
    let scripts =
        scripts.iter().map(|file| Ok(crate::decode(&file.1)?.into_owned())).collect::<Result<_, _>>()?;
    Ok(Bundle { document: crate::read(&document.1, "")?, scripts })
}

/// The files may lie in a folder within the archive.
pub fn unzip(bytes: &[u8]) -> Result<Bundle, Problem> {
    let file = |(path, content): archive::Entry| {
        Ok((path.rsplit(['/', '\\']).next().unwrap_or_default().into(), content?))
    };
    from_files(archive::unzip(bytes, belongs)?.into_iter().map(file).collect::<Result<_, Problem>>()?)
}
