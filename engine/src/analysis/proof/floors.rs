//! The least p-value that a test can give with the sample that it has.

use super::range::Range;
use crate::{
    analysis::model::Group,
    expr::{Cellwise, Reducer},
    stats::{self, Side},
};

/// Past this many trials no floor is worth working out.
const MOST_TRIALS: f64 = 1000.0;
/// A permutation test that samples gives at least `1 / (draws + 1)`, which is above 2^-20.
const SAMPLED_BITS: usize = 20;
/// The signed-rank and sign-flip tests try every arrangement of this many values, tied or not.
const ALWAYS_EXACT: usize = 13;
/// More than the error of a distribution function.
const ERROR: f64 = 1e-9;
/// Two ways to one p-value may differ by this much, which is less than counts on paper.
const LAST_DIGIT: f64 = 5e-13;

/// From a floor to 1. Each floor is a value that the test gives, or lies well below them all.
fn from(floor: f64) -> Range {
    Range::between(
        if floor > 0.5 {
            0.5
        } else {
            floor.max(0.0) * (1.0 - LAST_DIGIT)
        },
        1.0,
    )
}

fn sides(side: Side) -> f64 {
    if side == Side::TwoSided { 2.0 } else { 1.0 }
}

/// The whole numbers that a count can be. `None` if there are too many to reason about.
fn counts(range: Range) -> Option<(f64, f64)> {
    let whole = range.padded(ERROR).whole().meet(Range::at_least(0.0));
    (whole.has_numbers() && whole.high <= MOST_TRIALS).then_some((whole.low, whole.high))
}

/// One over the number of ways to deal two groups, and no more.
fn one_dealing(first: f64, second: f64) -> f64 {
    let ways = (1..=first.min(second) as usize).fold(1.0, |ways, at| {
        ways * (first.max(second) + at as f64) / at as f64
    });
    if ways < 1e9 { 1.0 / ways } else { 0.0 }
}

pub fn of_counts(function: Cellwise, a: &[Range]) -> Range {
    let bounded = || match function {
        Cellwise::McnemarP(side) => Some(discordant(counts(a[0])?, counts(a[1])?, side)),
        Cellwise::BinomP(side) => {
            let (trials, chance) = (counts(a[1])?, a[2].number()?);
            let successes = counts(a[0].meet(Range::at_most(trials.1 + 0.5)))?;
            let best = (successes.1, successes.1.max(trials.0).max(1.0));
            let worst = (successes.0, trials.1);
            let at = |(k, n), side| stats::binom_p(k, n, chance, side);
            Some(from(match side {
                Side::TwoSided if chance == 0.5 => at(best, side).min(at(worst, side)),
                _ if !(0.001..=0.999).contains(&chance) => 0.0,
                Side::TwoSided => {
                    at(best, Side::Greater).min(at(worst, Side::Less)) * (1.0 - ERROR)
                }
                Side::Greater => at(best, side),
                Side::Less => at(worst, side),
            }))
        }
        Cellwise::FisherP(side) => {
            let (first, second) = (counts(a[1])?, counts(a[3])?);
            let is_even = first == second && first.0 == first.1;
            let least = stats::fisher_p(first.1, first.1, 0.0, second.1, Side::Greater);
            let both = stats::fisher_p(first.1, first.1, 0.0, second.1, side);
            Some(from(if is_even && side == Side::TwoSided {
                both
            } else {
                least
            }))
        }
        Cellwise::Wilson(bound) => {
            let (trials, level) = (counts(a[1])?, a[2].number().filter(|level| *level >= 0.5)?);
            let successes = counts(a[0].meet(Range::at_most(trials.1 + 0.5)))?;
            let end = |k: f64, n: f64| stats::wilson(k, k.max(n).max(1.0), level, bound);
            // The ends rise with the successes and fall with the failures.
            let (low, high) = (end(successes.0, trials.1), end(successes.1, trials.0));
            let is_fixed = trials.0 == trials.1;
            is_fixed.then(|| Range::between(low, high).meet(Range::between(0.0, 1.0)))
        }
        _ => None,
    };
    bounded().unwrap_or(Range::between(0.0, 1.0))
}

/// The sign test, which falls as the larger count grows and as the smaller one shrinks.
fn discordant(above: (f64, f64), below: (f64, f64), side: Side) -> Range {
    let best = stats::mcnemar_p(above.1, below.0, side);
    let worst = stats::mcnemar_p(above.0, below.1, side);
    let is_lopsided = above.0 > below.1 || below.0 > above.1;
    let ceiling = best.max(worst);
    let has_ceiling = ceiling < 0.5 && (side != Side::TwoSided || is_lopsided);
    from(best.min(worst)).meet(Range::at_most(if has_ceiling {
        ceiling * (1.0 + LAST_DIGIT)
    } else {
        1.0
    }))
}

/// `x` holds the first sample's members, which are all there if it `is_complete`.
pub fn of_samples(reducer: Reducer, groups: &[Group], x: &[Range], is_complete: bool) -> Range {
    let size = |at: usize| groups.get(at).map_or(0, Group::most);
    let (n, m) = (size(0) as f64, size(1) as f64);
    let halved = |times: usize| libm::scalbn(1.0, -(times as i32));
    if n.max(m) > MOST_TRIALS {
        return from(0.0);
    }
    let count = |is: fn(&Range) -> bool| x.iter().filter(|member| is(member)).count() as f64;
    let on_side = |surely, possibly| match groups[0].is_written() {
        true => (
            if is_complete { count(surely) } else { 0.0 },
            count(possibly),
        ),
        false => (0.0, n),
    };
    let above = on_side(|d| d.low > 0.0, |d| d.high > 0.0);
    let below = on_side(|d| d.high < 0.0, |d| d.low < 0.0);
    from(match reducer {
        Reducer::SignP(side) => return discordant(above, below, side),
        // Every arrangement that keeps the favourable signs is as extreme as the data.
        Reducer::WilcoxonP(side) | Reducer::SignFlipP(side, _) if size(0) <= ALWAYS_EXACT => {
            let favourable = match side {
                Side::Greater => above.1,
                Side::Less => below.1,
                Side::TwoSided => above.1.max(below.1),
            };
            sides(side) * halved(favourable as usize)
        }
        Reducer::WilcoxonP(side) => sides(side) * halved(size(0)),
        Reducer::SignFlipP(side, _) => sides(side) * halved(size(0).min(SAMPLED_BITS)),
        Reducer::PermutationP(side, _) => sides(side) * one_dealing(n, m).max(halved(SAMPLED_BITS)),
        Reducer::MannWhitneyP(side) => {
            // Ties switch to the normal approximation, whose z is at most this.
            let z = (n + m - 1.0).sqrt() - 0.5 / (n * m * (n + m + 1.0) / 12.0).sqrt();
            sides(side) * one_dealing(n, m).min(stats::norm_cdf(-z) * (1.0 - ERROR))
        }
        _ => 0.0,
    })
}
