//! Calendar dates and times of day as people write them.

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use jiff::{SignedDuration, fmt::strtime};
use netloom_model::Problem;

const NAMED_MONTH_FORMATS: [&str; 4] = ["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const SECONDS_PER_DAY: f64 = 86_400.0;

/// Which field comes first in a date such as `04/01/27`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FieldOrder {
    Day,
    Month,
    Year,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ParsedDate {
    pub civil: DateTime,
    pub offset: Option<Offset>,
    pub has_time: bool,
}

impl FieldOrder {
    pub const ALL: [Self; 3] = [Self::Day, Self::Month, Self::Year];

    /// Reads a pattern such as `dd/mm/yyyy`.
    pub fn from_pattern(pattern: &str) -> Option<Self> {
        let pattern = pattern.to_lowercase();
        let index = ['d', 'm', 'y'].iter().position(|&field| pattern.starts_with(field))?;
        ['d', 'm', 'y'].iter().all(|&field| pattern.contains(field)).then_some(Self::ALL[index])
    }
}

/// Returns the seconds since midnight of `9:30`, `21:30:15.5`, `9:30 p.m.` or `9 PM`.
pub(super) fn parse_time_of_day(text: &str) -> Option<f64> {
    let text = text.to_lowercase().replace(char::is_whitespace, "");
    let (clock, meridiem) = text.split_at(text.find(['a', 'p']).unwrap_or(text.len()));
    let mut fields = clock.split(':');
    let hour: u8 = fields.next()?.parse().ok()?;
    let minute: u8 = fields.next().map_or((!meridiem.is_empty()).then_some(0), |field| field.parse().ok())?;
    let second: f64 = fields.next().map_or(Some(0.0), |field| field.replace(',', ".").parse().ok())?;
    let hour = match (&*meridiem.replace('.', ""), hour) {
        ("", _) => hour,
        ("am", 1..=12) => hour % 12,
        ("pm", 1..=12) => hour % 12 + 12,
        _ => return None,
    };
    let seconds = f64::from(hour) * 3600.0 + f64::from(minute) * 60.0 + second;
    (fields.next().is_none() && minute < 60 && (0.0..60.0).contains(&second) && seconds <= SECONDS_PER_DAY)
        .then_some(seconds)
}

/// Reads `Z`, `UTC`, `+01:00`, `-0500` or `GMT+1`. A zone's name in square brackets may follow.
fn parse_offset(text: &str) -> Option<Offset> {
    let text = text.split('[').next()?.trim().to_uppercase();
    let signed = ["UTC", "GMT", "Z"].iter().find_map(|name| text.strip_prefix(name)).unwrap_or(&text).trim();
    if signed.is_empty() {
        return Some(Offset::UTC);
    }
    let digits = signed.strip_prefix(['+', '-'])?.replace(':', "");
    let value: i32 = digits.parse::<u16>().ok()?.into();
    let minutes = if digits.len() > 2 { value / 100 * 60 + value % 100 } else { value * 60 };
    Offset::from_seconds(minutes * if signed.starts_with('-') { -60 } else { 60 }).ok()
}

/// A year of two digits lies between 1969 and 2068, as in POSIX.
fn parse_year(text: &str) -> Option<i16> {
    match (text.len(), text.parse().ok()?) {
        (4, year @ 1000..) => Some(year),
        (2, year) => Some(year + if year < 69 { 2000 } else { 1900 }),
        _ => None,
    }
}

fn parse_day(text: &str, order: FieldOrder) -> Option<Date> {
    let is_weekday =
        |word: &&str| word.len() > 2 && WEEKDAYS.iter().any(|day| day.starts_with(&word.to_lowercase()));
    let words = text.split(|letter: char| letter.is_whitespace() || "-/.,".contains(letter));
    let mut fields = words.filter(|word| !word.is_empty() && *word != "at" && !is_weekday(word));
    let [first, second, third] = [fields.next()?, fields.next()?, fields.next()?];
    if fields.next().is_some() {
        return None;
    }
    if [first, second].iter().any(|field| field.starts_with(char::is_alphabetic)) {
        let [first, second] = [first, second].map(|field| match field.starts_with(char::is_alphabetic) {
            true => {
                if field.eq_ignore_ascii_case("sept") {
                    "Sep"
                } else {
                    field
                }
            }
            false => field.trim_end_matches(char::is_alphabetic),
        });
        let text = match parse_year(first).filter(|_| first.len() == 4) {
            Some(year) => format!("{third} {second} {year}"),
            None => format!("{first} {second} {}", parse_year(third)?),
        };
        return NAMED_MONTH_FORMATS
            .iter()
            .find_map(|format| strtime::parse(format, &text).ok()?.to_date().ok());
    }
    let [year, month, day] = match order {
        _ if first.len() == 4 => [first, second, third],
        FieldOrder::Day => [third, second, first],
        FieldOrder::Month => [third, first, second],
        FieldOrder::Year => [first, second, third],
    };
    let has_separators = text.matches(['-', '/', '.']).count() >= 2;
    Date::new(parse_year(year)?, month.parse().ok()?, day.parse().ok()?).ok().filter(|_| has_separators)
}

impl ParsedDate {
    pub fn parse(text: &str, order: FieldOrder) -> Option<Self> {
        let has_meridiem = text.trim_end_matches('.').ends_with(['m', 'M']);
        let hour_end = text
            .find(':')
            .or_else(|| text.rfind(|letter: char| letter.is_ascii_digit()).filter(|_| has_meridiem));
        let Some(hour_end) = hour_end else {
            return Some(Self { civil: parse_day(text, order)?.into(), offset: None, has_time: false });
        };
        let (day, rest) =
            text.split_at(text[..hour_end].trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        let (time, zone) = rest.split_at(rest.find(['+', '-', 'Z', 'z', 'U', 'G']).unwrap_or(rest.len()));
        let since_midnight = SignedDuration::from_secs_f64(parse_time_of_day(time)?);
        Some(Self {
            civil: DateTime::from(parse_day(day.trim_end_matches('T'), order)?)
                .checked_add(since_midnight)
                .ok()?,
            offset: if zone.is_empty() { None } else { Some(parse_offset(zone)?) },
            has_time: true,
        })
    }

    /// Returns the date on the clock of `offset`. A deadline without a time is at its day's end.
    pub fn to_civil(self, offset: Option<Offset>, is_deadline: bool) -> Option<DateTime> {
        let shift =
            self.offset.zip(offset).map_or(SignedDuration::ZERO, |(own, target)| target.duration_since(own));
        let date = self.civil.checked_add(shift).ok()?;
        if is_deadline && !self.has_time { date.tomorrow().ok() } else { Some(date) }
    }
}

/// Whether a cell is meant as a calendar date, valid or not.
pub(super) fn is_date(text: &str) -> bool {
    text.contains('/')
        || text.matches('-').count() > 1
        || FieldOrder::ALL.iter().any(|&order| ParsedDate::parse(text, order).is_some())
}

pub(super) fn invalid_date_error(text: &str) -> Problem {
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    if text.contains(':')
        && last_word.len() > 2
        && last_word.chars().all(|letter| letter.is_ascii_uppercase())
        && parse_offset(last_word).is_none()
    {
        let cause = format!("The time zone “{last_word}” is an abbreviation, and those are not unique.");
        return Problem::new(cause, "Write its offset, like +01:00, or leave it out of all dates.");
    }
    Problem::new(
        format!("“{text}” is not a date that fits the others."),
        "Write all dates like 2027-01-04 09:30, or all as plain numbers.",
    )
}

/// Reads `texts` in one order of fields: `stated_order`, or else the only one that fits them all. An error comes with
/// the index of its text.
pub(super) fn parse_dates(
    texts: &[&str],
    stated_order: Option<FieldOrder>,
) -> Result<Vec<ParsedDate>, (usize, Problem)> {
    let mut readings = Vec::from_iter(
        FieldOrder::ALL
            .into_iter()
            .filter(|&order| stated_order.is_none_or(|stated| stated == order))
            .map(|order| (order, Vec::new())),
    );
    for (index, text) in texts.iter().enumerate() {
        readings.retain_mut(|(order, dates)| {
            ParsedDate::parse(text, *order).map(|date| dates.push(date)).is_some()
        });
        if readings.is_empty() {
            return Err((index, invalid_date_error(text)));
        }
    }
    let span_of = |dates: &[ParsedDate]| {
        let civils = || dates.iter().map(|date| date.civil);
        civils().max().zip(civils().min()).map(|(last, first)| last.duration_since(first))
    };
    let (likeliest_order, likeliest) = readings.remove(0);
    // Points go with the day first. A short year comes first with hyphens, or where that brings the dates closer.
    let all_contain =
        |sign: char| texts.iter().all(|text| text.split(':').next().is_some_and(|day| day.contains(sign)));
    readings.retain(|(order, dates)| match order {
        FieldOrder::Year => all_contain('-') || span_of(dates) < span_of(&likeliest),
        _ => !all_contain('.'),
    });
    for (order, dates) in readings {
        if let Some(index) = dates.iter().zip(&likeliest).position(|(other, own)| other != own) {
            let field = if order == FieldOrder::Month && likeliest_order == FieldOrder::Day {
                "month"
            } else {
                "year"
            };
            let cause = format!("In “{}” either number could be the {field}.", texts[index]);
            let hint = "Write dates like 2027-01-04 09:30, or head the column like “arrival (dd/mm/yy)”.";
            return Err((index, Problem::new(cause, hint)));
        }
    }
    Ok(likeliest)
}
