//! Exercises: their goals, the feedback on an attempt, the marking of a class, and the built-in course.
//!
//! Every search here has a budget counted in steps, so the page and the command give the same marks.
//!
//! ```
//! use netloom_lessons::{Standing, course::LESSONS, judge, overall};
//!
//! assert_eq!(overall(&judge(&LESSONS[2].document(), &LESSONS[2].model_answer())), Standing::Met);
//! ```

mod answers;
pub mod course;
mod goals;
pub mod marking;

use answers::{Answer, match_answers};
pub use goals::{Kind, graphs::Drawn};
use netloom_diagram::{Drawing, Marks, Scene, layout};
use netloom_model::{Document, Edition, Exercise, Problem, aids, quoted};
use netloom_protocol::Witness;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Met,
    /// This copy lacks what it takes to tell.
    Sealed,
    Undecided,
    Missed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Feedback {
    pub goal: String,
    pub standing: Standing,
    pub text: String,
    /// A run of the student's net that shows the fault.
    pub run: Option<Witness>,
}

/// Judges an attempt by the goals, the locks and the starting net of `exercise`. Of the attempt's own exercise, only
/// the answers count.
pub fn judge(exercise: &Document, attempt: &Document) -> Vec<Feedback> {
    let Some(key @ Exercise { goals, locked, edition, .. }) = &exercise.exercise else { return Vec::new() };
    let one = |((kind, terms), answer): (&(String, String), Answer)| {
        let goal = Kind::named(kind).map_or_else(|| kind.clone(), |kind| kind.demand(terms));
        let finding = match Kind::named(kind) {
            _ if *edition == Edition::Sealed => {
                return Feedback { goal, standing: Standing::Sealed, text: String::new(), run: None };
            }
            Some(kind) => kind.check(&goals::Case { exercise, attempt, terms, answer: answer.text() }),
            None => Err(Problem::new(
                format!("This Netloom knows no goal “{kind}”."),
                "Reload the page, or update the command.",
            )),
        };
        match finding {
            Ok(None) => Feedback { goal, standing: Standing::Met, text: String::new(), run: None },
            Ok(Some(_)) if !matches!(answer, Answer::Given(_)) => {
                let text =
                    format!("The student's copy does not have the goal {} in these words.", quoted(&goal));
                Feedback { goal, standing: Standing::Undecided, text, run: None }
            }
            Ok(Some(goals::Miss(text, run))) => Feedback { goal, standing: Standing::Missed, text, run },
            Err(problem) => {
                Feedback { goal, standing: Standing::Undecided, text: problem.to_string(), run: None }
            }
        }
    };
    let spoilt = (exercise.fixed_part(locked) != attempt.fixed_part(locked)).then(|| Feedback {
        goal: "Keep the locked part.".into(),
        standing: Standing::Missed,
        text: "It has been changed, or this answers another exercise.".into(),
        run: None,
    });
    spoilt
        .into_iter()
        .chain(goals.iter().zip(match_answers(key, attempt.exercise.as_ref())).map(one))
        .collect()
}

/// The worst of them.
pub fn overall(feedback: &[Feedback]) -> Standing {
    feedback.iter().map(|own| own.standing).max().unwrap_or(Standing::Undecided)
}

/// The copy that students get. Where a goal asks about the net and not for a change to it, all of it is locked.
pub fn hand_out(document: &Document, edition: Edition) -> Document {
    let mut copy = document.clone();
    let Some(exercise) = &mut copy.exercise else { return copy };
    (exercise.edition, exercise.answers, exercise.student) = (edition, Vec::new(), String::new());
    let kinds: Vec<_> = exercise.goals.iter().filter_map(|goal| Kind::named(&goal.0)).collect();
    if kinds.iter().any(|kind| kind.takes_answer()) {
        let main = &document.workflows[0];
        exercise.locked = main.nodes().map(|node| main.id_of(node).into()).collect();
    }
    if exercise.hidden.iter().any(|aid| aid == aids::VERDICT) {
        exercise.hidden.push(aids::REPAIRS.into());
    }
    for (kind, terms) in exercise.goals.iter_mut().filter(|_| edition == Edition::Sealed) {
        *terms = Kind::named(kind).map_or("", |kind| kind.sealed(terms)).into();
    }
    // A saved run may be the very answer.
    copy.runs.clear();
    copy
}

/// The main workflow, with the faults that a run ends in.
pub fn picture(document: &Document, run: Option<&Witness>) -> Result<Scene, Problem> {
    let (mut workflow, mut marks) = (document.workflows[0].clone(), Marks::default());
    layout::complete(&mut workflow)?;
    run.inspect(|run| marks.highlight(&workflow, &run.highlights));
    Ok(Drawing::new(&workflow)?.scene(&workflow, &document.resources, &marks, None))
}
