//! Pairs the cells of several arrays by their labels.

use std::sync::Arc;

use crate::{
    data::{Array, Axes, AxisSet, Cell, Cells, value},
    error::{Error, Result},
    limits,
    words::counted,
};

/// The cells of one operand.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub axes: AxisSet,
    pub cells: &'a Cells,
    /// Whether a cell that only this side has must show in the result, as undefined. So it is with
    /// data, where a lost partner must not pass in silence, but not with labels and filters.
    pub insists: bool,
}

impl Array {
    pub(super) fn side(&self, insists: bool) -> Side<'_> {
        Side {
            axes: self.axes,
            cells: &self.cells,
            insists,
        }
    }
}

pub struct Alignment {
    pub axes: AxisSet,
    pub cells: Cells,
    sources: Vec<Positions>,
}

/// Where a side has each cell of the result.
enum Positions {
    Same,
    Single,
    /// Past the side's end where it has none.
    Listed(Vec<u32>),
}

#[derive(Clone, Copy)]
pub struct Column<'a> {
    positions: &'a Positions,
    values: &'a [f64],
}

impl Positions {
    #[inline]
    fn get(&self, at: usize) -> usize {
        match self {
            Self::Same => at,
            Self::Single => 0,
            Self::Listed(positions) => positions[at] as usize,
        }
    }
}

impl Column<'_> {
    #[inline]
    pub fn get(&self, at: usize) -> f64 {
        self.values
            .get(self.positions.get(at))
            .copied()
            .unwrap_or(value::UNDEFINED)
    }

    #[inline]
    pub fn zip(self, other: Self, cells: usize, join: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let ours = self.values.iter();
        match (self.positions, other.positions) {
            (Positions::Same, Positions::Same) => {
                ours.zip(other.values).map(|(&a, &b)| join(a, b)).collect()
            }
            (Positions::Same, Positions::Single) => {
                let b = other.get(0);
                ours.map(|&a| join(a, b)).collect()
            }
            _ => Vec::from_iter((0..cells).map(|at| join(self.get(at), other.get(at)))),
        }
    }
}

impl Alignment {
    pub fn new(all_axes: &Axes, sides: &[Side]) -> Result<Self> {
        let mut order: Vec<&Side> = sides.iter().collect();
        order.sort_by_key(|side| {
            std::cmp::Reverse((side.insists && !side.axes.is_empty(), side.axes.len()))
        });
        let (mut axes, mut cells) = (order[0].axes, order[0].cells.clone());
        for side in &order[1..] {
            if !axes.covers(side.axes) {
                cells = Arc::new(join(all_axes, axes, &cells, side)?);
                axes = axes.union(side.axes);
            } else if axes == side.axes && side.insists && cells != *side.cells {
                let mut union = [&cells[..], &side.cells[..]].concat();
                union.sort();
                union.dedup();
                cells = Arc::new(union);
            }
        }
        let positions = |side: &Side| match side.axes {
            AxisSet::NONE => Positions::Single,
            _ if side.axes == axes && *side.cells == cells => Positions::Same,
            _ => Positions::Listed(find_each(&cells, all_axes.mask(side.axes), side.cells)),
        };
        Ok(Self {
            axes,
            sources: sides.iter().map(positions).collect(),
            cells,
        })
    }

    pub fn column<'a>(&'a self, side: usize, values: &'a [f64]) -> Column<'a> {
        Column {
            positions: &self.sources[side],
            values,
        }
    }

    pub fn position(&self, side: usize, at: usize) -> usize {
        self.sources[side].get(at)
    }
}

fn find_each(cells: &[Cell], mask: Cell, within: &[Cell]) -> Vec<u32> {
    let mut last = 0;
    let find = |cell: &Cell| {
        let wanted = cell.project(mask);
        let nearby = (last..last + 2).find(|&at| within.get(at) == Some(&wanted));
        let found = nearby.or_else(|| within.binary_search(&wanted).ok());
        last = found.unwrap_or(last);
        found.map_or(u32::MAX, |at| at as u32)
    };
    cells.iter().map(find).collect()
}

/// Every pair of cells that agree on the axes that both have.
fn join(all_axes: &Axes, axes: AxisSet, cells: &[Cell], side: &Side) -> Result<Vec<Cell>> {
    let shared = all_axes.mask(axes.shared(side.axes));
    let mut theirs = side.cells.to_vec();
    theirs.sort_by_key(|cell| cell.project(shared));
    let partners = |cell: &Cell| {
        let rest =
            &theirs[theirs.partition_point(|other| other.project(shared) < cell.project(shared))..];
        &rest[..rest.partition_point(|other| other.project(shared) == cell.project(shared))]
    };
    if cells.iter().map(|cell| partners(cell).len()).sum::<usize>() > limits::CELLS {
        return Err(Error::failed(format!(
            "an expression pairs its values into more than the limit of {}",
            counted(limits::CELLS, "cell")
        )));
    }
    let mut joined: Vec<Cell> = cells
        .iter()
        .flat_map(|cell| partners(cell).iter().map(|other| cell.join(*other)))
        .collect();
    joined.sort();
    Ok(joined)
}
