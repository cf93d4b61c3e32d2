use super::{Sealed, draw::redraw_with};
use crate::{
    data::Origin,
    error::{Cause, Error, Result},
    gate::Gate,
    limits,
    record::{Event, NoteKind, Place, Record, Writer},
    source::command::saved_cells,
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
            || has_saved_outcomes(&writer.record, &Gate::compile(frozen.document)?))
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

fn has_saved_outcomes(record: &Record, gate: &Gate) -> bool {
    let commands = saved_cells(&record.place.work(), record.log.seal_file())
        .into_iter()
        .filter_map(|name| gate.spec.commands.get_index_of(&name));
    commands
        .flat_map(|at| gate.grid.measures_of(Origin::Command(at)))
        .any(|id| !gate.grid[id].blind)
}
