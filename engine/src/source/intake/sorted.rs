use indexmap::IndexSet;

use super::collector::Track;
use crate::{
    data::{Axes, Batch, Cell, Kind, Labels, MeasureId, Observations, value},
    words::one_line,
};

/// Collected cells in ascending order, with nothing left of the order they came in but `arrivals`.
#[derive(Debug)]
pub struct Sorted {
    pub(super) tracks: Vec<Track>,
    pub(super) columns: Vec<(MeasureId, Vec<f64>)>,
    pub(super) texts: IndexSet<String>,
    /// How many cells were collected before each.
    pub arrivals: Vec<u32>,
}

impl Sorted {
    pub fn cells(&self) -> usize {
        self.arrivals.len()
    }

    /// The cells that have the same labels as the one before.
    pub fn repeats(&self) -> impl Iterator<Item = usize> {
        let same = |track: &Track, at: usize| track.positions[at] == track.positions[at - 1];
        (1..self.cells()).filter(move |&at| self.tracks.iter().rev().all(|track| same(track, at)))
    }

    /// The cells in which the policy drops a measure.
    pub fn dropped(&self) -> impl Iterator<Item = usize> {
        let drops = |at: usize| self.columns.iter().any(|(_, v)| value::is_dropped(v[at]));
        (0..self.cells()).filter(move |&at| drops(at))
    }

    /// The labels that a cell's position on an axis counts among.
    pub fn labels<'a>(&'a self, axis: usize, axes: &'a Axes) -> &'a Labels {
        match &self.tracks[axis] {
            track if track.labels.is_empty() => &axes[track.axis].labels,
            track => &track.labels,
        }
    }

    /// `seed 0, user ada`.
    pub fn describe(&self, at: usize, axes: &Axes) -> String {
        let parts = self.tracks.iter().enumerate().map(|(axis, track)| {
            let label = self.labels(axis, axes).get(track.positions[at]);
            format!("{} {}", axes[track.axis].name, one_line(label))
        });
        parts.collect::<Vec<_>>().join(", ")
    }

    /// Each cell's labels on the closed axes.
    pub fn closed_cells<'a>(&'a self, axes: &'a Axes) -> impl Iterator<Item = Cell> {
        self.packed(axes, false)
    }

    fn packed<'a>(&'a self, axes: &Axes, with_open: bool) -> impl Iterator<Item = Cell> + use<'a> {
        let fields: Vec<_> = (self.tracks.iter())
            .filter(|track| with_open || !axes[track.axis].is_open())
            .map(|track| (axes[track.axis].field, &track.positions))
            .collect();
        (0..self.cells()).map(move |at| {
            fields
                .iter()
                .fold(Cell::ORIGIN, |cell, (field, positions)| {
                    cell.join(Cell::ORIGIN.with(*field, positions[at]))
                })
        })
    }

    /// The cells must be distinct, and the closed axes given as positions.
    pub fn into_batch(mut self, observations: &mut Observations) -> Batch {
        for (measure, values) in &mut self.columns {
            if observations.grid()[*measure].kind == Kind::Text {
                for text in values.iter_mut().filter(|text| !text.is_nan()) {
                    *text = observations.intern(&self.texts[*text as usize]);
                }
            }
        }
        let cells = self.packed(&observations.grid().axes, true).collect();
        let open = self.tracks.into_iter().filter(|t| !t.labels.is_empty());
        Batch {
            cells,
            open_labels: open.map(|track| (track.axis, track.labels)).collect(),
            columns: self.columns,
        }
    }
}
