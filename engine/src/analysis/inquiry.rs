//! Answers whether some data meet a set of goals: with a witness, with a proof that none do, or not at all.

use super::{
    budget::Budget,
    model::Goal,
    proof::{Prover, Range, Splitting},
    witness::{Finder, Witness},
};
use crate::{expr::NodeId, gate::Gate};

/// Proofs and searches have a budget each, so that neither can starve the other.
const PROOF_STEPS: u64 = 6_000_000;
const SEARCH_STEPS: u64 = 10_000_000;
const NARROWING_STEPS: u64 = 300_000;
/// For each round of a question, the steps of a search and of a proof.
const ROUNDS: [(u64, u64); 2] = [(10_000, 80_000), (100_000, 400_000)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// With the position of the witness.
    Possible(usize),
    Never,
    Undecided,
}

pub struct Inquiry<'a> {
    prover: Option<Prover>,
    finder: Finder<'a>,
    pub witnesses: Vec<Witness<'a>>,
    proofs: Budget,
    searches: Budget,
    /// What every question takes for granted.
    premises: Vec<Goal>,
    has_asserts: bool,
    /// The answer to whether the contract can hold. Unless it never can, it is a premise.
    pub contract: Answer,
}

impl<'a> Inquiry<'a> {
    /// It can give the ranges of the `watched` nodes.
    pub fn new(gate: &'a Gate, watched: &[NodeId]) -> Self {
        let mut proofs = Budget(PROOF_STEPS);
        let mut inquiry = Self {
            prover: Prover::new(gate, watched, &mut proofs),
            finder: Finder::new(gate),
            witnesses: Vec::new(),
            proofs,
            searches: Budget(SEARCH_STEPS),
            premises: vec![Goal::Contract],
            has_asserts: !gate.rule.asserts.is_empty(),
            contract: Answer::Undecided,
        };
        inquiry.contract = inquiry.ask(&[]);
        match inquiry.contract {
            Answer::Possible(_) => {}
            Answer::Never => inquiry.premises.clear(),
            // No witness would count.
            Answer::Undecided => inquiry.searches = Budget(0),
        }
        inquiry
    }

    /// Pays for work outside a question. `None` once nothing more can be decided.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        let proofs = self.proofs.spend(steps as u64);
        self.searches.spend(steps as u64).or(proofs)
    }

    pub fn range(&self, node: NodeId) -> Option<Range> {
        self.prover.as_ref()?.range(node)
    }

    /// Any witness will do.
    pub fn ask(&mut self, goals: &[Goal]) -> Answer {
        let goals = [&self.premises, goals].concat();
        self.spend((1 + self.witnesses.len()) * goals.len());
        let meets_all = |witness: &Witness| goals.iter().all(|&goal| witness.meets(goal));
        match self.witnesses.iter().position(meets_all) {
            Some(known) => Answer::Possible(known),
            None => self.work_on(&goals, &ROUNDS, false),
        }
    }

    /// A witness that is fit to show, since it bears no marks of other questions. It tries briefly.
    pub fn illustrate(&mut self, goals: &[Goal]) -> Option<usize> {
        let goals = [&self.premises, goals].concat();
        match self.work_on(&goals, &[(4 * ROUNDS[0].0, 0)], true) {
            Answer::Possible(witness) => Some(witness),
            Answer::Never | Answer::Undecided => None,
        }
    }

    /// Whether the proof that no data meet the goals seems to need the contract.
    pub fn needs_contract(&mut self, goals: &[Goal]) -> bool {
        self.has_asserts && !self.premises.is_empty() && !self.refutes_by_cases(goals, ROUNDS[1].1)
    }

    /// Whether a short proof shows that no data meet both the goals and the contract.
    pub fn is_excluded(&mut self, goals: &[Goal]) -> bool {
        self.refutes_by_cases(&[&self.premises, goals].concat(), ROUNDS[0].1)
    }

    fn work_on(&mut self, goals: &[Goal], rounds: &[(u64, u64)], afresh: bool) -> Answer {
        if self.refutes(goals, Splitting::None, NARROWING_STEPS) {
            return Answer::Never;
        }
        for &(search, proof) in rounds {
            if let Some(witness) = self.finder.find(goals, afresh, search, &mut self.searches) {
                self.witnesses.push(witness);
                return Answer::Possible(self.witnesses.len() - 1);
            }
            if self.refutes_by_cases(goals, proof) {
                return Answer::Never;
            }
        }
        Answer::Undecided
    }

    fn refutes_by_cases(&mut self, goals: &[Goal], steps: u64) -> bool {
        [Splitting::Broad, Splitting::Deep]
            .into_iter()
            .any(|splitting| self.refutes(goals, splitting, steps / 2))
    }

    fn refutes(&mut self, goals: &[Goal], splitting: Splitting, steps: u64) -> bool {
        let Some(prover) = &mut self.prover else {
            return false;
        };
        self.proofs
            .lend(steps, |share| prover.refutes(goals, splitting, share))
    }
}
