//! BPMN 2.0.

mod read;
mod write;

pub(crate) use read::read;
pub use write::write;

use crate::original;
use crate::xml::Element;

/// Moving a shape changes nothing that a document of ours would lose by.
fn fingerprint(root: Element) -> String {
    let parts = root.children().filter(|child| child.name() != "BPMNDiagram").flat_map(Element::children);
    original::fingerprint(parts.filter(|part| part.name() != "extensionElements"))
}
