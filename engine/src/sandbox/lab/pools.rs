//! Makes and grows the goal pools.

use super::{Lab, Result, missing};
use crate::sandbox::{SandboxError, search::GoalPool};

impl Lab {
    /// Grows a pool to `count` goals. The first goals and their results stay as they are.
    pub fn add_goals(&mut self, target: usize, count: usize) -> Result<()> {
        let design = &self.design.targets[target];
        if count <= design.goal_count {
            return Ok(());
        }
        if self.has_one_stream() {
            return Err(SandboxError::FixedGoals {
                target: design.name.clone(),
            });
        }
        self.make_pools(&[target], [])?;
        let grown = self.grow(target, self.pools[&target].clone(), count)?;
        self.pools.insert(target, grown);
        self.design.targets[target].goal_count = count;
        self.goal_tables
            .retain(|&(described, _), _| described != target);
        Ok(())
    }

    /// Also makes `repertoires`, side by side with those that the pools need.
    pub(super) fn make_pools(
        &mut self,
        targets: &[usize],
        repertoires: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        let mut wanted: Vec<_> = repertoires.into_iter().collect();
        let targets = match targets.iter().max() {
            Some(&last) if self.has_one_stream() => {
                wanted.extend(self.stream_prerequisites(self.design.repertoires.len()));
                missing(&self.pools, 0..=last)
            }
            _ => missing(&self.pools, targets.iter().copied()),
        };
        wanted.extend(
            targets
                .iter()
                .flat_map(|&target| &self.design.targets[target].held_out_from),
        );
        self.make_repertoires(wanted)?;
        for target in targets {
            let design = &self.design.targets[target];
            let stream = self.pool_stream(target);
            let empty = GoalPool::new(
                self.terrains[target],
                design.goal_kind,
                self.design.init_scale,
                stream,
            );
            self.pools
                .insert(target, self.grow(target, empty, design.goal_count)?);
        }
        Ok(())
    }

    pub(super) fn make_all_pools(&mut self) -> Result<()> {
        self.make_pools(&Vec::from_iter(0..self.design.targets.len()), [])
    }

    fn grow(&self, target: usize, mut pool: GoalPool, wanted: usize) -> Result<GoalPool> {
        let design = &self.design.targets[target];
        let held_out: Vec<_> = design
            .held_out_from
            .iter()
            .map(|i| &self.repertoires[i])
            .collect();
        pool.grow(wanted, &held_out, design.max_tries);
        let (found, tries) = (pool.goals().len(), pool.tries());
        if found < wanted {
            return Err(SandboxError::GoalsNotFound {
                target: design.name.clone(),
                found,
                wanted,
                tries,
            });
        }
        Ok(pool)
    }
}
