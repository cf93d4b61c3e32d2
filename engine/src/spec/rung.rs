use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One verdict and the clauses that give it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rung {
    /// GO, STOP, PARTIAL or NOT-TESTABLE, or any other name if the rung gives its `class`.
    #[schemars(length(min = 1))]
    pub verdict: String,
    /// What the verdict counts as.
    pub class: Option<Class>,
    /// Named clauses. The rung holds if any of them does.
    pub any: Option<IndexMap<String, String>>,
    /// Named clauses. The rung holds if all of them do.
    pub all: Option<IndexMap<String, String>>,
    /// Marks the last rung, which takes whatever is left.
    #[serde(default)]
    pub otherwise: bool,
    /// An expression that is true in the cells that this verdict licenses.
    pub cells: Option<String>,
    /// How many successors this verdict allows. Default: 1 for NOT-TESTABLE, otherwise no cap.
    pub rerolls: Option<u32>,
    /// What happens next if this rung decides.
    pub consequence: Option<String>,
    /// Why a flaw that `gatec check` proves may stay: a reason for each clause that can never fail or never hold, or under `rung` if the rung can never decide. The verdict prints them.
    #[serde(default)]
    pub acknowledge: IndexMap<String, String>,
}

impl Rung {
    /// The key of `acknowledge` that stands for the rung itself.
    pub const ITSELF: &str = "rung";
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Go,
    Stop,
    Partial,
    NotTestable,
}

impl Class {
    pub const ALL: [Self; 4] = [Self::Go, Self::Stop, Self::Partial, Self::NotTestable];

    /// The verdict that has this class without saying so.
    pub fn verdict(self) -> &'static str {
        match self {
            Self::Go => "GO",
            Self::Stop => "STOP",
            Self::Partial => "PARTIAL",
            Self::NotTestable => "NOT-TESTABLE",
        }
    }

    /// Whether a rung's clauses are triggers to avoid, and not bars to clear.
    pub fn is_adverse(self) -> bool {
        matches!(self, Self::Stop | Self::NotTestable)
    }
}
