//! Looks for made-up data that meet a set of goals.
//!
//! The search is a guess and needs no trust: what it finds counts only once the real evaluator has
//! scored it.

mod bench;
mod describe;
mod dice;
mod draft;
mod layouts;
mod samples;
mod steer;

use std::collections::BTreeSet;

use super::{
    budget::Budget,
    model::{Goal, Layout},
};
use crate::{
    data::Observations,
    expr::{Evaluator, NodeId},
    gate::Gate,
    ladder::{Ending, State},
};
use bench::Bench;
use dice::Dice;

/// The most that writing out one shape of data may cost.
const BENCH_STEPS: u64 = 2_500_000;
/// How often one search may hand the evaluator data that it then rejects.
const MOST_TRIALS: usize = 4;

/// Made-up data, and what the real evaluator makes of them.
pub struct Witness<'a> {
    gate: &'a Gate,
    evaluator: Evaluator<'a>,
    ending: Ending,
    clauses: Vec<Vec<State>>,
    /// Whether the ends of bootstrap intervals were set, and not drawn.
    sets_statistics: bool,
}

impl<'a> Witness<'a> {
    fn new(
        gate: &'a Gate,
        mut evaluator: Evaluator<'a>,
        ending: Ending,
        sets_statistics: bool,
    ) -> Option<Self> {
        let mut clauses = Vec::new();
        for rung in &gate.rule.rungs {
            let states = rung
                .clauses
                .iter()
                .map(|clause| evaluator.truth(clause.node).map(State::from).ok());
            clauses.push(states.collect::<Option<_>>()?);
        }
        Some(Self {
            gate,
            evaluator,
            ending,
            clauses,
            sets_statistics,
        })
    }

    pub fn observations(&self) -> &Observations {
        self.evaluator.observations()
    }

    pub fn meets(&self, goal: Goal) -> bool {
        let (state, holds) = match goal {
            Goal::Contract => return self.ending != Ending::Contract,
            Goal::Rung(at, holds) => (self.gate.rule.rungs[at].join.of(&self.clauses[at]), holds),
            Goal::Clause(rung, at, holds) => (self.clauses[rung][at], holds),
        };
        state == State::from(Some(holds))
    }
}

enum Slot<'a> {
    Planned(Layout),
    Ready(Box<Bench<'a>>),
    TooLarge,
}

pub struct Finder<'a> {
    gate: &'a Gate,
    nodes: BTreeSet<NodeId>,
    slots: Vec<Slot<'a>>,
    dice: Dice,
}

impl<'a> Finder<'a> {
    pub fn new(gate: &'a Gate) -> Self {
        let clauses = gate.rule.clauses().chain(&gate.rule.escalate);
        let nodes = gate.program.under(clauses.map(|clause| clause.node));
        Self {
            gate,
            slots: layouts::all(gate, &nodes)
                .into_iter()
                .map(Slot::Planned)
                .collect(),
            nodes,
            dice: Dice::new(),
        }
    }

    /// Gives each shape of data `steps` to search. Unless it starts `afresh`, the data keep the marks
    /// of earlier searches, and may be extreme.
    pub fn find(
        &mut self,
        goals: &[Goal],
        afresh: bool,
        steps: u64,
        budget: &mut Budget,
    ) -> Option<Witness<'a>> {
        self.dice.is_mild = afresh;
        for slot in &mut self.slots {
            let mut afresh = afresh;
            if let Slot::Planned(layout) = slot {
                let bench = budget.lend(BENCH_STEPS, |share| {
                    Bench::new(self.gate, &self.nodes, layout.clone(), share)
                });
                *slot = bench.map_or(Slot::TooLarge, |bench| Slot::Ready(Box::new(bench)));
                afresh = true;
            }
            let Slot::Ready(bench) = slot else {
                continue;
            };
            // A search needs room for a few passes over the data, however large they are.
            let mut left = steps.saturating_mul(1 + bench.terms() / 500);
            for _ in 0..MOST_TRIALS {
                let found = budget.lend(left, |share| {
                    let found = bench.search(goals, afresh, &mut self.dice, share);
                    left = share.0;
                    found
                });
                let Some(witness) = found.and_then(|()| bench.witness(budget)) else {
                    break;
                };
                if goals.iter().all(|&goal| witness.meets(goal)) {
                    return Some(witness);
                }
                afresh = true;
            }
        }
        None
    }
}
