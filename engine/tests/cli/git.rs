//! What `verify` and `status` learn from git.

use std::fs;

use crate::{
    gates::{self, SCORES},
    project::{Project, SPEC},
};

fn committed() -> Project {
    let project = gates::table();
    project.gatec("freeze g").ok();
    project.commit().write("results.csv", SCORES);
    project.gatec("run g").ok();
    project.commit();
    project
}

fn delete_record(project: &Project) {
    fs::remove_dir_all(project.path("verdicts")).unwrap();
    fs::remove_file(project.path("specs/g.seal")).unwrap();
}

#[test]
fn verify_says_whether_the_seal_came_first() {
    committed()
        .gatec("verify")
        .ok()
        .prints("the seal was committed before the verdict");

    let project = gates::decided();
    project.gatec("verify").ok().prints("no git history");
    project
        .commit()
        .gatec("verify")
        .ok()
        .prints("was not committed before the verdict");
}

#[test]
fn a_seal_committed_alone_but_after_the_run_did_not_come_first() {
    let project = gates::decided();
    project.git("init -q");
    project.git("add specs");
    project.git("commit -qm seal --date 2099-01-01T00:00:00Z");
    assert_eq!(
        project.commit().gatec("verify --json").ok().json()[0]["git"],
        "seal-not-first"
    );
}

#[test]
fn a_replaced_seal_is_caught_even_once_it_is_committed() {
    let project = committed();
    delete_record(&project);
    project.edit(SPEC, "gain = 0.1", "gain = 0.01").decide("g");
    project
        .gatec("verify")
        .exits(3)
        .says("the seal of `g` was replaced");
    project
        .commit()
        .gatec("verify g")
        .exits(3)
        .says("was replaced");
    project
        .gatec("status")
        .ok()
        .prints("BROKEN")
        .prints("was replaced");
}

#[test]
fn a_deleted_record_is_caught_with_or_without_its_spec() {
    let project = committed();
    delete_record(&project);
    project
        .commit()
        .gatec("verify")
        .exits(3)
        .says("its record has been deleted");
    fs::remove_file(project.path(SPEC)).unwrap();
    project
        .commit()
        .gatec("verify")
        .exits(3)
        .says("`g` was sealed");
}

#[test]
fn a_record_rolled_back_to_its_freeze_is_caught() {
    let project = committed();
    project.git("revert --no-edit HEAD");
    project.gatec("verify").exits(3).says("has lost an entry");
}

#[test]
fn notes_from_two_branches_merge() {
    let project = gates::table();
    project.gatec("freeze g").ok();
    project
        .commit()
        .write(".git/info/attributes", "log.jsonl merge=union\n");
    project.git("checkout -qb other");
    project.gatec("note g --kind erratum there").ok();
    project.commit().git("checkout -q -");
    project.gatec("note g --kind erratum here").ok();
    project.commit().git("merge --no-edit other");
    project
        .gatec("verify")
        .ok()
        .prints("erratum: there")
        .prints("erratum: here");
}

#[test]
fn a_root_below_the_top_of_a_repository_has_its_own_history() {
    let (inner, outer) = (gates::table(), Project::new());
    inner.gatec("freeze g").ok();
    outer.copy(&inner.path(""), "study").commit();
    outer
        .gatec("verify study/specs/g.toml")
        .ok()
        .prints("the seal is committed");
}

#[test]
fn a_checkout_with_crlf_verifies_and_reading_writes_nothing() {
    let (project, clone) = (committed(), Project::new());
    clone.git(&format!(
        "clone -q -c core.autocrlf=true '{}' .",
        project.path("").display()
    ));
    assert!(clone.read("verdicts/g/log.jsonl").contains("\r\n"));
    let before = clone.files();
    for command in ["verify", "status", "check g", "run g", "eval g score"] {
        clone.gatec(command).ok();
    }
    assert!(before == clone.files());
}
