//! Adjusts a family of p-values, keeping their order. If one is not from 0 to 1, all are undefined.

use super::domain;

/// Holm's step-down adjustment, which controls the chance of any false rejection.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut adjusted = vec![f64::NAN; p_values.len()];
    let mut highest: f64 = 0.0;
    for (smaller, (p, index)) in rising(p_values).into_iter().enumerate() {
        highest = highest.max(p * (p_values.len() - smaller) as f64);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}

/// Benjamini and Hochberg's step-up adjustment, which controls the false discovery rate.
pub fn bh(p_values: &[f64]) -> Vec<f64> {
    let mut adjusted = vec![f64::NAN; p_values.len()];
    let mut lowest: f64 = 1.0;
    for (smaller, (p, index)) in rising(p_values).into_iter().enumerate().rev() {
        lowest = lowest.min(p * (p_values.len() as f64 / (smaller + 1) as f64));
        adjusted[index] = lowest;
    }
    adjusted
}

/// The p-values in rising order, each with its index; none if one is out of range.
fn rising(p_values: &[f64]) -> Vec<(f64, usize)> {
    let checked = p_values.iter().enumerate();
    let checked = checked.map(|(index, &p)| Some((domain::probability(p)?, index)));
    let mut sorted: Vec<_> = checked.collect::<Option<_>>().unwrap_or_default();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    sorted
}
