//! How often `gatec rehearse` finds each verdict, against figures that are known exactly.

use serde_json::Value;

use crate::project::{Project, SPEC, repository};

/// A gate that is GO when `clause` holds. Its table never exists.
pub fn gate(top: &str, measures: &str, clause: &str, scenario: &str) -> String {
    format!(
        r#"format = 1
title = "t"
hypothesis = "h"
{top}
[arms]
old = {{ role = "baseline" }}
new = {{ role = "treatment" }}
[table]
path = "results.csv"
measures = {measures}
[[ladder]]
verdict = "GO"
all.clause = "{clause}"
[[ladder]]
verdict = "STOP"
otherwise = true
[scenarios.s]
hypothesis_holds = true
{scenario}
"#
    )
}

pub fn seeds(count: usize) -> String {
    format!("seeds = {:?}", Vec::from_iter(0..count))
}

pub const T_TEST: &str = "t_p(x[new] - x[old] over seed, side = 'two-sided') < 0.05";

/// The pairs' differences have sd 1, and most of the noise is shared within a pair.
pub fn paired(effect: f64) -> String {
    format!(
        "measures.x = {{ kind = 'normal', mean = 3, sd = 'sqrt(0.5)', shared.seed = 5, add.new = {effect} }}"
    )
}

pub fn outcome(spec: &str, options: &str) -> Value {
    let ran = Project::with_gate(spec).gatec(&format!("rehearse g --json {options}"));
    ran.ok().json()["scenarios"][0].clone()
}

/// The stated 95% interval misses one figure in twenty, so most tests allow twice its width.
#[track_caller]
pub fn assert_near(chance: &Value, exact: f64) {
    let [share, low, high] = ["share", "low", "high"].map(|key| chance[key].as_f64().unwrap());
    assert!(
        (share - exact).abs() <= high - low,
        "{exact} against {chance}"
    );
}

#[track_caller]
fn assert_inside(chance: &Value, exact: f64) {
    let [low, high] = ["low", "high"].map(|key| chance[key].as_f64().unwrap());
    assert!((low..=high).contains(&exact), "{exact} against {chance}");
}

pub fn gate_010(more: &str) -> String {
    let spec =
        std::fs::read_to_string(repository().join("specs/010-relational-retrieval-key.toml"));
    let spec = spec
        .unwrap()
        .replace("seeds = [0, 1, 2]", "seeds = [100, 101, 102]");
    spec.split("\n[scenarios.").next().unwrap().to_owned() + more
}

// The exact figures are SciPy's, from `nct`, `binom` and `fisher_exact`.

#[test]
fn a_t_test_has_its_size_and_power() {
    for (effect, exact) in [(0.0, 0.05), (1.0, 0.803_097)] {
        let spec = gate(&seeds(10), "['x']", T_TEST, &paired(effect));
        assert_inside(&outcome(&spec, "")["go"], exact);
    }
}

#[test]
fn a_sign_test_has_its_size_and_power() {
    let clause = "sign_p(x[new] - x[old] over seed, side = 'greater') <= 0.05";
    for (effect, exact) in [(0.0, 0.020_695), (0.8, 0.763_767)] {
        let spec = gate(&seeds(20), "['x']", clause, &paired(effect));
        assert_inside(&outcome(&spec, "")["go"], exact);
    }
}

#[test]
fn the_coding_agents_trial_has_less_power_than_it_planned() {
    let path = repository().join("engine/tests/cases/coding-agents/gate.toml");
    let spec = std::fs::read_to_string(path).unwrap()
        + "[scenarios.planned]
        hypothesis_holds = true
        measures.analysed = { kind = 'constant', value = 'bars.runs' }
        measures.events = { kind = 'binomial', trials = 'analysed', p = 0.233, add.on = -0.066 }";
    let outcome = outcome(&spec, "");
    assert_inside(&outcome["go"], 0.783_470);
    assert!(outcome["go"]["high"].as_f64().unwrap() < 0.8);
    assert_eq!(outcome["blockers"][0]["clause"], "significant");
}

#[test]
fn each_distribution_has_its_own_law() {
    let top = "[axes]\ntask = ['a', 'b']";
    let cases = [
        (
            "kind = 'normal', mean = 1, sd = 2",
            "x[new, a] > 3",
            0.158_655,
        ),
        (
            "kind = 'normal', mean = 1, sd = 1, times.new = 3, add.'new, task = b' = 1",
            "x[new, b] > 4",
            0.5,
        ),
        (
            "kind = 'normal', mean = 0, sd = 3, shared.task = 4",
            "x[new, a] > 5",
            0.158_655,
        ),
        (
            "kind = 'normal', mean = 0, sd = 0, shared.'task, arm' = 1",
            "x[new, a] > x[old, a]",
            0.5,
        ),
        (
            "kind = 'log-normal', median = 2, sd = 0.5, times.new = 3",
            "x[new, a] > 6 * exp(0.5)",
            0.158_655,
        ),
        (
            "kind = 'uniform', low = 1, high = 5, add.new = 1",
            "x[new, a] < 3",
            0.25,
        ),
        (
            "kind = 'bernoulli', p = 'if task == a then 0.3 else 0.9'",
            "x[new, a]",
            0.3,
        ),
        // The mean of a logistic of N(0, 2), squared.
        (
            "kind = 'bernoulli', p = 0.5, shared.task = 2",
            "x[new, a] and x[old, a]",
            0.348_574,
        ),
        (
            "kind = 'binomial', p = 0.25, trials = 4",
            "x[old, b] == 1",
            0.421_875,
        ),
        (
            "kind = 'categorical', weights = { ok = 3, late = 1, lost = 0 }",
            "x[old, b] == 'ok'",
            0.75,
        ),
        (
            "kind = 'categorical', weights = { 1 = 1, 5 = 4 }",
            "x[old, b] > 2",
            0.8,
        ),
        (
            "kind = 'differs', from = 'old', p = 0.85",
            "x[old, a] != x[new, a]",
            0.85,
        ),
        (
            "kind = 'constant', value = \"'ok'\"",
            "x[old, a] == 'ok'",
            1.0,
        ),
    ];
    for (distribution, clause, exact) in cases {
        let spec = gate(
            top,
            "['x']",
            clause,
            &format!("measures.x = {{ {distribution} }}"),
        );
        assert_near(&outcome(&spec, "")["go"], exact);
    }
}

#[test]
fn a_measure_can_follow_another() {
    let measures = "measures.a = { kind = 'normal', mean = '10 * z', sd = 0, ties = 'k' }
        measures.k = { kind = 'differs', from = 'old', p = 0.3 }
        measures.z = { kind = 'uniform', low = 0, high = 1 }";
    for (clause, exact) in [("a[new] == a[old]", 0.7), ("a[old] == 10 * z[old]", 1.0)] {
        let spec = gate("", "['a', 'k', 'z']", clause, measures);
        assert_near(&outcome(&spec, "")["go"], exact);
    }
}

#[test]
fn an_open_axis_has_its_size_and_the_labels_that_the_ladder_names() {
    let clause =
        "count(x[new] over user) == 7 and count(x[new] where user == 'ann' over user) == 1";
    let scenario = "sizes.user = 7\nmeasures.x = { kind = 'constant', value = true }";
    let spec = gate("[axes]\nuser = 'open'", "['x']", clause, scenario);
    assert_eq!(outcome(&spec, "--runs 5")["go"]["count"], 5);
}

#[test]
fn no_result_depends_on_threads_or_on_the_order_of_keys() {
    let clause = "mean(x[new] - y[old] over task, site, seed) > x[old, a, p, seed = 0]";
    let spec = |order: fn([&str; 2]) -> String| {
        let top = format!(
            "{}\n[axes]\n{}",
            seeds(2),
            order(["task = ['a', 'b']", "site = ['p', 'q', 'r']"])
        );
        let own = order(["shared.task = 1", "shared.site = 2"]);
        let x = format!("[scenarios.s.measures.x]\nkind = 'normal'\nmean = 0\nsd = 1\n{own}");
        let y = "[scenarios.s.measures.y]\nkind = 'uniform'\nlow = 0\nhigh = 1";
        gate(
            &top,
            &format!("[{}]", order(["'x',", "'y',"])),
            clause,
            &order([&x, y]),
        )
    };
    let first = outcome(
        &spec(|[a, b]| format!("{a}\n{b}")),
        "--runs 999 --threads 1",
    );
    let second = outcome(
        &spec(|[a, b]| format!("{b}\n{a}")),
        "--runs 999 --threads 3",
    );
    assert_eq!(first, second);
    assert!((100..900).contains(&first["go"]["count"].as_u64().unwrap()));
}

#[test]
fn blockers_are_counted_past_the_first_and_above_the_go_rung() {
    let spec = gate(
        "",
        "['x']",
        "x[new] > 0.1",
        "measures.x = { kind = 'uniform', low = 0, high = 1 }",
    )
    .replace("all.clause", "all.second = 'x[old] > 0.5'\nall.third")
    .replacen(
        "[[ladder]]",
        "[[ladder]]\nverdict = 'NOT-TESTABLE'\nany.first = 'x[new] > 0.8'\n[[ladder]]",
        1,
    );
    let outcome = outcome(&spec, "");
    let expected = [
        ("second", "fails", 0.4),
        ("first", "holds", 0.2),
        ("third", "fails", 0.1),
    ];
    for (at, (clause, state, exact)) in expected.into_iter().enumerate() {
        let blocker = &outcome["blockers"][at];
        assert_eq!([&blocker["clause"], &blocker["state"]], [clause, state]);
        assert_near(blocker, exact);
    }
    for (at, exact) in [0.2, 0.35, 0.45].into_iter().enumerate() {
        assert_near(&outcome["verdicts"][at], exact);
    }
}

#[test]
fn an_undefined_clause_is_not_testable_and_is_named() {
    let spec = gate(
        "",
        "['x']",
        "ln(x[new]) < 9",
        "measures.x = { kind = 'normal', mean = 0, sd = 1 }",
    );
    let outcome = outcome(&spec, "");
    assert_eq!(outcome["verdicts"][2]["verdict"], "NOT-TESTABLE");
    assert_near(&outcome["verdicts"][2], 0.5);
    assert_eq!(outcome["blockers"][0]["state"], "undefined");
}

#[test]
fn escalation_adds_goals_in_the_cells_that_ask() {
    // One goal in each of two cells. A miss there brings a second goal, and so a second chance.
    let spec = "format = 1\ntitle = 't'\nhypothesis = 'h'\nseeds = [100, 101]
        sandbox = { goals.count = 1, targets.room.walls = 'room' }
        arms.cold.start = 'zero'
        escalate = { when = 'not any(hit[cold] over goal)', goals = 2 }
        [[ladder]]
        verdict = 'GO'
        all.hits = 'all(any(hit[cold] over goal) over seed, target)'
        all.counted = 'all(count(defined(hit[cold]) over goal) == goals over seed, target)'
        [[ladder]]
        verdict = 'STOP'
        otherwise = true
        [scenarios.s]
        hypothesis_holds = true
        measures.hit = { kind = 'bernoulli', p = 0.4 }";
    let everywhere = spec.replace("not any(hit[cold] over goal)", "true");
    assert_near(&outcome(&everywhere, "")["go"], 0.64 * 0.64);
    let outcome = outcome(spec, "");
    assert_near(&outcome["go"], 0.64 * 0.64);
    assert_near(&outcome["escalated"], 1.0 - 0.4 * 0.4);
}

#[test]
fn every_gate_in_the_repository_rehearses_and_nothing_is_written_or_started() {
    let folders = ["specs", "engine/tests/cases", "engine/templates"].map(|f| repository().join(f));
    let files = folders.iter().flat_map(ignore::Walk::new).flatten();
    let specs = files.filter(|file| file.path().extension().is_some_and(|e| e == "toml"));
    let specs: Vec<_> = specs.collect();
    assert!(specs.len() > 10);
    for spec in specs {
        let project = Project::new();
        let before = project.copy(spec.path(), SPEC).files();
        let json = project.gatec("rehearse g --runs 20 --json").ok().json();
        for outcome in json["scenarios"].as_array().unwrap() {
            let verdicts = outcome["verdicts"].as_array().unwrap().iter();
            assert_eq!(
                verdicts.map(|v| v["count"].as_u64().unwrap()).sum::<u64>(),
                20
            );
        }
        assert_eq!(project.files(), before);
    }
}

#[test]
fn the_built_in_scenario_says_what_it_assumes() {
    (Project::with_gate(&gate_010(""))
        .gatec("rehearse g --runs 200")
        .ok())
    .prints("the built-in one stands in")
    .prints("The chance of a false GO is 0% (0% to 1.9%).")
    .prints("- `d` is log-normal")
    .prints("- the contract passes `elites_replay` and `goals_held_out`")
    .prints("`descriptor_too_small`");
}

#[test]
fn a_quiet_null_makes_gate_010_not_testable() {
    let scenario = "\n[scenarios.s]
        hypothesis_holds = true
        measures.pick = { kind = 'differs', from = 'bc', p = 0.85, add.cat_proj = -0.5 }";
    let outcome = outcome(&gate_010(scenario), "--runs 200");
    assert_eq!(outcome["verdicts"][0]["count"], 200);
    assert_eq!(outcome["blockers"][0]["clause"], "null_too_quiet");
}

#[test]
fn an_assert_is_scored_once_its_measures_are_described() {
    let top = "contract.assert.sane = 'x[old] < 0.9'";
    let spec = gate(
        top,
        "['x']",
        "x[new] >= 0",
        "measures.x = { kind = 'uniform', low = 0, high = 1 }",
    );
    let outcome = outcome(&spec, "");
    assert_near(&outcome["go"], 0.9);
    assert_eq!(outcome["blockers"][0]["clause"], "sane");
}
