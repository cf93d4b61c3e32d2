//! Times whole `gatec` processes. `docs/performance.md` has the method.
#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "a benchmark may just stop"
)]

mod each;
mod inputs;
#[allow(dead_code, reason = "shared with the tests")]
#[path = "../../tests/cli/project.rs"]
mod project;
mod rivals;
mod sandbox;
mod timing;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Options {
    /// Default: all of them
    parts: Vec<Part>,
    /// The peer's own test of trial-select, as an absolute path
    #[arg(long)]
    peer: Option<PathBuf>,
    /// A Python that has pandas and SciPy
    #[arg(long)]
    python: Option<String>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Sandbox,
    Commands,
    Rivals,
}

fn main() {
    let options = Options::parse();
    let wants = |part| options.parts.is_empty() || options.parts.contains(&part);
    if wants(Part::Sandbox) {
        options
            .peer
            .as_deref()
            .into_iter()
            .for_each(sandbox::against_peer);
        sandbox::cores();
        sandbox::gates();
    }
    if wants(Part::Commands) {
        each::commands();
    }
    if let Some(python) = options.python.as_deref().filter(|_| wants(Part::Rivals)) {
        rivals::compare(python);
    }
}
