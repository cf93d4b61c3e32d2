//! A world as the kernel stores it: 16 lines along the pull of gravity, each a `u64` of 4-bit cells.
//!
//! Things fall toward depth 0, the lowest cell of a line, so one routine serves every direction.

use crate::sandbox::{
    BC_TILES, Gravity, SIDE, World,
    end::{TILE, tile_of},
};

/// Cells on a side of what the avatar sees.
pub const VIEW: usize = 5;
/// The lowest bit of every cell.
pub const CELL_ONES: u64 = u64::MAX / 15;
/// A wall is -1 in four bits.
pub const WALL: u64 = 15;

#[derive(Clone, Copy)]
pub struct Terrain {
    pub(super) frame: Frame,
    pub(super) walls: [u64; SIDE],
    pub(super) passes: u32,
    /// Where each tile comes when they are listed by line and then depth.
    pub(super) tile_order: [u8; BC_TILES],
}

/// How lines and depths lie on rows and columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub lines_are_rows: bool,
    pub reversed: bool,
}

impl Frame {
    /// The row and column of a cell.
    pub fn place(self, line: usize, depth: usize) -> (usize, usize) {
        let along = if self.reversed {
            SIDE - 1 - depth
        } else {
            depth
        };
        if self.lines_are_rows {
            (line, along)
        } else {
            (along, line)
        }
    }
}

impl Terrain {
    pub fn new(world: &World) -> Self {
        let frame = Frame {
            lines_are_rows: matches!(world.gravity, Gravity::Left | Gravity::Right),
            reversed: matches!(world.gravity, Gravity::Down | Gravity::Right),
        };
        let wall = |line, depth| {
            let (row, col) = frame.place(line, depth);
            (u64::from(world.is_wall(row, col)) * WALL) << (4 * depth)
        };
        let mut tile_order = [0; BC_TILES];
        for i in 0..BC_TILES {
            let (row, col) = frame.place(i / TILE * TILE, i % TILE * TILE);
            tile_order[tile_of(row, col)] = i as u8;
        }
        Self {
            frame,
            walls: std::array::from_fn(|line| (0..SIDE).map(|depth| wall(line, depth)).sum()),
            // By then everything has landed.
            passes: world.gravity_rate.min(SIDE as u32),
            tile_order,
        }
    }
}
