//! Records that an earlier gatec wrote, which every later one must open whole.

use gatec::digest::Digest;

use crate::project::{Project, repository};

fn format_1() -> Project {
    let project = Project::new();
    project.copy(&repository().join("engine/tests/format-1"), ".");
    project
}

fn ours() -> Project {
    let project = Project::new();
    for folder in ["specs", "verdicts"] {
        project.copy(&repository().join(folder), folder);
    }
    project
}

#[test]
fn the_format_1_records_are_never_made_again() {
    let files = format_1().files().into_iter();
    let list: String = files
        .map(|(name, content)| format!("{name} {}\n", Digest::of_content(&content)))
        .collect();
    assert_eq!(
        Digest::of_content(list.as_bytes()).to_string(),
        "feb89a8aa19303c76bd2536e585a3df0231d67c448164e34bc3b6411af18e3fd"
    );
}

#[test]
fn format_1_records_verify_run_and_redraw() {
    let project = format_1();
    project.gatec("verify").ok().prints("9 gates, 0 broken");
    project.gatec("status").ok().prints("UNCLEAR");
    for (name, verdict, standing) in [
        ("functions", "GO", "Nothing was run"),
        ("users", "UNCLEAR", "Nothing was run"),
        ("probe", "NOT-TESTABLE", "Nothing was run"),
        ("trained", "GO", "Nothing was run"),
        ("search", "GO", "gave the same observations"),
        ("escalated", "GO", "gave the same observations"),
    ] {
        project
            .gatec(&format!("run {name}"))
            .ok()
            .prints(&format!("\n{verdict}: "))
            .prints(standing);
        project.gatec(&format!("report {name}")).ok();
    }
    project.gatec("run withdrawn").exits(1).says("withdrawn");
    project.gatec("run waiting --require go").ok();
    project.gatec("verify").ok();
}

#[test]
fn our_own_records_verify_and_the_quickstart_measures_the_same() {
    let project = ours();
    project.gatec("verify").ok().prints("6 gates, 0 broken");
    let ran = project.gatec("run specs/quickstart.toml").ok();
    ran.prints("PARTIAL").prints("gave the same observations");
}

#[test]
fn gate_010_has_no_second_successor() {
    let project = ours();
    project
        .gatec("new again --from 010-relational-retrieval-key")
        .ok();
    project
        .gatec("freeze again")
        .exits(1)
        .says("no re-roll left");
}
