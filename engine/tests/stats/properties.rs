use crate::reference::call;
use crate::{SIDES, seeded};
use gatec::stats::*;
use proptest::prelude::*;

fn integers() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec((-6..9).prop_map(f64::from), 0..20)
}

fn extreme() -> impl Strategy<Value = f64> {
    prop::sample::select(vec![
        -f64::MAX,
        -1.0,
        -0.0,
        0.0,
        5e-324,
        1e-300,
        1e-17,
        0.05,
        0.5,
        1.0 - 1e-16,
        1.0,
        2.0,
        7.0,
        1e6,
        1e9,
        1e18,
        1e300,
        f64::MAX,
    ])
}

fn close(a: f64, b: f64) -> bool {
    (a.is_nan() && b.is_nan()) || (a - b).abs() <= 1e-9 * b.abs()
}

/// Each test's p-values for the three sides, with `x` as the paired sample.
fn sample_tests(x: &[f64], y: &[f64]) -> Vec<Vec<f64>> {
    let paired = [x.to_vec(), vec![200.0]];
    let unpaired = [x.to_vec(), y.to_vec(), vec![200.0]];
    let paired = ["sign_p", "t_p", "wilcoxon_p", "permutation_p"].map(|f| call(f, &paired));
    let unpaired = ["welch_p", "mann_whitney_p", "permutation2_p"].map(|f| call(f, &unpaired));
    paired.into_iter().chain(unpaired).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn negating_the_data_swaps_the_sides(x in integers(), y in integers()) {
        let negate = |values: &[f64]| values.iter().map(|v| -v).collect::<Vec<_>>();
        for (p, q) in sample_tests(&x, &y).iter().zip(sample_tests(&negate(&x), &negate(&y))) {
            prop_assert!(close(p[0], q[1]) && close(p[1], q[0]) && close(p[2], q[2]), "{p:?} {q:?}");
        }
    }

    #[test]
    fn noisy_decimals_test_like_integers(x in integers(), y in integers()) {
        let noisy = |values: &[f64]| -> Vec<f64> {
            let bases = (8700..).step_by(37).map(f64::from);
            values.iter().zip(bases).map(|(v, base)| paper::add((base + v) / 1e4, -base / 1e4)).collect()
        };
        let (clean, noisy) = (sample_tests(&x, &y).concat(), sample_tests(&noisy(&x), &noisy(&y)).concat());
        prop_assert!(clean.iter().zip(&noisy).all(|(&p, &q)| close(p, q)), "{clean:?} {noisy:?}");
    }

    #[test]
    fn fisher_matches_counting_tables(k1 in 0..12u32, f1 in 1..12u32, k2 in 1..12u32, f2 in 0..12u32) {
        let choose = |n: u32, k: u32| (0..k).fold(1, |c, i| c * u64::from(n.saturating_sub(i)) / u64::from(i + 1));
        let (n1, n2, events) = (k1 + f1, k2 + f2, k1 + k2);
        let ways = |k| choose(n1, k) * choose(n2, events - k);
        for side in SIDES {
            let hits = (0..=events).filter(|&k| match side {
                Side::Less => k <= k1,
                Side::Greater => k >= k1,
                Side::TwoSided => ways(k) <= ways(k1),
            });
            let fraction = hits.map(ways).sum::<u64>() as f64 / choose(n1 + n2, events) as f64;
            prop_assert!(paper::equal(fisher_p(k1.into(), n1.into(), k2.into(), n2.into(), side), fraction));
        }
    }

    #[test]
    fn quantiles_invert_their_distributions(digits in 0.01..30.0f64, a in -0.3..6.0, b in -0.3..6.0) {
        let (p, a, b) = (libm::exp10(-digits), libm::exp10(a), libm::exp10(b));
        prop_assert!(close(norm_cdf(norm_ppf(p)), p));
        prop_assert!(close(t_cdf(t_ppf(p, a), a), p));
        let x = beta_ppf(p, a, b);
        prop_assert!(beta_cdf(x * (1.0 - 1e-11), a, b) <= p && p <= beta_cdf(x * (1.0 + 1e-11), a, b));
    }

    #[test]
    fn extreme_numbers_give_a_probability_or_undefined(numbers in prop::collection::vec(extreme(), 12)) {
        let samples: Vec<_> = numbers.chunks(3).map(<[f64]>::to_vec).collect();
        let mut results = sample_tests(&samples[0], &samples[1]).concat();
        for window in numbers.windows(4) {
            let args: Vec<_> = window.iter().map(|&x| vec![x]).collect();
            for function in ["binom_p", "mcnemar_p", "fisher_p", "prop_z_p", "wilson", "t_cdf", "beta_cdf", "beta_ppf"] {
                results.extend(call(function, &args));
            }
            results.push(t_cdf(t_ppf(window[0], window[1]), window[1]));
        }
        prop_assert!(results.iter().all(|p| p.is_nan() || (0.0..=1.0).contains(p)), "{results:?}");
    }
}
