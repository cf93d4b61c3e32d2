use std::ops::Range;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Document, SpecPath};
use crate::{
    error::Error,
    words::{counted, suggest},
};

/// The part of a spec that a problem points at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    Key(SpecPath),
    Value(SpecPath),
    /// Bytes of a string's value, such as a name inside an expression.
    Within(SpecPath, Range<usize>),
    Bytes(Range<usize>),
}

impl From<SpecPath> for Spot {
    fn from(path: SpecPath) -> Self {
        Self::Value(path)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Information,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub severity: Severity,
    pub spot: Spot,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    pub fn new(spot: impl Into<Spot>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            spot: spot.into(),
            message: message.into(),
            help: None,
        }
    }

    /// An unknown name, with its near miss among the known ones.
    pub fn unknown<S: AsRef<str>>(
        spot: impl Into<Spot>,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::new(spot, format!("unknown {what} `{name}`")).help(suggest(name, known))
    }

    pub fn not_a_name(spot: Spot, text: &str) -> Self {
        Self::new(spot, format!("`{text}` cannot be a name in an expression"))
            .help("use letters, digits and `_`, with no digit first, and no keyword such as `over`")
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    #[must_use]
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}

/// Problems with the text that they point into, in the text's order.
#[derive(Clone, Debug)]
pub struct Problems {
    pub file: String,
    pub text: String,
    pub located: Vec<(Range<usize>, Problem)>,
}

impl Problems {
    /// More would only repeat one mistake, and slowly.
    pub const MOST_SHOWN: usize = 200;
    /// Past this many, a search for more can stop.
    pub const MOST_SOUGHT: usize = 1000;

    pub fn new(document: &Document, problems: impl IntoIterator<Item = Problem>) -> Self {
        let distinct: indexmap::IndexSet<Problem> = problems.into_iter().collect();
        let mut located: Vec<_> = distinct
            .into_iter()
            .map(|problem| (document.locate(&problem.spot), problem))
            .collect();
        located.sort_by_key(|(span, problem)| (problem.severity, span.start));
        Self {
            file: document.file.clone(),
            text: document.text.clone(),
            located,
        }
    }

    pub fn to_json(&self) -> Vec<Value> {
        let shown = self.located.iter().take(Self::MOST_SHOWN).map(|(span, problem)| {
            let (line, column) = self.position(span.start);
            let Problem { severity, message, help, .. } = problem;
            json!({ "severity": severity, "file": self.file, "line": line, "column": column, "message": message, "help": help })
        });
        shown.collect()
    }

    /// The line and column of a byte, from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

impl From<Problems> for Error {
    fn from(problems: Problems) -> Self {
        let errors = problems
            .located
            .iter()
            .filter(|(_, problem)| problem.severity == Severity::Error)
            .count();
        Self::failed(format!(
            "`{}` has {}",
            problems.file,
            counted(errors, "error")
        ))
        .pointing_at(problems)
    }
}
