//! Values as rows keyed by axis and column name.

use serde_json::{Map, Value};

use crate::{
    data::{AxisSet, Cell, Grid, Kind, value},
    error::Result,
    expr::Evaluator,
    gate::Column,
};

pub type Row = Map<String, Value>;
pub type Table = Vec<Row>;

/// A label is a number only where it reads back as the same text.
pub fn labels(grid: &Grid, axes: AxisSet, cell: Cell) -> Row {
    let entry = |axis| {
        let label = grid.axes.label(axis, cell);
        let number = label
            .parse::<i128>()
            .ok()
            .filter(|n| n.to_string() == label);
        let number = number.and_then(serde_json::Number::from_i128);
        (
            grid.axes[axis].name.clone(),
            number.map_or_else(|| label.into(), Value::Number),
        )
    };
    axes.iter().map(entry).collect()
}

pub fn json(grid: &Grid, kind: Kind, value: f64) -> Value {
    match kind {
        _ if value.is_nan() => Value::Null,
        Kind::Boolean => (value != 0.0).into(),
        Kind::Text => grid.text(value).into(),
        Kind::Number if value.fract() == 0.0 && value.abs() < value::EXACT_BELOW => {
            (value as i64).into()
        }
        Kind::Number => value.into(),
    }
}

impl Evaluator<'_> {
    /// An undefined value is null. A column whose data is not in hand is left out.
    pub fn table(&mut self, columns: &[Column]) -> Result<Table> {
        let in_hand = self.observations().in_hand();
        let columns: Vec<_> = columns
            .iter()
            .filter(|c| c.needs.is_subset(in_hand))
            .collect();
        if columns.is_empty() {
            return Ok(Table::new());
        }
        let sheet = self.sheet(&columns.iter().map(|column| column.node).collect::<Vec<_>>())?;
        let grid = self.observations().grid();
        let rows = sheet.cells().iter().enumerate().map(|(row, &cell)| {
            let values = columns.iter().enumerate().filter_map(|(at, column)| {
                let kind = self.program()[column.node].kind;
                Some((column.name.clone(), json(grid, kind, sheet.get(row, at)?)))
            });
            labels(grid, sheet.axes(), cell)
                .into_iter()
                .chain(values)
                .collect()
        });
        Ok(rows.collect())
    }
}
