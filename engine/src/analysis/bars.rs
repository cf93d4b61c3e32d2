//! Bars that the sample cannot reach, and the least result that passes an exact test.

use std::collections::BTreeSet;

use super::{inquiry::Inquiry, proof::Range};
use crate::{
    data::value::number_text,
    expr::{Cellwise, Comparison, NodeId, Op, Program, Reducer},
    gate::Gate,
    report::Numbers,
    stats::{self, Side, paper},
    words::listed,
};

/// Past this many trials the least passing result is not worked out.
const MOST_TRIALS: f64 = 1e6;
/// Levels of arithmetic in a bar, such as `bars.alpha / 3`.
const FIXED_DEPTH: usize = 3;

/// A comparison of data with a fixed number.
pub struct Bar {
    pub node: NodeId,
    value: NodeId,
    /// With `value` on its left.
    comparison: Comparison,
    number: f64,
}

/// A binomial test, which the sign test and McNemar's are too.
struct Binomial {
    side: Side,
    chance: f64,
    /// The node that gives the trials, if the test names them.
    trials: Option<NodeId>,
    noun: &'static str,
}

/// In the order of their nodes.
pub fn all(gate: &Gate) -> Vec<Bar> {
    let clauses = gate.rule.rungs.iter().flat_map(|rung| &rung.clauses);
    let nodes = gate.program.under(clauses.map(|clause| clause.node));
    let bar = |node: NodeId| {
        let Op::Apply(Cellwise::Compare(comparison), sides) = &gate.program[node].op else {
            return None;
        };
        let (value, comparison, other) = match gate.program[sides[0]].has_data {
            true => (sides[0], *comparison, sides[1]),
            false => (sides[1], comparison.mirrored(), sides[0]),
        };
        let number =
            fixed(&gate.program, other, FIXED_DEPTH).filter(|_| gate.program[value].has_data)?;
        Some(Bar {
            node,
            value,
            comparison,
            number,
        })
    };
    nodes.into_iter().filter_map(bar).collect()
}

/// The value of a constant, or of a little arithmetic on constants.
fn fixed(program: &Program, node: NodeId, depth: usize) -> Option<f64> {
    match &program[node].op {
        Op::Constant(number, _) | Op::Named(_, number) => Some(number.get()),
        Op::Apply(function, arguments) if !program[node].has_data => {
            let numbers = arguments
                .iter()
                .map(|&argument| fixed(program, argument, depth.checked_sub(1)?));
            Some(function.apply(&numbers.collect::<Option<Vec<_>>>()?))
                .filter(|number| !number.is_nan())
        }
        _ => None,
    }
}

impl Bar {
    /// The nodes whose ranges it needs.
    pub fn watched(&self, gate: &Gate) -> impl Iterator<Item = NodeId> + use<> {
        let trials = self.binomial(gate).and_then(|test| test.trials);
        [self.node, self.value].into_iter().chain(trials)
    }

    fn operation<'a>(&self, gate: &'a Gate) -> &'a Op {
        &gate.program[gate.program.unselected(self.value)].op
    }

    /// If the comparison can only go one way, the limit of its value that makes it so.
    pub fn limit(&self, gate: &Gate, inquiry: &Inquiry) -> Option<String> {
        let (outcome, range) = (inquiry.range(self.node)?, inquiry.range(self.value)?);
        (outcome.number().is_some() || !range.has_numbers()).then_some(())?;
        let (name, numbers) = (
            gate.program.print(self.value, &gate.grid),
            Numbers::new(gate),
        );
        let show = |limit: f64| {
            numbers.show(if limit.abs() < f64::MIN_POSITIVE {
                0.0
            } else {
                limit
            })
        };
        Some(match () {
            () if !range.has_numbers() => {
                format!("`{name}` is always undefined: its sample may be too small")
            }

            () if paper::compare(self.number, range.low).is_le() => {
                format!("`{name}` is never below {}", show(range.low))
            }
            () if paper::compare(self.number, range.high).is_ge() => {
                format!("`{name}` is never above {}", show(range.high))
            }
            () => format!("`{name}` is always a whole number"),
        })
    }

    /// Whether it asks for a p-value or a count that no sample of this size gives.
    pub fn is_out_of_reach(&self, gate: &Gate, inquiry: &Inquiry) -> bool {
        use {Cellwise as C, Reducer as R};
        let Some((outcome, range)) = inquiry
            .range(self.node)
            .and_then(Range::number)
            .zip(inquiry.range(self.value))
        else {
            return false;
        };
        let is_p_value = match self.operation(gate) {
            Op::Reduce(count) if count.reducer == R::Count => {
                return self.number > range.high || (self.number == range.high && outcome == 0.0);
            }
            Op::Reduce(test) => matches!(
                test.reducer,
                R::SignP(_)
                    | R::WilcoxonP(_)
                    | R::MannWhitneyP(_)
                    | R::SignFlipP(..)
                    | R::PermutationP(..)
            ),
            Op::Apply(test, _) => matches!(test, C::BinomP(_) | C::McnemarP(_) | C::FisherP(_)),
            other => matches!(other, Op::Adjust { .. }),
        };
        is_p_value && self.number > 0.0 && paper::compare(self.number, range.low).is_le()
    }

    pub fn is_exact_test(&self, gate: &Gate) -> bool {
        self.binomial(gate).is_some()
    }

    fn binomial(&self, gate: &Gate) -> Option<Binomial> {
        let (side, chance, trials, noun) = match self.operation(gate) {
            Op::Apply(Cellwise::BinomP(side), a) => (
                *side,
                fixed(&gate.program, a[2], FIXED_DEPTH)?,
                Some(a[1]),
                "",
            ),
            Op::Apply(Cellwise::McnemarP(side), _) => (*side, 0.5, None, " pairs that disagree"),
            Op::Reduce(test) if let Reducer::SignP(side) = test.reducer => {
                (side, 0.5, None, " differences that are not 0")
            }
            _ => return None,
        };
        Some(Binomial {
            side,
            chance,
            trials,
            noun,
        })
    }

    /// For an exact test, the least lopsided results that are significant, at the sample sizes that
    /// matter: the smallest that can pass, those that `bars` ask for, and the largest.
    pub fn least_passing(
        &self,
        gate: &Gate,
        inquiry: &Inquiry,
        bars: &[Bar],
    ) -> Option<(String, Option<String>)> {
        let test = self
            .binomial(gate)
            .filter(|test| test.side != Side::TwoSided || test.chance == 0.5)?;
        let significant = match self.comparison {
            Comparison::Less | Comparison::AtLeast => Comparison::Less,
            Comparison::AtMost | Comparison::Greater => Comparison::AtMost,
            Comparison::Equal | Comparison::Unequal => return None,
        };
        let successes = |lean: f64, n: f64| {
            if test.side == Side::Less {
                n - lean
            } else {
                lean
            }
        };
        let passes = |lean: f64, n: f64| {
            let p = stats::binom_p(successes(lean, n), n, test.chance, test.side);
            !p.is_nan() && significant.holds(paper::compare(p, self.number))
        };
        let trials = self.trials(gate, inquiry, &test);
        let fewest = first(trials.low.max(1.0), trials.high.min(MOST_TRIALS), |n| {
            passes(n, n)
        })?;
        let asked = bars
            .iter()
            .filter(|bar| Some(bar.value) == test.trials)
            .map(|bar| bar.number.ceil());
        let sizes = asked.take(2).chain([fewest, trials.high]);
        let sizes: BTreeSet<u64> = sizes
            .filter(|n| (fewest..=trials.high.min(MOST_TRIALS)).contains(n))
            .map(|n| n as u64)
            .collect();
        let result = |&n: &u64| {
            let n = n as f64;
            let from = if test.side == Side::TwoSided {
                (n / 2.0).ceil()
            } else {
                0.0
            };
            first(from, n, |lean| passes(lean, n))
                .map(|lean| format!("{} of {n}", successes(lean, n)))
        };
        let direction = match test.side {
            Side::Greater => "at least",
            Side::Less => "at most",
            Side::TwoSided => "one side to have at least",
        };
        let message = format!(
            "`{} {} {}` takes {direction} {}{}",
            gate.program.print(self.value, &gate.grid),
            significant.symbol(),
            number_text(self.number),
            listed(sizes.iter().filter_map(result)).replace(" and ", " or "),
            test.noun
        );
        let help = (fewest > trials.low.max(1.0))
            .then(|| format!("with fewer than {fewest}, no result is enough"));
        Some((message, help))
    }

    fn trials(&self, gate: &Gate, inquiry: &Inquiry, test: &Binomial) -> Range {
        let axes = &gate.grid.axes;
        match self.operation(gate) {
            Op::Reduce(sign) if sign.over.shared(axes.open()).is_empty() => {
                let domain = &gate.program[sign.samples[0].value].domain;
                let sample = domain.clone().without(domain.axes().without(sign.over));
                Range::between(0.0, sample.size() as f64)
            }
            _ => (test.trials.and_then(|trials| inquiry.range(trials)))
                .map_or(Range::ANY, Range::whole),
        }
    }
}

/// The first whole number from `low` to `high` that `passes`, where all later ones do too.
fn first(mut low: f64, mut high: f64, passes: impl Fn(f64) -> bool) -> Option<f64> {
    (low <= high && passes(high)).then_some(())?;
    while low < high {
        let middle = ((low + high) / 2.0).floor();
        if passes(middle) {
            high = middle;
        } else {
            low = middle + 1.0;
        }
    }
    Some(high)
}
