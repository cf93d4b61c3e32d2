//! A vector's worth of rollouts, played in step.

use fearless_simd::prelude::*;

use super::{
    Outcome,
    grid::{Grid, Wide, narrow},
    network::{Network, Sums},
    terrain::{Terrain, VIEW},
};
use crate::sandbox::{
    SIDE, TICKS, World,
    end::{KEY_COUNT_CAP, TILE},
};

const BANDS: usize = SIDE / TILE;
const LAST: u32 = SIDE as u32 - 1;
const CENTRE: usize = VIEW * VIEW / 2;
const PAINT: u32 = 4;
const NEXT_BRUSH: u32 = 5;

pub struct Squad<S: Simd> {
    grid: Grid<S>,
    row: S::u32s,
    col: S::u32s,
    brush: S::u32s,
    /// The cells in view, as inputs.
    cells: [S::f32s; 32],
    /// The hidden sums after those inputs, which stay good until the view or the weights change.
    seen: Sums<S>,
    pub stale: bool,
    capped_counts: [Wide<S>; BANDS],
    settle: S::u32s,
}

impl<S: Simd> Squad<S> {
    #[inline(always)]
    pub fn new(simd: S, terrain: &Terrain) -> Self {
        Self {
            grid: Grid::new(simd, terrain),
            row: S::u32s::splat(simd, World::START.0 as u32),
            col: S::u32s::splat(simd, World::START.1 as u32),
            brush: S::u32s::splat(simd, 1),
            cells: [S::f32s::splat(simd, 0.0); 32],
            seen: [S::f32s::splat(simd, 0.0); _],
            stale: true,
            capped_counts: [[S::u64s::splat(simd, 0); 2]; BANDS],
            settle: S::u32s::splat(simd, 0),
        }
    }

    #[inline(always)]
    pub fn tick(
        &mut self,
        simd: S,
        terrain: &Terrain,
        network: &Network<S>,
        tick: usize,
        settle: bool,
    ) {
        let (row, col, brush) = (self.row, self.col, self.brush);
        let (line, along) = if terrain.frame.lines_are_rows {
            (row, col)
        } else {
            (col, row)
        };
        let depth = along ^ if terrain.frame.reversed { LAST } else { 0 };
        if self.stale {
            self.look(simd, terrain, line, depth);
            self.seen = network.feed(network.biases(), 0, &self.cells[..VIEW * VIEW]);
        }
        let own = [
            float::<S>(row) / LAST as f32,
            float::<S>(col) / LAST as f32,
            float::<S>(brush) * (1.0 / 9.0),
            S::f32s::splat(simd, tick as f32 / TICKS as f32),
        ];
        let action = network.choose(simd, &network.feed(self.seen, VIEW * VIEW, &own));

        let [up, down] = [
            self.steps(action, 0, CENTRE - VIEW),
            self.steps(action, 1, CENTRE + VIEW),
        ];
        let [left, right] = [
            self.steps(action, 2, CENTRE - 1),
            self.steps(action, 3, CENTRE + 1),
        ];
        self.row = up.select(row - 1, down.select(row + 1, row));
        self.col = left.select(col - 1, right.select(col + 1, col));
        let next = brush.simd_eq(9).select(S::u32s::splat(simd, 1), brush + 1);
        self.brush = action.simd_eq(NEXT_BRUSH).select(next, brush);
        let painting = action.simd_eq(PAINT) & !self.cells[CENTRE].simd_eq(own[2]);
        if painting.any_true() {
            self.grid.paint(simd, painting, line, depth, brush);
        }
        let changed = self.grid.fall(simd, terrain);
        self.stale = changed != 0 || (up | down | left | right).any_true();
        if settle && self.stale {
            let tile_moves = ((self.row ^ row) | (self.col ^ col)) & !(TILE as u32 - 1);
            let key_moves = tile_moves | self.recount(simd, terrain, changed);
            self.settle = key_moves
                .simd_eq(0)
                .select(self.settle, S::u32s::splat(simd, tick as u32));
        }
    }

    #[inline(always)]
    fn look(&mut self, simd: S, terrain: &Terrain, line: S::u32s, depth: S::u32s) {
        let view = self.grid.view(simd, line, depth);
        for (cells, inputs) in view.iter().zip(&terrain.inputs) {
            for (i, &input) in inputs.iter().enumerate() {
                // In the mantissa of this power of two, the cell counts in ones.
                let power = (1u32 << (23 - 4 * i)) as f32;
                let raised = S::f32s::from_bits((*cells & (15 << (4 * i))) | power.to_bits());
                let value = (raised - (power + 5.0)).max(-4.5);
                self.cells[usize::from(input) % 32] = value * (1.0 / 9.0);
            }
        }
    }

    /// The lanes that chose this move and can make it. Only walls and the edge are negative inputs.
    #[inline(always)]
    fn steps(&self, action: S::u32s, direction: u32, onto: usize) -> S::mask32s {
        action.simd_eq(direction) & self.cells[onto].simd_ge(0.0)
    }

    /// Not zero in the lanes where the tiles' part of the cell key has moved.
    #[inline(always)]
    fn recount(&mut self, simd: S, terrain: &Terrain, changed: u32) -> S::u32s {
        let mut moves = [S::u64s::splat(simd, 0); 2];
        for band in (0..BANDS).filter(|band| changed >> (band * TILE) & 15 != 0) {
            let counts = self.grid.tile_counts(simd, terrain, band);
            for half in 0..2 {
                let capped = counts[half]
                    .bitcast::<S::u16s>()
                    .min(u16::from(KEY_COUNT_CAP))
                    .bitcast();
                moves[half] |= self.capped_counts[band][half] ^ capped;
                self.capped_counts[band][half] = capped;
            }
        }
        narrow::<S>([moves[0] | (moves[0] >> 32), moves[1] | (moves[1] >> 32)])
    }

    #[inline(always)]
    pub fn finish(&self, simd: S, terrain: &Terrain, outcomes: &mut [Outcome]) {
        let mut counts = [[S::u64s::splat(simd, 0); 2]; BANDS];
        for (band, counts) in counts.iter_mut().enumerate() {
            *counts = self.grid.tile_counts(simd, terrain, band);
        }
        for (lane, outcome) in outcomes.iter_mut().enumerate() {
            for (i, &tile) in terrain.tiles.iter().enumerate() {
                let band = counts[i / TILE][lane % 2][lane / 2];
                outcome.end.tiles[usize::from(tile) % 16] = (band >> (i % TILE * 16)) as u8;
            }
            outcome.end.row = self.row[lane] as u8;
            outcome.end.col = self.col[lane] as u8;
            outcome.brush = self.brush[lane] as u8;
            outcome.settle = self.settle[lane] as u8;
            outcome.frame = terrain.frame;
            for (line, cells) in outcome.lines.iter_mut().enumerate() {
                *cells = self.grid.line(line, lane);
            }
        }
    }
}

#[inline(always)]
fn float<S: Simd>(small: S::u32s) -> S::f32s {
    small.bitcast::<S::i32s>().to_float()
}
