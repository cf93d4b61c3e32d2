//! Which way each value goes as a bar rises. A clause that goes one way cannot come back to a state
//! that it has left, so bisection misses nothing. False is below undefined, and undefined below true.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    error::Result,
    expr::{Cellwise, Comparison, Evaluator, NodeId, Op, Reducer},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trend {
    Flat,
    Up,
    Down,
    /// Or not known.
    Mixed,
}

impl Trend {
    fn reversed(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            other => other,
        }
    }

    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Flat, only) | (only, Self::Flat) => only,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }
}

/// Of each of `nodes` that rests on `bar`.
pub fn trends(
    evaluator: &mut Evaluator,
    nodes: &BTreeSet<NodeId>,
    bar: NodeId,
) -> Result<BTreeMap<NodeId, Trend>> {
    use {Cellwise as F, Reducer as R, Trend::*};
    let (program, mut trends) = (evaluator.program(), BTreeMap::from([(bar, Up)]));
    for &id in nodes.range(bar..).skip(1) {
        let children = program[id].op.children();
        let of = |child| trends.get(child).copied().unwrap_or(Flat);
        let parts: Vec<Trend> = children.iter().map(of).collect();
        if parts.iter().all(|&part| part == Flat) {
            continue;
        }
        let is_first_alone = parts[1..].iter().all(|&part| part == Flat);
        let trend = match (&program[id].op, &parts[..]) {
            (Op::Apply(function, _), &[a, b]) => match function {
                F::Add | F::And | F::Or | F::Min | F::Max => a.with(b),
                F::Subtract | F::Compare(Comparison::AtLeast | Comparison::Greater) => {
                    a.with(b.reversed())
                }
                F::Compare(Comparison::AtMost | Comparison::Less) => a.reversed().with(b),
                F::Multiply | F::Divide if b == Flat => {
                    scaled(a, &evaluator.value(children[1])?.values)
                }
                F::Multiply if a == Flat => scaled(b, &evaluator.value(children[0])?.values),
                _ => Mixed,
            },
            (Op::Apply(F::Negate | F::Not, _), &[a]) => a.reversed(),
            (Op::Apply(F::If, _), &[Flat, a, b]) => a.with(b),
            (Op::Select { .. } | Op::Bootstrap(_), _) if is_first_alone => parts[0],
            (Op::Reduce(reduction), _) if is_first_alone => match reduction.reducer {
                R::All | R::Any | R::Count | R::Sum | R::Mean | R::Min | R::Max => parts[0],
                R::Median | R::Quantile | R::Iqm => parts[0],
                _ => Mixed,
            },
            _ => Mixed,
        };
        trends.insert(id, trend);
    }
    Ok(trends)
}

fn scaled(trend: Trend, factors: &[f64]) -> Trend {
    let has = |sign: f64| factors.iter().any(|factor| factor * sign > 0.0);
    match (has(1.0), has(-1.0)) {
        (_, false) => trend,
        (false, true) => trend.reversed(),
        (true, true) => Trend::Mixed,
    }
}
