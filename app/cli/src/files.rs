//! Reading inputs and writing outputs.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use netloom_model::{Document, Problem, limits, list, list_up_to};
use netloom_protocol::{Export, Format, Topic};
use tempfile::NamedTempFile;

use crate::arguments::Options;

pub fn is_link(argument: &str) -> bool {
    netloom_engine::is_link(argument) && !Path::new(argument).exists()
}

pub fn unreadable(error: io::Error) -> Problem {
    Problem::new(
        format!("The file cannot be read: {}.", error.kind()),
        "Give the path of a file that you may read.",
    )
}

pub fn read_file(path: &Path) -> Result<Vec<u8>, Problem> {
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    netloom_engine::check_size(size)?;
    read_all(file, size)
}

fn read_all(source: impl Read, expected: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    // One byte past the limit is enough to refuse a stream.
    source.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    netloom_engine::check_size(bytes.len() as u64).map(|()| bytes)
}

/// The bytes of a file, a link or standard input, and a name for what they hold.
fn read(argument: &str) -> Result<(Vec<u8>, String), Problem> {
    let path = Path::new(argument);
    Ok(match argument {
        _ if is_link(argument) => (argument.into(), String::new()),
        "-" => (read_all(io::stdin(), 0)?, String::new()),
        _ => (read_file(path)?, path.file_stem().unwrap_or_default().to_string_lossy().into()),
    })
}

impl Options {
    /// Converts `bytes` from `--encoding`, if that applies to them.
    pub fn transcode(&self, bytes: Vec<u8>) -> Result<Vec<u8>, Problem> {
        match self.encoding {
            Some(encoding) => netloom_formats::encoding::transcode(bytes, encoding),
            None => Ok(bytes),
        }
    }

    pub fn read_bytes(&self, argument: &str) -> Result<(Vec<u8>, String), Problem> {
        let (bytes, name) = read(argument)?;
        Ok((self.transcode(bytes)?, name))
    }

    pub fn read_text(&self, argument: &str) -> Result<String, Problem> {
        let text = self
            .read_bytes(argument)
            .and_then(|(bytes, _)| Ok(netloom_formats::decode(&bytes)?.into_owned()));
        text.map_err(|problem| problem.within(&netloom_model::quoted(argument)))
    }

    /// An argument's own text or, after an @, a file's.
    pub fn read_text_argument(&self, argument: &str) -> Result<String, Problem> {
        argument.strip_prefix('@').map_or(Ok(argument.into()), |file| self.read_text(file))
    }

    pub fn open_document(&self, argument: &str) -> Result<Document, Problem> {
        let (bytes, name) = self.read_bytes(argument)?;
        netloom_engine::read(&bytes, &name)
    }
}

/// Those of a folder's files whose names are wanted.
pub fn read_folder(folder: &Path, wanted: fn(&str) -> bool) -> Result<Vec<(String, Vec<u8>)>, Problem> {
    let names = std::fs::read_dir(folder)
        .map_err(unreadable)?
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    names
        .filter(|name| wanted(name))
        .map(|name| read_file(&folder.join(&name)).map(|bytes| (name, bytes)))
        .collect()
}

pub fn format_of(output: &Path) -> Result<Format, Problem> {
    let (name, endings) = (
        output.to_string_lossy().to_lowercase(),
        Format::ALL.map(|format| format!(".{}", format.extension())),
    );
    let found = endings.iter().position(|ending| name.ends_with(ending));
    found
        .map(|index| Format::ALL[index])
        .ok_or_else(|| unknown_format(output, &list_up_to(endings.len(), &endings)))
}

/// A `.tex` file gets the picture where the topic is one, and otherwise the table.
pub fn export_of(output: &Path, topic: Topic) -> Result<Export, Problem> {
    let tex = if matches!(topic, Topic::Reachability | Topic::Coverability | Topic::Reductions) {
        Export::Tikz
    } else {
        Export::Latex
    };
    let fits = |export: &Export| {
        output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(export.extension()))
    };
    [Export::Csv, Export::Svg, tex]
        .into_iter()
        .find(fits)
        .ok_or_else(|| unknown_format(output, ".csv, .svg and .tex"))
}

/// Which of these extensions a name has.
pub fn kind_of(output: &Path, extensions: &[&str]) -> Result<usize, Problem> {
    let own = output.extension().unwrap_or_default();
    let known = || list(extensions.iter().map(|extension| format!(".{extension}")));
    extensions
        .iter()
        .position(|extension| own.eq_ignore_ascii_case(extension))
        .ok_or_else(|| unknown_format(output, &known()))
}

fn unknown_format(output: &Path, known: &str) -> Problem {
    Problem::new(
        format!("The name “{}” does not say which format to write.", output.display()),
        format!("Netloom writes {known}."),
    )
}

pub fn unwritable(output: &Path, error: &io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Problem::new(format!("“{}” exists already.", output.display()), "Add --force to replace it.")
        }
        io::ErrorKind::NotFound => {
            Problem::new(format!("The folder of “{}” does not exist.", output.display()), "Create it first.")
        }
        kind => {
            Problem::new(format!("“{}” cannot be written: {kind}.", output.display()), "Check its folder.")
        }
    }
}

/// A file that appears whole once it is kept, and otherwise not at all.
pub struct Draft<'a> {
    output: &'a Path,
    replace: bool,
    file: BufWriter<NamedTempFile>,
}

impl<'a> Draft<'a> {
    pub fn new(output: &'a Path, replace: bool) -> Result<Self, Problem> {
        let folder =
            output.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let file = match output.exists() && !replace {
            true => Err(io::ErrorKind::AlreadyExists.into()),

            false => tempfile::Builder::new().make_in(folder, |path| File::create_new(path)),
        };
        Ok(Self { output, replace, file: BufWriter::new(file.map_err(|error| unwritable(output, &error))?) })
    }

    /// Begins a file whose name must have one of these extensions, before the work that it is to hold.
    pub fn of_kind(
        output: Option<&'a Path>,
        extensions: &[&str],
        replace: bool,
    ) -> Result<Option<(usize, Self)>, Problem> {
        output.map(|output| Ok((kind_of(output, extensions)?, Self::new(output, replace)?))).transpose()
    }

    pub fn finish(mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.write(bytes)?;
        self.keep()
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        self.file.write_all(bytes).map_err(|error| unwritable(self.output, &error))
    }

    pub fn keep(self) -> Result<(), Problem> {
        let kept = self.file.into_inner().map_err(io::IntoInnerError::into_error).and_then(|file| {
            if self.replace { file.persist(self.output) } else { file.persist_noclobber(self.output) }
                .map_err(|failure| failure.error)
        });
        kept.map(drop).map_err(|error| unwritable(self.output, &error))
    }
}

pub fn save(output: &Path, bytes: &[u8], replace: bool) -> Result<(), Problem> {
    Draft::new(output, replace)?.finish(bytes)
}
