//! The measures that need no fit: sizes, recounts and distances.

use foldhash::HashSet;

use super::{Cell, Gap, Lab, Result};
use crate::sandbox::{KeyBlock, retrieval::squared_distance};

impl Lab {
    pub fn elites(&mut self, repertoire: usize) -> Result<usize> {
        self.make_repertoires([repertoire])?;
        Ok(self.repertoires[&repertoire].size())
    }

    /// The elites that do not end as recorded when they are rolled again in their own world.
    pub fn replay_mismatches(&mut self, repertoire: usize) -> Result<usize> {
        self.make_repertoires([repertoire])?;
        self.make_replay(repertoire);
        let replayed = self.repertoires[&repertoire]
            .elites()
            .zip(&self.replays[&repertoire]);
        Ok(replayed
            .filter(|(elite, replay)| elite.end != replay.end)
            .count())
    }

    /// The coordinates of a descriptor that vary over a repertoire.
    pub fn active(&mut self, repertoire: usize, descriptor: usize) -> Result<usize> {
        self.make_repertoires([repertoire])?;
        self.describe_elites([(repertoire, descriptor)]);
        Ok(self.elite_tables[&(repertoire, descriptor)].1.active())
    }

    /// The pairs of cells at each distance from 1 up. Empty unless the descriptor is an adjacency.
    pub fn hop_pairs(&mut self, descriptor: usize) -> Result<Vec<usize>> {
        Ok(self.make_descriptor(descriptor).hop_pairs().to_vec())
    }

    /// The cell key of each goal.
    pub fn goal_keys(&mut self, target: usize) -> Result<Vec<u64>> {
        self.make_pools(&[target], [])?;
        Ok(self.pools[&target]
            .goals()
            .iter()
            .map(|goal| goal.end.key())
            .collect())
    }

    /// The goals that the pool really holds.
    pub fn goal_count(&mut self, target: usize) -> Result<usize> {
        Ok(self.goal_keys(target)?.len())
    }

    /// The goals whose key is in a repertoire that is held out, or that any arm picks from.
    pub fn leaks(&mut self, target: usize) -> Result<usize> {
        let mut sources = self.design.targets[target].held_out_from.clone();
        sources.extend(
            self.design
                .arms
                .iter()
                .filter_map(|arm| arm.start.repertoire()),
        );
        sources.sort_unstable();
        sources.dedup();
        self.make_pools(&[target], sources.iter().copied())?;
        // From the elites themselves, not from the look-up that the goal search used.
        let elites = sources
            .iter()
            .flat_map(|source| self.repertoires[source].elites());
        let keys: HashSet<_> = elites.map(|elite| elite.end.key()).collect();
        Ok(self
            .goal_keys(target)?
            .iter()
            .filter(|key| keys.contains(key))
            .count())
    }

    /// For every goal of every fitted target, and every descriptor. Runs no fit.
    pub fn gaps(&mut self, arms: &[usize]) -> Result<Vec<Gap>> {
        let cells = self.choose(arms)?;
        let descriptors = 0..self.design.descriptors.len();
        let sources = arms
            .iter()
            .filter_map(|&arm| self.design.arms[arm].start.repertoire());
        let pairs: Vec<_> = sources
            .flat_map(|from| descriptors.clone().map(move |i| (from, i)))
            .collect();
        self.describe(&pairs);
        let mut gaps = Vec::new();
        for cell @ Cell { target, goal, arm } in cells {
            for descriptor in descriptors.clone() {
                let gap = self.gap(cell, descriptor).map_or(f64::NAN, f64::from);
                gaps.push(Gap {
                    target,
                    goal,
                    arm,
                    descriptor,
                    gap,
                });
            }
        }
        Ok(gaps)
    }

    fn gap(&self, cell: Cell, descriptor: usize) -> Option<f32> {
        let from = self.design.arms[cell.arm].start.repertoire()?;
        let (key, mut pick) = (
            [KeyBlock {
                descriptor,
                z_scaled: true,
            }],
            Vec::new(),
        );
        self.push_elite_key(from, &key, self.choices[&cell].elite?, &mut pick);
        Some(squared_distance(
            self.isa,
            pick,
            &self.goal_key(from, &key, cell),
        ))
    }
}
