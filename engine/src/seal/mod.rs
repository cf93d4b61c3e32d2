//! What a freeze fixes: the spec's meaning and the files that it pins.

mod canonical;
mod changes;
mod pins;

use std::collections::BTreeMap;

pub use canonical::digest;
pub use changes::{Change, changes, refusal};
use jiff::Timestamp;
pub use pins::{Pinned, Pins};
use serde::{Deserialize, Serialize};

use crate::{
    digest::Digest,
    error::{Error, Result},
    spec::Document,
};

pub const FORMAT: u32 = 1;

/// `specs/NAME.seal`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seal {
    pub format: u32,
    pub name: String,
    pub digest: Digest,
    pub time: Timestamp,
    pub files: Pinned,
    /// The tables that existed at the freeze, by their path in the spec.
    pub tables: BTreeMap<String, Digest>,
    /// The spec line by line, so that a diff is readable and line ends cannot matter.
    pub text: Vec<String>,
}

impl Seal {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let unreadable = |reason: String| Error::broken(format!("`{file}` is no seal: {reason}"));
        let seal: Self = serde_json::from_slice(bytes).map_err(|e| unreadable(e.to_string()))?;
        match seal.format {
            FORMAT => Ok(seal),
            other => Err(unreadable(format!("format {other} needs a newer gatec"))),
        }
    }

    /// The spec as it was frozen, which is what every later command works from.
    pub fn document(&self, file: &str) -> Result<Document> {
        let document = Document::parse(file, &self.text.join("\n")).ok();
        let whole = document.filter(|document| digest(document) == self.digest);
        whole.ok_or_else(|| Error::broken(format!("the text in `{file}` does not give its digest")))
    }
}
