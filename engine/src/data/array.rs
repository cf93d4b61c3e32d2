use std::sync::{Arc, LazyLock};

use super::{AxisSet, Cell, value};

/// Ascending cells, shared by the arrays that have the same ones.
pub type Cells = Arc<Vec<Cell>>;

static SCALAR: LazyLock<Cells> = LazyLock::new(|| Arc::new(vec![Cell::ORIGIN]));

/// A sparse array: one value for each of its cells.
#[derive(Clone, Debug)]
pub struct Array {
    pub axes: AxisSet,
    pub cells: Cells,
    pub values: Vec<f64>,
}

impl Array {
    pub fn scalar(value: f64) -> Self {
        Self {
            axes: AxisSet::NONE,
            cells: SCALAR.clone(),
            values: vec![value],
        }
    }

    /// The value of an array that has no axes.
    pub fn single(&self) -> f64 {
        self.values.first().copied().unwrap_or(value::UNDEFINED)
    }

    pub fn get(&self, cell: Cell) -> Option<f64> {
        self.cells
            .binary_search(&cell)
            .ok()
            .map(|at| self.values[at])
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Cell, f64)> + Clone {
        self.cells.iter().copied().zip(self.values.iter().copied())
    }

    /// Sorts the pairs, whose cells must be distinct.
    pub fn from_pairs(axes: AxisSet, pairs: impl IntoIterator<Item = (Cell, f64)>) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_by_key(|pair| pair.0);
        let (cells, values) = pairs.into_iter().unzip();
        Self {
            axes,
            cells: Arc::new(cells),
            values,
        }
    }

    #[must_use]
    pub fn filter(&self, keep: impl Fn(Cell) -> bool) -> Self {
        let (cells, values) = self.iter().filter(|&(cell, _)| keep(cell)).unzip();
        Self {
            axes: self.axes,
            cells: Arc::new(cells),
            values,
        }
    }
}
