//! One elite per final cell key, as in MAP-Elites (Mouret and Clune, 2015).

use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::{IndexMap, map::Entry};
use rayon::prelude::*;

use crate::sandbox::{
    Isa, World,
    end::End,
    kernel::{Outcome, Roller, Terrain},
    policy::{Candidate, Policy},
};

/// Elites replayed by one task.
const REPLAY_CHUNK: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Elite {
    /// Shared with the repertoires that are made from this one.
    pub weights: Arc<Policy>,
    pub end: End,
    pub settle: u8,
    pub world: World,
}

impl Elite {
    pub fn new(weights: Policy, outcome: &Outcome, world: World) -> Self {
        Self {
            weights: Arc::new(weights),
            end: outcome.end,
            settle: outcome.settle,
            world,
        }
    }
}

/// In order of first insertion.
#[derive(Clone, Debug, Default)]
pub struct Repertoire(IndexMap<u64, Elite, FixedState>);

impl Repertoire {
    pub fn merge<'a>(sources: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut merged = Self::default();
        for (&key, elite) in sources.into_iter().flat_map(|source| &source.0) {
            merged.offer(key, elite.settle, || elite.clone());
        }
        merged
    }

    pub fn truncated(&self, size: usize) -> Self {
        Self(
            self.0
                .iter()
                .take(size)
                .map(|(&key, elite)| (key, elite.clone()))
                .collect(),
        )
    }

    /// Makes the elite only if its key is new, or if it settles sooner than the one in place.
    #[inline(always)]
    pub fn offer(&mut self, key: u64, settle: u8, elite: impl FnOnce() -> Elite) {
        match self.0.entry(key) {
            Entry::Occupied(held) if held.get().settle <= settle => {}
            entry => drop(entry.insert_entry(elite())),
        }
    }

    pub fn offer_rolled<'a>(
        &mut self,
        isa: Isa,
        world: World,
        rolled: impl Iterator<Item = (Candidate<'a>, &'a Outcome)>,
    ) {
        for (candidate, outcome) in rolled {
            let elite = || Elite::new(candidate.weights(isa), outcome, world);
            self.offer(outcome.end.key(), outcome.settle, elite);
        }
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn contains(&self, key: u64) -> bool {
        self.0.contains_key(&key)
    }

    pub fn elite(&self, position: usize) -> &Elite {
        &self.0[position]
    }

    pub fn elites(&self) -> impl Iterator<Item = &Elite> {
        self.0.values()
    }

    /// The position of the elite that a uniform number selects.
    pub fn position_at(&self, uniform: f64) -> usize {
        ((uniform as f32 * self.size() as f32) as usize).min(self.size() - 1)
    }

    /// Rolls every elite again in its own world.
    pub fn replay(&self, isa: Isa) -> Vec<Outcome> {
        let mut by_world = IndexMap::<World, Vec<usize>, FixedState>::default();
        for (position, elite) in self.elites().enumerate() {
            by_world.entry(elite.world).or_default().push(position);
        }
        let mut outcomes = vec![Outcome::default(); self.size()];
        for (world, positions) in &by_world {
            let terrain = Terrain::new(world);
            let rolled: Vec<_> = positions
                .par_chunks(REPLAY_CHUNK)
                .map(|positions| {
                    let plain = |&position| Candidate::plain(&self.elite(position).weights);
                    let candidates: Vec<_> = positions.iter().map(plain).collect();
                    Roller::new(isa, &terrain).roll(&candidates).to_vec()
                })
                .collect();
            for (&position, outcome) in positions.iter().zip(rolled.iter().flatten()) {
                outcomes[position] = *outcome;
            }
        }
        outcomes
    }
}
