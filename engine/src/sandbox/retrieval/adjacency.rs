//! How a rollout changes which classes of cell lie near each other.

use super::graph::{Graph, Ring};
use crate::sandbox::{CELLS, Rewire, SIDE, World, kernel::Outcome};

#[derive(Clone, Copy)]
enum Class {
    Empty,
    Block,
    Wall,
    Avatar,
}

const CLASS_PAIRS: usize = 10;
/// The coordinate of each unordered pair of classes.
const PAIR: [[usize; 4]; 4] = [[0, 1, 2, 3], [1, 4, 5, 6], [2, 5, 7, 8], [3, 6, 8, 9]];

pub struct Adjacency {
    rings: Vec<Ring>,
    pub hop_pairs: Vec<usize>,
}

/// The class of each cell, and the pairs of each ring by class.
#[derive(Clone)]
pub struct Census {
    classes: [Class; CELLS],
    counts: Vec<[i32; CLASS_PAIRS]>,
}

impl Adjacency {
    pub fn new(hops: usize, rewire: Option<Rewire>) -> Self {
        let rings = rewire
            .into_iter()
            .fold(Graph::lattice(), Graph::rewired)
            .rings(hops);
        let pairs = |ring: &Ring| ring.iter().map(Vec::len).sum::<usize>() / 2;
        Self {
            hop_pairs: rings.iter().map(pairs).collect(),
            rings,
        }
    }

    pub fn dims(&self) -> usize {
        self.rings.len() * CLASS_PAIRS
    }

    pub fn start(&self, world: &World) -> Census {
        let all_empty = |&pairs| std::array::from_fn(|i| if i == 0 { pairs as i32 } else { 0 });
        let mut census = Census {
            classes: [Class::Empty; CELLS],
            counts: self.hop_pairs.iter().map(all_empty).collect(),
        };
        for node in (0..CELLS).filter(|node| world.is_wall(node / SIDE, node % SIDE)) {
            self.set(&mut census, (node / SIDE, node % SIDE), Class::Wall);
        }
        self.set(&mut census, World::START, Class::Avatar);
        census
    }

    pub fn describe(&self, start: &Census, outcome: &Outcome, out: &mut [f32]) {
        let mut end = start.clone();
        self.set(&mut end, World::START, Class::Empty);
        outcome
            .blocks()
            .for_each(|(row, col, _)| self.set(&mut end, (row, col), Class::Block));
        self.set(
            &mut end,
            (outcome.end.row.into(), outcome.end.col.into()),
            Class::Avatar,
        );
        for (hop, out) in out.chunks_mut(CLASS_PAIRS).enumerate() {
            // A ring with no pairs gives zeros.
            let pairs = self.hop_pairs[hop].max(1) as f32;
            for (i, out) in out.iter_mut().enumerate() {
                *out = end.counts[hop][i] as f32 / pairs - start.counts[hop][i] as f32 / pairs;
            }
        }
    }

    /// Recounts only the pairs that this cell is in.
    fn set(&self, census: &mut Census, (row, col): (usize, usize), class: Class) {
        let node = row * SIDE + col;
        let old = std::mem::replace(&mut census.classes[node], class);
        for (ring, counts) in self.rings.iter().zip(&mut census.counts) {
            // A byte for each class: a ring holds at most 255 nodes.
            let tally = |&other: &u8| 1 << (8 * census.classes[usize::from(other)] as u32);
            let others = ring[node].iter().map(tally).sum::<u32>().to_le_bytes();
            for (other, count) in others.into_iter().enumerate() {
                counts[PAIR[old as usize][other]] -= i32::from(count);
                counts[PAIR[class as usize][other]] += i32::from(count);
            }
        }
    }
}
