//! Sealed decision rules for experiments. `docs/architecture.md` is the map.

pub mod sandbox;

pub mod stats;
