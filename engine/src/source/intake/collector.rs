use indexmap::IndexSet;
use rayon::prelude::*;

use super::{Policy, Reading, Sorted};
use crate::data::{AxisId, Labels, MeasureId, value};

const CELLS_PER_TASK: usize = 1 << 14;

/// Cells in the order they come: for each, a label on every axis and a value of every measure.
#[derive(Debug)]
pub struct Collector {
    tracks: Vec<Track>,
    columns: Vec<(MeasureId, Vec<f64>)>,
    texts: IndexSet<String>,
    empty: f64,
}

/// One axis, which is given either positions among the spec's labels or labels from the data.
#[derive(Debug)]
pub(super) struct Track {
    pub axis: AxisId,
    pub positions: Vec<u32>,
    pub labels: Labels,
}

impl Collector {
    /// Axes and measures are then named by their places in these lists.
    pub fn new(axes: &[AxisId], measures: &[MeasureId], policy: Option<Policy>) -> Self {
        let track = |&axis| Track {
            axis,
            positions: Vec::new(),
            labels: Labels::default(),
        };
        Self {
            tracks: axes.iter().map(track).collect(),
            columns: measures.iter().map(|&id| (id, Vec::new())).collect(),
            texts: IndexSet::new(),
            empty: policy.map_or(value::UNDEFINED, |_| value::DROPPED),
        }
    }

    pub fn cells(&self) -> usize {
        self.columns.first().map_or(0, |(_, values)| values.len())
    }

    /// Each cell's label, for every axis that takes them from the data.
    pub fn open_labels(&self) -> impl Iterator<Item = &Labels> {
        let labels = self.tracks.iter().map(|track| &track.labels);
        labels.filter(|labels| !labels.is_empty())
    }

    #[inline]
    pub fn push_position(&mut self, axis: usize, position: u32) {
        self.tracks[axis].positions.push(position);
    }

    #[inline]
    pub fn push_label(&mut self, axis: usize, label: &str) {
        self.tracks[axis].labels.push(label);
    }

    #[inline]
    pub fn push_reading(&mut self, measure: usize, reading: Reading) {
        self.columns[measure].1.push(match reading {
            Reading::Empty => self.empty,
            Reading::Undefined => value::UNDEFINED,
            Reading::Number(number) => number,
            Reading::Text(text) => self.texts.insert_full(text).0 as f64,
        });
    }

    /// A stable counting sort by each axis from the last, so the time is linear in the cells.
    pub fn sort(mut self) -> Sorted {
        for track in &mut self.tracks {
            if !track.labels.is_empty() {
                (track.labels, track.positions) = track.labels.canonical();
            }
        }
        let mut order: Vec<u32> = (0..self.cells() as u32).collect();
        for track in self.tracks.iter().rev() {
            order = sorted_by(&order, &track.positions);
        }
        for track in &mut self.tracks {
            track.positions = gather(&track.positions, &order);
        }
        for (_, values) in &mut self.columns {
            *values = gather(values, &order);
        }
        Sorted {
            tracks: self.tracks,
            columns: self.columns,
            texts: self.texts,
            arrivals: order,
        }
    }
}

fn sorted_by(order: &[u32], keys: &[u32]) -> Vec<u32> {
    let mut starts = vec![0_u32; keys.iter().max().map_or(0, |&most| most as usize + 1)];
    keys.iter().for_each(|&key| starts[key as usize] += 1);
    let mut total = 0;
    for start in &mut starts {
        (*start, total) = (total, total + *start);
    }
    let mut sorted = vec![0; order.len()];
    for &at in order {
        let start = &mut starts[keys[at as usize] as usize];
        sorted[*start as usize] = at;
        *start += 1;
    }
    sorted
}

fn gather<T: Copy + Send + Sync>(values: &[T], order: &[u32]) -> Vec<T> {
    order
        .par_iter()
        .with_min_len(CELLS_PER_TASK)
        .map(|&at| values[at as usize])
        .collect()
}
