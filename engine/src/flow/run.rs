use std::collections::BTreeMap;

use super::{
    Decided, Lineage, Options, Sealed,
    draw::{dossier, drawings},
    measure::Measured,
    reproduce::{confirm, reproduce},
    screen::screen,
    sources::Sources,
};
use crate::{
    data::Observations,
    digest::Digest,
    error::{Error, Result},
    gate::Gate,
    ladder::{Decision, Facts},
    record::{Concluded, Event, Place, Record, RecordFile, Writer},
    report::Dossier,
    seal::Pins,
};

/// How a run came by its verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ran {
    First,
    /// It stood already, and the sandbox has given its observations again.
    Confirmed,
    /// It stood already, and follows from its observations. These pinned files have changed since.
    Recomputed(Vec<String>),
}

/// Gives `show` the gate's verdict, which is measured and written only if there is none.
pub fn run<T>(
    place: &Place,
    options: &Options,
    show: impl FnOnce(&Dossier, Ran) -> T,
) -> Result<T> {
    let mut sealed = Sealed::of(Record::open_log(place)?)?;
    if sealed.record.log.verdict().is_none() || !sealed.record.staged().is_empty() {
        let mut writer = Writer::open(place)?;
        sealed.record = writer.record.clone();
        if sealed.record.log.verdict().is_none() {
            return first_run(&sealed, &mut writer, options, show);
        }
    }
    let decided = sealed.decided()?;
    let ran = match (&sealed.gate.spec.sandbox, &options.data[..]) {
        (_, [_, ..]) => recomputed_despite_data(&sealed, options)?,
        (Some(_), _) => confirm(&sealed, &decided, options).map(|()| Ran::Confirmed)?,
        (None, _) => Ran::Recomputed(sealed.pins()?.changes(&sealed.seal.files)),
    };
    Ok(show(
        &dossier(&sealed, &sealed.record.log, decided, None)?,
        ran,
    ))
}

/// A standing verdict must not pass for a verdict on other data.
fn recomputed_despite_data(sealed: &Sealed, options: &Options) -> Result<Ran> {
    let read = sealed
        .record
        .log
        .verdict()
        .map(|(_, concluded)| &concluded.tables);
    let files = options.table_files(sealed.place(), &sealed.gate)?;
    for ((_, table), file) in sealed.gate.spec.all_tables().zip(files) {
        let (then, is_named) = (
            read.and_then(|read| read.get(&table.path)),
            file != sealed.place().root.join(&table.path),
        );
        if is_named && then.is_some() && then != Some(&Digest::of_file(&file)?) {
            let message = format!(
                "the first verdict stands, and it was not made from `{}`",
                file.display()
            );
            return Err(
                Error::failed(message).help("for other data, use `gatec replicate` or a successor")
            );
        }
    }
    Ok(Ran::Recomputed(sealed.pins()?.changes(&sealed.seal.files)))
}

fn first_run<T>(
    sealed: &Sealed,
    writer: &mut Writer,
    options: &Options,
    show: impl FnOnce(&Dossier, Ran) -> T,
) -> Result<T> {
    let place = sealed.place();
    if sealed.record.log.is_withdrawn() {
        let help = format!(
            "draft a successor with `gatec new NAME --from {}`",
            place.spec().display()
        );
        return Err(Error::failed(format!("`{}` has been withdrawn", place.name)).help(help));
    }
    let pins = sealed.pins()?;
    pins.require(&sealed.seal.files)?;
    let sources = Sources::new(
        &sealed.record,
        &sealed.gate,
        sealed.gate.spec.seeds(),
        pins.clone(),
        options,
    )?;
    writer.log(Event::Attempt(options.attempt(&sealed.record, None)))?;
    let (decided, concluded, observations) =
        logging_failure(writer, || attempt(sealed, sources, &pins, options))?;

    let (now, log) = (Writer::now(), writer.record.log.clone());
    let verdict = format!("{:#}\n", decided.verdict.to_value()).into_bytes();
    let mut dossier = dossier(sealed, &log, decided, Some((now, &concluded)))?;
    let mut files = drawings(&mut dossier);
    files.extend([
        (RecordFile::Observations, observations),
        (RecordFile::Verdict, verdict),
    ]);
    writer.commit(now, Event::Verdict(concluded.clone()), &files)?;
    Ok(show(&dossier, Ran::First))
}

pub(super) fn logging_failure<T>(
    writer: &mut Writer,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    work().inspect_err(|error| {
        // The attempt is in the log already, so a failure to add its reason loses nothing.
        let _ = writer.log(Event::Failed {
            reason: error.message.clone(),
        });
    })
}

fn attempt<'a>(
    sealed: &'a Sealed,
    mut sources: Sources,
    pins: &Pins,
    options: &Options,
) -> Result<(Decided<'a>, Concluded, Vec<u8>)> {
    let (gate, place) = (&sealed.gate, sealed.place());
    let mut facts = Facts {
        gate: place.name.clone(),
        seal: sealed.seal.digest,
        reproduced: reproduce(sealed, options)?,
        screen: Vec::new(),
    };
    let mut measured =
        Measured::climb(gate, gate.spec.seeds(), &mut sources, facts.is_reproduced())?;
    let mut unmeasured = measured.for_reports(&mut sources)?;
    let tables = sources.tables;
    match screen(gate, sources.labs) {
        Ok(table) => facts.screen = table,
        Err(error) => unmeasured.push(format!("the screen: {error}")),
    }
    require_pins_whole(sealed, pins)?;

    let mut decided = Decided::new(gate, measured.keep(), facts)?;
    decided.evaluator.shed();
    let observations = decided.evaluator.observations();
    let csv = observations.to_csv();
    Lineage::of(place, &gate.spec)?.require_fresh_data(&gate.spec, tables.values(), Some(&csv))?;
    require_same_as_left(place, &csv)?;
    let concluded = Concluded {
        unmeasured,
        ..conclude(gate, &decided.decision, observations, tables)
    };
    Ok((decided, concluded, csv))
}

pub(super) fn require_pins_whole(sealed: &Sealed, pins: &Pins) -> Result<()> {
    pins.require_untouched()?;
    sealed.pins()?.require(&sealed.seal.files)
}

pub(super) fn conclude(
    gate: &Gate,
    decision: &Decision,
    observations: &Observations,
    tables: BTreeMap<String, Digest>,
) -> Concluded {
    Concluded {
        verdict: decision.ending.verdict(gate).to_owned(),
        class: decision.ending.class(gate),
        outcomes: !gate.is_blind(observations.in_hand()),
        tables,
        unmeasured: Vec::new(),
    }
}

/// Cutting the verdict out of a log must not buy another.
fn require_same_as_left(place: &Place, csv: &[u8]) -> Result<()> {
    let path = place.path(&RecordFile::Observations);
    let is_left = [
        RecordFile::Observations,
        RecordFile::Verdict,
        RecordFile::Markdown,
    ]
    .iter()
    .any(|file| place.path(file).exists());
    if !is_left || (path.is_file() && Digest::of_file(&path)? == Digest::of_content(csv)) {
        return Ok(());
    }
    let message = format!(
        "`{}` holds a verdict on other observations, which its log has lost",
        place.record().display()
    );
    Err(Error::broken(message).help("the first verdict stands: restore the record from git"))
}
