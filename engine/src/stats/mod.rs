//! Statistics as pure functions of finite numbers. NaN means undefined.
//!
//! Ties and zeros are judged [on paper](paper). Where a method has variants, SciPy's default is used.

mod adjust;
mod bound;
mod counts;
mod descriptive;
mod discrete;
mod distributions;
mod domain;
mod lanes;
pub mod paper;
mod permutation;
mod proportions;
mod rank_tests;
mod ranking;
mod resampler;
mod root;
mod side;
mod student;

pub use adjust::{bh, holm};
pub use bound::Bound;
pub use counts::{binom_p, fisher_p, mcnemar_p, sign_p};
pub use descriptive::{iqm, mean, median, quantile, sd, se};
pub use distributions::{beta_cdf, beta_ppf, norm_cdf, norm_ppf, t_cdf, t_ppf};
pub use permutation::{Resampling, permutation_p, permutation2_p};
pub use proportions::{newcombe, prop_z_p, wilson};
pub use rank_tests::{mann_whitney_p, prob_improvement, wilcoxon_p};
pub use resampler::{Resampler, seed_of};
pub use side::Side;
pub use student::{t_ci, t_p, tost_p, welch_ci, welch_p, welch_tost_p};
