//! Finds a student's answer to each goal, though the lecturer may have changed the goals since handing them out.

use netloom_model::Exercise;

use crate::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<'a> {
    /// To the same goal. Empty if none was given or the goal takes none.
    Given(&'a str),
    /// To the one goal of this kind that the student's copy words otherwise.
    Reworded(&'a str),
    /// The student's copy lacks the goal.
    NotAsked,
}

impl<'a> Answer<'a> {
    pub fn text(self) -> &'a str {
        match self {
            Self::Given(text) | Self::Reworded(text) => text,
            Self::NotAsked => "",
        }
    }
}

/// A goal's kind, and its terms as students see them.
fn identify_goal((name, terms): &(String, String)) -> Option<(Kind, String)> {
    let kind = Kind::named(name).filter(|kind| kind.takes_answer())?;
    Some((kind, crate::goals::key(kind.sealed(terms))))
}

/// Returns an answer for each goal of `key`.
pub fn match_answers<'a>(key: &Exercise, attempt: Option<&'a Exercise>) -> Vec<Answer<'a>> {
    let Some(attempt) = attempt else { return vec![Answer::Given(""); key.goals.len()] };
    let answer_texts = attempt.answers.iter().map(String::as_str).chain(std::iter::repeat(""));
    let mut unused = Vec::from_iter(
        attempt.goals.iter().zip(answer_texts).filter_map(|(goal, text)| Some((identify_goal(goal)?, text))),
    );
    let mut unmatched = Vec::new();
    let mut answers = Vec::new();
    for goal in key.goals.iter().map(identify_goal) {
        let position = unused.iter().position(|(own, _)| Some(own) == goal.as_ref());
        answers.push(match (goal, position) {
            (None, _) => Answer::Given(""),
            (_, Some(position)) => Answer::Given(unused.remove(position).1),
            (Some((kind, _)), None) => {
                unmatched.push((answers.len(), kind));
                Answer::NotAsked
            }
        });
    }
    for &(index, kind) in &unmatched {
        let candidates = Vec::from_iter(unused.iter().filter(|((own_kind, _), _)| *own_kind == kind));
        if let [(_, text)] = candidates[..]
            && unmatched.iter().filter(|other| other.1 == kind).count() == 1
        {
            answers[index] = Answer::Reworded(text);
        }
    }
    answers
}
