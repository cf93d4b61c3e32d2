use std::cmp::Ordering;

use crate::{
    data::value::{self, DROPPED, UNDEFINED, boolean},
    stats::{self, Bound, Side, paper},
};

/// An operator or function that works cell by cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cellwise {
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Compare(Comparison),
    Not,
    And,
    Or,
    If,
    Defined,
    Abs,
    Sqrt,
    Ln,
    Exp,
    Min,
    Max,
    BinomP(Side),
    McnemarP(Side),
    FisherP(Side),
    PropZP(Side),
    Wilson(Bound),
    Newcombe(Bound),
    NormCdf,
    NormPpf,
    TCdf,
    TPpf,
    BetaCdf,
    BetaPpf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

/// From the loosest binding to the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    If,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

const INFIX: [(&str, Cellwise, Precedence); 13] = [
    ("or", Cellwise::Or, Precedence::Or),
    ("and", Cellwise::And, Precedence::And),
    (
        "<",
        Cellwise::Compare(Comparison::Less),
        Precedence::Comparison,
    ),
    (
        "<=",
        Cellwise::Compare(Comparison::AtMost),
        Precedence::Comparison,
    ),
    (
        "==",
        Cellwise::Compare(Comparison::Equal),
        Precedence::Comparison,
    ),
    (
        "!=",
        Cellwise::Compare(Comparison::Unequal),
        Precedence::Comparison,
    ),
    (
        ">=",
        Cellwise::Compare(Comparison::AtLeast),
        Precedence::Comparison,
    ),
    (
        ">",
        Cellwise::Compare(Comparison::Greater),
        Precedence::Comparison,
    ),
    ("+", Cellwise::Add, Precedence::Sum),
    ("-", Cellwise::Subtract, Precedence::Sum),
    ("*", Cellwise::Multiply, Precedence::Product),
    ("/", Cellwise::Divide, Precedence::Product),
    ("^", Cellwise::Power, Precedence::Power),
];

impl Comparison {
    pub fn is_symmetric(self) -> bool {
        self == self.mirrored()
    }

    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }

    /// The same comparison with its sides swapped.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }

    pub fn symbol(self) -> &'static str {
        Cellwise::Compare(self)
            .as_infix()
            .map_or("", |(symbol, _)| symbol)
    }
}

impl Cellwise {
    /// The most arguments that any of them takes.
    pub const MOST_ARGUMENTS: usize = 5;

    pub(super) fn infix(symbol: &str) -> Option<(Self, Precedence)> {
        INFIX
            .iter()
            .find(|entry| entry.0 == symbol)
            .map(|entry| (entry.1, entry.2))
    }

    pub(super) fn as_infix(self) -> Option<(&'static str, Precedence)> {
        INFIX
            .iter()
            .find(|entry| entry.1 == self)
            .map(|entry| (entry.0, entry.2))
    }

    #[inline(always)]
    pub fn apply(self, a: &[f64]) -> f64 {
        if a.iter().any(|argument| argument.is_nan()) {
            return self.apply_with_gaps(a);
        }
        value::finite(match self {
            Self::Negate => -a[0],
            Self::Add => paper::add(a[0], a[1]),
            Self::Subtract => paper::add(a[0], -a[1]),
            Self::Multiply => a[0] * a[1],
            Self::Divide => a[0] / a[1],
            Self::Power => libm::pow(a[0], a[1]),
            Self::Compare(comparison) => boolean(comparison.holds(paper::compare(a[0], a[1]))),
            Self::Not => boolean(a[0] == 0.0),
            Self::And => boolean(a[0] != 0.0 && a[1] != 0.0),
            Self::Or => boolean(a[0] != 0.0 || a[1] != 0.0),
            Self::If => a[if a[0] == 0.0 { 2 } else { 1 }],
            Self::Defined => 1.0,
            Self::Abs => a[0].abs(),
            Self::Sqrt => a[0].sqrt(),
            // A ratio that is 1 on paper has a logarithm of 0, not of its rounding error.
            Self::Ln if paper::equal(a[0], 1.0) => 0.0,
            Self::Ln => libm::log(a[0]),
            Self::Exp => libm::exp(a[0]),
            Self::Min => {
                if a[1] < a[0] {
                    a[1]
                } else {
                    a[0]
                }
            }
            Self::Max => {
                if a[1] > a[0] {
                    a[1]
                } else {
                    a[0]
                }
            }
            Self::BinomP(side) => stats::binom_p(a[0], a[1], a[2], side),
            Self::McnemarP(side) => stats::mcnemar_p(a[0], a[1], side),
            Self::FisherP(side) => stats::fisher_p(a[0], a[1], a[2], a[3], side),
            Self::PropZP(side) => stats::prop_z_p(a[0], a[1], a[2], a[3], side),
            Self::Wilson(bound) => stats::wilson(a[0], a[1], a[2], bound),
            Self::Newcombe(bound) => stats::newcombe(a[0], a[1], a[2], a[3], a[4], bound),
            Self::NormCdf => stats::norm_cdf(a[0]),
            Self::NormPpf => stats::norm_ppf(a[0]),
            Self::TCdf => stats::t_cdf(a[0], a[1]),
            Self::TPpf => stats::t_ppf(a[0], a[1]),
            Self::BetaCdf => stats::beta_cdf(a[0], a[1], a[2]),
            Self::BetaPpf => stats::beta_ppf(a[0], a[1], a[2]),
        })
    }

    /// A dropped cell stays dropped even beside `false and`, or a mean would keep its failures and
    /// lose its passes.
    #[cold]
    fn apply_with_gaps(self, a: &[f64]) -> f64 {
        match self {
            Self::Defined => 0.0,
            Self::If => a[value::truth(a[0]).map_or(0, |holds| if holds { 1 } else { 2 })],
            _ if a.iter().copied().any(value::is_dropped) => DROPPED,
            Self::And if a.contains(&0.0) => 0.0,
            Self::Or if a.contains(&1.0) => 1.0,
            _ => UNDEFINED,
        }
    }
}
