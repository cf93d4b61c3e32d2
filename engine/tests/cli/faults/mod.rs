//! Crashes, full disks and races, each at every write, through a library preloaded into the binary.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

mod crashes;
mod races;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use serde_json::Value;

use crate::{
    gates::{self, SCORES, TABLE},
    project::{Project, Ran},
};

/// What the shim says when it strikes.
const STRUCK: &str = "struck";

static SHIM: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (built, shim) = (
        folder.join(format!("shim-{}.so", std::process::id())),
        folder.join("shim.so"),
    );
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/faults/shim.c");
    Ran::of(
        Command::new("cc")
            .args(["-shared", "-fPIC", "-o"])
            .args([&built, &source])
            .arg("-ldl"),
    )
    .ok();
    fs::rename(built, &shim).unwrap();
    shim
});

/// A command whose `at`-th write meets a fault. On one thread, its writes keep their order.
fn faulty(project: &Project, arguments: &str, fault: &str, at: usize) -> Command {
    let mut command = project.command(arguments);
    command.env("LD_PRELOAD", &*SHIM).envs([
        ("FAULT", fault),
        ("FAULT_AT", &at.to_string()),
        ("GATEC_THREADS", "1"),
    ]);
    command
}

/// Tries write after write until none is left to strike, and counts them.
fn at_every_write(start: &Project, mut is_struck: impl FnMut(&Project, usize) -> bool) -> usize {
    let copy = |at: &usize| is_struck(Project::new().copy(&start.path(""), "."), *at);
    (1..).take_while(copy).count()
}

fn frozen_table() -> Project {
    let project = gates::table();
    project.gatec("freeze g").ok();
    project.write("results.csv", SCORES);
    project
}

/// A frozen gate of two seeds and two arms, whose program lists its calls and never repeats a number.
fn frozen_command() -> Project {
    let source = "[commands.score]\nrun = [\"sh\", \"score.sh\", \"{seed}{arm}\"]";
    let spec = TABLE.replace("[table]\npath = \"results.csv\"", source);
    let project = Project::with_gate(&spec.replace("[0, 1, 2]", "[0, 1]"));
    project.write(
        "score.sh",
        r#"echo $1 >> calls; echo "{\"score\": $$, \"size\": 20}""#,
    );
    project.gatec("freeze g").ok();
    project
}

fn decided_command() -> Project {
    let project = frozen_command();
    project.gatec("run g").ok();
    fs::remove_file(project.path("calls")).unwrap();
    project
}

fn calls(project: &Project) -> usize {
    project.read("calls").lines().count()
}

fn log(project: &Project) -> String {
    fs::read_to_string(project.path("verdicts/g/log.jsonl")).unwrap_or_default()
}

fn entries(project: &Project, event: &str) -> usize {
    let is_such = |line: &&str| serde_json::from_str::<Value>(line).unwrap()["event"] == event;
    log(project).lines().filter(is_such).count()
}

/// The record verifies with nothing left undone, and without the files that git ignores.
#[track_caller]
fn assert_complete(project: &Project) {
    let _ = fs::remove_dir_all(project.path("verdicts/g/work"));
    let verified = project.gatec("verify").ok();
    assert!(!verified.stdout.contains("`gatec "), "{}", verified.stdout);
}
