use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Contract {
    /// Files, folders or globs to pin at the freeze, less what git ignores. A change gives exit 3 and no verdict.
    #[serde(default)]
    pub files: Vec<String>,
    /// Sandbox gates that are measured again and must give their records, or the verdict is NOT-TESTABLE.
    #[serde(default)]
    pub reproduce: Vec<String>,
    /// Named clauses that must all hold, or the verdict is NOT-TESTABLE.
    #[serde(default)]
    pub assert: IndexMap<String, String>,
}

/// An earlier verdict that licenses this gate.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Licence {
    /// The earlier gate's name.
    pub gate: String,
    /// The verdict that it must have.
    pub verdict: String,
    /// The gate is not in this repository, so the verdict prints the licence as not checked.
    #[serde(default)]
    pub external: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Escalate {
    /// An expression over `seed` and `target`, true in the cells that get more goals.
    pub when: String,
    /// How many goals those cells then have.
    #[schemars(range(min = 2, max = 100_000))]
    pub goals: u32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Screen {
    /// What to vary, one value at a time.
    pub vary: Vary,
    /// Named expressions over blind measures, shown for each value.
    pub show: IndexMap<String, String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vary {
    /// Other values for bases in `[lcg]`.
    pub lcg: IndexMap<String, Vec<u64>>,
}
