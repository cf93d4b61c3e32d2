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
    source::intake::Reading,
};

const FILE: &str = "cells.jsonl";

/// The runs that have finished, one to a line in a file that only grows.
pub struct Saved {
    path: PathBuf,
    file: File,
    runs: HashMap<Digest, Run>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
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

/// The command of each cell that a retry would not run again.
pub fn saved_cells(work: &Path) -> Vec<String> {
    let lines = File::open(work.join(FILE)).map(|file| BufReader::new(file).lines());
    let lines = lines.into_iter().flatten().map_while(|line| line.ok());
    let runs = lines.filter_map(|line| serde_json::from_str::<Run>(&line).ok());
    runs.map(|run| run.command).collect()
}

impl Saved {
    pub fn open(work: &Path) -> Result<Self> {
        fs::create_dir_all(work).could_not("create", work)?;
        let path = work.join(FILE);
        let mut options = File::options();
        let opened = options
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path);
        let mut file = opened.could_not("open", &path)?;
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
            runs.entry(run.key).or_insert(run);
            whole += line.len() as u64;
        }
        // A crash may have torn the last line, whose cell then counts as in flight.
        file.set_len(whole).could_not("write", &path)?;
        file.seek(SeekFrom::Start(whole))
            .could_not("write", &path)?;
        // Where a folder can be synced, that is what makes a new file's name last.
        let _ = File::open(work).and_then(|folder| folder.sync_all());
        Ok(Self { path, file, runs })
    }

    pub fn get(&self, job: &Job) -> Option<&Run> {
        self.runs.get(&job.key)
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.values()
    }

    /// Returns once the run is on the disk.
    pub fn add(&mut self, run: Run) -> Result<()> {
        let mut line = serde_json::to_vec(&run).could_not("write", &self.path)?;
        line.push(b'\n');
        let written = self
            .file
            .write_all(&line)
            .and_then(|()| self.file.sync_data());
        written.could_not("write", &self.path)?;
        self.runs.insert(run.key, run);
        Ok(())
    }
}
