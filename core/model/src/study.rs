//! How a workflow's times are drawn, how it is scheduled, and what to simulate. A link holds it, so it reproduces a result.

use serde::{Deserialize, Serialize};

use crate::{Amount, is_default};

/// How a task's duration is drawn from its interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Distribution {
    #[default]
    Uniform,
    /// Always the likely duration.
    Fixed,
    /// With its peak at the likely duration.
    Triangular,
    /// With the likely duration as its mean.
    Exponential,
    /// With nine in ten within the interval.
    LogNormal,
}

/// Who is served first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Policy {
    /// Every waiting activity that fits starts, the longest-waiting first.
    #[default]
    FirstCome,
    EarliestDeadline,
    /// The token player.
    Player,
    /// A search for the best schedule, with everything known ahead.
    Plan,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Arrivals {
    #[default]
    Poisson,
    Fixed,
    /// The document's own cases.
    Listed,
}

/// How long activities take in a schedule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Lengths {
    #[default]
    Shortest,
    Longest,
    /// Drawn by the study's seed.
    Random,
}

/// How the document's cases are scheduled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Scheduling {
    pub policy: Policy,
    pub durations: Lengths,
}

impl Default for Scheduling {
    fn default() -> Self {
        Self { policy: Policy::Player, durations: Lengths::Shortest }
    }
}

/// What is not given has its usual value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Study {
    #[serde(skip_serializing_if = "is_default")]
    pub arrivals: Arrivals,
    /// Cases in each replication, after the warm-up.
    #[serde(skip_serializing_if = "is_default")]
    pub count: Option<u32>,
    /// Cases that come first and are not counted.
    #[serde(skip_serializing_if = "is_default")]
    pub warm_up: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub replications: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<u64>,
    /// For guards: a case's data as a JSON object, or a list of them to draw from.
    #[serde(skip_serializing_if = "is_default")]
    pub inputs: String,
    /// The first is the one that the others are compared with.
    #[serde(skip_serializing_if = "is_default")]
    pub scenarios: Vec<Scenario>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// The mean time between arrivals.
    #[serde(skip_serializing_if = "is_default")]
    pub gap: Option<Amount>,
    #[serde(skip_serializing_if = "is_default")]
    pub policy: Policy,
    /// Each `[resource, units or people]` that differs from the document's.
    #[serde(skip_serializing_if = "is_default")]
    pub staff: Vec<(String, u32)>,
}

impl Study {
    /// Without any, there is one with the usual values.
    pub fn scenario_count(&self) -> usize {
        self.scenarios.len().max(1)
    }

    pub fn scenario(&self, index: usize) -> Scenario {
        self.scenarios.get(index).cloned().unwrap_or_default()
    }

    pub fn scenarios_mut(&mut self) -> &mut Vec<Scenario> {
        self.scenarios.resize(self.scenario_count(), Scenario::default());
        &mut self.scenarios
    }
}

impl crate::Document {
    /// Whether any simulated case can be late.
    pub fn simulates_deadlines(&self) -> bool {
        let is_listed = self.study.arrivals == Arrivals::Listed;
        self.deadline.is_some() || (is_listed && self.cases.iter().any(|case| case.deadline.is_some()))
    }
}

impl Lengths {
    pub const ALL: [(Self, &str); 3] =
        [(Self::Shortest, "shortest"), (Self::Longest, "longest"), (Self::Random, "random")];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl Scenario {
    /// `None` leaves it as the document has it.
    pub fn set_staff(&mut self, resource: &str, units: Option<u32>) {
        self.staff.retain(|pair| !pair.0.eq_ignore_ascii_case(resource));
        self.staff.extend(units.map(|units| (resource.into(), units)));
    }
}

impl Distribution {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Uniform, "uniform"),
        (Self::Fixed, "fixed"),
        (Self::Triangular, "triangular"),
        (Self::Exponential, "exponential"),
        (Self::LogNormal, "log-normal"),
    ];
}

impl Policy {
    pub const ALL: [(Self, &str); 4] = [
        (Self::FirstCome, "first-come"),
        (Self::EarliestDeadline, "earliest-deadline"),
        (Self::Player, "player"),
        (Self::Plan, "plan"),
    ];
    /// Those that need not know the future.
    pub const REAL_TIME: &[(Self, &str)] = Self::ALL.split_at(3).0;

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl Arrivals {
    pub const ALL: [(Self, &str); 3] =
        [(Self::Poisson, "poisson"), (Self::Fixed, "fixed"), (Self::Listed, "listed")];
}
