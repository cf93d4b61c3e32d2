//! One grid per lane.

use fearless_simd::prelude::*;

use super::{
    terrain::{CELL_ONES, Terrain, VIEW},
    window::EMPTY,
};
use crate::sandbox::{
    SIDE,
    end::{KEY_COUNT_CAP, TILE},
    lanes::set_bits,
};

const LOW_BITS: u64 = 7 * CELL_ONES;
const HIGH_BITS: u64 = 8 * CELL_ONES;
const MARGIN: usize = VIEW / 2;
/// A band is the lines of one run of tiles.
const BANDS: usize = SIDE / TILE;

/// A `u64` per 32-bit lane: the even lanes, then the odd ones.
type Wide<S> = [<S as Simd>::u64s; 2];

#[inline(always)]
fn widen<S: Simd>(lanes: S::u32s) -> Wide<S> {
    let pairs: S::u64s = lanes.bitcast();
    [pairs & u64::from(u32::MAX), pairs >> 32]
}

#[inline(always)]
fn narrow<S: Simd>([even, odd]: Wide<S>) -> S::u32s {
    ((even & u64::from(u32::MAX)) | (odd << 32)).bitcast()
}

/// Not zero in the lanes whose `u64` is not.
#[inline(always)]
fn fold<S: Simd>([even, odd]: Wide<S>) -> S::u32s {
    narrow::<S>([even | (even >> 32), odd | (odd >> 32)])
}

/// The highest bit of a cell is set if it is not empty. The other bits mean nothing.
#[inline(always)]
fn filled<S: Simd>(cells: S::u64s) -> S::u64s {
    ((cells & LOW_BITS) + LOW_BITS) | cells
}

pub struct Grid<S: Simd> {
    lines: [Wide<S>; SIDE],
    /// A bit for each line where something may still fall, in any lane.
    loose: u32,

    /// The tile counts as the cell key has them, at the last recount.
    capped: [Wide<S>; BANDS],
}

impl<S: Simd> Grid<S> {
    #[inline(always)]
    pub fn new(simd: S, terrain: &Terrain) -> Self {
        let mut lines = [[S::u64s::splat(simd, 0); 2]; SIDE];
        for (line, &walls) in lines.iter_mut().zip(&terrain.walls) {
            *line = [S::u64s::splat(simd, walls); 2];
        }
        Self {
            lines,
            loose: 0,

            capped: [[S::u64s::splat(simd, 0); 2]; BANDS],
        }
    }

    #[inline(always)]
    pub fn lines(&self, lane: usize) -> [u64; SIDE] {
        std::array::from_fn(|line| self.lines[line][lane % 2][lane / 2])
    }

    /// The cells in view, five to a line, in the codes of a window.
    #[inline(always)]
    pub fn view(&self, simd: S, line: S::u32s, depth: S::u32s) -> [S::u32s; VIEW] {
        let margin = S::u32s::splat(simd, MARGIN as u32);
        let first = depth.max(margin) - margin;
        let (wide_line, wide_skip) = (widen::<S>(line), widen::<S>(first << 2));
        let mut near = [[S::u64s::splat(simd, 0); 2]; VIEW];
        for half in 0..2 {
            let mut lines = [S::u64s::splat(simd, 0); VIEW + 7];
            let far = (wide_line[half] & 8).simd_eq(8);
            for (i, kept) in lines.iter_mut().enumerate() {
                // Lines beyond the edge wrap around, and are blanked below.
                let at = i + SIDE - MARGIN;
                *kept = far.select(
                    self.lines[(at + 8) % SIDE][half],
                    self.lines[at % SIDE][half],
                );
            }
            shift_lines::<S, 4>(&mut lines, wide_line[half]);
            shift_lines::<S, 2>(&mut lines, wide_line[half]);
            shift_lines::<S, 1>(&mut lines, wide_line[half]);
            for i in 0..VIEW {
                near[i][half] = lines[i] >> wide_skip[half];
            }
        }
        let below = (first + margin - depth) << 2;
        let above = (depth.max(13) - 13) << 2;
        let on_grid = S::u32s::splat(simd, 0xF_FFFF) << below;
        let on_grid = on_grid & (S::u32s::splat(simd, 0xF_FFFF) >> above);
        let mut view = [on_grid; VIEW];
        for i in 0..VIEW {
            let cells = narrow::<S>(near[i]) << below;
            let raised = ((cells & 0x7_7777) + EMPTY * 0x1_1111) ^ (cells & 0x8_8888);
            let inside = ((line + i as u32 - margin) & !15).simd_eq(0);
            view[i] = inside.select(raised & on_grid, S::u32s::splat(simd, 0));
        }
        view
    }

    /// Sets a cell to `colour` in the lanes that are `painting`.
    #[inline(always)]
    pub fn paint(
        &mut self,
        simd: S,
        painting: S::mask32s,
        line: S::u32s,
        depth: S::u32s,
        colour: S::u32s,
    ) {
        let marks = painting.select(S::u32s::splat(simd, 1) << line, S::u32s::splat(simd, 0));
        let mut touched = 0;
        for &mark in marks.as_slice() {
            touched |= mark;
        }
        self.loose |= touched;
        let (marks, shift, colour) = (
            widen::<S>(marks),
            widen::<S>(depth << 2),
            widen::<S>(colour),
        );

        let cell = S::u64s::splat(simd, 15);
        let kept = [!(cell << shift[0]), !(cell << shift[1])];
        let block = [colour[0] << shift[0], colour[1] << shift[1]];
        for line in set_bits(touched.into()) {
            for (half, cells) in self.lines[line % SIDE].iter_mut().enumerate() {
                let here = marks[half].simd_eq(1 << line);
                *cells = here.select((*cells & kept[half]) | block[half], *cells);
            }
        }
    }

    /// The gravity of one tick. Returns a bit for each line that may have changed in this tick.
    #[inline(always)]
    pub fn fall(&mut self, simd: S, terrain: &Terrain) -> u32 {
        let changed = self.loose;
        let mut loose = 0;
        for _ in 0..terrain.passes {
            loose = 0;
            for line in set_bits(changed.into()) {
                let walls = terrain.walls[line % SIDE];
                let feet = (walls & CELL_ONES) << 4 | 1;
                let mut moved = S::u64s::splat(simd, 0);
                for cells in &mut self.lines[line % SIDE] {
                    // Blocks are all ones here, so a 1 added at the foot of a stack clears the stack.
                    let unsupported = ((filled::<S>(*cells) & !walls) | LOW_BITS) + feet;
                    let falling = *cells & unsupported & !walls;
                    *cells = (*cells ^ falling) | (falling >> 4);
                    moved |= falling;
                }
                loose |= u32::from(moved.simd_eq(0).any_false()) << line;
            }
        }
        self.loose = loose;
        changed
    }

    /// The blocks in each tile: for each band of lines, a byte to a tile.
    #[inline(always)]
    pub fn band_counts(&self, simd: S, terrain: &Terrain) -> [S::u32s; BANDS] {
        let mut bands = [S::u32s::splat(simd, 0); BANDS];
        for (band, bytes) in bands.iter_mut().enumerate() {
            let mut counts = self.tile_counts(simd, terrain, band);
            for counts in &mut counts {
                *counts = (*counts | (*counts >> 8)) & 0xFFFF_0000_FFFF;
                *counts |= *counts >> 16;
            }
            *bytes = narrow::<S>(counts);
        }
        bands
    }

    /// The blocks in each of the four tiles of a band of lines, in 16 bits apiece.
    #[inline(always)]
    fn tile_counts(&self, simd: S, terrain: &Terrain, band: usize) -> Wide<S> {
        let mut counts = [S::u64s::splat(simd, 0); 2];
        for (half, sum) in counts.iter_mut().enumerate() {
            for line in band * TILE..(band + 1) * TILE {
                let blocks = filled::<S>(self.lines[line][half]);
                *sum += (blocks & (HIGH_BITS & !terrain.walls[line])) >> 3;
            }
            *sum = (*sum + (*sum >> 4)) & 0x0F0F_0F0F_0F0F_0F0F;
            *sum = (*sum + (*sum >> 8)) & 0x00FF_00FF_00FF_00FF;
        }
        counts
    }

    /// Not zero in the lanes where the `changed` lines have moved the cell key.
    #[inline(always)]
    pub fn recount(&mut self, simd: S, terrain: &Terrain, changed: u32) -> S::u32s {
        let mut moves = [S::u64s::splat(simd, 0); 2];
        for band in (0..BANDS).filter(|band| changed >> (band * TILE) & 15 != 0) {
            let counts = self.tile_counts(simd, terrain, band);
            for half in 0..2 {
                let capped = counts[half]
                    .bitcast::<S::u16s>()
                    .min(u16::from(KEY_COUNT_CAP))
                    .bitcast();
                moves[half] |= self.capped[band][half] ^ capped;
                self.capped[band][half] = capped;
            }
        }
        fold::<S>(moves)
    }
}

/// One round of a barrel shifter: drops the first `STEP` lines in the lanes whose `line` has that bit.
#[inline(always)]
fn shift_lines<S: Simd, const STEP: usize>(lines: &mut [S::u64s; VIEW + 7], line: S::u64s) {
    let shifted = (line & STEP as u64).simd_eq(STEP as u64);
    for i in 0..VIEW + STEP - 1 {
        lines[i] = shifted.select(lines[i + STEP], lines[i]);
    }
}
