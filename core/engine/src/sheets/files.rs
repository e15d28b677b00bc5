//! A sheet's table as CSV or LaTeX, and its picture as SVG, TikZ or markup for the page.

use netloom_diagram::{Figure, Ink, Part, Scene, Shape, Theme, svg, tikz};
use netloom_model::{Node, Problem, count};
use netloom_protocol::{Export, Finding, Text, Topic};

use super::{Draft, MAX_EXPORTED_ROWS};
use crate::describe::Subject;

/// Fails rather than write part of a table.
pub fn write(subject: &Subject, draft: Draft, topic: Topic, export: Export) -> Result<Text, Problem> {
    let has_too_many =
        draft.sheet.more && !draft.sheet.table.is_empty() && matches!(export, Export::Csv | Export::Latex);
    let too_many = has_too_many
        .then(|| format!("There are more than {}, the limit.", count(MAX_EXPORTED_ROWS as u64, "row")));
    if let Some(cause) = draft.truncation.clone().or(too_many) {
        return Err(Problem::new(cause, "Export those of a subprocess, or of a smaller net."));
    }
    let (table, scene) = (
        Some(&draft.sheet.table).filter(|table| !table.is_empty()),
        draft.scene.as_ref().map(|scene| &scene.0),
    );
    let text = match export {
        Export::Csv => table.map(|table| netloom_formats::table::write(table)),
        Export::Latex => table.map(|table| latex(table)),
        Export::Svg => scene.map(|scene| svg::file(scene, topic.title(), Theme::Light)),
        Export::Tikz => scene.map(|scene| tikz::file(scene, Theme::Light)),
    };
    let (wanted, other) =
        if matches!(export, Export::Csv | Export::Latex) { ("table", "svg") } else { ("picture", "csv") };
    let text = text.ok_or_else(|| {
        Problem::new(
            format!("“{}” has no {wanted} for this net.", topic.title()),
            format!("Try .{other}, or another topic."),
        )
    })?;
    let warnings = [draft.caveats.clone(), subject.document.describe_unexpanded(&subject.flat)].concat();
    Ok(Text { text, warnings })
}

fn latex(table: &[Vec<String>]) -> String {
    // The braces keep a row that begins with a bracket or a star from being read as part of the line break.
    let cell = |cell: &String| {
        if cell.parse::<i64>().is_ok() { format!("${cell}$") } else { format!("{{{}}}", tikz::escape(cell)) }
    };
    let rows: Vec<_> =
        table.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n").collect();
    format!(
        "\\begin{{tabular}}{{l|{}}}\n{}\\hline\n{}\\end{{tabular}}\n",
        "r".repeat(table[0].len() - 1),
        rows[0],
        rows[1..].concat()
    )
}

/// The places of a scene that have a spot become buttons.
pub fn markup(scene: &Scene, spots: &[Finding]) -> String {
    let button = |figure: &Figure| {
        let Part::Node(Node::Place(spot)) = figure.part else { return None };
        let current = matches!(figure.shapes[0], Shape::Box(.., paint) if paint.stroke == Some(Ink::Accent));
        let name = svg::text(&spots.get(spot)?.text);
        Some(format!(
            r#"data-spot="{spot}" role="button" tabindex="0" aria-current="{current}" aria-label="{name}""#
        ))
    };
    svg::picture(scene, button, "")
}
