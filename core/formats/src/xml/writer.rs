//! Indented XML in which users' text stays text.

use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

pub struct Writer(quick_xml::Writer<Vec<u8>>);

/// XML 1.0 has no way to write these characters, not even as references.
fn legal(text: &str) -> String {
    text.replace(|letter| matches!(letter, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}'), " ")
}

fn tag<'a>(name: &'a str, attributes: &[(&str, &str)]) -> BytesStart<'a> {
    let mut tag = BytesStart::new(name);
    attributes.iter().for_each(|&(key, value)| tag.push_attribute((key, &*legal(value))));
    tag
}

impl Writer {
    /// For part of a file, without a declaration.
    pub fn fragment() -> Self {
        Self(quick_xml::Writer::new_with_indent(Vec::new(), ' ', 1))
    }

    pub fn new() -> Self {
        let mut writer = Self::fragment();
        writer.emit(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
        writer
    }

    fn emit(&mut self, event: Event) {
        self.0.write_event(event).expect("writing to memory succeeds");
    }

    pub fn element(&mut self, name: &str, attributes: &[(&str, &str)], content: impl FnOnce(&mut Self)) {
        self.emit(Event::Start(tag(name, attributes)));
        content(self);
        self.emit(Event::End(BytesEnd::new(name)));
    }

    pub fn empty(&mut self, name: &str, attributes: &[(&str, &str)]) {
        self.emit(Event::Empty(tag(name, attributes)));
    }

    pub fn text(&mut self, name: &str, text: &str) {
        self.text_with(name, &[], text);
    }

    pub fn text_with(&mut self, name: &str, attributes: &[(&str, &str)], text: &str) {
        let escaped = quick_xml::escape::partial_escape(legal(text));
        self.element(name, attributes, |writer| writer.emit(Event::Text(BytesText::from_escaped(escaped))));
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner()).expect("only text was written") + "\n"
    }
}
