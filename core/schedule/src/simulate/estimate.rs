//! Means with 95% confidence intervals, by the method of batch means.

/// Consecutive batches are merged into this many groups, whose means count as independent.
const GROUP_COUNT: usize = 20;
/// If batches an eighth of a group long pass the test for correlation, the groups' own is about 0.05 at most.
pub(super) const BATCH_COUNT: usize = 8 * GROUP_COUNT;
/// At lag 1. A stricter bound would reject the runs with long queues, and so bias the intervals that are given.
const MAX_AUTOCORRELATION: f64 = 0.35;
/// Student's t for 95%, by degrees of freedom from 1.
const STUDENT_T: [f64; GROUP_COUNT - 1] = [
    12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160, 2.145, 2.131,
    2.120, 2.110, 2.101, 2.093,
];

/// What is known of the batches before they are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sampling {
    /// Each batch holds whole replications.
    Independent,
    /// They are consecutive parts of a stream in its steady state.
    Consecutive,
    /// They support no interval.
    Insufficient,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    /// Half the width of its 95% confidence interval. `None` if the run does not support one.
    pub margin: Option<f64>,
    /// Each batch's contribution to the error of the mean. They add up to 0.
    residuals: Vec<f64>,
    /// The sum of the ratio's denominators.
    weight: f64,
}

fn sum_powers(values: &[f64], exponent: i32) -> f64 {
    values.iter().map(|value| value.powi(exponent)).sum()
}

fn sum_groups(values: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; values.len().min(GROUP_COUNT)];
    let group_count = sums.len();
    values.iter().enumerate().for_each(|(index, value)| sums[index * group_count / values.len()] += value);
    sums
}

/// Student's interval, widened by the first Cornish-Fisher term, since means of waiting times are skewed.
fn compute_margin(residuals: &[f64]) -> Option<f64> {
    let groups = sum_groups(residuals);
    let quantile = STUDENT_T[groups.len().checked_sub(2)?];
    let standard_error = libm::sqrt(sum_powers(&groups, 2) * groups.len() as f64 / (groups.len() - 1) as f64);
    let deviation = libm::sqrt(sum_powers(residuals, 2));
    let skewness = if deviation > 0.0 { sum_powers(residuals, 3).abs() / deviation.powi(3) } else { 0.0 };
    Some(standard_error * (quantile + skewness * (2.0 * quantile * quantile + 1.0) / 6.0))
}

impl Estimate {
    /// Estimates the ratio of the sums of `numerators` and `denominators`, which have an entry for each batch.
    pub(super) fn from_ratio(numerators: &[f64], denominators: &[f64], sampling: Sampling) -> Self {
        let weight = denominators.iter().sum::<f64>().max(1.0);
        let mean = numerators.iter().sum::<f64>() / weight;
        let residuals =
            numerators.iter().zip(denominators).map(|(over, under)| (over - mean * under) / weight);
        let mut estimate = Self { mean, margin: None, residuals: residuals.collect(), weight };
        // The spread of a rare event, such as a late case, is unknown until nearly every group has met it.
        let groups = sum_groups(numerators);
        let is_frequent = 10 * groups.iter().filter(|&&sum| sum > 0.0).count() >= 9 * groups.len();
        let is_supported = match sampling {
            Sampling::Independent => is_frequent,
            Sampling::Consecutive => is_frequent && !estimate.is_correlated(),
            Sampling::Insufficient => false,
        };
        estimate.margin = compute_margin(&estimate.residuals).filter(|_| is_supported);
        estimate
    }

    /// Whether neighbouring batches depend on each other, which a run that is too short or still warming up shows.
    pub(super) fn is_correlated(&self) -> bool {
        let square_sum = sum_powers(&self.residuals, 2);
        let product_sum: f64 = self.residuals.array_windows().map(|[a, b]| a * b).sum();
        let is_constant = libm::sqrt(square_sum) <= 1e-9 * self.mean.abs();
        !is_constant && product_sum > MAX_AUTOCORRELATION * square_sum
    }

    /// This less `other`. Runs of equal length meet the same cases, so their batches pair up, which is far sharper.
    pub fn minus(&self, other: &Self) -> Self {
        let residuals =
            Vec::from_iter(self.residuals.iter().zip(&other.residuals).map(|(own, other)| own - other));
        let margin = self.margin.zip(other.margin).and_then(|(own_margin, other_margin)| {
            if self.weight == other.weight {
                compute_margin(&residuals)
            } else {
                Some(own_margin + other_margin)
            }
        });
        Self { mean: self.mean - other.mean, margin, residuals, weight: self.weight }
    }
}
