use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::IntegerOrText;
use crate::sandbox::{Generator, GoalKind, Gravity, Walls};

/// The built-in evolution-strategies experiment.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sandbox {
    /// The generator. `philox` exists to reproduce results published with it. Default: `chacha`.
    #[serde(default)]
    pub rng: Generator,
    /// The deviation of a random policy's weights. Default: 0.5.
    #[schemars(range(max = 1000), extend("exclusiveMinimum" = 0))]
    pub init_scale: Option<f64>,
    /// Settings of every build.
    #[serde(default)]
    pub build: Build,
    /// Settings of every fit.
    #[serde(default)]
    pub fit: Fit,
    /// Settings of every goal pool.
    #[serde(default)]
    pub goals: Goals,
    /// Collections of elites to start from, built in order: the labels of the `repertoire` axis.
    #[serde(default)]
    pub repertoires: IndexMap<String, Repertoire>,
    /// The worlds that hold the goals: the labels of the `target` axis.
    #[schemars(extend("minProperties" = 1))]
    pub targets: IndexMap<String, Target>,
    /// Ways to describe an end state, beside the built-in `bc`: the labels of the `descriptor` axis.
    #[serde(default)]
    pub descriptors: IndexMap<String, Descriptor>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Build {
    /// Rollouts per build. Default: 13205.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub budget: Option<u64>,
    /// Pairs of perturbations per iteration. Default: 16.
    #[schemars(range(min = 1, max = 4096))]
    pub pairs: Option<u32>,
    /// The step size. Default: 0.8.
    #[schemars(range(min = 0, max = 1000))]
    pub alpha: Option<f64>,
    /// The deviation of the perturbations. Default: 0.4.
    #[schemars(range(min = 0, max = 1000))]
    pub sigma: Option<f64>,
    /// Iterations between restarts from a uniform elite. Default: 25.
    #[schemars(range(min = 1))]
    pub reseed: Option<u64>,
    /// How many archive neighbours make a rollout's novelty. Default: 10.
    #[schemars(range(min = 1, max = 1024))]
    pub neighbours: Option<u32>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fit {
    /// Pairs of perturbations per iteration. Default: 32.
    #[schemars(range(min = 1, max = 4096))]
    pub pairs: Option<u32>,
    /// Iterations per fit. Default: 30.
    pub iterations: Option<u32>,
    /// The first and the last step size. Default: [0.1, 0.02].
    #[schemars(inner(range(min = 1e-9, max = 1000)))]
    pub alpha: Option<[f64; 2]>,
    /// The first and the last deviation of the perturbations. Default: [0.3, 0.05].
    #[schemars(inner(range(min = 1e-9, max = 1000)))]
    pub sigma: Option<[f64; 2]>,
    /// An integer formula over `seed`, `index(target)` and `goal` that keys each fit's own stream.
    pub stream: Option<IntegerOrText>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Goals {
    /// Goals per seed and target. Default: 24.
    #[schemars(range(min = 1, max = 100_000))]
    pub count: Option<u32>,
    /// Repertoires whose cell keys no goal may have. Default: all of them.
    pub held_out_from: Option<Vec<String>>,
    /// How many random policies to try for one pool before failing. Default: 200000.
    #[schemars(range(min = 1, max = 100_000_000))]
    pub max_tries: Option<u64>,
}

impl Goals {
    pub fn count(&self) -> u32 {
        self.count.unwrap_or(24)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repertoire {
    /// How it is made.
    pub kind: RepertoireKind,
    /// `build`: the wall layout.
    pub walls: Option<Walls>,
    /// `build`: the layout's variant, as an integer or a formula over `seed`. Default: 0.
    pub variant: Option<IntegerOrText>,
    /// `build`: the way that blocks fall. Default: `down`.
    pub gravity: Option<Gravity>,
    /// `build`: gravity passes per tick. Default: 1.
    #[schemars(range(max = 16))]
    pub gravity_rate: Option<u32>,
    /// `build`: its own budget of rollouts. Default: `sandbox.build.budget`.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub budget: Option<u64>,
    /// `merge`: the earlier repertoires to insert, in order.
    #[schemars(length(min = 1))]
    pub of: Option<Vec<String>>,
    /// `scramble-fill` and `truncate`: the earlier repertoire to start from.
    pub base: Option<String>,
    /// `scramble-fill` and `truncate`: the earlier repertoire whose size to match.
    pub size_of: Option<String>,
    /// `scramble-fill`: how many scrambled elites to try before failing. Default: 10000000.
    #[schemars(range(min = 1, max = 100_000_000))]
    pub max_tries: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RepertoireKind {
    Build,
    Merge,
    ScrambleFill,
    Truncate,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// The wall layout.
    pub walls: Walls,
    /// The layout's variant, as an integer or a formula over `seed`. Default: 0.
    pub variant: Option<IntegerOrText>,
    /// The way that blocks fall. Default: `down`.
    pub gravity: Option<Gravity>,
    /// Gravity passes per tick. Default: 1.
    #[schemars(range(max = 16))]
    pub gravity_rate: Option<u32>,
    /// Whether a goal comes from one random policy or from two in turn. Default: `single`.
    #[serde(default)]
    pub goals: GoalKind,
    /// If false, the target draws its goals and nothing else. Default: true.
    pub fit: Option<bool>,
}

impl Target {
    pub fn is_fitted(&self) -> bool {
        self.fit.unwrap_or(true)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Descriptor {
    /// What it describes.
    pub kind: DescriptorKind,
    /// `adjacency`: count pairs of cells up to this many steps apart. Default: 2.
    #[schemars(range(min = 1, max = 30))]
    pub hops: Option<u32>,
    /// `adjacency`: a formula over `seed` that starts the LCG which rewires the lattice. Default: no rewiring.
    pub rewire: Option<IntegerOrText>,
    /// `adjacency`: rewiring attempts per edge. Default: 20.
    #[schemars(range(max = 10_000))]
    pub swaps_per_edge: Option<u64>,
    /// `projection` and `noise`: how many coordinates.
    #[schemars(range(min = 1, max = 1024))]
    pub dims: Option<u32>,
    /// `projection` and `noise`: a formula over `seed` that starts the LCG.
    pub lcg: Option<IntegerOrText>,
}

impl Descriptor {
    pub fn hops(&self) -> u32 {
        self.hops.unwrap_or(2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DescriptorKind {
    Adjacency,
    Projection,
    Noise,
}
