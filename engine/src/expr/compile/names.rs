//! Literals and bare names.

use super::{Compiler, Frame, Operand};
use crate::{
    data::{AxisId, Domain, Kind, value},
    expr::{NodeId, Number, Op, syntax::Word},
    spec::{Problem, Spot},
    words::near_miss,
};

/// `None` for a whole number that would not stay exact.
fn exact(digits: &str) -> Option<f64> {
    let digits = digits.replace('_', "");
    let number: f64 = digits.parse().ok()?;
    let is_whole = digits
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'-');
    (number.is_finite() && !(is_whole && number.abs() >= value::EXACT_BELOW)).then_some(number)
}

impl Compiler<'_> {
    pub(super) fn number(&mut self, digits: &str) -> Option<NodeId> {
        exact(digits).map(|number| self.constant(number, Kind::Number))
    }

    pub(super) fn boolean(&mut self, holds: bool) -> NodeId {
        self.constant(value::boolean(holds), Kind::Boolean)
    }

    pub(super) fn text(&mut self, text: &str) -> NodeId {
        let value = self.grid.intern(text);
        self.constant(value, Kind::Text)
    }

    fn constant(&mut self, value: f64, kind: Kind) -> NodeId {
        self.program.insert(
            Op::Constant(Number::new(value), kind),
            kind,
            Domain::default(),
        )
    }

    pub(super) fn name(&mut self, name: &str, spot: Spot, frame: &Frame) -> Option<Operand> {
        if let Some(bound) = frame.parameter(name) {
            return Some(bound.clone());
        }
        let axis = self.grid.axes.find(name);
        let node = if let Some(constant) = self.scope.constants.get(name) {
            self.read.insert(name.to_owned());
            let Some(number) = exact(&constant.to_string()) else {
                return self.fail(inexact(spot, name));
            };
            Some(self.program.insert(
                Op::Named(name.to_owned(), Number::new(number)),
                Kind::Number,
                Domain::default(),
            ))
        } else if let Some(measure) = self.grid.find_measure(name) {
            Some(self.program.insert(
                Op::Measure(measure),
                self.grid[measure].kind,
                self.grid[measure].domain.clone(),
            ))
        } else if self
            .scope
            .statistics
            .get(name)
            .is_some_and(|statistic| statistic.parameters.is_empty())
        {
            Some(self.statistic(name, Vec::new(), &spot, frame)?)
        } else {
            axis.filter(|&axis| !self.grid.axes[axis].is_open())
                .map(|axis| self.labels(axis, false))
        };
        Some(Operand {
            spot,
            label: Some(name.to_owned()),
            axis,
            node,
        })
    }

    /// An axis as a value: numbers if every label is an integer, and otherwise text.
    pub(super) fn labels(&mut self, axis: AxisId, positions: bool) -> NodeId {
        let labels = self.grid.axes[axis].labels.clone();
        let integer = |label: &str| {
            label
                .parse::<i64>()
                .ok()
                .filter(|i| i.to_string() == label)
                .and_then(|_| exact(label))
        };
        let numbers: Option<Vec<f64>> = if positions {
            Some((0..labels.len()).map(|at| at as f64).collect())
        } else {
            labels.iter().map(integer).collect()
        };
        let kind = if numbers.is_some() {
            Kind::Number
        } else {
            Kind::Text
        };
        let values =
            numbers.unwrap_or_else(|| labels.iter().map(|label| self.grid.intern(label)).collect());
        let op = Op::Labels {
            axis,
            values: values.into_iter().map(Number::new).collect(),
            positions,
        };
        self.program
            .insert(op, kind, Domain::full(&self.grid.axes, axis.into()))
    }

    pub(super) fn axis(&mut self, word: &Word, frame: &Frame) -> Option<AxisId> {
        let bound = frame.parameter(&word.text).and_then(|operand| operand.axis);
        let known = self.grid.axes.names(self.grid.axes.all());
        match bound.or(self.grid.axes.find(&word.text)) {
            None => self.fail(Problem::unknown(
                frame.spot(&word.span),
                "axis",
                &word.text,
                known,
            )),
            found => found,
        }
    }

    pub(super) fn as_value(&mut self, operand: &Operand) -> Option<NodeId> {
        operand.node.or_else(|| {
            self.fail(self.no_value(
                operand.label.as_deref().unwrap_or_default(),
                operand.spot.clone(),
            ))
        })
    }

    pub(super) fn is_label(&self, name: &str) -> bool {
        self.grid
            .axes
            .all()
            .iter()
            .any(|axis| self.grid.axes[axis].labels.position(name).is_some())
    }

    /// Why a word is not a value.
    pub(super) fn no_value(&self, name: &str, spot: Spot) -> Problem {
        let (grid, scope) = (&*self.grid, self.scope);
        if name.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == '-') {
            let is_whole = name
                .bytes()
                .all(|byte| byte.is_ascii_digit() || matches!(byte, b'-' | b'_'));
            return if is_whole {
                inexact(spot, name)
            } else {
                Problem::new(spot, format!("`{name}` is not a finite number"))
            };
        }
        if let Some((table @ ("bars" | "lcg" | "sandbox"), key)) = name.split_once('.') {
            let known = scope
                .constants
                .keys()
                .filter_map(|known| known.strip_prefix(table)?.strip_prefix('.'));
            let what = [("bars", "bar"), ("lcg", "LCG base")]
                .iter()
                .find(|(known, _)| *known == table);
            return Problem::unknown(
                spot,
                what.map_or("sandbox constant", |(_, what)| what),
                key,
                known,
            );
        }
        if let Some(statistic) = scope.statistics.get(name) {
            return Problem::new(spot, format!("`{name}` needs its arguments")).help(format!(
                "write `{name}({})`",
                statistic.parameters.join(", ")
            ));
        }
        if grid.axes.find(name).is_some() {
            return Problem::new(spot, format!("the open axis `{name}` is no value"))
                .help(format!("compare it with a label: `{name} == \"LABEL\"`"));
        }
        if self.is_label(name) {
            return Problem::new(spot, format!("`{name}` is a label, not a value"))
                .help(format!("select it from a measure: `MEASURE[{name}]`"));
        }
        let values = grid
            .measures
            .iter()
            .map(|measure| measure.name.as_str())
            .chain(scope.statistics.keys().map(String::as_str));
        let mut problem = Problem::unknown(
            spot,
            "name",
            name,
            values.chain(grid.axes.names(grid.axes.all())),
        );
        let constants = [format!("bars.{name}"), name.to_owned()];
        if let Some(constant) = constants.iter().find_map(|typed| {
            near_miss(
                typed,
                scope
                    .constants
                    .keys()
                    .filter(|known| known.ends_with(name.rsplit('.').next().unwrap_or(name))),
            )
        }) {
            problem.help = Some(format!("did you mean `{constant}`?"));
        }
        problem
    }
}

fn inexact(spot: Spot, name: &str) -> Problem {
    Problem::new(
        spot,
        format!("`{name}` is past 2^53, where whole numbers stop being exact"),
    )
    .help("write it with an exponent if 12 digits are enough")
}
