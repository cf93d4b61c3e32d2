//! Goals: end states of random policies that no held-out repertoire has reached.

use foldhash::HashSet;

use super::{Repertoire, trawl::Trawl};
use crate::sandbox::{
    GoalKind, POLICY_DIM, TICKS,
    kernel::{Outcome, Roller, Switch, Terrain},
    policy::{Candidate, Policy, ZERO_POLICY},
    random::{Stream, Usage},
};

#[derive(Clone)]
pub struct GoalPool {
    terrain: Terrain,
    kind: GoalKind,
    init_scale: f32,
    start: Stream,
    tries: u64,
    goals: Vec<Outcome>,
    keys: HashSet<u64>,
}

impl GoalPool {
    /// An empty pool, which will draw from `start` on.
    pub fn new(terrain: Terrain, kind: GoalKind, init_scale: f32, start: Stream) -> Self {
        Self {
            terrain,
            kind,
            init_scale,
            start,
            tries: 0,
            goals: Vec::new(),
            keys: HashSet::default(),
        }
    }

    /// Draws until the pool holds `count` goals, or has used `max_tries` in all.
    pub fn grow(&mut self, count: usize, held_out: &[&Repertoire], max_tries: u64) {
        let (start, each, tries) = (self.start.clone(), self.usage(), self.tries);
        self.tries = Growth {
            pool: self,
            count,
            held_out,
        }
        .trawl(&start, each, tries, max_tries);
    }

    pub fn goals(&self) -> &[Outcome] {
        &self.goals
    }

    pub fn tries(&self) -> u64 {
        self.tries
    }

    /// The stream after the last try.
    pub fn rest(&self) -> Stream {
        self.start.clone().after(self.usage(), self.tries)
    }

    fn phases(&self) -> usize {
        match self.kind {
            GoalKind::Single => 1,
            GoalKind::TwoPhase => 2,
        }
    }

    fn usage(&self) -> Usage {
        Usage {
            draws: 0,
            normals: (self.phases() * POLICY_DIM) as u64,
        }
    }
}

struct Growth<'a> {
    pool: &'a mut GoalPool,
    count: usize,
    held_out: &'a [&'a Repertoire],
}

impl Trawl for Growth<'_> {
    type Catch = Outcome;

    fn cast(&self, mut stream: Stream, count: usize) -> Vec<Option<Outcome>> {
        let phases = self.pool.phases();
        let mut noise = vec![ZERO_POLICY; count * phases];
        stream.noise(&mut noise);
        if phases == 2 {
            noise.as_chunks_mut().0.iter_mut().for_each(deinterleave);
        }
        let policy = |noise| Candidate::scaled(noise, self.pool.init_scale);
        let first: Vec<_> = noise.iter().step_by(phases).map(policy).collect();
        let later = noise.chunks(phases).filter_map(|policies| policies.get(1));
        let switch = |(rollout, noise)| Switch {
            rollout,
            tick: TICKS / 2,
            to: policy(noise),
        };
        let switches: Vec<_> = later.enumerate().map(switch).collect();

        let mut roller = Roller::new(stream.isa(), &self.pool.terrain);
        let unseen = |key| {
            !self
                .held_out
                .iter()
                .any(|repertoire| repertoire.contains(key))
        };
        let outcomes = roller.roll_switching(&first, &switches).iter();
        outcomes
            .map(|outcome| unseen(outcome.end.key()).then_some(*outcome))
            .collect()
    }

    fn keep(&mut self, goal: Outcome) {
        if self.pool.keys.insert(goal.end.key()) {
            self.pool.goals.push(goal);
        }
    }

    fn is_full(&self) -> bool {
        self.pool.goals.len() >= self.count
    }
}

fn deinterleave(policies: &mut [Policy; 2]) {
    let drawn = *policies;
    for (i, &[first, second]) in drawn.as_flattened().as_chunks().0.iter().enumerate() {
        (policies[0][i], policies[1][i]) = (first, second);
    }
}
