//! The smallest move of each bar that changes the verdict, with the other bars and the data as they are.

use std::collections::BTreeMap;

use super::{
    Edge, Instead, Retrial, scored,
    stops::{Stops, shortest_near},
    trend::{Trend, trends},
};
use crate::{
    data::Array,
    error::Result,
    expr::{Cellwise, Evaluator, NodeId, Op},
    ladder::Decision,
    stats::paper,
};

/// A bar inside arithmetic is pinned down to this share of its size.
const PRECISION: f64 = 1e-10;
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
    /// Where the steps ran out: how far the verdict is known to stand, if at all.
    pub stands_to: Option<f64>,
}

pub(super) fn search(retrial: &Retrial, evaluator: &Evaluator) -> Result<Vec<BarFirmness>> {
    let (gate, program) = (retrial.gate, evaluator.program());
    let named = (retrial.nodes.iter()).filter_map(|&node| Some((program[node].op.bar()?, node)));
    let mut bars: Vec<_> = named.collect();
    bars.sort_by_key(|(name, _)| gate.spec.bars.get_index_of(*name));
    let escalation = program.under(gate.rule.escalate.iter().map(|when| when.node));
    let (mut sealed, mut budget, mut found) = (evaluator.clone(), retrial.budget(), Vec::new());
    for (at, &(name, node)) in bars.iter().enumerate() {
        let (value, share) = (
            sealed.value(node)?.single(),
            budget / (bars.len() - at) as f64,
        );
        let mut shifts = [Shift::NOT_FOUND; 2];
        let forgetting = STEPS_TO_FORGET * program.ids().len() as f64;
        if share > 4.0 * forgetting {
            let trends = trends(&mut sealed, &retrial.nodes, node)?;
            let (each, mut left) = (forgetting + retrial.costs.of(trends.keys().copied()), share);
            let numbers = compared_with(&mut sealed, &trends, node, &mut left)?;
            for (shift, (sign, part)) in shifts.iter_mut().zip([(-1.0, 0.5), (1.0, 1.0)]) {
                let climbs = (left * part / each) as usize;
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
                    shift: Shift::NOT_FOUND,
                };
                *shift = mover.search(value);
                left -= (climbs - mover.climbs) as f64 * each;
            }
            budget -= share - left + 2.0 * forgetting;
        }
        found.push(BarFirmness {
            name: name.to_owned(),
            value,
            down: shifts[0],
            up: shifts[1],
            escalates: escalation.contains(&node),
        });
    }
    Ok(found)
}

impl Shift {
    const NOT_FOUND: Self = Self {
        change: None,
        is_exhaustive: false,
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

/// Moves one bar one way. Its methods give `None` once the climbs have run out.
struct Mover<'a, 'b> {
    retrial: &'a Retrial<'a>,
    evaluator: Evaluator<'b>,
    node: NodeId,
    trends: &'a BTreeMap<NodeId, Trend>,
    stops: Stops,
    climbs: usize,
    shift: Shift,
}

/// As [`Retrial::climb`] gives it.
type Climbed = Option<Decision>;

impl Mover<'_, '_> {
    fn search(&mut self, sealed: f64) -> Shift {
        self.shift.is_exhaustive = true;
        match self.walk(sealed) {
            Some(()) => self.shift.stands_to = None,
            None => self.shift.is_exhaustive = false,
        }
        self.shift
    }

    fn climb_at(&mut self, value: f64) -> Option<Climbed> {
        self.climbs = self.climbs.checked_sub(1)?;
        self.evaluator.assume(self.node, Array::scalar(value));
        Some(self.retrial.climb(&mut self.evaluator))
    }

    fn stands_to(&mut self, value: f64) {
        self.shift.stands_to = self.shift.is_exhaustive.then_some(value);
    }

    /// From each change in the clauses' states to the next, until one changes the verdict.
    fn walk(&mut self, sealed: f64) -> Option<()> {
        let (mut from, mut next) = (sealed, 0);
        let mut current = self.retrial.climb(&mut self.evaluator);
        while next < self.stops.len() {
            let mut clauses = scored(&self.retrial.climbed, current.as_ref()?);
            let is_one_way = clauses.all(|node| self.trends.get(&node) != Some(&Trend::Mixed));
            drop(clauses);
            self.shift.is_exhaustive &= is_one_way || self.stops.are_complete;
            let last = if is_one_way {
                self.stops.len() - 1
            } else {
                next
            };
            let Some((stop, mut climbed)) = self.first_other(&current, next, last)? else {
                (from, next) = (self.stops.value(last), last + 1);
                continue;
            };
            let mut edge = self.stops.edge(stop);
            if self.stops.are_complete {
                next = stop + 1;
            } else {
                let near = if stop > next {
                    self.stops.value(stop - 1)
                } else {
                    from
                };
                (edge, from) = self.narrow(&current, &mut climbed, near, edge.value)?;
                next = stop;
            }
            if let Some(instead) = self.retrial.instead(climbed.as_ref()) {
                self.shift.change = Some((edge, instead));
                break;
            }
            current = climbed;
        }
        Some(())
    }

    /// The first of the stops from `next` to `last` whose states are not `current`.
    fn first_other(
        &mut self,
        current: &Climbed,
        mut next: usize,
        last: usize,
    ) -> Option<Option<(usize, Climbed)>> {
        let (mut end, mut found) = (last + 1, None);
        // Most bars change nothing, or change it at the nearest number.
        let mut guesses = [last, next + 1].into_iter();
        while next < end {
            let guess = guesses.find(|guess| (next..end).contains(guess));
            let stop = guess.unwrap_or(next.midpoint(end));
            let climbed = self.climb_at(self.stops.value(stop))?;
            if climbed == *current {
                self.stands_to(self.stops.edge(stop).value);
                next = stop + 1;
            } else {
                (end, found) = (stop, Some((stop, climbed)));
            }
        }
        Some(found)
    }

    /// The edge between `near`, which gives `current`, and `far`, which gives `other`, and a value past it.
    fn narrow(
        &mut self,
        current: &Climbed,
        other: &mut Climbed,
        mut near: f64,
        mut far: f64,
    ) -> Option<(Edge, f64)> {
        let least = near
            .abs()
            .min(far.abs())
            .max((far - near).abs().min(1.0) * 1e-3);
        let slack = |near: f64| PRECISION * near.abs().max(least);
        while (far - near).abs() > slack(near) {
            // Across many powers of ten, halve the exponent.
            let middle = match far / near > 4.0 && near != 0.0 {
                true => near * (far / near).sqrt(),
                false => near.midpoint(far),
            };
            let climbed = self.climb_at(middle)?;
            if climbed == *current {
                self.stands_to(middle);
                near = middle;
            } else {
                (far, *other) = (middle, climbed);
            }
        }
        let value = shortest_near(far, 1.1 * slack(near));
        let is_inclusive = self.climb_at(value)? != *current;
        Some((
            Edge {
                value,
                is_inclusive,
            },
            far,
        ))
    }
}
