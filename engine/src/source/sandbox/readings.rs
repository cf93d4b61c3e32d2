//! One lab's results as cells of the gate's grid.

use super::SandboxMeasure as Measure;
use crate::{
    data::{Cell, Field, Grid, MeasureId, value},
    sandbox::{Lab, SandboxError},
};

type Readings = Result<Vec<(Cell, f64)>, SandboxError>;

pub struct Reader<'a> {
    lab: &'a mut Lab,
    grid: &'a Grid,
    seed: usize,
}

impl<'a> Reader<'a> {
    pub fn new(lab: &'a mut Lab, grid: &'a Grid, seed: usize) -> Self {
        Self { lab, grid, seed }
    }

    /// In the order of their cells.
    pub fn read(&mut self, id: MeasureId, arms: &[usize]) -> Readings {
        let (declared, axes) = (&self.grid[id], &self.grid.axes);
        let Some(measure) = Measure::named(&declared.name) else {
            return Ok(Vec::new());
        };
        let own_axes = declared.domain.axes().iter();
        let fields: Vec<Field> = own_axes.map(|axis| axes[axis].field).collect();
        let cell = |positions: &[usize]| {
            let labels = fields.iter().zip([&self.seed].into_iter().chain(positions));
            labels.fold(Cell::ORIGIN, |cell, (&field, &at)| {
                cell.with(field, at as u32)
            })
        };
        let lab = &mut *self.lab;
        match measure {
            Measure::Pick | Measure::ReplayKey | Measure::DStart => {
                let read = lab.picks(arms)?.into_iter().map(|pick| {
                    let value = match measure {
                        Measure::Pick => pick.pick as f64,
                        Measure::ReplayKey => pick.replay_key as f64,
                        _ => pick.d_start,
                    };
                    (cell(&[pick.target, pick.goal, pick.arm]), value)
                });
                Ok(read.collect())
            }
            Measure::D | Measure::Hit | Measure::Draws => {
                let read = lab.fits(arms)?.into_iter().map(|fit| {
                    let value = match measure {
                        Measure::D => fit.d,
                        Measure::Hit => value::boolean(fit.hit),
                        _ => fit.draws as f64,
                    };
                    (cell(&[fit.target, fit.goal, fit.arm]), value)
                });
                Ok(read.collect())
            }
            Measure::Gap => {
                let read = lab.gaps(arms)?.into_iter().map(|gap| {
                    let at = cell(&[gap.target, gap.goal, gap.arm, gap.descriptor]);
                    (at, value::finite(gap.gap))
                });
                Ok(read.collect())
            }
            _ => {
                let mut cells = declared.domain.cells(axes);
                cells.retain(|cell| cell.label(fields[0]) as usize == self.seed);
                let counts = cells.into_iter().map(|cell| {
                    let count = count(lab, measure, |at| cell.label(fields[at]) as usize)?;
                    Ok(count.map(|count| (cell, count as f64)))
                });
                counts.filter_map(Result::transpose).collect()
            }
        }
    }
}

/// `label` gives the cell's position on each of the measure's axes, of which the seed is the first.
fn count(
    lab: &mut Lab,
    measure: Measure,
    label: impl Fn(usize) -> usize,
) -> Result<Option<usize>, SandboxError> {
    Ok(match measure {
        Measure::Elites => Some(lab.elites(label(1))?),
        Measure::ReplayMismatches => Some(lab.replay_mismatches(label(1))?),
        Measure::Goals => Some(lab.goal_count(label(1))?),
        Measure::Leaks => Some(lab.leaks(label(1))?),
        Measure::Active => Some(lab.active(label(1), label(2))?),
        _ => lab.hop_pairs(label(1))?.get(label(2)).copied(),
    })
}
