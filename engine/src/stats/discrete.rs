//! The distributions behind the exact tests on counts, which are whole numbers held as `f64`.

use super::Side;
use super::distributions::{beta_tails, portable};
use cdflib::special::internal::beta_rcomp;

/// A distribution on `0..=n` with one peak.
pub trait Discrete: Sized {
    /// Outcomes whose probabilities differ by less than this share are equally likely.
    const SLACK: f64;

    fn mode(&self) -> f64;
    fn mass(&self, k: f64) -> f64;
    fn at_most(&self, k: f64) -> f64;
    /// The distribution of `n - k`, and `n`.
    fn mirrored(&self) -> (Self, f64);

    /// Two-sided is the total probability of the outcomes that are no likelier than `k`.
    fn p_value(&self, k: f64, side: Side) -> f64 {
        let (mirror, n) = self.mirrored();
        let ceiling = || self.mass(k) * (1.0 + Self::SLACK);
        let p = match side {
            Side::Less => self.at_most(k),
            Side::Greater => mirror.at_most(n - k),
            Side::TwoSided if self.mass(self.mode()) <= ceiling() => 1.0,
            Side::TwoSided if k < self.mode() => self.at_most(k) + mirror.lower_tail(ceiling()),
            Side::TwoSided => mirror.at_most(n - k) + self.lower_tail(ceiling()),
        };
        portable(p.clamp(0.0, 1.0))
    }

    /// The total of the outcomes below the mode whose probability is at most `ceiling`.
    fn lower_tail(&self, ceiling: f64) -> f64 {
        let (mut inside, mut outside) = (-1.0, self.mode());
        while outside - inside > 1.0 {
            let middle = ((inside + outside) / 2.0).floor();
            if self.mass(middle) <= ceiling {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        self.at_most(inside)
    }
}

/// Successes in `n` trials. The chance of failure, `q`, is kept so that mirroring loses no digits.
pub struct Binomial {
    n: f64,
    p: f64,
    q: f64,
}

impl Binomial {
    pub fn new(n: f64, p: f64) -> Self {
        Self { n, p, q: 1.0 - p }
    }
}

impl Discrete for Binomial {
    const SLACK: f64 = 1e-7;

    fn mode(&self) -> f64 {
        ((self.n + 1.0) * self.p).floor().min(self.n)
    }

    fn mass(&self, k: f64) -> f64 {
        let Self { n, p, q } = *self;
        if k < 0.0 || k > n {
            0.0
        } else if p < f64::MIN_POSITIVE || q < f64::MIN_POSITIVE {
            f64::from(k == self.mode())
        } else {
            beta_rcomp(k + 1.0, n - k + 1.0, p, q) / ((n + 1.0) * p * q)
        }
    }

    fn at_most(&self, k: f64) -> f64 {
        if k < 0.0 || k >= self.n {
            return f64::from(k >= 0.0);
        }
        beta_tails(self.n - k, k + 1.0, self.q, self.p).0
    }

    fn mirrored(&self) -> (Self, f64) {
        let Self { n, p, q } = *self;
        (Self { n, p: q, q: p }, n)
    }
}

/// How many of `events`, spread at random over two groups of these sizes, fall in the first.
pub struct Hypergeometric {
    pub first: f64,
    pub second: f64,
    pub events: f64,
}

impl Discrete for Hypergeometric {
    const SLACK: f64 = 1e-9;

    fn mode(&self) -> f64 {
        let product = (self.first as u128 + 1) * (self.events as u128 + 1);
        (product / ((self.first + self.second) as u128 + 2)) as f64
    }

    // Log factorials of millions would cancel to a few digits; a ratio of binomials does not.
    fn mass(&self, k: f64) -> f64 {
        let total = self.first + self.second;
        let (p, q) = (self.events / total, (total - self.events) / total);
        let mass = |n, k| Binomial { n, p, q }.mass(k);
        mass(self.first, k) / mass(total, self.events) * mass(self.second, self.events - k)
    }

    fn at_most(&self, mut k: f64) -> f64 {
        if k > self.mode() {
            let (mirror, n) = self.mirrored();
            return 1.0 - mirror.at_most(n - k - 1.0);
        }
        let edge = self.mass(k);
        if edge == 0.0 {
            return 0.0;
        }
        let (mut term, mut total) = (1.0, 0.0);
        while term > total * 1e-20 {
            total += term;
            term *= k * (self.second - self.events + k)
                / ((self.first - k + 1.0) * (self.events - k + 1.0));
            k -= 1.0;
        }
        edge * total
    }

    fn mirrored(&self) -> (Self, f64) {
        let mirror = Self {
            first: self.second,
            second: self.first,
            events: self.events,
        };
        (mirror, self.events)
    }
}
