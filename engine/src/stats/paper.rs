//! Equal on paper is equal: arithmetic that hides the noise of binary fractions.

use super::lanes;
use std::cmp::Ordering;

/// Numbers that agree to twelve significant digits are equal.
pub const TOLERANCE: f64 = 1e-12;
/// 2^53, below which every whole number has its own `f64`.
const EXACT_LIMIT: f64 = (1u64 << 53) as f64;
/// A sum this much smaller than its terms has lost enough digits for their noise to matter.
const CANCELLED: f64 = 1e-3;
/// The powers of ten that an `f64` holds exactly.
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// Two whole numbers below 2^53 compare exactly; others are equal when they differ by at most
/// 1e-12 of the larger. NaN equals nothing, and an infinity only itself.
#[inline]
pub fn equal(a: f64, b: f64) -> bool {
    let gap = (a - b).abs();
    a == b
        || (gap <= TOLERANCE * a.abs().max(b.abs())
            && gap.is_finite()
            && !(is_exact(a) && is_exact(b)))
}

/// The order of two numbers that are not NaN. [`equal`] is not transitive, so do not sort by this.
#[inline]
pub fn compare(a: f64, b: f64) -> Ordering {
    if equal(a, b) {
        Ordering::Equal
    } else {
        a.total_cmp(&b)
    }
}

/// The integer that `x` equals on paper, if there is one and it fits.
#[inline]
pub fn whole(x: f64) -> Option<i64> {
    let nearest = x.round();
    (nearest.abs() < i64::MAX as f64 && equal(x, nearest)).then_some(nearest as i64)
}

/// `a + b`. Whole numbers are exact, a sum that cancels to twelve digits of its larger term is 0,
/// and one that nearly cancels is its decimal answer: `100.001 - 100` is `0.001`.
#[inline]
pub fn add(a: f64, b: f64) -> f64 {
    let (total, size) = (a + b, a.abs() + b.abs());
    if total.abs() < CANCELLED * size && !(is_exact(a) && is_exact(b)) {
        settle(total, a.abs().max(b.abs()), size)
    } else {
        total
    }
}

/// The sum under the rules of [`add`], with the same bits on every CPU. The sum of nothing is 0.
#[inline]
pub fn sum(values: &[f64]) -> f64 {
    let (total, size) = lanes::totals(values, |x| (x, x.abs()));
    if size.is_finite() && (total.abs() < CANCELLED * size || size >= EXACT_LIMIT) {
        careful_sum(values, size)
    } else {
        total
    }
}

/// How far apart two sums of some of `values` may be and still be equal on paper.
pub(super) fn slack(values: &[f64]) -> f64 {
    let size: f64 = values.iter().map(|x| x.abs()).sum();
    if size < EXACT_LIMIT && values.iter().all(|&x| is_exact(x)) {
        0.0
    } else {
        (TOLERANCE * largest(values)).max(16.0 * f64::EPSILON * size)
    }
}

#[inline]
fn is_exact(x: f64) -> bool {
    x.abs() < EXACT_LIMIT && x as i64 as f64 == x
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, x| x.abs().max(most))
}

/// Carries along what each addition rounds away (Knuth's two-sum).
#[cold]
fn careful_sum(values: &[f64], size: f64) -> f64 {
    let (mut total, mut lost) = (0.0, 0.0);
    for &value in values {
        let next = total + value;
        let taken = next - total;
        lost += (total - (next - taken)) + (value - taken);
        total = next;
    }
    if values.iter().all(|&x| is_exact(x)) {
        total + lost
    } else {
        settle(total + lost, largest(values), size)
    }
}

/// Moves `total` to 0, or to a decimal that ends within 14 digits of its `largest` term, if only
/// the rounding of its terms keeps it from there. Their magnitudes add up to `size`.
fn settle(total: f64, largest: f64, size: f64) -> f64 {
    let noise = f64::EPSILON * size.min(f64::MAX);
    if total.abs() <= noise.max(TOLERANCE * largest) {
        return 0.0;
    }
    let leading_digit = (f64::from(libm::ilogb(largest)) * std::f64::consts::LOG10_2).floor();
    usize::try_from(13 - leading_digit as i64)
        .ok()
        .and_then(|decimals| POWERS_OF_TEN.get(decimals))
        .map(|scale| (total * scale).round() / scale)
        .filter(|decimal| (decimal - total).abs() <= noise)
        .unwrap_or(total)
}
