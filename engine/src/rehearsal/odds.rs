use serde::Serialize;

use super::{Chance, Stage, work::affordable_runs};
use crate::{error::Result, gate::Gate};

/// Steps for all of a gate's scenarios: what a small gate is given, and what no gate may pass.
const BRIEF: u64 = 30_000_000;
const LONGEST: u64 = 600_000_000;
/// Runs that are worth more than a brief wait, and the fewest that say anything.
const ENOUGH_RUNS: u32 = 1_000;
const FEWEST_RUNS: u32 = 50;

/// A gate's chance of GO in one of its sealed scenarios.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Odds {
    pub scenario: String,
    pub about: Option<String>,
    /// If so, anything but GO is a missed effect. If not, a GO is false.
    pub hypothesis_holds: bool,
    /// `None` if the gate is too large to rehearse in passing, which `gatec rehearse` still can.
    pub go: Option<Chance>,
    /// What was assumed beyond the scenario.
    pub assumptions: Vec<String>,
}

impl Odds {
    /// The chance of a missed effect if the hypothesis holds, and otherwise of a false GO.
    pub fn error(&self) -> Option<Chance> {
        let wrong = |go: Chance| {
            if self.hypothesis_holds {
                go.complement()
            } else {
                go
            }
        };
        self.go.map(wrong)
    }
}

/// In the order of the scenarios' names. A large gate gets fewer runs, so this is always quick.
pub fn odds(gate: &Gate) -> Result<Vec<Odds>> {
    let shares = gate.scenarios.len() as u64;
    let each = gate.scenarios.iter().map(|scenario| {
        let stage = Stage::new(gate, scenario);
        let steps = stage.steps();
        let within = |budget| affordable_runs(steps, budget / shares);
        let runs = within(BRIEF).max(within(LONGEST).min(ENOUGH_RUNS));
        let tally = (runs >= FEWEST_RUNS).then(|| stage.tally(runs, false));
        Ok(Odds {
            scenario: scenario.name.clone(),
            about: scenario.about.clone(),
            hypothesis_holds: scenario.hypothesis_holds,
            go: tally.transpose()?.map(|tally| tally.go()),
            assumptions: stage.assumptions().to_vec(),
        })
    });
    each.collect()
}
