//! What the search sees of a final state: blocks per tile, and where the avatar stands.

use super::{BC_DIM, BC_TILES, SIDE};

/// Rows of a tile, and columns.
pub const TILE: usize = 4;
/// A cell key tells tile counts apart up to this.
pub const KEY_COUNT_CAP: u8 = 3;
const TILE_CELLS: u32 = (TILE * TILE) as u32;
const LAST: u32 = SIDE as u32 - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct End {
    pub tiles: [u8; BC_TILES],
    pub row: u8,
    pub col: u8,
}

pub fn tile_of(row: usize, col: usize) -> usize {
    row / TILE * TILE + col / TILE
}

impl End {
    #[inline(always)]
    pub fn bc(&self) -> [f32; BC_DIM] {
        let mut bc = [0.0; BC_DIM];
        for (share, &count) in bc.iter_mut().zip(&self.tiles) {
            *share = f32::from(count) / TILE_CELLS as f32;
        }
        [bc[BC_TILES], bc[BC_TILES + 1]] = self.place();
        bc
    }

    pub fn key(&self) -> u64 {
        let avatar = tile_of(self.row.into(), self.col.into()) as u64;
        let capped = self.tiles.iter().map(|&count| count.min(KEY_COUNT_CAP));
        capped.rfold(avatar, |key, count| key << 2 | u64::from(count))
    }

    /// The score that drives the search. The tiles' part of the sum is exact in any order.
    #[inline(always)]
    pub fn score(&self, goal: &Self) -> f32 {
        let mut sum = self.tile_misses(goal) as f32 / TILE_CELLS.pow(2) as f32;
        for (own, wanted) in self.place().into_iter().zip(goal.place()) {
            sum = (own - wanted).mul_add(own - wanted, sum);
        }
        sum / BC_DIM as f32
    }

    /// The score with a single rounding, so that equally wide misses tie.
    pub fn exact_score(&self, goal: &Self) -> f64 {
        let steps = squared_gap(self.row, goal.row) + squared_gap(self.col, goal.col);
        let sum = self.tile_misses(goal) * LAST.pow(2) + steps * TILE_CELLS.pow(2);
        f64::from(sum) / f64::from((LAST * TILE_CELLS).pow(2) * BC_DIM as u32)
    }

    #[inline(always)]
    fn place(&self) -> [f32; 2] {
        [
            f32::from(self.row) / LAST as f32,
            f32::from(self.col) / LAST as f32,
        ]
    }

    #[inline(always)]
    fn tile_misses(&self, goal: &Self) -> u32 {
        let gaps = self
            .tiles
            .iter()
            .zip(&goal.tiles)
            .map(|(&own, &wanted)| i16::from(own) - i16::from(wanted));
        gaps.map(|gap| gap * gap).sum::<i16>() as u32
    }
}

#[inline(always)]
fn squared_gap(a: u8, b: u8) -> u32 {
    u32::from(a.abs_diff(b)).pow(2)
}
