//! The values at which a bar is tried, from the nearest to the furthest.

use crate::stats::paper;

/// Where something starts to be so, as a bar moves away from its sealed value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub value: f64,
    /// Whether it is so at the value itself, or only past it.
    pub is_inclusive: bool,
}

pub struct Stops {
    /// 1 going up, and -1 going down.
    sign: f64,
    values: Vec<f64>,
    /// Whether nothing can change but at these values.
    pub are_complete: bool,
}

impl Stops {
    /// For a bar that is only ever compared with these numbers, which ascend.
    pub fn at_numbers(numbers: &[f64], bar: f64, sign: f64) -> Self {
        let is_ahead =
            |&number: &f64| paper::compare(number * sign + 0.0, bar * sign + 0.0).is_ge();
        let mut values: Vec<f64> = numbers.iter().copied().filter(is_ahead).collect();
        if sign < 0.0 {
            values.reverse();
        }
        Self {
            sign,
            values,
            are_complete: true,
        }
    }

    /// For a bar inside arithmetic: ever longer moves.
    pub fn widening(bar: f64, sign: f64) -> Self {
        const MOVES: [f64; 12] = [
            0.01, 0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 10.0, 1e3, 1e6, 1e15, 1e100,
        ];
        let size = if bar == 0.0 { 1.0 } else { bar.abs() };
        let values = MOVES.iter().map(|share| bar + sign * size * share);
        Self {
            sign,
            values: values.filter(|value| value.is_finite()).collect(),
            are_complete: false,
        }
    }

    pub fn len(&self) -> usize {
        self.values.len() * if self.are_complete { 2 } else { 1 }
    }

    /// Complete stops are at each number and then just past it.
    pub fn edge(&self, stop: usize) -> Edge {
        let (at, is_inclusive) = match self.are_complete {
            true => (stop / 2, stop.is_multiple_of(2)),
            false => (stop, true),
        };
        Edge {
            value: self.values[at],
            is_inclusive,
        }
    }

    /// A value of the bar that stands for the stop.
    pub fn value(&self, stop: usize) -> f64 {
        let Edge {
            value,
            is_inclusive,
        } = self.edge(stop);
        match self.values.get(stop / 2 + 1) {
            _ if is_inclusive => value,
            Some(&next) => value.midpoint(next),
            None => value + self.sign * (1.0 + value.abs() * 1e-6),
        }
    }
}

/// The shortest decimal within `slack` of `number`.
pub fn shortest_near(number: f64, slack: f64) -> f64 {
    let rounded = (0..16).filter_map(|decimals| format!("{number:.decimals$e}").parse().ok());
    let mut candidates = [0.0].into_iter().chain(rounded);
    (candidates.find(|short: &f64| (short - number).abs() <= slack)).unwrap_or(number)
}
