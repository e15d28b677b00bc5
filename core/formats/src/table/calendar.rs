//! Dates as plain numbers or on the calendar. A calendar has one offset from UTC, so each of its days has 24 hours.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use netloom_model::{Amount, Document, Problem, TimeUnit};

use super::date::{invalid_date_error, is_date, parse_dates, parse_time_of_day};

/// The origin of a document whose dates are times of day.
const MIDNIGHT: &str = "00:00";

/// Returns the time from midnight to the time of day in `text`, in `unit`.
pub(super) fn convert_time_of_day(text: &str, unit: TimeUnit) -> Option<Amount> {
    Amount::new(parse_time_of_day(text)? / f64::from(unit.seconds()))
}

/// A document's way of counting time.
#[derive(Clone, Copy, Debug)]
pub struct Calendar {
    pub(super) origin: Option<DateTime>,
    /// That of `origin`, if the dates had a zone.
    pub(super) offset: Option<Offset>,
    /// Dates are times of day, and count on past 24 hours.
    pub is_clock: bool,
    pub unit: TimeUnit,
}

impl Calendar {
    pub fn new(document: &Document) -> Self {
        Self {
            origin: document.origin.parse().ok(),
            offset: Pieces::parse(&document.origin).ok().and_then(|pieces| pieces.to_numeric_offset()),
            is_clock: document.origin == MIDNIGHT,
            unit: document.time_unit,
        }
    }

    /// The value of [`Document::origin`] for this calendar.
    pub(super) fn format_origin(self) -> String {
        match (self.origin, self.offset) {
            (Some(origin), Some(offset)) => Pieces::from(origin).with_offset(offset).to_string(),
            (Some(origin), None) => origin.to_string(),
            (None, _) => if self.is_clock { MIDNIGHT } else { "" }.into(),
        }
    }

    pub fn has_dates(self) -> bool {
        self.origin.is_some()
    }

    /// Whether a date is shown as a bare number, in the unit.
    pub fn is_plain(self) -> bool {
        !self.has_dates() && !self.is_clock
    }

    /// Makes another unit the document's. Numbers take it on, but calendar dates and times of day stay where they are.
    pub fn change_unit(document: &mut Document, unit: TimeUnit) -> Result<(), Problem> {
        let (is_plain, scale) = (
            Self::new(document).is_plain(),
            f64::from(document.time_unit.seconds()) / f64::from(unit.seconds()),
        );
        let too_far =
            || Problem::new("The cases' dates reach too far for that unit.", "Choose a longer one.");
        for case in document.cases.iter_mut().filter(|_| !is_plain) {
            for date in case.deadline.iter_mut().chain([&mut case.arrival]) {
                *date = Amount::new(date.value() * scale).ok_or_else(too_far)?;
            }
        }
        document.time_unit = unit;
        Ok(())
    }

    fn moment(self, origin: DateTime, millionths: i64) -> Option<DateTime> {
        origin
            .checked_add(SignedDuration::from_millis(
                (millionths as f64 * f64::from(self.unit.seconds()) / 1000.0).round() as i64,
            ))
            .ok()
    }

    pub(super) fn since(self, date: DateTime) -> Option<Amount> {
        Amount::new(date.duration_since(self.origin?).as_secs_f64() / f64::from(self.unit.seconds()))
    }

    /// A date, given in millionths of the unit, as [`Self::read`] takes it back.
    pub fn show(self, millionths: i64) -> String {
        // A millionth of a day is a tenth of a second, so whole seconds are recovered by rounding.
        match self.origin.and_then(|origin| self.moment(origin, millionths)?.round(jiff::Unit::Second).ok()) {
            Some(date) => date.strftime(if date.second() == 0 { "%F %H:%M" } else { "%F %T" }).to_string(),
            None if self.is_clock && millionths >= 0 => {
                let seconds = (millionths as f64 * f64::from(self.unit.seconds()) / 1e6).round() as i64;
                let rest = if seconds % 60 == 0 { String::new() } else { format!(":{:02}", seconds % 60) };
                format!("{:02}:{:02}{rest}", seconds / 3600, seconds / 60 % 60)
            }
            None => (millionths as f64 / 1e6).to_string(),
        }
    }

    /// Milliseconds since 1970, for event logs. Plain numbers count from the year 2000.
    pub fn stamp(self, millionths: i64) -> Result<u64, Problem> {
        let date = self.moment(self.origin.unwrap_or(DateTime::constant(2000, 1, 1, 0, 0, 0, 0)), millionths);
        let instant = date.and_then(|date| self.offset.unwrap_or(Offset::UTC).to_timestamp(date).ok());
        let since = instant.and_then(|instant| instant.as_millisecond().try_into().ok());
        since.ok_or_else(|| {
            Problem::new("A log holds dates from 1970 to 9999, and these go beyond.", "Simulate fewer cases.")
        })
    }

    /// One date, as it is typed.
    pub fn read(self, text: &str, is_deadline: bool) -> Result<Amount, Problem> {
        if !is_date(text) {
            return convert_time_of_day(text, self.unit)
                .map_or_else(|| super::parse_length(text, self.unit), Ok);
        }
        let date = parse_dates(&[text], None).map_err(|(_, problem)| problem)?[0];
        let is_comparable = self.has_dates() && (date.offset.is_none() || self.offset.is_some());
        let date = date
            .to_civil(self.offset, is_deadline)
            .filter(|_| is_comparable)
            .ok_or_else(|| invalid_date_error(text))?;
        self.since(date).ok_or_else(|| {
            Problem::new(
                format!("“{text}” is before the first date, {}.", self.show(0)),
                "Give the whole list anew.",
            )
        })
    }
}
