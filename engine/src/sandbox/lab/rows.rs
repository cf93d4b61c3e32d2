//! What a lab reports for one arm at one goal.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    pub target: usize,
    pub goal: usize,
    pub arm: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub target: usize,
    pub goal: usize,
    pub arm: usize,
    /// The elite's position, or -1 for the zero policy. For `compose`, the nearest elite.
    pub pick: i64,
    /// The final cell key of the pick, rolled in the target world.
    pub replay_key: u64,
    /// The score before any fit. For `compose`, that of the first schedule.
    pub d_start: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    pub target: usize,
    pub goal: usize,
    pub arm: usize,
    pub d: f64,
    pub hit: bool,
    /// The normals that the fit took from its stream.
    pub draws: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub target: usize,
    pub goal: usize,
    pub arm: usize,
    pub descriptor: usize,
    /// The squared distance from goal to pick in the z-scaled descriptor, or NaN for the zero policy.
    pub gap: f64,
}
