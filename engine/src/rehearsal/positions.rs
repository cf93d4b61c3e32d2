//! Index work that a measure needs once, however often it is drawn.

use super::maker::Maker;
use crate::data::{Axes, AxisSet, Cell, Grid};

/// A cell and its partner in the `from` arm, as positions in this measure and in the `differs` one.
pub struct Tie {
    pub own: [u32; 2],
    pub in_differs: [u32; 2],
}

/// Numbers each cell by its labels on `along`, with axes and closed labels in the order of their names.
pub fn slots(axes: &Axes, along: AxisSet, cells: &[Cell]) -> Vec<u32> {
    let mut sorted: Vec<_> = along.iter().map(|axis| &axes[axis]).collect();
    sorted.sort_by_key(|axis| &axis.name);
    let mut slots = vec![0; cells.len()];
    for axis in sorted {
        let mut is_used = vec![false; axis.labels.len()];
        (cells.iter()).for_each(|cell| is_used[cell.label(axis.field) as usize] = true);
        let mut used = Vec::from_iter((0..is_used.len() as u32).filter(|&at| is_used[at as usize]));
        if !axis.is_open() {
            used.sort_by_key(|&at| axis.labels.get(at));
        }
        let mut ranks = vec![0; axis.labels.len()];
        (used.iter().zip(0..)).for_each(|(&at, rank)| ranks[at as usize] = rank);
        for (slot, cell) in slots.iter_mut().zip(cells) {
            *slot = *slot * used.len() as u32 + ranks[cell.label(axis.field) as usize];
        }
    }
    slots
}

pub fn ties(grid: &Grid, cells: &[Cell], differs: &Maker) -> Vec<Tie> {
    let axes = &grid.axes;
    let arm = axes.arm().map(|arm| axes[arm].field).unwrap_or_default();
    let mask = axes.mask(grid[differs.recipe.measure].domain.axes());
    let find = |within: &[Cell], cell: Cell| Some(within.binary_search(&cell).ok()? as u32);
    let tie = |(&cell, at): (&Cell, u32)| {
        let partner = cell.with(arm, differs.recipe.from);
        let in_differs = |cell: Cell| find(&differs.cells, cell.project(mask));
        Some(Tie {
            own: [at, find(cells, partner)?],
            in_differs: [in_differs(cell)?, in_differs(partner)?],
        })
    };
    cells.iter().zip(0..).filter_map(tie).collect()
}
