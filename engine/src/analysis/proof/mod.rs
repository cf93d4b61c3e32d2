//! Proves that no data meet a set of goals.
//!
//! Each term has a range that holds every value that it can have. Goals narrow the ranges, narrower
//! ranges narrow their neighbours, and cases are split until each one has a term with no value left.

mod backward;
mod facts;
mod floors;
mod forward;
mod range;
mod sums;

use std::collections::{BTreeMap, VecDeque};

pub use range::Range;

use super::{
    budget::Budget,
    measures,
    model::{Form, Goal, Grounder, Model, TermId},
};
use crate::{expr::NodeId, gate::Gate};

/// Two ranges can squeeze each other for ever, one float at a time.
const MOST_NARROWINGS: u8 = 12;
const DEEPEST_CASE: usize = 200;

/// Why narrowing stopped short.
enum Halt {
    Contradiction,
    Spent,
}

/// Which cases a proof splits first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Splitting {
    None,
    /// Those nearest to the goals.
    Broad,
    /// Those that the last case has raised.
    Deep,
}

pub struct Prover {
    splitting: Splitting,
    model: Model,
    readers: Vec<Vec<TermId>>,
    ranges: Vec<Range>,
    /// Each narrowed term with its range before, so that a case can be taken back.
    trail: Vec<(TermId, Range)>,
    pending: VecDeque<TermId>,
    is_pending: Vec<bool>,
    narrowings: Vec<u8>,
    /// The terms of the nodes that the caller may ask the range of.
    watched: BTreeMap<NodeId, TermId>,
}

impl Prover {
    pub fn new(gate: &Gate, watched: &[NodeId], budget: &mut Budget) -> Option<Self> {
        let mut grounder = Grounder::new(gate, None, budget)?;
        let watch = |&node: &NodeId| Some((node, grounder.anywhere(node)?));
        let watched = watched.iter().map(watch).collect::<Option<_>>()?;
        let mut model = grounder.model;
        facts::add(&mut model);
        let mut ranges: Vec<Range> = Vec::new();
        for id in model.ids() {
            budget.spend(cost(&model, id))?;
            let arguments: Vec<Range> = model[id].arguments.iter().map(|&a| ranges[a]).collect();
            let range = forward::range(&model, id, &arguments);
            ranges.push(match model[id].form {
                Form::Datum(measure, ..) if !measures::can_be_negative(gate, measure) => {
                    range.meet(Range::at_least(0.0).with_gap(true))
                }
                _ => range,
            });
        }
        let is_fact = |&id: &TermId| matches!(model[id].form, Form::Fact(_));
        let mut prover = Self {
            splitting: Splitting::None,
            readers: model.readers(),
            trail: Vec::new(),
            pending: model.ids().filter(is_fact).collect(),
            is_pending: vec![false; ranges.len()],
            narrowings: vec![0; ranges.len()],
            ranges,
            model,
            watched,
        };
        prover.assume(&[], budget).ok()?;
        prover.trail.clear();
        Some(prover)
    }

    /// What a watched node can be in any of its cells, whatever the data.
    pub fn range(&self, node: NodeId) -> Option<Range> {
        self.watched.get(&node).map(|&term| self.ranges[term])
    }

    /// Whether it is proved that no data meet all the goals.
    pub fn refutes(&mut self, goals: &[Goal], splitting: Splitting, budget: &mut Budget) -> bool {
        // The last goals are those that set a question apart.
        let targets = goals.iter().rev().map(|&goal| self.model.target(goal));
        let assumed: Vec<_> = targets
            .map(|(id, holds)| (id, Range::truth(holds)))
            .collect();
        self.splitting = splitting;
        let depth = if splitting == Splitting::None {
            0
        } else {
            DEEPEST_CASE
        };
        self.refutes_case(&assumed, depth, budget)
    }

    fn refutes_case(
        &mut self,
        assumed: &[(TermId, Range)],
        depth: usize,
        budget: &mut Budget,
    ) -> bool {
        let start = self.trail.len();
        let is_refuted = match self.assume(assumed, budget) {
            Err(halt) => matches!(halt, Halt::Contradiction),
            Ok(()) if depth == 0 => false,
            Ok(()) => self.undecided(budget).is_some_and(|id| {
                let range = self.ranges[id];
                let rest = range.meet(Range::at_least(range.low + 1.0).with_gap(true));
                [Range::only(range.low), rest]
                    .into_iter()
                    .all(|case| self.refutes_case(&[(id, case)], depth - 1, budget))
            }),
        };
        for (id, before) in self.trail.drain(start..).rev() {
            self.ranges[id] = before;
        }
        is_refuted
    }

    fn assume(&mut self, assumed: &[(TermId, Range)], budget: &mut Budget) -> Result<(), Halt> {
        let start = self.trail.len();
        let mut settle = || {
            for &(id, range) in assumed {
                self.narrow(id, range)?;
            }
            while let Some(id) = self.pending.pop_front() {
                self.is_pending[id] = false;
                budget
                    .spend(cost(&self.model, id) + self.readers[id].len() as u64)
                    .ok_or(Halt::Spent)?;
                self.revise(id)?;
            }
            Ok(())
        };
        let result = settle();
        self.pending
            .drain(..)
            .for_each(|id| self.is_pending[id] = false);
        self.trail[start..]
            .iter()
            .for_each(|(id, _)| self.narrowings[*id] = 0);
        result
    }

    fn arguments(&self, id: TermId) -> Vec<Range> {
        self.model[id]
            .arguments
            .iter()
            .map(|&argument| self.ranges[argument])
            .collect()
    }

    fn revise(&mut self, id: TermId) -> Result<(), Halt> {
        let arguments = self.arguments(id);
        self.narrow(id, forward::range(&self.model, id, &arguments))?;
        let needed = backward::arguments(&self.model, id, self.ranges[id], &arguments);
        (needed.into_iter().enumerate())
            .try_for_each(|(at, range)| self.narrow(self.model[id].arguments[at], range))
    }

    fn narrow(&mut self, id: TermId, to: Range) -> Result<(), Halt> {
        let before = self.ranges[id];
        let range = match self.model.traits(id).whole {
            true => before.meet(to).whole(),
            false => before.meet(to),
        };
        if range == Range::NOTHING {
            return Err(Halt::Contradiction);
        }
        if range == before || self.narrowings[id] == MOST_NARROWINGS {
            return Ok(());
        }
        self.narrowings[id] += 1;
        self.trail.push((id, before));
        self.ranges[id] = range;
        for &touched in [&id].into_iter().chain(&self.readers[id]) {
            if !std::mem::replace(&mut self.is_pending[touched], true) {
                self.pending.push_back(touched);
            }
        }
        Ok(())
    }

    /// A condition or an order to split on: one under a term whose range its arguments do not yet
    /// bear out.
    fn undecided(&self, budget: &mut Budget) -> Option<TermId> {
        let mut seen = foldhash::HashSet::default();
        for step in 0..self.trail.len() {
            let (id, _) = match self.splitting {
                Splitting::Deep => self.trail[self.trail.len() - 1 - step],
                Splitting::Broad | Splitting::None => self.trail[step],
            };
            budget.spend(cost(&self.model, id))?;
            let borne_out = forward::range(&self.model, id, &self.arguments(id));
            let beyond = borne_out.with_gap(borne_out.gap && self.model.traits(id).boolean);
            if beyond.meet(self.ranges[id]) == beyond {
                continue;
            }
            let mut pending = vec![id];
            while let Some(above) = pending.pop() {
                let term = &self.model[above];
                budget.spend(2 * term.arguments.len() as u64 + 1)?;
                for &under in term.arguments.iter().filter(|_| !term.hides_arguments()) {
                    let range = self.ranges[under];
                    if !range.has_numbers() || range.is(range.low) || !seen.insert(under) {
                        continue;
                    }
                    if self.model.traits(under).boolean || self.model[under].form == Form::Order {
                        return Some(under);
                    }
                    pending.push(under);
                }
            }
        }
        None
    }
}

fn cost(model: &Model, id: TermId) -> u64 {
    8 + 3 * model[id].arguments.len() as u64 + model[id].form.extra_steps(0)
}
