//! Sheets on what can be read off a net without playing it.

use std::ops::Range;

use netloom_analysis::BigInt;
use netloom_analysis::structure::{
    Classes, ClassesSearch, Handle, Invariants, InvariantsSearch, Of, SetKind, SetSearch, short_circuit,
};
use netloom_model::{Problem, count};
use netloom_net::{Net, PlaceId, TransitionId};
use netloom_protocol::{Reason, Topic};

use super::labels::{Labels, sum};
use super::{Draft, MOST_SHOWN, PAGE};
use crate::describe::Subject;
use crate::work::{Work, searching};

const MOST_CELLS: usize = 10_000_000;

/// A workflow net short-circuited, as the theory has it, with a sentence that says so. Any other net as it is.
fn closed(subject: &Subject) -> (Net, Option<String>) {
    let net = &subject.flat.net;
    let note =
        "This is about the short-circuited net, in which “start again” leads from the end to the start.";
    net.ends().map_or_else(|_| (net.clone(), None), |ends| (short_circuit(net, ends), Some(note.into())))
}

pub fn matrix(subject: &Subject, whole: bool) -> Result<Draft, Problem> {
    let (net, labels, most) =
        (&subject.flat.net, Labels::new(subject), if whole { usize::MAX } else { MOST_SHOWN + 1 });
    let (rows, columns) = (net.place_count().min(most), net.transition_count().min(most));
    if rows.saturating_mul(columns) > MOST_CELLS {
        return Err(Problem::new(
            format!("This matrix has more than {}, the limit.", count(MOST_CELLS as u64, "cell")),
            "Export those of its subprocesses.",
        ));
    }
    let mut draft = Draft::saying([
        "A row for each place and a column for each transition: what it gives, less what it takes. Read and inhibitor arcs do not show.",
    ]);
    let line = |first: &str, rest: Vec<String>| [vec![first.to_owned()], rest].concat();
    draft.sheet.table = vec![line("Place", labels.transitions[..columns].to_vec())];
    draft
        .sheet
        .table
        .extend(labels.places[..rows].iter().map(|label| line(label, vec!["0".into(); columns])));
    for (id, transition) in net.transitions().take(columns) {
        for (place, change) in transition.effect().into_iter().filter(|entry| entry.0.index() < rows) {
            draft.sheet.table[place.index() + 1][id.index() + 1] = change.to_string();
        }
    }
    Ok(draft)
}

pub fn invariants(subject: &Subject, of_places: bool, range: Range<usize>) -> Work<Draft> {
    let (net, note) = if of_places { (subject.flat.net.clone(), None) } else { closed(subject) };
    searching(
        InvariantsSearch::new(&net, if of_places { Of::Places } else { Of::Transitions }, subject.budget()),
        move |subject, found| {
            let (labels, start) = (Labels::new(subject), subject.flat.start());
            let is_basis = matches!(found, Invariants::Basis(_));
            let (all, total) = match found {
                Invariants::Minimal(all) => (
                    format!(
                        "{}: all the minimal ones with no negative weight.",
                        count(all.len() as u64, "invariant")
                    ),
                    all,
                ),
                Invariants::Basis(all) => (
                    format!(
                        "The minimal ones are too many to find. Every invariant is a combination of these {}.",
                        all.len()
                    ),
                    all,
                ),
                Invariants::OutOfMemory => {
                    return Draft::undecided("The search used up its memory.");
                }
            };
            let (meaning, names) = match of_places {
                true => ("A weighted sum of tokens that no firing changes.", &labels.places[..]),
                false => (
                    "Firing these transitions, each so often, brings back the marking that was there before.",
                    &labels.transitions[..net.transition_count()],
                ),
            };
            let mut draft = Draft::saying([meaning.into(), all.clone()].into_iter().chain(note.clone()));
            draft.caveats.extend(is_basis.then_some(all));
            draft.sheet.more = total.len() > range.end;
            if range.len() > PAGE && total.len().saturating_mul(names.len()) > MOST_CELLS {
                draft.truncation = Some(format!(
                    "This table has more than {}, the limit.",
                    count(MOST_CELLS as u64, "cell")
                ));
                return draft;
            }
            for (invariant, number) in total.iter().zip(1..).skip(range.start).take(range.len()) {
                let mut text = sum(invariant.iter().map(|(index, weight)| (weight, &names[*index])));
                let indices = || invariant.iter().map(|entry| entry.0 as u32);
                draft.sheet.findings.push(if of_places {
                    text += &format!(
                        " = {}",
                        invariant.iter().map(|(place, weight)| weight * start.0[*place]).sum::<BigInt>()
                    );
                    subject.finding(text, &indices().map(PlaceId).collect::<Vec<_>>(), &[], Reason::Member)
                } else {
                    subject.finding(
                        text,
                        &[],
                        &indices().map(TransitionId).collect::<Vec<_>>(),
                        Reason::Member,
                    )
                });
                let mut row = [vec![format!("{number}")], vec!["0".into(); names.len()]].concat();
                invariant.iter().for_each(|(index, weight)| row[index + 1] = weight.to_string());
                draft.sheet.table.push(row);
            }
            draft.sheet.table.splice(
                ..0,
                (!draft.sheet.findings.is_empty()).then(|| [&["Invariant".into()], names].concat()),
            );
            draft
        },
    )
}

pub fn sets(subject: &Subject, topic: Topic, range: Range<usize>) -> Work<Draft> {
    let (kind, meaning) = match topic {
        Topic::Siphons => (
            SetKind::Siphons,
            "A siphon that is once empty stays empty: whatever puts a token in also takes one out. These are the minimal ones.",
        ),
        Topic::Traps => (
            SetKind::Traps,
            "A trap that is once marked stays marked: whatever takes a token out also puts one in. These are the minimal ones.",
        ),
        _ => (
            SetKind::Components,
            "An S-component is a strongly connected set of places among which every transition moves exactly one token.",
        ),
    };
    let (net, note) = closed(subject);
    let wanted = range.end.saturating_add(1);
    searching(SetSearch::new(&net, kind, wanted), move |subject, found| {
        let (labels, start, more) = (Labels::new(subject), subject.flat.start(), found.sets.len() == wanted);
        let total = match (found.complete && !more, found.sets.len()) {
            (true, 0) => "There are none.".into(),
            (true, number) => format!("{number} in all."),
            _ if more => format!("There are more than {}.", wanted - 1),
            (_, number) => format!("The search stopped after {number}, and there may be more."),
        };
        let mut draft = Draft::saying([meaning.into(), total.clone()].into_iter().chain(note.clone()));
        draft.sheet.more = more;
        draft.caveats.extend((!found.complete && !more).then_some(total));
        for (set, number) in found.sets.iter().zip(1..).skip(range.start).take(range.len()) {
            let names = set.iter().map(|place| &*labels.places[place.index()]).collect::<Vec<_>>().join(", ");
            let tokens = set.iter().map(|&place| u64::from(start[place])).sum();
            draft.sheet.findings.push(subject.finding(
                format!("{{{names}}}, with {} at the start", count(tokens, "token")),
                set,
                &[],
                Reason::Member,
            ));
            draft.sheet.table.push(vec![format!("{number}"), names, tokens.to_string()]);
        }
        draft.sheet.table.splice(
            ..0,
            (!draft.sheet.findings.is_empty()).then(|| ["Set", "Places", "Tokens"].map(String::from).into()),
        );
        draft
    })
}

pub fn classes(subject: &Subject) -> Work<Draft> {
    let (net, note) = closed(subject);
    searching(
        ClassesSearch::new(&net),
        move |subject, Classes { unfree, branching_transitions, branching_places, handles }| {
            let labels = Labels::new(subject);
            let class =
                |name, rule: &str, spoiled: String, places: &[PlaceId], transitions: &[TransitionId]| {
                    let holds = places.is_empty() && transitions.is_empty();
                    subject.property(
                        name,
                        Some(holds),
                        if holds { rule.into() } else { format!("{rule} {spoiled}") },
                        places,
                        transitions,
                    )
                };
            let rivals: Vec<_> = net
                .transitions()
                .filter(|(_, t)| t.takes().any(|arc| unfree.binary_search(&arc.place).is_ok()))
                .map(|(id, _)| id)
                .collect();
            let mismatch = |&Handle { place, transition, from_place }: &Handle| match (
                labels.place_list(&[place]),
                labels.transition_list(&[transition]),
            ) {
                (place, transition) if from_place => {
                    format!("Paths that part at {place} are joined by {transition}.")
                }
                (place, transition) => format!("Paths that {transition} starts run together in {place}."),
            };
            let (places, transitions): (Vec<_>, Vec<_>) =
                handles.iter().map(|handle| (handle.place, handle.transition)).unzip();
            let mut draft = Draft::saying(note.clone());
            draft.sheet.findings = vec![
                class(
                    "Free-choice",
                    "Transitions that share an input place have all their inputs in common.",
                    format!("Not so at {}.", labels.place_list(&unfree)),
                    &unfree,
                    &rivals,
                ),
                class(
                    "State machine",
                    "Each transition takes one token and gives one.",
                    format!("Not so {}.", labels.transition_list(&branching_transitions)),
                    &[],
                    &branching_transitions,
                ),
                class(
                    "Marked graph",
                    "Each place has one arc in and one out.",
                    format!("Not so {}.", labels.place_list(&branching_places)),
                    &branching_places,
                    &[],
                ),
                class(
                    "Well-structured",
                    "No choice ends in a join, and no fork in a merge.",
                    handles.iter().take(3).map(mismatch).collect::<Vec<_>>().join(" "),
                    &places,
                    &transitions,
                ),
            ];
            draft
        },
    )
}
