use std::sync::Arc;

use super::{Adjustment, Cellwise, Reducer};
use crate::{
    data::{AxisId, AxisSet, Domain, Kind, MeasureId},
    stats::{Bound, Resampling},
};

/// A node's children have smaller ids than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One typed operation, with every statistic written out.
#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub kind: Kind,
    pub domain: Domain,
    /// Whether any measure is under it.
    pub has_data: bool,
    /// The statistic that it is, such as `win(cat, bc)`.
    pub name: Option<String>,
    pub(super) depth: usize,
}

/// An `f64` that can be hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number(u64);

impl Number {
    pub fn new(value: f64) -> Self {
        Self(value.to_bits())
    }

    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(Number, Kind),
    /// A named constant: `bars.win`, `lcg.fit` or `sandbox.policy_dim`.
    Named(String, Number),
    Measure(MeasureId),
    /// A value for each label of an axis: the label itself, or its position.
    Labels {
        axis: AxisId,
        values: Arc<[Number]>,
        positions: bool,
    },
    /// True at one label of an axis. On a closed axis that is a position, so fresh seeds keep the meaning.
    IsLabel(AxisId, String, Option<u32>),
    Select {
        of: NodeId,
        axis: AxisId,
        labels: Arc<[u32]>,
        keep: Keep,
    },
    /// Its arguments have the same labels on the axes that they share.
    Apply(Cellwise, Vec<NodeId>),
    Reduce(Reduction),
    Adjust {
        method: Adjustment,
        of: NodeId,
        over: AxisSet,
    },
    Bootstrap(Bootstrap),
}

/// What a selection leaves of its axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    /// One label, and the axis goes.
    Nothing,
    /// The labels that the author listed.
    Listed,
    /// The labels that another operand has.
    Shared,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reduction {
    pub reducer: Reducer,
    pub samples: Vec<Sample>,
    /// Single values, such as a level or a margin.
    pub settings: Vec<NodeId>,
    pub over: AxisSet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sample {
    pub value: NodeId,
    pub filter: Option<NodeId>,
}

/// One end of a percentile interval of `statistic`, with the labels of `axis` drawn anew.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bootstrap {
    pub statistic: NodeId,
    pub level: NodeId,
    pub bound: Bound,
    pub axis: AxisId,
    pub strata: AxisSet,
    pub resampling: Resampling,
    /// The largest parts of `statistic` that can be worked out once and then drawn from.
    pub drawn: Vec<NodeId>,
}

impl Op {
    pub fn children(&self) -> Vec<NodeId> {
        match self {
            Self::Constant(..)
            | Self::Named(..)
            | Self::Measure(_)
            | Self::Labels { .. }
            | Self::IsLabel(..) => Vec::new(),
            Self::Select { of, .. } | Self::Adjust { of, .. } => vec![*of],
            Self::Apply(_, arguments) => arguments.clone(),
            Self::Reduce(Reduction {
                samples, settings, ..
            }) => samples
                .iter()
                .flat_map(|s| [Some(s.value), s.filter])
                .flatten()
                .chain(settings.iter().copied())
                .collect(),
            Self::Bootstrap(bootstrap) => vec![bootstrap.statistic, bootstrap.level],
        }
    }

    /// Whether a cell of the result can depend on other labels of `axis` than its own.
    pub fn mixes(&self, axis: AxisId) -> bool {
        match self {
            Self::Reduce(Reduction { over, .. }) | Self::Adjust { over, .. } => over.contains(axis),
            Self::Bootstrap(_) => true,
            _ => false,
        }
    }

    /// The name of the bar that this is.
    pub fn bar(&self) -> Option<&str> {
        if let Self::Named(name, _) = self {
            name.strip_prefix("bars.")
        } else {
            None
        }
    }
}
