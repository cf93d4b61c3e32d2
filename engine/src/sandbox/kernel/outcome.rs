//! The final state of a rollout.

use super::terrain::{CELL_ONES, Frame, WALL};
use crate::sandbox::{SIDE, end::End, lanes::set_bits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub end: End,
    pub brush: u8,
    /// 0 unless the roller was asked for it.
    pub settle: u8,
    pub(super) frame: Frame,
    pub(super) lines: [u64; SIDE],
}

impl Outcome {
    /// The row, column and colour of every block.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, usize, u8)> {
        self.lines
            .iter()
            .enumerate()
            .flat_map(move |(line, &cells)| {
                let filled = (cells | cells >> 1 | cells >> 2 | cells >> 3) & CELL_ONES;
                set_bits(filled).filter_map(move |bit| {
                    let (row, col) = self.frame.place(line, bit / 4);
                    let colour = cells >> bit & 15;
                    (colour != WALL).then_some((row, col, colour as u8))
                })
            })
    }
}
