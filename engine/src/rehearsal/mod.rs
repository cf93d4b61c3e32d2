//! A gate's real ladder on made-up data. Nothing here reads a table, starts a program or measures a
//! registered seed, and no result depends on the number of threads.

mod chance;
mod defaults;
mod maker;
mod odds;
mod outcome;
mod source;
mod stage;
mod work;

pub use chance::Chance;
pub use defaults::built_in;
pub use odds::{Odds, odds};
pub use outcome::{Blocker, Outcome, VerdictChance};
pub use stage::Stage;
