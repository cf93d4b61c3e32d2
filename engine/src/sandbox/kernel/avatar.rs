//! One avatar per lane.

use fearless_simd::prelude::*;

use super::{terrain::Frame, window::Reach};
use crate::sandbox::{SIDE, World};

pub const PAINT: u32 = 4;
const NEXT_BRUSH: u32 = 5;
const COLOURS: u32 = 9;
/// Times this, every cell value and brush gives exactly what a division would.
pub const PER_COLOUR: f32 = 1.0 / COLOURS as f32;
const LAST: u32 = SIDE as u32 - 1;

#[derive(Clone, Copy)]
pub struct Avatar<S: Simd> {
    pub row: S::u32s,
    pub col: S::u32s,
    pub brush: S::u32s,
}

impl<S: Simd> Avatar<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            row: S::u32s::splat(simd, World::START.0 as u32),
            col: S::u32s::splat(simd, World::START.1 as u32),
            brush: S::u32s::splat(simd, 1),
        }
    }

    #[inline(always)]
    pub fn line_and_depth(&self, frame: Frame) -> (S::u32s, S::u32s) {
        let (line, along) = if frame.lines_are_rows {
            (self.row, self.col)
        } else {
            (self.col, self.row)
        };
        (line, along ^ if frame.reversed { LAST } else { 0 })
    }

    #[inline(always)]
    pub fn place_inputs(&self) -> [S::f32s; 2] {
        [
            float::<S>(self.row) / LAST as f32,
            float::<S>(self.col) / LAST as f32,
        ]
    }

    #[inline(always)]
    pub fn brush_input(&self) -> S::f32s {
        float::<S>(self.brush) * PER_COLOUR
    }

    /// Moves, or takes the next brush.
    #[inline(always)]
    pub fn after(self, simd: S, action: S::u32s, reach: Reach<S>) -> Self {
        let open = reach.allows(action);
        let (up, down) = (open & action.simd_eq(0), open & action.simd_eq(1));
        let (left, right) = (open & action.simd_eq(2), open & action.simd_eq(3));
        let next = self
            .brush
            .simd_eq(COLOURS)
            .select(S::u32s::splat(simd, 1), self.brush + 1);
        Self {
            row: up.select(self.row - 1, down.select(self.row + 1, self.row)),
            col: left.select(self.col - 1, right.select(self.col + 1, self.col)),
            brush: action.simd_eq(NEXT_BRUSH).select(next, self.brush),
        }
    }

    /// The row and the column in one number.
    #[inline(always)]
    pub fn place(&self) -> S::u32s {
        self.row << 4 | self.col
    }
}

#[inline(always)]
fn float<S: Simd>(small: S::u32s) -> S::f32s {
    small.bitcast::<S::i32s>().to_float()
}
