//! WoPeD's codes and its sections on resources, triggers and time.

use netloom_model::{Amount, Capacity, Document, Group, Join, Resource, Split, Task, TimeUnit, Trigger};
use rustc_hash::{FxHashMap, FxHashSet};

use super::labels::{label, tool_section};
use crate::xml::Element;

pub const OPERATORS: [(&str, Join, Split); 8] = [
    ("101", Join::Plain, Split::And),
    ("102", Join::And, Split::Plain),
    ("104", Join::Plain, Split::Xor),
    ("105", Join::Xor, Split::Plain),
    ("106", Join::Xor, Split::Xor),
    ("107", Join::And, Split::And),
    ("108", Join::And, Split::Xor),
    ("109", Join::Xor, Split::And),
];

pub const TRIGGERS: [(&str, Trigger); 3] =
    [("200", Trigger::Resource), ("201", Trigger::Message), ("202", Trigger::Time)];

/// In the order of their codes, each with its length in seconds. A month is 30 days and a year 365.
const UNITS: [(TimeUnit, f64); 7] = [
    (TimeUnit::Seconds, 1.0),
    (TimeUnit::Minutes, 60.0),
    (TimeUnit::Hours, 3600.0),
    (TimeUnit::Days, 86_400.0),
    (TimeUnit::Weeks, 604_800.0),
    (TimeUnit::Months, 2_592_000.0),
    (TimeUnit::Years, 31_536_000.0),
];

pub fn section(element: Element) -> Option<Element> {
    tool_section(element, "WoPeD")
}

/// A service time above 0, and the code of its unit.
fn service_time(section: Element) -> Option<(f64, usize)> {
    let time = label(section, "time")?.parse().ok().filter(|&time| time > 0.0)?;
    Some((
        time,
        label(section, "timeUnit")
            .and_then(|code| code.parse().ok())
            .filter(|&code| code < UNITS.len())
            .unwrap_or(1),
    ))
}

/// Reads the roles, the organisational units, and the finest unit of time in use.
pub fn read_organisation(root: Element, document: &mut Document) {
    let is_section =
        |element: &Element| element.name() == "toolspecific" && element.attribute("tool") == Some("WoPeD");
    let sections = || root.descendants().filter(is_section);
    let finest = sections().filter_map(service_time).map(|(_, code)| code).min();
    document.time_unit = finest.map(|code| UNITS[code].0).unwrap_or_default();
    let entries: Vec<_> =
        sections().filter_map(|section| section.child("resources")).flat_map(Element::children).collect();
    let mut members = FxHashMap::<_, Vec<String>>::default();
    for entry in entries.iter().filter(|entry| entry.name() == "resourceMapping") {
        members
            .entry(entry.attribute("resourceClass"))
            .or_default()
            .extend(entry.attribute("resourceID").map(String::from));
    }
    let mut seen = FxHashSet::default();
    for entry in entries {
        let Some(name) = entry.attribute("Name").filter(|&name| seen.insert((entry.name(), name))) else {
            continue;
        };
        let members = members.get(&Some(name)).cloned().unwrap_or_default();
        match entry.name() {
            "role" => {
                let capacity = Capacity::Discrete(members.len().max(1) as u32);
                document.resources.push(Resource { name: name.into(), capacity, members });
            }
            "organizationUnit" => document.groups.push(Group { name: name.into(), members }),
            _ => {}
        }
    }
}

pub fn read_task(transition: Element, task: &mut Task, unit: TimeUnit) {
    let Some(section) = section(transition) else { return };
    let trigger = section.child("trigger").and_then(|trigger| trigger.attribute("type"));
    task.trigger = TRIGGERS.iter().find(|(code, _)| Some(*code) == trigger).map(|entry| entry.1);
    let class = |name| {
        section.child("transitionResource")?.attribute(name).filter(|name| !name.is_empty()).map(String::from)
    };
    (task.role, task.group) = (class("roleName"), class("organizationalUnitName"));
    let time = service_time(section)
        .and_then(|(time, code)| Amount::new(time * UNITS[code].1 / UNITS[unit as usize].1));
    task.duration = time.map(|time| (time, time));
    if label(section, "subprocess") == Some("true") {
        task.subprocess = Some(task.id.clone());
    }
}

/// WoPeD writes 1.0 on every arc that has none.
pub fn probability(arc: Element) -> Option<Amount> {
    label(section(arc)?, "probability")?.parse().ok().filter(|&odds: &f64| odds < 1.0).and_then(Amount::new)
}

/// Returns the middle of a task's duration as a whole number, in the longest unit up to `unit` that holds it.
pub fn round_time(task: &Task, unit: TimeUnit) -> (i32, TimeUnit) {
    let middle = task.duration.map_or(0.0, |(shortest, longest)| shortest.value().midpoint(longest.value()));
    let convert = |target: TimeUnit| middle * f64::from(unit.seconds()) / f64::from(target.seconds());
    let mut units = TimeUnit::ALL[..=unit as usize]
        .iter()
        .copied()
        .rev()
        .filter(|&target| convert(target) <= i32::MAX.into());
    let finest = units.clone().next_back().unwrap_or(unit);
    let target =
        units.find(|&target| (convert(target) - convert(target).round()).abs() < 1e-4).unwrap_or(finest);
    (convert(target).round() as i32, target)
}
