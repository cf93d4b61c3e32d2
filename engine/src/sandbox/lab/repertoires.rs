//! Makes repertoires, as many at once as their recipes allow.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Lab, Result};
use crate::sandbox::{
    Recipe, SandboxError,
    search::{Repertoire, build, scramble_fill},
};

impl Lab {
    pub(super) fn make_repertoires(
        &mut self,
        wanted: impl IntoIterator<Item = usize>,
    ) -> Result<()> {
        let mut waiting = BTreeSet::new();
        let mut stack: Vec<_> = wanted.into_iter().collect();
        while let Some(repertoire) = stack.pop() {
            if !self.repertoires.contains_key(&repertoire) && waiting.insert(repertoire) {
                stack.extend(self.prerequisites(repertoire));
            }
        }
        while !waiting.is_empty() {
            let is_ready = |&i: &usize| self.prerequisites(i).iter().all(|j| !waiting.contains(j));
            let ready: Vec<_> = waiting.iter().copied().filter(is_ready).collect();
            // The scope puts even a lone build on the pool, where its many small forks are cheap.
            let tasks = ready.par_iter().with_max_len(1);
            let made: Vec<_> = rayon::scope(|_| tasks.map(|&i| self.make_repertoire(i)).collect());
            for (i, made) in ready.into_iter().zip(made) {
                let (repertoire, tries) = made?;
                self.repertoires.insert(i, repertoire);
                self.scrambles.extend(tries.map(|tries| (i, tries)));
                waiting.remove(&i);
            }
        }
        Ok(())
    }

    /// The repertoires that must be made to know where the stream stands after the first `count`.
    pub(super) fn stream_prerequisites(&self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).filter(|&i| {
            self.has_one_stream()
                && matches!(
                    self.design.repertoires[i].recipe,
                    Recipe::ScrambleFill { .. }
                )
        })
    }

    fn prerequisites(&self, repertoire: usize) -> Vec<usize> {
        let earlier = self.stream_prerequisites(repertoire);
        match self.design.repertoires[repertoire].recipe {
            Recipe::Build { .. } => earlier.collect(),
            Recipe::Merge { ref of } => of.clone(),
            Recipe::ScrambleFill { base, size_of, .. } => earlier.chain([base, size_of]).collect(),
            Recipe::Truncate { of, size_of } => vec![of, size_of],
        }
    }

    /// Also gives the tries of a scramble-fill.
    fn make_repertoire(&self, repertoire: usize) -> Result<(Repertoire, Option<u64>)> {
        let (part, made) = (&self.design.repertoires[repertoire], &self.repertoires);
        Ok(match &part.recipe {
            Recipe::Build { world, params } => {
                let stream = &mut self.repertoire_stream(repertoire);
                (
                    build(
                        *world,
                        params,
                        self.design.init_scale,
                        stream,
                        &*self.progress,
                    ),
                    None,
                )
            }
            Recipe::Merge { of } => (Repertoire::merge(of.iter().map(|i| &made[i])), None),
            Recipe::Truncate { of, size_of } => (made[of].truncated(made[size_of].size()), None),
            Recipe::ScrambleFill {
                base,
                size_of,
                max_tries,
            } => {
                let (wanted, stream) = (made[size_of].size(), self.repertoire_stream(repertoire));
                let (filled, tries) = scramble_fill(&made[base], wanted, *max_tries, &stream);
                if filled.size() < wanted {
                    let (repertoire, found) = (part.name.clone(), filled.size());
                    return Err(SandboxError::FillersNotFound {
                        repertoire,
                        found,
                        wanted,
                        tries,
                    });
                }
                (filled, Some(tries))
            }
        })
    }
}
