//! The dialogs in which entries pass between the document, the repository and other people.

use maud::{Markup, html};
use netloom_model::{Document, count, list, quoted};
use netloom_repository::differences;

use super::shelf::{Action, link};
use crate::desk::Desk;
use crate::widgets::{button, sentence};

pub fn difference(desk: &Desk, name: &str) -> Markup {
    let found = desk
        .repository()
        .source(name)
        .map(|stored| differences([&desk.document, stored], name))
        .unwrap_or_default();
    html! {
        h2 { "Two versions of “" (name) "”" }
        table.versions {
            tr { td {} th { "This document" } th { "Your repository" } }
            @for difference in &found {
                tr {
                    th { (difference.aspect) }
                    @for (own, other) in [(0, 1), (1, 0)].map(|(own, other)| (&difference.sides[own], &difference.sides[other])) {
                        td { @for line in own.lines() { div.changed[other.lines().all(|theirs| theirs != line)] { (line) } } }
                    }
                }
            }
        }
        .wrap {
            (button("Use the repository's in this document", "", Action::Adopt(name.into())))
            (button("Put this document's in the repository", "", Action::Keep(name.into())))
            (button("Leave both", "main", Action::Close))
        }
    }
}

/// The names of another repository's entries that the user's lacks, and of those that it has otherwise.
pub fn news<'d>(desk: &Desk, other: &'d Document) -> [Vec<&'d str>; 2] {
    let (known, new): (Vec<_>, Vec<_>) = other
        .activities
        .iter()
        .map(|activity| &*activity.name)
        .partition(|name| desk.repository().source(name).is_some());
    let differs = |name: &&str| {
        desk.repository().source(name).is_some_and(|stored| !differences([other, stored], name).is_empty())
    };
    [new, known.into_iter().filter(differs).collect()]
}

pub fn import(desk: &Desk, other: &Document) -> Markup {
    let [new, different] = news(desk, other);
    let names = |names: &[&str]| sentence(&list(names.iter().map(|name| quoted(name))));
    html! {
        h2 { "An activity repository" }
        @if !new.is_empty() { p { "New to you: " (names(&new)) "." } }
        @if !different.is_empty() { p { "Not as you have them: " (names(&different)) "." } }
        @if new.is_empty() && different.is_empty() { p { "It holds nothing that yours does not." } }
        .wrap {
            @if !new.is_empty() { (button("Add the new ones", "main", Action::Import(false))) }
            @if !different.is_empty() { (button("Take all, and replace mine", "", Action::Import(true))) }
            (button("Close", "", Action::Close))
        }
    }
}

pub fn share(desk: &Desk) -> Markup {
    let (entries, link) = (desk.repository().own.activities.len(), link(desk));
    html! {
        h2 { "Your repository" }
        @if entries == 0 {
            p { "It has only the starter activities, which everyone has. Those that you make or change can be shared from here." }
        } @else {
            p.soft { "It holds " (count(entries as u64, "item")) " of your own. Whoever opens the link or the file is asked before any is added to theirs." }
            .row { input.grow readonly aria-label="Link" value=(link); (button("Copy link", "main", Action::CopyLink)) }
            @if link.len() > netloom_formats::link::SAFE_LENGTH { p { "Mail and chat may cut off a link this long. The file is safer." } }
        }
        .wrap { @if entries > 0 { (button("Save as a file", "", Action::Download)) } (button("Close", "", Action::Close)) }
    }
}
