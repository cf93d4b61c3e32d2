//! Draws the labels of one axis anew, within strata, and works the statistic out again each time.

use std::{collections::BTreeSet, sync::Arc};

use rayon::prelude::*;

use super::{
    Evaluator,
    layouts::Layouts,
    pool::{Pool, Shape, Units},
};
use crate::{
    data::{Array, value},
    error::{Error, Result},
    expr::{Bootstrap, NodeId, Op, reducer::has_gap},
    limits,
    stats::{self, Bound},
    words::counted,
};

const DRAWS_PER_TASK: usize = 64;

impl Evaluator<'_> {
    /// The same draws give the interval's other end, so that is remembered too.
    pub(super) fn bootstrap(&mut self, bootstrap: &Bootstrap) -> Result<Array> {
        let estimate = self.value(bootstrap.statistic)?;
        let level = self.value(bootstrap.level)?.single();
        let (draws, width) = (bootstrap.resampling.draws as usize, estimate.cells.len());
        if draws.saturating_mul(width) > limits::CELLS {
            return Err(Error::failed(format!(
                "a bootstrap is past the limit of {}, counting each draw",
                counted(limits::CELLS, "cell")
            )));
        }
        let (units, pools) = self.pools(bootstrap)?;
        let mut results = vec![value::UNDEFINED; draws * width];
        if !self.draw_plain(bootstrap, &units, &pools, &mut results)? {
            self.draw_any(bootstrap, &units, &pools, &estimate, &mut results)?;
        }

        let is_interval = units.can_vary() && level > 0.0 && level < 1.0;
        let end = |share: f64| {
            let values = estimate.values.iter().enumerate().map(|(at, &estimate)| {
                let mut drawn = Vec::from_iter(results.iter().skip(at).step_by(width).copied());
                match estimate {
                    _ if estimate.is_nan() => estimate,
                    _ if !is_interval || has_gap(&drawn) => value::UNDEFINED,
                    _ => stats::quantile(&mut drawn, share),
                }
            });
            Array {
                values: values.collect(),
                ..Array::clone(&estimate)
            }
        };
        let (lower, upper) = ((1.0 - level) / 2.0, (1.0 + level) / 2.0);
        let (share, other_share, bound) = match bootstrap.bound {
            Bound::Lower => (lower, upper, Bound::Upper),
            Bound::Upper => (upper, lower, Bound::Lower),
        };
        let other = Op::Bootstrap(Bootstrap {
            bound,
            ..bootstrap.clone()
        });
        if let Some(other) = self.program.find(&other) {
            self.values[other.index()] = Some(Arc::new(end(other_share)));
        }
        Ok(end(share))
    }

    /// The usual case, one reduction of one list, needs no evaluator for each draw. Whether it is so.
    fn draw_plain(
        &mut self,
        bootstrap: &Bootstrap,
        units: &Units,
        pools: &[Pool],
        results: &mut [f64],
    ) -> Result<bool> {
        let statistic = &self.program[bootstrap.statistic];
        let (Op::Reduce(reduction), [pool]) = (&statistic.op, pools) else {
            return Ok(false);
        };
        let is_constant = |setting: &NodeId| !self.program[*setting].has_data;
        let is_plain = matches!(reduction.samples[..], [only] if only.value == pool.node && only.filter.is_none())
            && reduction.settings.iter().all(is_constant)
            && statistic.domain.axes().is_empty()
            && pool.shape == Shape::Flat;
        if !is_plain {
            return Ok(false);
        }
        let settings = self.settings(reduction)?;
        let (values, reducer) = (&pool.array.values, reduction.reducer);
        let is_whole = !has_gap(values);
        let start = || vec![0.0; units.count()];
        let draws = results
            .par_iter_mut()
            .with_min_len(DRAWS_PER_TASK)
            .enumerate();
        draws.for_each_init(start, |sample, (draw, result)| {
            units.draw(draw as u64, values, sample);
            *result = match is_whole {
                true => reducer.of_numbers(sample, &[], &settings),
                false => reducer.apply(sample, &mut [], &settings),
            };
        });
        Ok(true)
    }

    fn draw_any(
        &self,
        bootstrap: &Bootstrap,
        units: &Units,
        pools: &[Pool],
        estimate: &Array,
        results: &mut [f64],
    ) -> Result<()> {
        let mut stale = BTreeSet::new();
        for node in self.program.under([bootstrap.statistic]) {
            let changes = |child: &NodeId| stale.contains(child) || bootstrap.drawn.contains(child);
            if self.program[node].op.children().iter().any(changes) {
                stale.insert(node);
            }
        }
        let keeps_cells = pools.iter().all(|pool| pool.shape != Shape::Uneven);
        let numbers = Vec::from_iter(0..units.count() as u32);
        let start = || (self.clone(), vec![0; units.count()]);
        results
            .par_chunks_mut(estimate.cells.len().max(1))
            .with_min_len(DRAWS_PER_TASK)
            .enumerate()
            .try_for_each_init(start, |(evaluator, picks), (draw, row)| {
                units.draw(draw as u64, &numbers, picks);
                for node in &stale {
                    evaluator.values[node.index()] = None;
                }
                for pool in pools {
                    let drawn = Arc::new(pool.resampled(units, picks));
                    evaluator.values[pool.node.index()] = Some(drawn);
                }
                if !keeps_cells {
                    evaluator.layouts = Layouts::default();
                }
                let drawn = evaluator.value(bootstrap.statistic)?;
                for (result, &cell) in row.iter_mut().zip(estimate.cells.iter()) {
                    *result = drawn.get(cell).unwrap_or(value::UNDEFINED);
                }
                Ok(())
            })
    }

    fn pools(&mut self, bootstrap: &Bootstrap) -> Result<(Units, Vec<Pool>)> {
        let arrays = self.arrays_to_draw(bootstrap)?;
        let axes = &self.observations.grid().axes;
        let data = (arrays.iter()).filter(|(node, _)| self.program[*node].has_data);
        let units = Units::new(axes, bootstrap, data.map(|(_, array)| &**array));
        let mask = axes.mask(bootstrap.strata.union(bootstrap.axis.into()));
        let pools = (arrays.into_iter()).map(|(node, array)| Pool::new(node, array, &units, mask));
        let pools = pools.collect();
        Ok((units, pools))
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
