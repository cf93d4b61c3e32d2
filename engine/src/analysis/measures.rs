//! What is known of a measure before it is measured.

use std::collections::BTreeSet;

use super::model::Traits;
use crate::{
    data::{Kind, MeasureId, Origin, value::UNDEFINED},
    expr::{Cellwise, NodeId, Op, Reducer},
    gate::Gate,
    source::sandbox::SandboxMeasure,
};

pub fn in_sandbox(gate: &Gate, measure: MeasureId) -> Option<SandboxMeasure> {
    let measure = &gate.grid[measure];
    SandboxMeasure::named(&measure.name).filter(|_| measure.origin == Origin::Sandbox)
}

pub fn traits(gate: &Gate, id: MeasureId) -> Traits {
    use SandboxMeasure::{D, DStart, Gap};
    let measure = &gate.grid[id];
    let missing = match measure.origin {
        Origin::Sandbox => None,
        Origin::Table(at) => gate.spec.all_tables().nth(at).and_then(|(_, t)| t.missing),
        Origin::Command(at) => gate.spec.commands[at].missing,
    };
    let is_counted = in_sandbox(gate, id).is_some_and(|own| !matches!(own, D | DStart | Gap));
    Traits {
        whole: measure.kind != Kind::Number || is_counted,
        boolean: measure.kind == Kind::Boolean,
        skippable: missing.is_some_and(|missing| missing.drop),
    }
}

/// A user's number may be anything. The sandbox's distances and counts are at least 0.
pub fn can_be_negative(gate: &Gate, measure: MeasureId) -> bool {
    let is_name = |own| matches!(own, SandboxMeasure::Pick | SandboxMeasure::ReplayKey);
    gate.grid[measure].kind == Kind::Number && in_sandbox(gate, measure).is_none_or(is_name)
}

/// What made-up data put in a measure's cells.
#[derive(Clone, Copy, Debug)]
pub struct Guess {
    /// The span of plausible values, where a search starts.
    usual: [f64; 2],
    possible: [f64; 2],
    whole: bool,
    may_be_undefined: bool,
}

impl Guess {
    /// For each measure. `nodes` are those that the rule reads, and text has `texts` values.
    pub fn all(gate: &Gate, nodes: &BTreeSet<NodeId>, texts: usize) -> Vec<Self> {
        use SandboxMeasure::{D, DStart, Gap, Pick, ReplayKey};
        let [successes, trials] = counts(gate, nodes);
        let guess = |id: MeasureId| {
            let is_count = successes.contains(&id) || trials.contains(&id);
            let (usual, most) = match (gate.grid[id].kind, in_sandbox(gate, id)) {
                (Kind::Boolean, _) => ([-0.5, 1.5], 1.0),
                (Kind::Text, _) => ([-0.5, texts as f64 - 0.5], texts as f64 - 1.0),
                (_, Some(Pick | ReplayKey)) => ([0.0, 5000.0], f64::MAX),
                (_, Some(D | DStart | Gap)) => ([0.8, 1.2], f64::MAX),
                (_, Some(_)) => ([0.0, 0.0], f64::MAX),
                _ if trials.contains(&id) => ([100.0, 100.0], f64::MAX),
                _ if is_count => ([20.0, 40.0], f64::MAX),
                _ => ([0.45, 0.55], f64::MAX),
            };
            let is_own = gate.grid[id].origin != Origin::Sandbox;
            let is_signed = is_own && !is_count && can_be_negative(gate, id);
            Self {
                usual,
                possible: [if is_signed { f64::MIN } else { 0.0 }, most],
                whole: is_count || traits(gate, id).whole,
                may_be_undefined: is_own,
            }
        };
        gate.grid.measure_ids().map(guess).collect()
    }

    /// The plausible value that lies this share of the way up their span.
    pub fn at(self, share: f64) -> f64 {
        let [low, high] = self.usual;
        let value = low + (high - low) * share;
        let digits = if self.whole { 1.0 } else { 1000.0 };
        ((value * digits).round() / digits).clamp(self.possible[0], self.possible[1]) + 0.0
    }

    /// The possible value that best stands for a move from `now` to `target`.
    pub fn nearest(self, target: f64, now: f64) -> f64 {
        let value = match target {
            _ if !target.is_finite() => {
                return if self.may_be_undefined {
                    UNDEFINED
                } else {
                    now
                };
            }
            _ if self.whole && target.round() == now => now + (target - now).signum(),
            _ if self.whole => target.round(),
            // A distance of exactly 0 would make every ratio absurd.
            _ if target < self.possible[0] => now / 2.0,
            _ => target,
        };
        value.clamp(self.possible[0], self.possible[1]) + 0.0
    }
}

/// The measures that a test on counts takes as its successes, and those that it takes as its trials.
fn counts(gate: &Gate, nodes: &BTreeSet<NodeId>) -> [BTreeSet<MeasureId>; 2] {
    use Cellwise as C;
    let mut roles: [BTreeSet<NodeId>; 2] = Default::default();
    let mut found: [BTreeSet<MeasureId>; 2] = Default::default();
    for node in nodes.iter().rev() {
        let op = &gate.program[*node].op;
        if let Op::Apply(function, arguments) = op {
            let own: &[usize] = match function {
                C::McnemarP(_) => &[0, 0],
                C::BinomP(_) | C::Wilson(_) => &[0, 1],
                C::FisherP(_) | C::PropZP(_) | C::Newcombe(_) => &[0, 1, 0, 1],
                _ => &[],
            };
            for (&role, &argument) in own.iter().zip(arguments) {
                roles[role].insert(argument);
            }
        }
        for (role, found) in roles
            .iter_mut()
            .zip(&mut found)
            .filter(|(role, _)| role.contains(node))
        {
            match op {
                Op::Measure(measure) => found.extend([*measure]),
                Op::Select { .. } | Op::Apply(C::Add | C::Subtract, _) => {
                    role.extend(op.children())
                }
                Op::Reduce(sum) if sum.reducer == Reducer::Sum => {
                    role.extend([sum.samples[0].value])
                }
                _ => {}
            }
        }
    }
    found
}
