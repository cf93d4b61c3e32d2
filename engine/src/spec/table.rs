use schemars::JsonSchema;
use serde::Deserialize;

use super::{Measures, Missing};

/// A file of results.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// A .csv, .tsv, .jsonl or .json file, relative to the root.
    pub path: String,
    /// The axes that its measures have. Default: every axis.
    pub each: Option<Vec<String>>,
    /// Its measures: a list of names, or a table of names and kinds.
    pub measures: Measures,
    /// The measures that say nothing of the outcome.
    #[serde(default)]
    pub blind: Vec<String>,
    /// What to do with missing and empty cells. Default: a missing cell is an error, and an empty one is undefined.
    pub missing: Option<Missing>,
}
