//! `verdict.json`. It holds no time, path or machine.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Decision, Ending, State, Table, rows::labels};
use crate::{
    data::{Observations, value},
    digest::Digest,
    error::Result,
    expr::Evaluator,
    gate::{Clause, Gate},
    spec::Class,
    stats::paper,
};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Verdict {
    pub format: u32,
    pub gate: String,
    pub seal: Digest,
    pub verdict: String,
    pub class: Class,
    pub decided: Ending,
    pub reproduced: Vec<Named>,
    pub asserts: Vec<Named>,
    pub escalated: Table,
    pub rungs: Vec<StoredRung>,
    /// The cells that the verdict licenses, if its rung names any and they were measured.
    pub cells: Option<Table>,
    /// By measure.
    pub dropped: IndexMap<String, Table>,
    pub tables: IndexMap<String, Table>,
    pub screen: Table,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Named {
    pub name: String,
    pub state: State,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredRung {
    pub verdict: String,
    pub class: Class,
    pub state: State,
    pub clauses: Vec<Named>,
}

/// What a verdict says that its observations cannot.
#[derive(Clone, Debug)]
pub struct Facts {
    pub gate: String,
    pub seal: Digest,
    pub reproduced: Vec<Named>,
    pub screen: Table,
}

impl Facts {
    pub fn is_reproduced(&self) -> bool {
        self.reproduced
            .iter()
            .all(|gate| gate.state == State::Holds)
    }
}

impl Verdict {
    pub fn new(
        gate: &Gate,
        decision: &Decision,
        evaluator: &mut Evaluator,
        facts: Facts,
    ) -> Result<Self> {
        let (ending, axes) = (decision.ending, &gate.grid.axes);
        let pool = ["seed", "target"]
            .into_iter()
            .filter_map(|name| axes.find(name))
            .collect();
        let tables = (gate.reports.iter())
            .map(|report| Ok((report.name.clone(), evaluator.table(&report.columns)?)));
        let tables = tables.collect::<Result<_>>()?;
        let licence = ending.rung(gate).and_then(|rung| rung.cells.as_ref());
        let cells = licence
            .map(|cells| true_cells(cells, evaluator))
            .transpose()?;
        let observations = evaluator.observations();
        Ok(Self {
            format: FORMAT,
            gate: facts.gate,
            seal: facts.seal,
            verdict: ending.verdict(gate).to_owned(),
            class: ending.class(gate),
            decided: ending,
            reproduced: facts.reproduced,
            asserts: named(&gate.rule.asserts, &decision.asserts),
            escalated: (decision.escalated.iter().flatten())
                .map(|&cell| labels(observations.grid(), pool, cell))
                .collect(),
            rungs: (gate.rule.rungs.iter().zip(&decision.rungs))
                .map(|(rung, states)| StoredRung {
                    verdict: rung.verdict.clone(),
                    class: rung.class,
                    state: states.state,
                    clauses: named(&rung.clauses, &states.clauses),
                })
                .collect(),
            cells: cells.flatten(),
            dropped: dropped(observations),
            tables,
            screen: facts.screen,
        })
    }

    pub fn facts(&self) -> Facts {
        Facts {
            gate: self.gate.clone(),
            seal: self.seal,
            reproduced: self.reproduced.clone(),
            screen: self.screen.clone(),
        }
    }

    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// The first place where the two differ on paper, with our value and theirs.
    pub fn difference(&self, other: &Self) -> Option<String> {
        difference(&self.to_value(), &other.to_value())
    }
}

fn named(clauses: &[Clause], states: &[State]) -> Vec<Named> {
    let pair = |(clause, &state): (&Clause, _)| Named {
        name: clause.name.clone(),
        state,
    };
    clauses.iter().zip(states).map(pair).collect()
}

fn true_cells(clause: &Clause, evaluator: &mut Evaluator) -> Result<Option<Table>> {
    if !clause.needs.is_subset(evaluator.observations().in_hand()) {
        return Ok(None);
    }
    let truths = evaluator.value(clause.node)?;
    let held = truths
        .iter()
        .filter(|(_, truth)| value::truth(*truth) == Some(true));
    let grid = evaluator.observations().grid();
    Ok(Some(
        held.map(|(cell, _)| labels(grid, truths.axes, cell))
            .collect(),
    ))
}

fn dropped(observations: &Observations) -> IndexMap<String, Table> {
    let grid = observations.grid();
    let by_measure = observations.iter().map(|(id, array)| {
        let cells = array.iter().filter(|(_, value)| value::is_dropped(*value));
        let rows: Table = cells
            .map(|(cell, _)| labels(grid, array.axes, cell))
            .collect();
        (grid[id].name.clone(), rows)
    });
    by_measure.filter(|(_, rows)| !rows.is_empty()).collect()
}

/// The last bits of a distribution function may differ by platform.
fn difference(ours: &Value, theirs: &Value) -> Option<String> {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs)) if ours.keys().eq(theirs.keys()) => {
            let mut pairs = ours.iter().zip(theirs.values());
            pairs.find_map(|((key, a), b)| Some(format!(".{key}{}", difference(a, b)?)))
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            let mut pairs = ours.iter().zip(theirs).enumerate();
            pairs.find_map(|(at, (a, b))| Some(format!("[{at}]{}", difference(a, b)?)))
        }
        (Value::Object(_) | Value::Array(_), _) => Some(" has other members".to_owned()),
        _ if ours == theirs => None,
        _ => match (ours.as_f64(), theirs.as_f64()) {
            (Some(a), Some(b)) if paper::equal(a, b) => None,
            _ => Some(format!(" is {ours}, not {theirs}")),
        },
    }
}
