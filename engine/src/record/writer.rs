//! Every change to a record is one step: stage its files, log their digests, move them into place.
//! The entry commits the step. Before it a crash has changed nothing, and after it the next writer
//! finishes the moves.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use jiff::Timestamp;
use rayon::prelude::*;

use super::{Event, Lock, Place, Record, RecordFile, lock::require_no_link};
use crate::{
    digest::Digest,
    error::{IoContext, Result},
};

pub struct Writer {
    pub record: Record,
    _lock: Lock,
}

impl Writer {
    pub fn open(place: &Place) -> Result<Self> {
        require_no_link(&place.root.join(""), &place.folder)?;
        let lock = Lock::acquire(&place.root.join(""), &place.work())?;
        let writer = Self {
            record: Record::open_log(place)?,
            _lock: lock,
        };
        (writer.record.staged().iter()).try_for_each(|file| writer.move_into_place(file))?;
        Ok(writer)
    }

    /// To the second.
    pub fn now() -> Timestamp {
        Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default()
    }

    pub fn log(&mut self, event: Event) -> Result<()> {
        self.commit(Self::now(), event, &[])
    }

    pub fn commit(
        &mut self,
        time: Timestamp,
        event: Event,
        files: &[(RecordFile, Vec<u8>)],
    ) -> Result<()> {
        let (place, mut log) = (&self.record.place, self.record.log.clone());
        let digests = files.par_iter().map(|(file, bytes)| {
            let path = place.staged(file);
            let (written, digest) =
                rayon::join(|| write_synced(&path, bytes), || Digest::of_content(bytes));
            written.could_not("write", &path)?;
            Ok((file.clone(), digest))
        });
        log.append(time, event, digests.collect::<Result<_>>()?)?;
        let (staged, path) = (place.work().join("staged-log"), place.log());
        write_synced(&staged, log.text.as_bytes()).could_not("write", &staged)?;
        if !files.is_empty() {
            sync_folder(&place.work());
        }
        fs::rename(&staged, &path).could_not("write", &path)?;
        sync_folder(&place.record());

        let mut outdated = self.record.log.files().clone();
        outdated.retain(|file, _| !log.files().contains_key(file));
        self.record.log = log;
        files
            .iter()
            .try_for_each(|(file, _)| self.move_into_place(file))?;
        for file in outdated.keys() {
            // A plot that stays behind is harmless, since nothing links to it.
            let _ = fs::remove_file(self.record.place.path(file));
        }
        Ok(())
    }

    fn move_into_place(&self, file: &RecordFile) -> Result<()> {
        let (from, to) = (self.record.place.staged(file), self.record.place.path(file));
        match fs::rename(&from, &to) {
            Err(error) if error.kind() == io::ErrorKind::CrossesDevices => move_across(&from, &to),
            moved => moved,
        }
        .could_not("write", &to)
    }
}

/// For when `specs/` and `verdicts/` are on two disks, as in a container.
fn move_across(from: &Path, to: &Path) -> io::Result<()> {
    let beside = to.with_file_name(".gatec-staged");
    write_synced(&beside, &fs::read(from)?)?;
    fs::rename(&beside, to)?;
    sync_folder(&Path::new(".").join(to).with_file_name(""));
    fs::remove_file(from)
}

/// Fails if the file exists, and leaves none of it if the write fails.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(Path::new("")));
    let write = || -> io::Result<()> {
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::Builder::new().make_in(&folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        Ok(file.persist_noclobber(path).map(drop)?)
    };
    write().could_not("write", path)
}

/// Whatever stands there goes first, since it might be a link.
fn write_synced(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let _ = fs::remove_file(path);
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    file.sync_data()
}

/// Where a folder can be synced, that is what makes its names last.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
