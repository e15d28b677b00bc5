//! Why an activity that could start does not.

use netloom_diagram::graph::{self, Vertex};
use netloom_diagram::{Scene, Tone};
use netloom_formats::table::Calendar;
use netloom_model::{count, list, quoted};
use netloom_schedule::classes::{Class, Safety, Token};
use netloom_schedule::player::{Decision, Reason};
use netloom_schedule::{NEVER, Process, Time, shown};

const MOST_CLASSES: usize = 40;

pub(crate) fn date(calendar: Calendar, date: Time) -> String {
    if calendar.is_plain() { shown(date) } else { calendar.show(date) }
}

/// One refusal in one of the player's decisions. Its methods take the names of cases by their numbers.
#[derive(Clone, Copy)]
pub struct Wait<'d> {
    process: &'d Process,
    calendar: Calendar,
    decision: &'d Decision,
    refusal: &'d (usize, Reason),
}

impl<'d> Wait<'d> {
    /// The first refusal of each token at each date.
    pub fn all(
        process: &'d Process,
        calendar: Calendar,
        decisions: &'d [Decision],
    ) -> impl Iterator<Item = Self> {
        let waits = decisions.iter().flat_map(move |decision| {
            decision.refused.iter().map(move |refusal| Self { process, calendar, decision, refusal })
        });
        // One that only yields its turn is not held back, since it is considered again at once.
        let (held, mut seen) = (
            waits.filter(|wait| {
                wait.decision.start.is_none() || !matches!(wait.refusal.1, Reason::Turn { .. })
            }),
            (0, Vec::new()),
        );
        held.filter(move |wait| {
            if std::mem::replace(&mut seen.0, wait.date()) != wait.date() {
                seen.1.clear();
            }
            !seen.1.contains(&wait.visit()) && (seen.1.push(wait.visit()), true).1
        })
    }

    /// The case and the step that wait.
    pub fn visit(&self) -> (usize, usize) {
        (self.token().case, self.token().item.step as usize)
    }

    fn token(&self) -> &'d Token {
        &self.decision.fragment.tokens[self.refusal.0]
    }

    pub fn date(&self) -> Time {
        self.decision.fragment.now
    }

    fn task(&self, token: usize) -> &'d str {
        &self.process.works[self.decision.fragment.tokens[token].work].name
    }

    pub fn title(&self) -> String {
        format!("{} · {} waits", date(self.calendar, self.date()), self.task(self.refusal.0))
    }

    /// A token that dies if the refused one fires.
    fn victim(&self) -> Option<usize> {
        let classes = self.decision.fragment.classes(self.process);
        let root = |class: &Class| {
            std::iter::successors(Some(class), |class| class.parent.map(|parent| &classes[parent]))
                .last()
                .map(|root| root.fired)
        };
        classes.iter().filter(|class| root(class) == Some(self.refusal.0)).find_map(|class| class.dead)
    }

    pub fn sentence<'n>(&self, case: impl Fn(usize) -> &'n str) -> String {
        let (fragment, date) = (&self.decision.fragment, |at| date(self.calendar, at));
        let opening = format!(
            "{} of case {} could start at {}",
            quoted(self.task(self.refusal.0)),
            case(self.token().case),
            date(self.date())
        );
        match self.refusal.1 {
            Reason::Classes(Safety::Dead) if let Some(victim) = self.victim() => {
                let (token, conflict) = (&fragment.tokens[victim], fragment.conflict(self.refusal.0, victim));
                let during = conflict
                    .filter(|(from, until)| from < until)
                    .map(|(from, until)| {
                        format!(" They are in conflict from {} to {}.", date(from), date(until))
                    })
                    .unwrap_or_default();
                format!(
                    "{opening}, but then case {} could not start {} by {}.{during}",
                    case(token.case),
                    quoted(self.task(victim)),
                    date(token.until)
                )
            }
            Reason::Classes(safety) => {
                let bounded_tokens =
                    fragment.tokens.iter().enumerate().filter(|(_, token)| token.until < NEVER);
                let windows = list(bounded_tokens.map(|(index, token)| {
                    format!(
                        "{} of case {} by {}",
                        quoted(self.task(index)),
                        case(token.case),
                        date(token.until)
                    )
                }));
                match safety {
                    Safety::Dead => {
                        format!("{opening}, but then one of these starts would be missed: {windows}.")
                    }
                    _ => format!(
                        "{opening}, but if activities then take long, one of these starts is missed: {windows}. Another order keeps those."
                    ),
                }
            }
            Reason::Late(own, best) => format!(
                "{opening}, but looking ahead, that makes {} late, against {best} if it waits.",
                count(own as u64, "case")
            ),
            Reason::Turn { lost: true } => format!(
                "{opening}, but its case can no longer be on time, and it would hold up one that can."
            ),
            Reason::Turn { lost: false } => {
                format!("{opening}, but a more urgent case is about to need the same resource.")
            }
        }
    }

    /// The class graph behind the decision. Each class has the dates at which it is entered.
    pub fn classes<'n>(&self, case: impl Fn(usize) -> &'n str) -> Scene {
        let (fragment, date) = (&self.decision.fragment, |at| date(self.calendar, at));
        let classes = fragment.classes(self.process);
        let depth =
            |&class: &usize| std::iter::successors(Some(class), |&class| classes[class].parent).count();
        let mut drawn = Vec::from_iter(0..classes.len());
        drawn.sort_by_key(depth);
        drawn.truncate(MOST_CLASSES);
        let name = |token: usize| format!("{} ({})", self.task(token), case(fragment.tokens[token].case));
        let vertex = |&number: &usize| {
            let Class { date: [early, late], dead, safety, .. } = classes[number];
            let entered =
                if early == late { date(early) } else { format!("[{}, {}]", date(early), date(late)) };
            let open = (0..classes.len())
                .any(|other| classes[other].parent == Some(number) && !drawn.contains(&other));
            Vertex {
                words: dead.map_or(entered, |dead| format!("{} dies", name(dead))),
                tone: Some([Tone::Bad, Tone::Warn, Tone::Good][safety as usize]),
                open,
            }
        };
        let vertices: Vec<_> = [Vertex { words: date(fragment.now), tone: None, open: false }]
            .into_iter()
            .chain(drawn.iter().map(vertex))
            .collect();
        let position = |class: Option<usize>| {
            drawn.iter().position(|&known| Some(known) == class).map_or(0, |position| position + 1)
        };
        graph::scene(
            &vertices,
            &Vec::from_iter(drawn.iter().map(|&class| {
                (position(classes[class].parent), name(classes[class].fired), position(Some(class)))
            })),
        )
    }
}
