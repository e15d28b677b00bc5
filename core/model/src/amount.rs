//! Times and shares as whole millionths, so that sums are exact.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Problem;

const ONE: u64 = 1_000_000;
/// Up to here every millionth survives a trip through a JSON number.
const LARGEST: f64 = 1e9;

/// A date, a length of time, a share or a probability. Never negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Amount(#[cfg_attr(feature = "schema", schemars(with = "f64", range(min = 0, max = LARGEST)))] u64);

impl Amount {
    pub const fn whole(units: u32) -> Self {
        Self(units as u64 * ONE)
    }

    /// The nearest amount, if `value` lies between 0 and a billion.
    pub fn new(value: f64) -> Option<Self> {
        (0.0..=LARGEST).contains(&value).then(|| Self((value * ONE as f64).round() as u64))
    }

    /// Reads a number as people type it, with a decimal point or comma.
    pub fn parse(text: &str) -> Option<Self> {
        let (whole, fraction) = text.trim().split_once(['.', ',']).unwrap_or((text.trim(), ""));
        // "1,500" could be either of two numbers.
        let ambiguous = text.contains(',') && fraction.len() == 3 && whole != "0";
        let readable = !ambiguous && fraction.len() <= 6 && whole.len() + fraction.len() > 0;
        let millionths = format!("0{whole}{fraction:0<6}").parse().ok()?;
        (readable && millionths <= LARGEST as u64 * ONE).then_some(Self(millionths))
    }

    /// Reads "5", "5-15" or nothing.
    pub fn parse_interval(text: &str) -> Result<Option<(Self, Self)>, Problem> {
        let (shortest, longest) = text.split_once(['-', '–']).unwrap_or((text, text));
        let unreadable = || {
            Problem::new(
                format!("“{text}” is not a duration."),
                "Type a number such as 7.5, or a range such as 5-15.",
            )
        };
        (!text.trim().is_empty())
            .then(|| Self::parse(shortest).zip(Self::parse(longest)).ok_or_else(unreadable))
            .transpose()
    }

    /// An interval as [`Self::parse_interval`] reads it.
    pub fn interval((shortest, longest): (Self, Self)) -> String {
        if shortest == longest { shortest.to_string() } else { format!("{shortest}–{longest}") }
    }

    /// Reads "0.25", "25%" or nothing.
    pub fn parse_share(text: &str) -> Result<Option<Self>, Problem> {
        let share = match text.trim().strip_suffix('%') {
            Some(percent) => Self::parse(percent).map(|percent| Self(percent.0 / 100)),
            None => Self::parse(text),
        };
        let unreadable =
            || Problem::new(format!("“{text}” is not a probability."), "Type one such as 0.25 or 25%.");
        (!text.trim().is_empty())
            .then(|| share.filter(|share| share.0 <= ONE).ok_or_else(unreadable))
            .transpose()
    }

    pub fn millionths(self) -> u64 {
        self.0
    }

    /// The largest amount, if there are more than a billion.
    pub fn from_millionths(millionths: u64) -> Self {
        Self(millionths.min(LARGEST as u64 * ONE))
    }

    pub fn value(self) -> f64 {
        self.0 as f64 / ONE as f64
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = format!("{}.{:06}", self.0 / ONE, self.0 % ONE);
        out.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % ONE {
            0 => serializer.serialize_u64(self.0 / ONE),
            _ => serializer.serialize_f64(self.value()),
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(f64::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("a time or a share must lie between 0 and 1000000000"))
    }
}
