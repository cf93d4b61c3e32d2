//! An exact nearest-neighbour scan, one elite per vector lane.

use fearless_simd::{dispatch, prelude::*};

use super::Table;
use crate::sandbox::{
    Isa,
    lanes::{MAX_LANES, set_bits},
};

/// The accumulators of a squared distance. Their number and their folding fix its last bit.
const ACCUMULATORS: usize = 16;

pub struct Index {
    rows: usize,
    /// Blocks of [`MAX_LANES`] keys, each stored coordinate by coordinate.
    blocks: Vec<[f32; MAX_LANES]>,
}

impl Index {
    pub fn new(keys: &Table) -> Self {
        let rows = keys.rows();
        let mut blocks = vec![[0.0; MAX_LANES]; rows.div_ceil(MAX_LANES) * keys.dims];
        for row in 0..rows {
            let block = &mut blocks[row / MAX_LANES * keys.dims..];
            for (coordinate, &value) in block.iter_mut().zip(keys.row(row)) {
                coordinate[row % MAX_LANES] = value;
            }
        }
        Self { rows, blocks }
    }

    /// The squared distance and position of the `count` nearest keys, by distance and then position.
    pub fn nearest(&self, isa: Isa, key: &[f32], count: usize) -> Vec<(f32, usize)> {
        dispatch!(isa.level(), simd => self.scan(simd, key, count))
    }

    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, key: &[f32], count: usize) -> Vec<(f32, usize)> {
        let mut nearest: Vec<(f32, usize)> = Vec::with_capacity(count + 1);
        let mut bound = f32::INFINITY;
        for (number, block) in self.blocks.chunks_exact(key.len()).enumerate() {
            for offset in (0..MAX_LANES).step_by(S::f32s::LEN) {
                let distances = distances(simd, block, offset, key);
                for lane in set_bits(distances.simd_lt(bound).to_bitmask()) {
                    let (distance, position) =
                        (distances[lane], number * MAX_LANES + offset + lane);
                    if position < self.rows {
                        nearest.insert(
                            nearest.partition_point(|kept| kept.0 <= distance),
                            (distance, position),
                        );
                        nearest.truncate(count);
                    }
                }
                if let Some(&(farthest, _)) = nearest.get(count - 1) {
                    bound = farthest;
                }
            }
        }
        nearest
    }
}

pub fn squared_distance(isa: Isa, a: Vec<f32>, b: &[f32]) -> f32 {
    let index = Index::new(&Table {
        dims: a.len(),
        values: a,
    });
    index
        .nearest(isa, b, 1)
        .first()
        .map_or(f32::INFINITY, |only| only.0)
}

#[inline(always)]
fn distances<S: Simd>(simd: S, block: &[[f32; MAX_LANES]], offset: usize, key: &[f32]) -> S::f32s {
    let lanes = offset..offset + S::f32s::LEN;
    let (block_groups, block_rest) = block.as_chunks::<ACCUMULATORS>();
    let (key_groups, key_rest) = key.as_chunks::<ACCUMULATORS>();
    let mut sums = [S::f32s::splat(simd, 0.0); ACCUMULATORS];
    for (block, key) in block_groups.iter().zip(key_groups) {
        for i in 0..ACCUMULATORS {
            let gap = S::f32s::from_slice(simd, &block[i][lanes.clone()]) - key[i];
            sums[i] = gap.mul_add_precise(gap, sums[i]);
        }
    }
    for half in [8, 4, 2, 1] {
        for i in 0..half {
            sums[i] += sums[i + half];
        }
    }
    let mut sum = sums[0];
    for (coordinate, &wanted) in block_rest.iter().zip(key_rest) {
        let gap = S::f32s::from_slice(simd, &coordinate[lanes.clone()]) - wanted;
        sum = gap.mul_add_precise(gap, sum);
    }
    sum
}
