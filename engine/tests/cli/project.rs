//! A temporary root to run `gatec` in.

use std::{
    collections::BTreeMap,
    fs,
    ops::Range,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;

/// The name of the gate that [`Project::with_gate`] writes.
pub const SPEC: &str = "specs/g.toml";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// One of the repository's gates as a draft that stands alone, on these seeds.
pub fn our_gate(name: &str, seeds: Range<u64>) -> String {
    let spec = fs::read_to_string(repository().join(format!("specs/{name}.toml"))).unwrap();
    let is_kept = |line: &&str| {
        !["seeds = [", "reproduce", "succeeds"]
            .iter()
            .any(|key| line.starts_with(key))
    };
    let kept: Vec<&str> = spec.lines().filter(is_kept).collect();
    format!("seeds = {:?}\n{}\n", Vec::from_iter(seeds), kept.join("\n"))
}

pub struct Project(TempDir);

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_gate(spec: &str) -> Self {
        let project = Self::new();
        project.write(SPEC, spec);
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// Replaces the first `old`, which must be there.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "`{old}` is not in {path}:\n{text}");
        self.write(path, text.replacen(old, new, 1))
    }

    /// Copies a file or a folder to `path`.
    pub fn copy(&self, from: &Path, path: &str) -> &Self {
        for (file, content) in files_under(from) {
            self.write(format!("{path}/{file}").trim_end_matches('/'), content);
        }
        self
    }

    /// Every file's content, by its path.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(self.0.path())
    }

    /// Any program, in the root, with none of the caller's settings for gatec or git.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        for (name, _) in std::env::vars()
            .filter(|(name, _)| name.starts_with("GIT_") || name.starts_with("GATEC_"))
        {
            command.env_remove(name);
        }
        command.envs([
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_CONFIG_GLOBAL", "no-such-file"),
        ]);
        command
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_gatec"));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn gatec(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> Ran {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        Ran::of(
            self.program("git")
                .args(identity)
                .args(shlex::split(arguments).unwrap()),
        )
        .ok()
    }

    /// Commits everything, in a new repository if there is none.
    pub fn commit(&self) -> &Self {
        for step in ["init -q", "add -A", "commit -qm step"] {
            self.git(step);
        }
        self
    }

    /// Freezes and runs a gate, and gives its `verdict.json`.
    #[track_caller]
    pub fn decide(&self, name: &str) -> Value {
        self.gatec(&format!("freeze {name}")).ok();
        self.gatec(&format!("run {name}")).ok();
        self.json(&format!("verdicts/{name}/verdict.json"))
    }
}

fn files_under(path: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = ignore::WalkBuilder::new(path)
        .standard_filters(false)
        .build()
        .flatten();
    let files = entries.filter(|entry| entry.path().is_file()).map(|entry| {
        let name = entry
            .path()
            .strip_prefix(path)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        (name, fs::read(entry.path()).unwrap())
    });
    files.collect()
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert_has(&self.stdout, text);
        self
    }

    /// On stderr.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert_has(&self.stderr, text);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
