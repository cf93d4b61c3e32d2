//! Normal approximations for rates. Counts follow the rules of the exact tests, and a level must
//! lie strictly between 0 and 1.

use super::{Bound, Side, domain, norm_cdf, norm_ppf};

/// The pooled two-proportion z test, with no continuity correction. It is undefined when there
/// are no successes at all, or no failures.
pub fn prop_z_p(k1: f64, n1: f64, k2: f64, n2: f64, side: Side) -> f64 {
    let (Some((k1, n1)), Some((k2, n2))) = (domain::successes(k1, n1), domain::successes(k2, n2))
    else {
        return f64::NAN;
    };
    let (events, trials) = (k1 + k2, n1 + n2);
    let variance = events * (trials - events) / (trials * n1 * n2);
    side.symmetric_p_value(difference(k1, n1, k2, n2) / variance.sqrt(), norm_cdf)
}

/// One end of Wilson's score interval for `k / n`, with no continuity correction. It reaches
/// exactly 0 when `k` is 0, and exactly 1 when `k` is `n`.
pub fn wilson(k: f64, n: f64, level: f64, bound: Bound) -> f64 {
    let z = -norm_ppf(domain::tail(level));
    let Some((k, n)) = domain::successes(k, n).filter(|_| !z.is_nan()) else {
        return f64::NAN;
    };
    // The ends are the roots of a quadratic. Taking the lower from their product cancels nothing.
    let reach = k + z * (z / 2.0 + (z * z / 4.0 + k * (n - k) / n).sqrt());
    match bound {
        Bound::Lower if k == 0.0 => 0.0,
        Bound::Lower => k * k / (n * reach),
        Bound::Upper if k == n => 1.0,
        Bound::Upper => reach / (n + z * z),
    }
}

/// One end of Newcombe's interval for `k1 / n1 - k2 / n2`, built from the two Wilson intervals.
pub fn newcombe(k1: f64, n1: f64, k2: f64, n2: f64, level: f64, bound: Bound) -> f64 {
    let (Some((k1, n1)), Some((k2, n2))) = (domain::successes(k1, n1), domain::successes(k2, n2))
    else {
        return f64::NAN;
    };
    let first = wilson(k1, n1, level, bound) - k1 / n1;
    let second = wilson(k2, n2, level, bound.opposite()) - k2 / n2;
    bound.offset(difference(k1, n1, k2, n2), libm::hypot(first, second))
}

/// `k1 / n1 - k2 / n2`, subtracted as integers so that close rates keep their digits.
fn difference(k1: f64, n1: f64, k2: f64, n2: f64) -> f64 {
    (k1 as i128 * n2 as i128 - k2 as i128 * n1 as i128) as f64 / (n1 * n2)
}
