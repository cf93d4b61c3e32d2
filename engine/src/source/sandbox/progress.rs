use std::{collections::BTreeMap, sync::Mutex};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::SandboxMeasure;
use crate::{
    data::{Grid, Need},
    sandbox::Design,
};

/// A bar of rollouts, which grows as the ladder asks for more fits. It shows no values.
pub struct Progress {
    bar: ProgressBar,
    /// The rollouts of each arm that has not been asked for.
    unasked: Mutex<BTreeMap<u32, u64>>,
}

impl Progress {
    pub fn new(designs: &[Design], is_shown: bool) -> Self {
        let (mut builds, mut unasked) = (0, BTreeMap::new());
        for cost in designs.iter().map(Design::cost) {
            builds += cost.build_rollouts;
            for (arm, rollouts) in (0..).zip(cost.fit_rollouts_per_arm) {
                *unasked.entry(arm).or_default() += rollouts;
            }
        }
        let template = "measuring {wide_bar} {human_pos} of {human_len} rollouts, {eta} left";
        let bar = match ProgressStyle::with_template(template) {
            Ok(style) if is_shown => ProgressBar::new(builds).with_style(style),
            _ => ProgressBar::hidden(),
        };
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            unasked: Mutex::new(unasked),
        }
    }

    pub fn expect(&self, needs: &[Need], grid: &Grid) {
        let is_fit = |need: &&Need| {
            SandboxMeasure::named(&grid[need.measure].name).is_some_and(SandboxMeasure::needs_fits)
        };
        if let Ok(mut unasked) = self.unasked.lock() {
            let arms = needs.iter().filter(is_fit).filter_map(|need| need.arm);
            self.bar
                .inc_length(arms.filter_map(|arm| unasked.remove(&arm)).sum());
        }
    }

    pub fn advance(&self, rollouts: u64) {
        self.bar.inc(rollouts);
    }
}
