//! The document that a file was written from, carried inside it since its format cannot hold all of it.
//!
//! It comes with a fingerprint of the net around it, and opens whole while no other tool has changed that net.

mod salvage;

use netloom_model::{Affects, ArcKind, Document, Problem};

pub use salvage::Form;

use crate::native;
use crate::omissions::Omissions;
use crate::xml::{Element, Writer};

/// What holds it in BPMN and XPDL.
pub const ELEMENT: &str = "netloom";

/// FNV-1a over names, attributes and text, so that indentation and line ends do not count. Released files
/// depend on it.
pub fn fingerprint<'t>(parts: impl Iterator<Item = Element<'t>>) -> String {
    let words = parts.flat_map(Element::descendants).flat_map(|element| {
        let mut attributes: Vec<_> = element.attributes().filter(|(key, _)| *key != "xmlns").collect();
        attributes.sort_unstable();
        [element.name(), element.text()]
            .into_iter()
            .chain(attributes.into_iter().flat_map(|(key, value)| [key, value]))
    });
    let bytes = words.flat_map(|word| word.bytes().chain([0]));
    let hash = bytes
        .fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3));
    format!("{hash:016x}")
}

pub fn embed(writer: &mut Writer, document: &Document, fingerprint: &str) {
    writer.text("fingerprint", fingerprint);
    writer.text(
        "document",
        &native::write(document).replace('\u{FFFE}', "\\ufffe").replace('\u{FFFF}', "\\uffff"),
    );
}

/// The document in `section` if the file is unchanged. Otherwise what `read` makes of the file, with as much of that
/// document's settings as still fits.
pub fn restore(
    section: Option<Element>,
    form: Form,
    fingerprint: impl FnOnce() -> String,
    read: impl FnOnce() -> Result<Document, Problem>,
) -> Result<Document, Problem> {
    let Some(section) = section else { return read() };
    let part = |name| section.child(name).map(Element::text).unwrap_or_default();
    let original = native::read(part("document"));
    if part("fingerprint") == fingerprint() {
        return original.map_err(|problem| section.problem(problem.cause, &problem.hint));
    }
    let (mut document, mut omissions) = (read()?, Omissions::default());
    if let Ok(original) = original {
        if original
            .workflows
            .iter()
            .flat_map(|workflow| &workflow.arcs)
            .any(|arc| arc.kind == ArcKind::Inhibitor)
        {
            omissions.note(
                "This net was changed after Netloom wrote it, and has lost its inhibitor arcs.",
                Affects::Behaviour,
            );
        }
        if original.omitted(Affects::Behaviour).next().is_some() {
            omissions
                .note("This net comes from a file whose behaviour could not be kept.", Affects::Behaviour);
        }
        let unplaced;
        (document, unplaced) = salvage::salvage(&original, document, form);
        omissions.note(
            "This net was changed after Netloom wrote it. Its times, cases and activities are carried over.",
            Affects::Nothing,
        );
        unplaced.iter().for_each(|mention| {
            omissions.add("The changed net has no place for the settings of", Affects::Nothing, mention)
        });
        let lost =
            [(original.exercise.is_some(), "its exercise"), (!original.runs.is_empty(), "its saved runs")];
        lost.iter()
            .filter(|loss| loss.0)
            .for_each(|loss| omissions.add("The changed net has lost", Affects::Nothing, loss.1));
    } else {
        omissions.note(
            "This net was changed after Netloom wrote it, and what only Netloom stores is damaged.",
            Affects::Nothing,
        );
    }
    document.omissions.extend(omissions.finish());
    document.validate().map(|()| document)
}
