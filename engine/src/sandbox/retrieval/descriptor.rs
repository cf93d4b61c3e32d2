//! The kinds of descriptor. None of them touches the random streams.

use fearless_simd::dispatch;
use foldhash::HashMap;
use rayon::prelude::*;

use super::{Table, adjacency::Adjacency};
use crate::sandbox::{
    BC_DIM, DescriptorKind, Isa, World, end::End, kernel::Outcome, lcg::Lcg, random::Label,
};

/// The elites of a repertoire, or the goals of a target.
pub struct Subjects<'a> {
    /// Sets their noise apart from that of other lists.
    pub label: Label,
    pub ends: Vec<(World, End)>,
    /// Their whole final states. May be empty unless [`Descriptor::reads_grid`].
    pub outcomes: &'a [Outcome],
}

pub enum Descriptor {
    Bc,
    Adjacency(Adjacency),
    /// A row of weights for each coordinate of the BC.
    Projection(Table),
    Noise {
        dims: usize,
        lcg: u64,
    },
}

impl Descriptor {
    pub fn new(kind: DescriptorKind) -> Self {
        match kind {
            DescriptorKind::Bc => Self::Bc,
            DescriptorKind::Adjacency { hops, rewire } => {
                Self::Adjacency(Adjacency::new(hops, rewire))
            }
            DescriptorKind::Projection { dims, lcg } => {
                Self::Projection(drawn(Lcg(lcg), BC_DIM, dims))
            }
            DescriptorKind::Noise { dims, lcg } => Self::Noise { dims, lcg },
        }
    }

    pub fn reads_grid(&self) -> bool {
        matches!(self, Self::Adjacency(_))
    }

    pub fn hop_pairs(&self) -> &[usize] {
        match self {
            Self::Adjacency(adjacency) => &adjacency.hop_pairs,
            _ => &[],
        }
    }

    pub fn describe(&self, isa: Isa, subjects: &Subjects) -> Table {
        let ends = &subjects.ends;
        match self {
            Self::Bc => tabulate(ends.len(), BC_DIM, |i, out| {
                out.copy_from_slice(&ends[i].1.bc())
            }),
            Self::Adjacency(adjacency) => {
                let mut starts = HashMap::default();
                for (world, _) in ends {
                    starts
                        .entry(world)
                        .or_insert_with(|| adjacency.start(world));
                }
                tabulate(ends.len(), adjacency.dims(), |i, out| {
                    adjacency.describe(&starts[&ends[i].0], &subjects.outcomes[i], out);
                })
            }
            Self::Projection(matrix) => tabulate(ends.len(), matrix.dims, |i, out| {
                dispatch!(isa.level(), _ => for (input, &value) in ends[i].1.bc().iter().enumerate() {
                    for (sum, entry) in out.iter_mut().zip(matrix.row(input)) {
                        *sum = entry.mul_add(value, *sum);
                    }
                });
            }),
            &Self::Noise { dims, lcg } => {
                let state = subjects.label.clone().number(lcg).short_digest();
                drawn(Lcg(state), ends.len(), dims)
            }
        }
    }
}

fn drawn(mut lcg: Lcg, rows: usize, dims: usize) -> Table {
    Table {
        dims,
        values: (0..rows * dims).map(|_| lcg.signed_unit()).collect(),
    }
}

/// `fill` is given a row of zeros.
fn tabulate(rows: usize, dims: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Table {
    let mut values = vec![0.0; rows * dims];
    let numbered = values.par_chunks_mut(dims).enumerate();
    numbered
        .with_min_len(512)
        .for_each(|(row, out)| fill(row, out));
    Table { dims, values }
}
