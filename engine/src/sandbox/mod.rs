//! The built-in world and its search. It knows nothing of specs, files or clocks.
//!
//! `docs/sandbox.md` defines the behaviour to the bit.

mod design;
mod lcg;
mod world;

pub use design::{
    ArmDesign, BuildParams, DescriptorDesign, DescriptorKind, Design, FitParams, Generator,
    GoalKind, KeyBlock, Recipe, RepertoireDesign, Retrieval, Rewire, Start, TargetDesign,
};
pub use world::{Gravity, Walls, World};

/// Rows of the grid, and columns.
pub const SIDE: usize = 16;
pub const CELLS: usize = SIDE * SIDE;
pub const TICKS: usize = 64;
pub const ACTIONS: usize = 6;
/// Numbers in an observation.
pub const INPUTS: usize = 29;
pub const HIDDEN: usize = 8;
/// Weights in a policy.
pub const POLICY_DIM: usize = HIDDEN * (INPUTS + 1) + ACTIONS * (HIDDEN + 1);
pub const BC_TILES: usize = 16;
pub const BC_DIM: usize = BC_TILES + 2;
/// Members of the pool that `trial` and `pool-random` choose from: the nearest elites and the zero policy.
pub const POOL: usize = 9;
/// Elites that `compose` schedules.
pub const COMPOSED: usize = 4;
