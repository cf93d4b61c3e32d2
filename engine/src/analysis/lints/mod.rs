//! Faults of design that show without reasoning about the ladder.

mod arms;
mod streams;
mod unread;

use crate::{
    gate::Gate,
    spec::{Problem, Severity},
};

pub fn all(gate: &Gate) -> Vec<Problem> {
    let designs = gate.designs(gate.spec.seeds(), &gate.scope);
    let designs = designs.unwrap_or_default();
    let found = [
        unread::find(gate),
        arms::uncontrolled(gate).into_iter().collect(),
        arms::twins(gate, &designs),
        streams::collisions(&designs),
    ];
    let warning = |problem: Problem| problem.severity(Severity::Warning);
    found.into_iter().flatten().map(warning).collect()
}
