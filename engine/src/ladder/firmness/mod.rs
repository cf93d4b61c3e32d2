//! How little would have to differ for a verdict to change. Every answer comes from a real climb that
//! scores only the clauses which the verdict scored. Work is counted in steps and never by a clock, so
//! every machine gives the same answers.

mod bars;
mod mover;
mod seeds;
mod stops;
mod trend;

use std::{borrow::Cow, collections::BTreeSet};

pub use bars::{BarFirmness, Shift};
pub use seeds::SeedFirmness;
pub use stops::Edge;

use super::{Decision, Ending, InHand, State, climb};
use crate::{
    data::{Domain, Needs},
    expr::{Costs, Evaluator, NodeId},
    gate::Gate,
    spec::Class,
};

/// The bars may spend this, and so may the seeds, with a share of what the run itself cost on top.
const STEPS: f64 = 10_000_000.0;
const SHARE_OF_RULE: f64 = 0.25;
const STEPS_PER_VALUE: f64 = 25.0;

#[derive(Clone, Debug)]
pub struct Firmness {
    /// Those that a scored clause reads, in the spec's order.
    pub bars: Vec<BarFirmness>,
    /// `None` unless the clauses read two seeds or more.
    pub seeds: Option<SeedFirmness>,
}

/// What would stand in the verdict's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instead {
    Verdict(Ending),
    /// The climb would come to a clause that was not scored.
    Unknown,
}

/// `decision` is the one that `evaluator` gave, with every reproduction in order.
pub fn firmness(gate: &Gate, evaluator: &Evaluator, decision: &Decision) -> Firmness {
    let retrial = Retrial::new(gate, evaluator, decision);
    Firmness {
        bars: bars::search(&retrial, evaluator),
        seeds: seeds::leave_each_out(&retrial, evaluator.observations()),
    }
}

/// Climbs a decided ladder again.
struct Retrial<'a> {
    gate: &'a Gate,
    /// Without the escalation, which has happened, or the rungs below a NOT-TESTABLE.
    climbed: Cow<'a, Gate>,
    verdict: &'a str,
    /// How many rungs may be scored.
    open_rungs: usize,
    read: Needs,
    /// All that is under the scored clauses.
    nodes: BTreeSet<NodeId>,
    costs: Costs<'a>,
    values: usize,
}

impl<'a> Retrial<'a> {
    fn new(gate: &'a Gate, evaluator: &Evaluator, decision: &Decision) -> Self {
        let (rungs, mut climbed) = (gate.rule.rungs.len(), Cow::Borrowed(gate));
        let open_rungs = match decision.ending.class(gate) {
            Class::NotTestable => decision.ending.rungs_reached(),
            _ => rungs,
        };
        if open_rungs < rungs || gate.rule.escalate.is_some() {
            let rule = &mut climbed.to_mut().rule;
            rule.escalate = None;
            rule.rungs.drain(open_rungs.min(rungs - 1)..rungs - 1);
        }
        let (observations, read) = (evaluator.observations(), decision.read(gate));
        let measures: BTreeSet<_> = read.iter().map(|need| need.measure).collect();
        let arrays = measures.iter().filter_map(|&id| observations.get(id));
        let sizes = arrays.map(|array| array.cells.len());
        let (axes, largest) = (&observations.grid().axes, sizes.clone().max().unwrap_or(0));
        // Open axes are sparse, so their labels may make far more cells than any measure has.
        let cells = |domain: &Domain| {
            let open = domain.axes().shared(axes.open()).iter();
            let full = open.fold(domain.size(), |cells, axis| {
                cells.saturating_mul(axes[axis].labels.len().max(1))
            });
            full.min(largest.max(domain.size()))
        };
        Self {
            gate,
            climbed,
            verdict: decision.ending.verdict(gate),
            open_rungs,
            read,
            nodes: gate.program.under(scored(gate, decision)),
            costs: Costs::new(&gate.program, cells),
            values: sizes.sum(),
        }
    }

    fn rule_steps(&self) -> f64 {
        self.costs.of(self.nodes.iter().copied())
    }

    fn budget(&self) -> f64 {
        STEPS + SHARE_OF_RULE * self.rule_steps() + STEPS_PER_VALUE * self.values as f64
    }

    /// `None` if it comes to a clause that was not scored: one that lacks its data, or lies too low.
    fn climb(&self, evaluator: &mut Evaluator) -> Option<Decision> {
        let decision = climb(&self.climbed, evaluator, &mut InHand, true).ok()?;
        (decision.ending.rungs_reached() <= self.open_rungs).then_some(decision)
    }

    /// `None` if the verdict is as it was, by whichever rung.
    fn instead(&self, decision: Option<&Decision>) -> Option<Instead> {
        let Some(Decision { ending, .. }) = decision else {
            return Some(Instead::Unknown);
        };
        (ending.verdict(self.gate) != self.verdict).then_some(Instead::Verdict(*ending))
    }
}

fn scored(gate: &Gate, decision: &Decision) -> impl Iterator<Item = NodeId> {
    let clauses = decision.clauses(gate);
    clauses.filter_map(|(clause, state)| (state != State::NotScored).then_some(clause.node))
}
