//! Permutation tests of means.
//!
//! They try every arrangement when there are at most `max(draws, 65536)`. Otherwise they draw
//! arrangements at random and give `(hits + 1) / (draws + 1)`, or undefined with no draws. An
//! arrangement that ties on paper with the observed one is a hit on both sides, and two-sided is
//! twice the smaller side. An empty sample gives undefined.

use super::{Resampler, Side, paper};

const ALWAYS_EXACT: u32 = 1 << 16;

/// How many random arrangements to draw, and from which stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resampling {
    pub draws: u32,
    pub seed: u64,
}

impl Resampling {
    fn exact_limit(self) -> u32 {
        self.draws.max(ALWAYS_EXACT)
    }
}

/// Tests the mean against 0 by flipping signs. Zeros change nothing, so they do not count towards
/// the `2^n` arrangements, and all zeros give 1.
pub fn permutation_p(differences: &[f64], side: Side, resampling: Resampling) -> f64 {
    if differences.is_empty() {
        return f64::NAN;
    }
    let values: Vec<f64> = differences.iter().copied().filter(|&d| d != 0.0).collect();
    // Flipping lowers the mean exactly when the flipped values add up to more than 0.
    let mut tally = Tally::new(0.0, &values);
    if values.len() <= resampling.exact_limit().ilog2() as usize {
        tally.every_subset(&values, 0.0);
    } else {
        let mut flipped = vec![0.0; values.len()];
        tally.sample(resampling, |resampler| {
            for (slots, values) in flipped.chunks_mut(64).zip(values.chunks(64)) {
                let mut coins = resampler.word();
                for (slot, value) in slots.iter_mut().zip(values) {
                    *slot = f64::from_bits(value.to_bits() & (coins & 1).wrapping_neg());
                    coins >>= 1;
                }
            }
            paper::sum(&flipped)
        });
    }
    side.p_value(tally.at_least(), tally.at_most())
}

/// Tests `mean(x) - mean(y)` against 0 by dealing the pooled values into groups of the same sizes.
pub fn permutation2_p(x: &[f64], y: &[f64], side: Side, resampling: Resampling) -> f64 {
    let x_is_smaller = x.len() <= y.len();
    let (small, large) = if x_is_smaller { (x, y) } else { (y, x) };
    let Ok(n) = u32::try_from(x.len() + y.len()) else {
        return f64::NAN;
    };
    if small.is_empty() {
        return f64::NAN;
    }
    // The sum of one group fixes the difference of the means.
    let mut pool = [small, large].concat();
    let mut tally = Tally::new(paper::sum(small), &pool);
    if choices_at_most(n, small.len() as u32, resampling.exact_limit()) {
        tally.every_choice(&pool, small.len(), 0.0);
    } else {
        tally.sample(resampling, |resampler| {
            for place in 0..small.len() {
                pool.swap(place, place + resampler.below(n - place as u32) as usize);
            }
            paper::sum(&pool[..small.len()])
        });
    }
    if x_is_smaller {
        side.p_value(tally.at_most(), tally.at_least())
    } else {
        side.p_value(tally.at_least(), tally.at_most())
    }
}

/// Whether there are at most `limit` ways to choose `k` of `n`, where `k` is at most half of `n`.
fn choices_at_most(n: u32, k: u32, limit: u32) -> bool {
    let mut ways = 1;
    (0..k).all(|i| {
        ways = ways * u64::from(n - i) / u64::from(i + 1);
        ways <= u64::from(limit)
    })
}

/// Counts the arrangements whose sum lies on each side of the observed one.
struct Tally {
    observed: f64,
    slack: f64,
    not_above: u64,
    not_below: u64,
    seen: u64,
}

impl Tally {
    fn new(observed: f64, values: &[f64]) -> Self {
        Self {
            observed,
            slack: paper::slack(values),
            not_above: 0,
            not_below: 0,
            seen: 0,
        }
    }

    fn record(&mut self, sum: f64) {
        self.not_above += u64::from(sum - self.observed <= self.slack);
        self.not_below += u64::from(self.observed - sum <= self.slack);
        self.seen += 1;
    }

    fn every_subset(&mut self, values: &[f64], sum: f64) {
        self.record(sum);
        for (index, value) in values.iter().enumerate() {
            self.every_subset(&values[index + 1..], sum + value);
        }
    }

    fn every_choice(&mut self, values: &[f64], count: usize, sum: f64) {
        if count == 0 {
            return self.record(sum);
        }
        for index in 0..=values.len() - count {
            self.every_choice(&values[index + 1..], count - 1, sum + values[index]);
        }
    }

    fn sample(&mut self, resampling: Resampling, mut sum: impl FnMut(&mut Resampler) -> f64) {
        if resampling.draws > 0 {
            self.record(self.observed);
        }
        for draw in 0..resampling.draws {
            self.record(sum(&mut Resampler::new(resampling.seed, draw.into())));
        }
    }

    fn at_most(&self) -> f64 {
        self.share(self.not_above)
    }

    fn at_least(&self) -> f64 {
        self.share(self.not_below)
    }

    /// Undefined when the values are so large that their sums may have overflowed.
    fn share(&self, hits: u64) -> f64 {
        if self.slack.is_finite() {
            hits as f64 / self.seen as f64
        } else {
            f64::NAN
        }
    }
}
