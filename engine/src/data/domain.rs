use std::{collections::BTreeMap, sync::Arc};

use super::{Axes, AxisId, AxisSet, Cell};

/// What is known of a value's cells before any data: its axes, and its labels on each (none on an
/// open axis), as ascending positions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Domain(BTreeMap<AxisId, Arc<[u32]>>);

impl Domain {
    pub fn full(axes: &Axes, set: AxisSet) -> Self {
        let every = |axis: AxisId| (0..axes[axis].labels.len() as u32).collect();
        Self(set.iter().map(|axis| (axis, every(axis))).collect())
    }

    pub fn axes(&self) -> AxisSet {
        self.0.keys().copied().collect()
    }

    pub fn labels(&self, axis: AxisId) -> Option<&Arc<[u32]>> {
        self.0.get(&axis)
    }

    #[must_use]
    pub fn with(mut self, axis: AxisId, labels: impl Into<Arc<[u32]>>) -> Self {
        self.0.insert(axis, labels.into());
        self
    }

    #[must_use]
    pub fn without(mut self, set: AxisSet) -> Self {
        self.0.retain(|&axis, _| !set.contains(axis));
        self
    }

    /// The axes of both, and on a shared axis the labels that both have.
    #[must_use]
    pub fn meet(mut self, other: &Self) -> Self {
        for (&axis, theirs) in &other.0 {
            let ours = self.0.entry(axis).or_insert_with(|| theirs.clone());
            if ours != theirs {
                *ours = ours
                    .iter()
                    .copied()
                    .filter(|l| theirs.binary_search(l).is_ok())
                    .collect();
            }
        }
        self
    }

    /// How many cells the labels make, counting an open axis as one.
    pub fn size(&self) -> usize {
        self.0
            .values()
            .fold(1, |size, labels| size.saturating_mul(labels.len().max(1)))
    }

    /// Every combination of the labels, in order, with open axes left out.
    pub fn cells(&self, axes: &Axes) -> Vec<Cell> {
        let closed = self.0.iter().filter(|(axis, _)| !axes[**axis].is_open());
        closed.fold(vec![Cell::ORIGIN], |cells, (&axis, labels)| {
            let field = axes[axis].field;
            cells
                .iter()
                .flat_map(|cell| labels.iter().map(move |&l| cell.with(field, l)))
                .collect()
        })
    }
}
