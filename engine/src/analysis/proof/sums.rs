//! Bounds on sums under the arithmetic on paper, which rounds and may settle a sum that cancels.

use super::range::{Range, SLACK};
use crate::{
    analysis::model::{Model, Term},
    stats::paper,
};

/// What rounding can do to a sum of as many cells as a value may have, as a share of their sizes.
pub const ANY_LENGTH: f64 = 1e-7;
/// Sums up to here are added plainly, unless they cancel.
const PLAIN: f64 = 1e15;

/// What each member of a reduction adds to a sum: one that is skipped adds 0.
pub fn members(model: &Model, term: &Term, ranges: &[Range]) -> Vec<Range> {
    let added = |(&id, &range): (_, &Range)| match range.gap && model.may_skip(id) {
        true => Range::hull([range, Range::only(0.0)]),
        false => range,
    };
    term.arguments.iter().zip(ranges).map(added).collect()
}

/// The sum of all the parts, in this order.
pub fn total(parts: &[Range]) -> Range {
    let least_of = |end: fn(&Range) -> f64| least(&parts.iter().map(end).collect::<Vec<_>>());
    Range::between(least_of(|part| part.low), -least_of(|part| -part.high))
}

/// No sum of numbers that are at least `lows` is smaller.
fn least(lows: &[f64]) -> f64 {
    let size: f64 = lows.iter().map(|low| low.abs()).sum();
    let is_one_signed = lows.iter().all(|&low| low >= 0.0) || lows.iter().all(|&low| low <= 0.0);
    // Rounded addition is monotonic, and what cancels lands nearer to 0 than such a bound.
    if is_one_signed && size < PLAIN {
        return paper::sum(lows);
    }
    lows.iter().sum::<f64>() - slack(lows.len()) * size
}

fn slack(parts: usize) -> f64 {
    SLACK + 4.0 * parts as f64 * f64::EPSILON
}

/// What each part can be if they add up to `total`.
pub fn shares(total: Range, parts: &[Range]) -> Vec<Range> {
    let least_shares = |total: f64, highs: Vec<f64>| -> Vec<f64> {
        // The most that the parts before and after each one can add, with their slack.
        let padded = |sum: &mut f64, high: &f64| {
            let before = *sum;
            *sum += high + slack(highs.len()) * high.abs();
            Some(before)
        };
        let after: Vec<f64> = highs.iter().rev().scan(0.0, padded).collect();
        let others = highs.iter().scan(0.0, padded).zip(after.into_iter().rev());
        let total = total - slack(highs.len()) * total.abs();
        others
            .map(|(before, after)| total - (before + after))
            .collect()
    };
    let lows = least_shares(total.low, parts.iter().map(|part| part.high).collect());
    let highs = least_shares(-total.high, parts.iter().map(|part| -part.low).collect());
    let both = lows.into_iter().zip(highs);
    both.map(|(low, high)| Range::between(low, -high)).collect()
}
