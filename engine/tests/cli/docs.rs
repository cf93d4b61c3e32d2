//! The examples in the README and the docs.
//!
//! A page's `console` blocks run in order, in one empty folder. Each line of output that they show must
//! appear, in order, where `...` stands for any text. `<!-- setup: COMMAND -->` runs unseen, and
//! `<!-- file: PATH -->` saves the next block. A `toml` block with `format = 1` must pass `check`.
#![cfg(unix)]

use std::{fs, path::Path};

use rayon::prelude::*;

use crate::project::{Project, Ran, SPEC, repository};

fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(repository().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let all = docs
        .chain([repository().join("README.md")])
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    all.map(|path| {
        (
            path.display().to_string(),
            fs::read_to_string(path).unwrap(),
        )
    })
    .collect()
}

fn shell(project: &Project, script: &str) -> Ran {
    let binaries = Path::new(env!("CARGO_BIN_EXE_gatec")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut command = project.program("sh");
    command
        .args(["-c", &format!("exec 2>&1\n{script}")])
        .env("PATH", path)
        .env("REPOSITORY", repository());
    for role in ["AUTHOR", "COMMITTER"] {
        command
            .env(format!("GIT_{role}_NAME"), "test")
            .env(format!("GIT_{role}_EMAIL"), "test@example.com");
    }
    Ran::of(&mut command)
}

fn run_console(project: &Project, page: &str, block: &str) {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for example in format!("\n{block}").split("\n$ ").skip(1) {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let ran = shell(project, command);
        assert!(
            ran.code == Some(0) || !shown.trim().is_empty(),
            "{page}: `{command}` failed:\n{}",
            ran.stdout
        );
        let printed = words(&ran.stdout);
        let mut rest = printed.as_str();
        for part in shown.lines().flat_map(|line| line.split("...")).map(words) {
            let found = rest.split_once(&part);
            rest = found
                .unwrap_or_else(|| {
                    panic!(
                        "{page}: `{command}` did not print `{part}`:\n{}",
                        ran.stdout
                    )
                })
                .1;
        }
    }
}

#[test]
fn the_examples_run() {
    pages().par_iter().for_each(|(page, text)| {
        let project = Project::new();
        for pair in text.split("\n```").collect::<Vec<_>>().chunks_exact(2) {
            let comment = |kind: &'static str| {
                pair[0]
                    .lines()
                    .filter_map(move |line| line.strip_prefix(kind)?.strip_suffix(" -->"))
            };
            comment("<!-- setup: ").for_each(|script| drop(shell(&project, script).ok()));
            let (language, block) = pair[1].split_once('\n').unwrap();
            comment("<!-- file: ").for_each(|path| _ = project.write(path, format!("{block}\n")));
            match language {
                "console" => run_console(&project, page, block),
                "toml"
                    if block.lines().any(|line| line == "format = 1")
                        && comment("<!-- file: ").count() == 0 =>
                {
                    Project::with_gate(block)
                        .gatec(&format!("check {SPEC}"))
                        .ok();
                }
                _ => {}
            }
        }
    });
}

#[test]
fn every_link_leads_to_a_file() {
    for (page, text) in pages() {
        let prose: String = text.split('`').step_by(2).collect();
        let targets = prose
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            assert!(
                Path::new(&page).with_file_name(target).exists(),
                "{page} links to {target}"
            );
        }
    }
}

#[test]
fn the_documented_hook_guards_a_commit() {
    let manual = fs::read_to_string(repository().join("docs/cli.md")).unwrap();
    let (_, rest) = manual.split_once("```sh\n#!").unwrap();
    let hook =
        format!("#!{}", rest.split("```").next().unwrap()).replace("specs/release.toml", SPEC);
    let project = crate::gates::decided();
    project.commit().write(".git/hooks/pre-commit", hook);
    shell(
        &project,
        "chmod +x .git/hooks/pre-commit && git commit --allow-empty -m sound",
    )
    .ok();
    project.edit("verdicts/g.md", "GO", "STOP");
    shell(&project, "git commit -am edited")
        .exits(1)
        .prints("BROKEN");
}
