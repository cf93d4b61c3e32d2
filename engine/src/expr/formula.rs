use std::ops::Range;

use super::{Cellwise, Fault, Scope, Syntax, syntax::Form};
use crate::words::suggest;

/// Exact integer arithmetic, for the numbers that start random streams and pick world variants.
#[derive(Clone, Debug)]
pub struct Formula {
    span: Range<usize>,
    term: Term,
}

#[derive(Clone, Debug)]
enum Term {
    Integer(i128),
    /// A constant of the scope, looked up late since a screen varies it.
    Constant(String),
    Variable(usize),
    Operator(fn(i128, i128) -> Option<i128>, Box<[Term; 2]>),
}

impl Formula {
    /// `variables` are spelled as the author would, such as `seed` or `index(target)`.
    pub fn new(syntax: &Syntax, variables: &[&str], scope: &Scope) -> Result<Self, Fault> {
        Ok(Self {
            span: syntax.span.clone(),
            term: term(syntax, variables, scope)?,
        })
    }

    pub fn evaluate(&self, variables: &[u64], scope: &Scope) -> Result<u64, Fault> {
        let value = self
            .term
            .evaluate(variables, scope)
            .and_then(|value| u64::try_from(value).ok());
        value.ok_or_else(|| {
            Fault::new(
                self.span.clone(),
                "this formula leaves the range 0 to 2^64 - 1",
            )
        })
    }

    /// The names of the constants that it reads.
    pub fn constants(&self) -> Vec<&str> {
        let (mut names, mut pending) = (Vec::new(), vec![&self.term]);
        while let Some(term) = pending.pop() {
            match term {
                Term::Constant(name) => names.push(name.as_str()),
                Term::Operator(_, operands) => pending.extend(operands.iter()),
                Term::Integer(_) | Term::Variable(_) => {}
            }
        }
        names
    }
}

impl Term {
    fn evaluate(&self, variables: &[u64], scope: &Scope) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(*integer),
            Self::Constant(name) => scope.constants.get(name)?.as_i128(),
            Self::Variable(at) => Some(variables[*at].into()),
            Self::Operator(apply, operands) => apply(
                operands[0].evaluate(variables, scope)?,
                operands[1].evaluate(variables, scope)?,
            ),
        }
    }
}

fn term(syntax: &Syntax, variables: &[&str], scope: &Scope) -> Result<Term, Fault> {
    let fault = |message: String| Fault::new(syntax.span.clone(), message);
    let inexact = || fault("a formula takes whole numbers, `+`, `-`, `*` and `^`".to_owned());
    let name = match &syntax.form {
        Form::Number(digits) => {
            return digits
                .replace('_', "")
                .parse()
                .map(Term::Integer)
                .map_err(|_| inexact());
        }
        Form::Operator(operator, operands) => {
            let apply: fn(i128, i128) -> Option<i128> = match operator {
                Cellwise::Add => i128::checked_add,
                Cellwise::Subtract => i128::checked_sub,
                Cellwise::Multiply => i128::checked_mul,
                Cellwise::Power => |base, power| base.checked_pow(power.try_into().ok()?),
                _ => return Err(inexact()),
            };
            return Ok(Term::Operator(
                apply,
                Box::new([
                    term(&operands[0], variables, scope)?,
                    term(&operands[1], variables, scope)?,
                ]),
            ));
        }
        Form::Name(name) => name.clone(),
        Form::Call(call) => match &syntax.form.parts()[..] {
            [
                Syntax {
                    form: Form::Name(axis),
                    ..
                },
            ] if call.over.is_empty() && call.options.is_empty() => {
                format!("{}({axis})", call.name.text)
            }
            _ => return Err(inexact()),
        },
        _ => return Err(inexact()),
    };
    match (
        variables.iter().position(|variable| *variable == name),
        scope.constants.get(&name),
    ) {
        (Some(at), _) => Ok(Term::Variable(at)),
        (None, Some(constant)) if constant.is_f64() => {
            Err(fault(format!("`{name}` is not a whole number")))
        }
        (None, Some(_)) => Ok(Term::Constant(name)),
        (None, None) => {
            let known = variables
                .iter()
                .copied()
                .chain(scope.constants.keys().map(String::as_str));
            Err(fault(format!("unknown name `{name}` in a formula")).help(suggest(&name, known)))
        }
    }
}
