//! Finds a quantile from its distribution function.

/// After this many steps only bisection is used, which ends within 64 more.
const SECANT_STEPS: usize = 24;

/// The point from 0 to `limit` where `ratio`, which rises, passes 1.
///
/// Tails are nearly straight between logarithmic axes, so secant steps are taken there. A step
/// that would leave the bracket halves it instead.
pub fn solve(ratio: impl Fn(f64) -> f64, guess: f64, limit: f64) -> f64 {
    let (mut low, mut high) = (f64::MIN_POSITIVE, limit);
    let mut x = guess.clamp(low, high);
    let mut previous = x * 0.999;
    let mut previous_gap = libm::log(ratio(previous));
    let mut steps = 0;
    loop {
        let gap = libm::log(ratio(x));
        if gap.is_nan() {
            return f64::NAN;
        } else if gap == 0.0 {
            return x;
        } else if gap < 0.0 {
            low = x;
        } else {
            high = x;
        }
        let secant = x * libm::pow(previous / x, gap / (gap - previous_gap));
        if gap.abs() < 1e-9 && previous_gap.is_finite() && (secant - x).abs() <= 1e-14 * x {
            return secant;
        }
        let middle = f64::from_bits(low.to_bits().midpoint(high.to_bits()));
        if middle == low {
            return if low == f64::MIN_POSITIVE { 0.0 } else { high };
        }
        (previous, previous_gap) = (x, gap);
        steps += 1;
        let trusted = steps < SECANT_STEPS && low < secant && secant < high;
        x = if trusted { secant } else { middle };
    }
}
