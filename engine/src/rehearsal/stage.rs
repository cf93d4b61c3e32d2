use rayon::prelude::*;

use super::{
    Outcome, defaults,
    outcome::Tally,
    source::{MadeUp, Props},
    work,
};
use crate::{
    data::Need,
    error::Result,
    expr::Evaluator,
    gate::{Clause, Gate, Join, Scenario},
    ladder::climb,
    spec::Class,
    words::{listed, quoted},
};

/// A gate and a scenario, with the gaps between them filled.
pub struct Stage {
    /// Without the clauses that the scenario cannot test.
    gate: Gate,
    /// With a recipe for each measure that the ladder needs, and no other.
    scenario: Scenario,
    assumptions: Vec<String>,
}

impl Stage {
    pub fn new(gate: &Gate, scenario: &Scenario) -> Self {
        let mut stage = Self {
            gate: gate.clone(),
            scenario: scenario.clone(),
            assumptions: Vec::new(),
        };
        let waived = stage.waive_clauses();
        stage.fill_recipes();
        stage.assumptions.extend(waived);
        stage
    }

    /// What the rehearsal assumes beyond the scenario, each as a sentence with no full stop.
    pub fn assumptions(&self) -> &[String] {
        &self.assumptions
    }

    /// About how many operations on a cell one run takes.
    pub fn steps(&self) -> u64 {
        work::steps(&self.gate, &self.scenario)
    }

    pub fn rehearse(&self, runs: u32) -> Result<Outcome> {
        let tally = self.tally(runs, true)?;
        Ok(tally.outcome(&self.gate, &self.scenario, &self.assumptions))
    }

    /// Naming what blocks GO takes more clauses than the verdict does.
    pub(super) fn tally(&self, runs: u32, finds_blockers: bool) -> Result<Tally> {
        let (gate, props) = (&self.gate, Props::new(&self.gate, &self.scenario)?);
        let fresh = || Evaluator::new(&gate.program, props.empty.clone());
        // Each batch pays once for the evaluator's index work.
        let batches = (4 * rayon::current_num_threads()).min(runs as usize);
        let batch = |first: usize| {
            let (mut source, mut evaluator) = (MadeUp::new(&props), fresh());
            let mut tally = Tally::default();
            for run in (first as u32..runs).step_by(batches) {
                source.run = run;
                *evaluator.observations_mut() = props.empty.clone();
                let decision = climb(gate, &mut evaluator, &mut source, true)?;
                tally.count(gate, &decision);
                if finds_blockers {
                    tally.blame(gate, &decision, &mut evaluator, &mut source)?;
                }
                // It would otherwise remember every pattern of escalated cells.
                if decision.escalated.is_some_and(|cells| !cells.is_empty()) {
                    evaluator = fresh();
                }
            }
            Ok(tally)
        };
        let tallies = (0..batches).into_par_iter().map(batch);
        tallies.try_reduce(Tally::default, |a, b| Ok(a.merged(b)))
    }

    /// Defaults would decide these clauses by accident, and so hide how often the rest gives GO.
    fn waive_clauses(&mut self) -> Vec<String> {
        let (scenario, rule) = (&self.scenario, &mut self.gate.rule);
        let is_left_out = |need: &Need| scenario.recipe(need.measure).is_none();
        let names = |clauses: Vec<Clause>| {
            let mut names: Vec<_> = clauses.iter().map(|clause| quoted(&clause.name)).collect();
            names.sort();
            listed(names)
        };
        let mut assumed = Vec::new();
        if !self.gate.spec.contract.reproduce.is_empty() {
            assumed.push("the gates in `contract.reproduce` give their records".to_owned());
        }
        let asserts = rule
            .asserts
            .extract_if(.., |clause| clause.needs.iter().any(is_left_out));
        let asserts = names(asserts.collect());
        assumed.extend((!asserts.is_empty()).then(|| format!("the contract passes {asserts}")));
        let is_untested = |clause: &Clause| {
            let is_unknown = |need: &Need| is_left_out(need) && scenario.grid[need.measure].blind;
            !clause.needs.is_empty() && clause.needs.iter().all(is_unknown)
        };
        let mut waived = Vec::new();
        for rung in (rule.rungs.iter_mut()).filter(|rung| rung.class == Class::NotTestable) {
            if rung.join == Join::All && rung.clauses.iter().all(is_untested) {
                rung.join = Join::Any;
            }
            if rung.join == Join::Any {
                waived.extend(rung.clauses.extract_if(.., |clause| is_untested(clause)));
            }
        }
        let waived = names(waived);
        assumed.extend((!waived.is_empty()).then(|| format!("no run is stopped by {waived}")));
        assumed
    }

    fn fill_recipes(&mut self) {
        let (gate, scenario) = (&self.gate, &mut self.scenario);
        let (mut needed, uses) = (gate.ruling_measures(), defaults::uses(&gate.program));
        let mut left_out = Vec::from_iter(needed.iter().copied());
        left_out.retain(|&id| scenario.recipe(id).is_none());
        left_out.sort_by_key(|&id| &gate.grid[id].name);
        let mut defaults = Vec::new();
        for id in left_out {
            let (recipe, words) = defaults::recipe(gate, scenario, id, uses.get(&id).copied());
            self.assumptions
                .push(format!("`{}` {words}", gate.grid[id].name));
            defaults.push(recipe);
        }
        scenario.recipes.extend(defaults);
        for recipe in scenario.recipes.iter().rev() {
            if needed.contains(&recipe.measure) {
                needed.extend(recipe.reads(&scenario.program));
            }
        }
        scenario
            .recipes
            .retain(|recipe| needed.contains(&recipe.measure));
    }
}
