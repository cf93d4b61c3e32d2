use std::fmt;

use crate::words::{counted, listed};

/// What a table holds, with none of its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub rows: usize,
    /// Rows that `only` left out.
    pub skipped: usize,
    pub cells: usize,
    pub dropped: usize,
    pub axes: Vec<AxisShape>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AxisShape {
    pub name: String,
    pub labels: usize,
    /// Labels of a sample that the spec does not list.
    pub unregistered: Vec<String>,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, cells) = (counted(self.rows, "row"), counted(self.cells, "cell"));
        write!(f, "{rows}, {cells}, {} dropped", self.dropped)?;
        if self.skipped > 0 {
            write!(f, ", {} left out by `only`", counted(self.skipped, "row"))?;
        }
        for axis in &self.axes {
            write!(f, "; {}: {}", axis.name, counted(axis.labels, "label"))?;
            if !axis.unregistered.is_empty() {
                write!(f, " (not registered: {})", listed(&axis.unregistered))?;
            }
        }
        Ok(())
    }
}
