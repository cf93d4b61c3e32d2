//! What a term can be, given what its arguments can be.

use super::{
    floors,
    range::{Range, least_equal, least_greater},
    sums,
};
use crate::{
    analysis::model::{Form, Group, Model, Term, TermId},
    expr::{Adjustment, Cellwise, Comparison, Reducer},
};

/// What the last bits of `exp`, `ln` and `pow` may be out by.
pub const ROUNDING: f64 = 1e-15;

/// `a` holds the range of each argument.
pub fn range(model: &Model, id: TermId, a: &[Range]) -> Range {
    let (term, skippable) = (&model[id], model.traits(id).skippable);
    let has_gap = || a.iter().any(|argument| argument.gap);
    let range = match &term.form {
        Form::Constant(number) => return Range::only(number.get()),
        Form::Datum(..) | Form::AnyLabel(_) | Form::Bootstrap(..) | Form::Fact(_) => Range::ANY,
        Form::Apply(Cellwise::And) => joined(0.0, a, |_| false),
        Form::Apply(Cellwise::Or) => joined(1.0, a, |_| false),
        Form::Apply(Cellwise::Defined) => {
            Range::among([(0.0, a[0].gap), (1.0, a[0].has_numbers())])
        }
        Form::Apply(Cellwise::If) => {
            let taken = [(1, 1.0), (2, 0.0)]
                .into_iter()
                .filter(|(_, truth)| a[0].has(*truth));
            Range::hull(
                taken
                    .map(|(at, _)| a[at])
                    .chain([Range::NOTHING.with_gap(a[0].gap)]),
            )
        }
        Form::Reduce(reducer, groups) => reduced(model, term, *reducer, groups, a),
        Form::Adjust(method, position) => adjusted(*method, a, *position),
        _ if !a.iter().all(|argument| argument.has_numbers()) => Range::GAP,
        Form::Single => a[0],
        Form::Where if a[1].has(1.0) => a[0].with_gap(a[0].gap || !a[1].is(1.0)),
        Form::Where => Range::GAP,
        Form::Order if term.arguments[0] == term.arguments[1] => {
            Range::only(0.0).with_gap(has_gap())
        }
        Form::Order => order(a[0], a[1]).with_gap(has_gap()),
        Form::Holds(comparison) => {
            let can_be = |holds| orders(*comparison, holds, a[0]).has_numbers();
            Range::among([(0.0, can_be(false)), (1.0, can_be(true))]).with_gap(has_gap())
        }
        Form::Apply(Cellwise::Not) => not(a[0]),
        Form::Apply(function) => cellwise(*function, a).with_gap(true),
    };
    // A dropped cell stays dropped even beside `false and`.
    let range = range.with_gap(range.gap || (skippable && has_gap()));
    match model.traits(id).boolean {
        true => range.meet(Range::between(0.0, 1.0).with_gap(true)),
        false => range,
    }
}

pub fn not(a: Range) -> Range {
    Range::among([(0.0, a.has(1.0)), (1.0, a.has(0.0))]).with_gap(a.gap)
}

/// The orders among `possible` at which a comparison has this truth.
pub fn orders(comparison: Comparison, holds: bool, possible: Range) -> Range {
    let fits = |order: i8| possible.has(order.into()) && comparison.holds(order.cmp(&0)) == holds;
    Range::among([-1, 0, 1].map(|order| (f64::from(order), fits(order))))
}

fn order(a: Range, b: Range) -> Range {
    Range::among([
        (-1.0, b.high >= least_greater(a.low)),
        (
            0.0,
            a.high >= least_equal(b.low) && b.high >= least_equal(a.low),
        ),
        (1.0, a.high >= least_greater(b.low)),
    ])
}

/// `and`, `or`, `all` or `any`, which one member of `settling` decides.
fn joined(settling: f64, members: &[Range], is_skippable: impl Fn(usize) -> bool) -> Range {
    let other = 1.0 - settling;
    let lets_pass =
        |(at, member): (usize, &Range)| member.has(other) || (member.gap && is_skippable(at));
    let can_pass =
        members.iter().any(|m| m.has(other)) && members.iter().enumerate().all(lets_pass);
    let can_settle = members.iter().any(|member| member.has(settling));
    let is_settled = members.iter().any(|member| member.is(settling));
    let has_gap = members.is_empty() || members.iter().any(|member| member.gap);
    Range::among([(settling, can_settle), (other, can_pass)]).with_gap(has_gap && !is_settled)
}

fn cellwise(function: Cellwise, a: &[Range]) -> Range {
    use Cellwise as C;
    let rising = |from: f64, f: fn(f64) -> f64| match a[0].meet(Range::at_least(from)) {
        within if within.has_numbers() => {
            Range::between(f(within.low), f(within.high)).padded(ROUNDING)
        }
        _ => Range::NOTHING,
    };
    if a.iter().all(|argument| argument.number().is_some()) {
        return Range::only(function.apply(&a.iter().map(|one| one.low).collect::<Vec<_>>()));
    }
    match function {
        C::Negate => a[0].negated(),
        C::Add => sums::total(a),
        C::Subtract => sums::total(&[a[0], a[1].negated()]),
        C::Multiply => a[0].corners(a[1], |a, b| a * b),
        C::Divide => a[0].over(a[1]),
        C::Power if a[0].low >= 0.0 || a[1].number().is_some_and(|power| power % 2.0 == 0.0) => {
            Range::at_least(0.0)
        }
        C::Abs => Range::between(a[0].low.max(-a[0].high).max(0.0), a[0].high.max(-a[0].low)),
        C::Sqrt => rising(0.0, f64::sqrt),
        C::Exp => rising(f64::MIN, libm::exp).meet(Range::at_least(0.0)),
        C::Ln => rising(0.0, |x| Cellwise::Ln.apply(&[x])),
        C::Min => a[0].corners(a[1], f64::min),
        C::Max => a[0].corners(a[1], f64::max),
        C::BinomP(_) | C::McnemarP(_) | C::FisherP(_) | C::Wilson(_) => {
            floors::of_counts(function, a)
        }
        C::PropZP(_) | C::NormCdf | C::TCdf | C::BetaCdf | C::BetaPpf => Range::between(0.0, 1.0),
        C::Newcombe(_) => Range::between(-1.0, 1.0).padded(ROUNDING),
        _ => Range::ANY,
    }
}

fn reduced(model: &Model, term: &Term, reducer: Reducer, groups: &[Group], a: &[Range]) -> Range {
    use Reducer as R;
    let [x, _, settings] = Group::split(groups, a);
    let is_skippable = |at: usize| model.may_skip(term.arguments[at]);
    if let R::All | R::Any = reducer {
        return joined(f64::from(reducer == R::Any), x, is_skippable);
    }
    let (members, hull) = (
        sums::members(model, term, x),
        Range::hull(x.iter().copied()),
    );
    let needs_spread = matches!(
        reducer,
        R::Sd
            | R::Se
            | R::TP(_)
            | R::TCi(_)
            | R::TostP
            | R::WelchP(_)
            | R::WelchCi(_)
            | R::WelchTostP
    );
    let lacks_member =
        (x.iter().enumerate()).any(|(at, one)| !one.has_numbers() && !is_skippable(at));
    if lacks_member || (needs_spread && groups.iter().any(|group| group.most() < 2)) {
        return Range::GAP;
    }
    let may_go = |at: usize| x[at].has_numbers() && x[at].gap && is_skippable(at);
    let is_complete = groups[0].is_written() && !(0..x.len()).any(may_go);
    let staying =
        (0..x.len()).filter(|&at| groups[0].is_written() && x[at].has_numbers() && !may_go(at));
    let staying: Vec<Range> = staying.map(|at| x[at]).collect();
    // A member that is surely a gap is skipped, or else the whole is a gap.
    let x: &[Range] = &x
        .iter()
        .copied()
        .filter(|member| member.has_numbers())
        .collect::<Vec<_>>();
    let last = x.len().saturating_sub(1) as f64;
    let ranked = |share: Option<f64>| match share
        .filter(|share| is_complete && (0.0..=1.0).contains(share))
    {
        Some(share) => ranks(
            x,
            (share * last).floor() as usize,
            (share * last).ceil() as usize,
        ),
        None => hull,
    };
    let range = match reducer {
        R::Count if groups[0].is_written() => sums::total(&members),
        R::Sum if is_complete => sums::total(x),
        // With members skipped, the rest are added in another order.
        R::Sum if groups[0].is_written() => sums::total(&members).padded(sums::ANY_LENGTH),
        R::Count | R::Sum => {
            let sizes = Range::between(0.0, groups[0].most() as f64);
            let total = Range::hull([hull, Range::only(0.0)]).corners(sizes, |a, b| a * b);
            if model.traits(term.arguments[0]).boolean {
                total
            } else {
                total.padded(sums::ANY_LENGTH)
            }
        }
        _ if !hull.has_numbers() => Range::GAP,
        R::Mean if is_complete => sums::total(x).over(Range::only(x.len() as f64)),
        R::Mean | R::Iqm => {
            let mean = hull.padded(sums::ANY_LENGTH);
            // Rounding takes no mean of shares past 1.
            if hull.high <= 1.0 {
                mean.meet(Range::at_most(1.0))
            } else {
                mean
            }
        }
        R::Min => staying
            .iter()
            .fold(hull, |least, one| least.meet(Range::at_most(one.high))),
        R::Max => staying
            .iter()
            .fold(hull, |most, one| most.meet(Range::at_least(one.low))),
        R::Median => ranked(Some(0.5)),
        R::Quantile => ranked(settings[0].number()),
        R::Sd | R::Se => Range::at_least(0.0),
        R::TCi(_) | R::WelchCi(_) => Range::ANY,
        _ => floors::of_samples(reducer, groups, x, is_complete),
    };
    range.with_gap(true)
}

/// From the least that the member of rank `below` can be, to the most that the one of rank `above` can.
fn ranks(members: &[Range], below: usize, above: usize) -> Range {
    let ranked = |end: fn(&Range) -> f64, rank| {
        let mut ends: Vec<f64> = members.iter().map(end).collect();
        *ends.select_nth_unstable_by(rank, f64::total_cmp).1
    };
    Range::between(
        ranked(|member| member.low, below),
        ranked(|member| member.high, above),
    )
}

fn adjusted(method: Adjustment, family: &[Range], own: Option<usize>) -> Range {
    let least = family.iter().map(|p| p.low).fold(1.0, f64::min);
    let scaled = match method {
        Adjustment::Holm => least * family.len() as f64,
        Adjustment::BenjaminiHochberg => 0.0,
    };
    let own = own.map_or(least, |at| family[at].low);
    Range::between(own.max(scaled).clamp(0.0, 1.0), 1.0).with_gap(true)
}
