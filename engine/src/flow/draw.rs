//! Gathers what a verdict's pages show, and stores them.

use jiff::Timestamp;

use super::{Decided, Sealed};
use crate::{
    error::{Error, Result},
    ladder::{State, evidence, firmness},
    record::{Concluded, Event, Log, Place, Record, RecordFile, Writer},
    rehearsal,
    report::{self, Dossier, Parent, plot::Plots},
    seal,
};

/// The seeds whose worlds are drawn.
const DRAWN_SEEDS: usize = 3;

/// `concluded` is the verdict's entry, where the log does not hold it yet.
pub fn dossier<'a>(
    sealed: &'a Sealed,
    log: &'a Log,
    decided: Decided<'a>,
    concluded: Option<(Timestamp, &'a Concluded)>,
) -> Result<Dossier<'a>> {
    let Decided {
        mut evaluator,
        decision,
        verdict,
    } = decided;
    let (time, concluded) = concluded
        .or(log.verdict())
        .ok_or_else(|| Error::failed("there is no verdict"))?;
    let scored = decision
        .clauses(&sealed.gate)
        .filter(|(_, state)| *state != State::NotScored);
    let evidence =
        scored.map(|(clause, _)| Ok((clause.node, evidence(&mut evaluator, clause.node)?)));
    Ok(Dossier {
        gate: &sealed.gate,
        seal: &sealed.seal,
        log,
        time,
        concluded,
        evidence: evidence.collect::<Result<_>>()?,
        parent: parent(sealed)?,
        evaluator,
        decision,
        verdict,
        firmness: None,
        odds: Ok(Vec::new()),
        designs: Vec::new(),
    })
}

fn parent(sealed: &Sealed) -> Result<Option<Parent>> {
    let Some(name) = &sealed.gate.spec.succeeds else {
        return Ok(None);
    };
    let record = Record::open(&sealed.place().root.gate(name)?)?;
    let frozen = record.frozen()?.ok_or_else(|| super::lineage::gone(name))?;
    Ok(Some(Parent {
        name: name.clone(),
        changes: seal::changes(&frozen.document, &sealed.gate.document),
        log: record.log,
    }))
}

/// It cannot fail, since nothing that is only shown may block a verdict.
pub(super) fn drawings(dossier: &mut Dossier) -> Vec<(RecordFile, Vec<u8>)> {
    let (gate, seeds) = (dossier.gate, dossier.gate.spec.seeds());
    dossier.firmness = (dossier.verdict.facts().is_reproduced())
        .then(|| firmness(gate, &dossier.evaluator, &dossier.decision));
    dossier.odds = rehearsal::odds(gate);
    dossier.designs =
        (gate.designs(&seeds[..seeds.len().min(DRAWN_SEEDS)], &gate.scope)).unwrap_or_default();
    let plots = Plots::of(dossier);
    let page = (
        RecordFile::Markdown,
        report::markdown(dossier, &plots).into_bytes(),
    );
    let plots = plots
        .into_all()
        .map(|plot| (plot.file, plot.svg.into_bytes()));
    [page].into_iter().chain(plots).collect()
}

/// Draws the Markdown and the plots again, from a record that verifies.
pub fn redraw(place: &Place) -> Result<Vec<RecordFile>> {
    let mut sealed = Sealed::open(place)?;
    redraw_with(&mut sealed, &mut Writer::open(place)?)
}

pub(super) fn redraw_with(sealed: &mut Sealed, writer: &mut Writer) -> Result<Vec<RecordFile>> {
    sealed.record = writer.record.clone();
    let files = drawings(&mut dossier(
        sealed,
        &sealed.record.log,
        sealed.decided()?,
        None,
    )?);
    writer.commit(Writer::now(), Event::Report, &files)?;
    Ok(files.into_iter().map(|(file, _)| file).collect())
}
