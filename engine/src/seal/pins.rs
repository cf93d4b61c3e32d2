//! The files of `[contract] files`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Component, Path, PathBuf},
};

use globset::GlobBuilder;
use ignore::WalkBuilder;
use rayon::prelude::*;

use crate::{
    digest::Digest,
    error::{Error, Result},
    plain::{Stamp, stamp},
};

/// By path from the root, with `/` between its parts.
pub type Pinned = BTreeMap<String, Digest>;

/// The pinned files as they are now.
#[derive(Clone, Debug)]
pub struct Pins {
    root: PathBuf,
    pub files: Pinned,
    stamps: Vec<Stamp>,
    /// The positions of the patterns that match no file.
    pub unmatched: Vec<usize>,
}

impl Pins {
    /// The files for which `is_own` holds are gatec's, and no folder or glob takes them in.
    pub fn find(root: &Path, patterns: &[String], is_own: impl Fn(&str) -> bool) -> Result<Self> {
        let (mut paths, mut unmatched) = (BTreeSet::new(), Vec::new());
        for (at, pattern) in patterns.iter().enumerate() {
            let found = expand(root, pattern, &is_own)?;
            unmatched.extend(found.is_empty().then_some(at));
            paths.extend(found);
        }
        // Stamped before they are read, so that no write can fall between the two unseen.
        let stamps = paths.iter().map(|path| stamp(&root.join(path))).collect();
        let files = (paths.into_par_iter())
            .map(|path| Ok((path.clone(), Digest::of_file(&root.join(path))?)));
        Ok(Self {
            root: root.to_owned(),
            files: files.collect::<Result<_>>()?,
            stamps,
            unmatched,
        })
    }

    /// A line for each file that is not as it was sealed.
    pub fn changes(&self, sealed: &Pinned) -> Vec<String> {
        let paths: BTreeSet<_> = sealed.keys().chain(self.files.keys()).collect();
        let changes =
            paths
                .into_iter()
                .filter_map(|path| match (sealed.get(path), self.files.get(path)) {
                    (None, _) => Some(format!("`{path}` is new")),
                    (_, None) => Some(format!("`{path}` is gone")),
                    (old, new) => (old != new).then(|| format!("`{path}` has changed")),
                });
        changes.collect()
    }

    pub fn require(&self, sealed: &Pinned) -> Result<()> {
        refuse(
            "the pinned files are not as they were frozen",
            self.changes(sealed),
        )
    }

    /// Fails if a file has been written since [`Self::find`], even if it was then put back.
    pub fn require_untouched(&self) -> Result<()> {
        let stamped = self.files.keys().zip(&self.stamps);
        let touched = stamped.filter(|(path, then)| stamp(&self.root.join(path)) != **then);
        let lines = touched.map(|(path, _)| format!("`{path}` was written to"));
        refuse("a pinned file changed during the run", lines.collect())
    }
}

fn refuse(message: &str, details: Vec<String>) -> Result<()> {
    let help = "there is no verdict: put the files back and run again, or withdraw the gate and draft a successor";
    match details.is_empty() {
        true => Ok(()),
        false => Err(Error::broken(message).details(details).help(help)),
    }
}

fn slashed(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let parts: Vec<_> = parts
        .map(|part| part.as_os_str().to_string_lossy())
        .collect();
    parts.join("/")
}

/// A file that is named outright is pinned even if git ignores it.
fn expand(root: &Path, pattern: &str, is_own: impl Fn(&str) -> bool) -> Result<Vec<String>> {
    let faulty = |reason: String| Error::failed(format!("cannot pin `{pattern}`: {reason}"));
    if Path::new(pattern).has_root() {
        return Err(faulty("a pinned path is relative to the root".to_owned()));
    }
    let pattern = slashed(Path::new(pattern));
    if root.join(&pattern).is_file() {
        return Ok(vec![pattern]);
    }
    let is_folder = root.join(&pattern).is_dir();
    let is_plain = |part: &&str| is_folder || !part.contains(['*', '?', '[', '{']);
    let base = root.join(pattern.split('/').take_while(is_plain).collect::<PathBuf>());
    if !base.is_dir() {
        return Ok(Vec::new());
    }
    let glob = GlobBuilder::new(if is_folder { "**" } else { &pattern })
        .literal_separator(true)
        .build();
    let glob = glob
        .map_err(|error| faulty(error.kind().to_string()))?
        .compile_matcher();
    let mut walk = WalkBuilder::new(base);
    walk.hidden(false)
        .ignore(false)
        .require_git(false)
        .follow_links(true);
    walk.filter_entry(|entry| !matches!(entry.file_name().to_str(), Some(".git" | "__pycache__")));
    let mut found = Vec::new();
    for entry in walk.build() {
        let entry = entry.map_err(|error| faulty(error.to_string()))?;
        let path = slashed(entry.path().strip_prefix(root).unwrap_or(entry.path()));
        if entry.path().is_file() && glob.is_match(&path) && !is_own(&path) {
            found.push(path);
        }
    }
    Ok(found)
}
