//! Lengths of time, such as `90`, `1.5 h`, `1 h 30 min` or `1:30`, and ranges of them.

use netloom_model::{Amount, Problem, TimeUnit};

use super::number::NumberFormat;

/// In the order of [`TimeUnit::ALL`].
const UNIT_NAMES: [&str; 7] =
    ["s sec second", "m min minute", "h hr hour", "d day", "w wk week", "month", "y yr year"];

pub(super) fn parse_unit(word: &str) -> Option<TimeUnit> {
    let word = word.trim().trim_end_matches('.').to_lowercase();
    let is_name = |name: &str| word == name || (name.len() > 1 && word.strip_suffix('s') == Some(name));
    UNIT_NAMES.iter().position(|names| names.split(' ').any(is_name)).map(|index| TimeUnit::ALL[index])
}

/// Whether the character at `index` is the `e` of an exponent, as in `5.5E-01`.
fn is_exponent_mark(text: &str, index: usize) -> bool {
    let (before, after) = text.split_at(index);
    before.ends_with(|letter: char| letter.is_ascii_digit())
        && after
            .strip_prefix(['e', 'E'])
            .is_some_and(|rest| rest.starts_with(|letter| matches!(letter, '0'..='9' | '+' | '-')))
}

/// Splits `text` into its first number, the word after that, and the rest.
fn split_quantity(text: &str) -> [&str; 3] {
    let word_start =
        text.char_indices().find(|&(index, letter)| letter.is_alphabetic() && !is_exponent_mark(text, index));
    let (number, rest) = text.split_at(word_start.map_or(text.len(), |(index, _)| index));
    let (word, rest) = rest.split_at(rest.find(|letter: char| letter.is_ascii_digit()).unwrap_or(rest.len()));
    [number, word, rest]
}

/// Returns the unit of the first number in `text`.
pub(super) fn find_unit(text: &str) -> Option<TimeUnit> {
    parse_unit(split_quantity(text)[1])
}

/// Splits `5-15` or `5 to 15` into its bounds.
fn split_range(text: &str) -> Option<(&str, &str)> {
    let is_range_sign = |&(index, _): &(usize, &str)| {
        index > 0 && !(text.is_char_boundary(index - 1) && is_exponent_mark(text, index - 1))
    };
    let (index, sign) =
        text.match_indices(['-', '–', '—', '~']).chain(text.match_indices(" to ")).find(is_range_sign)?;
    Some((&text[..index], &text[index + sign.len()..]))
}

/// Returns the seconds of `1:30` or `1:30:15`.
fn parse_clock_length(text: &str) -> Option<f64> {
    let parts: Vec<u32> = text.split(':').map(|part| part.trim().parse().ok()).collect::<Option<_>>()?;
    let seconds = parts.iter().zip([3600.0, 60.0, 1.0]).map(|(&part, scale)| f64::from(part) * scale).sum();
    matches!(parts.len(), 2 | 3).then_some(seconds)
}

#[derive(Clone, Copy)]
pub(super) struct DurationFormat {
    pub numbers: NumberFormat,
    /// The unit of a number that has none.
    pub bare_unit: TimeUnit,
    pub result_unit: TimeUnit,
}

impl DurationFormat {
    fn for_field(unit: TimeUnit) -> Self {
        Self { numbers: NumberFormat::TYPED, bare_unit: unit, result_unit: unit }
    }

    pub fn parse_length(self, text: &str) -> Result<Amount, Problem> {
        let text = text.trim();
        let invalid = || {
            Problem::new(
                format!("“{text}” is not a time."),
                "Write it like 90, 1.5 h or 1:30, from 0 to a billion.",
            )
        };
        let in_result_unit = |value: f64, unit: TimeUnit| {
            value * f64::from(unit.seconds()) / f64::from(self.result_unit.seconds())
        };
        if let Some(seconds) = parse_clock_length(text) {
            return Amount::new(in_result_unit(seconds, TimeUnit::Seconds)).ok_or_else(invalid);
        }
        let mut total = 0.0;
        let mut rest = text;
        loop {
            let [number, word, after] = split_quantity(rest);
            let unit = if word.is_empty() && rest.len() == text.len() {
                Some(self.bare_unit)
            } else {
                parse_unit(word)
            };
            total +=
                in_result_unit(self.numbers.parse(number)?.ok_or_else(invalid)?, unit.ok_or_else(invalid)?);
            rest = after;
            if rest.is_empty() {
                return Amount::new(total).ok_or_else(invalid);
            }
        }
    }

    /// Reads `5`, `5-15` or `30 min - 2 h`. In `1-2 h` the unit is that of both bounds.
    pub fn parse_interval(self, text: &str) -> Result<(Amount, Amount), Problem> {
        let (low, high) = split_range(text).unwrap_or((text, text));
        let bare_unit = find_unit(high).unwrap_or(self.bare_unit);
        Ok((Self { bare_unit, ..self }.parse_length(low)?, self.parse_length(high)?))
    }
}

/// Reads a length of time that is typed into a field. A bare number is in `unit`, as is the result.
pub fn parse_length(text: &str, unit: TimeUnit) -> Result<Amount, Problem> {
    DurationFormat::for_field(unit).parse_length(text)
}

/// As [`parse_length`], for a range or a single length. `None` if `text` is empty.
pub fn parse_interval(text: &str, unit: TimeUnit) -> Result<Option<(Amount, Amount)>, Problem> {
    (!text.is_empty()).then(|| DurationFormat::for_field(unit).parse_interval(text)).transpose()
}
