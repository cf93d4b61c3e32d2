use std::fmt;

use serde::Serialize;

use super::Gate;
use crate::{
    data::Origin,
    limits,
    spec::{Problem, Sandbox, SpecPath, Spot},
    words::{counted, listed},
};

/// The most that a run can cost. The ladder often stops short of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Cost {
    pub build_rollouts: u64,
    pub fit_rollouts: u64,
    pub processes: u64,
    pub tables: u64,
}

impl Gate {
    pub fn cost(&self) -> Cost {
        let seeds = self.spec.seeds();
        let mut cost = Cost {
            tables: self.spec.all_tables().count() as u64,
            ..Cost::default()
        };
        let first = self.designs(&seeds[..seeds.len().min(1)], &self.scope);
        for mut design in first.into_iter().flatten() {
            let escalated = self
                .spec
                .escalate
                .as_ref()
                .map_or(0, |to| to.goals as usize);
            for target in &mut design.targets {
                target.goal_count = target.goal_count.max(escalated);
            }
            let (one, times) = (design.cost(), seeds.len() as u64);
            let fits = one
                .fit_rollouts_per_arm
                .into_iter()
                .fold(0, u64::saturating_add);
            cost.build_rollouts = one.build_rollouts.saturating_mul(times);
            cost.fit_rollouts = fits.saturating_mul(times);
        }
        for command in 0..self.spec.commands.len() {
            let measure = self.grid.measures_of(Origin::Command(command)).next();
            cost.processes += measure.map_or(0, |id| self.grid[id].domain.size() as u64);
        }
        cost
    }

    /// The sandbox is laid out anew for each seed, with a random stream for each fit.
    pub(super) fn layout_refusal(&self, sandbox: &Sandbox, seeds: usize) -> Option<Problem> {
        /// What keeping a stream costs, beside the bytes of its formula.
        const STREAM: usize = 32;
        let written = ["sandbox", "arms"].map(|key| self.document.value[key].to_string().len());
        let escalated = self.spec.escalate.as_ref().map_or(0, |to| to.goals);
        let goals = sandbox.goals.count().max(escalated) as usize;
        let stream =
            (sandbox.fit.stream.as_ref()).map_or(0, |text| STREAM + text.to_string().len());
        let target = goals
            .saturating_mul(stream)
            .saturating_add(sandbox.repertoires.len());
        let seed = target
            .saturating_mul(sandbox.targets.len())
            .saturating_add(written[0] + written[1]);
        (seed.saturating_mul(seeds) > limits::CHECK_STEPS).then(|| {
            let limit = counted(limits::CHECK_STEPS, "step");
            Problem::new(
                Spot::Key(SpecPath::of("sandbox")),
                format!("the sandbox is past the limit of {limit} to check"),
            )
            .help("take fewer seeds or goals, or leave out `fit.stream`")
        })
    }
}

impl Cost {
    pub(super) fn refusal(&self) -> Option<Problem> {
        let rollouts = self.build_rollouts.saturating_add(self.fit_rollouts);
        (rollouts > limits::ROLLOUTS).then(|| {
            let limit = counted(limits::ROLLOUTS, "rollout");
            let message = format!("a run would be past the limit of {limit}");
            Problem::new(Spot::Key(SpecPath::of("sandbox")), message)
        })
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            (self.build_rollouts, "build rollout"),
            (self.fit_rollouts, "fit rollout"),
            (self.processes, "command run"),
            (self.tables, "table read"),
        ];
        let parts = parts.into_iter().filter(|(count, _)| *count > 0);
        f.write_str(&listed(parts.map(|(count, noun)| counted(count, noun))))
    }
}
