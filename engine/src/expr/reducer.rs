use crate::{
    data::value::{self, DROPPED, UNDEFINED, boolean},
    stats::{self, Bound, Resampling, Side, paper},
};

/// A function of one or two samples that gives one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reducer {
    All,
    Any,
    Count,
    Sum,
    Mean,
    Median,
    Min,
    Max,
    Sd,
    Se,
    Quantile,
    Iqm,
    ProbImprovement,
    SignP(Side),
    TP(Side),
    TCi(Bound),
    WelchP(Side),
    WelchCi(Bound),
    WilcoxonP(Side),
    MannWhitneyP(Side),
    TostP,
    WelchTostP,
    SignFlipP(Side, Resampling),
    PermutationP(Side, Resampling),
}

/// A correction of a family of p-values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Adjustment {
    Holm,
    BenjaminiHochberg,
}

impl Reducer {
    pub fn takes_booleans(self) -> bool {
        matches!(self, Self::All | Self::Any | Self::Count)
    }

    /// Reduces `x`, and `y` if there are two samples. It may reorder them.
    pub fn apply(self, x: &mut [f64], y: &mut [f64], settings: &[f64]) -> f64 {
        if let Self::All | Self::Any = self {
            return quantify(self == Self::Any, x);
        }
        match (present(x), present(y)) {
            (Ok(x), Ok(y)) => self.of_numbers(x, y, settings),
            _ if has_gap(settings) => UNDEFINED,
            (Err(gap), Ok(_)) | (Ok(_), Err(gap)) => gap,
            (Err(first), Err(second)) => {
                if value::is_dropped(first) {
                    second
                } else {
                    first
                }
            }
        }
    }

    /// As [`Self::apply`], for samples with no undefined or dropped cell.
    pub fn of_numbers(self, x: &mut [f64], y: &[f64], settings: &[f64]) -> f64 {
        value::finite(match self {
            _ if has_gap(settings) => UNDEFINED,
            Self::All | Self::Any => quantify(self == Self::Any, x),
            Self::Count | Self::Sum => paper::sum(x),
            Self::Mean => stats::mean(x),
            Self::Median => stats::median(x),
            Self::Min => x
                .iter()
                .copied()
                .min_by(f64::total_cmp)
                .unwrap_or(UNDEFINED),
            Self::Max => x
                .iter()
                .copied()
                .max_by(f64::total_cmp)
                .unwrap_or(UNDEFINED),
            Self::Sd => stats::sd(x),
            Self::Se => stats::se(x),
            Self::Quantile => stats::quantile(x, settings[0]),
            Self::Iqm => stats::iqm(x),
            Self::ProbImprovement => stats::prob_improvement(x, y),
            Self::SignP(side) => stats::sign_p(x, side),
            Self::TP(side) => stats::t_p(x, side),
            Self::TCi(bound) => stats::t_ci(x, settings[0], bound),
            Self::WelchP(side) => stats::welch_p(x, y, side),
            Self::WelchCi(bound) => stats::welch_ci(x, y, settings[0], bound),
            Self::WilcoxonP(side) => stats::wilcoxon_p(x, side),
            Self::MannWhitneyP(side) => stats::mann_whitney_p(x, y, side),
            Self::TostP => stats::tost_p(x, settings[0], settings[1]),
            Self::WelchTostP => stats::welch_tost_p(x, y, settings[0], settings[1]),
            Self::SignFlipP(side, resampling) => stats::permutation_p(x, side, resampling),
            Self::PermutationP(side, resampling) => stats::permutation2_p(x, y, side, resampling),
        })
    }
}

/// `any` is settled by one true cell and `all` by one false. Short of that, a gap leaves it open.
fn quantify(settled_by: bool, cells: &[f64]) -> f64 {
    if cells.contains(&boolean(settled_by)) {
        boolean(settled_by)
    } else if cells.is_empty() || has_gap(cells) {
        UNDEFINED
    } else {
        boolean(!settled_by)
    }
}

pub(super) fn has_gap(sample: &[f64]) -> bool {
    // No early exit, so that it vectorises.
    sample
        .iter()
        .fold(false, |found, value| found | value.is_nan())
}

/// The sample less its dropped cells, or the gap that stands for the whole of it.
fn present(sample: &mut [f64]) -> Result<&mut [f64], f64> {
    if !has_gap(sample) {
        return Ok(sample);
    }
    let mut kept = 0;
    for at in 0..sample.len() {
        if !sample[at].is_nan() {
            sample[kept] = sample[at];
            kept += 1;
        } else if !value::is_dropped(sample[at]) {
            return Err(UNDEFINED);
        }
    }
    if kept == 0 {
        Err(DROPPED)
    } else {
        Ok(&mut sample[..kept])
    }
}

impl Adjustment {
    /// A dropped test stays in the family as p = 1, so that dropping it helps no other.
    pub fn apply(self, family: &[f64]) -> Vec<f64> {
        let counted: Vec<f64> = family
            .iter()
            .map(|&p| if value::is_dropped(p) { 1.0 } else { p })
            .collect();
        let adjusted = match self {
            _ if has_gap(&counted) => vec![UNDEFINED; family.len()],
            Self::Holm => stats::holm(&counted),
            Self::BenjaminiHochberg => stats::bh(&counted),
        };
        adjusted
            .into_iter()
            .zip(family)
            .map(|(q, &p)| {
                if value::is_dropped(p) {
                    p
                } else {
                    value::finite(q)
                }
            })
            .collect()
    }
}
