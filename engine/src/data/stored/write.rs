use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{DROPPED_TEXT, UNDEFINED_TEXT, needs_guard};
use crate::data::{Array, AxisSet, Cell, Kind, MeasureId, Observations, value};

const ROWS_PER_TASK: usize = 1 << 15;

impl Observations {
    pub fn to_csv(&self) -> Vec<u8> {
        let grid = self.grid();
        let columns: Vec<(MeasureId, &Array)> =
            self.iter().map(|(id, array)| (id, &**array)).collect();
        let mut by_axes: BTreeMap<AxisSet, Vec<&Array>> = BTreeMap::new();
        columns
            .iter()
            .for_each(|(_, array)| by_axes.entry(array.axes).or_default().push(array));

        let names = grid
            .axes
            .names(grid.axes.all())
            .chain(columns.iter().map(|(id, _)| grid[*id].name.as_str()));
        let mut csv = (names.collect::<Vec<_>>().join(",") + "\n").into_bytes();
        for (axes, arrays) in by_axes {
            let mut cells = arrays[0].cells.clone();
            if arrays.iter().any(|array| array.cells != cells) {
                let mut union: Vec<Cell> = arrays
                    .iter()
                    .flat_map(|a| a.cells.iter().copied())
                    .collect();
                union.sort();
                union.dedup();
                cells = union.into();
            }
            // A few tasks at a time, so that the text is held once and not twice.
            for round in cells.chunks(ROWS_PER_TASK * 4) {
                let parts: Vec<String> = round
                    .par_chunks(ROWS_PER_TASK)
                    .map(|rows| self.rows(axes, rows, &columns))
                    .collect();
                parts
                    .iter()
                    .for_each(|part| csv.extend_from_slice(part.as_bytes()));
            }
        }
        csv
    }

    fn rows(&self, axes: AxisSet, rows: &[Cell], columns: &[(MeasureId, &Array)]) -> String {
        let grid = self.grid();
        let every_axis: Vec<_> = grid.axes.all().iter().collect();
        let mut next: Vec<usize> = columns
            .iter()
            .map(|(_, a)| a.cells.partition_point(|c| *c < rows[0]))
            .collect();
        let mut text = String::new();
        for &cell in rows {
            for &axis in &every_axis {
                if axes.contains(axis) {
                    write_text(grid.axes.label(axis, cell), &mut text);
                }
                text.push(',');
            }
            for ((id, array), next) in columns.iter().zip(&mut next) {
                if array.axes == axes && array.cells.get(*next) == Some(&cell) {
                    self.write_value(array.values[*next], grid[*id].kind, &mut text);
                    *next += 1;
                }
                text.push(',');
            }
            text.pop();
            text.push('\n');
        }
        text
    }

    fn write_value(&self, value: f64, kind: Kind, into: &mut String) {
        match kind {
            _ if value::is_dropped(value) => into.push_str(DROPPED_TEXT),
            _ if value.is_nan() => into.push_str(UNDEFINED_TEXT),
            Kind::Number => value::write_number(value, into),
            Kind::Boolean => into.push_str(if value == 0.0 { "false" } else { "true" }),
            Kind::Text => write_text(self.grid().text(value), into),
        }
    }
}

fn write_text(text: &str, into: &mut String) {
    let guard = if needs_guard(text) { "'" } else { "" };
    // Some spreadsheets split on semicolons and tabs too.
    if text
        .bytes()
        .any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t'))
    {
        into.extend(["\"", guard, &text.replace('"', "\"\""), "\""]);
    } else {
        into.extend([guard, text]);
    }
}
