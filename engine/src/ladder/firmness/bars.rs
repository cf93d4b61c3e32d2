//! The smallest move of each bar that changes the verdict, with the other bars and the data as they are.

use std::collections::BTreeMap;

use super::{
    Edge, Instead, Retrial,
    mover::Mover,
    stops::Stops,
    trend::{Trend, trends},
};
use crate::{
    error::Result,
    expr::{Cellwise, Evaluator, NodeId, Op},
    stats::paper,
};

/// Finding what rests on a bar, for each node of the gate.
const STEPS_TO_FORGET: f64 = 30.0;
const STEPS_TO_SORT: f64 = 20.0;

#[derive(Clone, Debug)]
pub struct BarFirmness {
    pub name: String,
    pub value: f64,
    pub down: Shift,
    pub up: Shift,
    /// Whether `[escalate]` reads it too, so that another value might have measured other goals.
    pub escalates: bool,
}

/// What comes of moving a bar one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    pub change: Option<(Edge, Instead)>,
    /// Whether no smaller move changes the verdict, or no move at all if none was found.
    pub is_exhaustive: bool,
    /// Whether the steps ran out.
    pub is_cut_short: bool,
    /// If they did, how far the verdict is known to stand, if at all.
    pub stands_to: Option<f64>,
}

pub(super) fn search(retrial: &Retrial, evaluator: &Evaluator) -> Vec<BarFirmness> {
    let (gate, program) = (retrial.gate, evaluator.program());
    let named = retrial
        .nodes
        .iter()
        .filter_map(|&node| match &program[node].op {
            op @ Op::Named(_, value) => Some((op.bar()?, value.get(), node)),
            _ => None,
        });
    let mut bars: Vec<_> = named.collect();
    bars.sort_by_key(|(name, ..)| gate.spec.bars.get_index_of(*name));
    let escalation = program.under(gate.rule.escalate.iter().map(|when| when.node));
    let (mut sealed, mut budget) = (evaluator.clone(), retrial.budget());
    let each = bars.iter().enumerate().map(|(at, &(name, value, node))| {
        let mut steps = budget / (bars.len() - at) as f64;
        budget -= steps;
        let shifts = both_ways(retrial, &mut sealed, node, value, &mut steps);
        let [down, up] = shifts.ok().flatten().unwrap_or([Shift::NOT_SEARCHED; 2]);
        budget += steps;
        BarFirmness {
            name: name.to_owned(),
            value,
            down,
            up,
            escalates: escalation.contains(&node),
        }
    });
    each.collect()
}

/// Down and then up, if `steps` allow a search at all. It takes from them what it spends.
fn both_ways(
    retrial: &Retrial,
    sealed: &mut Evaluator,
    node: NodeId,
    value: f64,
    steps: &mut f64,
) -> Result<Option<[Shift; 2]>> {
    let forgetting = STEPS_TO_FORGET * sealed.program().ids().len() as f64;
    if *steps < 6.0 * forgetting {
        return Ok(None);
    }
    *steps -= 4.0 * forgetting;
    let trends = trends(sealed, &retrial.nodes, node)?;
    let each = forgetting + retrial.costs.of(trends.keys().copied());
    let numbers = compared_with(sealed, &trends, node, steps)?;
    Ok(Some([(-1.0, 0.5), (1.0, 1.0)].map(|(sign, share)| {
        let climbs = (*steps * share / each) as usize;
        let mut mover = Mover {
            retrial,
            evaluator: sealed.clone(),
            node,
            trends: &trends,
            stops: match &numbers {
                Some(numbers) => Stops::at_numbers(numbers, value, sign),
                None => Stops::widening(value, sign),
            },
            climbs,
            shift: Shift::NOT_SEARCHED,
        };
        let shift = mover.search(value);
        *steps -= (climbs - mover.climbs) as f64 * each;
        shift
    })))
}

impl Shift {
    const NOT_SEARCHED: Self = Self {
        change: None,
        is_exhaustive: false,
        is_cut_short: true,
        stands_to: None,
    };
}

/// Ascending, if the bar is only ever compared with numbers that do not rest on it.
fn compared_with(
    evaluator: &mut Evaluator,
    moving: &BTreeMap<NodeId, Trend>,
    bar: NodeId,
    steps: &mut f64,
) -> Result<Option<Vec<f64>>> {
    let (program, mut numbers) = (evaluator.program(), Vec::new());
    for &id in moving.keys() {
        match &program[id].op {
            // Each draw makes other numbers.
            Op::Bootstrap(_) => return Ok(None),
            op if !op.children().contains(&bar) => {}
            Op::Apply(Cellwise::Compare(_), sides) => {
                let other = sides[usize::from(sides[0] == bar)];
                if moving.contains_key(&other) {
                    return Ok(None);
                }
                numbers.extend(
                    evaluator
                        .value(other)?
                        .values
                        .iter()
                        .filter(|x| !x.is_nan()),
                );
            }
            _ => return Ok(None),
        }
    }
    *steps -= STEPS_TO_SORT * numbers.len() as f64;
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.dedup_by(|a, b| paper::equal(*a, *b));
    Ok(Some(numbers))
}
