//! Every built-in function, with the description and example that the reference is generated from.

use super::{Adjustment, Cellwise as C, Reducer as R};
use crate::stats::{Bound, Resampling, Side};

pub struct Builtin {
    pub name: &'static str,
    /// The arrays that it takes.
    pub inputs: &'static [&'static str],
    /// The numbers that it takes after those, by position or by name.
    pub settings: &'static [&'static str],
    pub(super) make: Make,
    pub about: &'static str,
    pub example: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Callee {
    Cellwise(C),
    Reduce(R),
    Adjust(Adjustment),
    Bootstrap(Bound, Resampling),
    Index,
}

/// How a call's options make its operation.
#[derive(Clone, Copy)]
pub(super) enum Make {
    Plain(Callee),
    Test(fn(Side) -> Callee),
    Interval(fn(Bound) -> Callee),
    Permutation(fn(Side, Resampling) -> Callee),
    Bootstrap,
}

pub(super) const SIDES: [(&str, Side); 3] = [
    ("less", Side::Less),
    ("greater", Side::Greater),
    ("two-sided", Side::TwoSided),
];
pub(super) const BOUNDS: [(&str, Bound); 2] = [("lower", Bound::Lower), ("upper", Bound::Upper)];
const ANY_RESAMPLING: Resampling = Resampling { draws: 0, seed: 0 };

impl Builtin {
    /// Whether a call names axes with `over`.
    pub fn reduces(&self) -> bool {
        matches!(
            self.callees(ANY_RESAMPLING)[0].0,
            Callee::Reduce(_) | Callee::Adjust(_)
        )
    }

    /// The named options that it takes beside its settings.
    pub fn options(&self) -> &'static [&'static str] {
        match self.make {
            Make::Plain(_) => &[],
            Make::Test(_) | Make::Interval(_) => &["side"],
            Make::Permutation(_) => &["side", "seed", "draws"],
            Make::Bootstrap => &["side", "resample", "seed", "draws", "strata"],
        }
    }

    fn callees(&self, resampling: Resampling) -> Vec<(Callee, Option<&'static str>)> {
        match self.make {
            Make::Plain(callee) => vec![(callee, None)],
            Make::Test(make) => SIDES.map(|(word, side)| (make(side), Some(word))).into(),
            Make::Interval(make) => BOUNDS.map(|(word, bound)| (make(bound), Some(word))).into(),
            Make::Permutation(make) => SIDES
                .map(|(word, side)| (make(side, resampling), Some(word)))
                .into(),
            Make::Bootstrap => BOUNDS
                .map(|(word, bound)| (Callee::Bootstrap(bound, resampling), Some(word)))
                .into(),
        }
    }
}

/// The function and the side that give an operation.
pub(super) fn spelling(callee: Callee) -> Option<(&'static Builtin, Option<&'static str>)> {
    let resampling = match callee {
        Callee::Reduce(R::SignFlipP(_, resampling) | R::PermutationP(_, resampling))
        | Callee::Bootstrap(_, resampling) => resampling,
        _ => ANY_RESAMPLING,
    };
    let side_in = |builtin: &Builtin| {
        builtin
            .callees(resampling)
            .into_iter()
            .find(|(made, _)| *made == callee)
    };
    ALL.iter()
        .find_map(|builtin| side_in(builtin).map(|(_, side)| (builtin, side)))
}

macro_rules! builtins {
    ($($name:ident($($input:ident),* $(; $($setting:ident),*)?) = $make:expr, $about:literal, $example:literal;)*) => {
        pub static ALL: &[Builtin] = &[$(Builtin {
            name: stringify!($name),
            inputs: &[$(stringify!($input)),*],
            settings: &[$($(stringify!($setting)),*)?],
            make: $make,
            about: $about,
            example: $example,
        }),*];
    };
}

use Callee::{Adjust, Cellwise, Index, Reduce};
use Make::{Interval, Permutation, Plain, Test};

builtins! {
    count(condition) = Plain(Reduce(R::Count)), "How many cells are true.", "count(x[a] > x[b] over seed)";
    all(condition) = Plain(Reduce(R::All)), "Whether every cell is true. Undefined for no cells.", "all(x[a] > 2 over seed)";
    any(condition) = Plain(Reduce(R::Any)), "Whether some cell is true. Undefined for no cells.", "any(x[a] > 8 over seed)";
    sum(x) = Plain(Reduce(R::Sum)), "The sum, which is 0 for no cells.", "sum(x[a] over seed)";
    mean(x) = Plain(Reduce(R::Mean)), "The mean. Of a condition, the share of cells that are true.", "mean(x[a] where x[b] > 2 over seed)";
    median(x) = Plain(Reduce(R::Median)), "The middle value, or the mean of the middle two.", "median(x[a] over seed)";
    min(x) = Plain(Reduce(R::Min)), "The least value.", "min(x over seed, arm)";
    max(x) = Plain(Reduce(R::Max)), "The greatest value.", "max(x over seed, arm)";
    sd(x) = Plain(Reduce(R::Sd)), "The standard deviation, dividing by n - 1.", "sd(x[a] over seed)";
    se(x) = Plain(Reduce(R::Se)), "The standard error of the mean.", "se(x[a] over seed)";
    quantile(x; q) = Plain(Reduce(R::Quantile)), "The quantile `q`, interpolated linearly.", "quantile(x[a] over seed, q = 0.9)";
    iqm(x) = Plain(Reduce(R::Iqm)), "The interquartile mean: the lowest and highest floor(n / 4) values are left out.", "iqm(x[a] over seed)";
    prob_improvement(x, y) = Plain(Reduce(R::ProbImprovement)), "The chance that a value of `x` exceeds one of `y`, with ties as a half.", "prob_improvement(x[a], x[b] over seed)";

    abs(x) = Plain(Cellwise(C::Abs)), "The magnitude.", "abs(-2)";
    sqrt(x) = Plain(Cellwise(C::Sqrt)), "The square root.", "sqrt(9)";
    ln(x) = Plain(Cellwise(C::Ln)), "The natural logarithm.", "ln(2)";
    exp(x) = Plain(Cellwise(C::Exp)), "The exponential.", "exp(1)";
    min(x, y) = Plain(Cellwise(C::Min)), "The lesser of two values.", "min(2, 3)";
    max(x, y) = Plain(Cellwise(C::Max)), "The greater of two values.", "max(2, 3)";
    defined(x) = Plain(Cellwise(C::Defined)), "False where `x` is undefined or dropped, so that a gate can register what it skips.", "defined(0 / 0)";
    index(axis) = Plain(Index), "The positions of an axis's labels, from 0.", "index(arm)[b]";

    sign_p(d) = Test(|side| Reduce(R::SignP(side))), "The exact sign test of differences. Zeros are left out, and nothing but zeros gives 1.", "sign_p(x[a] - x[b] over seed, side = 'greater')";
    t_p(d) = Test(|side| Reduce(R::TP(side))), "The one-sample t test against 0, which is the paired test of differences. Undefined at zero variance.", "t_p(x[a] - x[b] over seed, side = 'two-sided')";
    t_ci(d; level) = Interval(|bound| Reduce(R::TCi(bound))), "The t interval of the mean.", "t_ci(x[a] - x[b] over seed, level = 0.95, side = 'lower')";
    wilcoxon_p(d) = Test(|side| Reduce(R::WilcoxonP(side))), "Wilcoxon's signed-rank test of differences, with zeros left out.", "wilcoxon_p(x[a] - x[b] over seed, side = 'greater')";
    tost_p(d; low, high) = Plain(Reduce(R::TostP)), "Equivalence by two one-sided t tests: the p-value that the mean lies between `low` and `high`.", "tost_p(x[a] - x[b] over seed, low = -4, high = 4)";
    sign_flip_p(d) = Permutation(|side, resampling| Reduce(R::SignFlipP(side, resampling))), "The paired permutation test of the mean difference.", "sign_flip_p(x[a] - x[b] over seed, side = 'two-sided', seed = 1)";

    welch_p(x, y) = Test(|side| Reduce(R::WelchP(side))), "Welch's unpaired t test. Undefined if both variances are zero.", "welch_p(x[a], x[b] over seed, side = 'greater')";
    welch_ci(x, y; level) = Interval(|bound| Reduce(R::WelchCi(bound))), "Welch's interval of the mean of `x` less the mean of `y`.", "welch_ci(x[a], x[b] over seed, level = 0.95, side = 'upper')";
    mann_whitney_p(x, y) = Test(|side| Reduce(R::MannWhitneyP(side))), "The Mann-Whitney U test.", "mann_whitney_p(x[a], x[b] over seed, side = 'two-sided')";
    welch_tost_p(x, y; low, high) = Plain(Reduce(R::WelchTostP)), "Unpaired equivalence by two one-sided Welch tests.", "welch_tost_p(x[a], x[b] over seed, low = -5, high = 5)";
    permutation_p(x, y) = Permutation(|side, resampling| Reduce(R::PermutationP(side, resampling))), "The unpaired permutation test of the difference of means.", "permutation_p(x[a], x[b] over seed, side = 'greater', seed = 1)";

    binom_p(k, n; p) = Test(|side| Cellwise(C::BinomP(side))), "The exact binomial test of `k` successes in `n` at chance `p`.", "binom_p(7, 8, p = 0.5, side = 'greater')";
    mcnemar_p(only_a, only_b) = Test(|side| Cellwise(C::McnemarP(side))), "The exact McNemar test, from the counts of pairs in which only one side succeeded. No such pairs give 1.", "mcnemar_p(12, 4, side = 'two-sided')";
    fisher_p(k1, n1, k2, n2) = Test(|side| Cellwise(C::FisherP(side))), "Fisher's exact test of `k1` in `n1` against `k2` in `n2`.", "fisher_p(8, 10, 3, 10, side = 'two-sided')";
    prop_z_p(k1, n1, k2, n2) = Test(|side| Cellwise(C::PropZP(side))), "The pooled two-proportion z test.", "prop_z_p(60, 100, 45, 100, side = 'greater')";
    wilson_ci(k, n; level) = Interval(|bound| Cellwise(C::Wilson(bound))), "Wilson's interval of a proportion.", "wilson_ci(8, 10, level = 0.95, side = 'lower')";
    newcombe_ci(k1, n1, k2, n2; level) = Interval(|bound| Cellwise(C::Newcombe(bound))), "Newcombe's interval of the first proportion less the second.", "newcombe_ci(60, 100, 45, 100, level = 0.95, side = 'lower')";

    bootstrap_ci(statistic; level) = Make::Bootstrap, "The percentile bootstrap interval of any expression.", "bootstrap_ci(mean(x[a] - x[b] over seed), resample = seed, level = 0.95, side = 'lower', seed = 1)";
    holm(p) = Plain(Adjust(Adjustment::Holm)), "Holm's adjusted p-values. The axes after `over` make the family, and they stay.", "holm(t_p(x - 3 over seed, side = 'greater') over arm)[a]";
    bh(p) = Plain(Adjust(Adjustment::BenjaminiHochberg)), "Benjamini and Hochberg's adjusted p-values, likewise.", "bh(t_p(x - 3 over seed, side = 'greater') over arm)[b]";

    norm_cdf(x) = Plain(Cellwise(C::NormCdf)), "The standard normal distribution function.", "norm_cdf(1.96)";
    norm_ppf(p) = Plain(Cellwise(C::NormPpf)), "The standard normal quantile.", "norm_ppf(0.975)";
    t_cdf(x; df) = Plain(Cellwise(C::TCdf)), "Student's t distribution function.", "t_cdf(2, df = 9)";
    t_ppf(p; df) = Plain(Cellwise(C::TPpf)), "Student's t quantile.", "t_ppf(0.975, df = 9)";
    beta_cdf(x; a, b) = Plain(Cellwise(C::BetaCdf)), "The beta distribution function.", "beta_cdf(0.5, a = 9, b = 3)";
    beta_ppf(p; a, b) = Plain(Cellwise(C::BetaPpf)), "The beta quantile.", "beta_ppf(0.05, a = 9, b = 3)";
}
