use std::{
    io::{ErrorKind, Read},
    path::Path,
};

use super::{Log, Place, RecordFile};
use crate::{
    digest::Digest,
    error::{Cause, Error, IoContext, Result},
    plain,
    seal::{self, Seal},
    spec::Document,
};

/// A gate's log, and the files that it vouches for. Reading writes nothing.
#[derive(Clone, Debug)]
pub struct Record {
    pub place: Place,
    pub log: Log,
}

/// A seal that its log vouches for, with the spec as it was frozen.
#[derive(Clone, Debug)]
pub struct Frozen {
    pub seal: Seal,
    pub document: Document,
}

/// `None` if it is not there.
fn read_plain(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    match plain::open(path).and_then(|mut file| file.read_to_end(&mut bytes)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        read => read.map(|_| Some(bytes)).could_not("read", path),
    }
}

impl Record {
    /// Fails if the log is broken, or if it does not account for a seal or a verdict that is there.
    pub fn open(place: &Place) -> Result<Self> {
        // Looked for first: a writer at work puts each file in place only after its entry.
        let present = [
            RecordFile::Seal,
            RecordFile::Verdict,
            RecordFile::Observations,
            RecordFile::Markdown,
        ];
        let mut present = present
            .into_iter()
            .filter(|file| place.path(file).exists())
            .collect::<Vec<_>>();
        let record = Self::open_log(place)?;
        let logged = record.log.files();
        present.retain(|file| !logged.contains_key(file));
        match present.first() {
            None => Ok(record),
            Some(file) => Err(record.unaccounted(file)),
        }
    }

    /// Checks the log alone.
    pub fn open_log(place: &Place) -> Result<Self> {
        let path = place.log();
        let log = Log::parse(
            &path.display().to_string(),
            &read_plain(&path)?.unwrap_or_default(),
        )?;
        match log.freeze() {
            Some((gate, ..)) if gate != place.name => Err(Error::broken(format!(
                "`{}` is the log of `{gate}`",
                path.display()
            ))),
            _ => Ok(Self {
                place: place.clone(),
                log,
            }),
        }
    }

    fn unaccounted(&self, file: &RecordFile) -> Error {
        let (path, log) = (self.place.path(file), self.place.log());
        let state = if log.exists() {
            "has no entry for it"
        } else {
            "is missing"
        };
        Error::broken(format!(
            "`{}` is there, but `{}` {state}",
            path.display(),
            log.display()
        ))
        .help("restore the log from git")
    }

    /// The bytes that the log has committed. A crash may have left them staged.
    pub fn read(&self, file: &RecordFile) -> Result<Vec<u8>> {
        let (path, logged) = (self.place.path(file), self.log.files().get(file).copied());
        // Read first, since a writer at work may move it into place at any moment.
        let staged = read_plain(&self.place.staged(file)).unwrap_or_default();
        let standing = read_plain(&path)?.map(|bytes| (Digest::of_content(&bytes), bytes));
        // A staged copy must not excuse an edit of the file that people read.
        let is_earlier = |digest| {
            self.log
                .entries
                .iter()
                .any(|entry| entry.files.get(file) == Some(digest))
        };
        let may_wait = standing
            .as_ref()
            .is_none_or(|(digest, _)| is_earlier(digest));
        match (standing, staged) {
            (Some((digest, bytes)), _) if Some(digest) == logged => return Ok(bytes),
            (_, Some(bytes)) if may_wait && Some(Digest::of_content(&bytes)) == logged => {
                return Ok(bytes);
            }
            _ => {}
        }
        if file.is_drawing() {
            let newer = Self::open_log(&self.place)?;
            if newer.log.entries.len() > self.log.entries.len() {
                // It has been drawn again since this log was read.
                return newer.read(file);
            }
        }
        let state = if path.exists() {
            "is not the file that its log committed"
        } else {
            "is gone"
        };
        Err(Error::broken(format!("`{}` {state}", path.display())).help("restore it from git"))
    }

    /// The files that the log has committed, but that a crash has kept from their places.
    pub fn staged(&self) -> Vec<RecordFile> {
        let files = self.log.files().iter();
        let waiting = files.filter(|(file, digest)| {
            Digest::of_file(&self.place.staged(file)).is_ok_and(|staged| staged == **digest)
        });
        waiting.map(|(file, _)| file.clone()).collect()
    }

    /// Whether a run that was cut off has left a verdict where it can be read.
    pub fn has_uncommitted_verdict(&self) -> bool {
        let files = [
            RecordFile::Observations,
            RecordFile::Verdict,
            RecordFile::Markdown,
        ];
        self.log.verdict().is_none() && files.iter().any(|file| self.place.staged(file).exists())
    }

    /// `None` for a draft.
    pub fn frozen(&self) -> Result<Option<Frozen>> {
        let Some((_, digest, _)) = self.log.freeze() else {
            return Ok(None);
        };
        let file = self.place.path(&RecordFile::Seal).display().to_string();
        let seal = Seal::parse(&file, &self.read(&RecordFile::Seal)?)?;
        if seal.digest != digest || seal.name != self.place.name {
            return Err(Error::broken(format!(
                "`{file}` is not the seal that its log froze"
            )));
        }
        let document = seal.document(&file)?;
        Ok(Some(Frozen { seal, document }))
    }

    /// Refuses a draft and an edited spec.
    pub fn unedited(&self) -> Result<Frozen> {
        let path = self.place.spec();
        let Some(frozen) = self.frozen()? else {
            Self::open(&self.place)?;
            Document::read(&path)?;
            return Err(Error::failed(format!("`{}` is a draft", path.display()))
                .help(format!("seal it first: `gatec freeze {}`", path.display())));
        };
        frozen.require_unedited(&path)?;
        Ok(frozen)
    }
}

impl Frozen {
    pub fn require_unedited(&self, spec: &Path) -> Result<()> {
        let written = Document::read(spec).map_err(|error| {
            let help = format!(
                "the gate is frozen, and `{}` holds its text",
                self.document.file
            );
            error.with_cause(Cause::Broken).help(help)
        })?;
        match written.text == self.document.text || seal::digest(&written) == self.seal.digest {
            true => Ok(()),
            false => Err(seal::refusal(&self.document, &written)),
        }
    }
}
