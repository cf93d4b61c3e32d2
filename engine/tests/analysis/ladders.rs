use gatec::spec::Severity::{Error, Information, Warning};

use crate::{assert_finds, findings};

const PAIRS: &str = "arms = { a = {}, b = {} }\ntable.path = 'x.csv'\ntable.measures = ['x']\nstats.d = 'x[a] - x[b]'\nreport.all.d = 'd'\n";

fn seeds(n: usize) -> String {
    format!("seeds = {:?}\n{PAIRS}", Vec::from_iter(0..n))
}

fn rung(verdict: &str, clause: &str) -> String {
    format!("[[ladder]]\nverdict = '{verdict}'\nall.c = \"{clause}\"\n")
}

fn go(n: usize, clause: &str) -> String {
    seeds(n) + &rung("GO", clause)
}

#[test]
fn a_bar_is_out_of_reach_with_too_few_seeds_and_within_it_with_one_more() {
    for (too_few, clause, limit) in [
        (
            5,
            "sign_p(d over seed, side = 'two-sided') < 0.05",
            "never below 0.0625",
        ),
        (
            4,
            "sign_p(d over seed, side = 'greater') <= 0.05",
            "never below 0.0625",
        ),
        (
            5,
            "sign_p(d over seed, side = 'less') < 0.03125",
            "never below 0.03125",
        ),
        (
            5,
            "wilcoxon_p(d over seed, side = 'two-sided') < 0.05",
            "never below 0.0625",
        ),
        (
            5,
            "sign_flip_p(d over seed, side = 'two-sided', seed = 1) < 0.05",
            "never below 0.0625",
        ),
        (
            3,
            "permutation_p(x[a], x[b] over seed, side = 'greater', seed = 1) < 0.05",
            "never below 0.05",
        ),
        (
            2,
            "mann_whitney_p(x[a], x[b] over seed, side = 'two-sided') < 0.05",
            "never below",
        ),
        (
            5,
            "mcnemar_p(count(d > 0 over seed), count(d < 0 over seed), side = 'two-sided') < 0.05",
            "never below 0.0625",
        ),
        (
            4,
            "binom_p(count(d > 0 over seed), count(d != 0 over seed), p = 0.5, side = 'greater') < 0.05",
            "never below 0.0625",
        ),
        (
            6,
            "any(holm(sign_p(x over seed, side = 'two-sided') over arm) < 0.05 over arm)",
            "never below 0.0625",
        ),
        (7, "count(d > 0 over seed) >= 8", "never above 7"),
        (400, "count(d > 0 over seed) > 400", "never above 400"),
        (
            1,
            "t_p(d over seed, side = 'greater') < 0.05",
            "always undefined",
        ),
    ] {
        assert_finds(&go(too_few, clause), Error, &[limit]);
        assert_finds(&go(too_few + 1, clause), Error, &[]);
    }
}

#[test]
fn a_bar_out_of_reach_is_found_inside_a_clause_that_can_hold() {
    let clause = "sign_p(d over seed, side = 'two-sided') < 0.05 or mean(d over seed) > 1";
    assert_finds(
        &go(5, clause),
        Error,
        &["has a bar that the sample cannot reach"],
    );
}

#[test]
fn clauses_that_go_one_way_are_proved() {
    for (clause, finding) in [
        ("sd(d over seed) >= 0", "can never fail"),
        ("mean(d > 0 over seed) <= 1", "can never fail"),
        ("mean(d > 0 over seed) >= 70", "never above 1"),
        (
            "count(d > 0 and x[a] > 1 over seed) / count(d > 0 over seed) > 1",
            "can never hold",
        ),
        ("count(d > 0 over seed) == 2.5", "can never hold"),
        (
            "min(d over seed) > 1 and any(d < 1 over seed)",
            "can never hold",
        ),
        (
            "all(d > 0 over seed) and any(x[b] >= x[a] over seed)",
            "can never hold",
        ),
        ("0.70 - 0.55 >= 0.15", "can never fail"),
    ] {
        assert_finds(&go(5, clause), Error, &[finding]);
    }
}

#[test]
fn rungs_that_exclude_each_other_are_proved_to() {
    let end = |side| format!("t_ci(d over seed, level = 0.95, side = '{side}')");
    let bootstrap = |side| {
        format!(
            "bootstrap_ci(mean(d over seed), resample = seed, level = 0.95, side = '{side}', seed = 1)"
        )
    };
    for (passes, stops) in [
        ("mean(d over seed) >= 0.7", "mean(d over seed) < 0.7"),
        ("all(d > 0 over seed)", "mean(d over seed) <= 0"),
        ("count(d > 0 over seed) >= 5", "count(d < 0 over seed) >= 4"),
        (
            "t_p(d over seed, side = 'greater') < 0.05",
            "mean(d over seed) <= 0",
        ),
        (
            "welch_p(x[a], x[b] over seed, side = 'greater') < 0.05",
            "mean(x[a] over seed) <= mean(x[b] over seed)",
        ),
        (
            &format!("{} >= 0.1", end("lower")),
            &format!("{} < 0.1", end("upper")),
        ),
        (
            &format!("{} > 0", bootstrap("lower")),
            &format!("{} < 0", bootstrap("upper")),
        ),
    ] {
        let gate = go(8, passes) + &rung("STOP", stops);
        assert_finds(&gate, Warning, &[]);
        assert!(
            !findings(&gate, Information)
                .concat()
                .contains("not decided"),
            "{gate}"
        );
    }
}

#[test]
fn an_overlap_on_the_bar_itself_is_found() {
    let gate = go(3, "mean(d over seed) >= 0.7") + &rung("STOP", "mean(d over seed) <= 0.7");
    assert_finds(&gate, Warning, &["`mean(d over seed)` = 0.7"]);
    assert_finds(&gate, Information, &["no result falls to `otherwise`"]);
}

#[test]
fn a_hole_on_the_bar_itself_is_found() {
    let gate = go(3, "mean(d over seed) > 0.7") + &rung("STOP", "mean(d over seed) < 0.7");
    assert_finds(&gate, Information, &["`mean(d over seed)` = 0.7"]);
}

#[test]
fn a_witness_that_sets_a_statistic_says_so() {
    let clause = "bootstrap_ci(mean(d over seed), resample = seed, level = 0.95, side = 'lower', seed = 1) > 0";
    assert_finds(
        &go(8, clause),
        Information,
        &["sets the ends of bootstrap intervals"],
    );
}

#[test]
fn the_contract_is_exempt_and_taken_for_granted() {
    let contract =
        "contract.assert.fixed = '1 == 1'\ncontract.assert.positive = 'all(d > 0 over seed)'\n";
    assert_finds(
        &(contract.to_owned() + &go(3, "min(d over seed) > 1")),
        Error,
        &[],
    );
    assert_finds(
        &(contract.to_owned() + &go(3, "min(d over seed) > 0")),
        Warning,
        &["all data that meet the contract"],
    );
    let broken = "contract.assert.fixed = '1 == 2'\n".to_owned() + &go(3, "min(d over seed) > 0");
    assert_finds(&broken, Error, &[]);
    assert_finds(&broken, Warning, &["the contract can never hold"]);
}

#[test]
fn an_open_axis_has_no_largest_count_and_gets_witnesses_of_any_size() {
    let gate =
        format!("axes.user = 'open'\n{PAIRS}") + &rung("GO", "count(d > 0 over user) >= 5000");
    assert_finds(&gate, Error, &[]);
    assert_finds(&gate, Information, &["reach no rung but `otherwise`"]);
}

#[test]
fn a_gate_too_large_to_reason_about_says_so() {
    let rungs = (0..1000).map(|at| rung("GO", &format!("mean(d over seed) == {at}")));
    let gate = seeds(200) + &rungs.collect::<String>();
    assert_finds(&gate, Error, &[]);
    assert!(
        findings(&gate, Information)
            .concat()
            .contains("not decided")
    );
}

#[test]
fn the_least_passing_result_follows_the_side_and_the_bar() {
    for (side, bar, least) in [
        ("greater", "<= 0.05", "at least 5 of 5 or 9 of 10"),
        ("less", "< 0.01", "at most 0 of 7 or 0 of 10"),
        (
            "two-sided",
            "< 0.05 / 2",
            "one side to have at least 7 of 7 or 9 of 10",
        ),
    ] {
        let gate = go(10, &format!("sign_p(d over seed, side = '{side}') {bar}"));
        assert_finds(&gate, Information, &["otherwise", least]);
    }
}
