use super::{Faults, Layout, Shape, faults::cell_name, registered::Registered, shape::AxisShape};
use crate::{
    data::{Cell, Grid},
    error::Result,
    limits,
    source::intake::{Collector, Field, Numbers, Policy, Reading, Sorted, excerpt},
    spec::Table,
    words::{counted, suggest},
};

const SUMMARIES: [&str; 6] = ["total", "totals", "grand total", "sum", "average", "mean"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Verdict,
    /// Any label will do.
    Sample,
}

/// Turns the rows of any format into cells.
pub struct Rows<'a> {
    pub layout: &'a Layout,
    pub faults: Faults<'a>,
    /// Semicolons separate the fields, as they do where the comma is the decimal mark.
    pub semicolons: bool,
    grid: &'a Grid,
    purpose: Purpose,
    registered: Vec<Registered<'a>>,
    /// The positions of the row in hand, on the axes that take them from a column.
    positions: Vec<Option<u32>>,
    collector: Collector,
    numbers: Numbers,
    lines: Vec<u32>,
    skipped: usize,
}

impl<'a> Rows<'a> {
    pub fn new(
        table: &Table,
        layout: &'a Layout,
        grid: &'a Grid,
        purpose: Purpose,
        faults: Faults<'a>,
    ) -> Self {
        let axes: Vec<_> = layout.domain.axes().iter().collect();
        let registered = axes.iter().map(|&axis| Registered::of(&grid.axes[axis]));
        Self {
            layout,
            faults,
            semicolons: false,
            grid,
            purpose,
            registered: registered.collect(),
            positions: vec![None; axes.len()],
            collector: Collector::new(&axes, &layout.measures, Policy::of(table.missing)),
            numbers: Numbers::new(table.decimal),
            lines: Vec::new(),
            skipped: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Takes a row, which gives the field of each of the layout's columns.
    #[inline]
    pub fn add<'f>(&mut self, line: u32, field: impl Fn(usize) -> Field<'f>) -> Result<()> {
        let layout = self.layout;
        if (layout.only.iter()).any(|(column, value)| field(*column).text() != value) {
            return self.skip(line, &field);
        }
        if let Err(fault) = self.locate(&field) {
            return self.faults.add(line, fault);
        }
        if self.collector.cells() + layout.spread.len() > limits::CELLS {
            let limit = counted(limits::CELLS, "cell");
            return Err(self.faults.fatal(format!("is past the limit of {limit}")));
        }
        self.lines.push(line);
        for &(cell, first) in &layout.spread {
            self.push_labels(cell, &field);
            for (at, &measure) in layout.measures.iter().enumerate() {
                let kind = self.grid[measure].kind;
                let reading = field(first + at).read(kind, &mut self.numbers, line);
                let reading = reading.or_else(|fault| {
                    let header = excerpt(&layout.columns[first + at].header);
                    let noted = self.faults.add(line, format!("{header} {fault}"));
                    noted.map(|()| Reading::Undefined)
                })?;
                self.collector.push_reading(at, reading);
            }
        }
        Ok(())
    }

    /// A row that differs from `only` in spelling alone was probably meant to be read.
    fn skip<'f>(&mut self, line: u32, field: &impl Fn(usize) -> Field<'f>) -> Result<()> {
        self.skipped += 1;
        let mut respelled = None;
        for (column, wanted) in &self.layout.only {
            let field = field(*column);
            let found = field.text();
            let number = |text: &str| text.parse::<f64>().unwrap_or(f64::NAN);
            let has_point = found.contains('.') != wanted.contains('.');
            if !(found.eq_ignore_ascii_case(wanted) || has_point && number(found) == number(wanted))
            {
                return Ok(());
            }
            if found != wanted {
                let header = excerpt(&self.layout.columns[*column].header);
                respelled = Some(format!(
                    "{header} has {}, where `only` has {}",
                    excerpt(found),
                    excerpt(wanted)
                ));
            }
        }
        self.faults
            .advise(|| "spell it as the gate does, or remove the row".to_owned());
        respelled.map_or(Ok(()), |fault| self.faults.add(line, fault))
    }

    /// Checks a row's labels, and finds those that must be registered.
    #[inline]
    fn locate<'f>(&mut self, field: &impl Fn(usize) -> Field<'f>) -> Result<(), String> {
        for (at, &(axis, column)) in self.layout.axes.iter().enumerate() {
            let Some(field) = column.map(field) else {
                continue;
            };
            let axis = &self.grid.axes[axis];
            let is_listed = !axis.is_open() && self.purpose == Purpose::Verdict;
            if is_listed {
                self.positions[at] = self.registered[at].position(field.text());
                if self.positions[at].is_some() {
                    continue;
                }
            }
            let label = (field.label()).map_err(|fault| format!("`{}` {fault}", axis.name))?;
            if is_listed {
                let choice = || suggest(label, axis.labels.iter());
                self.faults
                    .advise(|| format!("labels are compared as written: {}", choice()));
                let (name, label) = (&axis.name, excerpt(label));
                return Err(format!(
                    "an extra cell, since {name} {label} is not registered"
                ));
            }
        }
        Ok(())
    }

    #[inline]
    fn push_labels<'f>(&mut self, in_header: Cell, field: &impl Fn(usize) -> Field<'f>) {
        for (at, &(axis, column)) in self.layout.axes.iter().enumerate() {
            match (column, self.positions[at]) {
                (_, Some(position)) => self.collector.push_position(at, position),
                (Some(column), None) => self.collector.push_label(at, field(column).text()),
                (None, None) => {
                    let position = in_header.label(self.grid.axes[axis].field);
                    self.collector.push_position(at, position);
                }
            }
        }
    }

    /// An open axis would take a spreadsheet's last row of totals for one more label.
    fn refuse_summary_row(&mut self) -> Result<()> {
        let above = (self.collector.cells() - self.layout.spread.len()) as u32;
        let summary = self.collector.open_labels().find_map(|labels| {
            let last = labels.get(above);
            let word = last.trim_end_matches(':').to_lowercase();
            let is_new = || labels.position(last) == Some(above);
            (SUMMARIES.contains(&&*word) && above > 0 && is_new()).then(|| excerpt(last))
        });
        let (Some(label), Some(&line)) = (summary, self.lines.last()) else {
            return Ok(());
        };
        self.faults.advise(|| {
            "remove that row or, if it is a cell like the others, move it up".to_owned()
        });
        self.faults
            .add(line, format!("{label} could sum up the rows above it"))
    }

    pub fn finish(mut self) -> Result<(Sorted, Shape, Faults<'a>)> {
        if let Some((line, text)) = self.numbers.doubt(self.semicolons) {
            self.faults.advise(|| {
                "say which mark is the decimal one with the table's `decimal = \",\"` or `decimal = \".\"`; \
                 once the gate is frozen, save the file with commas between fields, decimal points and no grouping".to_owned()
            });
            let text = excerpt(text);
            self.faults
                .add(*line, format!("{text} could be a decimal or thousands"))?;
        }
        if self.lines.is_empty() {
            let none = match self.skipped {
                0 => self.faults.fatal("has no rows"),
                _ => self.faults.fatal("has no rows that `only` keeps"),
            };
            return self.faults.finish().and(Err(none));
        }
        self.refuse_summary_row()?;
        let (sorted, axes) = (self.collector.sort(), &self.grid.axes);
        let line = |at: usize| self.lines[sorted.arrivals[at] as usize / self.layout.spread.len()];
        self.faults.add_all(sorted.repeats(), |at| {
            let (cell, first) = (cell_name(&sorted.describe(at, axes)), line(at - 1));
            format!("line {}: {cell} is repeated from line {first}", line(at))
        });
        let shapes = self.layout.axes.iter().enumerate().map(|(at, &(axis, _))| {
            let labels = sorted.labels(at, axes);
            let listed = (!axes[axis].is_open()).then(|| labels.iter());
            let unregistered = (listed.into_iter().flatten())
                .filter(|label| self.registered[at].position(label).is_none());
            AxisShape {
                name: axes[axis].name.clone(),
                labels: labels.len(),
                unregistered: unregistered.map(excerpt).collect(),
            }
        });
        let shape = Shape {
            rows: self.lines.len(),
            skipped: self.skipped,
            cells: sorted.cells(),
            dropped: sorted.dropped().count(),
            axes: shapes.collect(),
        };
        Ok((sorted, shape, self.faults))
    }
}
