use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{IntegerOrText, Measures, Missing};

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
    /// The column of an axis or a measure, where it has another name. A measure's may hold `{AXIS}`, as in "acc_{arm}", for a column per label.
    #[serde(default)]
    pub columns: IndexMap<String, String>,
    /// Reads only the rows that have these values in these columns, such as { status = "FINISHED" }. Default: every row.
    #[serde(default)]
    pub only: IndexMap<String, IntegerOrText>,
    /// What separates the fields of a row. Default: whichever gives the header.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark. The other mark then groups thousands. Default: the one that the numbers show.
    pub decimal: Option<Decimal>,
    /// The member of a JSON object that lists the rows. Default: its only list of objects.
    pub rows: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Delimiter {
    #[serde(rename = ",")]
    Comma,
    #[serde(rename = ";")]
    Semicolon,
    #[serde(rename = "\t")]
    Tab,
    #[serde(rename = "|")]
    Bar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Decimal {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}
