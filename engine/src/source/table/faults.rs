use std::{fmt::Display, path::Path};

use crate::{
    error::{Error, Result},
    words::counted,
};

/// How many faults of one sort a message lists.
pub const SHOWN: usize = 10;

/// What is wrong with one file, so that one run reports several things.
#[derive(Debug)]
pub struct Faults<'a> {
    file: &'a Path,
    shown: Vec<String>,
    count: usize,
    help: Option<String>,
}

impl<'a> Faults<'a> {
    pub fn new(file: &'a Path) -> Self {
        Self {
            file,
            shown: Vec::new(),
            count: 0,
            help: None,
        }
    }

    /// An error that ends the reading.
    pub fn fatal(&self, what: impl Display) -> Error {
        Error::failed(format!("`{}` {what}", self.file.display()))
    }

    /// Ends the reading once there are enough to show.
    #[cold]
    pub fn add(&mut self, line: u32, what: impl Display) -> Result<()> {
        self.add_all([()].into_iter(), |()| format!("line {line}: {what}"));
        if self.count < SHOWN {
            return Ok(());
        }
        Err(self.error(format!("has {SHOWN} faults or more")))
    }

    pub fn add_all<T>(&mut self, mut all: impl Iterator<Item = T>, say: impl Fn(T) -> String) {
        let before = self.shown.len();
        self.shown.extend(all.by_ref().take(SHOWN).map(say));
        let more = all.count();
        self.count += self.shown.len() - before + more;
        if more > 0 {
            self.shown.push(format!("and {more} more like that"));
        }
    }

    /// The first advice stands.
    pub fn advise(&mut self, help: impl FnOnce() -> String) {
        self.help.get_or_insert_with(help);
    }

    pub fn finish(self) -> Result<()> {
        match self.count {
            0 => Ok(()),
            count => Err(self.error(format!("has {}", counted(count, "fault")))),
        }
    }

    fn error(&self, summary: String) -> Error {
        Error {
            help: self.help.clone(),
            ..self.fatal(summary).details(self.shown.clone())
        }
    }
}

/// A cell's labels in a sentence, also for a table that has no axes.
pub fn cell_name(labels: &str) -> String {
    match labels {
        "" => "the table's one cell".to_owned(),
        _ => labels.to_owned(),
    }
}
