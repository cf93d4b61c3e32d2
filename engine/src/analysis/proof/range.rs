use crate::{data::value, stats::paper};

/// Below this size, the order on paper rises with its first number and falls with its second.
const ORDERLY: f64 = 1e11;
/// More than arithmetic on paper can move a result, as a share of its operands.
pub const SLACK: f64 = 4e-12;

/// The values that a term may have: the floats from `low` to `high`, and perhaps a gap, which is
/// any of undefined, dropped and absent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    pub gap: bool,
}

impl Range {
    pub const ANY: Self = Self {
        low: f64::MIN,
        high: f64::MAX,
        gap: true,
    };
    pub const GAP: Self = Self {
        low: f64::MAX,
        high: f64::MIN,
        gap: true,
    };
    pub const NOTHING: Self = Self {
        gap: false,
        ..Self::GAP
    };
    pub const DEFINED: Self = Self {
        gap: false,
        ..Self::ANY
    };

    /// Numbers alone. A bound that has overflowed or is NaN says nothing.
    pub fn between(low: f64, high: f64) -> Self {
        let finite_or = |bound: f64, widest| {
            if bound.is_finite() {
                bound + 0.0
            } else {
                widest
            }
        };
        Self {
            low: finite_or(low, f64::MIN),
            high: finite_or(high, f64::MAX),
            gap: false,
        }
    }

    pub fn only(value: f64) -> Self {
        if value.is_nan() {
            Self::GAP
        } else {
            Self::between(value, value)
        }
    }

    pub fn truth(holds: bool) -> Self {
        Self::only(value::boolean(holds))
    }

    pub fn at_least(low: f64) -> Self {
        Self::between(low, f64::MAX)
    }

    pub fn at_most(high: f64) -> Self {
        Self::between(f64::MIN, high)
    }

    /// The least range that holds each value whose flag is set.
    pub fn among(values: impl IntoIterator<Item = (f64, bool)>) -> Self {
        let possible = values.into_iter().filter(|(_, is_possible)| *is_possible);
        Self::hull(possible.map(|(value, _)| Self::only(value)))
    }

    pub fn hull(ranges: impl IntoIterator<Item = Self>) -> Self {
        ranges.into_iter().fold(Self::NOTHING, |all, one| Self {
            low: all.low.min(one.low),
            high: all.high.max(one.high),
            gap: all.gap || one.gap,
        })
    }

    pub fn with_gap(self, gap: bool) -> Self {
        Self { gap, ..self }
    }

    pub fn has_numbers(self) -> bool {
        self.low <= self.high
    }

    pub fn has(self, number: f64) -> bool {
        self.low <= number && number <= self.high
    }

    /// Its one number, whether or not it may also be a gap.
    pub fn number(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is(self, number: f64) -> bool {
        !self.gap && self.number() == Some(number)
    }

    pub fn meet(self, other: Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        let numbers = if low <= high {
            Self {
                low,
                high,
                gap: false,
            }
        } else {
            Self::NOTHING
        };
        numbers.with_gap(self.gap && other.gap)
    }

    pub fn whole(self) -> Self {
        Self {
            low: self.low.ceil(),
            high: self.high.floor(),
            ..self
        }
        .meet(Self::ANY)
    }

    pub fn negated(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
            ..self
        }
    }

    /// Wider by a share of each bound, so that it keeps its signs.
    pub fn padded(self, share: f64) -> Self {
        let (low, high) = (
            self.low - self.low.abs() * share,
            self.high + self.high.abs() * share,
        );
        Self::between(low, high).with_gap(self.gap)
    }

    /// Wider by one float at each end, which undoes one rounding.
    pub fn unrounded(self) -> Self {
        Self::between(self.low.next_down(), self.high.next_up())
    }

    /// The results of an operation that is monotonic in each operand.
    pub fn corners(self, other: Self, operation: fn(f64, f64) -> f64) -> Self {
        let with = |a| [operation(a, other.low), operation(a, other.high)];
        let corners = [with(self.low), with(self.high)];
        let corners = corners.as_flattened().iter().copied();
        Self::between(
            corners.clone().fold(f64::INFINITY, f64::min),
            corners.fold(f64::NEG_INFINITY, f64::max),
        )
    }

    pub fn over(self, divisor: Self) -> Self {
        // Nothing is divided by 0 itself.
        let tiny = 0.0_f64.next_up();
        let sides = [Self::at_least(tiny), Self::at_most(-tiny)].map(|side| divisor.meet(side));
        let sides = sides.into_iter().filter(|side| side.has_numbers());
        Self::hull(sides.map(|side| self.corners(side, |a, b| a / b)))
    }
}

/// No float below this is equal on paper to `x` or to anything above `x`.
pub fn least_equal(x: f64) -> f64 {
    if x.abs() >= ORDERLY {
        return x - x.abs() * SLACK;
    }
    let mut edge = x - x.abs() * paper::TOLERANCE;
    while !paper::equal(edge, x) {
        edge = edge.next_up();
    }
    while paper::equal(edge.next_down(), x) {
        edge = edge.next_down();
    }
    edge
}

/// No float below this is greater on paper than `x` or than anything above `x`.
pub fn least_greater(x: f64) -> f64 {
    if x.abs() >= ORDERLY {
        x
    } else {
        (-least_equal(-x)).next_up()
    }
}
