use indexmap::IndexSet;

use super::{Numbers, Text};
use crate::{
    ladder::{Row, Table},
    record::{Block, Log},
    words::{counted, listed},
};

/// A table for people.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub header: Vec<Text>,
    pub rows: Vec<Vec<Text>>,
    /// How many more rows there are.
    pub left_out: usize,
}

impl Sheet {
    pub fn new<T: Into<Text>>(header: impl IntoIterator<Item = T>) -> Self {
        Self {
            header: header.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    pub fn of_table(table: &Table, numbers: &Numbers, most_rows: usize) -> Self {
        let shown = &table[..table.len().min(most_rows)];
        let keys: IndexSet<&str> = shown
            .iter()
            .flat_map(|row| row.keys().map(String::as_str))
            .collect();
        let row = |row: &Row| {
            let values = keys
                .iter()
                .map(|&key| row.get(key).map(|value| numbers.show_json(value)));
            values
                .map(|value| value.unwrap_or_default().into())
                .collect()
        };
        Self {
            rows: shown.iter().map(row).collect(),
            left_out: table.len() - shown.len(),
            ..Self::new(keys.iter().copied())
        }
    }

    /// The blocks of a gate's replications.
    pub fn of_blocks(log: &Log) -> Self {
        let row = |block: &Block| {
            vec![
                listed(&block.seeds).into(),
                block.concluded.verdict.as_str().into(),
            ]
        };
        Self {
            rows: log.blocks().map(row).collect(),
            ..Self::new(["seeds", "verdict"])
        }
    }

    fn footer(&self) -> Option<String> {
        (self.left_out > 0).then(|| format!("And {}.\n", counted(self.left_out, "more row")))
    }

    pub fn markdown(&self) -> String {
        let line = |row: &Vec<Text>| {
            format!(
                "| {} |\n",
                row.iter()
                    .map(Text::markdown)
                    .collect::<Vec<_>>()
                    .join(" | ")
            )
        };
        let rule = format!("|{}\n", "---|".repeat(self.header.len()));
        let footer = self.footer().map(|footer| format!("\n{footer}"));
        [line(&self.header), rule]
            .into_iter()
            .chain(self.rows.iter().map(line))
            .chain(footer)
            .collect()
    }

    /// In columns, for a terminal. An empty header is left out.
    pub fn bare(&self) -> String {
        let rows = [&self.header]
            .into_iter()
            .filter(|header| !header.is_empty())
            .chain(&self.rows);
        let rows: Vec<Vec<String>> = rows
            .map(|row| row.iter().map(Text::bare).collect())
            .collect();
        let columns = 0..rows.iter().map(Vec::len).max().unwrap_or(0);
        let width = |at: usize| {
            rows.iter()
                .filter_map(|row| Some(row.get(at)?.chars().count()))
                .max()
        };
        let widths: Vec<usize> = columns
            .map(|at| width(at).unwrap_or(0).min(WIDEST))
            .collect();
        let line = |row: &Vec<String>| {
            let padded: String = row
                .iter()
                .zip(&widths)
                .map(|(text, &width)| format!("{text:width$}  "))
                .collect();
            format!("{}\n", padded.trim_end())
        };
        rows.iter().map(line).chain(self.footer()).collect()
    }
}

/// One long label must not pad every other row.
const WIDEST: usize = 60;
