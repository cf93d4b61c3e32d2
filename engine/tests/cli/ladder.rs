//! How the rule turns numbers into a verdict.

use serde_json::{Value, json};

use crate::{
    gates::{SCORES, TABLE},
    project::{Project, assert_has},
};

fn decide(spec: &str, table: &str) -> (Project, Value) {
    let project = Project::with_gate(spec);
    let verdict = project.write("results.csv", table).decide("g");
    project.gatec("verify").ok();
    (project, verdict)
}

fn states(verdict: &Value) -> Vec<&str> {
    let rungs = verdict["rungs"].as_array().unwrap().iter();
    rungs.map(|rung| rung["state"].as_str().unwrap()).collect()
}

#[test]
fn the_first_rung_that_holds_decides_and_sets_the_exit_code() {
    let cases = [
        ("0.9,20", "GO", 0, ["fails", "holds", "fails", "not-scored"]),
        (
            "0.1,20",
            "STOP",
            10,
            ["fails", "fails", "holds", "not-scored"],
        ),
        (
            "0.45,20",
            "PARTIAL",
            11,
            ["fails", "fails", "fails", "holds"],
        ),
        (
            "0.9,9",
            "NOT-TESTABLE",
            12,
            ["holds", "not-scored", "not-scored", "not-scored"],
        ),
        (
            "NaN,20",
            "NOT-TESTABLE",
            12,
            ["fails", "undefined", "not-scored", "not-scored"],
        ),
    ];
    for (last, name, code, expected) in cases {
        let (project, verdict) = decide(TABLE, &SCORES.replace("0.9,20", last));
        assert_eq!(
            (verdict["verdict"].as_str().unwrap(), states(&verdict)),
            (name, expected.into())
        );
        assert_eq!(
            project
                .gatec("run g --require go --json")
                .exits(code)
                .json(),
            verdict
        );
    }
}

#[test]
fn an_undefined_rung_names_its_cells() {
    let (project, _) = decide(TABLE, &SCORES.replace("0.9", ""));
    assert_has(&project.read("verdicts/g.md"), "seed 2, arm new");
}

#[test]
fn after_not_testable_no_outcome_is_kept() {
    let spec = TABLE.replace("any.too_small", "any.tiny = \"any(size < 6 over seed, arm)\"\nany.peek = \"any(gain > 5 over seed)\"\nany.too_small");
    let (project, verdict) = decide(&spec, &SCORES.replace("0.9,20", "0.987,5"));
    let clauses = verdict["rungs"][0]["clauses"].as_array().unwrap();
    assert!(
        clauses
            .iter()
            .map(|clause| &clause["state"])
            .eq(["holds", "not-scored", "holds"].iter())
    );
    assert_eq!(verdict["tables"], json!({ "gains": [] }));
    assert!(
        project
            .read("verdicts/g/observations.csv")
            .starts_with("seed,arm,size\n")
    );
    project
        .gatec("eval g 'max(size over seed, arm)'")
        .ok()
        .prints("20")
        .prints("Not registered");
    project
        .gatec("eval g gain")
        .exits(1)
        .says("does not hold `score[old]`");
}

#[test]
fn a_failed_or_undefined_assert_gives_not_testable() {
    for assertion in [
        "all(size == 21 over seed, arm)",
        "mean(size where size > 99 over seed, arm) > 0",
    ] {
        let (_, verdict) = decide(
            &format!("{TABLE}[contract]\nassert.sizes = '{assertion}'\n"),
            SCORES,
        );
        assert_eq!(
            (&verdict["class"], &verdict["decided"]["by"]),
            (&json!("not-testable"), &json!("contract"))
        );
        assert_eq!(states(&verdict), ["not-scored"; 4]);
    }
}

#[test]
fn a_named_verdict_takes_its_class_and_licenses_cells() {
    let spec = TABLE.replace(
        "verdict = \"PARTIAL\"",
        "verdict = \"MIXED\"\nclass = \"partial\"\ncells = \"gain >= bars.gain\"",
    );
    let (project, verdict) = decide(&spec, &SCORES.replace("0.9", "0.45"));
    assert_eq!(verdict["cells"], json!([{ "seed": 0 }, { "seed": 1 }]));
    project
        .gatec("run g --require go")
        .exits(11)
        .prints("MIXED");
}

#[test]
fn a_lower_rung_that_also_holds_is_in_the_headline() {
    let (project, verdict) = decide(
        &TABLE.replace("over seed) <= 0", "over seed) <= 0.3"),
        SCORES,
    );
    assert_eq!(states(&verdict)[1..3], ["holds", "holds"]);
    project
        .gatec("run g")
        .ok()
        .prints("GO, though STOP also holds");
}
