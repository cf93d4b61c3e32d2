//! Applies a gate's rule. One climb serves a live run, a stored record and made-up data alike.

mod climb;
mod decision;
mod evidence;
mod firmness;
pub mod rows;
mod verdict;

pub use climb::{InHand, climb, decide};
pub use decision::{Decision, Ending, RungStates, State};
pub use evidence::{Evidence, Margin, Reading, evidence};
pub use firmness::{BarFirmness, Edge, Firmness, Instead, SeedFirmness, Shift, firmness};
pub use rows::{Row, Table};
pub use verdict::{Facts, Named, Verdict};
