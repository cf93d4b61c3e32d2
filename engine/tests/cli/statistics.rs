//! Every built-in function, through a gate, against the library that is checked against SciPy.

use gatec::{expr::builtins, stats::*};
use serde_json::Value;

use crate::project::Project;

fn samples() -> (Vec<f64>, Vec<f64>) {
    let a = |i: i32| f64::from(i * 37 % 41) / 4.0 + if i % 7 == 0 { 9.0 } else { 0.0 };
    (0..40)
        .map(|i| (a(i), a(i) * 0.75 + f64::from(i * 11 % 13) / 8.0))
        .unzip()
}

/// Each expression's value, with the [`samples`] as `a` and `b` over `item`.
fn values(expressions: &[&str], flags: &str) -> Vec<f64> {
    let columns = expressions.iter().enumerate();
    let columns: String = columns
        .map(|(at, text)| format!("c{at} = \"{text}\"\n"))
        .collect();
    let project = Project::with_gate(&format!(
        r#"format = 1
title = "T"
hypothesis = "H"
axes = {{ item = "open", group = ["first", "second"] }}
table = {{ path = "r.csv", measures = ["x"], columns.x = "{{group}}" }}
stats = {{ a = "x[first]", b = "x[second]" }}
ladder = [{{ verdict = "GO", all.x = "sum(a over item) > 0" }}, {{ verdict = "STOP", otherwise = true }}]
[report.all]
{columns}"#
    ));
    let (a, b) = samples();
    let rows: String = (0..a.len())
        .map(|at| format!("{at},{},{}\n", a[at], b[at]))
        .collect();
    project
        .write("r.csv", format!("item,first,second\n{rows}"))
        .gatec("freeze g")
        .ok();
    let verdict = project.gatec(&format!("run g --json {flags}")).ok().json();
    let row = verdict["tables"]["all"][0].as_object().unwrap();
    let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
    row.values()
        .map(|value| number(value).unwrap_or(f64::NAN))
        .collect()
}

#[test]
fn every_function_gives_the_librarys_value() {
    let (a, b) = &samples();
    let d: &Vec<f64> = &a.iter().zip(b).map(|(a, b)| a - b - 0.5).collect();
    let some = Resampling {
        draws: 300,
        seed: 5,
    };
    let family = [mean(a) / 200.0, mean(b) / 200.0];
    let mut cases: Vec<(String, f64)> = [
        (
            "count(a > 10 over item)",
            a.iter().filter(|&&a| a > 10.0).count() as f64,
        ),
        ("all(a > 10 over item)", 0.0),
        ("any(a > 10 over item)", 1.0),
        ("sum(a over item)", a.iter().sum()),
        ("mean(a over item)", mean(a)),
        ("median(a over item)", median(&mut a.clone())),
        (
            "min(a over item)",
            a.iter().copied().fold(f64::MAX, f64::min),
        ),
        (
            "max(a over item)",
            a.iter().copied().fold(f64::MIN, f64::max),
        ),
        ("sd(a over item)", sd(a)),
        ("se(a over item)", se(a)),
        (
            "quantile(a over item, q = 0.9)",
            quantile(&mut a.clone(), 0.9),
        ),
        ("iqm(a over item)", iqm(&mut a.clone())),
        ("prob_improvement(a, b over item)", prob_improvement(a, b)),
        ("abs(-2) + sqrt(9) + min(20, 30) + max(200, 300)", 325.0),
        (
            "ln(2) + exp(1)",
            std::f64::consts::LN_2 + std::f64::consts::E,
        ),
        ("defined(sum(a over item) / 0)", 0.0),
        ("index(group)[second]", 1.0),
        (
            "tost_p(a - b - 0.5 over item, low = -1, high = 0.75)",
            tost_p(d, -1.0, 0.75),
        ),
        (
            "welch_tost_p(a, b over item, low = -1, high = 2)",
            welch_tost_p(a, b, -1.0, 2.0),
        ),
        (
            "holm(mean(x over item) / 200 over group)[first]",
            holm(&family)[0],
        ),
        (
            "bh(mean(x over item) / 200 over group)[first]",
            bh(&family)[0],
        ),
        ("norm_cdf(0.3)", norm_cdf(0.3)),
        ("norm_ppf(0.3)", norm_ppf(0.3)),
        ("t_cdf(0.3, df = 4)", t_cdf(0.3, 4.0)),
        ("t_ppf(0.3, df = 4)", t_ppf(0.3, 4.0)),
        ("beta_cdf(0.3, a = 2, b = 5)", beta_cdf(0.3, 2.0, 5.0)),
        ("beta_ppf(0.3, a = 2, b = 5)", beta_ppf(0.3, 2.0, 5.0)),
    ]
    .map(|(text, value)| (text.to_owned(), value))
    .into();
    let sided =
        |word: &'static str| move |(text, value)| (format!("{text}, side = '{word}')"), value);
    for (word, side) in [
        ("less", Side::Less),
        ("greater", Side::Greater),
        ("two-sided", Side::TwoSided),
    ] {
        let tests = [
            ("sign_p(a - b - 0.5 over item", sign_p(d, side)),
            ("t_p(a - b - 0.5 over item", t_p(d, side)),
            ("wilcoxon_p(a - b - 0.5 over item", wilcoxon_p(d, side)),
            (
                "sign_flip_p(a - b - 0.5 over item, seed = 5, draws = 300",
                permutation_p(d, side, some),
            ),
            ("welch_p(a, b over item", welch_p(a, b, side)),
            ("mann_whitney_p(a, b over item", mann_whitney_p(a, b, side)),
            (
                "permutation_p(a, b over item, seed = 5, draws = 300",
                permutation2_p(a, b, side, some),
            ),
            ("binom_p(7, 20, p = 0.2", binom_p(7.0, 20.0, 0.2, side)),
            ("mcnemar_p(12, 4", mcnemar_p(12.0, 4.0, side)),
            (
                "fisher_p(8, 11, 3, 13",
                fisher_p(8.0, 11.0, 3.0, 13.0, side),
            ),
            (
                "prop_z_p(8, 11, 3, 13",
                prop_z_p(8.0, 11.0, 3.0, 13.0, side),
            ),
        ];
        cases.extend(tests.map(sided(word)));
    }
    let mut means = Vec::from_iter((0..300).map(|draw| {
        let mut picks = [0; 40];
        Resampler::new(seed_of(5, []), draw).fill(40, &mut picks);
        mean(&picks.map(|pick| a[pick as usize]))
    }));
    for (word, bound, share) in [("lower", Bound::Lower, 0.05), ("upper", Bound::Upper, 0.95)] {
        let end = quantile(&mut means, share);
        let intervals = [
            ("t_ci(a over item, level = 0.9", t_ci(a, 0.9, bound)),
            (
                "welch_ci(a, b over item, level = 0.9",
                welch_ci(a, b, 0.9, bound),
            ),
            (
                "wilson_ci(8, 11, level = 0.9",
                wilson(8.0, 11.0, 0.9, bound),
            ),
            (
                "newcombe_ci(8, 11, 3, 13, level = 0.9",
                newcombe(8.0, 11.0, 3.0, 13.0, 0.9, bound),
            ),
            (
                "bootstrap_ci(mean(a over item), resample = item, level = 0.9, seed = 5, draws = 300",
                end,
            ),
            (
                "bootstrap_ci(sum(a over item) / 40, resample = item, level = 0.9, seed = 5, draws = 300",
                end,
            ),
        ];
        cases.extend(intervals.map(sided(word)));
    }

    let expressions: Vec<&str> = cases.iter().map(|(text, _)| &**text).collect();
    let found = values(&expressions, "");
    assert_eq!(found.len(), cases.len());
    for ((text, wanted), found) in cases.iter().zip(found) {
        assert!(
            paper::equal(found, *wanted),
            "{text} is {found}, not {wanted}"
        );
    }
    for builtin in builtins::ALL {
        let calls = |text: &&str| text.split([' ', '(']).any(|word| word == builtin.name);
        assert!(
            expressions.iter().any(calls),
            "no case calls {}",
            builtin.name
        );
    }
}

/// From `scipy.stats.bootstrap` with 200,000 percentile draws: plain, paired and independent.
const INTERVALS: [(&str, [f64; 2]); 3] = [
    ("mean(a over item)", [5.1813, 7.7875]),
    ("mean(a over item) / mean(b over item)", [1.1162, 1.1927]),
    (
        "mean(a over item) - mean(b over item), strata = group",
        [-0.7719, 2.5531],
    ),
];

#[test]
fn resampling_agrees_with_scipy_and_is_the_same_on_any_thread_count() {
    let ends = INTERVALS.iter().flat_map(|(statistic, _)| {
        let call = format!(
            "bootstrap_ci({statistic}, resample = item, level = 0.95, seed = 1, draws = 4000"
        );
        ["lower", "upper"].map(|side| format!("{call}, side = '{side}')"))
    });
    let ends: Vec<String> = ends.collect();
    let tests = [
        "sign_flip_p(a - b - 0.5 over item, side = 'greater', seed = 1, draws = 4000)",
        "permutation_p(a, b over item, side = 'greater', seed = 1, draws = 4000)",
    ];
    let expressions = Vec::from_iter(ends.iter().map(String::as_str).chain(tests));
    let found = values(&expressions, "--threads 1");
    assert_eq!(found, values(&expressions, "--threads 2"));
    for ((statistic, wanted), found) in INTERVALS.iter().zip(found.chunks(2)) {
        // Four standard errors of an end, at this many draws.
        let error = 0.045 * (wanted[1] - wanted[0]);
        let is_near = |at: usize| (found[at] - wanted[at]).abs() < error;
        assert!(is_near(0) && is_near(1), "{statistic}: {found:?}");
    }
}
