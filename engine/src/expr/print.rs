//! A typed expression as text again, in the gate's own terms.

use super::{
    Cellwise, Keep, NodeId, Op, Program, Sample,
    builtins::{self, Callee},
    cellwise::Precedence,
    is_name,
};
use crate::data::{AxisSet, Grid, Kind, value};

/// Past this many operations the rest is an ellipsis, since shared nodes can double at each level.
const MOST_OPERATIONS: usize = 80;

impl Program {
    /// With each statistic under its name.
    pub fn print(&self, node: NodeId, grid: &Grid) -> String {
        Printer {
            program: self,
            grid,
            budget: MOST_OPERATIONS,
        }
        .operand(node, Precedence::If)
    }
}

pub(super) fn label(text: &str) -> String {
    if is_name(text) || text.parse::<i64>().is_ok() {
        text.to_owned()
    } else {
        format!("\"{text}\"")
    }
}

struct Printer<'a> {
    program: &'a Program,
    grid: &'a Grid,
    budget: usize,
}

impl Printer<'_> {
    fn operand(&mut self, node: NodeId, at_least: Precedence) -> String {
        let (text, precedence) = match (&self.program[node].name, self.budget.checked_sub(1)) {
            (Some(name), _) => return name.clone(),
            (None, None) => return "...".to_owned(),
            (None, Some(budget)) => {
                self.budget = budget;
                self.operation(node)
            }
        };
        if precedence < at_least {
            format!("({text})")
        } else {
            text
        }
    }

    fn operation(&mut self, node: NodeId) -> (String, Precedence) {
        let (axes, program) = (&self.grid.axes, self.program);
        let over = |set: AxisSet| axes.names(set).collect::<Vec<_>>().join(", ");
        let text = match &program[node].op {
            Op::Constant(value, Kind::Number) if value.get() < 0.0 => {
                return (value::number_text(value.get()), Precedence::Sign);
            }
            Op::Constant(value, Kind::Number) => value::number_text(value.get()),
            Op::Constant(value, Kind::Boolean) => (value.get() != 0.0).to_string(),
            Op::Constant(value, Kind::Text) => format!("\"{}\"", self.grid.text(value.get())),
            Op::Named(name, _) => name.clone(),
            Op::Measure(measure) => self.grid[*measure].name.clone(),
            Op::Labels {
                axis,
                positions: true,
                ..
            } => format!("index({})", axes[*axis].name),
            Op::Labels { axis, .. } => axes[*axis].name.clone(),
            Op::IsLabel(axis, text, _) => {
                return (
                    format!("{} == {}", axes[*axis].name, label(text)),
                    Precedence::Comparison,
                );
            }
            Op::Select {
                of,
                keep: Keep::Shared,
                ..
            } => self.operand(*of, Precedence::Atom),
            Op::Select {
                of,
                axis,
                labels,
                keep,
            } => {
                let is_chain = program[*of].name.is_none();
                let (of, axis) = (self.operand(*of, Precedence::Atom), &axes[*axis]);
                let opened = match of.strip_suffix(']').filter(|_| is_chain) {
                    Some(earlier) => format!("{earlier}, "),
                    None => format!("{of}["),
                };
                let labels = labels
                    .iter()
                    .map(|&at| label(axis.labels.get(at)))
                    .collect::<Vec<_>>()
                    .join(", ");
                match keep {
                    Keep::Nothing if labels.parse::<i64>().is_ok() => {
                        format!("{opened}{} = {labels}]", axis.name)
                    }
                    Keep::Nothing => format!("{opened}{labels}]"),
                    _ => format!("{opened}{} = [{labels}]]", axis.name),
                }
            }
            Op::Apply(function, arguments) => return self.application(*function, arguments),
            Op::Reduce(reduction) => {
                let samples: Vec<String> = reduction
                    .samples
                    .iter()
                    .map(|sample| self.sample(sample))
                    .collect();
                let inputs = format!("{} over {}", samples.join(", "), over(reduction.over));
                self.call(
                    Callee::Reduce(reduction.reducer),
                    inputs,
                    &reduction.settings,
                )
            }
            Op::Adjust {
                method,
                of,
                over: set,
            } => {
                let inputs = format!("{} over {}", self.operand(*of, Precedence::If), over(*set));
                self.call(Callee::Adjust(*method), inputs, &[])
            }
            Op::Bootstrap(bootstrap) => {
                let inputs = format!(
                    "{}, resample = {}",
                    self.operand(bootstrap.statistic, Precedence::If),
                    axes[bootstrap.axis].name
                );
                self.call(
                    Callee::Bootstrap(bootstrap.bound, bootstrap.resampling),
                    inputs,
                    &[bootstrap.level],
                )
            }
        };
        (text, Precedence::Atom)
    }

    fn application(&mut self, function: Cellwise, arguments: &[NodeId]) -> (String, Precedence) {
        if let Some((symbol, binds)) = function.as_infix() {
            let (left, right) = match binds {
                Precedence::Comparison => (Precedence::Sum, Precedence::Sum),
                Precedence::Sum => (binds, Precedence::Product),
                Precedence::Product => (binds, Precedence::Sign),
                Precedence::Power => (Precedence::Atom, Precedence::Sign),
                _ => (binds, binds),
            };
            return (
                format!(
                    "{} {symbol} {}",
                    self.operand(arguments[0], left),
                    self.operand(arguments[1], right)
                ),
                binds,
            );
        }
        let binds = match function {
            Cellwise::Negate => Precedence::Sign,
            Cellwise::Not => Precedence::Not,
            _ => Precedence::If,
        };
        let parts: Vec<String> = arguments
            .iter()
            .map(|&argument| self.operand(argument, binds))
            .collect();
        match function {
            Cellwise::Negate => (format!("-{}", parts[0]), binds),
            Cellwise::Not => (format!("not {}", parts[0]), binds),
            Cellwise::If => (
                format!("if {} then {} else {}", parts[0], parts[1], parts[2]),
                binds,
            ),
            _ => (
                self.call(Callee::Cellwise(function), parts.join(", "), &[]),
                Precedence::Atom,
            ),
        }
    }

    fn sample(&mut self, sample: &Sample) -> String {
        let value = self.operand(sample.value, Precedence::If);
        match sample.filter {
            Some(filter) => format!("{value} where {}", self.operand(filter, Precedence::If)),
            None => value,
        }
    }

    fn call(&mut self, callee: Callee, mut inputs: String, settings: &[NodeId]) -> String {
        let Some((builtin, side)) = builtins::spelling(callee) else {
            return inputs;
        };
        for (name, &setting) in builtin.settings.iter().zip(settings) {
            inputs += &format!(", {name} = {}", self.operand(setting, Precedence::If));
        }
        format!(
            "{}({inputs}{})",
            builtin.name,
            side.map(|side| format!(", side = \"{side}\""))
                .unwrap_or_default()
        )
    }
}
