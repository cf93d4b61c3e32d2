//! Finds the flaws of a gate before any data exist.

mod bars;
mod budget;
mod dead;
mod inquiry;
mod lints;
mod measures;
mod model;
mod overlaps;
mod proof;
mod review;
mod witness;

pub use inquiry::{Answer, Inquiry};
pub use model::Goal;
pub use witness::Witness;

use crate::{
    gate::Gate,
    spec::{self, Problem},
};

/// What `check` and `freeze` show. An error is a proved flaw that the spec does not acknowledge.
pub fn findings(gate: &Gate) -> Vec<Problem> {
    [review::findings(gate), lints::all(gate)].concat()
}

/// Each flaw that the spec acknowledges, and its reason. It proves nothing, so it is cheap.
pub fn acknowledgements(gate: &Gate) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (at, rung) in gate.spec.ladder.iter().enumerate() {
        for (name, reason) in &rung.acknowledge {
            let what = match name.as_str() {
                spec::Rung::ITSELF => rung_name(gate, at),
                clause => format!("clause {clause} of {}", rung_name(gate, at)),
            };
            all.push((what, reason.clone()));
        }
    }
    all
}

/// `rung 3 (GO)`, since verdicts may repeat.
fn rung_name(gate: &Gate, at: usize) -> String {
    format!("rung {} ({})", at + 1, gate.rule.rungs[at].verdict)
}
