//! Summaries of one sample, with NumPy's conventions. Each is undefined for an empty sample.

use super::{domain, lanes, paper};

/// The [sum on paper](paper::sum) over the count.
#[inline]
pub fn mean(values: &[f64]) -> f64 {
    paper::sum(values) / values.len() as f64
}

/// The standard deviation, dividing by n - 1. It is undefined for fewer than two values, and
/// exactly 0 when all are equal on paper.
pub fn sd(values: &[f64]) -> f64 {
    let [first, _, ..] = *values else {
        return f64::NAN;
    };
    if values.iter().all(|&x| paper::equal(x, first)) {
        return 0.0;
    }
    let (n, centre) = (values.len() as f64, mean(values));
    // A power of two near the spread keeps the squares in range and rounds nothing.
    let (_, spread) = lanes::totals(values, |x| (0.0, (x - centre).abs()));
    let scale = libm::scalbn(1.0, -libm::ilogb(spread).clamp(-1000, 1000));
    let (drift, squares) = lanes::totals(values, |x| {
        let deviation = (x - centre) * scale;
        (deviation, deviation * deviation)
    });
    ((squares - drift * drift / n) / (n - 1.0)).sqrt() / scale
}

/// The standard error of the mean: [`sd`] over the root of the count.
pub fn se(values: &[f64]) -> f64 {
    sd(values) / (values.len() as f64).sqrt()
}

/// The middle value, or the mean of the middle two.
pub fn median(values: &mut [f64]) -> f64 {
    quantile(values, 0.5)
}

/// Interpolates linearly at position `q * (n - 1)` of the sorted values. It is undefined unless
/// `q` is from 0 to 1.
pub fn quantile(values: &mut [f64], q: f64) -> f64 {
    let (Some(q), Some(last)) = (domain::probability(q), values.len().checked_sub(1)) else {
        return f64::NAN;
    };
    let position = q * last as f64;
    let position = paper::whole(position).map_or(position, |index| index as f64);
    let (_, &mut below, rest) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    let weight = position.fract();
    if weight == 0.0 {
        return below;
    }
    let above = rest.iter().copied().fold(f64::INFINITY, f64::min);
    paper::add(below * (1.0 - weight), above * weight).clamp(below.min(above), above.max(below))
}

/// The interquartile mean: the mean without the lowest and the highest `floor(n / 4)` values.
pub fn iqm(values: &mut [f64]) -> f64 {
    // Selecting is quicker, but leaves the order of the sum to the standard library's version.
    values.sort_unstable_by(f64::total_cmp);
    let cut = values.len() / 4;
    mean(&values[cut..values.len() - cut])
}
