use std::sync::Arc;

use super::{Array, AxisId, AxisSet, Cell, Cells, Grid, Labels, MeasureId, Need, Needs};

/// What has been measured so far. Arrays are shared, so a clone is cheap.
#[derive(Clone, Debug)]
pub struct Observations {
    grid: Arc<Grid>,
    arrays: Vec<Option<Arc<Array>>>,
    in_hand: Needs,
}

/// Measures that share their cells, as a source delivers them.
#[derive(Debug, Default)]
pub struct Batch {
    /// Distinct and ascending. On an open axis a cell holds a position in `open_labels`.
    pub cells: Vec<Cell>,
    /// Each open axis's labels, from [`Labels::canonical`].
    pub open_labels: Vec<(AxisId, Labels)>,
    /// A value for each cell. Texts come from [`Observations::intern`].
    pub columns: Vec<(MeasureId, Vec<f64>)>,
}

impl Observations {
    pub fn new(grid: &Grid) -> Self {
        Self {
            grid: Arc::new(grid.clone()),
            arrays: vec![None; grid.measures.len()],
            in_hand: Needs::new(),
        }
    }

    /// The gate's grid, with the open labels and texts that the data brought.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn intern(&mut self, text: &str) -> f64 {
        Arc::make_mut(&mut self.grid).intern(text)
    }

    pub fn get(&self, measure: MeasureId) -> Option<&Arc<Array>> {
        self.arrays[measure.0].as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (MeasureId, &Arc<Array>)> {
        self.grid
            .measure_ids()
            .filter_map(|id| Some((id, self.get(id)?)))
    }

    pub fn in_hand(&self) -> &Needs {
        &self.in_hand
    }

    /// Adds cells, which replace any that a measure already has.
    pub fn add(&mut self, batch: Batch) {
        let Batch {
            mut cells,
            open_labels,
            columns,
        } = batch;
        for (axis, labels) in open_labels {
            self.merge_labels(axis, labels, &mut cells);
        }
        let cells = Arc::new(cells);
        for (measure, values) in columns {
            let mut array = Array {
                axes: self.grid[measure].domain.axes(),
                cells: cells.clone(),
                values,
            };
            if let Some(old) = self.get(measure) {
                let kept = old
                    .iter()
                    .filter(|(cell, _)| cells.binary_search(cell).is_err());
                array = Array::from_pairs(array.axes, kept.chain(array.iter()));
            }
            self.note_in_hand(measure, &array);
            self.arrays[measure.0] = Some(Arc::new(array));
        }
    }

    /// Puts other values in the cells that a measure already has.
    pub fn replace_values(&mut self, measure: MeasureId, values: Vec<f64>) {
        if let Some(array) = &mut self.arrays[measure.0] {
            *array = Arc::new(Array {
                axes: array.axes,
                cells: array.cells.clone(),
                values,
            });
        }
    }

    /// Only what `keep` asks for.
    #[must_use]
    pub fn only(&self, keep: impl Fn(Need) -> bool) -> Self {
        self.rebuilt(|measure, array| {
            let arm = self.grid.axes.arm().filter(|&arm| array.axes.contains(arm));
            let field = arm.map(|arm| self.grid.axes[arm].field);
            let whole = self.grid.needs_of(measure).into_iter().all(&keep);
            (!whole).then(|| {
                array.filter(|cell| {
                    keep(Need {
                        measure,
                        arm: field.map(|f| cell.label(f)),
                    })
                })
            })
        })
    }

    /// Only the cells whose label on `axis` passes. Measures without that axis stay whole.
    #[must_use]
    pub fn along(&self, axis: AxisId, keep: impl Fn(u32) -> bool) -> Self {
        let field = self.grid.axes[axis].field;
        self.within(axis, |cell| keep(cell.label(field)))
    }

    /// Like [`Self::along`], but `keep` sees the whole cell.
    #[must_use]
    pub fn within(&self, axis: AxisId, keep: impl Fn(Cell) -> bool) -> Self {
        self.rebuilt(|_, array| array.axes.contains(axis).then(|| array.filter(&keep)))
    }

    fn rebuilt(&self, change: impl Fn(MeasureId, &Array) -> Option<Array>) -> Self {
        let mut rebuilt = Self {
            grid: self.grid.clone(),
            arrays: vec![None; self.arrays.len()],
            in_hand: Needs::new(),
        };
        for (measure, array) in self.iter() {
            let array = change(measure, array).map_or_else(|| array.clone(), Arc::new);
            rebuilt.note_in_hand(measure, &array);
            rebuilt.arrays[measure.0] = (!array.cells.is_empty()).then_some(array);
        }
        rebuilt
    }

    fn note_in_hand(&mut self, measure: MeasureId, array: &Array) {
        let arm = self.grid.axes.arm().filter(|&arm| array.axes.contains(arm));
        let mask = self
            .grid
            .axes
            .mask(arm.map_or(AxisSet::NONE, AxisSet::from));
        for run in array
            .cells
            .chunk_by(|a, b| a.project(mask) == b.project(mask))
        {
            let arm = arm.map(|arm| run[0].label(self.grid.axes[arm].field));
            self.in_hand.insert(Need { measure, arm });
        }
    }

    /// Both lists are in canonical order, so renumbering keeps every list of cells ascending.
    fn merge_labels(&mut self, axis: AxisId, theirs: Labels, their_cells: &mut [Cell]) {
        let (ours, field) = (
            self.grid.axes[axis].labels.clone(),
            self.grid.axes[axis].field,
        );
        if ours.is_empty() || *ours == theirs {
            return Arc::make_mut(&mut self.grid).axes.set_labels(axis, theirs);
        }
        let (merged, positions) = ours
            .iter()
            .chain(theirs.iter())
            .collect::<Labels>()
            .canonical();
        let renumber = |cell: Cell, offset: usize| {
            cell.with(field, positions[offset + cell.label(field) as usize])
        };
        their_cells
            .iter_mut()
            .for_each(|cell| *cell = renumber(*cell, ours.len()));
        for array in self
            .arrays
            .iter_mut()
            .flatten()
            .filter(|array| array.axes.contains(axis))
        {
            let cells: Cells =
                Arc::new(array.cells.iter().map(|&cell| renumber(cell, 0)).collect());
            Arc::make_mut(array).cells = cells;
        }
        Arc::make_mut(&mut self.grid).axes.set_labels(axis, merged);
    }
}
