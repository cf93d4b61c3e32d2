//! The built-in world and its search. It knows nothing of specs, files or clocks.
//!
//! `docs/sandbox.md` defines the behaviour to the bit. [`Lab`] is the way in; the public modules are
//! its parts, for tests and benchmarks.

mod cost;
mod design;
pub mod end;
mod error;
mod isa;
pub mod kernel;
mod lab;
mod lanes;
mod lcg;
mod moments;
pub mod policy;
pub mod random;
pub mod retrieval;
pub mod search;
mod start;
mod world;

pub use cost::Cost;
pub use design::{
    ArmDesign, BuildParams, DescriptorDesign, DescriptorKind, Design, FitParams, Generator,
    GoalKind, KeyBlock, MAX_RATE, Recipe, RepertoireDesign, Retrieval, Rewire, Start, TargetDesign,
};
pub use error::SandboxError;
pub use isa::Isa;
pub use lab::{Fit, Gap, Lab, Pick};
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
