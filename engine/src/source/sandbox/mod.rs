//! Measures from the built-in sandbox: one lab for each seed.

mod design;
mod measure;
mod params;
mod progress;
mod readings;

use std::{collections::BTreeMap, sync::Arc};

pub use design::{Resolved, resolve};
pub use measure::{SandboxMeasure, axes, constants, measures};
use progress::Progress;
use rayon::prelude::*;
use readings::Reader;

use super::Source;
use crate::{
    data::{Batch, Cell, MeasureId, Need, Needs, Observations},
    error::{Error, Result},
    sandbox::{Design, Isa, Lab, SandboxError},
};

pub struct Labs {
    labs: Vec<Lab>,
    /// The goals of an escalated cell.
    escalated_goals: usize,
    progress: Arc<Progress>,
}

impl Labs {
    /// One design for each label of the `seed` axis.
    pub fn new(
        designs: Vec<Design>,
        escalated_goals: usize,
        isa: Isa,
        show_progress: bool,
    ) -> Self {
        let progress = Arc::new(Progress::new(&designs, show_progress));
        let lab = |design| {
            let progress = progress.clone();
            Lab::new(
                design,
                isa,
                Arc::new(move |rollouts| progress.advance(rollouts)),
            )
        };
        Self {
            labs: designs.into_iter().map(lab).collect(),
            escalated_goals,
            progress,
        }
    }

    /// Goes on with other designs for the same seeds, keeping what they leave unchanged.
    pub fn revise(&mut self, designs: Vec<Design>) {
        (self.labs.iter_mut().zip(designs)).for_each(|(lab, design)| lab.revise(design));
    }

    fn read(
        &mut self,
        needs: impl IntoIterator<Item = Need>,
        observations: &mut Observations,
    ) -> Result<()> {
        let mut wanted: BTreeMap<MeasureId, Vec<usize>> = BTreeMap::new();
        for need in needs {
            let arms = wanted.entry(need.measure).or_default();
            arms.extend(need.arm.map(|arm| arm as usize));
        }
        let grid = observations.grid();
        let by_seed: Vec<Result<Vec<_>>> = (self.labs.par_iter_mut().enumerate())
            .map(|(seed, lab)| {
                let label = lab.design().seed;
                let mut reader = Reader::new(lab, grid, seed);
                let read = wanted.iter().map(|(&id, arms)| reader.read(id, arms));
                read.collect::<Result<_, _>>()
                    .map_err(|error| at_seed(label, &error))
            })
            .collect();
        let by_seed = by_seed.into_iter().collect::<Result<Vec<_>>>()?;
        for (at, &measure) in wanted.keys().enumerate() {
            let (cells, values) = by_seed.iter().flat_map(|read| &read[at]).copied().unzip();
            observations.add(Batch {
                cells,
                open_labels: Vec::new(),
                columns: vec![(measure, values)],
            });
        }
        Ok(())
    }
}

fn at_seed(seed: u64, error: &SandboxError) -> Error {
    Error::failed(format!("at seed {seed}, {error}"))
}

impl Source for Labs {
    fn measure(&mut self, needs: &Needs, observations: &mut Observations) -> Result<()> {
        let missing: Vec<_> = needs.difference(observations.in_hand()).copied().collect();
        self.progress.expect(&missing, observations.grid());
        self.read(missing, observations)
    }

    fn escalate(&mut self, cells: &[Cell], observations: &mut Observations) -> Result<()> {
        let axes = &observations.grid().axes;
        let position = |cell: Cell, axis| axes.position(axis, cell) as usize;
        for &cell in cells {
            let lab = &mut self.labs[position(cell, "seed")];
            let added = lab.add_goals(position(cell, "target"), self.escalated_goals);
            added.map_err(|error| at_seed(lab.design().seed, &error))?;
        }
        self.read(observations.in_hand().clone(), observations)
    }
}
