//! Moves a term towards a value by moving the data under it. Any move is allowed, since the search
//! judges what comes of it.

use super::{dice::Dice, draft::Draft};
use crate::{
    analysis::model::{Form, Model, TermId},
    data::value::{self, UNDEFINED},
    expr::{Cellwise, Comparison},
};

/// How often a function with no inverse is tried on other arguments.
const PROBES: usize = 8;

pub struct Steering<'a> {
    pub model: &'a Model,
    pub draft: &'a mut Draft,
    pub dice: &'a mut Dice,
    /// It stops once the draft has done this much work.
    pub most_steps: u64,
}

impl Steering<'_> {
    pub fn value(&mut self, id: TermId) -> f64 {
        self.draft.value(self.model, id)
    }

    pub fn steer(&mut self, id: TermId, target: f64) {
        self.draft.steps += 3;
        if self.draft.steps >= self.most_steps || self.value(id) == target {
            return;
        }
        let (term, now) = (&self.model[id], self.value(id));
        let arguments = &term.arguments[..];
        if let Some(guess) = self.draft.guess(id) {
            return self.draft.set(id, guess.nearest(target, now));
        }
        match &term.form {
            Form::Apply(Cellwise::Defined) => {
                let number = self.dice.unit();
                self.steer(arguments[0], if target > 0.5 { number } else { UNDEFINED });
            }
            Form::Apply(Cellwise::Divide) if target.is_nan() && self.dice.chance(0.5) => {
                self.steer(arguments[1], 0.0)
            }
            _ if target.is_nan() => self
                .movable(arguments)
                .into_iter()
                .for_each(|one| self.steer(one, target)),
            Form::Holds(comparison) => self.comparison(*comparison, arguments[0], target > 0.5),
            Form::Order => self.order(arguments[0], arguments[1], target),
            Form::Where => {
                self.steer(arguments[1], 1.0);
                self.steer(arguments[0], target);
            }
            Form::Apply(function) => self.cellwise(*function, arguments, now, target),
            Form::Reduce(reducer, groups) => {
                self.reduction(*reducer, groups, arguments, now, target)
            }
            Form::Adjust(_, Some(own)) => self.steer(
                arguments[*own],
                target
                    / if target < now {
                        arguments.len() as f64
                    } else {
                        1.0
                    },
            ),
            _ => self
                .movable(arguments)
                .into_iter()
                .for_each(|one| self.steer(one, target)),
        }
    }

    /// One of the terms that is not a constant.
    pub fn movable(&mut self, terms: &[TermId]) -> Option<TermId> {
        let start = self.dice.below(terms.len());
        let mut round = terms[start..].iter().chain(&terms[..start]).copied();
        round.find(|&id| self.model.number(id).is_none())
    }

    /// Gives the truth `target` to all of the conditions if it `needs_all`, and else to one.
    pub fn conditions(&mut self, conditions: &[TermId], needs_all: bool, target: f64) {
        let mut open: Vec<TermId> = conditions.to_vec();
        open.retain(|&id| self.model.number(id).is_none() && self.value(id) != target);
        self.draft.steps += conditions.len() as u64;
        self.dice.shuffle(&mut open);
        if !needs_all && self.dice.chance(0.5) {
            let misses = open
                .iter()
                .map(|&id| (self.draft.miss(self.model, id, target > 0.5), id));
            open = misses
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, id)| id)
                .into_iter()
                .collect();
        } else if !needs_all || self.dice.chance(0.4) {
            open.truncate(1);
        }
        open.into_iter().for_each(|id| self.steer(id, target));
    }

    fn comparison(&mut self, comparison: Comparison, order: TermId, holds: bool) {
        let orders = [-1, -1, -1, -1, 0, 1, 1, 1, 1_i8].into_iter();
        let fitting: Vec<i8> = orders
            .filter(|order| comparison.holds(order.cmp(&0)) == holds)
            .collect();
        if let Some(target) = self.dice.pick(&fitting) {
            self.steer(order, target.into());
        }
    }

    fn order(&mut self, a: TermId, b: TermId, order: f64) {
        let undefined = [a, b].into_iter().find(|&id| self.value(id).is_nan());
        let Some(moved) = undefined.or_else(|| self.movable(&[a, b])) else {
            return;
        };
        let (other, direction) = if moved == a { (b, order) } else { (a, -order) };
        let (now, bar) = (self.value(moved), self.value(other));
        let bar = if bar.is_nan() { 1.0 } else { bar };
        let sizes = [bar, if self.dice.chance(0.7) { now } else { 0.0 }].map(f64::abs);
        let step = self.dice.stride() * sizes.into_iter().find(|size| *size > 0.0).unwrap_or(1.0);
        let target = match self.model.traits(moved).whole && direction != 0.0 {
            true => direction * ((direction * bar + step).floor() + 1.0),
            false => bar + direction * step,
        };
        self.steer(moved, target);
    }

    fn cellwise(&mut self, function: Cellwise, arguments: &[TermId], now: f64, target: f64) {
        use Cellwise as C;
        let numbers: Vec<f64> = arguments.iter().map(|&id| self.value(id)).collect();
        let undefined = numbers.iter().position(|number| number.is_nan());
        let moved = self
            .movable(arguments)
            .and_then(|id| arguments.iter().position(|&own| own == id));
        let Some(at) = undefined.or(moved) else {
            return;
        };
        let other = numbers[(at + 1) % numbers.len()];
        let other = if other.is_nan() { 1.0 } else { other };
        let inverse = match (function, at) {
            (C::And | C::Or, _) => {
                let target = value::boolean(target > 0.5);
                return self.conditions(arguments, (function == C::And) == (target == 1.0), target);
            }
            (C::If, _) => return self.branch(arguments, target),
            (C::Min | C::Max, _) if (function == C::Min) == (target > now) => {
                let behind = arguments
                    .iter()
                    .zip(numbers)
                    .filter(|(_, own)| (*own < target) == (target > now));
                return behind.for_each(|(&id, _)| self.steer(id, target));
            }
            (C::Min | C::Max, _) => target,
            (C::Not, _) => 1.0 - target,
            (C::Negate, _) => -target,
            (C::Add, _) => target - other,
            (C::Subtract, 0) => target + other,
            (C::Subtract, _) => other - target,
            (C::Multiply, _) => target / other,
            (C::Divide, _) if numbers[1] == 0.0 => {
                let divisor = 1.0 + self.dice.below(10) as f64;
                return self.steer(arguments[1], divisor);
            }
            (C::Divide, 0) => target * other,
            (C::Divide, _) => other / target,
            (C::Abs, _) => {
                target.max(0.0)
                    * if self.dice.chance(0.7) {
                        numbers[0].signum()
                    } else {
                        self.dice.sign()
                    }
            }
            (C::Sqrt, _) => target * target,
            (C::Ln, _) => libm::exp(target),
            (C::Exp, _) => libm::log(target),
            _ if undefined.is_some() => self.dice.below(10) as f64,
            _ => self.probe(function, numbers, at, target),
        };
        let fallback = self.dice.sign() * self.dice.stride();
        self.steer(
            arguments[at],
            if inverse.is_finite() {
                inverse
            } else {
                fallback
            },
        );
    }

    fn branch(&mut self, arguments: &[TermId], target: f64) {
        let is_there = [1, 2]
            .into_iter()
            .find(|&at| self.value(arguments[at]) == target);
        let movable = self
            .movable(&arguments[1..])
            .filter(|_| self.dice.chance(0.8));
        let movable = movable.map(|id| if id == arguments[1] { 1 } else { 2 });
        let branch = is_there
            .or(movable)
            .unwrap_or_else(|| 1 + self.dice.below(2));
        self.steer(arguments[0], value::boolean(branch == 1));
        self.steer(arguments[branch], target);
    }

    /// A value of one argument at which the function comes nearer to the target, or passes it.
    fn probe(&mut self, function: Cellwise, mut numbers: Vec<f64>, at: usize, target: f64) -> f64 {
        let (start, sibling) = (function.apply(&numbers), self.dice.pick(&numbers));
        let shortfall = |result: f64| match start.is_nan() {
            true => (result - target).abs(),
            false => (target - result) * (target - start).signum(),
        };
        let (mut best, mut least) = (numbers[at], shortfall(start));
        for probe in 0..PROBES {
            let step = self.dice.sign() * self.dice.stride() * best.abs().max(1.0);
            let tried = sibling.filter(|_| probe == 0).unwrap_or(best + step);
            numbers[at] = if best.fract() == 0.0 && self.dice.chance(0.9) {
                best + (tried - best).abs().ceil().copysign(tried - best)
            } else {
                tried
            };
            self.draft.steps += Form::Apply(function).extra_steps(1);
            let left = shortfall(function.apply(&numbers));
            if left <= least || (least.is_nan() && !left.is_nan()) {
                (best, least) = (numbers[at], left);
            }
            if least <= 0.0 {
                break;
            }
        }
        best
    }
}
