//! The state of a gate's record, for `verify` and `status`. It starts no program of the user's and
//! writes nothing.

use rayon::prelude::*;
use serde::Serialize;

use super::{Lineage, Sealed};
use crate::{
    digest::Digest,
    error::{Cause, Error, Result},
    record::{History, Order, Place, Record, RecordFile, Root},
    spec::{Class, Document},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Every file against its digest.
    Digests,
    /// And the verdict against its observations, and the pinned files.
    Recompute,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    #[default]
    Draft,
    Frozen,
    Withdrawn,
    Decided,
    Broken,
}

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub gate: String,
    pub stage: Stage,
    pub title: Option<String>,
    pub road: Option<String>,
    pub succeeds: Option<String>,
    pub seal: Option<Digest>,
    pub verdict: Option<String>,
    pub class: Option<Class>,
    pub git: Option<Order>,
    /// What a reader should know, none of which breaks the record.
    pub remarks: Vec<String>,
    pub fault: Option<Error>,
}

/// Every gate that is in the root, or that git shows was sealed there.
pub fn audit_root(root: &Root, depth: Depth) -> Vec<Audit> {
    let history = History::of(root);
    let mut names = root.names();
    names.extend(history.sealed().cloned());
    let places: Vec<_> = names
        .iter()
        .filter_map(|name| root.gate(name).ok())
        .collect();
    let audits = places
        .par_iter()
        .map(|place| (place, audit(place, &history, depth)));
    // A folder of trials whose draft is gone is no gate.
    let gates =
        audits.filter(|(place, audit)| audit.stage != Stage::Draft || place.spec().exists());
    gates.map(|(_, audit)| audit).collect()
}

pub fn audit(place: &Place, history: &History, depth: Depth) -> Audit {
    let mut audit = Audit {
        gate: place.name.clone(),
        ..Audit::default()
    };
    if let Err(fault) = audit.examine(place, history, depth) {
        audit.stage = Stage::Broken;
        audit.fault = Some(fault.with_cause(Cause::Broken));
    }
    audit
}

/// What a writer that was cut off has left undone.
fn unfinished(record: &Record) -> Option<String> {
    let name = &record.place.name;
    if let Some(file) = record.staged().first() {
        let path = record.place.path(file);
        let command = if *file == RecordFile::Seal {
            "freeze"
        } else {
            "run"
        };
        return Some(format!(
            "`{}` is not in place yet: before you commit, repeat `gatec {command} {name}`",
            path.display()
        ));
    }
    let is_behind = record.log.is_ahead_of_drawings();
    is_behind.then(|| {
        format!("the Markdown lacks the latest entries: `gatec report {name}` draws it again")
    })
}

impl Audit {
    fn examine(&mut self, place: &Place, history: &History, depth: Depth) -> Result<()> {
        let record = Record::open(place)?;
        let Some(frozen) = record.frozen()? else {
            if let Ok(draft) = Document::read(&place.spec()) {
                self.describe(&draft);
            }
            return history.check(&record).map(drop);
        };
        let log = &record.log;
        self.describe(&frozen.document);
        self.seal = Some(frozen.seal.digest);
        self.stage = match log.verdict() {
            Some((_, concluded)) => {
                (self.verdict, self.class) =
                    (Some(concluded.verdict.clone()), Some(concluded.class));
                Stage::Decided
            }
            None if log.is_withdrawn() => Stage::Withdrawn,
            None => Stage::Frozen,
        };
        self.remarks = log
            .notes()
            .map(|(_, (kind, text))| format!("{}: {text}", kind.noun()))
            .collect();
        self.remarks.extend(unfinished(&record));
        if !place.spec().exists() {
            let message = format!(
                "the record is orphaned: `{}` is gone",
                place.spec().display()
            );
            return Err(
                Error::broken(message).help("restore it from git, or from the text in its seal")
            );
        }
        self.git = Some(history.check(&record)?);
        match depth {
            Depth::Digests => {
                frozen.require_unedited(&place.spec())?;
                log.files()
                    .keys()
                    .try_for_each(|file| record.read(file).map(drop))
            }
            Depth::Recompute => self.recompute(&Sealed::of(record)?),
        }
    }

    fn recompute(&mut self, sealed: &Sealed) -> Result<()> {
        // Two branches can each freeze a successor, and neither can be undone once they merge.
        let spent = Lineage::of(sealed.place(), &sealed.gate.spec)?.spent_caps(sealed.place())?;
        self.remarks
            .extend(spent.iter().map(|cap| format!("past its cap: {cap}")));
        match self.stage {
            Stage::Frozen => sealed.pins()?.require(&sealed.seal.files),
            Stage::Decided => {
                let changes = sealed.pins().map_or_else(
                    |error| vec![error.message],
                    |pins| pins.changes(&sealed.seal.files),
                );
                self.remarks.extend(
                    changes
                        .iter()
                        .map(|change| format!("since the verdict, the pinned file {change}")),
                );
                sealed.decided().map(drop)
            }
            _ => Ok(()),
        }
    }

    fn describe(&mut self, document: &Document) {
        let text = |key: &str| document.value[key].as_str().map(str::to_owned);
        (self.title, self.road, self.succeeds) = (text("title"), text("road"), text("succeeds"));
    }
}
