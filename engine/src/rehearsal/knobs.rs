use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Stage;
use crate::{
    data::value::{self, number_text},
    error::{Cause, Error, Result},
    gate::Gate,
    limits,
    spec::SpecPath,
    words::counted,
};

pub const SEEDS: &str = "seeds";

/// The numbers that can be swept, by the names that the command line gives them.
pub type Knobs = BTreeMap<String, SpecPath>;

pub fn knobs(gate: &Gate, scenario: &str) -> Knobs {
    fn leaves(value: &Value, name: String, path: SpecPath, into: &mut Knobs) {
        let Some(table) = value.as_object() else {
            return into.extend([(name, path)]);
        };
        let is_measure = path.matches(&["scenarios", "*", "measures", "*"]);
        for (key, value) in table {
            if !(is_measure && ["kind", "from", "ties"].contains(&key.as_str())) {
                let name = if name.is_empty() {
                    key.clone()
                } else {
                    format!("{name}.{key}")
                };
                leaves(value, name, path.at(key), into);
            }
        }
    }
    let (mut knobs, own) = (Knobs::new(), SpecPath::of("scenarios").at(scenario));
    if !gate.spec.seeds().is_empty() {
        knobs.insert(SEEDS.to_owned(), SpecPath::of(SEEDS));
    }
    if gate.spec.sandbox.is_some() {
        knobs.insert(
            "goals".to_owned(),
            SpecPath::of("sandbox").at("goals").at("count"),
        );
    }
    for (name, path) in [
        ("bars", SpecPath::of("bars")),
        ("", own.at("measures")),
        ("", own.at("sizes")),
    ] {
        if gate.document.get(&path).is_object() {
            leaves(gate.document.get(&path), name.to_owned(), path, &mut knobs);
        }
    }
    knobs
}

/// The spec is compiled again with the value in place, so it meets every check that a written one does.
pub fn stage_at(
    gate: &Gate,
    scenario: &str,
    (key, path): (&str, &SpecPath),
    value: f64,
) -> Result<Stage> {
    let is_whole = value.fract() == 0.0 && value.abs() < value::EXACT_BELOW;
    let written = match path.matches(&[SEEDS]) {
        true if !is_whole || !(1.0..=limits::SWEPT_SEEDS as f64).contains(&value) => {
            let limit = counted(limits::SWEPT_SEEDS, "seed");
            let message = format!(
                "a sweep takes from 1 to {limit}, not {}",
                number_text(value)
            );
            return Err(Error::new(Cause::Usage, message));
        }
        // Only labels: the registered ones stay so that an expression which selects one still can.
        true => {
            let seeds = gate.spec.seeds();
            let more = (0..).filter(|seed| !seeds.contains(seed));
            seeds
                .iter()
                .copied()
                .chain(more)
                .take(value as usize)
                .collect()
        }
        false if is_whole => json!(value as i64),
        false => json!(value),
    };
    let mut document = gate.document.clone();
    document.value["scenarios"] = json!({ scenario: document.value["scenarios"][scenario] });
    let keys = path.steps().iter().map(ToString::to_string);
    *keys.fold(&mut document.value, |table, key| &mut table[key]) = written;
    let gate = Gate::compile(document).map_err(|error| Error {
        message: format!("with `{key}` at {}, {}", number_text(value), error.message),
        ..error
    })?;
    Ok(Stage::new(&gate, &gate.scenarios[0]))
}
