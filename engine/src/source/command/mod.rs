//! Measures from the user's own programs: one process per cell, with no shell.

mod arguments;
mod check;
mod failure;
mod job;
mod output;
mod plan;
mod pool;
mod process;
mod progress;
mod saved;
#[cfg_attr(unix, path = "tree_unix.rs")]
#[cfg_attr(windows, path = "tree_windows.rs")]
mod tree;

use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZeroUsize,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

pub use check::{arm_keys_used, check};
use plan::Plan;
use saved::Saved;
pub use saved::{has_started, saved_cells};
use serde_json::Value;

use super::Source;
use crate::{
    data::{Cell, Grid, Needs, Observations, Origin},
    digest::Digest,
    error::Result,
    spec::{Document, Spec},
    words::{counted, listed, quoted},
};

/// How to run, none of which is sealed.
#[derive(Clone)]
pub struct Settings {
    /// The programs' working folder.
    pub root: PathBuf,
    /// A git-ignored folder for saved cells and logs.
    pub work: PathBuf,
    /// Only cells saved under this seal count, since `work` outlives a change of branch.
    pub seal: Option<Digest>,
    pub jobs: NonZeroUsize,
    /// Goes in front of each cell's arguments.
    pub launcher: Vec<String>,
    /// Checks the pinned files, before a cell starts and again before it is saved.
    pub guard: Arc<dyn Fn() -> Result<()> + Send + Sync>,
}

pub struct Commands<'a> {
    spec: &'a Spec,
    arms: &'a Value,
    settings: Settings,
    saved: Option<Saved>,
}

impl<'a> Commands<'a> {
    pub fn new(spec: &'a Spec, document: &'a Document, settings: Settings) -> Self {
        Self {
            spec,
            arms: &document.value["arms"],
            settings,
            saved: None,
        }
    }

    /// Runs each command's first cell on `seed`, saves nothing, and says which measures came.
    pub fn trial(&self, grid: &Grid, seed: u64) -> Result<Vec<String>> {
        let lines = (0..self.spec.commands.len()).map(|index| {
            let plan = Plan::new(self.spec, index, self.arms, grid)?;
            let job = plan.job(Cell::ORIGIN, Some(seed));
            let rows = process::run(&plan, &job, &self.settings, &AtomicBool::new(false))
                .map_err(|failure| failure.error)?;
            let measures = listed(plan.measures.iter().map(|&id| quoted(&grid[id].name)));
            Ok(match plan.open.is_empty() {
                true => format!("{job} gave {measures}"),
                false => format!("{job} gave {measures} in {}", counted(rows.len(), "cell")),
            })
        });
        lines.collect()
    }
}

impl Source for Commands<'_> {
    fn measure(&mut self, needs: &Needs, observations: &mut Observations) -> Result<()> {
        let grid = observations.grid().clone();
        let mut wanted: BTreeMap<usize, BTreeSet<Option<u32>>> = BTreeMap::new();
        for need in needs.difference(observations.in_hand()) {
            if let Origin::Command(index) = grid[need.measure].origin {
                wanted.entry(index).or_default().insert(need.arm);
            }
        }
        for (index, mut arms) in wanted {
            let saved = match &mut self.saved {
                Some(saved) => saved,
                none => none.insert(Saved::open(&self.settings.work, self.settings.seal)?),
            };
            let plan = Plan::new(self.spec, index, self.arms, &grid)?;
            // The arms in hand are saved, so they cost nothing, and their drops count with these.
            let in_hand = observations.in_hand().iter();
            let its_own = in_hand.filter(|need| plan.measures.contains(&need.measure));
            arms.extend(its_own.map(|need| need.arm));
            let jobs = plan.jobs(&arms);
            pool::run(&plan, &jobs, saved, &self.settings)?;
            let batch = plan.collect(&jobs, saved).into_batch(observations);
            observations.add(batch);
        }
        Ok(())
    }
}
