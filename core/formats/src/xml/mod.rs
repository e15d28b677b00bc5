//! XML as a tree to read from, and a writer. Names are matched without their namespace.

mod tree;
mod writer;

use encoding_rs::Encoding;
use quick_xml::{Reader, events::Event};

pub use tree::{Element, Tree};
pub use writer::Writer;

/// The nearest id that XML's type ID allows.
pub fn id(wanted: &str) -> String {
    let allowed = |letter: char| letter.is_ascii_alphanumeric() || "_-.".contains(letter);
    let prefix = if wanted.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_') {
        ""
    } else {
        "_"
    };
    prefix.to_owned() + &wanted.replace(|letter| !allowed(letter), "_")
}

/// The encoding that an XML declaration names. One that can be read as ASCII is not in UTF-16, whatever it says.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    match Reader::from_reader(bytes.trim_ascii_start()).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder().map(Encoding::output_encoding),
        _ => None,
    }
}
