//! What git remembers of a root's seals and logs. Git is optional.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    io::Write,
    process::{Command, Stdio},
};

use foldhash::HashMap;
use serde::Serialize;

use super::{Log, Record, Root};
use crate::{
    digest::Digest,
    error::{Error, Result},
};

/// Whether the seal was committed before the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    NoGit,
    SealNotCommitted,
    SealCommitted,
    SealFirst,
    SealNotFirst,
    /// Both appear at once, in a clone that lacks the earlier commits.
    Shallow,
}

impl Order {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::NoGit => "no git history shows when the seal was made",
            Self::SealNotCommitted => "the seal is not committed",
            Self::SealCommitted => "the seal is committed",
            Self::SealFirst => "the seal was committed before the verdict",
            Self::SealNotFirst => "the seal was not committed before the verdict",
            Self::Shallow => "this shallow clone cannot show whether the seal came first",
        }
    }
}

#[derive(Default)]
pub struct History {
    gates: Option<BTreeMap<String, Past>>,
    blobs: HashMap<String, Vec<u8>>,
    /// When each commit was authored, in seconds.
    times: Vec<i64>,
    is_shallow: bool,
}

/// Each version of a gate's files: the commit's place in the history, oldest first, and the blob.
#[derive(Default)]
struct Past {
    seals: Vec<(usize, String)>,
    logs: Vec<(usize, String)>,
    verdict: Option<usize>,
}

impl History {
    pub fn of(root: &Root) -> Self {
        Self::read(root).unwrap_or_default()
    }

    fn read(root: &Root) -> Option<Self> {
        let files = [
            ":(glob)*.seal",
            ":(glob)specs/*.seal",
            ":(glob)verdicts/*/log.jsonl",
            ":(glob)verdicts/*/verdict.json",
        ];
        let options = "log --reverse --topo-order --full-history --root --raw -z --no-abbrev --no-renames --relative \
            --no-ext-diff --no-textconv --no-show-signature --no-color --format=%at --diff-filter=AMT HEAD --";
        let listing = git(root, options.split_whitespace().chain(files), "")?;
        let listing = String::from_utf8_lossy(&listing);
        let (mut gates, mut times) = (BTreeMap::<String, Past>::new(), Vec::new());
        let mut fields = listing
            .split('\0')
            .map(|field| field.trim_start_matches('\n'));
        while let Some(field) = fields.next() {
            let Some(blob) = field
                .strip_prefix(':')
                .and_then(|modes| modes.split(' ').nth(3))
            else {
                times.extend(field.parse::<i64>());
                continue;
            };
            let commit = times.len().checked_sub(1)?;
            let version = (commit, blob.to_owned());
            match fields.next()?.split('/').collect::<Vec<_>>()[..] {
                ["verdicts", name, "log.jsonl"] => {
                    gates.entry(name.into()).or_default().logs.push(version)
                }
                ["verdicts", name, "verdict.json"] => {
                    _ = gates
                        .entry(name.into())
                        .or_default()
                        .verdict
                        .get_or_insert(commit)
                }
                [.., file] if let Some(name) = file.strip_suffix(".seal") => {
                    gates.entry(name.into()).or_default().seals.push(version)
                }
                _ => {}
            }
        }
        let versions = gates
            .values()
            .flat_map(|past| past.seals.iter().chain(&past.logs));
        let wanted: String = versions.flat_map(|(_, blob)| [blob, "\n"]).collect();
        let shallow = git(root, ["rev-parse", "--is-shallow-repository"], "");
        Some(Self {
            gates: Some(gates),
            times,
            blobs: blobs(&git(root, ["cat-file", "--batch"], &wanted)?),
            is_shallow: shallow.is_some_and(|answer| answer.starts_with(b"true")),
        })
    }

    /// The gates that some commit has sealed.
    pub fn sealed(&self) -> impl Iterator<Item = &String> {
        let all = self.gates.iter().flatten();
        all.filter(|(_, past)| !past.seals.is_empty())
            .map(|(name, _)| name)
    }

    /// Fails if a commit holds a seal or a log entry that the record no longer does.
    pub fn check(&self, record: &Record) -> Result<Order> {
        let Some(gates) = &self.gates else {
            return Ok(Order::NoGit);
        };
        let name = &record.place.name;
        let Some((past, &(sealed_at, _))) = gates
            .get(name)
            .and_then(|past| Some((past, past.seals.first()?)))
        else {
            return Ok(Order::SealNotCommitted);
        };
        let contents = |versions: &'_ [(usize, String)]| -> Vec<_> {
            versions
                .iter()
                .filter_map(|(_, blob)| self.blobs.get(blob))
                .collect()
        };
        let broken = |what: &str| {
            let help = format!(
                "`git log -- '*{name}.seal' verdicts/{name}` shows what was there; restore it"
            );
            Err(Error::broken(format!("git shows that {what}")).help(help))
        };
        let Some(seal) = record.log.seal_file() else {
            return broken(&format!(
                "`{name}` was sealed, and its record has been deleted"
            ));
        };
        if contents(&past.seals)
            .iter()
            .any(|old| Digest::of_content(old) != seal)
        {
            return broken(&format!("the seal of `{name}` was replaced"));
        }
        let kept: BTreeSet<_> = record.log.hashes.iter().collect();
        let logs = contents(&past.logs)
            .into_iter()
            .filter_map(|old| Log::parse("", old).ok());
        let mut logs = logs.filter(|old| old.freeze().is_some());
        if logs.any(|old| old.hashes.iter().any(|hash| !kept.contains(hash))) {
            return broken(&format!("the log of `{name}` has lost an entry"));
        }
        let Some((decided, _)) = record.log.verdict() else {
            return Ok(Order::SealCommitted);
        };
        // Committing the seal alone, once the verdict is known, does not put it first.
        let is_first = past.verdict.is_none_or(|decided_at| sealed_at < decided_at)
            && self.times[sealed_at] <= decided.as_second();
        Ok(match (is_first, self.is_shallow) {
            (true, _) => Order::SealFirst,
            (false, true) => Order::Shallow,
            (false, false) => Order::SealNotFirst,
        })
    }
}

/// The output of `git cat-file --batch`.
fn blobs(mut rest: &[u8]) -> HashMap<String, Vec<u8>> {
    let mut found = HashMap::default();
    while let Some(end) = rest.iter().position(|&byte| byte == b'\n') {
        let header = String::from_utf8_lossy(&rest[..end]).into_owned();
        rest = &rest[end + 1..];
        if let [id, _, size] = header.split(' ').collect::<Vec<_>>()[..]
            && let Some((content, after)) = size
                .parse()
                .ok()
                .and_then(|size| rest.split_at_checked(size))
        {
            found.insert(id.to_owned(), content.to_vec());
            rest = after.get(1..).unwrap_or_default();
        }
    }
    found
}

/// A repository's own settings can name programs to run, so each way to one is shut.
fn git<'a>(
    root: &Root,
    arguments: impl IntoIterator<Item = &'a str>,
    input: &str,
) -> Option<Vec<u8>> {
    // A relative folder on PATH would find a `git` of the repository's own.
    let path = env::var_os("PATH")?;
    let absolute: Vec<_> = env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .collect();
    absolute.first()?;
    let mut child = Command::new("git")
        .env("PATH", env::join_paths(absolute).ok()?)
        .args(["--no-pager", "--no-optional-locks", "--no-replace-objects"])
        .args(["-c", "core.fsmonitor=false", "-c", "log.follow=false"])
        // A clone can bring a bare repository along, as ordinary files.
        .args(["-c", "safe.bareRepository=explicit"])
        .args(arguments)
        .current_dir(root.path())
        .envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")])
        // A hook sets these, relative to a folder that need not be the root.
        .env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_LITERAL_PATHSPECS")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let mut stdin = child.stdin.take()?;
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        child.wait_with_output().ok()
    })?;
    output.status.success().then_some(output.stdout)
}
