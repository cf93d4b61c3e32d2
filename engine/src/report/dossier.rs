use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::{
    data::Grid,
    expr::{Evaluator, NodeId},
    gate::{Clause, Gate},
    ladder::{Decision, Evidence, Verdict},
    record::{Concluded, Log},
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
