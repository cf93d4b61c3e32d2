//! Runs the fits. Arms that share a stream share their noise, and the whole fit if they start alike.

use rayon::prelude::*;

use super::{Cell, Fit, Lab, Result, missing};
use crate::sandbox::{
    FitParams,
    kernel::Roller,
    search::{FIRST_SCHEDULE, Learner, fit},
};

impl Lab {
    /// For every goal of every fitted target. An arm's numbers do not depend on which others are asked for.
    pub fn fits(&mut self, arms: &[usize]) -> Result<Vec<Fit>> {
        let cells = self.choose(arms)?;
        if self
            .fitted_targets()
            .into_iter()
            .any(|target| self.fits_on_one_stream(target))
        {
            self.make_all_pools()?;
        }
        let sharing = |cell: &Cell| {
            let noise = (self.fit_stream_number(*cell), self.params(*cell).pairs);
            (cell.target, cell.goal, noise, self.composed_from(*cell))
        };
        let mut new = missing(&self.fits, cells.iter().copied());
        new.sort_by_key(sharing);
        let groups: Vec<_> = new.chunk_by(|a, b| sharing(a) == sharing(b)).collect();
        let fits: Vec<_> = groups
            .par_iter()
            .with_max_len(1)
            .map(|cells| self.fit_group(cells))
            .collect();
        for (cells, fits) in groups.into_iter().zip(fits) {
            self.fits.extend(cells.iter().copied().zip(fits?));
        }
        Ok(cells.iter().map(|cell| self.fits[cell]).collect())
    }

    fn params(&self, cell: Cell) -> FitParams {
        self.design.arms[cell.arm].fit
    }

    /// The repertoire and elites of a `compose`.
    fn composed_from(&self, cell: Cell) -> Option<impl Ord + use<>> {
        self.design.arms[cell.arm]
            .start
            .repertoire()
            .zip(self.choices[&cell].composed)
    }

    fn fit_group(&self, cells: &[Cell]) -> Result<Vec<Fit>> {
        let first = cells[0];
        match self.choices[&first].composed {
            Some(elites) => self.fit_with(self.composer(first, elites), cells, |_| FIRST_SCHEDULE),
            None => {
                let roller = Roller::new(self.isa, &self.terrains[first.target]);
                self.fit_with(roller, cells, |cell| {
                    *self.weights(cell.arm, self.choices[&cell].elite)
                })
            }
        }
    }

    fn fit_with<const N: usize>(
        &self,
        mut learner: impl Learner<N>,
        cells: &[Cell],
        weights: impl Fn(Cell) -> [f32; N],
    ) -> Result<Vec<Fit>> {
        let mut starts = Vec::new();
        let mut number = |&cell: &Cell| {
            let start = (weights(cell), self.params(cell));
            starts
                .iter()
                .position(|known| *known == start)
                .unwrap_or_else(|| {
                    starts.push(start);
                    starts.len() - 1
                })
        };
        let numbers: Vec<_> = cells.iter().map(&mut number).collect();
        let goal = &self.goal(cells[0]).end;
        let fitted = fit(&mut learner, goal, &starts, &self.fit_stream(cells[0])?);
        (self.progress)(cells.iter().map(|&cell| self.params(cell).rollouts()).sum());
        let report = |(cell, number): (&Cell, usize)| Fit {
            target: cell.target,
            goal: cell.goal,
            arm: cell.arm,
            d: fitted[number].end.exact_score(goal),
            hit: fitted[number].end.key() == goal.key(),
            draws: fitted[number].draws,
        };
        Ok(cells.iter().zip(numbers).map(report).collect())
    }
}
