//! Exact tests on counts. A count is whole on paper and from 0 to 10^11; anything else, more
//! successes than trials, or a group with no trials gives undefined.

use super::discrete::{Binomial, Discrete, Hypergeometric};
use super::{Side, domain};

/// The exact binomial test of `k` successes in `n` trials against the rate `p`. Two-sided adds up
/// every outcome that is no likelier than `k`.
pub fn binom_p(k: f64, n: f64, p: f64, side: Side) -> f64 {
    match (domain::successes(k, n), domain::probability(p)) {
        (Some((k, n)), Some(p)) => Binomial::new(n, p).p_value(k, side),
        _ => f64::NAN,
    }
}

/// The exact McNemar test: a binomial test at one half on the pairs that disagree, and 1 if none
/// do. `Greater` means that A succeeds more often.
pub fn mcnemar_p(only_a: f64, only_b: f64, side: Side) -> f64 {
    match (domain::count(only_a), domain::count(only_b)) {
        (Some(a), Some(b)) => Binomial::new(a + b, 0.5).p_value(a, side),
        _ => f64::NAN,
    }
}

/// The exact sign test. Zeros are left out; all zeros give 1, and an empty sample is undefined.
pub fn sign_p(differences: &[f64], side: Side) -> f64 {
    if differences.is_empty() {
        return f64::NAN;
    }
    let above = differences.iter().filter(|&&d| d > 0.0).count();
    let below = differences.iter().filter(|&&d| d < 0.0).count();
    mcnemar_p(above as f64, below as f64, side)
}

/// Fisher's exact test of `k1 / n1` against `k2 / n2`. Two-sided adds up every table that is no
/// likelier than this one. No successes at all, or no failures, give 1.
pub fn fisher_p(k1: f64, n1: f64, k2: f64, n2: f64, side: Side) -> f64 {
    let (Some((k1, first)), Some((k2, second))) =
        (domain::successes(k1, n1), domain::successes(k2, n2))
    else {
        return f64::NAN;
    };
    let tables = Hypergeometric {
        first,
        second,
        events: k1 + k2,
    };
    tables.p_value(k1, side)
}
