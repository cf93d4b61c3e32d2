//! After a kill or a failed write the record verifies, and the same command completes it.

use std::fs;

use super::*;
use crate::project::assert_has;

/// A command, and what its record holds once it has had its effect.
struct Step {
    start: fn() -> Project,
    command: &'static str,
    /// The kind of entry that it logs, and how many.
    logs: (&'static str, usize),
    check: fn(&Project),
}

const FREEZE: Step = Step {
    start: gates::table,
    command: "freeze g",
    logs: ("freeze", 1),
    check: |project| assert_eq!(project.json("specs/g.seal")["name"], "g"),
};
const RUN_TABLE: Step = Step {
    start: frozen_table,
    command: "run g",
    logs: ("verdict", 1),
    check: |project| assert_eq!(project.json("verdicts/g/verdict.json")["verdict"], "GO"),
};
const RUN_COMMAND: Step = Step {
    start: frozen_command,
    command: "run g",
    logs: ("verdict", 1),
    // Only the cell in flight may run twice.
    check: |project| assert!((4..=5).contains(&calls(project))),
};
const NOTE: Step = Step {
    start: gates::decided,
    command: "note g --kind erratum mistyped",
    logs: ("note", 1),
    check: |project| assert_has(&project.read("verdicts/g.md"), "mistyped"),
};
const WITHDRAW: Step = Step {
    start: frozen_table,
    command: "note g --kind withdrawn mistaken",
    logs: ("note", 1),
    check: |project| drop(project.gatec("run g").exits(1).says("withdrawn")),
};
const REPORT: Step = Step {
    start: gates::decided,
    command: "report g",
    logs: ("report", 1),
    check: |project| assert_has(&project.read("verdicts/g.md"), "GO"),
};
const REPLICATE: Step = Step {
    start: decided_command,
    command: "replicate g --seeds 2..4",
    logs: ("replicate", 1),
    check: |project| assert!((4..=5).contains(&calls(project))),
};

impl Step {
    fn survives(&self, fault: &str) -> usize {
        let start = (self.start)();
        let points = at_every_write(&start, |project, at| {
            let ran = Ran::of(&mut faulty(project, self.command, fault, at));
            // Shown only if the test fails.
            println!(
                "{fault} at write {at} of `{}`:\n{}",
                self.command, ran.stderr
            );
            let is_struck = ran.stderr.contains(STRUCK);
            assert!(log(project).starts_with(&log(&start)));
            match ran.code {
                Some(0) => assert_eq!(entries(project, self.logs.0), self.logs.1),
                None => assert_eq!(fault, "kill"),
                _ => drop(ran.exits(1).says("could not")),
            }
            self.completes(project);
            is_struck
        });
        println!("{points} points");
        points
    }

    fn completes(&self, project: &Project) {
        let (left, (event, count)) = (log(project), self.logs);
        let is_logged = entries(project, event) == count;
        project.gatec("verify").ok();
        let again = project.gatec(self.command);
        match event {
            "freeze" if is_logged => again.exits(1).says("already frozen"),
            _ => again.ok(),
        };
        assert!(log(project).starts_with(&left));
        let is_repeatable = matches!(event, "note" | "report");
        assert_eq!(
            entries(project, event),
            count + usize::from(is_logged && is_repeatable)
        );
        assert_complete(project);
        (self.check)(project);
    }
}

fn survive(steps: &[Step], fault: &str) -> usize {
    steps.iter().map(|step| step.survives(fault)).sum()
}

#[test]
fn a_kill_at_any_write_of_a_freeze_a_note_or_a_report_loses_nothing() {
    assert!(survive(&[FREEZE, NOTE, WITHDRAW, REPORT], "kill") >= 65);
}

#[test]
fn a_kill_at_any_write_of_a_run_loses_nothing() {
    assert!(survive(&[RUN_TABLE, RUN_COMMAND], "kill") >= 100);
}

#[test]
fn a_kill_at_any_write_of_a_replication_loses_nothing() {
    assert!(survive(&[REPLICATE], "kill") >= 60);
}

#[test]
fn a_disk_that_fills_at_any_write_loses_nothing() {
    assert!(survive(&[FREEZE, RUN_COMMAND, NOTE], "full") >= 80);
}

#[test]
fn a_disk_that_turns_read_only_at_any_write_loses_nothing() {
    assert!(survive(&[RUN_TABLE], "read-only") >= 25);
}

#[test]
fn a_read_only_record_is_read_and_says_why_it_cannot_be_written() {
    let (decided, frozen) = (gates::decided(), frozen_table());
    for reader in ["check g", "verify", "status", "run g", "eval g score"] {
        let ran = Ran::of(&mut faulty(&decided, reader, "read-only", 1)).ok();
        assert!(!ran.stderr.contains(STRUCK), "`{reader}` tried to write");
    }
    for (project, writer) in [
        (&gates::table(), "freeze g"),
        (&frozen, "run g"),
        (&decided, NOTE.command),
    ] {
        let before = project.files();
        Ran::of(&mut faulty(project, writer, "read-only", 1))
            .exits(1)
            .says("Read-only file system");
        assert!(before == project.files());
    }
}

#[test]
fn one_failed_write_does_not_spoil_the_cells_that_are_saved_after_it() {
    let points = at_every_write(&frozen_command(), |project, at| {
        let ran = Ran::of(&mut faulty(project, "run g --jobs 2", "full-once", at));
        project.gatec("run g").ok();
        ran.stderr.contains(STRUCK)
    });
    assert!(points >= 30);
}

#[test]
fn a_seal_reaches_a_folder_on_another_disk() {
    let points = at_every_write(&gates::table(), |project, at| {
        let freeze = |at| Ran::of(faulty(project, "freeze g", "kill", at).env("SPECS_APART", "1"));
        let is_struck = freeze(at).stderr.contains(STRUCK);
        freeze(0);
        assert_eq!(entries(project, "freeze"), 1);
        assert_complete(project);
        is_struck
    });
    assert!(points >= 25);
}

/// The first record that a kill leaves for which `is_wanted` holds.
fn cut_off(start: &Project, command: &str, is_wanted: fn(&Project) -> bool) -> Project {
    let killed = (1..200).map(|at| {
        let project = Project::new();
        Ran::of(&mut faulty(
            project.copy(&start.path(""), "."),
            command,
            "kill",
            at,
        ));
        project
    });
    killed.into_iter().find(is_wanted).unwrap()
}

#[test]
fn verify_says_what_a_crash_has_left_undone() {
    let project = cut_off(&frozen_table(), "run g", |project| {
        entries(project, "verdict") == 1
    });
    project
        .gatec("verify")
        .ok()
        .prints("is not in place yet")
        .prints("gatec run g");

    let project = cut_off(&gates::decided(), NOTE.command, |project| {
        entries(project, "note") == 1
    });
    project.gatec("verify").ok().prints("gatec report g");

    let project = cut_off(&gates::decided(), NOTE.command, |project| {
        entries(project, "report") == 1
    });
    project.gatec("run g").ok();
    assert_complete(&project);
}

#[test]
fn a_verdict_that_a_crash_left_readable_counts_as_seen() {
    let project = cut_off(&frozen_table(), "run g", |project| {
        project.path("verdicts/g/work/staged-verdict.json").exists()
    });
    project.gatec(WITHDRAW.command).ok();
    assert_eq!(entries(&project, "glimpsed"), 1);
}

#[test]
fn cells_saved_under_another_seal_do_not_count() {
    let project = decided_command();
    // As a change of branch would, which leaves what git ignores.
    let files = project.files().into_keys();
    for file in files.filter(|file| {
        file.ends_with(".seal") || file.starts_with("verdicts/") && !file.contains("/work/")
    }) {
        fs::remove_file(project.path(&file)).unwrap();
    }
    project.write("score.sh", r#"echo '{"score": 1, "size": 5}'"#);
    project.edit("specs/g.toml", "It is.", "It is, with another program.");
    assert_eq!(project.decide("g")["verdict"], "NOT-TESTABLE");
    assert_has(&log(&project), r#""saved_cells":0"#);
}
