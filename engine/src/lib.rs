//! Sealed decision rules for experiments. `docs/architecture.md` is the map.

pub mod analysis;
pub mod cli;
pub mod data;
pub mod digest;
pub mod draft;
pub mod error;
pub mod expr;
pub mod flow;
pub mod gate;
pub mod ladder;
pub mod limits;
pub mod plain;
pub mod record;
pub mod rehearsal;
pub mod report;
pub mod sandbox;
pub mod seal;
pub mod source;
pub mod spec;
pub mod stats;
pub mod words;
