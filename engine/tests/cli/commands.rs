//! Commands: what runs, what is read from it, and how it fails.
#![cfg(unix)]

use crate::project::{Project, SPEC, assert_has};

const GATE: &str = r#"format = 1
title = "T"
hypothesis = "H"
seeds = [0, 1, 2]
contract.files = ["cell.sh"]

[arms]
old = { role = "baseline", score = 1 }
new = { role = "treatment", score = 2 }

[[ladder]]
verdict = "GO"
all.gains = "mean(score[new] - score[old] over seed) > 0"

[[ladder]]
verdict = "STOP"
otherwise = true

[commands.train]
run = ["sh", "cell.sh", "{seed}", "{arm}", "{arm.score}"]
measures = ["score"]
"#;

const DIAGNOSTIC: &str = "[arms]\nodd = { role = \"diagnostic\", score = 3 }\n";

/// A draft whose cell notes its start, runs `first`, and prints its arm's score. `keys` go under
/// the command.
pub fn gate(first: &str, keys: &str) -> Project {
    let project = Project::with_gate(&format!("{GATE}{keys}\n"));
    let script = format!("echo $1$2 >>started\n{first}\necho '{{\"score\": '$3'}}'\n");
    project.write("cell.sh", script);
    project
}

pub fn frozen(first: &str, keys: &str) -> Project {
    let project = gate(first, keys);
    project.gatec("freeze g").ok();
    project
}

pub fn started(project: &Project) -> String {
    let lines = std::fs::read_to_string(project.path("started")).unwrap_or_default();
    Vec::from_iter(lines.lines()).join(" ")
}

#[test]
fn each_cell_runs_once_and_progress_shows_no_value() {
    let project = frozen(
        "echo chatter; echo '{\"loss\": 3}'; set -- $1 $2 $3.4321",
        "",
    );
    let ran = project.gatec("run g").ok().says("train: 6/6 cells");
    assert!(!ran.stderr.contains("4321"));
    project.gatec("run g").ok().prints("Nothing was run");
    project.gatec("verify").ok();
    assert_eq!(started(&project), "0old 0new 1old 1new 2old 2new");
    let logs = project
        .files()
        .into_iter()
        .filter(|(path, _)| path.ends_with(".stdout"));
    let logs: Vec<_> = logs.map(|(_, bytes)| bytes).collect();
    assert_eq!(logs, [b"chatter\n{\"loss\": 3}\n"; 6]);
    assert!(!project.commit().git("ls-files").stdout.contains("work/"));
}

#[test]
fn arguments_meet_no_shell() {
    let project = gate(r#"printf %s "$4" >given"#, "");
    project.edit(
        SPEC,
        r#""{arm.score}"]"#,
        r#""{arm.score}", "$(touch x); * {{seed}} 'a b'"]"#,
    );
    project.decide("g");
    assert_eq!(project.read("given"), "$(touch x); * {seed} 'a b'");
}

#[test]
fn a_blind_probe_that_fails_stops_the_costly_command_from_starting() {
    let probe = r#"[commands.probe]
run = ["echo", '{{"size": {seed}}}']
each = ["seed"]
measures = ["size"]
blind = ["size"]
[report.all]
score = "score"
"#;
    let rung =
        "[[ladder]]\nverdict = 'NOT-TESTABLE'\nany.small = 'any(size < 1 over seed)'\n[[ladder]]";
    let project = gate("", probe);
    project.edit(SPEC, "[[ladder]]", rung);
    assert_eq!(project.decide("g")["class"], "not-testable");
    assert_eq!(started(&project), "");
}

#[test]
fn a_failure_shows_its_cell_its_status_and_the_tail_of_its_stderr() {
    let project = frozen(
        "[ $1$2 = 1new -a ! -e mended ] && { seq 100 >&2; echo boom >&2; exit 7; }",
        "",
    );
    let ran = project.gatec("run g").exits(1);
    let ran = ran
        .says("`train` at seed 1, arm new failed (exit status: 7)")
        .says("boom")
        .says(" 99\n");
    assert!(!ran.stderr.contains(" 50\n"));
    project.write("mended", "").gatec("run g").ok();
    assert_eq!(started(&project), "0old 0new 1old 1new 1new 2old 2new");
    assert_has(&project.read("verdicts/g.md"), "it failed: ");
}

#[test]
fn output_that_could_be_misread_gives_no_verdict() {
    for (first, cause) in [
        ("exit 0", "did not print `score`"),
        (r#"echo "{'score': 1}"; exit 0"#, "json.dumps"),
        (r#"echo '{"score": 9}'"#, "printed `score` more than once"),
        (r#"echo '{"score": [1]}'"#, "is a list or an object"),
        (r#"echo '{"score": 1}'; kill -9 $$"#, "signal: 9"),
    ] {
        frozen(first, "").gatec("run g").exits(1).says(cause);
    }
    let project = gate("", "");
    project
        .edit(SPEC, r#"["sh","#, r#"["no-such-program","#)
        .gatec("freeze g")
        .ok();
    project
        .gatec("run g")
        .exits(1)
        .says("could not start `no-such-program`");
}

#[test]
fn the_last_value_counts_where_that_is_sealed_and_nan_never_passes() {
    let project = frozen(r#"printf '{"score": 9}\n50%%\r'"#, "repeated = 'last'");
    project.gatec("run g --require go").ok();
    frozen("set -- $1 $2 NaN", "")
        .gatec("run g --require go")
        .exits(12);
}

#[test]
fn one_run_gives_every_label_of_an_open_axis() {
    let first = r#"for item in 007 $2; do echo "{\"item\": \"$item\", \"score\": $3}"; done; exit"#;
    let project = gate(
        first,
        "each = ['seed', 'arm', 'item']\n[axes]\nitem = 'open'",
    );
    project.edit(
        SPEC,
        "score[new] - score[old]",
        "sum(score[new] over item) - sum(score[old] over item)",
    );
    assert_eq!(project.decide("g")["verdict"], "GO");
    assert_has(
        &project.read("verdicts/g/observations.csv"),
        "0,old,007,1\n0,old,old,1\n0,new,007,2\n",
    );
}

#[test]
fn jobs_run_side_by_side() {
    // The first cell cannot end until the second has started.
    let project = frozen(
        "until [ $(wc -l <started) -ge 2 ]; do sleep 0.02; done",
        "timeout = '1m'",
    );
    project.gatec("run g --jobs 2").ok();
    assert_has(&project.read("verdicts/g.md"), "2 jobs");
    let alone = gate("", "");
    alone.decide("g");
    let stored = "verdicts/g/observations.csv";
    assert_eq!(project.read(stored), alone.read(stored));
}

#[test]
fn a_launcher_goes_in_front_of_each_cell_and_is_logged() {
    let project = frozen(r#"[ "$NODE" = "a b" ] || exit 1"#, "");
    project
        .gatec("run g --launcher no-such-launcher")
        .exits(1)
        .says("could not start");
    project.gatec(r#"run g --launcher "env 'NODE=a b'""#).ok();
    assert_has(&project.read("verdicts/g.md"), "through `env NODE=a b`");
}

#[test]
fn a_trial_finds_the_first_crash_on_a_seed_of_its_own() {
    let project = gate("echo typo >&2; exit 1", "");
    project.gatec("run g --trial").exits(1).says("typo");
    project.edit("cell.sh", "exit 1", "");
    project.gatec("run g --trial").ok().prints("gave `score`");
    assert_eq!(started(&project), "999999old 999999old");
    project.decide("g");
    assert_eq!(
        project
            .read("verdicts/g.md")
            .matches("trial of draft")
            .count(),
        2
    );
}

#[test]
fn a_failing_diagnostic_arm_never_blocks_the_verdict() {
    for keys in ["", "missing = { drop = true, at_most = 0.1 }"] {
        let project = gate("[ $2 = odd ] && exit 1", keys);
        project.edit(SPEC, "[arms]\n", DIAGNOSTIC);
        assert_eq!(project.decide("g")["verdict"], "GO");
        assert_eq!(started(&project), "0old 0new 1old 1new 2old 2new 0odd");
        project.gatec("verify").ok();
    }
}

#[test]
fn nor_do_its_drops_count_against_a_retry() {
    // The first diagnostic arm spends the policy, and the second kills the run once.
    let first =
        "[ $2 = odd ] && exit 1; [ $2 = rare -a ! -e killed ] && touch killed && kill -9 $PPID";
    let project = gate(first, "missing = { drop = true, at_most = 0.1 }");
    project.edit(
        SPEC,
        "[arms]\n",
        "[arms]\nrare = { role = 'diagnostic', score = 4 }\n",
    );
    project
        .edit(SPEC, "[arms]\n", DIAGNOSTIC)
        .gatec("freeze g")
        .ok();
    assert_eq!(project.gatec("run g").code, None);
    project.gatec("run g --require go").ok();
}

#[test]
fn a_sealed_policy_drops_failed_cells_for_good_and_in_each_block_anew() {
    let project = frozen(
        "case $1$2 in 1new | 4old | 6*) exit 1; esac",
        "missing = { drop = true, at_most = 0.2 }",
    );
    project
        .gatec("run g")
        .ok()
        .says("dropped: `train` at seed 1, arm new");
    assert_has(
        &project.read("verdicts/g/observations.csv"),
        "1,new,dropped",
    );
    project.gatec("replicate g --seeds 3..6").ok().prints("GO");
    for _ in 0..2 {
        project
            .gatec("replicate g --seeds 6..9")
            .exits(1)
            .says("drops 2 of its 6 cells");
    }
    assert!(started(&project).ends_with("5new 6old 6new"));
    project.gatec("verify").ok();
}

#[test]
fn a_command_gate_is_replicated_block_by_block() {
    let project = gate("[ $1 -ge 13 ] && set -- $1 $2 0", "");
    project.decide("g");
    let ran = project
        .gatec("replicate g --seeds 10..16 --jobs 2 --json")
        .ok()
        .json();
    assert_eq!(
        [&ran["blocks"][0]["verdict"], &ran["blocks"][1]["verdict"]],
        ["GO", "STOP"]
    );
    project
        .write("cell.sh", "")
        .gatec("replicate g --seeds 20..23")
        .exits(3);
}
