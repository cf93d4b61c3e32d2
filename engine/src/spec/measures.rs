use std::borrow::Cow;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::SpecPath;
use crate::data::Kind;

/// The measures of a table or command.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Measures {
    /// Each one's kind follows from how the expressions use it.
    Named(Vec<String>),
    Typed(IndexMap<String, Kind>),
}

impl Measures {
    /// Each measure's place under `path`, its name, and its kind if the spec gives one.
    pub fn entries(&self, path: &SpecPath) -> Vec<(SpecPath, &str, Option<Kind>)> {
        match self {
            Self::Named(names) => names
                .iter()
                .enumerate()
                .map(|(at, name)| (path.at(at), name.as_str(), None))
                .collect(),
            Self::Typed(kinds) => kinds
                .iter()
                .map(|(name, kind)| (path.at(name), name.as_str(), Some(*kind)))
                .collect(),
        }
    }
}

impl JsonSchema for Measures {
    fn schema_name() -> Cow<'static, str> {
        "Measures".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": ["array", "object"],
            "items": { "type": "string" },
            "minItems": 1,
            "additionalProperties": generator.subschema_for::<Kind>(),
            "minProperties": 1
        })
    }
}

/// A sealed policy for cells that are missing, empty or failed.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Missing {
    /// Drop such cells: reductions skip them and the verdict lists them.
    pub drop: bool,
    /// The largest share of the cells that may be dropped. Past it there is no verdict.
    #[schemars(range(min = 0, max = 1))]
    pub at_most: f64,
}
