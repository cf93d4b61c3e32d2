//! What tables and commands share: turning a user's text into cells and values.

mod collector;
mod field;
pub mod json;
mod numbers;
mod pattern;
mod policy;
mod sorted;

pub use collector::Collector;
pub use field::{Field, Reading, excerpt};
pub use numbers::Numbers;
pub use pattern::Pattern;
pub use policy::Policy;
pub use sorted::Sorted;
