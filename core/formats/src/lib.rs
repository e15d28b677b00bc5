//! Reading and writing documents: the native format, links, PNML, BPMN, XPDL, text and tables. Also agents' bundles,
//! and event logs.
//!
//! ```
//! let document = netloom_formats::read(b"Ask: start -> asked; Answer: asked -> end", "Question")?;
//! assert!(netloom_formats::bpmn::write(&document)?.text.contains(r#"<task id="Answer""#));
//! # Ok::<(), netloom_model::Problem>(())
//! ```

pub mod archive;
pub mod bpmn;
pub mod bundle;
pub mod encoding;
pub mod flow;
pub mod link;
pub mod native;
mod omissions;
mod original;
pub mod pnml;
pub mod sets;
pub mod table;
pub mod xes;
mod xml;
pub mod xpdl;

use std::borrow::Cow;

use encoding_rs::UTF_8;
use netloom_model::{Document, Problem, limits};

const WHAT_OPENS: &str =
    "Netloom opens .netloom, PNML, BPMN and XPDL files, task tables, nets as text, and its own links.";

/// Text in some format, and whatever that format could not hold.
#[derive(Clone, Debug)]
pub struct Written {
    pub text: String,
    pub warnings: Vec<String>,
}

/// Reads a document in any format, which is told by the content. `name` serves if it has none of its own.
pub fn read(bytes: &[u8], name: &str) -> Result<Document, Problem> {
    check_size(bytes.len() as u64)?;
    let text = decode(bytes).map_err(|problem| binary(bytes).unwrap_or(problem))?;
    match text.trim_start().chars().next() {
        Some('{') => native::read(&text),
        Some('<') => read_xml(&text, name),
        None => Err(Problem::new("The file is empty.", WHAT_OPENS)),
        _ if table::cases::is_list(&text) => Err(Problem::new(
            "This is a list of cases, and holds no workflow.",
            "Schedule a workflow with it: --cases FILE.",
        )),
        _ if is_notation(&text) => Document::from_notation(&text, name),
        _ if let Some(read) = table::tasks::read(&text, name) => read,
        _ if link::is_link(&text) => link::read(&text),
        _ => Err(binary(bytes).unwrap_or_else(|| {
            Problem::new(
                "This is no XML, no Netloom document, no table with a column “task” or “arrival”, and no net as text.",
                WHAT_OPENS,
            )
        })),
    }
}

fn read_xml(text: &str, name: &str) -> Result<Document, Problem> {
    let wrong = |kind: &str| Problem::new(format!("This is {kind}, and not a workflow."), WHAT_OPENS);
    // A web page is seldom well-formed XML.
    let tree = xml::Tree::parse(text).map_err(|problem| {
        if infer::text::is_html(text.as_bytes()) { wrong("a web page") } else { problem }
    })?;
    match tree.root().name() {
        "pnml" | "net" => pnml::read_tree(tree.root(), name),
        "definitions" => bpmn::read(tree.root(), name),
        "Package" => xpdl::read(tree.root(), name),
        "html" => Err(wrong("a web page")),
        "svg" => Err(wrong("an SVG picture")),
        "log" => Err(wrong("an event log")),
        "mxfile" => Err(wrong("a draw.io drawing")),
        other => Err(wrong(&format!("XML that begins with <{other}>"))),
    }
}

/// The first line that says anything has a colon and then an arrow, lists tokens or places, or names a workflow.
fn is_notation(text: &str) -> bool {
    let mut lines = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['#', '=']));
    lines.next().and_then(|line| line.split_once(':')).is_some_and(|(head, rest)| {
        rest.contains(['>', '→'])
            || ["tokens", "places"].iter().any(|word| head.trim().eq_ignore_ascii_case(word))
            || text.contains(" -> ") && head.starts_with('"')
    })
}

fn binary(bytes: &[u8]) -> Option<Problem> {
    let kind = infer::get(bytes).filter(|kind| kind.matcher_type() != infer::MatcherType::Text)?.extension();
    let hint = match kind {
        "xlsx" | "xls" | "ods" => "Save the sheet as CSV, or copy its cells and paste them.",
        "zip" | "gz" | "7z" => "Unpack it first.",
        _ => WHAT_OPENS,
    };
    Some(Problem::new(format!("This is a .{kind} file, whatever its name says."), hint))
}

/// As [`read`], but a case list is [carried](Document::carrying), for a page that has a document to add it to.
pub fn open(bytes: &[u8], name: &str) -> Result<Document, Problem> {
    let list = || {
        decode(bytes)
            .ok()
            .filter(|text| check_size(bytes.len() as u64).is_ok() && table::cases::is_list(text))
    };
    read(bytes, name).or_else(|problem| list().map(|text| Document::carrying(&text)).ok_or(problem))
}

/// Refuses a file by its size, before it is loaded.
pub fn check_size(bytes: u64) -> Result<(), Problem> {
    if bytes > limits::FILE_BYTES as u64 { Err(too_large()) } else { Ok(()) }
}

fn too_large() -> Problem {
    let cause = format!("The document is larger than {} MB, the limit.", limits::FILE_BYTES >> 20);
    Problem::new(cause, "Split it into smaller ones.")
}

/// Decodes by the byte-order mark, else the XML declaration, else as UTF-8.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let (text, encoding, malformed) = xml::declared_encoding(bytes).unwrap_or(UTF_8).decode(bytes);
    match text.split_once(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
        Some((before, _)) => {
            let cause = format!("This is not text in {}.", encoding.name());
            Err(Problem::new(cause, "Save it as UTF-8, or name its encoding. For Excel's plain CSV, that is often --encoding windows-1252.")
                .after_text(before))
        }
        None => Ok(text),
    }
}
