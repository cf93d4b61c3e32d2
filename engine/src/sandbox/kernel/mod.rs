//! Rollouts, one policy per vector lane.

mod grid;
mod network;
mod outcome;
mod squad;
mod terrain;

use fearless_simd::{dispatch, prelude::*};

use super::{Isa, TICKS, policy::Candidate};
use network::Network;
pub use outcome::Outcome;
use squad::Squad;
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
    kernel: Box<dyn Roll>,
    settle: bool,
    outcomes: Vec<Outcome>,
}

impl Roller {
    pub fn new(isa: Isa, terrain: &Terrain) -> Self {
        Self {
            kernel: dispatch!(isa.level(), simd => Kernel::boxed(simd, terrain)),
            settle: false,
            outcomes: Vec::new(),
        }
    }

    /// Also finds the settle tick, which takes the cell key of every state on the way.
    pub fn with_settle(self) -> Self {
        Self {
            settle: true,
            ..self
        }
    }

    pub fn roll(&mut self, candidates: &[Candidate]) -> &[Outcome] {
        self.roll_switching(candidates, &[])
    }

    /// `switches` are in order of rollout. Of two at one tick, the later stands.
    pub fn roll_switching(&mut self, candidates: &[Candidate], switches: &[Switch]) -> &[Outcome] {
        self.outcomes.resize(candidates.len(), Outcome::default());
        self.kernel
            .roll(candidates, switches, self.settle, &mut self.outcomes);
        &self.outcomes
    }
}

/// Hides the instruction set from the search.
trait Roll: Send {
    fn roll(
        &mut self,
        candidates: &[Candidate],
        switches: &[Switch],
        settle: bool,
        outcomes: &mut [Outcome],
    );
}

struct Kernel<S: Simd> {
    simd: S,
    terrain: Terrain,
    network: Network<S>,
}

impl<S: Simd> Kernel<S> {
    #[inline(always)]
    fn boxed(simd: S, terrain: &Terrain) -> Box<dyn Roll> {
        Box::new(Self {
            simd,
            terrain: *terrain,
            network: Network::new(simd),
        })
    }
}

impl<S: Simd> Roll for Kernel<S> {
    fn roll(
        &mut self,
        candidates: &[Candidate],
        mut switches: &[Switch],
        settle: bool,
        outcomes: &mut [Outcome],
    ) {
        let (simd, lanes) = (self.simd, S::f32s::LEN);
        simd.vectorize(
            #[inline(always)]
            || {
                for (i, outcomes) in outcomes.chunks_mut(lanes).enumerate() {
                    let (first, end) = (i * lanes, i * lanes + outcomes.len());
                    let own;
                    (own, switches) =
                        switches.split_at(switches.partition_point(|s| s.rollout < end));
                    self.network.load(simd, &candidates[first..end]);
                    let mut squad = Squad::new(simd, &self.terrain);
                    for tick in 0..TICKS {
                        for switch in own.iter().filter(|switch| switch.tick == tick) {
                            self.network.replace(switch.rollout - first, &switch.to);
                            squad.stale = true;
                        }
                        squad.tick(simd, &self.terrain, &self.network, tick, settle);
                    }
                    squad.finish(simd, &self.terrain, outcomes);
                }
            },
        );
    }
}
