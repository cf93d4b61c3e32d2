//! The same rehearsal at several values of one number in the spec.

use std::{collections::BTreeMap, str::FromStr};

use serde::Serialize;

use super::{
    Outcome,
    knobs::{Knobs, SEEDS, knobs, stage_at},
    work,
};
use crate::{
    error::{Cause, Error, Result},
    gate::{Gate, Scenario},
    limits,
    spec::SpecPath,
    stats::paper,
    words::{counted, listed, quoted, suggest},
};

const STEPS_IN_A_RANGE: u32 = 10;
/// Stands for the one effect of a scenario that has only one.
const EFFECT: &str = "effect";

/// `seeds=3,5,10` or `accuracy.add.new=0..0.05`.
#[derive(Clone, Debug)]
pub struct Sweep {
    key: String,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    Listed(Vec<f64>),
    Range(f64, f64),
}

#[derive(Clone, Debug, Serialize)]
pub struct Curve {
    pub scenario: String,
    pub key: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Point {
    pub value: f64,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl FromStr for Sweep {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shape = "write a name and its values, as in `seeds=3,5,10` or `effect=0..0.05`";
        let (key, values) = text.rsplit_once('=').ok_or(shape)?;
        let number = |text: &str| {
            let number = text.trim().parse().ok().filter(|x: &f64| x.is_finite());
            number.ok_or_else(|| format!("`{text}` is not a number"))
        };
        let values = match values.split_once("..") {
            Some((from, to)) => Values::Range(number(from)?, number(to)?),
            None if values.split(',').count() > limits::SWEEP_POINTS => {
                let limit = counted(limits::SWEEP_POINTS, "value");
                return Err(format!("this is past the limit of {limit}"));
            }
            None => Values::Listed(values.split(',').map(number).collect::<Result<_, _>>()?),
        };
        let key = key.trim().to_owned();
        Ok(Self { key, values })
    }
}

impl Sweep {
    /// A curve for each of `scenarios` that has the number.
    pub fn curves(
        &self,
        gate: &Gate,
        scenarios: &[&Scenario],
        runs: Option<u32>,
    ) -> Result<Vec<Curve>> {
        let knobs: Vec<_> = scenarios.iter().map(|s| knobs(gate, &s.name)).collect();
        let mut staged = Vec::new();
        for (scenario, knobs) in scenarios.iter().zip(&knobs) {
            if let Some((key, path)) = self.knob(knobs)? {
                let at = |value| Ok((value, stage_at(gate, &scenario.name, (key, path), value)?));
                let stages = self.values(path).into_iter().map(at);
                staged.push((scenario, key, stages.collect::<Result<Vec<_>>>()?));
            }
        }
        if staged.is_empty() {
            let known: indexmap::IndexSet<_> = knobs.iter().flat_map(BTreeMap::keys).collect();
            let message = format!("there is no number `{}` to sweep", self.key);
            return Err(Error::new(Cause::Usage, message).help(suggest(&self.key, known)));
        }
        let stages = staged.iter().flat_map(|(.., stages)| stages);
        let runs = work::runs(stages.map(|(_, stage)| stage), runs)?;
        let curves = staged.into_iter().map(|(scenario, key, stages)| {
            let points = stages.into_iter().map(|(value, stage)| {
                let outcome = stage.rehearse(runs)?;
                Ok(Point { value, outcome })
            });
            Ok(Curve {
                scenario: scenario.name.clone(),
                key: key.clone(),
                points: points.collect::<Result<_>>()?,
            })
        });
        curves.collect()
    }

    fn knob<'a>(&self, knobs: &'a Knobs) -> Result<Option<(&'a String, &'a SpecPath)>> {
        if self.key != EFFECT || knobs.contains_key(EFFECT) {
            return Ok(knobs.get_key_value(&self.key));
        }
        let is_in =
            |path: &SpecPath, table| path.matches(&["scenarios", "*", "measures", "*", table, "*"]);
        let effects = knobs
            .iter()
            .filter(|(_, path)| is_in(path, "add") || is_in(path, "times"));
        match effects.collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => {
                let help = format!(
                    "choose from {}",
                    listed(several.iter().map(|e| quoted(e.0)))
                );
                Err(Error::new(Cause::Usage, "a scenario has more than one effect").help(help))
            }
        }
    }

    /// Ascending and distinct.
    fn values(&self, path: &SpecPath) -> Vec<f64> {
        let mut values = match self.values {
            Values::Listed(ref values) => values.clone(),
            Values::Range(from, to) => {
                let counts: [&[_]; 4] = [
                    &[SEEDS],
                    &["sandbox", "goals", "count"],
                    &["scenarios", "*", "sizes", "*"],
                    &["scenarios", "*", "measures", "*", "trials"],
                ];
                let steps = f64::from(STEPS_IN_A_RANGE);
                let is_wide =
                    from.fract() == 0.0 && to.fract() == 0.0 && (to - from).abs() >= steps;
                let is_whole = is_wide || counts.iter().any(|count| path.matches(count));
                let at = |step| match paper::add(from, (to - from) * f64::from(step) / steps) {
                    x if is_whole => x.round(),
                    x => format!("{x:.11e}").parse().unwrap_or(x),
                };
                (0..=STEPS_IN_A_RANGE).map(at).collect()
            }
        };
        values.sort_by(f64::total_cmp);
        values.dedup();
        values
    }
}
