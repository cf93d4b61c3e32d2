use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Scalar;

/// One of the things compared.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Arm {
    /// What the arm is for. The ladder may not read a `diagnostic` arm.
    pub role: Option<Role>,
    /// What the arm isolates, for the reader.
    pub about: Option<String>,
    /// Sandbox: where the fit's first weights come from.
    pub start: Option<StartKind>,
    /// Sandbox: the repertoire to pick from.
    pub from: Option<String>,
    /// Sandbox: the retrieval key, as descriptors such as "bc" or "z(rel)" joined in order. Default: ["bc"].
    #[schemars(length(min = 1))]
    pub key: Option<Vec<String>>,
    /// Sandbox: this arm's fit iterations. Default: `sandbox.fit.iterations`.
    pub iterations: Option<u32>,
    /// Sandbox: above 0, gives the arm a fit stream of its own in place of the goal's shared one. Default: 0.
    pub replicate: Option<u64>,
    #[serde(flatten)]
    pub parameters: IndexMap<String, Scalar>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Treatment,
    Baseline,
    Control,
    Diagnostic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StartKind {
    Zero,
    Nearest,
    Random,
    Trial,
    PoolRandom,
    Compose,
}
