//! Sealed decision rules for experiments. `docs/architecture.md` is the map.

pub mod analysis;
pub mod data;
pub mod digest;
pub mod error;
pub mod expr;
pub mod gate;
pub mod ladder;
pub mod limits;
pub mod rehearsal;
pub mod sandbox;
pub mod source;
pub mod spec;
pub mod stats;
pub mod words;
