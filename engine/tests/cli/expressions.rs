//! The language, through `gatec eval` on a small table.

use serde_json::{Value, json};

use crate::project::Project;

/// `x[a]` is 3, 5, 4, 9 and `x[b]` is 1, 3, 4, 2.
pub fn sample() -> Project {
    let project = Project::with_gate(
        r#"format = 1
title = "t"
hypothesis = "h"
seeds = [0, 1, 2, 3]
arms = { a = {}, b = {} }
bars.k = 4
table = { path = "x.csv", measures = { x = "number", tag = "text" } }
tables.gaps = { path = "y.csv", each = ["seed"], measures = ["y"], missing = { drop = true, at_most = 0.5 } }
stats."over_bar(v, who)" = "count(v[who] > bars.k over seed)"
ladder = [
  { verdict = "GO", all.read = "mean(x over seed, arm) > mean(y over seed)" },
  { verdict = "STOP", otherwise = true },
]
"#,
    );
    let rows =
        "seed,arm,x,tag\n0,a,3,p\n1,a,5,q\n2,a,4,p\n3,a,9,p\n0,b,1,p\n1,b,3,p\n2,b,4,p\n3,b,2,q\n";
    project
        .write("x.csv", rows)
        .write("y.csv", "seed,y\n0,1\n1,2\n3,6\n")
        .decide("g");
    project
}

pub fn values(project: &Project, expression: &str) -> Value {
    let ran = crate::project::Ran::of(project.command("eval g --json").arg(expression)).ok();
    let rows = ran.json()["rows"].as_array().unwrap().clone();
    let mut values: Vec<Value> = rows.into_iter().map(|row| row["value"].clone()).collect();
    if values.len() == 1 {
        values.remove(0)
    } else {
        values.into()
    }
}

fn check(cases: Value) {
    let project = sample();
    for (expression, expected) in cases.as_object().unwrap() {
        assert_eq!(&values(&project, expression), expected, "{expression}");
    }
}

#[test]
fn arrays_combine_by_axis_name() {
    check(json!({
        "x[a] - x[b]": [2, 2, 0, 7],
        "x[arm = b, seed = [1, 3]]": [3, 2],
        "x[\"a\"][seed = 3]": 9,
        "(x - mean(x over arm))[a]": [1, 1, 0, 3.5],
        "x[a] * index(seed) + seed": [0, 6, 10, 30],
        "x[seed = [0, 1]][a] - x[b]": [2, 2],
        "sum(x where arm != a over seed, arm)": 10,
        "over_bar(x, a)": 2,
        "over_bar(x * 2, b)": 2,
        "count(tag == 'q' over seed)": [1, 1],
        "if x[a] > x[b] then 'win' else 'tie'": ["win", "win", "tie", "win"],
    }));
}

#[test]
fn reductions_and_operators_follow_numpy() {
    check(json!({
        "median(x[a] over seed)": 4.5,
        "median(x[a] where x[b] < 4 over seed)": 5,
        "quantile(x[a] over seed, q = 0.25)": 3.75,
        "sd(x[b] over seed) == sqrt(5 / 3)": true,
        "se(x[b] over seed) == sqrt(5 / 12)": true,
        "min(x over seed, arm) + max(x over seed, arm)": 10,
        "max(x[a], 4.5)": [4.5, 5, 4.5, 9],
        "-2 ^ 2": -4,
        "2 ^ 3 ^ 2": 512,
        "10 - 4 - 3 + 8 / 4 * 2": 7,
        "not false and false or true": true,
        "ln(exp(2)) == abs(-2)": true,
    }));
}

#[test]
fn equal_on_paper_is_equal() {
    check(json!({
        "0.70 - 0.55 >= 0.15": true,
        "0.1 + 0.2 > 0.3": false,
        "mean(if seed == 0 then 0.1 else if seed == 1 then 0.2 else -0.3 where seed < 3 over seed) > 0": false,
        "1.00000000001 > 1": true,
        "1e-30 > 0": true,
        "9007199254740990 < 9007199254740991": true,
    }));
}

#[test]
fn undefined_is_never_a_pass() {
    check(json!({
        "0 / 0 >= 0": null,
        "1 / 0 > 0": null,
        "not (sqrt(-1) > 0)": null,
        "0 / 0 > 0 and false": false,
        "0 / 0 > 0 or true": true,
        "if true then 1 else 0 / 0": 1,
        "mean(x[a] where x[a] > 99 over seed)": null,
        "all(x[a] > 0 where x[a] > 99 over seed)": null,
        "any(x[a] > 0 where x[a] > 99 over seed)": null,
        "count(x[a] > 0 where x[a] > 99 over seed)": 0,
        "mean(1 / (x[a] - x[b]) over seed)": null,
        "count(1 / (x[a] - x[b]) > 0 over seed)": null,
        "all(1 / (x[a] - x[b]) > 0.2 over seed)": false,
    }));
}

#[test]
fn a_dropped_cell_is_skipped_but_never_helps() {
    check(json!({
        "mean(y over seed)": 3,
        "mean(y + x[a] over seed) == 26 / 3": true,
        "all(y > 0 over seed)": null,
        "all(y > 1 over seed)": false,
        "any(y > 9 over seed)": null,
        "any(y > 5 over seed)": true,
    }));
    assert_eq!(
        sample().json("verdicts/g/verdict.json")["dropped"],
        json!({ "y": [{ "seed": 2 }] })
    );
}
