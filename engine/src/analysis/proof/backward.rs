//! What a term's arguments must be, given what the term is.

use super::{
    forward::{self, not},
    range::{Range, SLACK, least_equal, least_greater},
    sums,
};
use crate::{
    analysis::model::{Fact, Form, Model, Term, TermId},
    expr::{Cellwise, Reducer},
    stats::Side,
};

/// A p-value below this is surely below a half.
const LEANING: f64 = 0.49;

/// A range for each of the first arguments, whose ranges so far are `a`.
pub fn arguments(model: &Model, id: TermId, own: Range, a: &[Range]) -> Vec<Range> {
    let term = &model[id];
    match &term.form {
        Form::Fact(fact) => by_fact(*fact, a[0], a[1]),
        Form::Single => vec![own],
        Form::Order => {
            let above = |order: f64, other: f64| match order {
                1.0 => least_greater(other),
                0.0 => least_equal(other),
                _ => f64::MIN,
            };
            let beside = |own: Range, other: Range| match () {
                () if own.gap && other.gap => Range::ANY,
                () if !own.has_numbers() => Range::GAP,
                () => Range::between(above(own.low, other.low), -above(-own.high, -other.high))
                    .with_gap(own.gap),
            };
            vec![beside(own, a[1]), beside(own.negated(), a[0])]
        }
        Form::Holds(comparison) => {
            let truths = [false, true]
                .into_iter()
                .filter(|&holds| own.has(holds.into()));
            vec![
                Range::hull(truths.map(|holds| forward::orders(*comparison, holds, a[0])))
                    .with_gap(own.gap),
            ]
        }
        Form::Apply(Cellwise::Not) => vec![not(own)],
        _ if own.gap || term.hides_arguments() => Vec::new(),
        Form::Where => vec![own, Range::truth(true)],
        Form::Apply(function) => cellwise(*function, own, a),
        Form::Reduce(reducer, groups) => {
            reduced(model, term, *reducer, own, &a[..groups[0].arguments()])
        }
        Form::Adjust(_, Some(position)) => {
            let mut family = vec![Range::ANY; a.len()];
            family[*position] = Range::at_most(if own.high < 1.0 { own.high } else { f64::MAX });
            family
        }
        _ => Vec::new(),
    }
}

fn by_fact(fact: Fact, a: Range, b: Range) -> Vec<Range> {
    let tiny = 0.0_f64.next_up();
    let given = |holds: bool, range: Range| {
        if holds {
            range.with_gap(true)
        } else {
            Range::ANY
        }
    };
    match fact {
        Fact::AtMost => vec![
            given(!b.gap, Range::at_most(b.high)),
            given(!a.gap, Range::at_least(a.low)),
        ],
        Fact::SameSign => {
            let sign = |x: f64| f64::from(x > 0.0) - f64::from(x < 0.0);
            let least = |order: f64| if order < 0.0 { f64::MIN } else { order * tiny };
            let difference = Range::between(least(b.low), -least(-b.high));
            vec![
                difference.with_gap(true),
                given(!a.gap, Range::between(sign(a.low), sign(a.high))),
            ]
        }
        Fact::Leans(side) => {
            let turned = |range: Range| {
                if side == Side::Less {
                    range.negated()
                } else {
                    range
                }
            };
            let effect = match () {
                () if a.gap => Range::ANY,
                () if a.high < LEANING => turned(Range::at_least(tiny)),
                () => Range::DEFINED,
            };
            vec![
                given(turned(b).high <= 0.0, Range::at_least(LEANING)),
                effect,
            ]
        }
    }
}

fn cellwise(function: Cellwise, own: Range, a: &[Range]) -> Vec<Range> {
    use Cellwise as C;
    let times = |a: Range, b: Range| a.corners(b, |a, b| a * b).unrounded();
    let factor = |other: Range| match other.has(0.0) && own.has(0.0) {
        true => Range::DEFINED,
        false => own.unrounded().over(other).unrounded(),
    };
    let inverted = |inverse: fn(f64) -> f64| {
        let own = own.padded(SLACK).unrounded();
        vec![
            Range::between(inverse(own.low), inverse(own.high))
                .padded(SLACK)
                .unrounded(),
        ]
    };
    match function {
        C::And => joined(0.0, own, a, |_| false),
        C::Or => joined(1.0, own, a, |_| false),
        C::Defined if own.is(1.0) => vec![Range::DEFINED],
        C::Defined if own.is(0.0) => vec![Range::GAP],
        C::Defined => Vec::new(),
        C::If => {
            let fits = |at: usize| a[at].meet(own).has_numbers();
            let condition = Range::among([(1.0, fits(1)), (0.0, fits(2))]).meet(a[0]);
            let branch = |truth| if condition.is(truth) { own } else { Range::ANY };
            vec![condition, branch(1.0), branch(0.0)]
        }
        C::Negate => vec![own.negated()],
        C::Add => sums::shares(own, a),
        C::Subtract => {
            let shares = sums::shares(own, &[a[0], a[1].negated()]);
            vec![shares[0], shares[1].negated()]
        }
        C::Multiply => vec![factor(a[1]), factor(a[0])],
        C::Divide => vec![times(own.unrounded(), a[1]), Range::DEFINED],
        C::Abs => vec![Range::hull(
            [own, own.negated()].map(|side| side.meet(a[0])),
        )],
        C::Sqrt => inverted(|root| root * root.abs()),
        C::Exp => inverted(libm::log),
        C::Ln => inverted(libm::exp),
        C::Min => extreme(own, a, 1.0),
        C::Max => extreme(own, a, -1.0),
        _ => vec![Range::DEFINED; a.len()],
    }
}

fn reduced(model: &Model, term: &Term, reducer: Reducer, own: Range, x: &[Range]) -> Vec<Range> {
    let is_skippable = |at: usize| model.may_skip(term.arguments[at]);
    let is_complete = !(0..x.len()).any(|at| x[at].gap && is_skippable(at));
    let (numbers, skipped_as) = match reducer {
        Reducer::All => return joined(0.0, own, x, is_skippable),
        Reducer::Any => return joined(1.0, own, x, is_skippable),
        Reducer::Count | Reducer::Sum => {
            (sums::shares(own, &sums::members(model, term, x)), Some(0.0))
        }
        Reducer::Mean if is_complete => {
            let total = own
                .unrounded()
                .corners(Range::only(x.len() as f64), |a, b| a * b);
            (sums::shares(total, x), None)
        }
        Reducer::Min => (extreme(own, x, 1.0), None),
        Reducer::Max => (extreme(own, x, -1.0), None),
        _ => (vec![Range::DEFINED; x.len()], None),
    };
    let may_skip =
        |at, range: Range| is_skippable(at) && skipped_as.is_none_or(|added| range.has(added));
    let members = numbers.into_iter().enumerate();
    members
        .map(|(at, range)| range.with_gap(may_skip(at, range)))
        .collect()
}

/// The position of the only member that is `able`, if there is but one.
fn sole(members: &[Range], able: impl Fn(Range) -> bool) -> Option<usize> {
    let mut found = (0..members.len()).filter(|&at| able(members[at]));
    found.next().filter(|_| found.next().is_none())
}

fn joined(
    settling: f64,
    own: Range,
    a: &[Range],
    is_skippable: impl Fn(usize) -> bool,
) -> Vec<Range> {
    if own.is(1.0 - settling) {
        return (0..a.len())
            .map(|at| own.with_gap(is_skippable(at)))
            .collect();
    }
    let mut members = vec![Range::ANY; a.len()];
    if own.is(settling)
        && let Some(at) = sole(a, |member| member.has(settling))
    {
        members[at] = own;
    }
    members
}

/// The members of a minimum if `sign` is 1, and of a maximum if it is -1.
fn extreme(own: Range, a: &[Range], sign: f64) -> Vec<Range> {
    let beyond = if sign > 0.0 {
        Range::at_least(own.low)
    } else {
        Range::at_most(own.high)
    };
    let mut members = vec![beyond; a.len()];
    if let Some(at) = sole(a, |member| member.meet(own).has_numbers()) {
        members[at] = own;
    }
    members
}
