use std::collections::BTreeSet;

use super::{Grid, MeasureId};

/// The unit of measuring: one measure, for one arm if it has that axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Need {
    pub measure: MeasureId,
    pub arm: Option<u32>,
}

pub type Needs = BTreeSet<Need>;

impl Grid {
    /// All that a measure can be asked for.
    pub fn needs_of(&self, measure: MeasureId) -> Vec<Need> {
        match self
            .axes
            .arm()
            .and_then(|arm| self[measure].domain.labels(arm))
        {
            Some(arms) => arms
                .iter()
                .map(|&arm| Need {
                    measure,
                    arm: Some(arm),
                })
                .collect(),
            None => vec![Need { measure, arm: None }],
        }
    }
}
