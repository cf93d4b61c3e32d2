//! Measures from a file of results: CSV, TSV, JSON Lines or JSON, in long or wide form.

mod delimited;
mod faults;
mod header;
mod json_rows;
mod layout;
mod registered;
mod rows;
mod shape;
mod text;

use std::path::Path;

use faults::Faults;
use layout::Layout;
use rows::{Purpose, Rows};
pub use shape::Shape;

use super::intake::{Policy, Sorted};
use crate::{
    data::{Array, Batch, Cell, Domain, Grid, Observations, Origin, value},
    digest::Digest,
    error::{Error, Result},
    spec::{Problem, Spec, SpecPath, Table},
};

/// What is wrong with the tables' own keys.
pub fn check(spec: &Spec, grid: &Grid) -> Vec<Problem> {
    let tables = spec.all_tables().enumerate();
    let problems = tables.flat_map(|(at, (path, table))| {
        let layout = Layout::new(table, &path, Origin::Table(at), grid);
        (layout.err().into_iter().flatten()).chain(text::check(table, &path))
    });
    problems.collect()
}

/// Adds all of a table's measures, if the file fills the grid exactly. Gives the digest of the very
/// bytes that it read.
pub fn read(
    table: &Table,
    origin: Origin,
    file: &Path,
    observations: &mut Observations,
) -> Result<Digest> {
    let grid = observations.grid();
    let layout = layout(table, origin, grid)?;
    let (rows, digest) = scan(table, &layout, file, grid, Purpose::Verdict)?;
    let (sorted, mut shape, mut faults) = rows.finish()?;

    let (axes, set) = (&grid.axes, layout.domain.axes());
    let policy = Policy::of(table.missing);
    let absent = absent_cells(&sorted, &layout.domain, grid);
    let name = |cell| faults::cell_name(&axes.describe(set.without(axes.open()), cell));
    // With an open axis, nothing says how many cells a missing group would have had.
    if policy.is_none() || !set.shared(axes.open()).is_empty() {
        faults.add_all(absent.iter(), |&cell| {
            format!("no row gives {}", name(cell))
        });
    }
    faults.finish()?;
    if let Some(policy) = policy {
        shape.dropped += absent.len();
        shape.cells += absent.len();
        let empty = sorted.dropped().map(|at| sorted.describe(at, axes));
        let examples = absent.iter().map(|&cell| name(cell)).chain(empty);
        policy
            .allow(&format!("`{}`", file.display()), shape.dropped, shape.cells)
            .map_err(|error| error.details(examples.take(faults::SHOWN)))?;
    }

    let mut batch = sorted.into_batch(observations);
    add_dropped(&mut batch, &absent, &layout.domain);
    observations.add(batch);
    Ok(digest)
}

/// Reads a file as [`read`] does and keeps nothing. It may have any labels and lack any cells.
pub fn sample(
    table: &Table,
    origin: Origin,
    file: &Path,
    observations: &Observations,
) -> Result<Shape> {
    let grid = observations.grid();
    let layout = layout(table, origin, grid)?;
    let (rows, _) = scan(table, &layout, file, grid, Purpose::Sample)?;
    let (_, shape, faults) = rows.finish()?;
    faults.finish().map(|()| shape)
}

fn layout(table: &Table, origin: Origin, grid: &Grid) -> Result<Layout> {
    Layout::new(table, &SpecPath::default(), origin, grid).map_err(|problems| {
        Error::failed("the table's keys do not fit the gate")
            .details(problems.into_iter().map(|problem| problem.message))
    })
}

fn scan<'a>(
    table: &Table,
    layout: &'a Layout,
    file: &'a Path,
    grid: &'a Grid,
    purpose: Purpose,
) -> Result<(Rows<'a>, Digest)> {
    let mut rows = Rows::new(table, layout, grid, purpose, Faults::new(file));
    let bytes = text::bytes(file)?;
    let parse = || match text::decode(&bytes, file)? {
        text if text::is_json(file) => json_rows::read(&text, table, &mut rows),
        text => delimited::read(&text, table, &mut rows),
    };
    let (parsed, digest) = rayon::join(parse, || Digest::of_content(&bytes));
    parsed.map(|()| (rows, digest))
}

/// The combinations of closed labels that no row has.
fn absent_cells(sorted: &Sorted, domain: &Domain, grid: &Grid) -> Vec<Cell> {
    let mut given = sorted.closed_cells(&grid.axes).peekable();
    let mut absent = domain.cells(&grid.axes);
    absent.retain(|cell| std::iter::from_fn(|| given.next_if_eq(cell)).count() == 0);
    absent
}

fn add_dropped(batch: &mut Batch, absent: &[Cell], domain: &Domain) {
    if absent.is_empty() {
        return;
    }
    for (_, values) in &mut batch.columns {
        let given = batch.cells.iter().copied().zip(values.iter().copied());
        let dropped = absent.iter().map(|&cell| (cell, value::DROPPED));
        *values = Array::from_pairs(domain.axes(), given.chain(dropped)).values;
    }
    batch.cells.extend(absent);
    batch.cells.sort();
}
