use std::fmt;

use serde::{Deserialize, Serialize};

/// A file that a log vouches for. No name that a log can hold leads outside its record.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum RecordFile {
    Seal,
    Observations,
    Verdict,
    Markdown,
    /// An SVG, by its stem.
    Plot(String),
    /// The observations of a replication, by the first seed of its block.
    Block(u64),
}

impl RecordFile {
    /// A plot whose name keeps only the letters and digits of `words`.
    pub fn plot(words: &str) -> Self {
        let plain = |c: char| {
            if c.is_ascii_alphanumeric() {
                c.to_ascii_lowercase()
            } else {
                '-'
            }
        };
        Self::Plot(words.chars().map(plain).take(60).collect())
    }

    /// Whether `gatec report` may draw it again.
    pub fn is_drawing(&self) -> bool {
        matches!(self, Self::Markdown | Self::Plot(_))
    }
}

impl fmt::Display for RecordFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seal => f.write_str("seal"),
            Self::Observations => f.write_str("observations.csv"),
            Self::Verdict => f.write_str("verdict.json"),
            Self::Markdown => f.write_str("verdict.md"),
            Self::Plot(stem) => write!(f, "{stem}.svg"),
            Self::Block(seed) => write!(f, "replicate-{seed}.csv"),
        }
    }
}

impl From<RecordFile> for String {
    fn from(file: RecordFile) -> Self {
        file.to_string()
    }
}

impl TryFrom<String> for RecordFile {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let seed = name
            .strip_prefix("replicate-")
            .and_then(|rest| rest.strip_suffix(".csv"));
        let block = seed.and_then(|seed| seed.parse().ok()).map(Self::Block);
        let plot = name.strip_suffix(".svg").map(Self::plot);
        let fixed = [
            Self::Seal,
            Self::Observations,
            Self::Verdict,
            Self::Markdown,
        ];
        let mut known = fixed.into_iter().chain(block).chain(plot);
        known
            .find(|file| file.to_string() == name)
            .ok_or(format!("`{name}` is no file of a record"))
    }
}
