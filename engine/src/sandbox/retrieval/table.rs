//! One vector for each elite or goal, and z-scaling.

use crate::sandbox::moments::Moments;

/// A coordinate that varies less than this is not active.
const LEAST_DEVIATION: f32 = 1e-6;

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub dims: usize,
    /// Row by row.
    pub values: Vec<f32>,
}

impl Table {
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.dims..][..self.dims]
    }

    pub fn rows(&self) -> usize {
        self.values.len() / self.dims
    }
}

pub struct Scaling(Vec<Moments>);

impl Scaling {
    pub fn of(table: &Table) -> Self {
        let column = |i| table.values.chunks_exact(table.dims).map(move |row| row[i]);
        Self((0..table.dims).map(|i| Moments::of(column(i))).collect())
    }

    pub fn active(&self) -> usize {
        self.0
            .iter()
            .filter(|moments| moments.deviation >= LEAST_DEVIATION)
            .count()
    }

    pub fn z(&self, row: &[f32]) -> impl Iterator<Item = f32> {
        row.iter()
            .zip(&self.0)
            .map(|(value, &Moments { mean, deviation })| {
                if deviation < LEAST_DEVIATION {
                    0.0
                } else {
                    (value - mean) / deviation
                }
            })
    }
}
