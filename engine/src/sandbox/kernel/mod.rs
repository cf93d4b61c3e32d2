//! Rollouts, one policy per vector lane.
//!
//! A [`Roller`] hands its policies to a crew of squads. A squad is one vector wide, and has a network, an
//! avatar and a grid in each lane.

mod avatar;
mod crew;
mod grid;
mod network;
mod outcome;
mod sight;
mod squad;
mod terrain;
mod window;

use fearless_simd::dispatch;

use super::{
    Isa,
    policy::{Candidate, Policy},
};
use crew::{Crew, Roll};
pub use outcome::Outcome;
pub use terrain::Terrain;

/// From `tick` on, rollout number `rollout` is played by `to`.
#[derive(Clone, Copy)]
pub struct Switch<'a> {
    pub rollout: usize,
    pub tick: usize,
    pub to: Candidate<'a>,
}

/// Rolls policies in one world, and keeps its working memory between calls.
pub struct Roller {
    crew: Box<dyn Roll>,

    outcomes: Vec<Outcome>,
}

impl Roller {
    pub fn new(isa: Isa, terrain: &Terrain) -> Self {
        Self {
            crew: dispatch!(isa.level(), simd => Crew::boxed(simd, terrain)),

            outcomes: Vec::new(),
        }
    }

    /// Also finds the settle tick, which takes the cell key of every state on the way.
    pub fn with_settle(mut self) -> Self {
        self.crew.find_settle();
        self
    }

    /// For each noise vector, a step from `base` along it and then a step against it.
    pub fn roll_pairs(&mut self, base: &Policy, noise: &[Policy], sigma: f32) -> &[Outcome] {
        self.outcomes.resize(2 * noise.len(), Outcome::default());
        self.crew.pairs(base, noise, sigma, &mut self.outcomes);
        &self.outcomes
    }

    pub fn roll(&mut self, candidates: &[Candidate]) -> &[Outcome] {
        self.roll_switching(candidates, &[])
    }

    /// `switches` are in order of rollout. Of two at one tick, the later stands.
    pub fn roll_switching(&mut self, candidates: &[Candidate], switches: &[Switch]) -> &[Outcome] {
        self.outcomes.resize(candidates.len(), Outcome::default());
        self.crew.each(candidates, switches, &mut self.outcomes);
        &self.outcomes
    }
}
