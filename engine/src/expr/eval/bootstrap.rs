//! Draws the labels of one axis anew, within strata, and works the statistic out again each time.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use rayon::prelude::*;

use super::{Evaluator, layouts::Layouts};
use crate::{
    data::{Array, Axes, Cell, Field, value},
    error::{Error, Result},
    expr::{Bootstrap, NodeId},
    limits,
    stats::{self, Bound, Resampler},
};

/// What is drawn: each label of the resampled axis, within its stratum.
struct Units {
    field: Field,
    cells: Vec<Cell>,
    /// Each stratum's units, and the seed of its draws.
    strata: Vec<(Range<usize>, u64)>,
}

/// An array whose cells are sorted by unit.
struct Pool {
    node: NodeId,
    array: Arc<Array>,
    /// The positions of each unit's cells.
    members: Vec<Vec<u32>>,
    shape: Shape,
}

enum Shape {
    /// Cell `i` is unit `i`.
    Flat,
    /// The units of a stratum have the same cells, so a draw moves values and keeps the cells.
    Even,
    Uneven,
}

impl Evaluator<'_> {
    pub(super) fn bootstrap(&mut self, bootstrap: &Bootstrap) -> Result<Array> {
        let (estimate, level) = (
            self.value(bootstrap.statistic)?,
            self.value(bootstrap.level)?.single(),
        );
        let (draws, width) = (bootstrap.resampling.draws as usize, estimate.cells.len());
        if draws.saturating_mul(width) > limits::CELLS {
            return Err(Error::failed(format!(
                "a bootstrap is past the limit of {} cells, counting each draw",
                limits::CELLS
            )));
        }
        let arrays = self.arrays_to_draw(bootstrap)?;
        let axes = &self.observations.grid().axes;
        let units = Units::new(
            axes,
            bootstrap,
            arrays
                .iter()
                .filter(|(node, _)| self.program[*node].has_data)
                .map(|(_, array)| &**array),
        );
        let pools: Vec<Pool> = arrays
            .into_iter()
            .map(|(node, array)| {
                Pool::new(
                    node,
                    array,
                    &units,
                    axes.mask(bootstrap.strata.union(bootstrap.axis.into())),
                )
            })
            .collect();
        let mut stale = BTreeSet::new();
        for node in self.program.under([bootstrap.statistic]) {
            if self.program[node]
                .op
                .children()
                .iter()
                .any(|child| stale.contains(child) || bootstrap.drawn.contains(child))
            {
                stale.insert(node);
            }
        }
        let keeps_cells = pools
            .iter()
            .all(|pool| !matches!(pool.shape, Shape::Uneven));

        let mut results = vec![value::UNDEFINED; draws * width];
        let start = || (self.clone(), vec![0; units.cells.len()]);
        results
            .par_chunks_mut(width.max(1))
            .with_min_len(64)
            .enumerate()
            .try_for_each_init(start, |(evaluator, picks), (draw, row)| {
                units.draw(draw as u64, picks);
                stale
                    .iter()
                    .for_each(|node| evaluator.values[node.index()] = None);
                pools.iter().for_each(|pool| {
                    evaluator.values[pool.node.index()] =
                        Some(Arc::new(pool.resampled(&units, picks)))
                });
                if !keeps_cells {
                    evaluator.layouts = Layouts::default();
                }
                let drawn = evaluator.value(bootstrap.statistic)?;
                row.iter_mut()
                    .zip(estimate.cells.iter())
                    .for_each(|(result, &cell)| {
                        *result = drawn.get(cell).unwrap_or(value::UNDEFINED)
                    });
                Ok::<(), Error>(())
            })?;

        let share = if bootstrap.bound == Bound::Lower {
            (1.0 - level) / 2.0
        } else {
            (1.0 + level) / 2.0
        };
        // One unit gives the same value in every draw, which is no interval.
        let can_vary =
            units.strata.iter().any(|(stratum, _)| stratum.len() > 1) && level > 0.0 && level < 1.0;
        let end = |(at, &estimate): (usize, &f64)| {
            let mut values: Vec<f64> = results.iter().skip(at).step_by(width).copied().collect();
            match estimate {
                _ if estimate.is_nan() => estimate,
                _ if !can_vary || values.iter().any(|value| value.is_nan()) => value::UNDEFINED,
                _ => stats::quantile(&mut values, share),
            }
        };
        Ok(Array {
            values: estimate.values.iter().enumerate().map(end).collect(),
            ..Array::clone(&estimate)
        })
    }

    /// Only the arms that the statistic reads, so that no draw depends on what else is in hand.
    fn arrays_to_draw(&mut self, bootstrap: &Bootstrap) -> Result<Vec<(NodeId, Arc<Array>)>> {
        let axes = self.observations.grid().axes.clone();
        let reached = self.program.reach(bootstrap.statistic, &axes);
        let arrays = bootstrap.drawn.iter().map(|&node| {
            let array = self.value(node)?;
            let arm = axes.arm().filter(|&arm| array.axes.contains(arm));
            let read =
                arm.map(|arm| {
                    Arc::new(array.filter(|cell| {
                        reached.contains(&(node, Some(cell.label(axes[arm].field))))
                    }))
                });
            Ok((node, read.unwrap_or(array)))
        });
        arrays.collect()
    }
}

impl Units {
    fn new<'a>(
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

    /// For each unit, the unit that takes its place.
    fn draw(&self, draw: u64, picks: &mut [u32]) {
        for (stratum, seed) in &self.strata {
            Resampler::new(*seed, draw).fill(stratum.len() as u32, &mut picks[stratum.clone()]);
            if stratum.start > 0 {
                picks[stratum.clone()]
                    .iter_mut()
                    .for_each(|pick| *pick += stratum.start as u32);
            }
        }
    }
}

impl Pool {
    fn new(node: NodeId, array: Arc<Array>, units: &Units, unit_mask: Cell) -> Self {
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

    fn resampled(&self, units: &Units, picks: &[u32]) -> Array {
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
