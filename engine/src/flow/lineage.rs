//! What a gate's ancestors allow it.

use std::{cell::LazyCell, collections::BTreeSet};

use super::Sealed;
use crate::{
    digest::Digest,
    error::{Error, Result},
    record::{Place, Record, RecordFile},
    spec::{Problem, Spec, SpecPath},
    words::{counted, listed, quoted},
};

/// A gate's ancestors, nearest first.
pub struct Lineage(Vec<Sealed>);

pub(super) fn gone(name: &str) -> Error {
    Error::broken(format!("its ancestor `{name}` has no seal here"))
        .help("restore that gate and its record from git")
}

const REANALYSIS: &str = "or say `reanalysis = true`, which the verdict's headline will show";

impl Lineage {
    pub fn of(place: &Place, spec: &Spec) -> Result<Self> {
        let (mut line, mut next) = (Vec::<Sealed>::new(), spec.succeeds.clone());
        while let Some(name) = next {
            if name == place.name || line.iter().any(|known| known.place().name == name) {
                return Err(Error::failed(format!("`{name}` would be its own ancestor")));
            }
            let record = Record::open(&place.root.gate(&name)?)?;
            record.log.freeze().ok_or_else(|| gone(&name))?;
            let ancestor = Sealed::of(record)?;
            next = ancestor.gate.spec.succeeds.clone();
            line.push(ancestor);
        }
        Ok(Self(line))
    }

    /// The seeds on which an ancestor has measured outcomes.
    pub fn measured_seeds(&self) -> BTreeSet<u64> {
        let seeds = self.0.iter().flat_map(|ancestor| {
            let log = &ancestor.record.log;
            let blocks = log.blocks().filter(|block| block.concluded.outcomes);
            let registered = ancestor
                .gate
                .spec
                .seeds()
                .iter()
                .filter(|_| log.has_outcomes());
            registered.chain(blocks.flat_map(|block| &block.seeds))
        });
        seeds.copied().collect()
    }

    /// Why the gate cannot be frozen as a successor.
    pub fn objections(&self, place: &Place, spec: &Spec) -> Result<Vec<Problem>> {
        let Some(parent) = self.0.first() else {
            return Ok(Vec::new());
        };
        let (mut problems, succeeds) = (Vec::new(), SpecPath::of("succeeds"));
        let (name, log) = (&parent.place().name, &parent.record.log);
        if log.verdict().is_none() && !log.is_withdrawn() {
            let help =
                format!("run it, or give it up with `gatec note {name} --kind withdrawn REASON`");
            problems.push(
                Problem::new(succeeds.clone(), format!("`{name}` has no verdict yet")).help(help),
            );
        }
        let spent = self.spent_caps(place)?.into_iter();
        problems.extend(spent.map(|cap| {
            Problem::new(succeeds.clone(), cap).help("this line of gates has no re-roll left")
        }));
        let measured = self.measured_seeds();
        let reused: Vec<_> = spec
            .seeds()
            .iter()
            .filter(|seed| measured.contains(seed))
            .collect();
        if !spec.reanalysis && !reused.is_empty() {
            let message = format!(
                "an ancestor has measured outcomes on seed {}",
                listed(reused)
            );
            problems.push(
                Problem::new(SpecPath::of("seeds"), message)
                    .help(format!("take fresh seeds, {REANALYSIS}")),
            );
        }
        Ok(problems)
    }

    /// A sentence for each ancestor whose successors, this gate aside, have used up its cap.
    pub fn spent_caps(&self, place: &Place) -> Result<Vec<String>> {
        let mut spent = Vec::new();
        let records = LazyCell::new(|| {
            let others = place
                .root
                .gates()
                .into_iter()
                .filter(|gate| gate.name != place.name);
            others
                .filter_map(|gate| Record::open_log(&gate).ok())
                .collect::<Vec<_>>()
        });
        for ancestor in self
            .0
            .iter()
            .filter(|ancestor| ancestor.record.log.verdict().is_some())
        {
            let Some(cap) = ancestor.stored()?.decided.rerolls(&ancestor.gate) else {
                continue;
            };
            let name = &ancestor.place().name;
            let used = rerolls_used(name, &self.0[0].place().name, &records);
            let allowed = format!(
                "the verdict of `{name}` allows {}",
                counted(cap, "successor")
            );
            match used.len() {
                count if count < cap as usize => {}
                0 => spent.push(allowed),
                _ => spent.push(format!(
                    "{allowed}, spent on {}",
                    listed(used.iter().map(quoted))
                )),
            }
        }
        Ok(spent)
    }

    /// Fails if an ancestor has measured outcomes from one of these tables, or has these very observations.
    pub fn require_fresh_data<'a>(
        &self,
        spec: &Spec,
        tables: impl Iterator<Item = &'a Digest> + Clone,
        observations: Option<&[u8]>,
    ) -> Result<()> {
        for ancestor in self.0.iter().filter(|_| !spec.reanalysis) {
            let log = &ancestor.record.log;
            let blocks = log.blocks().map(|block| &block.concluded);
            let outcomes = log
                .verdict()
                .map(|(_, first)| first)
                .into_iter()
                .chain(blocks)
                .filter(|run| run.outcomes);
            let mut read = outcomes.flat_map(|run| run.tables.values()).peekable();
            // A table saved again has another digest, but gives the same observations.
            let is_resaved = read.peek().is_some()
                && observations.map(Digest::of_content)
                    == log.files().get(&RecordFile::Observations).copied();
            if is_resaved || read.any(|old| tables.clone().any(|new| new == old)) {
                let message = format!(
                    "`{}` has already measured outcomes from this data",
                    ancestor.place().name
                );
                return Err(Error::failed(message).help(format!("use fresh data, {REANALYSIS}")));
            }
        }
        Ok(())
    }
}

/// The descendants of `ancestor` that count against its cap. One that was withdrawn before it saw
/// any outcome hands its place to its successor.
fn rerolls_used(ancestor: &str, new_parent: &str, records: &[Record]) -> Vec<String> {
    let children = |parent: &str| -> Vec<&Record> {
        let is_child = |record: &&Record| {
            record
                .log
                .freeze()
                .is_some_and(|(.., succeeds)| succeeds == Some(parent))
        };
        records.iter().filter(is_child).collect()
    };
    let (mut used, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), children(ancestor));
    while let Some(Record { place, log }) = pending
        .pop()
        .filter(|record| seen.insert(&record.place.name))
    {
        let heirs = children(&place.name);
        let is_unused = log.is_withdrawn() && log.verdict().is_none() && !log.has_outcomes();
        if !(is_unused && (place.name == new_parent || !heirs.is_empty())) {
            used.push(place.name.clone());
        }
        pending.extend(heirs);
    }
    used
}
