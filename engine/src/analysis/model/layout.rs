use std::{collections::BTreeMap, sync::Arc};

use crate::data::{AxisId, AxisSet, Cell, Domain, Grid};

/// The shape of made-up data: the labels of each axis, and after how many of them the values repeat.
#[derive(Clone, Debug)]
pub struct Layout {
    /// With labels on its open axes.
    pub grid: Grid,
    /// How many labels an open or a ragged axis has.
    pub lengths: BTreeMap<AxisId, u32>,
    pub periods: BTreeMap<AxisId, u32>,
    /// The axes whose labels an expression reads as values.
    pub labelled: AxisSet,
}

impl Layout {
    pub fn labels(&self, domain: &Domain, axis: AxisId) -> Arc<[u32]> {
        let own = domain.labels(axis).cloned().unwrap_or_default();
        match self.lengths.get(&axis) {
            Some(&length) if self.grid.axes[axis].is_open() => (0..length).collect(),
            Some(&length) => own.iter().copied().filter(|&at| at < length).collect(),
            None => own,
        }
    }

    pub fn size(&self, domain: &Domain) -> u64 {
        let length = |axis| match self.lengths.get(&axis) {
            Some(&length) => length.into(),
            None => domain.labels(axis).map_or(1, |own| own.len() as u64),
        };
        (domain.axes().iter().map(length)).fold(1, u64::saturating_mul)
    }

    pub fn cells(&self, domain: &Domain) -> Vec<Cell> {
        let labels = |axis| (axis, self.labels(domain, axis));
        product(&self.grid, Cell::ORIGIN, domain.axes().iter().map(labels))
    }

    /// The cell whose value this one repeats along `axes`.
    pub fn fold(&self, cell: Cell, axes: AxisSet) -> Cell {
        let periods = self
            .periods
            .iter()
            .filter(|(axis, _)| axes.contains(**axis));
        periods.fold(cell, |cell, (&axis, period)| {
            let field = self.grid.axes[axis].field;
            cell.with(field, cell.label(field) % period)
        })
    }
}

/// `cell` with every combination of these labels, in order.
pub fn product(
    grid: &Grid,
    cell: Cell,
    labels: impl Iterator<Item = (AxisId, Arc<[u32]>)>,
) -> Vec<Cell> {
    labels.fold(vec![cell], |cells, (axis, labels)| {
        let field = grid.axes[axis].field;
        let along = |cell: Cell| labels.iter().map(move |&at| cell.with(field, at));
        cells.into_iter().flat_map(along).collect()
    })
}
