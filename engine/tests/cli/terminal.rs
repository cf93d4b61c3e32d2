//! What shells, pipes and terminals get.

use crate::{
    gates::{self, TABLE},
    project::Project,
};

#[test]
fn the_version_and_completions() {
    let project = Project::new();
    project
        .gatec("--version")
        .ok()
        .prints(env!("CARGO_PKG_VERSION"));
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        project
            .gatec(&format!("completions {shell}"))
            .ok()
            .prints("replicate");
    }
    gates::table().gatec("run g --require stop").exits(2);
}

#[test]
fn an_error_is_underlined_in_its_whole_line() {
    let project = Project::with_gate(&TABLE.replace("score[old]", "score[odl]"));
    project.gatec("check g").exits(1).says(
        "    ╭─[specs/g.toml:20:28]
 20 │ gain = \"score[new] - score[odl]\"
    ·                            ───
",
    );
}

#[cfg(unix)]
#[test]
fn only_a_terminal_gets_progress_and_colour() {
    use crate::project::{Ran, assert_has, our_gate};

    let on_terminal = |project: &Project, arguments: &[&str], no_color: &str| {
        let mut python = project.program("python3");
        python.args([
            "-c",
            "import pty, sys; pty.spawn(sys.argv[1:])",
            env!("CARGO_BIN_EXE_gatec"),
        ]);
        Ran::of(
            python
                .args(arguments)
                .envs([("NO_COLOR", no_color), ("TERM", "xterm")]),
        )
        .stdout
    };
    let broken = Project::with_gate("format = 1");
    for arguments in [&["check", "g"][..], &["--help"]] {
        assert_has(&on_terminal(&broken, arguments, ""), "\u{1b}[");
        assert!(!on_terminal(&broken, arguments, "1").contains('\u{1b}'));
    }
    assert!(!broken.gatec("check g").stderr.contains('\u{1b}'));

    let project = Project::with_gate(&our_gate("quickstart", 100..102));
    project.gatec("freeze g").ok();
    assert_eq!(project.gatec("run g").ok().stderr, "");
    assert_has(&on_terminal(&project, &["run", "g"], ""), "rollouts");
}
