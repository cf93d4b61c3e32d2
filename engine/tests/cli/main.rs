//! Tests through the real binary: a file for each feature.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod docs;
mod errors;
mod expressions;
mod gates;
mod generated;
mod project;

mod faults;
mod fuzzed;
mod analysis;
mod attempts;
mod cases;
mod commands;
mod fuzzed;
mod git;
mod ladder;
mod limits;
mod lineage;
mod pilot;
mod properties;
mod rehearse;
mod sandbox;
mod scenarios;
mod sealing;
mod statistics;
mod table_gates;
mod tables;
mod strangers;
mod templates;
mod verify;
