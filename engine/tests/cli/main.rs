//! Tests through the real binary: a file for each feature.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod gates;
mod project;

mod git;
mod pilot;
mod rehearse;
mod scenarios;
mod templates;
