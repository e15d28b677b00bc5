//! Reports for people, and JSON lines for programs.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use netloom_protocol::Witness;
use serde::Serialize;

use crate::files;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub const SOFT: Style = Style::new().dimmed();
/// A run longer than this is shown by its two ends.
const MOST_STEPS: usize = 40;

/// What to call a file in a report for people.
pub fn name(file: &str) -> String {
    printable(if files::is_link(file) { "link" } else { file })
}

pub fn show(page: &str) -> io::Result<()> {
    anstream::stdout().write_all(page.as_bytes())
}

pub fn json_line(file: &str, report: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a, T> {
        file: &'a str,
        #[serde(flatten)]
        report: T,
    }
    writeln!(io::stdout(), "{}", serde_json::to_string(&Line { file, report })?)
}

/// Keeps a name from a file from steering the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A heading, and indented lines below it.
pub struct Page(pub String);

impl Page {
    pub fn new(name: &str, style: Style, status: &str) -> Self {
        Self(format!("{name}: {style}{}{style:#}\n", printable(status)))
    }

    pub fn line(&mut self, style: Style, text: &str) {
        self.0 += &format!("  {style}{}{style:#}\n", printable(text));
    }

    pub fn warnings(mut self, warnings: &[String]) -> String {
        warnings
            .iter()
            .for_each(|warning| self.0 += &format!("  {WARN}note:{WARN:#} {}\n", printable(warning)));
        self.0
    }

    pub fn witness(&mut self, witness: &Witness) {
        let (run, repeat) = witness.steps.split_at(witness.run.len());
        let again = if repeat.is_empty() {
            String::new()
        } else {
            format!(", then again and again: {}", arrows(repeat))
        };
        self.line(Style::new(), &format!("{}: {}{again}", witness.title(), arrows(run)));
    }
}

pub fn arrows(steps: &[String]) -> String {
    match steps.len() {
        0 => "from the start".into(),
        length if length <= MOST_STEPS => steps.join(" › "),
        length => format!(
            "{} › … {} more … › {}",
            arrows(&steps[..MOST_STEPS / 2]),
            length - MOST_STEPS,
            arrows(&steps[length - MOST_STEPS / 2..])
        ),
    }
}
