//! Goals that ask about the lecturer's net: a run to a marking, an invariant, or anything with a short answer.

use netloom_engine::Labels;
use netloom_formats::table::parse_number_readings;
use netloom_model::{Document, Flat, FlatIds, Problem, list, quoted};
use netloom_net::{Marking, TransitionId};

use super::{Case, Finding, key, lines, miss, unfinished};

/// A net with the words that questions and answers use for it.
pub struct Named {
    pub flat: Flat,
    pub ids: FlatIds,
    pub labels: Labels,
}

impl Named {
    pub fn new(document: &Document) -> Result<Self, Problem> {
        let flat = document.lower(0)?;
        let ids = document.flat_ids(&flat);
        Ok(Self { labels: Labels::of(document, &flat, &ids), flat, ids })
    }

    fn marking(&self, text: &str) -> Result<Marking, Problem> {
        self.labels.read_marking(text, &self.ids.places)
    }
}

/// The answer is transition ids, one to a line.
pub fn reached(case: &Case) -> Finding {
    let net = Named::new(case.exercise)?;
    if case.terms.trim().is_empty() {
        return Err(unfinished("a marking"));
    }
    let target = net.marking(case.terms)?;
    let step = |id: &str| {
        net.ids.transitions.iter().position(|own| own == id).map(|index| TransitionId(index as u32))
    };
    let run: Option<Vec<_>> = case.answer.lines().map(step).collect();
    match run.and_then(|run| net.flat.net.replay(&net.flat.start(), &run).ok()) {
        Some(end) if end == target => Ok(None),
        _ if case.answer.is_empty() => miss("Play a run, and give it as your answer."),
        Some(end) => miss(format!(
            "Your run ends in {}.",
            quoted(&net.labels.marking(end.marked().map(|(place, tokens)| (place, tokens.into()))))
        )),
        None => miss("Your run cannot be played on this net."),
    }
}

/// Returns each value that `text` can mean as a number, a fraction or a percentage. Its likeliest comes first.
fn parse_values(text: &str) -> Vec<f64> {
    let text = text.trim();
    if let Some(percent) = text.strip_suffix('%') {
        return parse_number_readings(percent).iter().map(|value| value / 100.0).collect();
    }
    let Some((numerator, denominator)) = text.split_once('/') else { return parse_number_readings(text) };
    let pairs = parse_number_readings(numerator).into_iter().zip(parse_number_readings(denominator));
    pairs.map(|(numerator, denominator)| numerator / denominator).filter(|value| value.is_finite()).collect()
}

/// `None` unless both are numbers. `given` may be off by a hundredth, unless both are written as whole numbers, and
/// may leave out the percent sign of `expected`.
fn compare_numbers(expected: &str, given: &str) -> Option<bool> {
    let expected_value = *parse_values(expected).first()?;
    let mut given_values = Some(parse_values(given)).filter(|values| !values.is_empty())?;
    if expected.ends_with('%') {
        given_values.extend(parse_number_readings(given).iter().map(|value| value / 100.0));
    }
    let is_count = expected_value.fract() == 0.0 && !expected.contains(['.', '%']);
    Some(given_values.into_iter().any(|value| {
        let tolerance = if is_count && value.fract() == 0.0 { 0.0 } else { expected_value.abs() / 100.0 };
        (value - expected_value).abs() <= tolerance
    }))
}

/// Names count in any order.
pub fn answered(case: &Case) -> Finding {
    let names = |text: &str| {
        std::collections::BTreeSet::from_iter(text.split([',', ';']).map(key).filter(|name| !name.is_empty()))
    };
    let is_right = |right: &str| {
        compare_numbers(right, case.answer).unwrap_or_else(|| names(right) == names(case.answer))
    };
    lines(case.terms).nth(1).ok_or_else(|| unfinished("a question, and its answer on the next line"))?;
    match case.answer.trim() {
        "" => miss("Type your answer."),
        _ if lines(case.terms).skip(1).any(is_right) => Ok(None),
        given => miss(format!("{} is not right.", quoted(given))),
    }
}

/// The answer is a weighted sum of places, which may go on to say what it equals.
pub fn invariant(case: &Case) -> Finding {
    let net = Named::new(case.exercise)?;
    let (wanted, (sum, total)) =
        (net.marking(case.terms)?, case.answer.split_once('=').unwrap_or((case.answer, "")));
    let weights = match net.marking(sum) {
        Ok(weights) if weights.total() > 0 => weights,
        Ok(_) => return miss("Type a sum of places whose weighted tokens never change, such as a + 2 b."),
        Err(problem) => return miss(problem.to_string()),
    };
    for (id, transition) in net.flat.net.transitions() {
        let change: i128 = transition
            .effect()
            .into_iter()
            .map(|(place, change)| i128::from(weights[place]) * i128::from(change))
            .sum();
        if change != 0 {
            let verb = if change > 0 { "raises" } else { "lowers" };
            return miss(format!(
                "Firing {} {verb} your sum by {}.",
                quoted(&net.labels.transitions[id.index()]),
                change.abs()
            ));
        }
    }
    let uncovered = list(
        wanted
            .marked()
            .filter(|entry| weights[entry.0] == 0)
            .map(|entry| quoted(&net.labels.places[entry.0.index()])),
    );
    let constant: u128 = net
        .flat
        .start()
        .marked()
        .map(|(place, tokens)| u128::from(weights[place]) * u128::from(tokens))
        .sum();
    if !uncovered.is_empty() {
        miss(format!("That is an invariant, but it leaves out {uncovered}."))
    } else if !total.trim().is_empty() && total.trim().parse() != Ok(constant) {
        miss(format!("That is an invariant, but it does not equal {}.", total.trim()))
    } else {
        Ok(None)
    }
}
