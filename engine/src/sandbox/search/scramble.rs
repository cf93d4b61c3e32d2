//! Pads a repertoire with shuffled copies of its own elites: more entries, and no more structure.

use super::{Elite, Repertoire, trawl::Trawl};
use crate::sandbox::{
    POLICY_DIM, Walls, World,
    kernel::{Roller, Terrain},
    policy::{Candidate, Policy},
    random::{Stream, Usage, uniform},
};

const SWAPS_PER_DRAW: usize = 4;
const DRAWS: usize = 1 + (POLICY_DIM - 1).div_ceil(SWAPS_PER_DRAW);

/// What one try takes from the stream.
pub const SCRAMBLE_USAGE: Usage = Usage {
    draws: DRAWS as u64,
    normals: 0,
};

/// Returns the repertoire, which is short of `size` if the tries ran out, and the tries used.
pub fn scramble_fill(
    base: &Repertoire,
    size: usize,
    max_tries: u64,
    start: &Stream,
) -> (Repertoire, u64) {
    let world = World::new(Walls::Open, 0);
    let mut filling = Filling {
        base,
        size,
        world,
        terrain: Terrain::new(&world),
        filled: base.clone(),
    };
    let tries = filling.trawl(start, SCRAMBLE_USAGE, 0, max_tries);
    (filling.filled, tries)
}

struct Filling<'a> {
    base: &'a Repertoire,
    size: usize,
    world: World,
    terrain: Terrain,
    filled: Repertoire,
}

impl Trawl for Filling<'_> {
    type Catch = Elite;

    fn cast(&self, mut stream: Stream, count: usize) -> Vec<Option<Elite>> {
        let mut draws = vec![[0; DRAWS]; count];
        stream.draws(draws.as_flattened_mut());
        let mut policies = Vec::with_capacity(count);
        for [choice, swaps @ ..] in &draws {
            let elite = self.base.elite(self.base.position_at(uniform(*choice)));
            shuffle(policies.push_mut(*elite.weights), swaps);
        }
        let candidates: Vec<_> = policies.iter().map(Candidate::plain).collect();
        let mut roller = Roller::new(stream.isa(), &self.terrain).with_settle();
        let rolled = policies.iter().zip(roller.roll(&candidates));
        rolled
            .map(|(weights, outcome)| {
                let new = !self.filled.contains(outcome.end.key());
                new.then(|| Elite::new(*weights, outcome, self.world))
            })
            .collect()
    }

    fn keep(&mut self, filler: Elite) {
        // No elite settles later than this, so none is replaced.
        self.filled.offer(filler.end.key(), u8::MAX, || filler);
    }

    fn is_full(&self) -> bool {
        self.filled.size() >= self.size
    }
}

/// Fisher-Yates from the last weight down. A draw is a fraction: times the number of choices, its whole
/// part is one partner and the rest serves the next swap.
fn shuffle(weights: &mut Policy, draws: &[u64; DRAWS - 1]) {
    for (i, &draw) in draws.iter().enumerate() {
        let mut fraction = draw;
        for done in i * SWAPS_PER_DRAW..((i + 1) * SWAPS_PER_DRAW).min(POLICY_DIM - 1) {
            let choices = POLICY_DIM - done;
            let product = u128::from(fraction) * choices as u128;
            weights.swap(choices - 1, (product >> 64) as usize);
            fraction = product as u64;
        }
    }
}
