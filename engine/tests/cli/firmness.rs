//! What a verdict says of its own firmness, against gates that really are edited so.

use proptest::prelude::*;

use crate::{
    gates::{self, SCORES, TABLE},
    project::{Project, assert_has},
};

fn page(spec: &str, scores: &str) -> String {
    let project = Project::with_gate(spec);
    project.write("results.csv", scores).decide("g");
    project.read("verdicts/g.md")
}

fn verdict(spec: &str, scores: &str) -> String {
    let page = page(spec, scores);
    page.split(['*', ',']).nth(2).unwrap().to_owned()
}

#[test]
fn a_verdict_gives_its_margin_its_bars_and_its_seeds() {
    let page = gates::decided().read("verdicts/g.md");
    assert_has(
        &page,
        "| `gains` | `gain >= 0.1` | 0 to 0.4 above, at 3 of 3 cells | seed 1 |",
    );
    assert_has(
        &page,
        "| `gain` | 0.1 | no change | above 0.1: **PARTIAL** |",
    );
    assert_has(&page, "The verdict stands without any one of the 3 seeds.");
}

#[test]
fn a_verdict_that_rests_on_one_seed_names_it() {
    let page = page(TABLE, &SCORES.replace("1,new,0.7", "1,new,0.65"));
    assert_has(&page, "| `gain` | 0.1 | to 0.05: **GO** | no change |");
    assert_has(&page, "it would be GO without seed 1.");
}

#[test]
fn a_bar_inside_arithmetic_is_pinned_down() {
    let spec = TABLE.replace("gain >= bars.gain", "gain - 4 * bars.gain >= -0.5");
    assert_has(&page(&spec, SCORES), "above 0.15: **PARTIAL**");
}

#[test]
fn firmness_never_looks_below_not_testable() {
    let spec = TABLE.replace("size < 10", "size < bars.size");
    let page = page(&spec.replace("[bars]", "[bars]\nsize = 30"), SCORES);
    assert_has(&page, "| `size` | 30 | to 20: **unknown** | no change |");
    assert_has(&page, "Read by no scored clause: `gain`.");
    assert!(!page.contains("**GO**"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_claim_holds_of_the_edited_gate(gains in prop::array::uniform3(-3..6)) {
        let rows = |skipped: usize| -> String {
            let kept = gains.iter().enumerate().filter(|(seed, _)| *seed != skipped);
            let rows = kept.map(|(seed, gain)| format!("{seed},old,0,20\n{seed},new,{gain},20\n"));
            format!("seed,arm,score,size\n{}", rows.collect::<String>())
        };
        let with_bar = |bar: f64| TABLE.replace("gain = 0.1", &format!("gain = {bar}"));
        let (spec, scores) = (with_bar(0.5), rows(3));
        let (page, sealed) = (page(&spec, &scores), verdict(&spec, &scores));

        let row = page.lines().find(|line| line.starts_with("| `gain` | 0.5 |")).unwrap();
        for (claim, way) in row.split(" | ").skip(2).zip([-1.0, 1.0]) {
            let at = |bar: f64| verdict(&with_bar(bar), &scores);
            match claim.split([' ', ':', '*']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
                ["no", "change", ..] => prop_assert_eq!(&at(way * 100.0), &sealed),
                [word, edge, instead, ..] => {
                    let edge = edge.parse::<f64>().unwrap() + if word == "to" { 0.0 } else { way / 100.0 };
                    prop_assert_eq!(at(edge), instead);
                    prop_assert_eq!(&at(edge - way / 100.0), &sealed);
                }
                _ => prop_assert!(false, "{row}"),
            }
        }

        let without = ["[1, 2]", "[0, 2]", "[0, 1]"].into_iter().enumerate();
        let changes = without.filter(|&(seed, rest)| verdict(&spec.replace("[0, 1, 2]", rest), &rows(seed)) != sealed);
        assert_has(&page, &match changes.count() {
            0 => "stands without any one".to_owned(),
            count => format!("rests on {count} of"),
        });
    }
}
