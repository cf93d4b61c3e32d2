use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use super::{job::Job, output::Fault, process::Ending, tree};
use crate::{error::Error, words::printable};

const TAIL_BYTES: u64 = 4096;
const TAIL_LINES: usize = 20;

/// Why a run gave no cell.
#[derive(Debug)]
pub struct Failure {
    pub error: Error,
    /// The program itself failed, so a `missing` policy may drop the cell.
    pub is_droppable: bool,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            error,
            is_droppable: false,
        }
    }
}

impl Failure {
    pub fn to_start(job: &Job, program: &str, error: &io::Error) -> Self {
        Error::failed(format!("could not start `{program}` for {job}: {error}"))
            .help("a program is looked up on PATH, or from the root if it has a `/`; there is no shell")
            .into()
    }

    pub fn of_output(job: &Job, fault: Fault) -> Self {
        Error::failed(format!("{job} {}", fault.what))
            .help(fault.help)
            .into()
    }

    pub fn of_ending(job: &Job, ending: &Ending) -> Self {
        let (what, is_droppable) = match *ending {
            Ending::Exited(status) if tree::is_interrupt(status) => {
                (format!("was interrupted ({status})"), false)
            }
            // How shells and launchers say that they could not start a program.
            Ending::Exited(status) => (
                format!("failed ({status})"),
                !matches!(status.code(), Some(126 | 127)),
            ),
            Ending::TimedOut(timeout) => (
                format!(
                    "ran past its timeout of {}",
                    humantime::format_duration(timeout)
                ),
                true,
            ),
            Ending::TooMuchOutput => {
                let limit = "1 GiB of output, or 64 MiB in one line of stdout";
                (format!("printed past the limit of {limit}"), true)
            }
            Ending::Cancelled => ("was stopped".to_owned(), false),
        };
        Self::from(Error::failed(format!("{job} {what}"))).droppable(is_droppable)
    }

    pub fn droppable(self, is_droppable: bool) -> Self {
        Self {
            is_droppable,
            ..self
        }
    }

    /// Adds what was run and the end of its stderr.
    pub fn explained(mut self, arguments: &[&String], stderr: &Path) -> Self {
        let words = arguments.iter().map(|word| word.as_str());
        let details = &mut self.error.details;
        details.extend(shlex::try_join(words).map(|line| printable(&format!("ran: {line}"))));
        let tail = tail(stderr).unwrap_or_default();
        if !tail.is_empty() {
            details.push(format!("its stderr, kept in `{}`, ends:", stderr.display()));
            details.extend(tail);
        }
        self
    }
}

fn tail(log: &Path) -> io::Result<Vec<String>> {
    let (mut file, mut bytes) = (File::open(log)?, Vec::new());
    file.seek(SeekFrom::Start(
        file.metadata()?.len().saturating_sub(TAIL_BYTES),
    ))?;
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let last = lines[lines.len().saturating_sub(TAIL_LINES)..].iter();
    let shown = last.filter_map(|line| line.rsplit('\r').next());
    Ok(shown.map(|line| format!("  {}", printable(line))).collect())
}
