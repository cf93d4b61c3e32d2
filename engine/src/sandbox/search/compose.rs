//! Plays fixed elites one after another, on a schedule that a fit can tune.

use foldhash::HashMap;

use super::Learner;
use crate::sandbox::{
    COMPOSED, Generator, POLICY_DIM, TICKS,
    end::End,
    kernel::{Roller, Switch},
    policy::{Candidate, Policy},
    random::{Stream, Usage},
};

/// The logits of each elite's share of the ticks.
type Schedule = [f32; COMPOSED];
/// The tick at which each elite but the first takes over.
type Handovers = [u8; COMPOSED - 1];

pub const FIRST_SCHEDULE: Schedule = [4.0, 0.0, 0.0, 0.0];

pub struct Composer<'a> {
    roller: Roller,
    elites: [&'a Policy; COMPOSED],
    /// Only the handovers matter to a rollout, and a fit meets few different ones.
    known: HashMap<Handovers, End>,
}

impl<'a> Composer<'a> {
    pub fn new(roller: Roller, elites: [&'a Policy; COMPOSED]) -> Self {
        Self {
            roller,
            elites,
            known: HashMap::default(),
        }
    }

    fn ends(&mut self, schedules: impl Iterator<Item = Schedule>) -> Vec<End> {
        let all: Vec<_> = schedules.map(handovers).collect();
        let mut new = all.clone();
        new.retain(|handovers| !self.known.contains_key(handovers));
        new.sort_unstable();
        new.dedup();
        let mut switches = Vec::new();
        for (rollout, handovers) in new.iter().enumerate() {
            for (&tick, elite) in handovers.iter().zip(&self.elites[1..]) {
                switches.push(Switch {
                    rollout,
                    tick: tick.into(),
                    to: Candidate::plain(elite),
                });
            }
        }
        let first = vec![Candidate::plain(self.elites[0]); new.len()];
        let outcomes = self.roller.roll_switching(&first, &switches);
        self.known.extend(
            new.into_iter()
                .zip(outcomes.iter().map(|outcome| outcome.end)),
        );
        all.iter().map(|handovers| self.known[handovers]).collect()
    }
}

impl Learner<COMPOSED> for Composer<'_> {
    fn vector_usage(stream: &Stream) -> Usage {
        let normals = match stream.generator() {
            // The published figures drew noise for the fixed elites too.
            Generator::Philox => COMPOSED * (POLICY_DIM + 1),
            Generator::ChaCha => COMPOSED,
        };
        Usage {
            draws: 0,
            normals: normals as u64,
        }
    }

    fn end(&mut self, schedule: &Schedule) -> End {
        self.ends(std::iter::once(*schedule))[0]
    }

    fn pair_ends(&mut self, schedule: &Schedule, noise: &[Schedule], sigma: f32) -> Vec<End> {
        let step =
            |noise: &Schedule, scale| std::array::from_fn(|i| noise[i].mul_add(scale, schedule[i]));
        self.ends(
            noise
                .iter()
                .flat_map(|noise| [step(noise, sigma), step(noise, -sigma)]),
        )
    }
}

fn handovers(schedule: Schedule) -> Handovers {
    let largest = schedule.into_iter().fold(f32::MIN, f32::max);
    let shares = schedule.map(|logit| libm::expf(logit - largest));
    let total: f32 = shares.iter().sum();
    let mut played = 0.0;
    std::array::from_fn(|i| {
        played += shares[i] / total;
        (TICKS as f32 * played).ceil() as u8
    })
}
