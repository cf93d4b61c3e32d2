use std::{
    fmt,
    path::{Path, PathBuf},
};

use crate::{data::Cell, digest::Digest};

/// One run of a command.
#[derive(Debug)]
pub struct Job<'a> {
    pub command: &'a str,
    pub cell: Cell,
    /// Each closed axis's name and label.
    pub labels: Vec<(&'a str, String)>,
    pub arguments: Vec<String>,
    /// Stands for all that decides what the run gives.
    pub key: Digest,
}

impl Job<'_> {
    /// Where one of its streams is kept. Of the user's text, the name takes only letters and digits.
    pub fn log(&self, work: &Path, stream: &str) -> PathBuf {
        let labels = self.labels.iter().map(|(_, label)| label.as_str());
        let words: Vec<&str> = [self.command].into_iter().chain(labels).collect();
        let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        let stem: String = words.join("_").chars().map(plain).take(60).collect();
        work.join("logs")
            .join(format!("{stem}-{}.{stream}", self.key.short()))
    }
}

impl fmt::Display for Job<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.command)?;
        self.labels
            .iter()
            .enumerate()
            .try_for_each(|(at, (axis, label))| {
                write!(f, "{} {axis} {label}", if at == 0 { " at" } else { "," })
            })
    }
}
