use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{job::Job, output::Row};
use crate::{
    digest::Digest,
    error::{Error, IoContext, Result},
    plain,
    source::intake::Reading,
};

const FILE: &str = "cells.jsonl";

/// The runs that have finished, one to a line in a file that only grows.
pub struct Saved {
    path: PathBuf,
    file: File,
    /// The length of the file's whole lines.
    whole: u64,
    pub seal: Option<Digest>,
    runs: HashMap<Digest, Run>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    pub seal: Option<Digest>,
    pub key: Digest,
    pub command: String,
    pub rows: Vec<Row>,
    /// Why the run was dropped, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

impl Run {
    pub fn lacks_a_value(&self) -> bool {
        self.rows
            .iter()
            .any(|row| row.readings.contains(&Reading::Empty))
    }
}

/// Whether any command has been started from this folder.
pub fn has_started(work: &Path) -> bool {
    work.join(FILE).exists()
}

/// The command of each cell that a retry would not run again.
pub fn saved_cells(work: &Path, seal: Option<Digest>) -> Vec<String> {
    let lines = plain::open(&work.join(FILE)).map(|file| BufReader::new(file).lines());
    let lines = lines.into_iter().flatten().map_while(|line| line.ok());
    let runs = lines.filter_map(|line| serde_json::from_str::<Run>(&line).ok());
    runs.filter(|run| run.seal == seal)
        .map(|run| run.command)
        .collect()
}

impl Saved {
    pub fn open(work: &Path, seal: Option<Digest>) -> Result<Self> {
        fs::create_dir_all(work).could_not("create", work)?;
        let path = work.join(FILE);
        let mut options = File::options();
        let opened = options
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        let file = opened.could_not("open", &path)?;
        let (mut runs, mut whole) = (HashMap::default(), 0);
        let (mut reader, mut line) = (BufReader::new(&file), Vec::new());
        for number in 1.. {
            line.clear();
            reader
                .read_until(b'\n', &mut line)
                .could_not("read", &path)?;
            if !line.ends_with(b"\n") {
                break;
            }
            let run: Run = serde_json::from_slice(&line).map_err(|_| {
                Error::failed(format!("line {number} of `{}` is damaged", path.display()))
                    .help("restore that line, or remove it to run its cell again")
            })?;
            if run.seal == seal {
                runs.entry(run.key).or_insert(run);
            }
            whole += line.len() as u64;
        }
        // Where a folder can be synced, that is what makes a new file's name last.
        let _ = File::open(work).and_then(|folder| folder.sync_all());
        Ok(Self {
            path,
            file,
            whole,
            seal,
            runs,
        })
    }

    pub fn get(&self, job: &Job) -> Option<&Run> {
        self.runs.get(&job.key)
    }

    /// Returns once the run is on the disk.
    pub fn add(&mut self, run: Run) -> Result<()> {
        let mut line = serde_json::to_vec(&run).could_not("write", &self.path)?;
        line.push(b'\n');
        let mut write = || {
            // A crash or a full disk may have torn the last line, whose cell then counts as in flight.
            self.file.set_len(self.whole)?;
            self.file.seek(SeekFrom::Start(self.whole))?;
            self.file.write_all(&line)?;
            self.file.sync_data()
        };
        write().could_not("write", &self.path)?;
        self.whole += line.len() as u64;
        self.runs.insert(run.key, run);
        Ok(())
    }
}
