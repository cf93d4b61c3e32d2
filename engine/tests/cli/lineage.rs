//! Successors, their caps, and licences.

use crate::{
    gates::{self, SCORES, TABLE},
    project::{Project, assert_has},
};

/// Scores on the three seeds from `first`, with one size that is too small if `is_testable` is false.
fn scores(first: u64, is_testable: bool) -> String {
    let size = if is_testable { 20 } else { 5 };
    let rows = (first..first + 3).map(|seed| format!("{seed},old,0.5,20\n{seed},new,0.7,{size}\n"));
    format!("seed,arm,score,size\n{}", rows.collect::<String>())
}

fn not_testable() -> Project {
    let project = gates::table();
    assert_eq!(
        project.write("results.csv", scores(0, false)).decide("g")["class"],
        "not-testable"
    );
    project
}

#[test]
fn a_successor_gets_fresh_seeds_and_shows_every_difference() {
    let project = gates::decided();
    project.gatec("new h --from specs/g.toml").ok();
    assert_has(
        &project.read("specs/h.toml"),
        "format = 1\nsucceeds = \"g\"\n",
    );
    project
        .edit("specs/h.toml", "[3, 4, 5]", "[3, 4, 5] # fresh")
        .edit("specs/h.toml", "= 0.1", "= 0.15");
    project
        .gatec("freeze h")
        .exits(1)
        .says("already measured outcomes from this data");
    project.write("results.csv", scores(3, true)).decide("h");
    let page = project.read("verdicts/h.md");
    for part in [
        "`g` gave **GO**",
        "| `bars.gain` | 0.1 | 0.15 |",
        "| `seeds[0]` | 0 | 3 |",
        "fresh",
    ] {
        assert_has(&page, part);
    }
    project.gatec("status").ok().prints("(succeeds g)");
}

#[test]
fn measured_seeds_need_a_reanalysis_which_the_headline_shows() {
    let project = gates::decided();
    project.write("results.csv", SCORES.replace("0.9", "0.8"));
    project.gatec("new h --from g").ok();
    project.edit("specs/h.toml", "[3, 4, 5]", "[0, 1, 2]");
    project
        .gatec("freeze h")
        .exits(1)
        .says("has measured outcomes on seed 0, 1 and 2");
    project
        .edit(
            "specs/h.toml",
            "format = 1",
            "format = 1\nreanalysis = true",
        )
        .gatec("freeze h")
        .ok();
    project.gatec("run h").ok().prints("GO, as a reanalysis");
}

#[test]
fn a_table_saved_again_is_not_fresh_data() {
    let spec = TABLE
        .replace("seeds = [0, 1, 2]", "axes.run = [0, 1, 2]")
        .replace("over seed", "over run");
    let (project, table) = (Project::with_gate(&spec), SCORES.replace("seed", "run"));
    project.write("results.csv", &table).decide("g");
    project.gatec("new h --from g").ok();
    project
        .write("results.csv", table.replace(',', ";"))
        .gatec("freeze h")
        .ok();
    project
        .gatec("run h")
        .exits(1)
        .says("already measured outcomes from this data");
}

#[test]
fn not_testable_allows_one_successor_in_its_whole_line() {
    let project = not_testable();
    project.gatec("new h --from g").ok();
    // Its parent saw no outcome, so the seeds are still good.
    project
        .edit("specs/h.toml", "[3, 4, 5]", "[0, 1, 2]")
        .write("results.csv", SCORES);
    assert_eq!(project.decide("h")["verdict"], "GO");
    project.write("results.csv", scores(3, true));
    for (name, parent) in [("sibling", "g"), ("child", "h")] {
        project.gatec(&format!("new {name} --from {parent}")).ok();
        project
            .gatec(&format!("freeze {name}"))
            .exits(1)
            .says("allows 1 successor, spent on `h`");
    }
}

#[test]
fn a_rung_sets_its_own_cap() {
    let project = Project::with_gate(&TABLE.replace("consequence =", "rerolls = 0\nconsequence ="));
    project.write("results.csv", SCORES).decide("g");
    project.gatec("new h --from g").ok();
    project
        .write("results.csv", "")
        .gatec("freeze h")
        .exits(1)
        .says("allows 0 successors");
}

#[test]
fn a_withdrawn_gate_hands_on_its_place_and_its_attempts() {
    let project = not_testable();
    project.gatec("new h --from g").ok();
    project.gatec("freeze h").ok();
    project.gatec("run h").exits(1);
    project.gatec("new i --from h").ok();
    project
        .gatec("freeze i")
        .exits(1)
        .says("`h` has no verdict yet");
    project.gatec("note h --kind withdrawn 'Wrong table.'").ok();
    project.write("results.csv", scores(6, true)).decide("i");
    assert_has(
        &project.read("verdicts/i.md"),
        "withdrawn with no verdict, after 1 attempt",
    );
}

#[test]
fn a_licence_is_checked_at_the_freeze_unless_it_is_external() {
    let project = not_testable();
    let licensed = |licence: &str| {
        let spec = TABLE.replace(
            "seeds =",
            &format!("licensed_by = [{{ {licence} }}]\nseeds ="),
        );
        project.write("specs/h.toml", spec).gatec("freeze h")
    };
    licensed("gate = 'g', verdict = 'GO'")
        .exits(1)
        .says("is NOT-TESTABLE, not GO");
    licensed("gate = 'gg', verdict = 'GO'")
        .exits(1)
        .says("unknown gate `gg`");
    licensed(
        "gate = 'g', verdict = 'NOT-TESTABLE' }, { gate = 'far', verdict = 'GO', external = true",
    )
    .ok();
    project.gatec("run h").ok();
    assert_has(
        &project.read("verdicts/h.md"),
        "the GO of far (external, and not checked)",
    );
}

#[test]
fn verify_shows_two_successors_that_met_in_a_merge() {
    let (project, branch) = (not_testable(), Project::new());
    branch.copy(&project.path(""), ".");
    for (side, name) in [(&project, "h"), (&branch, "i")] {
        side.gatec(&format!("new {name} --from g")).ok();
        side.gatec(&format!("freeze {name}")).ok();
    }
    assert!(!project.gatec("verify").ok().stdout.contains("past its cap"));
    project
        .copy(&branch.path(""), ".")
        .gatec("verify")
        .ok()
        .prints("allows 1 successor, spent on `i`");
}
