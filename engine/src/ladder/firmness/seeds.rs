use std::collections::BTreeSet;

use super::{Instead, Retrial};
use crate::{data::Observations, expr::Evaluator};

/// Other cells must be paired afresh, which costs more than the arithmetic.
const INDEXING: f64 = 3.0;
const STEPS_TO_COPY: f64 = 10.0;

/// The ladder with each seed left out in turn, under the sealed bars.
#[derive(Clone, Debug)]
pub struct SeedFirmness {
    pub total: usize,
    /// From the first. Fewer than all where the gate is costly.
    pub tried: usize,
    /// The seeds without which the verdict is another, by label.
    pub changes: Vec<(String, Instead)>,
}

pub(super) fn leave_each_out(
    retrial: &Retrial,
    observations: &Observations,
) -> Option<SeedFirmness> {
    let grid = observations.grid();
    let axis = grid.axes.find("seed")?;
    let read = observations.only(|need| retrial.read.contains(&need));
    let mut seeds = BTreeSet::new();
    for (_, array) in read.iter().filter(|(_, array)| array.axes.contains(axis)) {
        let seed = |cell: &crate::data::Cell| cell.label(grid.axes[axis].field);
        let runs = array.cells.chunk_by(|a, b| seed(a) == seed(b));
        seeds.extend(runs.map(|run| seed(&run[0])));
    }
    if seeds.len() < 2 {
        return None;
    }
    let each = INDEXING * retrial.rule_steps() + STEPS_TO_COPY * retrial.values as f64;
    let tried = seeds.len().min((retrial.budget() / each) as usize);
    let changes = seeds.iter().take(tried).filter_map(|&seed| {
        let rest = read.along(axis, |label| label != seed);
        let decision = retrial.climb(&mut Evaluator::new(&retrial.gate.program, rest));
        let instead = retrial.instead(decision.as_ref())?;
        Some((grid.axes[axis].labels.get(seed).to_owned(), instead))
    });
    Some(SeedFirmness {
        total: seeds.len(),
        tried,
        changes: changes.collect(),
    })
}
