use crate::{data::value, spec::DistributionKind, stats::paper};

/// A parameter that a kind of distribution takes.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub key: &'static str,
    pub range: Range,
    pub takes_effects: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Range {
    Any,
    Positive,
    NotNegative,
    Chance,
    Count,
}

impl Range {
    pub(super) fn holds(self, x: f64) -> bool {
        match self {
            Self::Any => x.is_finite(),
            Self::Positive => x.is_finite() && x > 0.0,
            Self::NotNegative => x.is_finite() && x >= 0.0,
            Self::Chance => x >= 0.0 && paper::compare(x, 1.0).is_le(),
            Self::Count => (0.0..value::EXACT_BELOW).contains(&x) && paper::whole(x).is_some(),
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Any => "a finite number",
            Self::Positive => "above 0",
            Self::NotNegative => "at least 0",
            Self::Chance => "from 0 to 1",
            Self::Count => "a whole number, at least 0",
        }
    }
}

impl DistributionKind {
    pub fn settings(self) -> Vec<Setting> {
        let setting = |takes_effects| {
            move |key, range| Setting {
                key,
                range,
                takes_effects,
            }
        };
        let (moved, fixed) = (setting(true), setting(false));
        let (sd, p) = (fixed("sd", Range::NotNegative), moved("p", Range::Chance));
        match self {
            Self::Normal => vec![moved("mean", Range::Any), sd],
            Self::LogNormal => vec![moved("median", Range::Positive), sd],
            Self::Bernoulli | Self::Differs => vec![p],
            Self::Binomial => vec![p, fixed("trials", Range::Count)],
            Self::Uniform => vec![moved("low", Range::Any), moved("high", Range::Any)],
            Self::Categorical => vec![fixed("weights", Range::NotNegative)],
            Self::Constant => vec![moved("value", Range::Any)],
        }
    }
}
