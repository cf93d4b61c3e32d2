//! What breaks a seal, what does not, and what cannot be frozen.

use std::fs;

use crate::{
    gates::{self, SCORES, TABLE},
    project::{Project, Ran, SPEC, repository},
};

fn frozen(spec: &str) -> Project {
    let project = Project::with_gate(spec);
    project.gatec("freeze g").ok();
    project.write("results.csv", SCORES);
    project
}

#[test]
fn an_edit_is_refused_with_its_old_and_new_value() {
    let spec = TABLE.replace("[arms]", "[lcg]\nfit = 9007199254740993\n\n[arms]");
    let edits = [
        (
            "gain = 0.1",
            "gain = 0.05",
            "bars.gain was sealed as `0.1` and is now `0.05`",
        ),
        (
            "[0, 1, 2]",
            "[0, 1, 3]",
            "seeds[2] was sealed as `2` and is now `3`",
        ),
        (
            "[0, 1, 2]",
            "[0, 2]",
            "seeds[1] was sealed as `1` and is now gone",
        ),
        (
            "0993",
            "0992",
            "`9007199254740993` and is now `9007199254740992`",
        ),
        (
            "\"baseline\"",
            "\"control\"",
            "arms.old.role was sealed as `baseline` and is now `control`",
        ),
        (
            "A test gate",
            "A kind gate",
            "sealed as `# A test gate.` and is now `# A kind gate.`",
        ),
        (
            "[stats]",
            "[stats] # later",
            "a comment was not sealed and is now `# later`",
        ),
        ("Ship it.", "Ship it!", "`Ship it.` and is now `Ship it!`"),
        (
            "old = { role = \"baseline\" }\nnew = { role = \"treatment\" }",
            "new = { role = \"treatment\" }\nold = { role = \"baseline\" }",
            "the order of arms was sealed as `old and new` and is now `new and old`",
        ),
        ("format = 1", "format = = 1", "specs/g.toml"),
    ];
    let project = frozen(&spec);
    for (old, new, message) in edits {
        project.write(SPEC, &spec).edit(SPEC, old, new);
        project.gatec("run g").exits(3).says(message);
        project.gatec("verify").exits(3);
    }
    assert!(!project.path("verdicts/g.md").exists());
}

#[test]
fn layout_is_not_sealed() {
    let spec = TABLE.replace("\"It is.\"", "\"\"\"\nIt\nis.\"\"\"");
    let moved = spec.replace("[bars]\ngain = 0.1\n", "") + "[bars]\ngain = 0.1\n";
    let layouts = [
        spec.replace('\n', "\r\n"),
        format!("\u{feff}{spec}"),
        spec.replace('\n', "\n\t  "),
        spec.replace("0.1", "1.00e-1")
            .replace("\"results.csv\"", "'results.csv'"),
        spec.replace("old = { role = \"baseline\" }", "old.role = \"baseline\""),
        moved,
    ];
    let project = frozen(&spec);
    for layout in layouts {
        project.write(SPEC, layout).gatec("run g").ok().prints("GO");
    }
}

#[test]
fn a_draft_does_not_run() {
    gates::table().gatec("run g").exits(1).says("is a draft");
}

#[test]
fn there_is_no_second_freeze() {
    let project = frozen(TABLE);
    project.gatec("freeze g").exits(1).says("already frozen");
    project.write("specs/twin.toml", TABLE.replace('\n', "\n "));
    project
        .gatec("freeze twin")
        .exits(1)
        .says("already frozen as `g`");

    fs::remove_file(project.path("specs/g.seal")).unwrap();
    project
        .edit(SPEC, "0.1", "0.2")
        .gatec("freeze g")
        .exits(1)
        .says("already frozen");
    project.gatec("run g").exits(3).says("g.seal` is gone");
}

#[test]
fn a_missing_log_is_a_broken_record_and_not_an_unrun_gate() {
    let project = gates::decided();
    fs::remove_dir_all(project.path("verdicts")).unwrap();
    for command in ["run g", "freeze g", "verify"] {
        project
            .gatec(command)
            .exits(3)
            .says("log.jsonl` is missing");
    }
}

#[test]
fn the_first_verdict_stands() {
    let project = gates::decided();
    project.write("results.csv", SCORES.replace("0.9", "0.1"));
    let before = project.files();
    project
        .gatec("run g --require go")
        .ok()
        .prints("The first verdict stands");
    assert!(before == project.files());
    project.write("other.csv", SCORES.replace("0.9", "0.2"));
    project
        .gatec("run g --data other.csv")
        .exits(1)
        .says("was not made from `other.csv`");
}

#[test]
fn a_table_that_exists_at_the_freeze_is_disclosed() {
    let project = gates::table();
    project.write("results.csv", SCORES).decide("g");
    assert!(
        project
            .read("verdicts/g.md")
            .contains("already existed at the freeze")
    );
    assert!(
        !gates::decided()
            .read("verdicts/g.md")
            .contains("already existed")
    );
}

#[test]
fn pins_follow_globs_and_gitignore() {
    let project = Project::with_gate(&format!("{TABLE}[contract]\nfiles = [\"src\", \"*.py\"]\n"));
    project
        .gatec("freeze g")
        .exits(1)
        .says("`src` matches no file");
    project
        .write("src/deep/a.rs", "a\n")
        .write("src/out.tmp", "")
        .write("run.py", "b\n");
    project
        .write(".gitignore", "*.tmp\n")
        .write("other/c.py", "");
    let pinned = project.gatec("freeze g --json").ok().json();
    assert!(
        pinned["files"]
            .as_object()
            .unwrap()
            .keys()
            .eq(["run.py", "src/deep/a.rs"])
    );

    project.write("results.csv", SCORES).write("src/new.rs", "");
    project.gatec("run g").exits(3).says("`src/new.rs` is new");
    fs::remove_file(project.path("src/new.rs")).unwrap();
    project
        .write("run.py", "c\n")
        .gatec("verify")
        .exits(3)
        .says("`run.py` has changed");
    project
        .write("run.py", "b\r\n")
        .write("src/out.tmp", "more")
        .gatec("run g")
        .ok();
    project
        .write("run.py", "c\n")
        .gatec("verify")
        .ok()
        .prints("`run.py` has changed");
}

#[test]
fn a_spec_outside_specs_is_its_own_root() {
    let project = Project::new();
    project
        .write("study/g.toml", TABLE)
        .write("study/results.csv", SCORES);
    project.gatec("freeze study/g.toml").ok();
    project.gatec("run study/g.toml").ok();
    assert!(project.path("study/g.seal").exists() && project.path("study/verdicts/g.md").exists());
    project.gatec("status study").ok().prints("GO");
}

#[test]
fn commands_work_from_inside_specs() {
    let project = gates::decided();
    for arguments in ["run g.toml", "verify"] {
        let mut command = project.command(arguments);
        Ran::of(command.current_dir(project.path("specs")))
            .ok()
            .prints("GO");
    }
}

#[test]
fn an_independent_script_gives_the_same_digest() {
    let odd = TABLE.replace(
        "[arms]",
        "z = 1e300 #\ttab \nwhole = 2.0\nlow = -0.1\n[lcg]\nbig = 9223372036854775807\n[arms]",
    );
    let odd = odd.replace(
        "\"It is.\"",
        "\"\"\"\n  # no comment \\\"\n\té \"\"\"\" # it's one\nconsumer = '#'",
    );
    let project = Project::with_gate(&format!("\u{feff}{}", odd.replace('\n', "\r\n")));
    project.gatec("new command --template command").ok();
    project.gatec("new sandbox").ok();
    for name in ["g", "command", "sandbox"] {
        let sealed = project.gatec(&format!("freeze {name} --json")).ok().json();
        let mut python = project.program("python3");
        python
            .arg(repository().join("engine/tests/digest.py"))
            .arg(format!("specs/{name}.toml"));
        assert_eq!(Ran::of(&mut python).ok().stdout.trim(), sealed["seal"]);
    }
}
