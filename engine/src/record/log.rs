//! `log.jsonl`: an entry to a line, each with its own hash and that of the entry it builds on.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Attempt, Block, Concluded, Event, NoteKind, RecordFile};
use crate::{
    digest::Digest,
    error::{Error, Result},
    seal::FORMAT,
};

const HASH_KEY: &str = ",\"hash\":\"";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub format: u32,
    pub time: Timestamp,
    #[serde(flatten)]
    pub event: Event,
    /// The files that this entry commits.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<RecordFile, Digest>,
    pub prev: Option<Digest>,
}

#[derive(Clone, Debug, Default)]
pub struct Log {
    pub entries: Vec<Entry>,
    pub hashes: Vec<Digest>,
    /// As it is stored, with LF line ends.
    pub(super) text: String,
    files: BTreeMap<RecordFile, Digest>,
}

impl Log {
    /// An entry may build on any earlier one, so that two branches' notes can be merged.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let (mut log, mut known) = (Self::default(), BTreeSet::new());
        for (line, number) in String::from_utf8_lossy(bytes).lines().zip(1..) {
            let broken =
                |reason: &str| Error::broken(format!("line {number} of `{file}` {reason}"));
            let (body, stated) = line
                .rsplit_once(HASH_KEY)
                .ok_or_else(|| broken("is no entry"))?;
            let hash = Digest::of_bytes(body.as_bytes());
            if stated != format!("{hash}\"}}") {
                return Err(broken("has been edited"));
            }
            let entry = serde_json::from_str::<Entry>(line)
                .ok()
                .filter(|entry| entry.format == FORMAT);
            let entry = entry.ok_or_else(|| broken("is no entry that this gatec knows"))?;
            if entry.prev.is_some_and(|prev| !known.contains(&prev)) {
                return Err(broken("builds on an entry that is gone"));
            }
            // A merge can bring one entry twice, and it counts once.
            if !known.insert(hash) {
                continue;
            }
            if let Some(fault) = log.misplaced(&entry) {
                return Err(broken(fault));
            }
            log.push(entry, hash, line);
        }
        Ok(log)
    }

    fn misplaced(&self, entry: &Entry) -> Option<&'static str> {
        let has = |file| entry.files.contains_key(&file);
        let only = |allowed: fn(&RecordFile) -> bool| entry.files.keys().all(allowed);
        let has_its_files = match &entry.event {
            Event::Freeze { .. } => has(RecordFile::Seal) && entry.files.len() == 1,
            Event::Verdict(_) => {
                has(RecordFile::Observations)
                    && has(RecordFile::Verdict)
                    && has(RecordFile::Markdown)
                    && !has(RecordFile::Seal)
            }
            Event::Report => has(RecordFile::Markdown) && only(RecordFile::is_drawing),
            Event::Replicate(block) => {
                block
                    .seeds
                    .first()
                    .is_some_and(|&seed| has(RecordFile::Block(seed)))
                    && entry.files.len() == 1
            }
            _ => entry.files.is_empty(),
        };
        let is_frozen = self.seal_file().is_some();
        let is_decided = self.files.contains_key(&RecordFile::Verdict);
        match &entry.event {
            _ if !has_its_files => Some("commits the wrong files"),
            Event::Trial { .. } | Event::Pilot { .. } => None,
            Event::Freeze { .. } => is_frozen.then_some("is a second freeze"),
            _ if !is_frozen => Some("comes before any freeze"),
            Event::Verdict(_) => is_decided.then_some("is a second verdict"),
            Event::Report | Event::Replicate(_) if !is_decided => Some("comes before any verdict"),
            _ => None,
        }
    }

    fn push(&mut self, entry: Entry, hash: Digest, line: &str) {
        self.text.extend([line, "\n"]);
        if matches!(entry.event, Event::Report) {
            // It takes the place of all earlier drawings.
            self.files.retain(|file, _| !file.is_drawing());
        }
        self.files.extend(entry.files.clone());
        self.entries.push(entry);
        self.hashes.push(hash);
    }

    pub fn append(
        &mut self,
        time: Timestamp,
        event: Event,
        files: BTreeMap<RecordFile, Digest>,
    ) -> Result<()> {
        let entry = Entry {
            format: FORMAT,
            time,
            event,
            files,
            prev: self.hashes.last().copied(),
        };
        let refused =
            |reason: &str| Error::failed(format!("the log cannot take an entry that {reason}"));
        if let Some(fault) = self.misplaced(&entry) {
            return Err(refused(fault));
        }
        let mut body = serde_json::to_string(&entry).map_err(|_| refused("is not JSON"))?;
        body.pop();
        let hash = Digest::of_bytes(body.as_bytes());
        self.push(entry, hash, &format!("{body}{HASH_KEY}{hash}\"}}"));
        Ok(())
    }

    fn select<'a, T>(
        &'a self,
        pick: impl Fn(&'a Event) -> Option<T>,
    ) -> impl Iterator<Item = (Timestamp, T)> {
        (self.entries.iter()).filter_map(move |entry| Some((entry.time, pick(&entry.event)?)))
    }

    /// The gate's name, its digest and its parent's name.
    pub fn freeze(&self) -> Option<(&str, Digest, Option<&str>)> {
        self.entries.iter().find_map(|entry| match &entry.event {
            Event::Freeze {
                gate,
                seal,
                succeeds,
            } => Some((gate.as_str(), *seal, succeeds.as_deref())),
            _ => None,
        })
    }

    pub fn verdict(&self) -> Option<(Timestamp, &Concluded)> {
        self.select(|event| {
            if let Event::Verdict(verdict) = event {
                Some(verdict)
            } else {
                None
            }
        })
        .next()
    }

    pub fn attempts(&self) -> impl Iterator<Item = (Timestamp, &Attempt)> {
        self.select(|event| {
            if let Event::Attempt(attempt) = event {
                Some(attempt)
            } else {
                None
            }
        })
    }

    /// A block that two merged branches both ran counts once.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let mut seen = BTreeSet::new();
        self.select(|event| {
            if let Event::Replicate(block) = event {
                Some(block)
            } else {
                None
            }
        })
        .map(|(_, block)| block)
        .filter(move |block| seen.insert((&block.seeds, &block.concluded.verdict)))
    }

    pub fn notes(&self) -> impl Iterator<Item = (Timestamp, (NoteKind, &str))> {
        self.select(|event| {
            if let Event::Note { kind, text } = event {
                Some((*kind, text.as_str()))
            } else {
                None
            }
        })
    }

    pub fn is_withdrawn(&self) -> bool {
        self.notes()
            .any(|(_, (kind, _))| kind == NoteKind::Withdrawn)
    }

    /// Whether anyone can have seen an outcome on the registered seeds.
    pub fn has_outcomes(&self) -> bool {
        self.entries.iter().any(|entry| match &entry.event {
            Event::Verdict(concluded) => concluded.outcomes,
            event => matches!(event, Event::Glimpsed),
        })
    }

    /// What the record must hold now.
    pub fn files(&self) -> &BTreeMap<RecordFile, Digest> {
        &self.files
    }

    /// The digest of the seal's file, which covers the pinned files as well as the spec.
    pub fn seal_file(&self) -> Option<Digest> {
        self.files.get(&RecordFile::Seal).copied()
    }

    /// Whether a note or a replication has come since the verdict was last drawn.
    pub fn is_ahead_of_drawings(&self) -> bool {
        let drawn = self
            .entries
            .iter()
            .rposition(|entry| entry.files.contains_key(&RecordFile::Markdown));
        let mut since = drawn.into_iter().flat_map(|at| &self.entries[at..]);
        since.any(|entry| matches!(entry.event, Event::Note { .. } | Event::Replicate(_)))
    }
}
