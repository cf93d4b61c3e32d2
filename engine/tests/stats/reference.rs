//! Every function against the table that `make_cases.py` writes.

use crate::{BOUNDS, SIDES};
use gatec::stats::*;
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    function: String,
    args: Vec<Argument>,
    want: Vec<Argument>,
    draws: Option<f64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Argument {
    Number(f64),
    NotFinite(String),
    Sample(Vec<f64>),
    Ramp { start: f64, step: f64, count: u32 },
}

impl Argument {
    fn values(&self) -> Vec<f64> {
        match self {
            Self::Number(x) => vec![*x],
            Self::NotFinite(text) => text.parse().into_iter().collect(),
            Self::Sample(values) => values.clone(),
            Self::Ramp { start, step, count } => {
                (0..*count).map(|i| start + step * f64::from(i)).collect()
            }
        }
    }
}

/// Calls the function once for each side or bound that it takes.
pub fn call(function: &str, args: &[Vec<f64>]) -> Vec<f64> {
    let n = |index: usize| args[index][0];
    let x = &args[0];
    let y = args.get(1).unwrap_or(x);
    let sides = |test: &dyn Fn(Side) -> f64| SIDES.map(test).to_vec();
    let bounds = |end: &dyn Fn(Bound) -> f64| BOUNDS.map(end).to_vec();
    let draws = |index| Resampling {
        draws: n(index) as u32,
        seed: 7,
    };
    match function {
        "mean" => vec![mean(x)],
        "sd" => vec![sd(x)],
        "se" => vec![se(x)],
        "median" => vec![median(&mut x.clone())],
        "quantile" => vec![quantile(&mut x.clone(), n(1))],
        "iqm" => vec![iqm(&mut x.clone())],
        "prob_improvement" => vec![prob_improvement(x, y)],
        "binom_p" => sides(&|side| binom_p(n(0), n(1), n(2), side)),
        "mcnemar_p" => sides(&|side| mcnemar_p(n(0), n(1), side)),
        "fisher_p" => sides(&|side| fisher_p(n(0), n(1), n(2), n(3), side)),
        "prop_z_p" => sides(&|side| prop_z_p(n(0), n(1), n(2), n(3), side)),
        "wilson" => bounds(&|end| wilson(n(0), n(1), n(2), end)),
        "newcombe" => bounds(&|end| newcombe(n(0), n(1), n(2), n(3), n(4), end)),
        "sign_p" => sides(&|side| sign_p(x, side)),
        "t_p" => sides(&|side| t_p(x, side)),
        "t_ci" => bounds(&|end| t_ci(x, n(1), end)),
        "welch_p" => sides(&|side| welch_p(x, y, side)),
        "welch_ci" => bounds(&|end| welch_ci(x, y, n(2), end)),
        "tost_p" => vec![tost_p(x, n(1), n(2))],
        "welch_tost_p" => vec![welch_tost_p(x, y, n(2), n(3))],
        "wilcoxon_p" => sides(&|side| wilcoxon_p(x, side)),
        "mann_whitney_p" => sides(&|side| mann_whitney_p(x, y, side)),
        "permutation_p" => sides(&|side| permutation_p(x, side, draws(1))),
        "permutation2_p" => sides(&|side| permutation2_p(x, y, side, draws(2))),
        "holm" => holm(x),
        "bh" => bh(x),
        "norm_cdf" => vec![norm_cdf(n(0))],
        "norm_ppf" => vec![norm_ppf(n(0))],
        "t_cdf" => vec![t_cdf(n(0), n(1))],
        "t_ppf" => vec![t_ppf(n(0), n(1))],
        "beta_cdf" => vec![beta_cdf(n(0), n(1), n(2))],
        "beta_ppf" => vec![beta_ppf(n(0), n(1), n(2))],
        _ => Vec::new(),
    }
}

impl Case {
    fn allows(&self, index: usize, got: f64) -> bool {
        let want = self.want[if self.want.len() == 1 { 0 } else { index }].values()[0];
        let tolerance = match self.draws {
            None => 1e-9 * want.abs(),
            Some(draws) => {
                let tails = if SIDES[index] == Side::TwoSided {
                    2.0
                } else {
                    1.0
                };
                let p = want / tails;
                tails * (4.0 * (p * (1.0 - p) / draws).sqrt() + 2.0 / draws)
            }
        };
        got == want
            || (got.is_nan() && want.is_nan())
            || (want.is_finite() && (got - want).abs() <= tolerance)
    }
}

#[test]
fn agrees_with_scipy_and_statsmodels() {
    let mut failures = Vec::new();
    // The first line names the libraries' versions.
    for line in include_str!("cases.jsonl").lines().skip(1) {
        let case: Case = serde_json::from_str(line).unwrap();
        let args: Vec<_> = case.args.iter().map(Argument::values).collect();
        let got = call(&case.function, &args);
        if got.len() < case.want.len() || !got.iter().enumerate().all(|(i, &x)| case.allows(i, x)) {
            failures.push(format!("{line}\n  got {got:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn simple_fractions_come_out_exactly() {
    assert_eq!(sign_p(&[1.0; 5], Side::Greater), 1.0 / 32.0);
    assert_eq!(binom_p(7.0, 8.0, 0.5, Side::Greater), 9.0 / 256.0);
    assert_eq!(binom_p(1.0, 1.0, 0.05, Side::Greater), 0.05);
    assert_eq!(fisher_p(3.0, 3.0, 0.0, 3.0, Side::Greater), 0.05);
    assert_eq!(
        mann_whitney_p(&[4.0, 5.0, 6.0], &[1.0, 2.0, 3.0], Side::Greater),
        0.05
    );
    assert_eq!(t_cdf(1.0, 1.0), 0.75);
    assert_eq!(t_ppf(0.75, 1.0), 1.0);
    assert_eq!(beta_ppf(0.05, 1.0, 1.0), 0.05);
}

#[test]
fn binomial_tails_equal_their_fractions_on_paper() {
    let mut row = vec![1.0];
    for n in 1..=50 {
        row = (0..=n)
            .map(|k: usize| row.get(k).unwrap_or(&0.0) + row.get(k.wrapping_sub(1)).unwrap_or(&0.0))
            .collect();
        for k in 0..=n {
            let fraction = row[..=k].iter().sum::<f64>() / (1u64 << n) as f64;
            let p = binom_p(k as f64, n as f64, 0.5, Side::Less);
            assert!(paper::equal(p, fraction), "{k} of {n}: {p}, not {fraction}");
        }
    }
}

#[test]
fn exact_mann_whitney_holds_against_a_million_values() {
    // Against so many, U over their count is a sum of eight uniforms, and is below 1 once in 8!.
    let many: Vec<f64> = (0..1_000_000).map(f64::from).collect();
    let around = |centre: f64| [-3.5, -2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 3.5].map(|x| x + centre);
    let p = |centre| mann_whitney_p(&around(centre), &many, Side::Less);
    assert!((p(125_000.0) * 40_320.0 - 1.0).abs() < 1e-3);
    assert!((p(499_999.0) - 0.5).abs() < 1e-5);
}
