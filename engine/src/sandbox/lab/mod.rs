//! Measures one design, lazily: each part is made when first needed, and kept.
//!
//! Every cache is filled through `&mut self` after its parallel work has returned. Nothing waits on a
//! lock, so labs are safe inside other parallel work.

mod audit;
mod fits;
mod keys;
mod picks;
mod pools;
mod repertoires;
mod revise;
mod rows;
mod streams;

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    Design, Isa, Retrieval, SandboxError,
    kernel::{Outcome, Terrain},
    retrieval::{Descriptor, Index, Scaling, Table},
    search::{GoalPool, Repertoire},
};
use picks::Choice;
use rows::Cell;
pub use rows::{Fit, Gap, Pick};

type Result<T> = std::result::Result<T, SandboxError>;

/// Results come in order of target, goal, and then arm as asked for.
pub struct Lab {
    design: Design,
    isa: Isa,
    progress: Arc<dyn Fn(u64) + Send + Sync>,
    terrains: Vec<Terrain>,
    repertoires: HashMap<usize, Repertoire>,
    /// The tries that each scramble-fill took.
    scrambles: HashMap<usize, u64>,
    replays: HashMap<usize, Vec<Outcome>>,
    pools: HashMap<usize, GoalPool>,
    descriptors: HashMap<usize, Descriptor>,
    /// By repertoire and descriptor.
    elite_tables: HashMap<(usize, usize), (Table, Scaling)>,
    /// By target and descriptor.
    goal_tables: HashMap<(usize, usize), Table>,
    indexes: HashMap<Retrieval, Index>,
    choices: HashMap<Cell, Choice>,
    fits: HashMap<Cell, Fit>,
}

impl Lab {
    /// `progress` is told of rollouts as they are done, counted as in [`Design::cost`].
    pub fn new(design: Design, isa: Isa, progress: Arc<dyn Fn(u64) + Send + Sync>) -> Self {
        Self {
            terrains: design
                .targets
                .iter()
                .map(|target| Terrain::new(&target.world))
                .collect(),
            design,
            isa,
            progress,
            repertoires: HashMap::default(),
            scrambles: HashMap::default(),
            replays: HashMap::default(),
            pools: HashMap::default(),
            descriptors: HashMap::default(),
            elite_tables: HashMap::default(),
            goal_tables: HashMap::default(),
            indexes: HashMap::default(),
            choices: HashMap::default(),
            fits: HashMap::default(),
        }
    }

    /// With the goal counts as they now stand.
    pub fn design(&self) -> &Design {
        &self.design
    }

    fn fitted_targets(&self) -> Vec<usize> {
        let all = 0..self.design.targets.len();
        all.filter(|&target| self.design.targets[target].fit)
            .collect()
    }

    fn cells(&self, arms: &[usize]) -> Vec<Cell> {
        let mut cells = Vec::new();
        for target in self.fitted_targets() {
            for goal in 0..self.design.targets[target].goal_count {
                cells.extend(arms.iter().map(|&arm| Cell { target, goal, arm }));
            }
        }
        cells
    }

    fn goal(&self, cell: Cell) -> &Outcome {
        &self.pools[&cell.target].goals()[cell.goal]
    }
}

/// The wanted keys that a cache lacks, once each and in order.
fn missing<K: Clone + Eq + std::hash::Hash, V>(
    cache: &HashMap<K, V>,
    wanted: impl IntoIterator<Item = K>,
) -> Vec<K> {
    let mut seen = foldhash::HashSet::default();
    wanted
        .into_iter()
        .filter(|key| !cache.contains_key(key) && seen.insert(key.clone()))
        .collect()
}
