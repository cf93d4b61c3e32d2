//! Which results are shown pair by pair.

use std::collections::BTreeMap;

use super::Dossier;
use crate::{
    data::{Array, AxisId, AxisSet, Kind, MeasureId, Need, Origin},
    expr::{NodeId, Op},
    source::sandbox::SandboxMeasure,
    spec::{Class, Role},
};

const MOST_PANELS: usize = 6;
/// Pairs that are gathered after the first panel.
const MOST_PAIRS: usize = 1_000_000;
/// Searched for a pairing.
const MOST_NODES: usize = 2_000;

/// One measure of a treatment and of its baseline, in the cells that they share.
pub struct Paired {
    pub name: String,
    pub treatment: String,
    pub baseline: String,
    /// Whether it is the sandbox's `d`.
    pub is_distance: bool,
    /// What tells one pair from another.
    pub units: AxisSet,
    /// The baseline's value, and then the treatment's.
    pub pairs: Vec<[f64; 2]>,
    /// Cells of the treatment in which either value is lacking.
    pub unpaired: usize,
}

impl Dossier<'_> {
    /// And how many more there are. After NOT-TESTABLE, only outcomes that a clause has read.
    pub fn paired(&self) -> (Vec<Paired>, usize) {
        let (grid, observations) = (self.grid(), self.evaluator.observations());
        let Some(arm) = grid.axes.arm() else {
            return (Vec::new(), 0);
        };
        let read = self.decision.read(self.gate);
        let (mut found, mut left_out) = (Vec::<Paired>::new(), 0);
        for (treatment, baseline) in self.contrasts(arm) {
            for (id, array) in observations.iter() {
                let measure = &grid[id];
                let is_distance = measure.origin == Origin::Sandbox;
                let allowed = match is_distance && self.verdict.class != Class::NotTestable {
                    true => observations.in_hand(),
                    false => &read,
                };
                let is_allowed = |arm| {
                    allowed.contains(&Need {
                        measure: id,
                        arm: Some(arm),
                    })
                };
                if measure.blind
                    || measure.kind != Kind::Number
                    || (is_distance && measure.name != SandboxMeasure::D.name())
                    || !(is_allowed(treatment) && is_allowed(baseline))
                    || !self.pairs_along(id, array.axes.without(arm), arm)
                {
                    continue;
                }
                let gathered: usize = found.iter().map(|it| it.pairs.len()).sum();
                match found.len() < MOST_PANELS && gathered < MOST_PAIRS {
                    true => found.extend(self.panels(id, array, arm, [baseline, treatment])),
                    false => left_out += 1,
                }
            }
        }
        left_out += found.len().saturating_sub(MOST_PANELS);
        found.truncate(MOST_PANELS);
        (found, left_out)
    }

    /// Each treatment with each baseline or, if there is none, with each control.
    fn contrasts(&self, arm: AxisId) -> Vec<(u32, u32)> {
        let with = |role| -> Vec<u32> {
            let arms = self
                .gate
                .spec
                .arms
                .iter()
                .filter(|(_, it)| it.role == Some(role));
            (arms.filter_map(|(name, _)| self.grid().axes[arm].labels.position(name))).collect()
        };
        let baselines = Some(with(Role::Baseline)).filter(|arms| !arms.is_empty());
        let baselines = baselines.unwrap_or_else(|| with(Role::Control));
        let against = |treatment| baselines.iter().map(move |&baseline| (treatment, baseline));
        (with(Role::Treatment).into_iter().flat_map(against))
            .take(100)
            .collect()
    }

    /// Two groups may number their members alike by chance, so labels that come from the data are
    /// pairs only where the gate itself sets one arm against another along them.
    fn pairs_along(&self, measure: MeasureId, units: AxisSet, arm: AxisId) -> bool {
        let (program, open) = (&self.gate.program, units.shared(self.grid().axes.open()));
        let arms = |side: NodeId| -> Vec<_> {
            let axes = program[side].domain.axes();
            let needs = (axes.covers(open) && !axes.contains(arm))
                .then(|| program.needs(side, &self.grid().axes));
            let needs = needs.into_iter().flatten();
            needs.filter(|need| need.measure == measure).collect()
        };
        let pairs = |id| match &program[id].op {
            Op::Apply(_, sides) if sides.len() == 2 => {
                let (left, right) = (arms(sides[0]), arms(sides[1]));
                !left.is_empty() && !right.is_empty() && left != right
            }
            _ => false,
        };
        !units.is_empty() && (open.is_empty() || program.ids().take(MOST_NODES).any(pairs))
    }

    /// One, or in the sandbox one for each target.
    fn panels(&self, id: MeasureId, array: &Array, arm: AxisId, arms: [u32; 2]) -> Vec<Paired> {
        let (axes, measure) = (&self.grid().axes, &self.grid()[id]);
        let is_distance = measure.origin == Origin::Sandbox;
        let facet: AxisSet = axes
            .find("target")
            .filter(|_| is_distance)
            .into_iter()
            .collect();
        let (field, mask) = (axes[arm].field, axes.mask(facet));
        let [baselines, treatments] = arms.map(|arm| {
            array
                .iter()
                .filter(move |(cell, _)| cell.label(field) == arm)
        });
        let (mut baselines, mut panels) = (baselines.peekable(), BTreeMap::new());
        for (cell, value) in treatments {
            let panel = panels.entry(cell.project(mask)).or_insert_with(|| Paired {
                name: match facet.is_empty() {
                    true => measure.name.clone(),
                    false => format!("{} at {}", measure.name, axes.describe(facet, cell)),
                },
                baseline: axes[arm].labels.get(arms[0]).to_owned(),
                treatment: axes[arm].labels.get(arms[1]).to_owned(),
                is_distance,
                units: array.axes.without(arm).without(facet),
                pairs: Vec::new(),
                unpaired: 0,
            });
            let partner = cell.with(field, arms[0]);
            while baselines.next_if(|(cell, _)| *cell < partner).is_some() {}
            match baselines.next_if(|(cell, other)| *cell == partner && !other.is_nan()) {
                Some((_, other)) if !value.is_nan() => panel.pairs.push([other, value]),
                _ => panel.unpaired += 1,
            }
        }
        (panels.into_values().filter(|it| !it.pairs.is_empty())).collect()
    }
}
