//! One command is held at each of its writes in turn, while another runs as far as it can.

use std::{
    io::{BufRead, BufReader, Read},
    process::{Child, ChildStderr, Stdio},
};

use super::*;
use crate::project::assert_has;

struct Started {
    child: Child,
    stderr: BufReader<ChildStderr>,
    said: String,
}

impl Started {
    /// Returns once the command has said `words`, or has ended.
    fn until(mut command: Command, words: &str) -> Self {
        let piped = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !said.contains(words) && stderr.read_line(&mut said).unwrap() > 0 {}
        Self {
            child,
            stderr,
            said,
        }
    }

    fn finish(mut self) -> Ran {
        let output = self.child.wait_with_output().unwrap();
        self.stderr.read_to_string(&mut self.said).unwrap();
        Ran {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: self.said,
        }
    }
}

/// Gives `check` each outcome with a success first, and counts the races.
fn race(
    start: &Project,
    pause: &str,
    [held, other]: [&str; 2],
    check: fn(&Project, [Ran; 2]),
) -> usize {
    let races = at_every_write(start, |project, at| {
        println!("`{held}` held at {at} against `{other}`");
        let first = Started::until(faulty(project, held, pause, at), STRUCK);
        let is_struck = first.said.contains(STRUCK);
        let second = Started::until(project.command(other), "waiting for another gatec");
        let mut both = [first.finish(), second.finish()];
        both.sort_by_key(|ran| ran.code);
        check(project, both);
        assert_complete(project);
        is_struck
    });
    println!("{races} races");
    races
}

#[test]
fn of_two_freezes_one_wins() {
    let races = race(
        &gates::table(),
        "pause",
        ["freeze g"; 2],
        |project, [won, lost]| {
            won.ok();
            lost.exits(1).says("already frozen");
            assert_eq!(entries(project, "freeze"), 1);
        },
    );
    assert!(races >= 20);
}

#[test]
fn of_two_names_for_one_gate_one_wins() {
    let start = gates::table();
    let races = race(
        start.write("specs/h.toml", TABLE),
        "pause",
        ["freeze g", "freeze h"],
        |_, [won, lost]| {
            won.ok();
            lost.exits(1).says("already frozen as");
        },
    );
    assert!(races >= 20);
}

#[test]
fn two_runs_measure_once_and_give_one_verdict() {
    let races = race(
        &frozen_command(),
        "pause",
        ["run g --json"; 2],
        |project, both| {
            let [first, second] = both.map(|ran| ran.ok().json()["verdict"].clone());
            assert!(!first.is_null() && first == second);
            assert_eq!(
                (
                    calls(project),
                    entries(project, "attempt"),
                    entries(project, "verdict")
                ),
                (4, 1, 1)
            );
        },
    );
    assert!(races >= 50);
}

#[test]
fn a_note_that_races_a_run_is_in_its_verdict() {
    let commands = ["note g --kind erratum mistyped", "run g"];
    let races = race(&frozen_table(), "pause", commands, |project, both| {
        drop(both.map(Ran::ok));
        assert_has(&project.read("verdicts/g.md"), "mistyped");
    });
    assert!(races >= 8);
}

#[test]
fn a_run_that_races_a_withdrawal_comes_wholly_before_it_or_not_at_all() {
    let commands = ["run g", "note g --kind withdrawn mistaken"];
    let races = race(
        &frozen_table(),
        "pause",
        commands,
        |project, [first, second]| {
            first.ok();
            match entries(project, "verdict") {
                0 => drop(second.exits(1).says("has been withdrawn")),
                _ => assert!(log(project).find("\"verdict\"") < log(project).find("mistaken")),
            }
            assert_eq!(entries(project, "note"), 1);
        },
    );
    assert!(races >= 25);
}

#[test]
fn of_two_successors_one_gets_the_reroll() {
    let start = gates::table();
    start
        .write("results.csv", SCORES.replace(",20", ",5"))
        .decide("g");
    start.write("results.csv", SCORES);
    for name in ["h", "i"] {
        start.gatec(&format!("new {name} --from g")).ok();
    }
    start.edit("specs/i.toml", "It is.", "It still is.");
    let races = race(
        &start,
        "pause",
        ["freeze h", "freeze i"],
        |_, [won, lost]| {
            won.ok();
            lost.exits(1).says("no re-roll left");
        },
    );
    assert!(races >= 15);
}

#[test]
fn a_record_that_is_being_written_never_looks_broken() {
    let fine: fn(&Project, [Ran; 2]) = |_, both| drop(both.map(Ran::ok));
    let note = "note g --kind erratum mistyped";
    let mut races = 0;
    for (start, writer) in [
        (gates::table(), "freeze g"),
        (frozen_table(), "run g"),
        (gates::decided(), note),
    ] {
        races += race(&start, "pause-reading", ["verify", writer], fine);
    }
    assert!(races >= 10);
}
