//! Plays two squads at a time, half a tick apart.
//!
//! Each step of a tick waits for the one before it. With a step of the other squad in between, the CPU
//! always has something to do. The weights of a third squad would not fit the first cache.

use fearless_simd::prelude::*;

use super::{Outcome, Switch, Terrain, network::Network, squad::Squad};
use crate::sandbox::{
    TICKS,
    policy::{Candidate, Policy},
};

/// Hides the instruction set from the search. There is an outcome for each rollout.
pub trait Roll: Send {
    fn each(&mut self, candidates: &[Candidate], switches: &[Switch], outcomes: &mut [Outcome]);

    fn pairs(&mut self, base: &Policy, noise: &[Policy], sigma: f32, outcomes: &mut [Outcome]);

    fn find_settle(&mut self);
}

pub struct Crew<S: Simd> {
    simd: S,
    terrain: Terrain,
    settle: bool,
    squads: [Squad<S>; 2],
}

impl<S: Simd> Roll for Crew<S> {
    fn each(&mut self, candidates: &[Candidate], switches: &[Switch], outcomes: &mut [Outcome]) {
        let (simd, lanes) = (self.simd, S::f32s::LEN);
        for (first, outcomes) in (0..).step_by(2 * lanes).zip(outcomes.chunks_mut(2 * lanes)) {
            let candidates = &candidates[first..first + outcomes.len()];
            for (squad, candidates) in self.squads.iter_mut().zip(candidates.chunks(lanes)) {
                squad.network.load(simd, candidates);
            }
            let from = |rollout| switches.partition_point(|switch| switch.rollout < rollout);
            let own = |first| &switches[from(first)..from(first + lanes)];
            self.play(outcomes.len() > lanes, [own(first), own(first + lanes)]);
            for (squad, outcomes) in self.squads.iter().zip(outcomes.chunks_mut(lanes)) {
                squad.report(simd, &self.terrain, outcomes.iter_mut());
            }
        }
    }

    fn pairs(&mut self, base: &Policy, noise: &[Policy], sigma: f32, outcomes: &mut [Outcome]) {
        let (simd, lanes) = (self.simd, S::f32s::LEN);
        for (noise, outcomes) in noise.chunks(lanes).zip(outcomes.chunks_mut(2 * lanes)) {
            let networks = self.squads.each_mut().map(|squad| &mut squad.network);
            Network::load_pairs(simd, networks, base, noise, sigma);
            self.play(true, [&[], &[]]);
            for (side, squad) in self.squads.iter().enumerate() {
                squad.report(simd, &self.terrain, outcomes[side..].iter_mut().step_by(2));
            }
        }
    }

    fn find_settle(&mut self) {
        self.settle = true;
    }
}

impl<S: Simd> Crew<S> {
    #[inline(always)]
    pub fn boxed(simd: S, terrain: &Terrain) -> Box<dyn Roll> {
        Box::new(Self {
            simd,
            terrain: *terrain,
            settle: false,
            squads: [Squad::new(simd, terrain), Squad::new(simd, terrain)],
        })
    }

    /// Plays the first squad, or `both`, each with its own switches.
    fn play(&mut self, both: bool, switches: [&[Switch]; 2]) {
        let (simd, terrain, settle) = (self.simd, &self.terrain, self.settle);
        let [first, second] = &mut self.squads;
        simd.vectorize(
            #[inline(always)]
            || {
                first.begin(simd, terrain);
                second.begin(simd, terrain);
                let (mut mover, mut thinker) = (first, second);
                // In turn `2t` the first squad prepares tick `t`, and in the next it decides.
                for turn in 0..2 * TICKS + 2 {
                    let (tick, first_moves) = (turn / 2, turn % 2 == 0);
                    let moves = both || first_moves;
                    let thinks = (both || !first_moves) && (1..=2 * TICKS).contains(&turn);
                    if thinks {
                        thinker.weigh();
                    }
                    if moves && tick > 0 {
                        mover.act(simd, terrain, tick - 1, settle);
                    }
                    if thinks {
                        thinker.think(simd, (turn - 1) / 2);
                    }
                    if moves && tick < TICKS {
                        mover.look(simd, terrain, tick, switches[turn % 2]);
                    }
                    if thinks {
                        thinker.decide(simd);
                    }
                    std::mem::swap(&mut mover, &mut thinker);
                }
            },
        );
    }
}
