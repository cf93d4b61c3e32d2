use std::{ops::Range, sync::Arc};

use foldhash::HashMap;

use super::align::{Alignment, Side};
use crate::{
    data::{Array, Axes, AxisId, AxisSet, Cell, Cells},
    error::Result,
};

/// The index work of selections, groupings and pairings. It depends on cells and not on values, so
/// rehearsals and bootstraps do it once.
#[derive(Clone, Default)]
pub struct Layouts {
    selections: HashMap<SelectionKey, Arc<Selection>>,
    groupings: HashMap<(Address, AxisSet), Arc<Grouping>>,
    alignments: HashMap<Vec<(Address, AxisSet, bool)>, Arc<Alignment>>,
    /// Equal lists of cells become one list.
    distinct: HashMap<(usize, Option<Cell>), Vec<Cells>>,
}

type SelectionKey = (Address, AxisId, Arc<[u32]>, bool);

/// A list of cells, known by its address, and kept alive so that no other list takes that address.
#[derive(Clone)]
struct Address(Cells);

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Address {}

impl std::hash::Hash for Address {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

pub struct Selection {
    pub cells: Cells,
    pub picks: Vec<u32>,
}

/// The members of each cell that a reduction leaves.
pub struct Grouping {
    pub cells: Cells,
    /// The members group by group, unless they already stand so.
    order: Option<Vec<u32>>,
    ends: Vec<u32>,
}

impl Grouping {
    fn span(&self, group: usize) -> Range<usize> {
        group
            .checked_sub(1)
            .map_or(0, |before| self.ends[before] as usize)..self.ends[group] as usize
    }

    pub fn members(&self, group: usize) -> impl Iterator<Item = usize> {
        self.span(group)
            .map(|at| self.order.as_ref().map_or(at, |order| order[at] as usize))
    }

    pub fn gather(&self, group: usize, values: &[f64], into: &mut Vec<f64>) {
        match &self.order {
            None => into.extend_from_slice(&values[self.span(group)]),
            Some(order) => into.extend(
                order[self.span(group)]
                    .iter()
                    .map(|&at| values[at as usize]),
            ),
        }
    }
}

impl Layouts {
    pub fn select(
        &mut self,
        axes: &Axes,
        of: &Array,
        axis: AxisId,
        labels: &Arc<[u32]>,
        drops_axis: bool,
    ) -> Arc<Selection> {
        let key = (Address(of.cells.clone()), axis, labels.clone(), drops_axis);
        if let Some(known) = self.selections.get(&key) {
            return known.clone();
        }
        let field = axes[axis].field;
        let picked = of
            .cells
            .iter()
            .zip(0..)
            .filter(|(cell, _)| labels.binary_search(&cell.label(field)).is_ok());
        let (cells, picks) = picked
            .map(|(&cell, at)| {
                (
                    if drops_axis {
                        cell.with(field, 0)
                    } else {
                        cell
                    },
                    at,
                )
            })
            .unzip();
        let selection = Arc::new(Selection {
            cells: self.share(cells),
            picks,
        });
        self.selections.entry(key).or_insert(selection).clone()
    }

    pub fn group(&mut self, axes: &Axes, cells: &Cells, kept: AxisSet) -> Arc<Grouping> {
        let key = (Address(cells.clone()), kept);
        if let Some(known) = self.groupings.get(&key) {
            return known.clone();
        }
        let mask = axes.mask(kept);
        let order = (!cells.is_sorted_by_key(|cell| cell.project(mask))).then(|| {
            let mut order: Vec<u32> = (0..cells.len() as u32).collect();
            order.sort_by_key(|&at| cells[at as usize].project(mask));
            order
        });
        let (mut groups, mut ends) = if kept.is_empty() {
            (vec![Cell::ORIGIN], vec![0])
        } else {
            Default::default()
        };
        for at in 0..cells.len() {
            let group = cells[order.as_ref().map_or(at, |order| order[at] as usize)].project(mask);
            if groups.last() != Some(&group) {
                groups.push(group);
                ends.push(0);
            }
            ends[groups.len() - 1] = at as u32 + 1;
        }
        let grouping = Arc::new(Grouping {
            cells: self.share(groups),
            order,
            ends,
        });
        self.groupings.entry(key).or_insert(grouping).clone()
    }

    pub fn align(&mut self, axes: &Axes, sides: &[Side]) -> Result<Arc<Alignment>> {
        let key: Vec<_> = sides
            .iter()
            .map(|side| (Address(side.cells.clone()), side.axes, side.insists))
            .collect();
        if let Some(known) = self.alignments.get(&key) {
            return Ok(known.clone());
        }
        Ok(self
            .alignments
            .entry(key)
            .or_insert(Arc::new(Alignment::new(axes, sides)?))
            .clone())
    }

    fn share(&mut self, cells: Vec<Cell>) -> Cells {
        let alike = self
            .distinct
            .entry((cells.len(), cells.last().copied()))
            .or_default();
        alike
            .iter()
            .find(|known| ***known == cells)
            .cloned()
            .unwrap_or_else(|| alike.push_mut(Arc::new(cells)).clone())
    }
}
