use std::collections::BTreeMap;

use super::{
    Edge, Retrial, Shift, scored,
    stops::{Stops, shortest_near},
    trend::Trend,
};
use crate::{
    data::Array,
    expr::{Evaluator, NodeId},
    ladder::Decision,
};

/// A bar inside arithmetic is pinned down to this share of its size.
const PRECISION: f64 = 1e-10;

/// Moves one bar one way. Its methods give `None` once the climbs have run out.
pub struct Mover<'a, 'b> {
    pub retrial: &'a Retrial<'a>,
    pub evaluator: Evaluator<'b>,
    pub node: NodeId,
    pub trends: &'a BTreeMap<NodeId, Trend>,
    pub stops: Stops,
    pub climbs: usize,
    pub shift: Shift,
}

/// As [`Retrial::climb`] gives it.
type Climbed = Option<Decision>;

impl Mover<'_, '_> {
    pub fn search(&mut self, sealed: f64) -> Shift {
        self.shift.is_exhaustive = true;
        match self.walk(sealed) {
            Some(()) => (self.shift.is_cut_short, self.shift.stands_to) = (false, None),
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
