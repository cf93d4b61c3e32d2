//! What a rehearsal costs, in steps of about one operation on one cell. It comes from the spec and
//! not from a clock, so that every machine makes the same number of runs.

use super::Stage;
use crate::{
    error::{Error, Result},
    expr::{Cellwise, NodeId, Op, Program, Reducer},
    gate::{Gate, Scenario},
    limits,
    spec::DistributionKind as Family,
    words::counted,
};

const NODE: f64 = 60.0;
/// A p-value, or one end of an interval.
const DISTRIBUTION: f64 = 2_500.0;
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
    let clauses = gate.rule.clauses().chain(&gate.rule.escalate);
    let rule = Costs::new(&gate.program, scenario).under(clauses.map(|clause| clause.node));
    let recipes = scenario
        .recipes
        .iter()
        .filter(|recipe| recipe.has_data(&scenario.program));
    let parameters = Costs::new(&scenario.program, scenario).under(recipes.flat_map(|r| r.nodes()));
    let indexing = if gate.rule.escalate.is_some() {
        INDEXING
    } else {
        1.0
    };
    (5.0 * NODE + draws.sum::<f64>() + parameters + rule * indexing) as u64
}

/// Each node's own steps.
struct Costs<'a>(&'a Program, Vec<f64>);

impl<'a> Costs<'a> {
    fn new(program: &'a Program, scenario: &Scenario) -> Self {
        let size = |node: NodeId| scenario.size_of(&program[node].domain) as f64;
        let mut costs = Self(program, Vec::new());
        for id in program.ids() {
            let own = match &program[id].op {
                Op::Measure(_) => 0.0,
                Op::Apply(function, _) => size(id) * per_cell(*function),
                Op::Reduce(reduction) => {
                    let samples = reduction.samples.iter();
                    let cells = samples.map(|s| size(s.value).max(s.filter.map_or(0.0, size)));
                    size(id) * per_group(reduction.reducer, cells.sum::<f64>() / size(id))
                }
                Op::Bootstrap(bootstrap) => {
                    let drawn = bootstrap.drawn.iter().map(|&node| 3.0 * size(node));
                    let each = costs.under([bootstrap.statistic]) + drawn.sum::<f64>();
                    f64::from(bootstrap.resampling.draws) * each
                }
                Op::Adjust { .. } | Op::Labels { .. } | Op::IsLabel(..) => 20.0 * size(id),
                _ => size(id),
            };
            costs.1.push(NODE + own);
        }
        costs
    }

    fn under(&self, roots: impl IntoIterator<Item = NodeId>) -> f64 {
        let nodes = self.0.under(roots).into_iter();
        // Whole numbers add up alike in any order.
        nodes.map(|node| self.1[node.index()].ceil()).sum()
    }
}

fn per_cell(function: Cellwise) -> f64 {
    use Cellwise as F;
    match function {
        F::Power | F::Ln | F::Exp => 20.0,
        F::PropZP(_) | F::Wilson(_) | F::NormCdf | F::NormPpf | F::TCdf | F::BetaCdf => 500.0,
        F::BinomP(_) | F::McnemarP(_) | F::Newcombe(_) => DISTRIBUTION,
        F::FisherP(_) | F::TPpf | F::BetaPpf => 2.0 * DISTRIBUTION,
        _ => 2.0,
    }
}

fn per_group(reducer: Reducer, n: f64) -> f64 {
    use Reducer as R;
    match reducer {
        R::All | R::Any | R::Count | R::Sum | R::Mean | R::Min | R::Max => 10.0 + 2.0 * n,
        R::Median | R::Quantile | R::Sd | R::Se => 30.0 + 8.0 * n,
        R::Iqm | R::ProbImprovement => 50.0 * n,
        R::WilcoxonP(_) | R::MannWhitneyP(_) => DISTRIBUTION + 50.0 * n + (n * n * n).min(1e5),
        R::SignFlipP(_, resampling) | R::PermutationP(_, resampling) => {
            let draws = f64::from(resampling.draws);
            (5.0 * libm::exp2(n)).min((3.0 * draws * n).max(5.0 * 65_536.0))
        }
        _ => DISTRIBUTION + 8.0 * n,
    }
}
