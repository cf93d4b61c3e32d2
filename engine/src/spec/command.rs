use schemars::JsonSchema;
use serde::Deserialize;

use super::{Measures, Missing};

/// A program to run once per cell.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// The program and its arguments, with `{AXIS}` and `{arm.NAME}` filled in. There is no shell.
    #[schemars(length(min = 1))]
    pub run: Vec<String>,
    /// The axes to run it over. It runs once for all the labels of an open axis, and prints a line for each. Default: every axis whose labels are in the spec.
    pub each: Option<Vec<String>>,
    /// Its measures, read from stdout lines that are JSON objects: a list of names, or a table of names and kinds.
    pub measures: Measures,
    /// The measures that say nothing of the outcome.
    #[serde(default)]
    pub blind: Vec<String>,
    /// How long one cell may take, such as "90s" or "2h". Default: no limit.
    pub timeout: Option<String>,
    /// What to do with cells that fail. Default: a failed cell is an error.
    pub missing: Option<Missing>,
    /// What it means when a cell prints a measure again with another value: an `error`, or that the `last` one counts. Default: "error".
    #[serde(default)]
    pub repeated: Repeated,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Repeated {
    #[default]
    Error,
    Last,
}
