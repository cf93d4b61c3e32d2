use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::slice::ParallelSliceMut;

use super::{DROPPED_TEXT, UNDEFINED_TEXT, unguard};
use crate::{
    data::{AxisId, AxisSet, Batch, Cell, Grid, Kind, Labels, MeasureId, Observations, value},
    error::{Error, Result},
};

/// The rows that have one set of axes, in the file's order.
#[derive(Default)]
struct Rows {
    cells: Vec<Cell>,
    open_labels: BTreeMap<AxisId, Labels>,
    values: BTreeMap<MeasureId, Vec<Option<f64>>>,
}

impl Observations {
    pub fn from_csv(grid: &Grid, csv: &[u8]) -> Result<Self> {
        let mut observations = Self::new(grid);
        let mut reader = csv::Reader::from_reader(csv);
        let measures = measure_columns(grid, reader.headers().map_err(unreadable)?)?;
        let axes: Vec<(AxisId, HashMap<&str, u32>)> = grid
            .axes
            .all()
            .iter()
            .map(|axis| (axis, grid.axes[axis].labels.iter().zip(0..).collect()))
            .collect();
        let measure_axes: Vec<AxisSet> =
            measures.iter().map(|&id| grid[id].domain.axes()).collect();

        let mut groups: BTreeMap<AxisSet, Rows> = BTreeMap::new();
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record).map_err(unreadable)? {
            let line = record.position().map_or(0, csv::Position::line);
            let refuse =
                |field: &str| unreadable(format!("line {line}: `{field}` does not belong there"));
            let labelled = || {
                axes.iter()
                    .zip(&record)
                    .filter(|(_, field)| !field.is_empty())
            };
            let row_axes: AxisSet = labelled().map(|((axis, _), _)| *axis).collect();
            let rows = groups.entry(row_axes).or_default();
            let mut cell = Cell::ORIGIN;
            for ((axis, positions), field) in labelled() {
                if grid.axes[*axis].is_open() {
                    rows.open_labels
                        .entry(*axis)
                        .or_default()
                        .push(unguard(field));
                } else {
                    let position = positions.get(unguard(field)).ok_or_else(|| refuse(field))?;
                    cell = cell.with(grid.axes[*axis].field, *position);
                }
            }
            rows.cells.push(cell);
            for ((&id, &its_axes), field) in measures
                .iter()
                .zip(&measure_axes)
                .zip(record.iter().skip(axes.len()))
            {
                let value = match field {
                    "" => None,
                    _ if its_axes != row_axes => return Err(refuse(field)),
                    _ => Some(
                        observations
                            .parse(field, grid[id].kind)
                            .ok_or_else(|| refuse(field))?,
                    ),
                };
                if its_axes == row_axes {
                    rows.values.entry(id).or_default().push(value);
                }
            }
        }
        groups
            .into_values()
            .try_for_each(|rows| observations.add_rows(rows))?;
        Ok(observations)
    }

    fn parse(&mut self, field: &str, kind: Kind) -> Option<f64> {
        match (field, kind) {
            (UNDEFINED_TEXT, _) => Some(value::UNDEFINED),
            (DROPPED_TEXT, _) => Some(value::DROPPED),
            (_, Kind::Number) => field.parse().ok().filter(|number: &f64| number.is_finite()),
            (_, Kind::Boolean) => field.parse().ok().map(value::boolean),
            (_, Kind::Text) => Some(self.intern(&unguard(field).replace("\r\n", "\n"))),
        }
    }

    fn add_rows(&mut self, mut rows: Rows) -> Result<()> {
        let mut open_labels = Vec::new();
        for (axis, labels) in rows.open_labels {
            let (distinct, positions) = labels.canonical();
            let field = self.grid().axes[axis].field;
            rows.cells
                .iter_mut()
                .zip(positions)
                .for_each(|(cell, at)| *cell = cell.with(field, at));
            open_labels.push((axis, distinct));
        }
        let mut order: Vec<usize> = (0..rows.cells.len()).collect();
        order.par_sort_unstable_by_key(|&row| rows.cells[row]);
        if order
            .windows(2)
            .any(|pair| rows.cells[pair[0]] == rows.cells[pair[1]])
        {
            return Err(unreadable("a cell has two rows"));
        }

        let mut whole = Batch {
            open_labels,
            ..Batch::default()
        };
        for (measure, values) in rows.values {
            let taken = order
                .iter()
                .filter_map(|&row| Some((rows.cells[row], values[row]?)));
            if values.iter().all(Option::is_some) {
                whole
                    .columns
                    .push((measure, taken.map(|(_, value)| value).collect()));
            } else if values.iter().any(Option::is_some) {
                let (cells, values) = taken.unzip();
                self.add(Batch {
                    cells,
                    open_labels: whole.open_labels.clone(),
                    columns: vec![(measure, values)],
                });
            }
        }
        whole.cells = order.iter().map(|&row| rows.cells[row]).collect();
        self.add(whole);
        Ok(())
    }
}

fn measure_columns(grid: &Grid, header: &csv::StringRecord) -> Result<Vec<MeasureId>> {
    let axes = grid.axes.all();
    if !header.iter().take(axes.len()).eq(grid.axes.names(axes)) {
        return Err(unreadable("the header does not start with the gate's axes"));
    }
    let mut measures = Vec::new();
    for name in header.iter().skip(axes.len()) {
        let measure = grid.find_measure(name).filter(|id| !measures.contains(id));
        measures
            .push(measure.ok_or_else(|| {
                unreadable(format!("the column `{name}` is unknown or repeated"))
            })?);
    }
    Ok(measures)
}

fn unreadable(reason: impl std::fmt::Display) -> Error {
    Error::broken(format!("the observations cannot be read: {reason}"))
}
