//! A live climb, and what is measured and kept once its verdict is known.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    data::{Need, Needs, Observations, Origin},
    error::{Cause, Result},
    expr::Evaluator,
    gate::Gate,
    ladder::{Decision, climb},
    source::Source,
    spec::{Class, Role},
};

pub struct Measured<'a> {
    pub evaluator: Evaluator<'a>,
    /// As the climb left it, before any clause was scored for the record alone.
    decision: Decision,
    gate: &'a Gate,
}

impl<'a> Measured<'a> {
    pub fn climb(
        gate: &'a Gate,
        seeds: &[u64],
        source: &mut dyn Source,
        is_reproduced: bool,
    ) -> Result<Self> {
        let mut evaluator = Evaluator::new(&gate.program, Observations::new(&gate.grid_on(seeds)));
        let decision = climb(gate, &mut evaluator, source, is_reproduced)?;
        Ok(Self {
            evaluator,
            decision,
            gate,
        })
    }

    fn is_blind(&self) -> bool {
        self.decision.ending.class(self.gate) == Class::NotTestable
    }

    /// Measures what only the reports need, and says why any of it failed.
    pub fn for_reports(&mut self, source: &mut dyn Source) -> Result<Vec<String>> {
        let mut steps: BTreeMap<_, Needs> = BTreeMap::new();
        for &need in self
            .wanted()
            .difference(self.evaluator.observations().in_hand())
        {
            let origin = self.gate.grid[need.measure].origin;
            let is_command = matches!(origin, Origin::Command(_));
            // Arm by arm, so that one arm's failure leaves the others their turn.
            let step = (
                self.is_diagnostic(need),
                origin,
                need.arm.filter(|_| is_command),
            );
            if !(is_command && self.is_blind()) {
                steps.entry(step).or_default().insert(need);
            }
        }
        let mut failures = BTreeSet::new();
        for needs in steps.values() {
            match source.measure(needs, self.evaluator.observations_mut()) {
                Err(error) if error.cause == Cause::Broken => return Err(error),
                measured => failures.extend(measured.err().map(|error| error.message)),
            }
        }
        Ok(failures.into_iter().collect())
    }

    fn is_diagnostic(&self, need: Need) -> bool {
        let arm = need
            .arm
            .and_then(|arm| self.gate.spec.arms.get_index(arm as usize));
        arm.is_some_and(|(_, arm)| arm.role == Some(Role::Diagnostic))
    }

    fn wanted(&self) -> Needs {
        let (gate, read) = (self.gate, self.decision.read(self.gate));
        let columns = gate.reports.iter().flat_map(|report| &report.columns);
        let licence = self
            .decision
            .ending
            .rung(gate)
            .and_then(|rung| rung.cells.as_ref());
        let wants = columns
            .map(|column| &column.needs)
            .chain(licence.map(|cells| &cells.needs));
        if self.is_blind() {
            let is_allowed = |need: &Need| gate.grid[need.measure].blind || read.contains(need);
            return wants
                .filter(|needs| needs.iter().all(is_allowed))
                .flatten()
                .copied()
                .collect();
        }
        let outcomes = read
            .iter()
            .map(|need| need.measure)
            .filter(|&id| !gate.grid[id].blind);
        let diagnostic = outcomes
            .flat_map(|id| gate.grid.needs_of(id))
            .filter(|&need| self.is_diagnostic(need));
        wants.flatten().copied().chain(diagnostic).collect()
    }

    /// After NOT-TESTABLE, lets go of every outcome that no clause on the way has read.
    pub fn keep(mut self) -> Evaluator<'a> {
        if self.is_blind() {
            let read = self.decision.read(self.gate);
            let observations = self.evaluator.observations_mut();
            *observations = observations
                .only(|need| self.gate.grid[need.measure].blind || read.contains(&need));
        }
        self.evaluator
    }
}
