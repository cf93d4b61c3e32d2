//! What to measure at one gate seed, with every expression resolved.
//!
//! Cross references are positions in the lists of [`Design`]. The caller checks them, and the ranges
//! stated on each field, before it opens a lab. Names are unique within their own list.

use schemars::JsonSchema;
use serde::Deserialize;

use super::World;

/// Under this bound no weight or sum overflows. CPUs differ in what they do with the NaN that would follow.
pub const MAX_RATE: f64 = 1e6;

#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub seed: u64,
    pub generator: Generator,
    /// The deviation of a random policy's weights. At most [`MAX_RATE`] in size.
    pub init_scale: f32,
    pub repertoires: Vec<RepertoireDesign>,
    pub targets: Vec<TargetDesign>,
    /// The first is always [`DescriptorKind::Bc`].
    pub descriptors: Vec<DescriptorDesign>,
    pub arms: Vec<ArmDesign>,
}

/// The source of random numbers: `chacha` gives each part its own stream, and `philox` serves all
/// parts from one stream, to reproduce results that were published with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Generator {
    Philox,
    #[default]
    #[serde(rename = "chacha")]
    ChaCha,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RepertoireDesign {
    pub name: String,
    pub recipe: Recipe,
}

/// Every reference points to an earlier repertoire.
#[derive(Clone, Debug, PartialEq)]
pub enum Recipe {
    Build {
        world: World,
        params: BuildParams,
    },
    /// `of` is not empty.
    Merge {
        of: Vec<usize>,
    },
    /// `base`, plus scrambled copies of its elites until it is at least as large as `size_of`.
    ScrambleFill {
        base: usize,
        size_of: usize,
        max_tries: u64,
    },
    /// The first elites of `of`, at most as many as `size_of` holds.
    Truncate {
        of: usize,
        size_of: usize,
    },
}

/// Every count is at least 1, and the rates are at most [`MAX_RATE`] in size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BuildParams {
    /// In rollouts.
    pub budget: u64,
    pub pairs: usize,
    pub alpha: f64,
    pub sigma: f64,
    /// The search restarts from a uniform elite once in this many iterations.
    pub reseed: u64,
    pub neighbours: usize,
}

impl Default for BuildParams {
    fn default() -> Self {
        Self {
            budget: 13205,
            pairs: 16,
            alpha: 0.8,
            sigma: 0.4,
            reseed: 25,
            neighbours: 10,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TargetDesign {
    pub name: String,
    pub world: World,
    pub goal_kind: GoalKind,
    pub goal_count: usize,
    /// Repertoires whose cell keys no goal may have.
    pub held_out_from: Vec<usize>,
    pub max_tries: u64,
    /// Whether the arms are picked and fitted here. If not, the target only draws its goals.
    pub fit: bool,
    /// The key of each goal's fit stream: at least one for each goal that the pool will ever hold.
    pub fit_streams: Option<Vec<u64>>,
}

/// How a goal is made: `single` rolls one random policy, and `two-phase` switches to a second one
/// halfway.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GoalKind {
    #[default]
    Single,
    TwoPhase,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DescriptorDesign {
    pub name: String,
    pub kind: DescriptorKind,
}

/// `hops` and `dims` are at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DescriptorKind {
    Bc,
    Adjacency { hops: usize, rewire: Option<Rewire> },
    Projection { dims: usize, lcg: u64 },
    Noise { dims: usize, lcg: u64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rewire {
    pub lcg: u64,
    pub swaps_per_edge: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArmDesign {
    pub name: String,
    pub start: Start,
    pub fit: FitParams,
    /// 0 is the fit stream that the arms of a goal share, and each other number is another stream.
    /// It changes nothing under Philox without `fit_streams`, where no two fits share their noise.
    pub replicate: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    Zero,
    Nearest(Retrieval),
    Random { from: usize },
    Trial(Retrieval),
    PoolRandom(Retrieval),
    Compose(Retrieval),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Retrieval {
    pub from: usize,
    /// Not empty. Raw BC is one block: descriptor 0, not z-scaled.
    pub key: Vec<KeyBlock>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KeyBlock {
    pub descriptor: usize,
    pub z_scaled: bool,
}

/// `pairs` is at least 1, and the rates are from `1 / MAX_RATE` to [`MAX_RATE`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FitParams {
    pub pairs: usize,
    pub iterations: u64,
    /// The first and the last step size.
    pub alpha: [f64; 2],
    /// The first and the last deviation of the noise.
    pub sigma: [f64; 2],
}

impl Default for FitParams {
    fn default() -> Self {
        Self {
            pairs: 32,
            iterations: 30,
            alpha: [0.1, 0.02],
            sigma: [0.3, 0.05],
        }
    }
}
