//! The searches over policies: for a repertoire, for goals, and toward one goal.

mod build;
mod compose;
mod fit;
mod goals;
mod novelty;
mod repertoire;
mod scramble;
mod trawl;

pub use build::build;
pub use compose::{Composer, FIRST_SCHEDULE};
pub use fit::{Fitted, Learner, fit};
pub use goals::GoalPool;
pub use repertoire::{Elite, Repertoire};
pub use scramble::{SCRAMBLE_USAGE, scramble_fill};
