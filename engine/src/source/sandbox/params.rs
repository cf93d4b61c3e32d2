//! A spec's settings laid over the engine's defaults.

use crate::{
    sandbox::{BuildParams, FitParams},
    spec::{Build, Fit},
};

impl From<&Build> for BuildParams {
    fn from(build: &Build) -> Self {
        let default = Self::default();
        Self {
            budget: build.budget.unwrap_or(default.budget),
            pairs: build.pairs.map_or(default.pairs, |n| n as usize),
            alpha: build.alpha.unwrap_or(default.alpha),
            sigma: build.sigma.unwrap_or(default.sigma),
            reseed: build.reseed.unwrap_or(default.reseed),
            neighbours: build.neighbours.map_or(default.neighbours, |n| n as usize),
        }
    }
}

impl From<&Fit> for FitParams {
    fn from(fit: &Fit) -> Self {
        let default = Self::default();
        Self {
            pairs: fit.pairs.map_or(default.pairs, |n| n as usize),
            iterations: fit.iterations.map_or(default.iterations, u64::from),
            alpha: fit.alpha.unwrap_or(default.alpha),
            sigma: fit.sigma.unwrap_or(default.sigma),
        }
    }
}
