//! Runs of commands that are cut short, and what the next attempt may do.
#![cfg(unix)]

use std::{
    fs::{self, File},
    io::Read,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::Stdio,
    thread::{self, JoinHandle},
    time::Duration,
};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::{
    commands::{frozen, gate, started},
    project::{Project, Ran, assert_has},
};

/// Ends once every process that has opened the pipe `alive` for writing is gone.
fn watch_pipe(project: &Project) -> JoinHandle<()> {
    Ran::of(project.program("mkfifo").arg("alive")).ok();
    let path = project.path("alive");
    thread::spawn(move || {
        let mut said = String::new();
        File::open(path).unwrap().read_to_string(&mut said).unwrap();
        assert_eq!(said, "", "a process outlived its cell");
    })
}

const LINGER: &str = "sh -c \"trap '' TERM; sleep 60; echo late\" >&3";

#[test]
fn a_killed_run_ends_its_cell_and_resumes_without_repeating_a_finished_one() {
    for signal in [Signal::KILL, Signal::INT] {
        let first =
            format!("[ $1$2 = 1new -a ! -e stuck ] && exec 3>alive && touch stuck && {LINGER}");
        let project = frozen(&first, "");
        let watcher = watch_pipe(&project);
        // A shell's background job ignores SIGINT, and would pass that on from these tests.
        let heeding = "import os, signal, sys; signal.signal(2, signal.SIG_DFL); os.execv(sys.argv[1], sys.argv[1:])";
        let mut run = project
            .program("python3")
            .args(["-c", heeding, env!("CARGO_BIN_EXE_gatec"), "run", "g"])
            .process_group(0)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while !project.path("stuck").exists() {
            assert_eq!(run.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(10));
        }
        // A terminal sends Ctrl-C to the whole group.
        kill_process_group(Pid::from_child(&run), signal).unwrap();
        assert_eq!(run.wait().unwrap().signal(), Some(signal.as_raw()));
        watcher.join().unwrap();

        project.gatec("run g --require go").ok();
        assert_eq!(started(&project), "0old 0new 1old 1new 1new 2old 2new");
        let page = project.read("verdicts/g.md");
        for part in ["attempt 1, ", "attempt 2, ", "with 3 cells saved"] {
            assert_has(&page, part);
        }
    }
}

#[test]
fn a_timeout_ends_the_whole_tree() {
    let stray = "import os, time; os.setsid(); time.sleep(60); print('late')";
    let first = format!("exec 3>alive; python3 -c \"{stray}\" >&3 & {LINGER} & wait");
    let project = frozen(&first, "timeout = '2s'");
    let watcher = watch_pipe(&project);
    let ran = project.gatec("run g").exits(1);
    ran.says("`train` at seed 0, arm old ran past its timeout of 2s");
    watcher.join().unwrap();
}

#[test]
fn a_cell_leaves_nothing_running() {
    let project = frozen(
        &format!("[ $1$2 = 0old ] && {{ exec 3>alive; {LINGER} & }}"),
        "",
    );
    let watcher = watch_pipe(&project);
    project.gatec("run g").ok();
    watcher.join().unwrap();
}

#[test]
fn a_script_edited_before_the_run_gives_no_verdict() {
    let project = frozen("", "");
    let script = project.read("cell.sh");
    project.write("cell.sh", format!("{script}# Better now.\n"));
    project
        .gatec("run g")
        .exits(3)
        .says("`cell.sh` has changed");
    assert_eq!(started(&project), "");
    project.write("cell.sh", script).gatec("run g").ok();
}

#[test]
fn a_script_edited_during_the_run_gives_no_verdict_even_if_it_is_put_back() {
    let edit = "cp cell.sh kept; echo >>cell.sh; sleep 0.05";
    for edit in [edit, &format!("{edit}; cat kept >cell.sh")] {
        let project = frozen(
            &format!("[ $1$2 = 1old -a ! -e kept ] && {{ {edit}; }}"),
            "",
        );
        project
            .gatec("run g")
            .exits(3)
            .says("changed during the run");
        assert!(!project.path("verdicts/g.md").exists());
        project
            .write("cell.sh", project.read("kept"))
            .gatec("run g")
            .ok();
        assert_eq!(started(&project), "0old 0new 1old 1old 1new 2old 2new");
    }
}

#[test]
fn cells_saved_under_one_freeze_never_serve_another() {
    let project = gate("[ $1 = 2 ] && exit 1", "");
    project.commit().gatec("freeze g").ok();
    project.gatec("run g").exits(1);
    project.git("clean -fd");
    project.edit("cell.sh", "[ $1 = 2 ] && exit 1", "set -- $1 $2 0");
    assert_eq!(project.decide("g")["verdict"], "STOP");
}

/// Withdraws `g`, and freezes a successor on the same seeds.
fn succeed(project: &Project) -> Ran {
    project.gatec("note g --kind withdrawn 'It crashes.'").ok();
    project.gatec("new h --from specs/g.toml").ok();
    project
        .edit("specs/h.toml", "[3, 4, 5]", "[0, 1, 2]")
        .gatec("freeze h")
}

#[test]
fn a_withdrawn_gate_hands_on_its_seeds_only_if_no_outcome_can_have_been_seen() {
    let crashed_at = |seed: u32| {
        let project = frozen(&format!("[ $1 = {seed} ] && exit 1"), "");
        project.gatec("run g").exits(1);
        project
    };
    succeed(&crashed_at(0)).ok();
    let refusal = "an ancestor has measured outcomes on seed";
    succeed(&crashed_at(1)).exits(1).says(refusal);

    // As in another clone.
    let project = crashed_at(1);
    fs::remove_dir_all(project.path("verdicts/g/work")).unwrap();
    succeed(&project).exits(1).says(refusal);
}
