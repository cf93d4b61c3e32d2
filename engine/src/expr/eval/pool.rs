//! What a bootstrap draws, and the arrays that a draw gives.

use std::{ops::Range, sync::Arc};

use crate::{
    data::{Array, Axes, Cell, Field},
    expr::{Bootstrap, NodeId},
    stats::{self, Resampler},
};

/// What is drawn: each label of the resampled axis, within its stratum.
pub struct Units {
    field: Field,
    cells: Vec<Cell>,
    /// Each stratum's units, and the seed of its draws.
    strata: Vec<(Range<usize>, u64)>,
}

/// An array whose cells are sorted by unit.
pub struct Pool {
    pub node: NodeId,
    pub array: Arc<Array>,
    /// The positions of each unit's cells.
    members: Vec<Vec<u32>>,
    pub shape: Shape,
}

#[derive(PartialEq, Eq)]
pub enum Shape {
    /// Cell `i` is unit `i`.
    Flat,
    /// The units of a stratum have the same cells, so a draw moves values and keeps the cells.
    Even,
    Uneven,
}

impl Units {
    pub fn new<'a>(
        axes: &Axes,
        bootstrap: &Bootstrap,
        arrays: impl Iterator<Item = &'a Array>,
    ) -> Self {
        let (stratum_mask, unit_mask) = (
            axes.mask(bootstrap.strata),
            axes.mask(bootstrap.strata.union(bootstrap.axis.into())),
        );
        let mut cells: Vec<Cell> = arrays
            .flat_map(|array| array.cells.iter().map(|cell| cell.project(unit_mask)))
            .collect();
        cells.sort_by_key(|cell| (cell.project(stratum_mask), *cell));
        cells.dedup();
        let mut end = 0;
        let strata = cells
            .chunk_by(|a, b| a.project(stratum_mask) == b.project(stratum_mask))
            .map(|stratum| {
                end += stratum.len();
                // A stratum's draws follow from its own labels.
                let labels = (bootstrap.strata.iter()).map(|axis| axes.label(axis, stratum[0]));
                let seed = stats::seed_of(bootstrap.resampling.seed, labels);
                (end - stratum.len()..end, seed)
            });
        Self {
            field: axes[bootstrap.axis].field,
            strata: strata.collect(),
            cells,
        }
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    /// One unit in each stratum gives the same value in every draw, which is no interval.
    pub fn can_vary(&self) -> bool {
        self.strata.iter().any(|(stratum, _)| stratum.len() > 1)
    }

    /// For each unit, what `of_units` has for the unit that takes its place.
    pub fn draw<T: Copy>(&self, draw: u64, of_units: &[T], drawn: &mut [T]) {
        for (stratum, seed) in &self.strata {
            let (from, to) = (&of_units[stratum.clone()], &mut drawn[stratum.clone()]);
            Resampler::new(*seed, draw).fill_with(from.len() as u32, to, |at| from[at as usize]);
        }
    }
}

impl Pool {
    pub fn new(node: NodeId, array: Arc<Array>, units: &Units, unit_mask: Cell) -> Self {
        if *array.cells == units.cells
            && array
                .cells
                .iter()
                .all(|cell| cell.project(unit_mask) == *cell)
        {
            return Self {
                node,
                array,
                members: Vec::new(),
                shape: Shape::Flat,
            };
        }
        let unit_at: foldhash::HashMap<Cell, usize> =
            units.cells.iter().copied().zip(0..).collect();
        let mut members = vec![Vec::new(); units.cells.len()];
        for (cell, at) in array.cells.iter().zip(0..) {
            unit_at
                .get(&cell.project(unit_mask))
                .into_iter()
                .for_each(|&unit| members[unit].push(at));
        }
        let rest = |unit: usize| {
            members[unit]
                .iter()
                .map(|&at| array.cells[at as usize].with(units.field, 0))
        };
        let is_even = units.strata.iter().all(|(stratum, _)| {
            stratum
                .clone()
                .all(|unit| rest(unit).eq(rest(stratum.start)))
        });
        Self {
            node,
            shape: if is_even { Shape::Even } else { Shape::Uneven },
            members,
            array,
        }
    }

    pub fn resampled(&self, units: &Units, picks: &[u32]) -> Array {
        let Array {
            axes,
            cells,
            values,
        } = &*self.array;
        let moved = || {
            picks
                .iter()
                .enumerate()
                .map(|(slot, &pick)| (slot, &self.members[pick as usize]))
        };
        let values = match self.shape {
            Shape::Flat => picks.iter().map(|&pick| values[pick as usize]).collect(),
            Shape::Even => {
                let mut drawn = values.clone();
                for (slot, members) in moved() {
                    self.members[slot]
                        .iter()
                        .zip(members)
                        .for_each(|(&to, &from)| drawn[to as usize] = values[from as usize]);
                }
                drawn
            }
            Shape::Uneven => {
                let relabelled = moved().flat_map(|(slot, members)| {
                    let label = units.cells[slot].label(units.field);
                    members.iter().map(move |&from| {
                        (
                            cells[from as usize].with(units.field, label),
                            values[from as usize],
                        )
                    })
                });
                return Array::from_pairs(*axes, relabelled);
            }
        };
        Array {
            axes: *axes,
            cells: cells.clone(),
            values,
        }
    }
}
