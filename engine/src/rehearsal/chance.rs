use std::fmt;

use serde::Serialize;

use crate::stats::{self, Bound};

/// How often something happened, with the ends of Wilson's 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Chance {
    pub count: u32,
    pub runs: u32,
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

impl Chance {
    pub fn new(count: u32, runs: u32) -> Self {
        let end = |bound| stats::wilson(count.into(), runs.into(), 0.95, bound);
        Self {
            count,
            runs,
            share: f64::from(count) / f64::from(runs),
            low: end(Bound::Lower),
            high: end(Bound::Upper),
        }
    }

    /// The chance that it does not happen.
    #[must_use]
    pub fn complement(self) -> Self {
        Self::new(self.runs - self.count, self.runs)
    }

    /// `78.1%`.
    pub fn percent(self) -> String {
        shown(self.share)
    }

    /// `77.3% to 78.9%`.
    pub fn interval(self) -> String {
        format!("{} to {}", shown(self.low), shown(self.high))
    }
}

/// With enough decimals that what is rare does not read as never, or as always.
fn shown(share: f64) -> String {
    let rarer = 100.0 * share.min(1.0 - share);
    let decimals = match rarer > 0.0 {
        true => (-libm::log10(rarer)).ceil().max(1.0) as usize,
        false => 0,
    };
    format!("{:.decimals$}%", 100.0 * share)
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.percent(), self.interval())
    }
}
