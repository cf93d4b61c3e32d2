//! Faults in `[scenarios]`, sweeps, and the odds that a verdict shows.

use gatec::{gate::Gate, rehearsal::odds, spec::Document};

use crate::{
    project::{Project, assert_has},
    rehearse::{T_TEST, assert_near, gate, paired, seeds},
};

fn t_test(effect: f64) -> String {
    gate(&seeds(10), "['x']", T_TEST, &paired(effect))
}

#[test]
fn each_fault_is_found_by_check() {
    let top = "seeds = [0, 1]\n[axes]\ntask = ['news', '1']\nuser = 'open'";
    let measures = "{ x = 'number', y = 'number', ok = 'boolean', word = 'text' }";
    let clause = "all(x > 0 over seed, task, arm, user)";
    let normal = |more: &str| format!("x = {{ kind = 'normal', mean = 0, sd = 1, {more} }}");
    let cases = [
        (
            "xx = { kind = 'constant', value = 1 }".into(),
            "did you mean `x`?",
        ),
        (
            "x = { kind = 'lognormal' }".into(),
            "did you mean `log-normal`?",
        ),
        (
            "x = { kind = 'normal', mean = 0 }".into(),
            "missing key `sd`, which `normal` needs",
        ),
        (normal("p = 1"), "`normal` takes no `p`"),
        (normal("add.neww = 1"), "did you mean `new`?"),
        (normal("add.1 = 1"), "`1` is a label of `seed` and `task`"),
        (
            normal("add.'new, old' = 1"),
            "no cell has two labels of `arm`",
        ),
        (normal("add.new = 'index(task)'"), "an effect is one number"),
        (normal("shared.sead = 1"), "did you mean `seed`?"),
        (normal("shared.seed = -1"), "a deviation is at least 0"),
        (normal("ties = 'y'"), "unknown `differs` measure `y`"),
        (
            "x = { kind = 'normal', mean = 0, sd = -1 }".into(),
            "`sd` must be at least 0, but is -1",
        ),
        (
            "x = { kind = 'normal', mean = '0 / 0', sd = 1 }".into(),
            "but is undefined",
        ),
        (
            "x = { kind = 'bernoulli', p = 0.75, add.new = 0.5 }".into(),
            "`p` must be from 0 to 1, but is 1.25 at arm new",
        ),
        (
            "x = { kind = 'binomial', p = 0.5, trials = 2.5 }".into(),
            "must be a whole number",
        ),
        (
            "x = { kind = 'uniform', low = 2, high = 1 }".into(),
            "`low` is above `high`",
        ),
        (
            "x = { kind = 'categorical', weights.1 = 0 }".into(),
            "every weight is 0",
        ),
        (
            "x = { kind = 'categorical', weights.a = 1 }".into(),
            "`a` is not a number",
        ),
        (
            "x = { kind = 'differs', p = 1, from = 'olf' }".into(),
            "did you mean `old`?",
        ),
        (
            "x = { kind = 'constant', value = 'y' }".into(),
            "reads `y`, which the scenario leaves out",
        ),
        (
            "x = { kind = 'constant', value = 'x + 1' }".into(),
            "a measure depends on itself",
        ),
        (
            "ok = { kind = 'normal', mean = 0, sd = 1 }".into(),
            "use `bernoulli` or `constant`",
        ),
        (
            "word = { kind = 'constant', value = 1 }".into(),
            "where text is needed",
        ),
    ];
    let cases = cases.map(|(measure, message): (String, _)| {
        (format!("sizes.user = 2\nmeasures.{measure}"), message)
    });
    let of_sizes = [
        ("", "gives the open axis `user` no size"),
        ("sizes.usr = 2", "did you mean `user`?"),
        ("sizes.user = 0", "a size is at least 1"),
        (
            "sizes.user = 4000000000",
            "past the limit of 10,000,000 made-up values",
        ),
    ];
    for (scenario, message) in cases
        .into_iter()
        .chain(of_sizes.map(|(s, m)| (s.to_owned(), m)))
    {
        let project = Project::with_gate(&gate(top, measures, clause, &scenario));
        let problems = project.gatec("check g --json").exits(1).json()[0]["problems"].to_string();
        assert_has(&problems, message);
    }
}

#[test]
fn a_scenarios_faults_come_with_the_ladders() {
    let spec = t_test(1.0)
        .replace("x[old]", "x[olf]")
        .replace("add.new", "add.mew");
    let ran = Project::with_gate(&spec).gatec("check g").exits(1);
    ran.says("unknown arm `olf`").says("unknown label `mew`");
}

#[test]
fn a_sweep_of_seeds_follows_the_power_of_the_t_test() {
    let project = Project::with_gate(&t_test(0.8));
    let json = project
        .gatec("rehearse g --sweep seeds=20,5,10 --json")
        .ok()
        .json();
    for (at, (seeds, exact)) in [(5.0, 0.280_992), (10.0, 0.616_233), (20.0, 0.923_899)]
        .into_iter()
        .enumerate()
    {
        let point = &json["curves"][0]["points"][at];
        assert_eq!(point["value"], seeds);
        assert_near(&point["go"], exact);
    }
    assert_has(&project.read(json["plot"].as_str().unwrap()), "<svg");
    assert_eq!(project.commit().git("ls-files").stdout, "specs/g.toml\n");
}

#[test]
fn a_sweep_of_the_effect_goes_from_the_size_to_the_power() {
    let project = Project::with_gate(&t_test(0.8).replace("scenarios.s", "scenarios.'<b>&'"));
    let json = project
        .gatec("rehearse g --sweep effect=0..1 --plot p.svg --json")
        .ok()
        .json();
    let curve = &json["curves"][0];
    assert_eq!(curve["key"], "x.add.new");
    assert_eq!(curve["points"][3]["value"], 0.3);
    assert_near(&curve["points"][0]["go"], 0.05);
    assert_near(&curve["points"][10]["go"], 0.803_097);
    assert!(!project.read("p.svg").contains("<b>"));
    assert!(!project.path("verdicts").exists());
}

#[test]
fn an_open_axis_and_a_bar_can_be_swept() {
    let top = "bars.least = 3\n[axes]\nuser = 'open'";
    let scenario = "sizes.user = 4\nmeasures.x = { kind = 'bernoulli', p = 0.5 }";
    let project = Project::with_gate(&gate(
        top,
        "['x']",
        "count(x[new] over user) >= bars.least",
        scenario,
    ));
    for (sweep, exact) in [("user=3", 0.125), ("bars.least=1", 0.9375), ("x.p=1", 1.0)] {
        let json = project
            .gatec(&format!("rehearse g --sweep {sweep} --json"))
            .ok()
            .json();
        assert_near(&json["curves"][0]["points"][0]["go"], exact);
    }
}

#[test]
fn bad_options_are_refused() {
    let project = Project::with_gate(&t_test(0.8));
    for (options, code, message) in [
        ("--scenario z", 2, "unknown scenario `z`"),
        ("--runs 0", 2, "--runs"),
        ("--sweep seeds", 2, "write a name and its values"),
        ("--sweep seeds=3,nan", 2, "`nan` is not a number"),
        ("--sweep seeds=2.5", 2, "not 2.5"),
        ("--sweep seed=3", 2, "did you mean `seeds`?"),
        ("--sweep x.sd=-1", 1, "with `x.sd` at -1"),
        (
            "--sweep seeds=3 --plot specs/g.toml",
            2,
            "must end in `.svg`",
        ),
        (
            "--sweep seeds=9000..10000 --runs 10000000",
            1,
            "past the limit",
        ),
    ] {
        project
            .gatec(&format!("rehearse g {options}"))
            .exits(code)
            .says(message);
    }
}

#[test]
fn the_odds_take_fewer_runs_as_a_gate_grows() {
    let at = |users: u32| {
        let clause = "t_p(x[new] - x[old] over user, side = 'two-sided') < 0.05";
        let spec = gate(
            "[axes]\nuser = 'open'",
            "['x']",
            clause,
            &format!("sizes.user = {users}"),
        );
        let gate = Gate::compile(Document::parse("g.toml", &spec).unwrap()).unwrap();
        odds(&gate).unwrap().remove(0)
    };
    let [small, large, huge] = [10, 100_000, 4_000_000].map(at);
    assert_near(&serde_json::json!(small.error()), 0.95);
    assert!(small.go.unwrap().runs >= 5_000);
    assert!(large.go.unwrap().runs < 1_000);
    assert_eq!(huge.go, None);
}
