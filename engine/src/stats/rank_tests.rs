//! Tests on ranks. Tied values share their mean rank, and an empty sample gives undefined.

use super::ranking::Ranking;
use super::{Side, norm_cdf};

/// Wilcoxon's signed-rank test. Zeros are left out, and all zeros give 1.
///
/// Counting the zeros, it is exact for up to 13 values, and for up to 50 without ties or zeros.
/// Otherwise it is the normal approximation, corrected for ties but not for continuity.
pub fn wilcoxon_p(differences: &[f64], side: Side) -> f64 {
    if differences.is_empty() {
        return f64::NAN;
    }
    let sizes = |sign: f64| -> Vec<f64> {
        let signed = differences.iter().map(|d| d * sign);
        signed.filter(|&size| size > 0.0).collect()
    };
    let (gains, losses) = (sizes(1.0), sizes(-1.0));
    let n = gains.len() + losses.len();
    if n == 0 {
        return 1.0;
    }
    let ranking = Ranking::new(gains, losses);
    let sums = ranking.sums();
    let distinct = sums.ties == 0 && n == differences.len();
    if differences.len() <= if distinct { 50 } else { 13 } {
        return exact_signed_rank(&ranking, n, sums.double_first as usize, side);
    }
    let n = n as f64;
    let excess = sums.double_first as f64 / 2.0 - n * (n + 1.0) / 4.0;
    let variance = (n * (n + 1.0) * (2.0 * n + 1.0) - sums.ties as f64 / 2.0) / 24.0;
    side.symmetric_p_value(excess / variance.sqrt(), norm_cdf)
}

/// The Mann-Whitney U test. Samples in which every value ties give 1.
///
/// It is exact when either sample has at most 8 values and there are no ties. Otherwise it is the
/// normal approximation, corrected for ties and for continuity.
pub fn mann_whitney_p(x: &[f64], y: &[f64], side: Side) -> f64 {
    if x.is_empty() || y.is_empty() {
        return f64::NAN;
    }
    let (wins, ties) = wins_and_ties(x, y);
    let (small, large) = (x.len().min(y.len()), x.len().max(y.len()));
    if small <= 8 && ties == 0 {
        let (less, greater) = exact_u_tails(wins as usize, small, large);
        return side.p_value(less, greater);
    }
    let (pairs, n) = (small as f64 * large as f64, (small + large) as u128);
    let variance = pairs / 12.0 * (n * n * n - n - ties) as f64 / (n * (n - 1)) as f64;
    let tail = |excess: f64| norm_cdf((excess + 0.5) / variance.sqrt());
    side.p_value(tail(wins - pairs / 2.0), tail(pairs / 2.0 - wins))
}

/// The share of all pairs in which the value from `x` is above that from `y`, a tie counting half.
pub fn prob_improvement(x: &[f64], y: &[f64]) -> f64 {
    wins_and_ties(x, y).0 / (x.len() as f64 * y.len() as f64)
}

/// The U statistic of `x`, and the correction for ties.
fn wins_and_ties(x: &[f64], y: &[f64]) -> (f64, u128) {
    let sums = Ranking::new(x.to_vec(), y.to_vec()).sums();
    let n = x.len() as u128;
    let double_wins = sums.double_first.saturating_sub(n * (n + 1));
    (double_wins as f64 / 2.0, sums.ties)
}

/// Counts the ways to sign `n` ranks by the doubled sum of the positive ones.
fn exact_signed_rank(ranking: &Ranking, n: usize, observed: usize, side: Side) -> f64 {
    let total = n * (n + 1);
    let mut ways = vec![0.0; observed.min(total - observed) + 1];
    ways[0] = 1.0;
    for group in ranking.groups() {
        for _ in 0..group.size {
            for sum in (group.double_rank..ways.len()).rev() {
                ways[sum] += ways[sum - group.double_rank];
            }
        }
    }
    let (less, greater) = tails(&ways, (1u64 << n) as f64, 2 * observed <= total);
    side.p_value(less, greater)
}

/// The ways to get each U are the coefficients of a Gaussian binomial: the product, for `i` up to
/// `small`, of `(1 - q^(large + i)) / (1 - q^i)`.
fn exact_u_tails(wins: usize, small: usize, large: usize) -> (f64, f64) {
    let pairs = small * large;
    let mut ways = vec![0.0; wins.min(pairs - wins) + 1];
    ways[0] = 1.0;
    let mut arrangements = 1.0;
    for i in 1..=small {
        for u in (large + i..ways.len()).rev() {
            ways[u] -= ways[u - large - i];
        }
        for u in i..ways.len() {
            ways[u] += ways[u - i];
        }
        arrangements = arrangements * (large + i) as f64 / i as f64;
    }
    tails(&ways, arrangements, 2 * wins <= pairs)
}

/// Both tails of a symmetric distribution, each with the observed value in it. `ways` counts the
/// outcomes from the nearer end up to that value.
fn tails(ways: &[f64], arrangements: f64, in_lower_half: bool) -> (f64, f64) {
    let beyond: f64 = ways[..ways.len() - 1].iter().sum();
    let near = (beyond + ways[ways.len() - 1]) / arrangements;
    let far = (arrangements - beyond) / arrangements;
    if in_lower_half {
        (near, far)
    } else {
        (far, near)
    }
}
