//! What a rehearsal costs, in steps of about one operation on one cell. It comes from the spec and
//! not from a clock, so that every machine makes the same number of runs.

use super::Stage;
use crate::{
    data::Domain,
    error::{Error, Result},
    expr::Costs,
    gate::{Gate, Scenario},
    limits,
    spec::DistributionKind as Family,
    words::counted,
};

const NODE: f64 = Costs::NODE;
/// Working out which cells pair with which, against doing the arithmetic.
const INDEXING: f64 = 8.0;
const ROUND_RUNS: [u32; 11] = [10_000, 5_000, 2_000, 1_000, 500, 200, 100, 50, 20, 10, 1];

/// What `gatec rehearse` spends unless it is told how many runs to make.
const UNASKED: u64 = 15_000_000_000;

/// How many runs each of the stages gets.
pub fn runs<'a>(stages: impl IntoIterator<Item = &'a Stage>, asked: Option<u32>) -> Result<u32> {
    let steps = (stages.into_iter().map(Stage::steps)).fold(0, u64::saturating_add);
    let runs = asked.unwrap_or_else(|| affordable_runs(steps, UNASKED).max(10));
    let most = limits::REHEARSAL_STEPS / steps.max(1);
    if u64::from(runs) > most {
        let limit = counted(limits::REHEARSAL_STEPS, "step");
        let error = Error::failed(format!("this rehearsal is past the limit of {limit}"));
        return Err(error.help(format!("it allows {}", counted(most, "run"))));
    }
    Ok(runs)
}

/// The most runs, of a round number up to 10,000, that fit in `budget`.
pub fn affordable_runs(steps: u64, budget: u64) -> u32 {
    // Setting the stage costs as much as a few runs.
    let fits = |runs: &u32| steps.saturating_mul(u64::from(*runs) + 20) <= budget;
    ROUND_RUNS.into_iter().find(fits).unwrap_or(0)
}

pub fn steps(gate: &Gate, scenario: &Scenario) -> u64 {
    let draws = scenario.recipes.iter().map(|recipe| {
        let each = match recipe.kind {
            Family::Binomial => 100,
            Family::LogNormal => 15,
            _ => 3 * recipe.parameters.len(),
        };
        let shared = 10 * recipe.shared.len();
        let worked_out = if recipe.has_data(&scenario.program) {
            50
        } else {
            0
        };
        let cells = scenario.size_of(&gate.grid[recipe.measure].domain);
        NODE + cells as f64 * (each + shared + worked_out) as f64
    });
    let size = |domain: &Domain| scenario.size_of(domain);
    let clauses = gate.rule.clauses().chain(&gate.rule.escalate);
    let rule = Costs::new(&gate.program, size).under(clauses.map(|clause| clause.node));
    let recipes = scenario
        .recipes
        .iter()
        .filter(|recipe| recipe.has_data(&scenario.program));
    let parameters = Costs::new(&scenario.program, size).under(recipes.flat_map(|r| r.nodes()));
    let indexing = if gate.rule.escalate.is_some() {
        INDEXING
    } else {
        1.0
    };
    (5.0 * NODE + draws.sum::<f64>() + parameters + rule * indexing) as u64
}
