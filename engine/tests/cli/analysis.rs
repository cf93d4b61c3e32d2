//! What `check` and `freeze` find in a ladder.

use std::fs;

use serde_json::Value;

use crate::{
    gates::{SCORES, TABLE},
    project::{Project, SPEC, assert_has, repository},
};

const DEAD_CLAUSE: &str =
    "all.gains = \"all(gain >= bars.gain over seed)\"\nall.spread = \"sd(gain over seed) >= 0\"";

fn with_dead_clause(extra: &str) -> Project {
    let (sound, _) = DEAD_CLAUSE.split_once('\n').unwrap();
    let project = Project::with_gate(TABLE);
    project.edit(SPEC, sound, &format!("{DEAD_CLAUSE}\n{extra}"));
    project
}

fn copy_of(path: &str) -> Project {
    Project::with_gate(&fs::read_to_string(repository().join(path)).unwrap())
}

/// Each finding as its severity, message and help.
fn findings(project: &Project, spec: &str) -> Vec<String> {
    let checked = project.gatec(&format!("check --json {spec}")).json();
    let line = |problem: &Value| {
        let parts =
            ["severity", "message", "help"].map(|key| problem[key].as_str().unwrap_or_default());
        parts.join(": ")
    };
    checked[0]["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[track_caller]
fn finding<'a>(all: &'a [String], start: &str) -> &'a str {
    let found = all.iter().find(|one| one.starts_with(start));
    found.unwrap_or_else(|| panic!("no `{start}` in {all:#?}"))
}

/// The first number that a finding gives for a statistic.
#[track_caller]
fn value(finding: &str, statistic: &str) -> f64 {
    let name = format!("`{statistic}` ");
    assert_has(finding, &name);
    let words = finding.split_once(&name).unwrap().1.split([' ', ',', '\n']);
    words
        .into_iter()
        .find_map(|word| word.parse().ok())
        .unwrap()
}

#[test]
fn gate_010_has_a_hole_and_an_overlap() {
    let all = findings(&copy_of("specs/010-relational-retrieval-key.toml"), SPEC);
    let win = value(
        finding(&all, "information: some results reach no rung"),
        "win(cat, bc)",
    );
    assert!(0.55 < win && win < 0.70, "{all:#?}");
    let overlap = finding(
        &all,
        "warning: rung 3 (GO) and rung 4 (STOP) can hold together",
    );
    let [cat, rewired] =
        ["ratio(cat, bc)", "ratio(cat_rewire, bc)"].map(|name| value(overlap, name));
    assert!(
        cat >= 1.10 && rewired <= cat && cat - rewired < 0.031,
        "{overlap}"
    );
    assert!(!all.concat().contains("not decided"), "{all:#?}");
}

#[test]
fn gate_004_passes_its_sign_test_at_seven_of_eight() {
    let all = findings(&copy_of("specs/004-cbr-retain.toml"), SPEC);
    assert_has(finding(&all, "information: `p_sign <= 0.05`"), "7 of 8");
}

#[test]
fn four_bands_leave_a_hole_and_hide_the_loss() {
    let project = copy_of("engine/tests/analysis/fixtures/four-bands.toml");
    let all = findings(&project, SPEC);
    assert_has(
        finding(&all, "error: rung 4 (LOSS) can never decide"),
        "rung 3 (TIE)",
    );
    let hole = finding(&all, "information: some results reach no rung");
    assert!(
        value(hole, "m") > 0.002 && value(hole, "gain") <= 0.0,
        "{hole}"
    );
    project.gatec(&format!("check {SPEC}")).exits(1);
}

#[test]
fn two_of_three_readings_overlap() {
    let all = findings(
        &copy_of("engine/tests/analysis/fixtures/three-readings.toml"),
        SPEC,
    );
    let overlap = finding(
        &all,
        "information: rung 1 (DROP-IN) and rung 3 (HEADROOM) can hold together",
    );
    assert!(
        value(overlap, "change(ceiling)") > 0.0 && value(overlap, "change(accuracy)").abs() <= 1.0
    );
}

#[test]
fn sound_gates_get_no_warning() {
    let project = copy_of("engine/tests/cases/robot-policy/gate.toml");
    let mut specs = vec![SPEC.to_owned()];
    for template in fs::read_dir(repository().join("engine/templates")).unwrap() {
        let name = template.unwrap().file_name().into_string().unwrap();
        project.gatec(&format!("new {name} --template {name}")).ok();
        specs.push(format!("specs/{name}.toml"));
    }
    for spec in specs {
        let all = findings(&project, &spec);
        assert!(
            all.iter()
                .all(|one| one.starts_with("information") && !one.contains("not decided")),
            "{spec}: {all:#?}"
        );
    }
}

#[test]
fn a_proved_flaw_stops_the_freeze() {
    let project = with_dead_clause("");

    project
        .gatec(&format!("freeze {SPEC}"))
        .exits(1)
        .says("`spread` can never fail")
        .says("acknowledge.spread");
    assert!(!project.path(SPEC).with_extension("seal").exists());
}

#[test]
fn an_acknowledged_flaw_is_sealed_and_the_verdict_prints_its_reason() {
    let project = with_dead_clause("acknowledge.spread = \"The funder asked for it.\"");
    assert_has(
        finding(
            &findings(&project, SPEC),
            "information: `spread` can never fail",
        ),
        "The funder",
    );
    project.write("results.csv", SCORES);
    project.gatec(&format!("freeze {SPEC}")).ok();
    project.gatec(&format!("run {SPEC}")).ok();
    let verdict = project.read(&SPEC.replace("specs", "verdicts").replace(".toml", ".md"));
    assert_has(&verdict, "The funder asked for it.");
}

#[test]
fn an_acknowledgement_needs_a_clause_a_reason_and_a_flaw() {
    let check = |extra: &str| with_dead_clause(extra).gatec(&format!("check {SPEC}"));
    check("acknowledge.spred = \"Why.\"")
        .exits(1)
        .says("did you mean `spread`?");
    check("acknowledge.spread = \" \"")
        .exits(1)
        .says("needs a reason");
    let needless = "acknowledge = { spread = \"Why.\", gains = \"Why.\", rung = \"Why.\" }";
    check(needless)
        .ok()
        .says("no flaw in `gains`")
        .says("no flaw in `rung`");
}
