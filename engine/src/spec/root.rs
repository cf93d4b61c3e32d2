use std::{borrow::Cow, collections::BTreeMap};

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::{
    Arm, Command, Contract, Escalate, IntegerOrText, Licence, Rung, Sandbox, Scenario, Screen,
    SpecPath, Table,
};

/// One gate: an experiment, and the rule that turns its numbers into a verdict.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "gatec gate")]
pub struct Spec {
    /// The version of the spec language, which fixes every default and all arithmetic. Always 1.
    #[schemars(range(min = 1, max = 1))]
    pub format: u32,
    /// The question, in one line.
    #[schemars(length(min = 1))]
    pub title: String,
    /// The line of research that the gate belongs to. `gatec status` groups by it.
    pub road: Option<String>,
    /// The claim under test.
    #[schemars(length(min = 1))]
    pub hypothesis: String,
    /// The decision that reads the result.
    pub consumer: Option<String>,
    /// Moves that would turn a pass into a documented negative.
    #[serde(default)]
    pub scaffolding: Vec<String>,
    /// What a GO may not claim.
    #[serde(default)]
    pub disclosures: Vec<String>,
    /// The name of the gate that this one follows.
    pub succeeds: Option<String>,
    /// Allows a successor to reuse seeds or data whose outcomes an ancestor measured. The headline says so.
    #[serde(default)]
    pub reanalysis: bool,
    /// Earlier verdicts that this gate rests on, checked at the freeze.
    #[serde(default)]
    pub licensed_by: Vec<Licence>,
    /// The labels of the `seed` axis. Default: [0] for the sandbox, and otherwise no such axis.
    #[schemars(length(min = 1))]
    pub seeds: Option<Vec<u64>>,
    /// Named thresholds, read as `bars.NAME`.
    #[serde(default)]
    pub bars: IndexMap<String, serde_json::Number>,
    /// Named bases of random streams, read as `lcg.NAME`.
    #[serde(default)]
    pub lcg: IndexMap<String, u64>,
    /// More axes for tables and commands: each a list of labels, or "open" to take them from the data.
    #[serde(default)]
    pub axes: IndexMap<String, AxisLabels>,
    /// The labels of the `arm` axis, in order.
    #[serde(default)]
    pub arms: IndexMap<String, Arm>,
    /// The built-in evolution-strategies experiment.
    pub sandbox: Option<Sandbox>,
    /// A file of results.
    pub table: Option<Table>,
    /// Several files of results, by name.
    #[serde(default)]
    pub tables: IndexMap<String, Table>,
    /// Programs to run once per cell, by name.
    #[serde(default)]
    pub commands: IndexMap<String, Command>,
    /// Named expressions. A key such as "win(x, y)" takes parameters.
    #[serde(default)]
    pub stats: IndexMap<String, String>,
    /// Like `stats`, but the ladder may not reach them.
    #[serde(default)]
    pub diagnostics: IndexMap<String, String>,
    /// What must hold before any rung is scored.
    #[serde(default)]
    pub contract: Contract,
    /// Adds sandbox goals, once, in each cell where a condition holds.
    pub escalate: Option<Escalate>,
    /// Publishes blind statistics under other LCG bases. It changes nothing.
    pub screen: Option<Screen>,
    /// The rungs in order. The first that holds decides, and the last is `otherwise`.
    #[schemars(length(min = 1))]
    pub ladder: Vec<Rung>,
    /// Tables to publish with the verdict, each a set of named expressions.
    #[serde(default)]
    pub report: IndexMap<String, IndexMap<String, String>>,
    /// Made-up worlds for `gatec rehearse`, by name. The verdict shows its chance of GO in each.
    #[serde(default)]
    pub scenarios: BTreeMap<String, Scenario>,
}

impl Spec {
    /// Every table with its place in the spec, in the order of [`crate::data::Origin::Table`].
    pub fn all_tables(&self) -> impl Iterator<Item = (SpecPath, &Table)> {
        let single = self
            .table
            .iter()
            .map(|table| (SpecPath::of("table"), table));
        single.chain(
            self.tables
                .iter()
                .map(|(name, table)| (SpecPath::of("tables").at(name), table)),
        )
    }

    pub fn seeds(&self) -> &[u64] {
        let default: &[u64] = if self.sandbox.is_some() { &[0] } else { &[] };
        self.seeds.as_deref().unwrap_or(default)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum AxisLabels {
    Listed(Vec<IntegerOrText>),
    Open(String),
}

impl JsonSchema for AxisLabels {
    fn schema_name() -> Cow<'static, str> {
        "AxisLabels".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": ["array", "string"],
            "items": generator.subschema_for::<IntegerOrText>(),
            "minItems": 1
        })
    }
}
