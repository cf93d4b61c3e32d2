use super::{Sealed, draw::redraw_with};
use crate::{
    data::Origin,
    error::{Cause, Error, Result},
    gate::Gate,
    limits,
    record::{Attempt, Event, NoteKind, Place, Record, Writer},
    source::command::{has_started, saved_cells},
};

/// Appends to a frozen gate's log, even if its spec has been edited. A verdict is drawn again, so
/// that no reader misses the note; if that fails the note stands, and the failure is returned.
pub fn note(place: &Place, kind: NoteKind, text: &str) -> Result<Option<Error>> {
    if text.trim().is_empty() || text.len() > limits::NOTE_BYTES {
        return Err(Error::new(
            Cause::Usage,
            "a note needs text, within the limit of 64 KiB",
        ));
    }
    let Some(frozen) = Record::open(place)?.frozen()? else {
        return Err(Error::failed(format!(
            "`{}` is not frozen, so it has no record",
            place.name
        ))
        .help("a draft can just be edited"));
    };
    let mut writer = Writer::open(place)?;
    let (log, is_withdrawal) = (&writer.record.log, kind == NoteKind::Withdrawn);
    let is_decided = log.verdict().is_some();
    if is_withdrawal
        && !is_decided
        && !log.has_outcomes()
        && (writer.record.has_uncommitted_verdict()
            || may_have_given_outcomes(&writer.record, &Gate::compile(frozen.document)?))
    {
        writer.log(Event::Glimpsed)?;
    }
    writer.log(Event::Note {
        kind,
        text: text.to_owned(),
    })?;
    let redrawn =
        is_decided.then(|| redraw_with(&mut Sealed::of(writer.record.clone())?, &mut writer));
    Ok(redrawn.and_then(Result::err))
}

/// Git does not carry the saved cells, so where an attempt left none here, any command may have run.
fn may_have_given_outcomes(record: &Record, gate: &Gate) -> bool {
    let work = record.place.work();
    let saved = saved_cells(&work, record.log.seal_file());
    let is_lost =
        |(_, attempt): (_, &Attempt)| !has_started(&work) || attempt.saved_cells > saved.len();
    let is_unknown = record.log.attempts().any(is_lost);
    let commands = gate.spec.commands.keys().enumerate();
    commands
        .filter(|(_, name)| is_unknown || saved.contains(name))
        .flat_map(|(at, _)| gate.grid.measures_of(Origin::Command(at)))
        .any(|id| !gate.grid[id].blind)
}
