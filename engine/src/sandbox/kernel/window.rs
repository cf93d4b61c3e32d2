//! The 5x5 cells around the avatar, one window per lane.

use fearless_simd::prelude::*;

use super::{
    avatar::{PAINT, PER_COLOUR},
    terrain::{Frame, VIEW},
};

/// A cell's code is its value plus this, or 0 beyond the edge.
pub const EMPTY: u32 = 5;
const MIDDLE: usize = VIEW / 2;

#[derive(Clone, Copy)]
pub struct Window<S: Simd> {
    /// Four bits to a cell.
    columns: [S::u32s; VIEW],
    /// Whether the bottom row is in the lowest bits.
    upended: bool,
}

impl<S: Simd> Window<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        Self {
            columns: [S::u32s::splat(simd, 0); VIEW],
            upended: false,
        }
    }

    #[inline(always)]
    pub fn new(simd: S, frame: Frame, lines: [S::u32s; VIEW]) -> Self {
        if !frame.lines_are_rows {
            return Self {
                columns: lines,
                upended: frame.reversed,
            };
        }
        let mut window = Self::blank(simd);
        for (col, column) in window.columns.iter_mut().enumerate() {
            for &line in lines.iter().rev() {
                *column = (*column << 4) | ((line >> shift(frame.reversed, col)) & 15);
            }
        }
        window
    }

    #[inline(always)]
    pub fn reach(&self) -> Reach<S> {
        Reach(
            self.code(MIDDLE - 1, MIDDLE)
                | self.code(MIDDLE + 1, MIDDLE) << 4
                | self.code(MIDDLE, MIDDLE - 1) << 8
                | self.code(MIDDLE, MIDDLE + 1) << 12
                | self.code(MIDDLE, MIDDLE) << (4 * PAINT),
        )
    }

    #[inline(always)]
    fn code(&self, row: usize, col: usize) -> S::u32s {
        (self.columns[col] >> shift(self.upended, row)) & 15
    }

    #[inline(always)]
    pub fn inputs(&self, row: usize) -> [S::f32s; VIEW] {
        let shift = shift(self.upended, row);
        // In the mantissa of this power of two, the row's cells count in ones.
        let power = (1u32 << (23 - shift)) as f32;
        let mut inputs = [S::f32s::from_bits(self.columns[0]); VIEW];
        for (input, &column) in inputs.iter_mut().zip(&self.columns) {
            let raised = S::f32s::from_bits((column & (15 << shift)) | power.to_bits());
            *input = (raised - (power + EMPTY as f32)).max(-4.5) * PER_COLOUR;
        }
        inputs
    }
}

/// The code of the cell that each action would touch, in four bits apiece.
#[derive(Clone, Copy)]
pub struct Reach<S: Simd>(S::u32s);

impl<S: Simd> Reach<S> {
    /// The lanes where `action` meets neither a wall nor the edge.
    #[inline(always)]
    pub fn allows(self, action: S::u32s) -> S::mask32s {
        ((self.0 >> (action << 2)) & 15)
            .bitcast::<S::i32s>()
            .simd_gt(EMPTY as i32 - 1)
    }

    #[inline(always)]
    pub fn stands_on(self, colour: S::u32s) -> S::mask32s {
        (self.0 >> (4 * PAINT)).simd_eq(colour + EMPTY)
    }
}

#[inline(always)]
fn shift(reversed: bool, cell: usize) -> u32 {
    4 * if reversed { VIEW - 1 - cell } else { cell } as u32
}
