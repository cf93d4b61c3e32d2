//! The grid that a policy plays in.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{SIDE, lcg::Lcg};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct World {
    pub walls: Walls,
    pub variant: u64,
    pub gravity: Gravity,
    /// Gravity passes per tick. Any number will do, 0 included.
    pub gravity_rate: u32,
}

/// The layout of the walls: `open` has none, `shelves` two rows and `columns` three columns with a gap
/// in each, `room` a box with a door, and `scatter` up to 14 single cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Walls {
    #[default]
    Open,
    Shelves,
    Columns,
    Room,
    Scatter,
}

/// The side that blocks fall toward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Gravity {
    #[default]
    Down,
    Up,
    Left,
    Right,
}

impl World {
    /// The row and column where the avatar starts.
    pub const START: (usize, usize) = (8, 8);

    /// A world with the default gravity: down, one pass a tick.
    pub fn new(walls: Walls, variant: u64) -> Self {
        Self {
            walls,
            variant,
            gravity: Gravity::Down,
            gravity_rate: 1,
        }
    }

    pub fn is_wall(&self, row: usize, col: usize) -> bool {
        let modulo = |n: u64| (self.variant % n) as usize;
        let outside_gap = |at: usize, gap: usize| at != gap && at != gap + 1;
        let wall = match self.walls {
            Walls::Open => false,
            Walls::Shelves => {
                (row == 5 && outside_gap(col, 2 + modulo(5)))
                    || (row == 10 && outside_gap(col, 9 + 3 * modulo(5) % 5))
            }
            Walls::Columns => (0..3).any(|k| {
                col == 3 + 5 * k + modulo(2) && outside_gap(row, 2 + (modulo(11) + 4 * k) % 11)
            }),
            Walls::Room => {
                (4..=12).contains(&row)
                    && (4..=11).contains(&col)
                    && (row == 4
                        || row == 12
                        || col == 4
                        || (col == 11 && outside_gap(row, 4 + modulo(8))))
            }
            Walls::Scatter => {
                let mut lcg = Lcg(self.variant.wrapping_mul(2).wrapping_add(1));
                (0..14).any(|_| (lcg.draw() % 256) as usize == col * SIDE + row)
            }
        };
        wall && (row, col) != Self::START
    }
}
