//! Comparisons that compare nothing.

use indexmap::IndexMap;

use super::unread::arms_in;
use crate::{
    data::Origin,
    gate::Gate,
    sandbox::{ArmDesign, Design, Start},
    source::command::arm_keys_used,
    spec::{Problem, Role, SpecPath, Spot},
    words::{listed, quoted},
};

fn spot(arm: &str) -> Spot {
    Spot::Key(SpecPath::of("arms").at(arm))
}

/// A treatment that the ladder reads beside no control or baseline.
pub fn uncontrolled(gate: &Gate) -> Option<Problem> {
    let clauses = gate.rule.rungs.iter().flat_map(|rung| &rung.clauses);
    let read = arms_in(clauses.map(|clause| &clause.needs));
    let having = |roles: &[Role]| -> Vec<(usize, &String)> {
        let arms = gate.spec.arms.iter().enumerate();
        arms.filter(|(_, (_, arm))| arm.role.is_some_and(|role| roles.contains(&role)))
            .map(|(at, (name, _))| (at, name))
            .collect()
    };
    let treatments = having(&[Role::Treatment]);
    let controls = having(&[Role::Control, Role::Baseline]);
    let any_read = |arms: &[(usize, &String)]| arms.iter().any(|(at, _)| read.contains(at));
    let names = |arms: &[(usize, &String)]| listed(arms.iter().map(|(_, name)| quoted(name)));
    let help = match controls[..] {
        [] => "give an arm the role `control` or `baseline`, and compare with it".to_owned(),
        _ if any_read(&treatments) && !any_read(&controls) => {
            format!("no rung reads {}", names(&controls))
        }
        _ => return None,
    };
    let message = format!(
        "the ladder has no control or baseline for {}",
        names(&treatments)
    );
    Some(Problem::new(spot(treatments.first()?.1), message).help(help))
}

/// Arms that differ in nothing but their names and roles.
pub fn twins(gate: &Gate, designs: &[Design]) -> Vec<Problem> {
    let (recipes, help) = match designs.first() {
        Some(first) => {
            // Two descriptors that agree at the first and the last seed are written alike.
            let ends = [first, designs.last().unwrap_or(first)];
            let recipe = |at: usize| ends.map(|design| recipe(design, &design.arms[at])).concat();
            let help = "they have the same start, key and fit; to repeat an arm under other noise, give it a `replicate`";
            ((0..first.arms.len()).map(recipe).collect(), help)
        }
        None => {
            let help = "every command gets the same arguments for each; pass `{arm}`, or an `{arm.KEY}` in which they differ";
            (arguments(gate), help)
        }
    };
    let mut alike: IndexMap<String, Vec<&String>> = IndexMap::new();
    for (recipe, name) in recipes.into_iter().zip(gate.spec.arms.keys()) {
        alike.entry(recipe).or_default().push(name);
    }
    let twins = alike.into_values().filter(|names| names.len() > 1);
    twins
        .map(|names| {
            let message = format!("{} are the same arm", listed(names.iter().map(quoted)));
            Problem::new(spot(names[1]), message).help(help)
        })
        .collect()
}

/// All that the sandbox knows of an arm, with each descriptor written out.
fn recipe(design: &Design, arm: &ArmDesign) -> String {
    let retrieval = match &arm.start {
        Start::Zero | Start::Random { .. } => format!("{:?}", arm.start),
        Start::Nearest(by) | Start::Trial(by) | Start::PoolRandom(by) | Start::Compose(by) => {
            let blocks = by.key.iter();
            let key = blocks.map(|b| (design.descriptors[b.descriptor].kind, b.z_scaled));
            format!("{:?}", (by.from, key.collect::<Vec<_>>()))
        }
    };
    let kind = std::mem::discriminant(&arm.start);
    format!("{:?}", (kind, retrieval, arm.fit, arm.replicate))
}

/// What commands are told of each arm. Empty if anything else can tell the arms apart.
fn arguments(gate: &Gate) -> Vec<String> {
    let (grid, commands) = (&gate.grid, &gate.spec.commands);
    let Some(arm) = grid.axes.arm() else {
        return Vec::new();
    };
    let is_run_per_arm = |origin| {
        let Origin::Command(at) = origin else {
            return false;
        };
        let each = commands[at].each.as_ref();
        let is_named = commands[at].run.iter().any(|text| text.contains("{arm}"));
        !is_named && each.is_none_or(|each| each.contains(&grid.axes[arm].name))
    };
    let per_arm = (grid.measures.iter()).filter(|measure| measure.domain.axes().contains(arm));
    let origins: Vec<Origin> = per_arm.map(|measure| measure.origin).collect();
    if origins.is_empty() || !origins.into_iter().all(is_run_per_arm) {
        return Vec::new();
    }
    let keys = arm_keys_used(&gate.spec);
    let told = |name: &String| {
        let written = gate.document.get(&SpecPath::of("arms").at(name));
        let values = keys.iter().map(|key| written[key].to_string());
        values.collect::<Vec<_>>().join("\n")
    };
    gate.spec.arms.keys().map(told).collect()
}
