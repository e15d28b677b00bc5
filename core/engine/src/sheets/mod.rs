//! The analyses of a course, each as a sheet of findings with a table or a picture.

mod behaviour;
mod files;
mod graphs;
pub mod labels;
mod reductions;
mod structure;

use std::ops::Range;

use netloom_diagram::Scene;
use netloom_model::{Affects, Problem};
use netloom_net::{PlaceId, TransitionId};
use netloom_protocol::{Analysis, Condition, Export, Finding, Picture, Reason, Report, Sheet, Topic};

use crate::describe::Subject;
use crate::work::{Work, done};

/// Findings on a page.
const PAGE: usize = 20;
/// An export holds every row, or is refused.
const MAX_EXPORTED_ROWS: usize = 1_000_000;
/// A table is shown up to this many rows and columns.
const MOST_SHOWN: usize = 80;

/// A sheet whose picture can still be written in any format.
#[derive(Default)]
struct Draft {
    sheet: Sheet,
    /// With what each of its places stands for, if they can be chosen.
    scene: Option<(Scene, Vec<Finding>)>,
    /// Why the table is too large to be made.
    truncation: Option<String>,
    /// What a reader of the table alone must know.
    caveats: Vec<String>,
}

impl Draft {
    fn undecided(why: &str) -> Self {
        let mut draft = Self::saying([format!("Undecided. {why}")]);
        draft.sheet.undecided = true;
        draft
    }
    fn saying(sentences: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            sheet: Sheet { summary: sentences.into_iter().map(Into::into).collect(), ..Sheet::default() },
            ..Self::default()
        }
    }
}

pub fn start(subject: &Subject, analysis: &Analysis) -> Result<Work<Report>, Problem> {
    let &Analysis { topic, page, export, .. } = analysis;
    let first_index = page.saturating_mul(PAGE);
    let range: Range<usize> =
        if export.is_some() { 0..MAX_EXPORTED_ROWS } else { first_index..first_index.saturating_add(PAGE) };
    let work = match topic {
        Topic::Behaviour | Topic::ShortCircuited => {
            behaviour::properties(subject, topic == Topic::ShortCircuited)
        }
        Topic::Size => behaviour::size(subject, subject.budget()),
        Topic::Marking => behaviour::marking(subject, &analysis.marking)?,
        Topic::Reachability | Topic::Coverability if let Some(export) = export => {
            let is_table = matches!(export, Export::Csv | Export::Latex);
            done(graphs::draft_whole(subject, topic == Topic::Coverability, &analysis.played, is_table)?)
        }
        Topic::Reachability | Topic::Coverability => {
            match graphs::draft(subject, topic == Topic::Coverability, &analysis.played) {
                (draft, true) => done(draft),
                (draft, false) => behaviour::counted(subject, draft),
            }
        }
        Topic::Matrix => done(structure::matrix(subject, export.is_some())?),
        Topic::PlaceInvariants | Topic::TransitionInvariants => {
            structure::invariants(subject, topic == Topic::PlaceInvariants, range)
        }
        Topic::Siphons | Topic::Traps | Topic::Components => structure::sets(subject, topic, range),
        Topic::Classes => structure::classes(subject),
        Topic::Reductions => done(reductions::draft(subject, page)?),
    };
    Ok(work.map(move |subject, draft| match export {
        Some(export) => files::write(subject, draft, topic, export).map(Report::Text),
        None => Ok(Report::Sheet(Box::new(finish(subject, draft)))),
    }))
}

fn finish(subject: &Subject, Draft { mut sheet, scene, .. }: Draft) -> Sheet {
    if sheet.table.len() > MOST_SHOWN + 1 || sheet.table.first().is_some_and(|row| row.len() > MOST_SHOWN + 1)
    {
        sheet.table.truncate(MOST_SHOWN + 1);
        sheet.table.iter_mut().for_each(|row| row.truncate(MOST_SHOWN + 1));
        sheet.summary.push(format!(
            "The table shows its first {MOST_SHOWN} rows and columns. An export has them all."
        ));
    }
    let lost = subject
        .document
        .omitted(Affects::Behaviour)
        .map(|text| format!("{text} This is about the net as drawn, not the original."));
    sheet.summary.extend(lost.chain(subject.document.describe_unexpanded(&subject.flat)));
    sheet.undecided |=
        sheet.findings.iter().any(|finding| matches!(finding.property, Some((_, Condition::Unknown))));
    sheet.picture = scene.map(|(scene, spots)| Picture { markup: files::markup(&scene, &spots), spots });
    sheet
}

impl Subject {
    /// A finding that lights these nodes. The transition that short-circuits a net is drawn nowhere.
    fn finding(
        &self,
        text: String,
        places: &[PlaceId],
        transitions: &[TransitionId],
        reason: Reason,
    ) -> Finding {
        let drawn = transitions.iter().filter(|transition| transition.index() < self.flat.transitions.len());
        let spots = places
            .iter()
            .map(|place| self.flat.places[place.index()])
            .chain(drawn.map(|&transition| self.task_of(transition)));
        let highlights = spots
            .flat_map(|spot| self.highlight(spot, reason))
            .map(|mark| netloom_protocol::Highlight { reason, ..mark });
        Finding { text, highlights: highlights.collect(), ..Finding::default() }
    }

    /// A property with what speaks for or against it. Nodes that spoil it show as causes.
    fn property(
        &self,
        name: &str,
        holds: Option<bool>,
        text: String,
        places: &[PlaceId],
        transitions: &[TransitionId],
    ) -> Finding {
        let condition =
            holds.map_or(Condition::Unknown, |holds| if holds { Condition::Holds } else { Condition::Fails });
        let reason = if holds == Some(true) { Reason::Member } else { Reason::Cause };
        Finding {
            property: Some((name.into(), condition)),
            ..self.finding(text, places, transitions, reason)
        }
    }

    /// The finding with a run to play, if the drawn net has all its steps.
    fn with_run(&self, finding: Finding, run: Option<&[TransitionId]>) -> Finding {
        let playable = run.filter(|run| run.iter().all(|step| step.index() < self.flat.transitions.len()));
        Finding { run: playable.map(|run| self.ids(run)), ..finding }
    }
}
