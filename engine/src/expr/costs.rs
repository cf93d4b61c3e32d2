//! What a node costs to work out, in steps of about one operation on one cell.

use super::{Cellwise, NodeId, Op, Program, Reducer};
use crate::data::Domain;

/// A p-value, or one end of an interval.
const DISTRIBUTION: f64 = 2_500.0;

/// Each node's own steps.
pub struct Costs<'a>(&'a Program, Vec<f64>);

impl<'a> Costs<'a> {
    /// What any node costs, however few its cells.
    pub const NODE: f64 = 60.0;

    pub fn new(program: &'a Program, cells: impl Fn(&Domain) -> usize) -> Self {
        let size = |node: NodeId| cells(&program[node].domain) as f64;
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
            costs.1.push(Self::NODE + own);
        }
        costs
    }

    pub fn under(&self, roots: impl IntoIterator<Item = NodeId>) -> f64 {
        self.of(self.0.under(roots))
    }

    /// Of these nodes alone, with their children known.
    pub fn of(&self, nodes: impl IntoIterator<Item = NodeId>) -> f64 {
        let nodes = nodes.into_iter();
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
