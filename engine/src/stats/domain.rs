//! What counts, probabilities and levels may be.

use super::paper;

/// Up to here, twelve digits can tell a count from a fraction.
const MAX_COUNT: i64 = 100_000_000_000;

/// A number from 0 to [`MAX_COUNT`] that is whole on paper.
pub fn count(x: f64) -> Option<f64> {
    let whole = paper::whole(x)?;
    (0..=MAX_COUNT).contains(&whole).then_some(whole as f64)
}

/// `k` successes in `n` trials, of which there is at least one.
pub fn successes(k: f64, n: f64) -> Option<(f64, f64)> {
    let (k, n) = (count(k)?, count(n)?);
    (k <= n && n > 0.0).then_some((k, n))
}

/// A number from 0 to 1 on paper.
pub fn probability(p: f64) -> Option<f64> {
    ((0.0..=1.0).contains(&p) || paper::equal(p, 1.0)).then_some(p.min(1.0))
}

/// The probability beyond each end of an interval; NaN unless `level` is strictly between 0 and 1.
pub fn tail(level: f64) -> f64 {
    if level > 0.0 && paper::compare(level, 1.0).is_lt() {
        paper::add(1.0, -level) / 2.0
    } else {
        f64::NAN
    }
}
