use std::{fmt::Display, io, path::Path};

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::spec::Problems;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a command stopped. Each cause has its own exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// A bad spec, bad data or a failed run.
    Failed = 1,
    Usage = 2,
    /// A broken seal, a changed pinned file or a record that does not reproduce.
    Broken = 3,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub cause: Cause,
    pub message: String,
    /// Lines shown under the message, such as the tail of a program's stderr.
    pub details: Vec<String>,
    pub help: Option<String>,
    /// Places in a spec that the error points at.
    pub problems: Option<Box<Problems>>,
}

impl Error {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self {
            cause,
            message: message.into(),
            details: Vec::new(),
            help: None,
            problems: None,
        }
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(Cause::Failed, message)
    }

    pub fn broken(message: impl Into<String>) -> Self {
        Self::new(Cause::Broken, message)
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    pub fn details(self, details: impl IntoIterator<Item = String>) -> Self {
        Self {
            details: details.into_iter().collect(),
            ..self
        }
    }

    pub fn pointing_at(self, problems: Problems) -> Self {
        Self {
            problems: Some(Box::new(problems)),
            ..self
        }
    }

    pub fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let problems = self
            .problems
            .as_deref()
            .map_or_else(Vec::new, Problems::to_json);
        json!({ "message": self.message, "details": self.details, "help": self.help, "problems": problems })
            .serialize(serializer)
    }
}

/// Names the action and the file in an I/O error.
pub trait IoContext<T> {
    fn could_not(self, action: impl Display, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for std::result::Result<T, E> {
    fn could_not(self, action: impl Display, path: &Path) -> Result<T> {
        self.map_err(|error| {
            Error::failed(format!(
                "could not {action} `{}`: {}",
                path.display(),
                error.into()
            ))
        })
    }
}
