//! t tests and intervals. Each is undefined when a sample has fewer than two values, or when no
//! sample varies on paper. A level must lie strictly between 0 and 1.

use super::{Bound, Side, domain, mean, paper, se, t_cdf, t_ppf};

/// The one-sample t test of the mean against 0; given differences, the paired test.
pub fn t_p(differences: &[f64], side: Side) -> f64 {
    Estimate::of_mean(differences).map_or(f64::NAN, |mean| mean.p_value(0.0, side))
}

/// One end of the t interval for the mean.
pub fn t_ci(differences: &[f64], level: f64, bound: Bound) -> f64 {
    Estimate::of_mean(differences).map_or(f64::NAN, |mean| mean.end(level, bound))
}

/// Two one-sided t tests that the mean lies between `low` and `high`: the larger p-value. It is
/// undefined unless `low` is below `high`.
pub fn tost_p(differences: &[f64], low: f64, high: f64) -> f64 {
    Estimate::of_mean(differences).map_or(f64::NAN, |mean| mean.equivalence(low, high))
}

/// Welch's t test of `mean(x) - mean(y)` against 0. One of the samples may be constant.
pub fn welch_p(x: &[f64], y: &[f64], side: Side) -> f64 {
    Estimate::of_gap(x, y).map_or(f64::NAN, |gap| gap.p_value(0.0, side))
}

/// One end of Welch's interval for `mean(x) - mean(y)`.
pub fn welch_ci(x: &[f64], y: &[f64], level: f64, bound: Bound) -> f64 {
    Estimate::of_gap(x, y).map_or(f64::NAN, |gap| gap.end(level, bound))
}

/// [`tost_p`] for `mean(x) - mean(y)`, with Welch's tests.
pub fn welch_tost_p(x: &[f64], y: &[f64], low: f64, high: f64) -> f64 {
    Estimate::of_gap(x, y).map_or(f64::NAN, |gap| gap.equivalence(low, high))
}

struct Estimate {
    value: f64,
    error: f64,
    df: f64,
}

impl Estimate {
    fn new(value: f64, error: f64, df: f64) -> Option<Self> {
        (value.is_finite() && error.is_finite() && error > 0.0).then_some(Self { value, error, df })
    }

    fn of_mean(values: &[f64]) -> Option<Self> {
        Self::new(mean(values), se(values), values.len() as f64 - 1.0)
    }

    /// The difference of two means, with Welch and Satterthwaite's degrees of freedom.
    fn of_gap(x: &[f64], y: &[f64]) -> Option<Self> {
        let (x_error, y_error) = (se(x), se(y));
        let error = libm::hypot(x_error, y_error);
        let weight = |own: f64, n: usize| {
            let share = (own / error) * (own / error);
            share * share / (n as f64 - 1.0)
        };
        let df = 1.0 / (weight(x_error, x.len()) + weight(y_error, y.len()));
        Self::new(paper::add(mean(x), -mean(y)), error, df)
    }

    fn p_value(&self, null: f64, side: Side) -> f64 {
        let t = paper::add(self.value, -null) / self.error;
        side.symmetric_p_value(t, |t| t_cdf(t, self.df))
    }

    fn end(&self, level: f64, bound: Bound) -> f64 {
        let critical = -t_ppf(domain::tail(level), self.df);
        bound.offset(self.value, critical * self.error)
    }

    fn equivalence(&self, low: f64, high: f64) -> f64 {
        if low < high && !paper::equal(low, high) {
            let above_low = self.p_value(low, Side::Greater);
            above_low.max(self.p_value(high, Side::Less))
        } else {
            f64::NAN
        }
    }
}
