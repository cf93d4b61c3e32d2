use std::path::{Path, PathBuf};

use super::{RecordFile, Root};
use crate::error::{Error, Result};

const LONGEST_NAME: usize = 100;

/// Where one gate's files are.
#[derive(Clone, Debug)]
pub struct Place {
    pub root: Root,
    /// The folder of the spec and its seal.
    pub folder: PathBuf,
    pub name: String,
}

impl Place {
    /// From a spec's path or, short of such a file, a gate's name.
    pub fn of(spec: &Path) -> Result<Self> {
        if !spec.is_file() && spec.components().count() == 1 {
            let name = spec.to_string_lossy();
            let found = Root::around().gate(name.strip_suffix(".toml").unwrap_or(&name));
            if let Some(place) = found
                .ok()
                .filter(|place| place.spec().exists() || place.log().exists())
            {
                return Ok(place);
            }
        }
        if spec.extension().is_none_or(|extension| extension != "toml") {
            let message = format!(
                "`{}` is neither a `.toml` file nor the name of a gate here",
                spec.display()
            );
            return Err(Error::failed(message).help("`gatec status` lists the gates"));
        }
        let folder = spec.parent().unwrap_or(Path::new(""));
        let name = spec.file_stem().unwrap_or_default().to_string_lossy();
        Self::new(Root::of_folder(folder), folder.to_owned(), &name)
    }

    pub fn new(root: Root, folder: PathBuf, name: &str) -> Result<Self> {
        let is_safe = name.starts_with(char::is_alphanumeric)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '+' | ' '))
            && !name.ends_with(['.', ' '])
            && !name.to_lowercase().ends_with(".md")
            && name.len() <= LONGEST_NAME;
        if !is_safe {
            return Err(Error::failed(format!("`{name}` cannot be a gate's name"))
                .help(format!("use up to {LONGEST_NAME} letters, digits, `-`, `_` and `.`, with a letter or digit first")));
        }
        Ok(Self {
            root,
            folder,
            name: name.to_owned(),
        })
    }

    pub fn spec(&self) -> PathBuf {
        self.folder.join(format!("{}.toml", self.name))
    }

    pub fn record(&self) -> PathBuf {
        self.root.verdicts().join(&self.name)
    }

    pub fn log(&self) -> PathBuf {
        self.record().join("log.jsonl")
    }

    /// What git ignores: the lock, staged files, saved cells and the commands' output.
    pub fn work(&self) -> PathBuf {
        self.record().join("work")
    }

    pub fn path(&self, file: &RecordFile) -> PathBuf {
        match file {
            RecordFile::Seal => self.folder.join(format!("{}.seal", self.name)),
            RecordFile::Markdown => self.root.verdicts().join(format!("{}.md", self.name)),
            _ => self.record().join(file.to_string()),
        }
    }

    /// Where a file waits until the log has committed it.
    pub(super) fn staged(&self, file: &RecordFile) -> PathBuf {
        self.work().join(format!("staged-{file}"))
    }

    /// Whether a path from the root is a gate, a seal or a record, none of which a glob should pin.
    pub fn is_own(&self, path: &str) -> bool {
        path.starts_with("verdicts/")
            || path.ends_with(".seal")
            || (path.starts_with("specs/") && path.ends_with(".toml"))
            || path.strip_suffix(".toml") == Some(&self.name)
    }
}
