//! Gives names their meanings and checks kinds and axes, reporting every problem that it can.

mod bootstrap;
mod budget;
mod calls;
mod names;
mod operators;
mod options;
mod select;
mod site;
mod statistics;

use std::{collections::BTreeSet, ops::Range};

use foldhash::HashMap;

use super::{Fault, NodeId, Op, Program, Scope, Syntax, parse, syntax::Form};
use crate::{
    data::{AxisId, Domain, Grid, Kind, MeasureId},
    limits,
    spec::{Problem, SpecPath, Spot},
    words::counted,
};

/// Who reads an expression. The ladder may not reach `[diagnostics]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reader {
    Ladder,
    Report,
}

/// Every step gives `None` once it has reported why.
pub struct Compiler<'a> {
    pub grid: &'a mut Grid,
    pub program: &'a mut Program,
    pub problems: &'a mut Vec<Problem>,
    scope: &'a Scope,
    /// Measures whose kind the spec leaves to their first use as a condition or as text.
    pub untyped: BTreeSet<MeasureId>,
    /// The statistics and constants that have been read.
    pub read: BTreeSet<String>,
    instances: HashMap<(usize, Reader, Vec<OperandKey>), Option<NodeId>>,
    calling: Vec<usize>,
    nesting: usize,
    budget: budget::Budget,
}

/// The expression being compiled, and its parameters.
struct Frame<'a> {
    path: &'a SpecPath,
    reader: Reader,
    parameters: Vec<(&'a str, Operand)>,
}

/// What a word may mean until its use decides: `cat` a label, `seed` an axis, `0` a label or a value.
#[derive(Clone, Debug)]
struct Operand {
    spot: Spot,
    label: Option<String>,
    axis: Option<AxisId>,
    node: Option<NodeId>,
}

type OperandKey = (Option<String>, Option<AxisId>, Option<NodeId>);

impl Frame<'_> {
    fn spot(&self, span: &Range<usize>) -> Spot {
        Spot::Within(self.path.clone(), span.clone())
    }

    fn parameter(&self, name: &str) -> Option<&Operand> {
        self.parameters
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, operand)| operand)
    }
}

impl<'a> Compiler<'a> {
    pub fn new(
        grid: &'a mut Grid,
        program: &'a mut Program,
        scope: &'a Scope,
        problems: &'a mut Vec<Problem>,
    ) -> Self {
        let (untyped, read, instances, calling) = Default::default();
        Self {
            budget: budget::Budget::new(grid, scope),
            grid,
            program,
            problems,
            scope,
            untyped,
            read,
            instances,
            calling,
            nesting: 0,
        }
    }

    /// The expression at `path`, which must be of `kind` if one is given.
    pub fn compile(
        &mut self,
        path: &SpecPath,
        source: &str,
        reader: Reader,
        kind: Option<Kind>,
    ) -> Option<NodeId> {
        let syntax = parse(source)
            .map_err(|fault| self.problems.push(fault.within(path)))
            .ok()?;
        let frame = Frame {
            path,
            reader,
            parameters: Vec::new(),
        };
        let node = match kind {
            Some(kind) => self.value_of_kind(&syntax, kind, &frame),
            None => self.value(&syntax, &frame),
        }?;
        self.pay_for_reach(node, &frame.spot(&syntax.span))
            .map(|()| node)
    }

    fn operand(&mut self, syntax: &Syntax, frame: &Frame) -> Option<Operand> {
        let spot = frame.spot(&syntax.span);
        self.pay_for_operation(&spot)?;
        if self.nesting >= limits::EXPANDED_NESTING {
            return self.too_deep(spot);
        }
        self.nesting += 1;
        let operand = |label: Option<&String>, node| Operand {
            spot: spot.clone(),
            label: label.cloned(),
            axis: None,
            node,
        };
        let compound = |node| operand(None, Some(node));
        let compiled = match &syntax.form {
            Form::Name(name) => self.name(name, spot.clone(), frame),
            Form::Number(digits) => Some(operand(Some(digits), self.number(digits))),
            Form::Text(text) => Some(operand(Some(text), Some(self.text(text)))),
            Form::Boolean(holds) => Some(operand(
                Some(&holds.to_string()),
                Some(self.boolean(*holds)),
            )),
            Form::List(_) => self.fail(Problem::new(
                spot.clone(),
                "a list can only select labels, as in `x[seed = [0, 1]]`",
            )),
            Form::Operator(operator, operands) => self
                .operator(*operator, operands, &spot, frame)
                .map(compound),
            Form::Select(of, selectors) => self.select(of, selectors, frame).map(compound),
            Form::Call(call) => self.call(call, &spot, frame).map(compound),
        };
        self.nesting -= 1;
        compiled
    }

    fn value(&mut self, syntax: &Syntax, frame: &Frame) -> Option<NodeId> {
        let operand = self.operand(syntax, frame)?;
        self.as_value(&operand)
    }

    fn value_of_kind(&mut self, syntax: &Syntax, kind: Kind, frame: &Frame) -> Option<NodeId> {
        let node = self.value(syntax, frame)?;
        self.expect(node, kind, frame.spot(&syntax.span))
    }

    /// A condition serves as the number 0 or 1, but a number is no condition.
    fn expect(&mut self, node: NodeId, wanted: Kind, spot: Spot) -> Option<NodeId> {
        let found = self.program[node].kind;
        if found == wanted
            || (found, wanted) == (Kind::Boolean, Kind::Number)
            || self.infer(node, wanted)
        {
            return Some(node);
        }
        let message = format!(
            "`{}` is {}, where {} is needed",
            self.program.print(node, self.grid),
            found.noun(),
            wanted.noun()
        );
        let help = (wanted == Kind::Boolean).then(|| "compare it with something".to_owned());
        self.fail(Problem {
            help,
            ..Problem::new(spot, message)
        })
    }

    fn infer(&mut self, node: NodeId, kind: Kind) -> bool {
        let root = self.program.unselected(node);
        let Op::Measure(measure) = self.program[root].op else {
            return false;
        };
        let is_inferred = self.untyped.remove(&measure);
        if is_inferred {
            self.grid.measures[measure.0].kind = kind;
            for id in self.program.ids() {
                if self.program.unselected(id) == root {
                    self.program.nodes[id.index()].kind = kind;
                }
            }
        }
        is_inferred
    }

    fn insert(&mut self, op: Op, kind: Kind, domain: Domain, spot: &Spot) -> Option<NodeId> {
        if domain.size() > limits::CELLS {
            return self.fail(Problem::new(
                spot.clone(),
                format!(
                    "this value is past the limit of {}",
                    counted(limits::CELLS, "cell")
                ),
            ));
        }
        let node = self.program.insert(op, kind, domain);
        if self.program[node].depth > limits::EXPANDED_NESTING {
            self.too_deep(spot.clone())
        } else {
            Some(node)
        }
    }

    fn too_deep<T>(&mut self, spot: Spot) -> Option<T> {
        let limit = limits::EXPANDED_NESTING;
        self.fail(Problem::new(spot, format!("with its statistics written out, this is past the limit of {limit} levels of nesting")))
    }

    fn fail<T>(&mut self, problem: Problem) -> Option<T> {
        self.problems.push(problem);
        None
    }

    fn or_report<T>(&mut self, result: Result<T, Fault>, frame: &Frame) -> Option<T> {
        result
            .map_err(|fault| self.problems.push(fault.within(frame.path)))
            .ok()
    }
}

/// Compiles every item before it gives up, so that each can report its own problem.
fn every<T>(items: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.into_iter().collect::<Vec<_>>().into_iter().collect()
}
