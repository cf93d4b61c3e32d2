//! Tests through the real binary: a file for each feature.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod gates;
mod project;

mod analysis;
mod attempts;
mod cases;
mod commands;
mod docs;
mod errors;
mod expressions;
mod faults;
mod firmness;
mod fuzzed;
mod generated;
mod git;
mod ladder;
mod limits;
mod lineage;
mod pages;
mod pilot;
mod properties;
mod rehearse;
mod sandbox;
mod scenarios;
mod sealing;
mod statistics;
mod stored;
mod strangers;
mod table_gates;
mod tables;
mod templates;
mod terminal;
mod verify;
