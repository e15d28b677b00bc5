//! Event logs in XES (IEEE 1849), written a case at a time.

use crate::xml::Writer;

/// The standard's schema has no namespace and wants a decimal version. A classifier may name only global attributes.
pub const HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<log xes.version="1849.2016">
<extension name="Concept" prefix="concept" uri="http://www.xes-standard.org/concept.xesext"/>
<extension name="Lifecycle" prefix="lifecycle" uri="http://www.xes-standard.org/lifecycle.xesext"/>
<extension name="Organizational" prefix="org" uri="http://www.xes-standard.org/org.xesext"/>
<extension name="Time" prefix="time" uri="http://www.xes-standard.org/time.xesext"/>
<global scope="trace"><string key="concept:name" value=""/></global>
<global scope="event">
<string key="concept:name" value=""/>
<string key="concept:instance" value=""/>
<string key="lifecycle:transition" value="complete"/>
<date key="time:timestamp" value="1970-01-01T00:00:00.000Z"/>
</global>
<classifier name="Activity" keys="concept:name"/>
<classifier name="Event" keys="concept:name lifecycle:transition"/>
<string key="lifecycle:model" value="standard"/>
"#;
pub const TAIL: &str = "</log>\n";

/// A task that was completed, or begun.
pub struct Event<'a> {
    pub begins: bool,
    pub task: &'a str,
    /// Pairs a beginning with its completion, where a task overlaps another of its name.
    pub instance: usize,
    /// Empty for a task that nobody does.
    pub role: &'a str,
    /// Since 1970.
    pub milliseconds: u64,
}

/// As RFC 3339 has it.
pub fn timestamp(milliseconds: u64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(milliseconds as i64).unwrap_or(jiff::Timestamp::MAX))
}

/// One case, to stand between [`HEAD`] and [`TAIL`].
pub fn trace<'a>(case: &str, completed: bool, events: impl IntoIterator<Item = Event<'a>>) -> String {
    let mut writer = Writer::fragment();
    let pair =
        |writer: &mut Writer, kind, key, value: &str| writer.empty(kind, &[("key", key), ("value", value)]);
    writer.element("trace", &[], |writer| {
        pair(writer, "string", "concept:name", case);
        pair(writer, "boolean", "completed", &completed.to_string());
        for event in events {
            writer.element("event", &[], |writer| {
                pair(writer, "string", "concept:name", event.task);
                pair(
                    writer,
                    "string",
                    "lifecycle:transition",
                    if event.begins { "start" } else { "complete" },
                );
                pair(writer, "string", "concept:instance", &event.instance.to_string());
                if !event.role.is_empty() {
                    pair(writer, "string", "org:role", event.role);
                }
                pair(writer, "date", "time:timestamp", &timestamp(event.milliseconds));
            });
        }
    });
    writer.finish()
}
