//! An expression as written, before names have meanings.

use std::ops::Range;

use super::Cellwise;
use crate::spec::{Problem, SpecPath, Spot};

#[derive(Clone, Debug)]
pub struct Syntax {
    pub span: Range<usize>,
    pub form: Form,
    pub(super) depth: usize,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// As written, since a number may be a label.
    Number(String),
    Boolean(bool),
    Text(String),
    Name(String),
    List(Vec<Syntax>),
    Operator(Cellwise, Vec<Syntax>),
    Select(Box<Syntax>, Vec<Selector>),
    Call(Box<Call>),
}

#[derive(Clone, Debug)]
pub struct Word {
    pub span: Range<usize>,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Selector {
    pub axis: Option<Word>,
    pub labels: Syntax,
}

/// `name(argument where filter, ... over axis, ..., option = value, ...)`.
#[derive(Clone, Debug)]
pub struct Call {
    pub name: Word,
    pub arguments: Vec<Argument>,
    pub over: Vec<Word>,
    pub options: Vec<(Word, Syntax)>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub value: Syntax,
    pub filter: Option<Syntax>,
}

impl Form {
    /// The expressions directly inside this one. Labels and options are not among them.
    pub fn parts(&self) -> Vec<&Syntax> {
        match self {
            Self::Number(_) | Self::Boolean(_) | Self::Text(_) | Self::Name(_) => Vec::new(),
            Self::List(parts) | Self::Operator(_, parts) => parts.iter().collect(),
            Self::Select(of, _) => vec![of],
            Self::Call(call) => call
                .arguments
                .iter()
                .flat_map(|a| [Some(&a.value), a.filter.as_ref()])
                .flatten()
                .collect(),
        }
    }
}

/// A problem inside one expression.
#[derive(Clone, Debug)]
pub struct Fault {
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: None,
        }
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// The problem, given where the expression stands.
    pub fn within(self, path: &SpecPath) -> Problem {
        Problem {
            help: self.help,
            ..Problem::new(Spot::Within(path.clone(), self.span), self.message)
        }
    }
}
