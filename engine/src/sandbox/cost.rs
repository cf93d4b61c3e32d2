//! What a design would cost, known before anything is measured.

use super::{Design, FitParams, Recipe};

/// In rollouts, as progress reports them. Searches for goals and fillers are left out: their length
/// is not known beforehand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    pub build_rollouts: u64,
    pub fit_rollouts_per_arm: Vec<u64>,
}

impl Design {
    pub fn cost(&self) -> Cost {
        let budgets = self.repertoires.iter().map(|part| match &part.recipe {
            Recipe::Build { params, .. } => params.budget,
            _ => 0,
        });
        let fitted = self.targets.iter().filter(|target| target.fit);
        let goals = fitted.fold(0, |sum: u64, t| sum.saturating_add(t.goal_count as u64));
        let per_goal = self.arms.iter().map(|arm| arm.fit.rollouts());
        Cost {
            build_rollouts: budgets.fold(0, u64::saturating_add),
            fit_rollouts_per_arm: per_goal.map(|n| n.saturating_mul(goals)).collect(),
        }
    }
}

impl FitParams {
    /// Of one fit, with the last one that scores it.
    pub fn rollouts(&self) -> u64 {
        let vectors = self.iterations.saturating_mul(self.pairs as u64);
        vectors.saturating_mul(2).saturating_add(1)
    }
}
