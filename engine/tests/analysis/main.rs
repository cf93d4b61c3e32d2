//! The reasoning behind `gatec check`, through the library.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod brute_force;
mod design;
mod ladders;
mod random_gate;

use gatec::{
    analysis,
    gate::Gate,
    spec::{Document, Severity},
};

const HEAD: &str = "format = 1\ntitle = 't'\nhypothesis = 'h'\n";
const OTHERWISE: &str = "\n[[ladder]]\nverdict = 'PARTIAL'\notherwise = true\n";

/// `body` lacks the head of a spec and its last rung.
fn compile(body: &str) -> Gate {
    let text = format!("{HEAD}{body}{OTHERWISE}");
    let gate = Document::parse("gate.toml", &text).and_then(Gate::compile);
    gate.unwrap_or_else(|error| panic!("{text}\n{:?}", error.problems.map(|all| all.located)))
}

/// Each finding of this severity, as its message and its help.
fn findings(body: &str, severity: Severity) -> Vec<String> {
    let all = analysis::findings(&compile(body)).into_iter();
    all.filter(|problem| problem.severity == severity)
        .map(|problem| format!("{}: {}", problem.message, problem.help.unwrap_or_default()))
        .collect()
}

/// The findings of this severity are as many as `parts`, and hold them in order.
#[track_caller]
fn assert_finds(body: &str, severity: Severity, parts: &[&str]) {
    let found = findings(body, severity);
    let holds = found
        .iter()
        .zip(parts)
        .all(|(one, part)| one.contains(part));
    assert!(
        holds && found.len() == parts.len(),
        "{body}\nwanted {parts:#?}\nfound {found:#?}"
    );
}
