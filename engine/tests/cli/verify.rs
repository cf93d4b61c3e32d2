//! Each kind of tampering that `verify` must catch without git.

use std::fs;

use gatec::digest::Digest;

use crate::{
    gates::{self, SCORES},
    project::{Project, SPEC},
};

const LOG: &str = "verdicts/g/log.jsonl";

/// Edits a file as a forger would who knows the format: its digest and the log's hash are made to fit.
pub fn forge(project: &Project, file: &str, old: &str, new: &str) {
    let digest = || Digest::of_file(&project.path(file)).unwrap().to_string();
    let before = digest();
    let log = project
        .edit(file, old, new)
        .read(LOG)
        .replace(&before, &digest());
    let (earlier, last) = log.trim_end().rsplit_once('\n').unwrap();
    let (body, _) = last.rsplit_once(",\"hash\"").unwrap();
    let hash = Digest::of_bytes(body.as_bytes());
    project.write(LOG, format!("{earlier}\n{body},\"hash\":\"{hash}\"}}\n"));
}

#[test]
fn an_edited_or_deleted_file_is_caught() {
    let edits = [
        ("verdicts/g/observations.csv", "0.9", "0.8"),
        ("verdicts/g/verdict.json", "\"GO\"", "\"STOP\""),
        ("verdicts/g.md", "GO", "STOP"),
        (LOG, "\"jobs\":1", "\"jobs\":2"),
        ("specs/g.seal", "gain = 0.1", "gain = 0.2"),
        (SPEC, "gain = 0.1", "gain = 0.2"),
    ];
    for (file, old, new) in edits {
        let project = gates::decided();
        project.edit(file, old, new);
        for command in [
            "verify",
            "verify specs/g.toml",
            "run g",
            "report g",
            "eval g score",
        ] {
            project.gatec(command).exits(3).says(file);
        }
        project.gatec("status").ok().prints("BROKEN");
        fs::remove_file(project.path(file)).unwrap();
        project.gatec("verify").exits(3).says(file);
    }
}

#[test]
fn a_forgery_with_fitting_hashes_is_caught_by_recomputing() {
    let forgeries = [
        (
            "verdicts/g/observations.csv",
            "0.9",
            "0.1",
            "verdict is \"GO\", not \"STOP\"",
        ),
        (
            "verdicts/g/observations.csv",
            "0.9",
            "0.8",
            "tables.gains[2].gain is 0.5",
        ),
        (
            "verdicts/g/verdict.json",
            "\"holds\"",
            "\"fails\"",
            "rungs[1].state",
        ),
    ];
    for (file, old, new, message) in forgeries {
        let project = gates::decided();
        forge(&project, file, old, new);
        project.gatec("verify").exits(3).says(message);
    }
}

#[test]
fn a_log_that_lost_an_entry_is_caught() {
    for (lost, message) in [(0, "is gone"), (1, "is gone"), (2, "has no entry for it")] {
        let project = gates::decided();
        let mut lines: Vec<_> = project
            .read(LOG)
            .split_inclusive('\n')
            .map(str::to_owned)
            .collect();
        lines.remove(lost);
        project
            .write(LOG, lines.concat())
            .gatec("verify")
            .exits(3)
            .says(message);
    }
}

#[test]
fn cutting_the_verdict_from_the_log_buys_no_other() {
    let project = gates::decided();
    let log = project.read(LOG);
    project.write(LOG, log.split_inclusive('\n').take(2).collect::<String>());
    project.write("results.csv", SCORES.replace("0.9", "0.1"));
    project
        .gatec("run g")
        .exits(3)
        .says("the first verdict stands");
    project.write("results.csv", SCORES).gatec("run g").ok();
    project.gatec("verify").ok();
}

#[test]
fn report_and_note_redraw_and_leave_the_numbers_alone() {
    let project = gates::decided();
    let stored = || {
        ["verdict.json", "observations.csv"].map(|file| project.read(&format!("verdicts/g/{file}")))
    };
    let before = stored();
    project.gatec("report g").ok().prints("verdicts/g.md");
    project
        .gatec("note g --kind erratum 'The title has a typo.'")
        .ok();
    assert!(
        project
            .read("verdicts/g.md")
            .contains("The title has a typo.")
    );
    assert_eq!(project.read(LOG).matches("\"event\":\"report\"").count(), 2);
    assert_eq!(stored(), before);
    assert_eq!(
        project.gatec("verify --json").ok().json()[0]["verdict"],
        "GO"
    );
}

#[test]
fn status_groups_by_road_and_shows_each_stage() {
    let project = gates::decided();
    let on_road = |title: &str| {
        gates::TABLE.replace(
            "title = \"Is",
            &format!("road = \"Models\"\ntitle = \"{title}"),
        )
    };
    for name in ["draft", "sealed", "dropped"] {
        project.write(&format!("specs/{name}.toml"), on_road(name));
    }
    project.gatec("freeze sealed").ok();
    project.gatec("freeze dropped").ok();
    project
        .gatec("note dropped --kind withdrawn 'No budget.'")
        .ok();
    project
        .gatec("run dropped")
        .exits(1)
        .says("has been withdrawn");
    let status = project.gatec("status").ok().stdout;
    let starts: Vec<String> = status
        .lines()
        .map(|line| {
            line.split_whitespace()
                .take(2)
                .collect::<Vec<_>>()
                .join(" ")
        })
        .collect();
    assert_eq!(
        starts,
        [
            "Models",
            "draft draft",
            "dropped withdrawn",
            "sealed frozen",
            "",
            "(no road)",
            "g GO"
        ]
    );
}
