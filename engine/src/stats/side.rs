/// A test's alternative: how its first argument stands to its second, or to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Less,
    Greater,
    TwoSided,
}

impl Side {
    /// Picks from the one-sided p-values. Two-sided is twice the smaller, and at most 1.
    pub(super) fn p_value(self, less: f64, greater: f64) -> f64 {
        match self {
            _ if less.is_nan() || greater.is_nan() => f64::NAN,
            Self::Less => less,
            Self::Greater => greater,
            Self::TwoSided => (2.0 * less.min(greater)).min(1.0),
        }
    }

    /// The p-value of a statistic whose distribution is continuous and symmetric about zero.
    pub(super) fn symmetric_p_value(self, statistic: f64, cdf: impl Fn(f64) -> f64) -> f64 {
        match self {
            Self::Less => cdf(statistic),
            Self::Greater => cdf(-statistic),
            Self::TwoSided => 2.0 * cdf(-statistic.abs()),
        }
    }
}
