use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::{
    data::Grid,
    error::Result,
    expr::{Evaluator, NodeId},
    gate::{Clause, Gate},
    ladder::{Decision, Evidence, Firmness, Verdict},
    record::{Concluded, Log},
    rehearsal::Odds,
    sandbox::Design,
    seal::{Change, Seal},
};

/// Everything that a verdict's pages show.
pub struct Dossier<'a> {
    pub gate: &'a Gate,
    pub seal: &'a Seal,
    pub log: &'a Log,
    /// When the verdict was reached.
    pub time: Timestamp,
    pub concluded: &'a Concluded,
    pub verdict: Verdict,
    pub decision: Decision,
    /// Holds the observations.
    pub evaluator: Evaluator<'a>,
    /// For the node of each scored clause.
    pub evidence: BTreeMap<NodeId, Vec<Evidence>>,
    pub parent: Option<Parent>,
    /// This and the rest are worked out only for drawing. A failed reproduction has no firmness.
    pub firmness: Option<Firmness>,
    pub odds: Result<Vec<Odds>>,
    /// Of the sandbox's first seeds.
    pub designs: Vec<Design>,
}

pub struct Parent {
    pub name: String,
    pub log: Log,
    /// From the parent's spec to this one.
    pub changes: Vec<Change>,
}

impl Dossier<'_> {
    /// With the labels and texts that the data brought.
    pub fn grid(&self) -> &Grid {
        self.evaluator.observations().grid()
    }

    pub fn evidence_of(&self, clause: &Clause) -> &[Evidence] {
        self.evidence.get(&clause.node).map_or(&[], Vec::as_slice)
    }

    pub fn print(&self, node: NodeId) -> String {
        self.gate.program.print(node, self.grid())
    }
}
