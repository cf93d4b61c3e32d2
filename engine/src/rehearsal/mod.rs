//! A gate's real ladder on made-up data. Nothing here reads a table, starts a program or measures a
//! registered seed, and no result depends on the number of threads.

mod chance;
mod defaults;
mod knobs;
mod maker;
mod odds;
mod outcome;
mod pilot;
mod plot;
mod positions;
mod source;
mod stage;
mod sweep;
mod text;
mod work;

pub use chance::Chance;
pub use defaults::with_built_in;
pub use odds::{Odds, odds};
pub use outcome::{Blocker, Outcome, VerdictChance};
pub use pilot::{Finding, Pilot, pilot, pilot_seeds};
pub use plot::plot;
pub use stage::Stage;
pub use sweep::{Curve, Point, Sweep};
pub use work::runs;
