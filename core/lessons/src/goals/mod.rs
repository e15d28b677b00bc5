//! The kinds of goal. Each has terms, which the lecturer types, and some take an answer from the student.

pub mod graphs;
mod people;
mod questions;
mod runs;
mod soundness;

use netloom_model::{Document, Problem, Task, list, quoted};
use netloom_protocol::Witness;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sound,
    Break,
    Allow,
    Forbid,
    Like,
    Reach,
    Reachability,
    Coverability,
    Invariant,
    Roles,
    Staff,
    Question,
}

pub struct Case<'c> {
    pub exercise: &'c Document,
    pub attempt: &'c Document,
    pub terms: &'c str,
    pub answer: &'c str,
}

/// Why a goal is not met, with a run that shows it.
pub struct Miss(pub String, pub Option<Witness>);

/// A problem means that it cannot be told.
type Finding = Result<Option<Miss>, Problem>;

fn miss(text: impl Into<String>) -> Finding {
    Ok(Some(Miss(text.into(), None)))
}

/// Names match whatever their letter case and spacing.
pub(crate) fn key(name: &str) -> String {
    name.chars().filter(|letter| !letter.is_whitespace()).flat_map(char::to_lowercase).collect()
}

fn lines(terms: &str) -> impl Iterator<Item = &str> {
    terms.lines().map(str::trim).filter(|line| !line.is_empty())
}

/// The tasks that stand for work.
fn work(document: &Document) -> impl Iterator<Item = &Task> {
    document.workflows.iter().flat_map(|workflow| &workflow.tasks).filter(|task| !task.silent)
}

fn unfinished(what: &str) -> Problem {
    Problem::new("This goal is not filled in.", format!("The lecturer must give {what}."))
}

impl Kind {
    /// Each kind with its name in files, its title, and what its terms are.
    pub const ALL: [(Self, &str, &str, &str); 12] = [
        (Self::Sound, "sound", "Make it sound", "The tasks that must stay, one to a line"),
        (
            Self::Break,
            "break",
            "Break only these conditions",
            "Any of: option to complete, proper completion, no dead tasks",
        ),
        (
            Self::Allow,
            "allow",
            "Allow these runs",
            "A whole run to a line: Record, Assess, Pay. End with ... for just its start",
        ),
        (
            Self::Forbid,
            "forbid",
            "Forbid these runs",
            "A whole run to a line, its start and then ..., or a rule: Pay before Assess",
        ),
        (Self::Like, "like", "Behave like a reference net", "The net as text: Record: start -> a b"),
        (Self::Reach, "reach", "Reach a marking by playing", "A marking: p1 + 2 p3"),
        (Self::Reachability, "reachability", "Build the reachability graph", ""),
        (Self::Coverability, "coverability", "Build the coverability graph", ""),
        (
            Self::Invariant,
            "invariant",
            "Give a place invariant",
            "The places that it must cover, if any: p1, p3",
        ),
        (
            Self::Roles,
            "roles",
            "Give out the roles",
            "A rule to a line: Pay with File, Pay apart from Assess, or 2 hand-overs",
        ),
        (
            Self::Staff,
            "staff",
            "Meet the deadlines with this staff",
            "At most so many in all, or of each: Clerk 2, Expert 1",
        ),
        (
            Self::Question,
            "question",
            "Answer a question",
            "The question, then a right answer to a line: a word, a number, or names with commas",
        ),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    pub fn takes_answer(self) -> bool {
        matches!(
            self,
            Self::Reach | Self::Reachability | Self::Coverability | Self::Invariant | Self::Question
        )
    }

    /// What is left of its terms when they must not give the answer away.
    pub fn sealed(self, terms: &str) -> &str {
        match self {
            Self::Allow | Self::Forbid | Self::Like => "",
            Self::Question => lines(terms).next().unwrap_or_default(),
            _ => terms,
        }
    }

    /// The terms that a new goal begins with.
    pub fn first_terms(self, document: &Document) -> Result<String, Problem> {
        Ok(match self {
            Self::Sound => Vec::from_iter(work(document).map(Task::title)).join("\n"),
            Self::Like => document.notation()?,
            _ => String::new(),
        })
    }

    /// The goal as the student reads it.
    pub fn demand(self, terms: &str) -> String {
        let terms = Vec::from_iter(lines(self.sealed(terms))).join("; ");
        match self {
            Self::Sound => "Make the workflow sound.".into(),
            Self::Break => format!("Break these conditions of soundness, and no others: {terms}."),
            Self::Allow => "Allow the runs that the text asks for.".into(),
            Self::Forbid => "Allow no run that the text rules out.".into(),
            Self::Like => "Allow just the runs that the text describes.".into(),
            Self::Reach => format!("Play until the marking is {}.", quoted(&terms)),
            Self::Reachability => "Build the reachability graph.".into(),
            Self::Coverability => "Build the coverability graph.".into(),
            Self::Invariant if terms.is_empty() => "Give a place invariant.".into(),
            Self::Invariant => format!(
                "Give a place invariant that covers {}.",
                list(terms.split([',', ';']).map(|name| quoted(name.trim())))
            ),
            Self::Roles if terms.is_empty() => "Give every task a role.".into(),
            Self::Roles => format!("Give every task a role: {terms}."),
            Self::Question => terms,
            Self::Staff => format!("Meet every deadline with a staff of at most {terms}."),
        }
    }

    pub(crate) fn check(self, case: &Case) -> Finding {
        match self {
            Self::Sound => soundness::sound(case),
            Self::Break => soundness::broken(case),
            Self::Allow => runs::allowed(case),
            Self::Forbid => runs::forbidden(case),
            Self::Like => runs::alike(case),
            Self::Reach => questions::reached(case),
            Self::Reachability | Self::Coverability => graphs::built(case, self == Self::Coverability),
            Self::Invariant => questions::invariant(case),
            Self::Roles => people::roles(case),
            Self::Question => questions::answered(case),
            Self::Staff => people::staff(case),
        }
    }
}
