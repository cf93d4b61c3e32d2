//! The normal, t and beta distributions, to 13 significant digits.
//!
//! The incomplete beta function is `cdflib`'s (ACM TOMS 708), because that of `statrs` stops its
//! continued fraction too early when the counts are large.

use super::{domain, root};
use std::f64::consts::SQRT_2;

/// With this many degrees of freedom, t is normal to the last digit.
const NORMAL_DF: f64 = 1e20;
/// This far out the tail of t is a pure power, and not much further `t * t` overflows.
const POWER_TAIL: f64 = 1e100;

/// Rounds to 13 significant digits. The libraries' last bits differ by platform, and stored
/// results must not. A subnormal number may be nothing but last bits, so it becomes 0.
pub(super) fn portable(x: f64) -> f64 {
    if x.is_subnormal() {
        return 0.0;
    }
    format!("{x:.12e}").parse().unwrap_or(f64::NAN)
}

/// The probabilities below and above `x` under Beta(a, b). `y` is `1 - x`, which the caller may
/// know to more digits.
pub(super) fn beta_tails(a: f64, b: f64, x: f64, y: f64) -> (f64, f64) {
    cdflib::special::try_beta_inc(a, b, x, y).unwrap_or((f64::NAN, f64::NAN))
}

/// The probability that a standard normal is at most `x`.
pub fn norm_cdf(x: f64) -> f64 {
    portable(0.5 * libm::erfc(-x / SQRT_2))
}

/// The inverse of [`norm_cdf`]: infinite at 0 and 1, and undefined beyond them.
pub fn norm_ppf(p: f64) -> f64 {
    match domain::probability(p) {
        None => f64::NAN,
        Some(0.5) => 0.0,
        Some(p) => portable(-SQRT_2 * statrs::function::erf::erfc_inv(2.0 * p)),
    }
}

/// The probability that Student's t is at most `x`. `df` must be positive, and need not be whole.
pub fn t_cdf(x: f64, df: f64) -> f64 {
    if x.is_nan() || !is_shape(df) {
        return f64::NAN;
    }
    let (outside, inside) = t_tails(x.abs(), df);
    portable(0.5 * if x < 0.0 { outside } else { 1.0 + inside })
}

/// The inverse of [`t_cdf`]: infinite at 0 and 1, and undefined beyond them.
pub fn t_ppf(p: f64, df: f64) -> f64 {
    if !is_shape(df) {
        return f64::NAN;
    }
    let z = norm_ppf(p);
    if z == 0.0 || !z.is_finite() {
        return z;
    }
    let wanted = 2.0 * p.min(1.0 - p);
    let ratio = |t| match t_tails(t, df) {
        (outside, _) if wanted < 0.5 => wanted / outside,
        (_, inside) => inside / (1.0 - wanted),
    };
    let guess = z.abs() * (1.0 + (z * z + 1.0) / (4.0 * df));
    portable(root::solve(ratio, guess, f64::INFINITY).copysign(z))
}

/// The probability that Beta(a, b) is at most `x`: 0 below 0 and 1 above 1. Both shapes must be
/// positive.
pub fn beta_cdf(x: f64, a: f64, b: f64) -> f64 {
    if x.is_nan() || !is_shape(a) || !is_shape(b) {
        return f64::NAN;
    }
    let x = x.clamp(0.0, 1.0);
    portable(beta_tails(a, b, x, 1.0 - x).0)
}

/// The inverse of [`beta_cdf`], undefined unless `p` is from 0 to 1.
pub fn beta_ppf(p: f64, a: f64, b: f64) -> f64 {
    let Some(p) = domain::probability(p).filter(|_| is_shape(a) && is_shape(b)) else {
        return f64::NAN;
    };
    if p == 0.0 || p == 1.0 {
        return p;
    }
    let ratio = |x| match beta_tails(a, b, x, 1.0 - x) {
        (below, _) if p < 0.5 => below / p,
        (_, above) => (1.0 - p) / above,
    };
    portable(root::solve(ratio, a / (a + b), 1.0))
}

fn is_shape(parameter: f64) -> bool {
    parameter > 0.0 && parameter.is_finite()
}

/// The probabilities outside and inside `-t..t`.
fn t_tails(t: f64, df: f64) -> (f64, f64) {
    if t > POWER_TAIL {
        let outside = t_tails(POWER_TAIL, df).0 * libm::pow(POWER_TAIL / t, df);
        return (outside, 1.0 - outside);
    }
    let (df, square) = (df.min(NORMAL_DF), t * t);
    beta_tails(df / 2.0, 0.5, df / (df + square), square / (df + square))
}
