//! A compact tree of a whole XML text, built without recursion. No entity is expanded but XML's own five.

use std::ops::Range;

use netloom_model::{Point, Problem, limits};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// A stretch of the tree's pool of text.
type Span = Range<u32>;

struct Record {
    name: Span,
    attributes: Range<u32>,
    text: Span,
    /// Records are in document order, and this element's descendants end here.
    end: u32,
    offset: u32,
}

pub struct Tree<'s> {
    source: &'s str,
    pool: String,
    records: Vec<Record>,
    attributes: Vec<(Span, Span)>,
}

#[derive(Clone, Copy)]
pub struct Element<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl<'s> Tree<'s> {
    pub fn parse(source: &'s str) -> Result<Self, Problem> {
        let mut tree = Self { source, pool: String::new(), records: Vec::new(), attributes: Vec::new() };
        let mut reader = Reader::from_str(source);
        reader.config_mut().expand_empty_elements = true;
        let (mut open, mut text) = (Vec::<usize>::new(), String::new());
        loop {
            let offset = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| match error {
                quick_xml::Error::Syntax(_) if reader.buffer_position() as usize >= source.len() => {
                    cut_off(source)
                }
                _ => damaged(source, reader.error_position() as usize, &error),
            })?;
            match event {
                Event::Start(_) if open.len() == limits::XML_DEPTH => {
                    let cause =
                        format!("Elements are nested more than {} deep, the limit.", limits::XML_DEPTH);
                    return Err(Problem::new(cause, "Flatten its pages or subprocesses.")
                        .after_text(&source[..offset]));
                }
                Event::Start(_) if open.is_empty() && !tree.records.is_empty() => {
                    return Err(damaged(source, offset, &"a second document begins here"));
                }
                Event::Start(start) => {
                    open.push(tree.records.len());
                    tree.begin(&start, offset).map_err(|error| damaged(source, offset, &error))?;
                    text.clear();
                }
                Event::End(_) => {
                    let (span, end) = (tree.keep(text.trim()), tree.records.len() as u32);
                    if let Some(index) = open.pop() {
                        (tree.records[index].text, tree.records[index].end) = (span, end);
                    }
                    text.clear();
                }
                Event::Text(piece) if text.is_empty() && piece.trim_ascii_start().is_empty() => {}
                Event::Text(piece) => text += &piece.xml10_content(),
                Event::CData(piece) => text += &piece.xml10_content(),
                Event::GeneralRef(name) => match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                    (Ok(Some(letter)), _) => text.push(letter),
                    (_, Some(letter)) => text += letter,
                    _ => return Err(damaged(source, offset, &format!("“&{};” is not a character", &*name))),
                },
                Event::Eof if open.is_empty() && !tree.records.is_empty() => return Ok(tree),
                Event::Eof => return Err(cut_off(source)),
                _ => {}
            }
        }
    }

    fn keep(&mut self, text: &str) -> Span {
        self.pool += text;
        (self.pool.len() - text.len()) as u32..self.pool.len() as u32
    }

    fn begin(&mut self, start: &BytesStart, offset: usize) -> quick_xml::Result<()> {
        let first = self.attributes.len() as u32;
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            let key = self.keep(attribute.key.as_ref());
            let value = self.keep(&attribute.normalized_value(XmlVersion::Implicit1_0)?);
            self.attributes.push((key, value));
        }
        let (name, attributes) =
            (self.keep(start.local_name().as_ref()), first..self.attributes.len() as u32);
        self.records.push(Record { name, attributes, text: 0..0, end: 0, offset: offset as u32 });
        Ok(())
    }

    pub fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }

    fn text(&self, span: &Span) -> &str {
        &self.pool[span.start as usize..span.end as usize]
    }
}

fn cut_off(source: &str) -> Problem {
    Problem::new("The file is cut off: it ends before its XML does.", "Get the whole file again.")
        .after_text(source)
}

fn damaged(source: &str, offset: usize, reason: &dyn std::fmt::Display) -> Problem {
    let reason = reason.to_string();
    let cause = format!("The XML is damaged: {}.", reason.trim_start_matches("ill-formed document: "));
    Problem::new(cause, "Mend it there, or export the file again.")
        .after_text(&source[..source.floor_char_boundary(offset)])
}

impl<'t> Element<'t> {
    fn record(self) -> &'t Record {
        &self.tree.records[self.index as usize]
    }

    pub fn name(self) -> &'t str {
        self.tree.text(&self.record().name)
    }

    /// The text after its last child, trimmed.
    pub fn text(self) -> &'t str {
        self.tree.text(&self.record().text)
    }

    fn qualified_attributes(self) -> impl Iterator<Item = (&'t str, &'t str)> + Clone {
        let Range { start, end } = self.record().attributes;
        let pairs = self.tree.attributes[start as usize..end as usize].iter();
        pairs.map(move |(key, value)| (self.tree.text(key), self.tree.text(value)))
    }

    pub fn attributes(self) -> impl Iterator<Item = (&'t str, &'t str)> + Clone {
        self.qualified_attributes()
            .map(|(key, value)| (key.split_once(':').map_or(key, |parts| parts.1), value))
    }

    /// One with a prefix is some vendor's own, and does not count.
    pub fn attribute(self, name: &str) -> Option<&'t str> {
        self.qualified_attributes().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn has_vendor_attributes(self) -> bool {
        self.qualified_attributes().any(|(key, _)| {
            key.split_once(':').is_some_and(|parts| !matches!(parts.0, "xml" | "xmlns" | "xsi"))
        })
    }

    pub fn point(self, x: &str, y: &str) -> Option<Point> {
        let coordinate =
            |name| self.attribute(name)?.trim().parse::<f64>().ok().filter(|value| value.abs() < 1e7);
        Some(Point(coordinate(x)?.round() as i32, coordinate(y)?.round() as i32))
    }

    pub fn children(self) -> impl Iterator<Item = Element<'t>> {
        let at = move |index: u32| (index < self.record().end).then_some(Element { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.record().end))
    }

    pub fn children_named(self, name: &str) -> impl Iterator<Item = Element<'t>> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Element<'t>> {
        self.children_named(name).next()
    }

    /// The element itself and all within it, in document order.
    pub fn descendants(self) -> impl Iterator<Item = Element<'t>> {
        (self.index..self.record().end).map(move |index| Element { index, ..self })
    }

    /// A problem at the element's start tag.
    pub fn problem(self, cause: impl Into<String>, hint: &str) -> Problem {
        Problem::new(cause, hint).after_text(&self.tree.source[..self.record().offset as usize])
    }
}
