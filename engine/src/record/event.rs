//! What a log can say. These types are a stored format.

use std::collections::BTreeMap;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::{digest::Digest, spec::Class};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    /// `run --trial`, of the draft with this digest.
    Trial {
        draft: Digest,
        seed: u64,
    },
    /// `rehearse --pilot`, of the spec with this digest.
    Pilot {
        draft: Digest,
        seeds: Vec<u64>,
    },
    Freeze {
        gate: String,
        seal: Digest,
        succeeds: Option<String>,
    },
    /// Logged before anything is measured.
    Attempt(Attempt),
    /// The last attempt gave no verdict.
    Failed {
        reason: String,
    },
    Verdict(Concluded),
    /// The Markdown and the plots were drawn again.
    Report,
    Note {
        kind: NoteKind,
        text: String,
    },
    /// Beside a withdrawal with no verdict: the gate's commands had given outcomes, or their
    /// saved cells were not there to say.
    Glimpsed,
    Replicate(Block),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub version: String,
    pub jobs: usize,
    pub launcher: Vec<String>,
    /// The files that `--data` named.
    pub data: Vec<String>,
    /// The cells that earlier attempts had finished.
    pub saved_cells: usize,
    /// The block, if this is a replication.
    pub seeds: Option<Vec<u64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Concluded {
    pub verdict: String,
    pub class: Class,
    /// Whether any measure that is not blind was kept.
    pub outcomes: bool,
    /// The file that each table was read from, by the table's path in the spec.
    pub tables: BTreeMap<String, Digest>,
    /// Why something that only the reports needed could not be measured.
    pub unmeasured: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub seeds: Vec<u64>,
    #[serde(flatten)]
    pub concluded: Concluded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum NoteKind {
    /// Corrects a fact.
    Erratum,
    /// Admits a move that the gate listed as scaffolding.
    Scaffolding,
    /// Gives the gate up. One with no verdict can then be succeeded, and never run.
    Withdrawn,
}

impl NoteKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Erratum => "erratum",
            Self::Scaffolding => "scaffolding",
            Self::Withdrawn => "withdrawn",
        }
    }
}
