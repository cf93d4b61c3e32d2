//! `gatec rehearse --pilot`.

use serde_json::Value;

use crate::{
    project::{Project, SPEC},
    rehearse::{T_TEST, gate, gate_010, seeds},
};

#[test]
fn a_pilot_of_gate_010_flags_the_projection_null() {
    let project = Project::with_gate(&gate_010(""));
    let pilot = project.gatec("rehearse g --pilot --json").ok().json();
    let findings = pilot["findings"].as_array().unwrap().iter();
    let named = |name: &str| findings.clone().find(|f| f["clause"] == name).unwrap();
    assert_eq!(named("null_too_quiet")["warning"], true);
    assert_eq!(named("refuter_too_quiet")["warning"], false);
    assert_eq!(named("null_too_quiet")["values"][0][0]["seed"], 1_000_000);
    let logged: Value = project.json("verdicts/g/log.jsonl");
    assert_eq!(
        [&logged["event"], &logged["seeds"]],
        [&"pilot".into(), &pilot["seeds"]]
    );
    assert!(!project.path("verdicts/g/observations.csv").exists());
}

#[test]
fn a_pilot_avoids_the_registered_seeds_and_leaves_the_name_free() {
    let spec = "format = 1\ntitle = 't'\nhypothesis = 'h'\nseeds = [1000000]
        sandbox = { goals.count = 2, fit.iterations = 1, targets.room.walls = 'room' }
        arms.cold.start = 'zero'
        contract.assert.held_out = 'all(leaks == 0 over seed, target)'
        ladder = [{ verdict = 'GO', all.near = 'all(d < 9 over seed, target, goal, arm)' }, { verdict = 'STOP', otherwise = true }]";
    let project = Project::with_gate(spec);
    let pilot = || {
        project
            .gatec("rehearse g --pilot")
            .ok()
            .prints("seeds 1000001,")
    };
    pilot().prints("No blind clause counts against GO");
    project.gatec("freeze g").ok();
    pilot();
    project.gatec("run g").ok();
    assert_eq!(project.read("verdicts/g.md").matches("pilot").count(), 2);
    pilot();
    project.gatec("verify g").ok();
    project
        .edit(SPEC, "d < 9", "d < 8")
        .gatec("rehearse g --pilot")
        .exits(3);
}

#[test]
fn a_pilot_needs_a_sandbox() {
    let project = Project::with_gate(&gate(&seeds(5), "['x']", T_TEST, ""));
    project
        .gatec("rehearse g --pilot")
        .exits(2)
        .says("only a gate with `[sandbox]`");
    assert!(!project.path("verdicts").exists());
}
