use gatec::spec::Severity::Warning;

use crate::assert_finds;

const SANDBOX: &str = r#"
seeds = [100, 101]
lcg = { one = 5000, two = 9000 }
[sandbox]
rng = "philox"
goals.count = 4
fit.stream = "lcg.one + 100*seed + 10*index(target) + goal"
repertoires.open = { kind = "build", walls = "open" }
targets = { room = { walls = "room" }, scatter = { walls = "scatter" } }
descriptors.rel = { kind = "adjacency", hops = 1, rewire = "lcg.one + 100*seed" }
descriptors.proj = { kind = "projection", dims = 2, lcg = "lcg.two + 100*seed" }
[arms]
old = { role = "baseline", start = "nearest", from = "open" }
new = { role = "treatment", start = "nearest", from = "open", key = ["rel", "proj"] }
[[ladder]]
verdict = "GO"
all.closer = "mean(d[new] - d[old] over seed, target, goal) < 0"
"#;

const COMMAND: &str = r#"
arms = { slow = { rate = 1 }, fast = { rate = 2 } }
commands.train = { run = ["train", "{arm.rate}"], measures = ["loss"] }
[[ladder]]
verdict = "GO"
all.better = "loss[fast] < loss[slow]"
"#;

#[track_caller]
fn warns(gate: &str, old: &str, new: &str, parts: &[&str]) {
    assert!(gate.contains(old));
    assert_finds(&gate.replace(old, new), Warning, parts);
}

#[test]
fn one_number_on_two_generators_is_no_collision() {
    assert_finds(SANDBOX, Warning, &[]);
    warns(
        SANDBOX,
        "\"projection\", dims = 2, lcg = \"lcg.two",
        "\"noise\", dims = 2, lcg = \"0*lcg.two + lcg.one",
        &[],
    );
}

#[test]
fn streams_that_collide_are_named() {
    warns(
        SANDBOX,
        "10*index",
        "3*index",
        &["seed 100, target room, goal 3 and the fits of seed 100, target scatter, goal 0"],
    );
    warns(
        SANDBOX,
        "100*seed + 10*",
        "10*",
        &["gives 8 goals a stream that is already taken"],
    );
    warns(
        SANDBOX,
        "lcg.one + 100*seed + 10*",
        "50*seed - 4900 + 10*",
        &["the repertoires and goals of seed 100"],
    );
    warns(
        SANDBOX,
        "two = 9000",
        "two = 5100",
        &["`proj` at seed 100 and `rel` at seed 101"],
    );
    warns(
        SANDBOX,
        "lcg.two + 100*seed",
        "lcg.two",
        &["`proj` at seed 100 and `proj` at seed 101"],
    );
}

#[test]
fn twin_arms_are_named() {
    let key = "key = [\"rel\", \"proj\"]";
    warns(
        SANDBOX,
        key,
        "key = [\"bc\"]",
        &["`old` and `new` are the same arm"],
    );
    warns(SANDBOX, key, "replicate = 1", &[]);
    assert_finds(COMMAND, Warning, &[]);
    warns(
        COMMAND,
        "rate = 2",
        "rate = 1",
        &["`slow` and `fast` are the same arm"],
    );
    warns(
        &COMMAND.replace("\"train\"", "\"train\", \"{arm}\""),
        "rate = 2",
        "rate = 1",
        &[],
    );
}

#[test]
fn a_treatment_needs_a_control_that_the_ladder_reads() {
    warns(
        SANDBOX,
        "baseline",
        "treatment",
        &["no control or baseline for `old` and `new`"],
    );
    warns(
        SANDBOX,
        "- d[old]",
        "- 1",
        &["nothing reads the arm `old`", "no rung reads `old`"],
    );
}

#[test]
fn unread_names_are_merged_by_kind() {
    let extra = "bars = { low = 1, high = 2 }\nlcg.spare = 1\nstats.gain = 'bars.low'\narms =";
    let parts = [
        "the bars `low` and `high`",
        "the LCG base `spare`",
        "the statistic `gain`",
    ];
    warns(COMMAND, "arms =", extra, &parts);
    warns(
        COMMAND,
        "arms =",
        &format!("report.all.shown = 'gain'\n{extra}"),
        &["the bar `high`", parts[1]],
    );
}
