//! XPDL: versions 1.0 to 2.2 in, and 2.2 out.

mod positions;
mod read;
mod write;

use netloom_model::TimeUnit;
pub(crate) use read::read;
pub use write::write;

use crate::original;
use crate::xml::Element;

/// XPDL has no weeks.
const UNITS: [(&str, TimeUnit); 6] = [
    ("s", TimeUnit::Seconds),
    ("m", TimeUnit::Minutes),
    ("h", TimeUnit::Hours),
    ("D", TimeUnit::Days),
    ("M", TimeUnit::Months),
    ("Y", TimeUnit::Years),
];

fn fingerprint(root: Element) -> String {
    original::fingerprint(
        root.children().filter(|part| matches!(part.name(), "Participants" | "WorkflowProcesses")),
    )
}

/// The members of a list such as `Activities`. Going by path keeps out vendors' elements of the same name.
fn members<'t>(
    owner: Element<'t>,
    list: &'static str,
    member: &'static str,
) -> impl Iterator<Item = Element<'t>> {
    owner.children_named(list).flat_map(move |list| list.children_named(member))
}

fn attribute<'t>(element: Element<'t>, name: &str) -> &'t str {
    element.attribute(name).unwrap_or_default().trim()
}

/// The values of an element's extended attributes of this name.
fn extended<'t>(owner: Element<'t>, name: &'static str) -> impl Iterator<Item = &'t str> {
    let named = members(owner, "ExtendedAttributes", "ExtendedAttribute")
        .filter(move |own| attribute(*own, "Name") == name);
    named.map(|own| own.attribute("Value").unwrap_or(own.text()))
}
