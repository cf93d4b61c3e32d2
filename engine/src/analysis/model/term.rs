use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use super::Traits;
use crate::{
    data::{
        AxisSet, Cell, MeasureId,
        value::{self, UNDEFINED},
    },
    expr::{Adjustment, Cellwise, Comparison, NodeId, Number, Reducer},
    stats::{Bound, Resampling, Side, paper},
};

pub type TermId = usize;

/// A member that `where` has filtered out.
pub const ABSENT: f64 = f64::from_bits(0x7ff8_0000_0000_ab5e);

/// One value in one cell.
#[derive(Clone, Debug, Eq)]
pub struct Term {
    pub form: Form,
    pub arguments: Vec<TermId>,
    /// The nodes that it pairs or groups, if they may lack cells. Whether such a term is absent
    /// depends on their shapes, so terms of different origins must stay apart.
    pub origin: Vec<NodeId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Constant(Number),
    /// One cell of a measure. On the axes of the set it stands for any label.
    Datum(MeasureId, Cell, AxisSet),
    /// What a node gives for any label of its axis.
    AnyLabel(NodeId),
    /// -1, 0 or 1.
    Order,
    /// Whether an [`Form::Order`] is one that the comparison accepts.
    Holds(Comparison),
    Apply(Cellwise),
    /// A value with no axes, which is undefined where a cell would be dropped or absent.
    Single,
    /// A value and its filter.
    Where,
    /// Its arguments are each group's members, and then the settings.
    Reduce(Reducer, Vec<Group>),
    /// One member of an adjusted family. With no position it is any of its arguments, which may be only part of the family.
    Adjust(Adjustment, Option<usize>),
    /// Of a statistic and a level, with the resampled axis and the strata.
    Bootstrap(Bound, Resampling, [AxisSet; 2]),
    /// No value, but something true of its two arguments.
    Fact(Fact),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    Written(usize),
    /// One argument stands for every member, of which there are at most `most`.
    Unwritten {
        axes: AxisSet,
        labels: Vec<Arc<[u32]>>,
        most: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// If both are numbers, the first is no larger.
    AtMost,
    /// A difference has the sign of its operands' order.
    SameSign,
    /// A test has a p-value only if it has an effect, and one under a half only if that lies on this side of 0.
    Leans(Side),
}

impl Group {
    pub fn arguments(&self) -> usize {
        match self {
            Self::Written(members) => *members,
            Self::Unwritten { .. } => 1,
        }
    }

    pub fn most(&self) -> usize {
        let (Self::Written(most) | Self::Unwritten { most, .. }) = self;
        *most
    }

    pub fn is_written(&self) -> bool {
        matches!(self, Self::Written(_))
    }

    /// A reduction's arguments as its first sample, its second, and its settings.
    pub fn split<'a, T>(groups: &[Self], arguments: &'a [T]) -> [&'a [T]; 3] {
        let (x, rest) = arguments.split_at(groups[0].arguments());
        let (y, settings) = rest.split_at(groups.get(1).map_or(0, Self::arguments));
        [x, y, settings]
    }
}

// By hand, since `memcmp` of two empty vectors is slow on some CPUs, and most of these are empty.
impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.form == other.form
            && self.arguments.iter().eq(&other.arguments)
            && self.origin.iter().eq(&other.origin)
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.form, &self.arguments, &self.origin).hash(state);
    }
}

impl Term {
    pub fn new(form: Form, arguments: Vec<TermId>) -> Self {
        Self {
            form,
            arguments,
            origin: Vec::new(),
        }
    }

    /// Whether an argument stands for many values, so that nothing can be concluded about it.
    pub fn hides_arguments(&self) -> bool {
        match &self.form {
            Form::Reduce(_, groups) => !groups.iter().all(Group::is_written),
            Form::Adjust(_, position) => position.is_none(),
            Form::Bootstrap(..) => true,
            _ => false,
        }
    }

    pub(super) fn can_fold(&self) -> bool {
        let is_slow = matches!(
            self.form,
            Form::Reduce(Reducer::SignFlipP(..) | Reducer::PermutationP(..), _)
        );
        let is_value = !matches!(self.form, Form::Where | Form::Fact(_));
        is_value && !is_slow && !self.hides_arguments() && self.origin.is_empty()
    }

    pub(super) fn traits(&self, of: impl Fn(TermId) -> Traits) -> Traits {
        use {Cellwise as C, Reducer as R};
        let both = |ids: &[TermId]| {
            let every = |has: fn(Traits) -> bool| ids.iter().all(|&id| has(of(id)));
            (every(|t| t.whole), every(|t| t.boolean))
        };
        let all = &self.arguments[..];
        let (whole, boolean) = match self.form {
            Form::Holds(_)
            | Form::Apply(C::Not | C::And | C::Or | C::Defined)
            | Form::Reduce(R::All | R::Any, _) => (true, true),
            Form::Order | Form::Reduce(R::Count, _) => (true, false),
            Form::Single | Form::Where => both(&all[..1]),
            Form::Apply(C::If) => both(&all[1..]),
            Form::Apply(C::Min | C::Max) | Form::Reduce(R::Min | R::Max, _) => both(all),
            Form::Apply(C::Negate | C::Abs | C::Add | C::Subtract | C::Multiply)
            | Form::Reduce(R::Sum, _) => (both(all).0, false),
            _ => (false, false),
        };
        let inherits = !self.origin.is_empty() || all.iter().any(|&id| of(id).skippable);
        let skippable = inherits && self.form != Form::Single;
        Traits {
            whole,
            boolean,
            skippable,
        }
    }
}

impl Form {
    /// Roughly what it costs to work out beyond reading its arguments, of which it has `n`.
    pub fn extra_steps(&self, n: u64) -> u64 {
        use {Cellwise as C, Reducer as R};
        match self {
            Self::Apply(C::TPpf | C::BetaPpf) | Self::Reduce(R::TCi(_) | R::WelchCi(_), _)
                if n > 0 =>
            {
                400
            }
            Self::Apply(C::BinomP(_) | C::McnemarP(_) | C::FisherP(_))
            | Self::Reduce(R::SignP(_), _) => 200,
            Self::Apply(
                C::PropZP(_)
                | C::Wilson(_)
                | C::Newcombe(_)
                | C::NormCdf
                | C::NormPpf
                | C::TCdf
                | C::BetaCdf,
            ) => 60,
            Self::Reduce(R::WilcoxonP(_) | R::MannWhitneyP(_), _) => {
                60 + 8 * n + n.min(50).pow(3) / 20
            }
            Self::Reduce(R::SignFlipP(..) | R::PermutationP(..), _) => 100 + (1 << n.min(12)) / 4,
            Self::Reduce(R::TP(_) | R::WelchP(_) | R::TostP | R::WelchTostP, _) => 100,
            Self::Adjust(..) | Self::Reduce(R::ProbImprovement | R::Iqm, _) => 4 * n,
            _ => 0,
        }
    }

    /// The value for these arguments, which it may reorder.
    pub fn apply(&self, arguments: &mut [f64]) -> f64 {
        match self {
            Self::Constant(number) => number.get(),
            Self::Order | Self::Holds(_) if arguments.iter().any(|a| a.is_nan()) => UNDEFINED,
            Self::Order => f64::from(paper::compare(arguments[0], arguments[1]) as i8),
            Self::Holds(comparison) => {
                value::boolean(comparison.holds((arguments[0] as i8).cmp(&0)))
            }
            Self::Apply(function) => function.apply(arguments),
            Self::Single => value::finite(arguments[0]),
            Self::Where => match value::truth(arguments[1]) {
                Some(true) => arguments[0],
                Some(false) => ABSENT,
                None => UNDEFINED,
            },
            Self::Reduce(reducer, groups) => {
                let (x, rest) = arguments.split_at_mut(groups[0].arguments());
                let (y, settings) = rest.split_at_mut(groups.get(1).map_or(0, Group::arguments));
                reducer.apply(passing(x), passing(y), settings)
            }
            Self::Adjust(method, Some(at)) => method.apply(arguments)[*at],
            Self::Datum(..)
            | Self::AnyLabel(_)
            | Self::Adjust(_, None)
            | Self::Bootstrap(..)
            | Self::Fact(_) => UNDEFINED,
        }
    }
}

fn passing(members: &mut [f64]) -> &mut [f64] {
    let mut kept = 0;
    for at in 0..members.len() {
        members[kept] = members[at];
        kept += usize::from(members[at].to_bits() != ABSENT.to_bits());
    }
    &mut members[..kept]
}
