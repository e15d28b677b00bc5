//! Sheets on what a net can do.

use netloom_analysis::behaviour::{
    Census, Finite, Graph, OMEGA, Properties, PropertiesSearch, Reached, Size, TargetSearch,
};
use netloom_analysis::structure::short_circuit;
use netloom_analysis::{Budget, Count, Growth};
use netloom_model::{Problem, count, grouped};
use netloom_net::{Marking, Net, PlaceId, TransitionId};
use netloom_protocol::Finding;

use super::Draft;
use super::labels::Labels;
use crate::describe::Subject;
use crate::work::{Work, done, searching};

fn from_start(labels: &Labels, start: &Marking) -> String {
    format!(
        "From the marking {}.",
        labels.marking(start.marked().map(|(place, tokens)| (place, tokens.into())))
    )
}

pub fn properties(subject: &Subject, short_circuited: bool) -> Work<Draft> {
    let (net, start) = match (short_circuited, subject.flat.net.ends()) {
        (false, _) => (subject.flat.net.clone(), subject.flat.start()),
        (true, Ok(ends)) => {
            (short_circuit(&subject.flat.net, ends), Marking::single(&subject.flat.net, ends.source))
        }
        (true, Err(_)) => return done(Draft::saying(["Only a workflow net can be short-circuited."])),
    };
    searching(PropertiesSearch::new(net.clone(), &start, subject.budget()), move |subject, found| {
        let labels = Labels::new(subject);
        let meaning = "One more transition leads from the end back to the start. Without inhibitor arcs, the workflow is sound exactly if that net is live and bounded.";
        let mut draft = Draft::saying(
            short_circuited.then(|| meaning.into()).into_iter().chain([from_start(&labels, &start)]),
        );
        if net.ends().is_ok() {
            draft.sheet.summary.push("A case ends, so even a sound workflow is not live, reversible or free of deadlocks. The topic “Short-circuited net” asks that of a net that starts again.".into());
        }
        let bounds = match found {
            Properties::Finite(finite) => {
                draft.sheet.summary.push(format!(
                    "{} and {}.",
                    count(finite.states, "marking"),
                    count(finite.edges, "edge")
                ));
                draft.sheet.findings = of_finite(subject, &labels, &net, &finite);
                finite.bounds
            }
            Properties::Infinite { growth, covering, to_deadlock } => {
                draft.sheet.findings =
                    of_infinite(subject, &labels, &net, &growth, &covering, to_deadlock.as_deref());
                if covering.is_complete() { covering.bounds(&net) } else { Vec::new() }
            }
            Properties::Stopped { limit, found } => {
                return Draft::undecided(&subject.stopped(limit, found));
            }
        };
        let rows = labels.places.iter().zip(&bounds).map(|(label, &bound)| {
            vec![label.clone(), if bound == OMEGA { "ω".into() } else { bound.to_string() }]
        });
        draft.sheet.table = (!bounds.is_empty())
            .then(|| vec!["Place".into(), "Most tokens".into()])
            .into_iter()
            .chain(rows)
            .collect();
        draft
    })
}

fn no_dead(subject: &Subject, labels: &Labels, dead: &[TransitionId]) -> Finding {
    let text = if dead.is_empty() {
        "Every transition can fire in some run.".into()
    } else {
        format!("{} can never fire.", labels.transition_list(dead))
    };
    subject.property("No dead transitions", Some(dead.is_empty()), text, &[], dead)
}

fn of_finite(subject: &Subject, labels: &Labels, net: &Net, found: &Finite) -> Vec<Finding> {
    let most = found.bounds.iter().copied().max().unwrap_or(0);
    let holding = |least: u64| {
        net.places().filter(|place| found.bounds[place.index()] >= least).collect::<Vec<PlaceId>>()
    };
    let unsafe_places = holding(2);
    let plain = |name, holds, text: &str, run: Option<&Vec<_>>| {
        subject.with_run(subject.property(name, Some(holds), text.into(), &[], &[]), run.map(Vec::as_slice))
    };
    let safe = if most <= 1 {
        "No place ever holds two tokens.".into()
    } else {
        format!("{} can hold two tokens or more.", labels.place_list(&unsafe_places))
    };
    let deadlocks = match found.deadlocks {
        0 => "In every marking something can fire.".into(),
        deadlocks => format!(
            "Nothing can fire in {}.{}",
            count(deadlocks, "marking"),
            if net.ends().is_ok() { " The end of a case counts as one." } else { "" }
        ),
    };
    let live = match &found.mortal[..] {
        [] => "Whatever has happened, every transition can fire again.".into(),
        mortal => format!("A run can leave {} unable ever to fire again.", labels.transition_list(mortal)),
    };
    let reversible = if found.to_no_return.is_none() {
        "The start can always be reached again."
    } else {
        "After some runs the start cannot be reached again."
    };
    let homes = found.homes.as_ref().map_or("No marking can be reached from every other.".into(), |homes| {
        format!("{} can be reached from every marking.", count(homes.0, "marking"))
    });
    vec![
        subject.property(
            "Bounded",
            Some(true),
            format!("No place holds more than {}.", count(most, "token")),
            &holding(most.max(1)),
            &[],
        ),
        subject.property("Safe", Some(most <= 1), safe, &unsafe_places, &[]),
        plain("Free of deadlocks", found.deadlocks == 0, &deadlocks, found.to_deadlock.as_ref()),
        no_dead(subject, labels, &found.dead),
        subject.with_run(
            subject.property("Live", Some(found.mortal.is_empty()), live, &[], &found.mortal),
            found.to_death.as_deref(),
        ),
        plain("Reversible", found.to_no_return.is_none(), reversible, found.to_no_return.as_ref()),
        plain(
            "Has a home marking",
            found.homes.is_some(),
            &homes,
            found.homes.as_ref().map(|homes| &homes.1),
        ),
    ]
}

fn of_infinite(
    subject: &Subject,
    labels: &Labels,
    net: &Net,
    growth: &Growth,
    covering: &Graph,
    to_deadlock: Option<&[TransitionId]>,
) -> Vec<Finding> {
    let piling = format!(
        "{} can repeat while tokens pile up in {}.",
        labels.transition_list(&growth.repeat),
        labels.place_list(&growth.places)
    );
    let run = [growth.run.clone(), growth.repeat.repeat(3)].concat();
    let fired: std::collections::BTreeSet<_> = covering.edges.iter().map(|edge| edge.1).collect();
    let unfired: Vec<_> = net.transitions().map(|(id, _)| id).filter(|id| !fired.contains(id)).collect();
    let dead_known = covering.is_complete() || unfired.is_empty();
    let open = |name| {
        subject.property(
            name,
            None,
            "Netloom does not decide this where there are infinitely many markings.".into(),
            &[],
            &[],
        )
    };
    let fails = |name, text: &str| {
        subject.with_run(subject.property(name, Some(false), text.into(), &[], &[]), to_deadlock)
    };
    vec![
        subject.with_run(subject.property("Bounded", Some(false), piling, &growth.places, &[]), Some(&run)),
        subject.property("Safe", Some(false), "An unbounded net is not safe.".into(), &growth.places, &[]),
        to_deadlock.map_or_else(
            || open("Free of deadlocks"),
            |_| fails("Free of deadlocks", "There is a marking in which nothing can fire."),
        ),
        if dead_known { no_dead(subject, labels, &unfired) } else { open("No dead transitions") },
        if to_deadlock.is_some() || (dead_known && !unfired.is_empty()) {
            fails("Live", "Some transition can be left unable ever to fire.")
        } else {
            open("Live")
        },
        to_deadlock.map_or_else(
            || open("Reversible"),
            |_| fails("Reversible", "From a deadlock the start cannot be reached again."),
        ),
        open("Has a home marking"),
    ]
}

/// Adds the counts to a sheet, if they come quickly enough to follow the player.
pub fn counted(subject: &Subject, draft: Draft) -> Work<Draft> {
    const QUICK: Budget = Budget { bytes: 48 << 20 };
    let draft = std::cell::Cell::new(draft);
    size(subject, Budget { bytes: QUICK.bytes.min(subject.budget().bytes) }).map(move |_, size| {
        let mut draft = draft.take();
        let elsewhere = "Counting its markings takes longer: see “Size of the state space”.".into();
        draft
            .sheet
            .summary
            .splice(..0, if size.sheet.undecided { vec![elsewhere] } else { size.sheet.summary });
        Ok(draft)
    })
}

pub fn size(subject: &Subject, budget: Budget) -> Work<Draft> {
    searching(Census::new(&subject.flat.net, &subject.flat.start(), budget), |subject, size| {
        Draft::saying([match size {
            Size::Finite { states, edges } => {
                format!("Markings: {}. Edges: {}.", grouped(states.to_string()), grouped(edges.to_string()))
            }
            Size::Other(Count::Stopped { limit, found }) => {
                return Draft::undecided(&subject.stopped(limit, found));
            }
            Size::Other(_) => "There are infinitely many markings.".into(),
        }])
    })
}

pub fn marking(subject: &Subject, text: &str) -> Result<Work<Draft>, Problem> {
    let labels = Labels::new(subject);
    if text.trim().is_empty() {
        return Ok(done(Draft::saying([
            "Name the places that hold tokens, with a plus sign between them. A number in front asks for that many.",
        ])));
    }
    let (target, start) = (labels.read_marking(text, &subject.flat_ids().places)?, subject.flat.start());
    let (summary, places) =
        (from_start(&labels, &start), target.marked().map(|(place, _)| place).collect::<Vec<_>>());
    let ask = move |subject: &Subject, cover: bool| {
        let (name, what) = if cover {
            ("Can be covered", "at least these tokens")
        } else {
            ("Can be reached", "exactly these tokens")
        };
        let places = places.clone();
        searching(
            TargetSearch::new(subject.flat.net.clone(), &start, target.clone(), cover, subject.budget()),
            move |subject, reached| {
                let (holds, text, run) = match reached {
                    Reached::By(run) => (
                        Some(true),
                        format!("A run of {} leads to {what}.", count(run.len() as u64, "step")),
                        Some(run),
                    ),
                    Reached::Never => (Some(false), format!("No run leads to {what}."), None),
                    Reached::Unknown(limit, found) => (None, subject.stopped(limit, found), None),
                };
                subject.with_run(subject.property(name, holds, text, &places, &[]), run.as_deref())
            },
        )
    };
    Ok(ask(subject, false).then(move |subject, reached| {
        let summary = summary.clone();
        ask(subject, true).map(move |_, covered| {
            let mut draft = Draft::saying([summary.clone()]);
            draft.sheet.findings = vec![reached.clone(), covered];
            Ok(draft)
        })
    }))
}
