//! Tables in whole gates: open axes, policies, `--data`, trials and replications.

use proptest::prelude::*;
use serde_json::json;

use crate::{
    gates::{self, SCORES},
    project::{Project, SPEC, assert_has, repository},
    tables::{gate, run},
};

const USERS: &str = r#"format = 1
title = "T"
hypothesis = "H"
axes.user = "open"
table = { path = "r.csv", measures = { spent = "number", paid = "boolean", plan = "text" } }
ladder = [
    { verdict = "GO", all.enough = "sum(spent where paid and plan != 'free' over user) > 2" },
    { verdict = "STOP", otherwise = true },
]
"#;

#[test]
fn labels_stay_as_written_and_measures_keep_their_kinds() {
    let rows = "007,1,TRUE,=1+1\n7,2,no,\"a,b\"\n3e563,3,1,1.0\n1.0,4,False,free\n1,5,yes,NaN\n";
    let project = Project::with_gate(USERS);
    run(&project, "r.csv", format!("user,spent,paid,plan\n{rows}"))
        .ok()
        .prints("is 9");
    assert_eq!(
        project.read("verdicts/g/observations.csv"),
        "user,spent,paid,plan\n1,5,true,'NaN\n7,2,false,\"a,b\"\n007,1,true,'=1+1\n1.0,4,false,free\n3e563,3,true,1.0\n"
    );
    project.gatec("verify").ok();
}

#[test]
fn a_last_row_of_totals_is_no_label_of_an_open_axis() {
    let project = Project::with_gate(USERS);
    let (header, total, rows) = (
        "user,spent,paid,plan\n",
        "Total,2,1,x\n",
        "a,1,1,x\nb,1,1,x\n",
    );
    run(&project, "r.csv", [header, rows, total].concat())
        .exits(1)
        .says("line 4: `Total` could sum up the rows above it");
    project.write("r.csv", [header, total, rows].concat());
    project.gatec("run g").ok().prints("is 4");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: proptest::test_runner::RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_labels_are_stored_shortest_first_with_their_own_values(
        prefix in "(user-é)?",
        ends in prop::collection::btree_set("[a-cè-ê0-2]{1,12}|x{11}[ab]{1,3}|[ab]x{252,256}[ab]", 1..30),
    ) {
        let mut rows: Vec<_> = ends.iter().map(|end| format!("{prefix}{end}")).zip(0..).collect();
        let text = |rows: &[(String, i32)]| {
            let rows = rows.iter().map(|(user, spent)| format!("{user},{spent},true,x\n"));
            format!("user,spent,paid,plan\n{}", rows.collect::<String>())
        };
        let project = Project::with_gate(USERS);
        rows.reverse();
        run(&project, "r.csv", text(&rows)).ok();
        rows.sort_by_key(|(user, _)| (user.len(), user.clone()));
        prop_assert_eq!(project.read("verdicts/g/observations.csv"), text(&rows));
    }
}

#[test]
fn groups_on_an_open_axis_may_differ_in_size_but_none_may_be_missing() {
    let project = gate("r.csv", "[axes]\nuser = 'open'");
    project.edit(
        SPEC,
        "score[new] > score[old]",
        "mean(score[new] over user) > mean(score[old] over user)",
    );
    let rows = "seed,arm,user,score\n0,old,a,1\n0,old,b,3\n0,new,c,2.5\n1,old,a,1\n";
    run(&project, "r.csv", rows)
        .exits(1)
        .says("no row gives seed 1, arm new");
    project.write("r.csv", format!("{rows}1,new,d,2\n"));
    project.gatec("run g --require go").ok();
}

#[test]
fn a_sealed_policy_drops_cells_up_to_its_share_and_never_helps_all() {
    let (rows, policy) = (
        "seed,arm,score\n0,old,1\n0,new,2\n",
        "missing = { drop = true, at_most = 0.25 }",
    );
    let project = gate("r.csv", policy);
    run(&project, "r.csv", format!("{rows}1,old,\n"))
        .exits(1)
        .says("drops 2 of its 4 cells")
        .says("seed 1, arm new");
    project.write("r.csv", format!("{rows}1,old,5\n"));
    project.gatec("run g --require go").exits(12);

    let project = gate("r.csv", policy);
    project.edit(
        SPEC,
        "all(score[new] > score[old] over seed)",
        "mean(score[new] - score[old] over seed) == 1",
    );
    run(&project, "r.csv", format!("{rows}1,old,5\n1,new,\n"))
        .ok()
        .prints("GO");
    let dropped = &project.json("verdicts/g/verdict.json")["dropped"];
    assert_eq!(dropped, &json!({ "score": [{ "seed": 1, "arm": "new" }] }));
    project.gatec("verify").ok();
}

#[test]
fn data_names_another_file_and_the_verdict_says_so() {
    let project = gates::table();
    project.write("other.csv", SCORES).gatec("freeze g").ok();
    project.gatec("run g").exits(1).says("results.csv");
    project.gatec("run g --data other.csv").ok();
    assert_has(&project.read("verdicts/g.md"), "reading `other.csv`");
    project.gatec("run g --data other.csv").ok();
    project.edit("other.csv", "0.9", "0.1");
    project
        .gatec("run g --data other.csv")
        .exits(1)
        .says("the first verdict stands");
}

#[test]
fn only_leaves_out_no_row_for_its_spelling() {
    let project = Project::with_gate(USERS);
    project.edit(
        SPEC,
        "path =",
        "only = { state = 'done', step = 9 }, path =",
    );
    let rows = "user,spent,paid,plan,state,step\na,3,1,x,done,9\nb,1,1,x,Done,9\nc,1,1,x,done,9.0\nd,1,1,x,Done,8\n";
    run(&project, "r.csv", rows)
        .exits(1)
        .says("has 2 faults")
        .says("line 3: `state` has `Done`")
        .says("line 4: `step` has `9.0`");
}

#[test]
fn data_replaces_a_file_in_every_table_that_reads_it() {
    let project = Project::new();
    project.copy(
        &repository().join("engine/tests/cases/drone-calibration"),
        ".",
    );
    std::fs::rename(project.path("clutter.csv"), project.path("moved.csv")).unwrap();
    project.gatec("freeze gate").ok();
    project
        .gatec("run gate --data moved.csv")
        .exits(2)
        .says("TABLE=FILE");
    project
        .gatec("run gate --data bins=moved.csv --data separation=slices.csv")
        .exits(2);
    project
        .gatec("run gate --data bins=moved.csv")
        .ok()
        .prints("CLOSE");
}

#[test]
fn a_trial_gives_a_samples_shape_and_none_of_its_values() {
    let project = gates::table();
    project.write(
        "sample.csv",
        "seed,arm,score,size\n77,old,0.4321,20\n77,new,0.5,20\n",
    );
    let ran = project.gatec("run g --trial --data sample.csv").ok();
    let ran = ran.prints("2 rows").prints("not registered: `77`");
    assert!(!(ran.stdout + &ran.stderr).contains("4321"));
    project.edit("sample.csv", "size", "n");
    project
        .gatec("run g --trial --data sample.csv")
        .exits(1)
        .says("no column for `size`");
    project.write("results.csv", SCORES).decide("g");
    assert_has(&project.read("verdicts/g.md"), "trial of draft");
}

#[test]
fn a_table_gate_is_replicated_on_a_table_of_fresh_seeds() {
    let project = gates::decided();
    let fresh = SCORES
        .replace("\n0,", "\n10,")
        .replace("\n1,", "\n11,")
        .replace("\n2,", "\n12,");
    project.write("fresh.csv", fresh.replace("0.7", "0.1"));
    project
        .gatec("replicate g --seeds 10..13")
        .exits(2)
        .says("--data");
    project
        .gatec("replicate g --seeds 10..13 --data results.csv")
        .exits(1)
        .says("seed `0` is not registered");
    let ran = project
        .gatec("replicate g --seeds 10..13 --data fresh.csv --json")
        .ok()
        .json();
    assert_eq!(
        (&ran["verdict"], &ran["blocks"][0]["verdict"]),
        (&json!("GO"), &json!("STOP"))
    );
    project.gatec("verify").ok();
}
