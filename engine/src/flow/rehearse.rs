use std::{fs, path::PathBuf};

use crate::{
    error::Result,
    gate::Gate,
    record::{Event, Lock, Place, Record, Writer, write_new},
    rehearsal::{self, Pilot},
    sandbox::Isa,
    seal,
    spec::Document,
};

/// A draft, or a frozen gate that has not been edited.
pub fn open_to_rehearse(place: &Place) -> Result<Gate> {
    if let Some(frozen) = Record::open_log(place)?.frozen()? {
        frozen.require_unedited(&place.spec())?;
    }
    Gate::compile(Document::read(&place.spec())?)
}

/// Logged before it starts, so that the verdict lists even one that was cut off.
pub fn pilot(place: &Place, gate: &Gate, isa: Isa, show_progress: bool) -> Result<Pilot> {
    let seeds = rehearsal::pilot_seeds(gate)?;
    Record::open(place)?;
    Writer::open(place)?.log(Event::Pilot {
        draft: seal::digest(&gate.document),
        seeds: seeds.clone(),
    })?;
    rehearsal::pilot(gate, seeds, isa, show_progress)
}

/// Saves a power curve where no record, pin or commit will take it in.
pub fn save_curve(place: &Place, svg: &str) -> Result<PathBuf> {
    let folder = place.root.work();
    let _lock = Lock::acquire(&place.root.join(""), &folder)?;
    let path = folder.join(format!("{}.power.svg", place.name));
    // If it cannot be removed, writing says why.
    let _ = fs::remove_file(&path);
    write_new(&path, svg.as_bytes()).map(|()| path)
}
