//! Someone else's repository can start no program, and can send no write outside a record.
#![cfg(unix)]

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use gatec::digest::Digest;

use crate::{
    gates::{self, SCORES, TABLE},
    project::{Project, Ran, SPEC},
};

const READERS: [&str; 5] = ["check g", "verify", "verify g", "status", "eval g score"];
const WRITERS: [&str; 5] = [
    "run g --trial",
    "freeze g",
    "run g",
    "note g --kind erratum text",
    "report g",
];

/// Prints a cell, and leaves the file `started` in the root.
fn add_program(project: &Project, path: &str) -> String {
    let marker = project.path("started");
    project.write(
        path,
        format!(
            "#!/bin/sh\n: > '{}'\necho '{{\"score\": 1, \"size\": 20}}'\n",
            marker.display()
        ),
    );
    fs::set_permissions(project.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    project.path(path).display().to_string()
}

fn with_command(spec: &str) -> Project {
    let source = "[commands.score]\nrun = [\"sh\", \"program\"]";
    let project = Project::with_gate(&spec.replace("[table]\npath = \"results.csv\"", source));
    add_program(&project, "program");
    project
}

fn link(project: &Project, path: &str, target: impl AsRef<std::path::Path>) {
    let path = project.path(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
    symlink(target, path).unwrap();
}

#[track_caller]
fn assert_only_read(project: &Project) {
    let before = project.files();
    for reader in READERS {
        Ran::of(
            project
                .command(reader)
                .env("PATH", format!(".:{}", std::env::var("PATH").unwrap())),
        );
    }
    assert!(!project.path("started").exists());
    assert!(before == project.files());
}

#[test]
fn reading_a_gate_at_any_stage_starts_nothing_and_writes_nothing() {
    let project = with_command(TABLE);
    add_program(&project, "git");
    assert_only_read(&project);
    project.gatec("freeze g").ok();
    assert_only_read(project.commit());
    project.gatec("run g").ok();
    fs::remove_file(project.path("started")).unwrap();
    assert_only_read(&project);
}

#[test]
fn no_program_in_a_repositorys_git_settings_is_started() {
    let project = gates::decided();
    let program = add_program(&project, "program");
    project
        .write(".gitattributes", "* diff=theirs filter=theirs\n")
        .commit();
    let signed = project.git("cat-file commit HEAD").stdout.replacen(
        "\n\n",
        "\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n",
        1,
    );
    let signed = project
        .write("commit", signed)
        .git("hash-object -t commit -w commit");
    project.git(&format!("update-ref HEAD {}", signed.stdout));
    // With a blob gone, a partial clone would fetch it from its remote, which is a folder here.
    let blob = project.git("rev-parse HEAD:specs/g.seal").stdout;
    fs::remove_file(project.path(&format!(".git/objects/{}/{}", &blob[..2], blob[2..].trim())))
        .unwrap();
    let programs = "core.fsmonitor core.pager pager.log pager.cat-file diff.external diff.theirs.command \
        diff.theirs.textconv filter.theirs.clean filter.theirs.smudge gpg.program remote.origin.uploadpack";
    let settings = programs
        .split_whitespace()
        .map(|key| format!("{key} '{program}'"));
    let others = [
        "log.showSignature true",
        "remote.origin.url .",
        "remote.origin.promisor true",
    ];
    for setting in settings.chain(others.map(String::from)) {
        project.git(&format!("config {setting}"));
    }
    assert_only_read(&project);
    project
        .gatec("verify")
        .ok()
        .prints("was not committed before");

    Ran::of(project.program("git").args(["log", "-1"]));
    assert!(project.path("started").exists(), "the settings are live");
}

#[test]
fn no_link_sends_a_write_elsewhere() {
    let finished = with_command(TABLE);
    for writer in WRITERS {
        finished.gatec(writer).ok();
    }
    let written = finished
        .files()
        .into_keys()
        .filter(|file| file.starts_with("verdicts/") || file.ends_with(".seal"));
    let (logs, files): (Vec<_>, Vec<_>) = written.partition(|file| file.contains("/logs/"));
    let staged = ["log", "seal", "verdict.md"].map(|file| format!("verdicts/g/work/staged-{file}"));
    let files = files
        .iter()
        .chain(&staged)
        .chain(&logs[..1])
        .map(|file| (file.as_str(), "file"));
    let folders = [
        "specs",
        "verdicts",
        "verdicts/.work",
        "verdicts/g",
        "verdicts/g/work",
        "verdicts/g/work/logs",
    ];
    for (path, target) in files.chain(folders.map(|folder| (folder, ""))) {
        let (project, elsewhere) = (with_command(TABLE), Project::new());
        elsewhere
            .write("file", "")
            .write("g.toml", project.read(SPEC));
        let before = elsewhere.files();
        link(&project, path, elsewhere.path(target));
        for writer in &WRITERS[..3] {
            assert_ne!(project.gatec(writer).code, Some(101));
        }
        assert!(before == elsewhere.files(), "through `{path}`");
    }
}

#[test]
fn a_pipe_in_place_of_a_file_is_refused_and_not_waited_for() {
    for path in [
        SPEC,
        "specs/g.seal",
        "verdicts/g/log.jsonl",
        "verdicts/g/observations.csv",
        "results.csv",
    ] {
        let project = gates::table();
        project.gatec("freeze g").ok();
        let command = match path {
            "results.csv" => "run g",
            _ => {
                (
                    project.write("results.csv", SCORES).gatec("run g").ok(),
                    "verify",
                )
                    .1
            }
        };
        Ran::of(project.program("mkfifo").arg("pipe")).ok();
        link(&project, path, project.path("pipe"));
        project.gatec(command).says("not a plain file");
    }
}

#[test]
fn no_name_leads_out_of_the_root() {
    let project = Project::new();
    project.write("root/specs/keep", "");
    let inside =
        |arguments: &str| Ran::of(project.command(arguments).current_dir(project.path("root")));
    for name in [
        "../../out",
        "..",
        "a/../../../out",
        "'a\\b'",
        ".work",
        "g.md",
    ] {
        inside(&format!("new {name}"))
            .exits(1)
            .says("cannot be a gate's name");
    }
    for file in ["...toml", "..toml", ".work.toml"] {
        project.write(&format!("root/specs/{file}"), TABLE);
        inside(&format!("freeze specs/{file}"))
            .exits(1)
            .says("cannot be a gate's name");
    }
    project.write(
        "root/specs/h.toml",
        TABLE.replace("format = 1", "format = 1\nsucceeds = \"../../out\""),
    );
    inside("freeze h").exits(1).says("unknown gate");
    assert!(project.files().keys().all(|file| file.starts_with("root/")));
}

#[test]
fn no_label_leads_out_of_the_record() {
    let spec = TABLE
        .replace(
            "[bars]",
            "[axes]\ntask = [\"../../../../../out\"]\n\n[bars]",
        )
        .replace("over seed", "over task, seed");
    let (project, outer) = (
        with_command(&spec.replace("[report.gains]", "[report.\"../../out\"]")),
        Project::new(),
    );
    outer.copy(&project.path(""), "root");
    for command in ["freeze", "run"] {
        outer.gatec(&format!("{command} root/specs/g.toml")).ok();
    }
    let is_expected = |file: &String| {
        [
            "root/specs/g.",
            "root/verdicts/g",
            "root/verdicts/.work/",
            "root/program",
        ]
        .iter()
        .any(|start| file.starts_with(start))
    };
    assert!(outer.files().keys().all(is_expected));
}

#[test]
fn no_log_entry_leads_out_of_the_record() {
    for name in ["../../out.svg", "/out.svg", "..", "replicate-../1.csv"] {
        let project = gates::decided();
        let log = project.read("verdicts/g/log.jsonl");
        let (earlier, last) = log.trim_end().rsplit_once('\n').unwrap();
        let planted = format!("\"files\":{{\"{name}\":\"{}\",", Digest::of_bytes(b""));
        let body = last
            .rsplit_once(",\"hash\"")
            .unwrap()
            .0
            .replace("\"files\":{", &planted);
        let hash = Digest::of_bytes(body.as_bytes());
        let before = project
            .write(
                "verdicts/g/log.jsonl",
                format!("{earlier}\n{body},\"hash\":\"{hash}\"}}\n"),
            )
            .files();
        for command in ["verify", "report g", "run g"] {
            project
                .gatec(command)
                .exits(3)
                .says("is no entry that this gatec knows");
        }
        assert!(before == project.files());
    }
}

#[test]
fn a_staged_copy_does_not_excuse_an_edited_page() {
    let project = gates::decided();
    project.write(
        "verdicts/g/work/staged-verdict.md",
        project.read("verdicts/g.md"),
    );
    project.edit("verdicts/g.md", "GO", "STOP");
    project
        .gatec("verify")
        .exits(3)
        .says("is not the file that its log committed");
}

#[test]
fn an_odd_file_or_setting_does_not_hide_the_history() {
    let project = gates::decided();
    project.write("*.seal/odd", "").commit();
    Ran::of(
        project
            .command("verify g")
            .env("GIT_LITERAL_PATHSPECS", "1"),
    )
    .ok()
    .prints("was not committed before");
}
