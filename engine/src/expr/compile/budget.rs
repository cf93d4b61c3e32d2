//! How much work a gate's expressions may ask of `check`.

use super::Compiler;
use crate::{
    data::Grid,
    expr::{NodeId, Scope},
    limits,
    spec::{Problem, Problems, Spot},
    words::counted,
};

pub(super) struct Budget {
    /// The gate's names and labels, any of which an operation may have to look through.
    breadth: usize,
    operations: usize,
    steps: usize,
    is_spent: bool,
}

impl Budget {
    pub(super) fn new(grid: &Grid, scope: &Scope) -> Self {
        let labels = grid
            .axes
            .all()
            .iter()
            .map(|axis| grid.axes[axis].labels.len());
        let names = grid.measures.len() + scope.constants.len() + scope.statistics.len();
        Self {
            breadth: names + labels.sum::<usize>(),
            operations: 0,
            steps: 0,
            is_spent: false,
        }
    }
}

impl Compiler<'_> {
    pub(super) fn pay_for_operation(&mut self, spot: &Spot) -> Option<()> {
        self.budget.operations += 1;
        self.pay(self.budget.breadth, spot)
    }

    /// For finding what a whole expression reads, arm by arm.
    pub(super) fn pay_for_reach(&mut self, node: NodeId, spot: &Spot) -> Option<()> {
        /// Visiting a node costs about as much as comparing this many names.
        const VISIT: usize = 20;
        let arm = self.grid.axes.arm();
        let arms = |node: NodeId| arm.and_then(|arm| self.program[node].domain.labels(arm));
        let under = self.program.under([node]).into_iter();
        let visits: usize = under
            .map(|node| arms(node).map_or(1, |arms| arms.len()))
            .sum();
        self.pay(visits * VISIT, spot)
    }

    /// A limit is reported once, or each expression that is left would repeat it.
    fn pay(&mut self, steps: usize, spot: &Spot) -> Option<()> {
        let budget = &mut self.budget;
        budget.steps = budget.steps.saturating_add(steps);
        let limit = if budget.is_spent || self.problems.len() > Problems::MOST_SOUGHT {
            return None;
        } else if budget.operations > limits::OPERATIONS {
            counted(limits::OPERATIONS, "operation")
        } else if budget.steps > limits::CHECK_STEPS {
            format!("{} to check", counted(limits::CHECK_STEPS, "step"))
        } else {
            return Some(());
        };
        budget.is_spent = true;
        let message =
            format!("the gate is past the limit of {limit}, with its statistics written out");
        self.fail(Problem::new(spot.clone(), message))
    }
}
