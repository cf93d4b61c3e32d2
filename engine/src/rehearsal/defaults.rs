//! What a rehearsal assumes where a scenario is silent. Every default treats the arms alike.

use std::collections::BTreeMap;

use serde_json::json;

use crate::{
    data::{Kind, MeasureId, Origin},
    error::Result,
    expr::{Cellwise, NodeId, Op, Program},
    gate::{
        Gate, Scenario,
        scenarios::{Parameter, Recipe},
    },
    source::sandbox::SandboxMeasure,
    spec::DistributionKind as Family,
};

/// Labels of each open axis, by how many such axes there are, so that a grid stays small.
const OPEN_SIZES: [u32; 5] = [1000, 10, 5, 3, 3];
const TRIALS: f64 = 100.0;

/// The gate, with a scenario of nothing but defaults if it has none.
pub fn with_built_in(gate: Gate) -> Result<Gate> {
    if !gate.scenarios.is_empty() {
        return Ok(gate);
    }
    let (axes, mut document) = (&gate.grid.axes, gate.document);
    let size = OPEN_SIZES[axes.open().len().clamp(1, OPEN_SIZES.len()) - 1];
    let sizes: BTreeMap<_, _> = axes.names(axes.open()).map(|name| (name, size)).collect();
    document.value["scenarios"] =
        json!({ "built-in": { "hypothesis_holds": false, "sizes": sizes } });
    Gate::compile(document)
}

/// What the expressions need a number to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Positive,
    /// A count with no number of trials beside it.
    Events,
    Successes,
    Trials,
}

pub fn uses(program: &Program) -> BTreeMap<MeasureId, Use> {
    use {Cellwise as F, Use::*};
    let mut found = BTreeMap::new();
    for id in program.ids() {
        let Op::Apply(function, arguments) = &program[id].op else {
            continue;
        };
        let wanted: &[Option<Use>] = match function {
            F::Ln | F::Sqrt => &[Some(Positive)],
            F::Divide => &[None, Some(Positive)],
            F::McnemarP(_) => &[Some(Events); 2],
            F::BinomP(_) | F::Wilson(_) => &[Some(Successes), Some(Trials)],
            F::FisherP(_) | F::PropZP(_) | F::Newcombe(_) => {
                &[Some(Successes), Some(Trials), Some(Successes), Some(Trials)]
            }
            _ => &[],
        };
        for (&argument, wanted) in arguments.iter().zip(wanted) {
            for (measure, wanted) in wanted.iter().flat_map(|&w| roots(program, argument, w)) {
                let known = found.entry(measure).or_insert(wanted);
                *known = wanted.max(*known);
            }
        }
    }
    found
}

/// The measures that a use of `node` falls on.
fn roots(program: &Program, node: NodeId, wanted: Use) -> Vec<(MeasureId, Use)> {
    let nodes = match wanted {
        Use::Positive => program.under([node]),
        _ => [program.unselected(node)].into(),
    };
    let measure = |node: NodeId| match program[node].op {
        Op::Measure(measure) => Some((measure, wanted)),
        _ => None,
    };
    nodes.into_iter().filter_map(measure).collect()
}

/// A recipe for a measure that the scenario leaves out, and how to say what it assumes.
pub fn recipe(
    gate: &Gate,
    scenario: &mut Scenario,
    id: MeasureId,
    used: Option<Use>,
) -> (Recipe, String) {
    use SandboxMeasure as S;
    let plain = |family, numbers: &[f64], words: &str| {
        let parameters = numbers.iter().copied().map(Parameter::Number).collect();
        (Recipe::plain(id, family, parameters), words.to_owned())
    };
    let constant = |value: f64| plain(Family::Constant, &[value], &format!("is always {value}"));
    let positive = || {
        plain(
            Family::LogNormal,
            &[1.0, 0.5],
            "is log-normal, with median 1 and sd 0.5",
        )
    };
    let measure = &gate.grid[id];
    let in_sandbox = S::named(&measure.name).filter(|_| measure.origin == Origin::Sandbox);
    match (in_sandbox, measure.kind, used) {
        (Some(S::Pick | S::ReplayKey), ..) => {
            let pick = gate.grid.find_measure(S::Pick.name());
            let pick = pick.and_then(|pick| scenario.recipe(pick));
            let pick = pick.filter(|pick| pick.kind == Family::Differs);
            let (recipe, words) = match pick {
                Some(_) => plain(Family::Differs, &[1.0], "differs wherever `pick` does"),
                None => plain(Family::Differs, &[1.0], "differs between any two arms"),
            };
            let ties = pick.map(|pick| pick.measure);
            let recipe = Recipe { ties, ..recipe };
            (recipe.differing(0, &mut scenario.grid), words)
        }
        (Some(S::D | S::DStart | S::Gap), ..) => positive(),
        (Some(S::Leaks | S::ReplayMismatches), ..) => constant(0.0),
        (Some(S::Goals), ..) => {
            let count = gate.spec.sandbox.as_ref().map_or(0, |s| s.goals.count());
            plain(Family::Constant, &[count.into()], "is the number of goals")
        }
        (Some(S::Draws | S::Elites | S::Active | S::Pairs), ..) => constant(100.0),
        (_, Kind::Boolean, _) if measure.blind => plain(Family::Constant, &[1.0], "is always true"),
        (_, Kind::Boolean, _) => plain(Family::Bernoulli, &[0.5], "is true half of the time"),
        (_, Kind::Text, _) => {
            let text = scenario.grid.intern("made up");
            plain(Family::Constant, &[text], "is always the same text")
        }
        (.., Some(Use::Trials)) => constant(TRIALS),
        (.., Some(Use::Successes)) => {
            let words = format!("counts the heads in {TRIALS} tosses of a coin");
            plain(Family::Binomial, &[0.5, TRIALS], &words)
        }
        (.., Some(Use::Events)) => plain(
            Family::Binomial,
            &[0.001, 50_000.0],
            "counts rare events, 50 on average",
        ),
        (.., Some(Use::Positive)) => positive(),
        (.., None) => plain(
            Family::Normal,
            &[0.0, 1.0],
            "is normal, with mean 0 and sd 1",
        ),
    }
}
