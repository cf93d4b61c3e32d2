use std::sync::Arc;

use super::{Evaluator, align::Alignment};
use crate::{
    data::{Array, AxisSet, Cell},
    error::Result,
    expr::NodeId,
};

/// Several values side by side, with a row for each cell that any of them has.
pub struct Sheet {
    columns: Vec<Arc<Array>>,
    alignment: Arc<Alignment>,
}

impl Sheet {
    pub fn axes(&self) -> AxisSet {
        self.alignment.axes
    }

    pub fn cells(&self) -> &[Cell] {
        &self.alignment.cells
    }

    /// `None` where the column has no such cell.
    pub fn get(&self, row: usize, column: usize) -> Option<f64> {
        let at = self.alignment.position(column, row);
        self.columns[column].values.get(at).copied()
    }
}

impl Evaluator<'_> {
    /// `nodes` is not empty.
    pub fn sheet(&mut self, nodes: &[NodeId]) -> Result<Sheet> {
        let columns = nodes.iter().map(|&node| self.value(node));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let has_data = nodes.iter().map(|&node| self.program[node].has_data);
        let sides = columns.iter().zip(has_data);
        let sides: Vec<_> = sides.map(|(array, insists)| array.side(insists)).collect();
        let alignment = self.layouts.align(&self.observations.grid().axes, &sides)?;
        Ok(Sheet { columns, alignment })
    }
}
