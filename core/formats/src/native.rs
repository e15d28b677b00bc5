//! The native format: versioned JSON, written one element to a line so that it reads well in a diff.

use std::io::{self, Write};

use netloom_model::{Document, FORMAT_VERSION, Location, Problem};
use serde::{Deserialize, Serialize};
use serde_json::ser::{Formatter, Serializer};

/// All that a release may assume about a document from another one.
#[derive(Deserialize)]
struct Header {
    netloom: Option<u32>,
}

pub fn read(text: &str) -> Result<Document, Problem> {
    let parsed = serde_json::from_str::<Document>(text);
    let version = match &parsed {
        Ok(document) => Some(document.version),
        Err(error) => serde_json::from_str::<Header>(text).map_err(|_| damaged(error))?.netloom,
    };
    match version {
        Some(1..=FORMAT_VERSION) => {}
        Some(newer) if newer > FORMAT_VERSION => return Err(too_new(newer, FORMAT_VERSION)),
        _ => {
            return Err(Problem::new(
                "This JSON is not a Netloom document.",
                format!("One begins with “\"netloom\": {FORMAT_VERSION}”."),
            ));
        }
    }
    // Each version so far has only added fields.
    let document = Document { version: FORMAT_VERSION, ..parsed.map_err(|error| damaged(&error))? };
    document.validate()?;
    Ok(document)
}

pub(crate) fn too_new(found: u32, known: u32) -> Problem {
    let cause = format!(
        "This comes from a newer Netloom: its format is version {found}, and this one reads {known}."
    );
    Problem::new(cause, "Reload the page, or update the command.")
}

fn damaged(error: &serde_json::Error) -> Problem {
    let message = error.to_string();
    let reason = message.rsplit_once(" at line ").map_or(&*message, |(reason, _)| reason);
    let problem = if error.is_eof() {
        Problem::new("The document is cut off.", "Get the whole file again.")
    } else {
        Problem::new(format!("The document is damaged: {reason}."), "Mend it there, or open an earlier copy.")
    };
    Problem {
        location: Some(Location::Text { line: error.line(), column: error.column().max(1) }),
        ..problem
    }
}

pub fn write(document: &Document) -> String {
    let mut bytes = Vec::new();
    document
        .serialize(&mut Serializer::with_formatter(&mut bytes, Lines::default()))
        .expect("a document is plain data");
    bytes.push(b'\n');
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Breaks lines down to the lists of a workflow, and no deeper.
#[derive(Default)]
struct Lines {
    depth: usize,
}

impl Lines {
    fn breaks(&self) -> bool {
        self.depth <= 4
    }

    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        out.write_all(bracket)
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        let breaks = self.breaks();
        self.depth -= 1;
        if breaks {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }

    fn item<W: ?Sized + Write>(&self, out: &mut W, first: bool) -> io::Result<()> {
        if !first {
            out.write_all(if self.breaks() { b"," } else { b", " })?;
        }
        if self.breaks() { self.new_line(out) } else { Ok(()) }
    }

    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        out.write_all(&b"\n        "[..=2 * self.depth])
    }
}

impl Formatter for Lines {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.item(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
