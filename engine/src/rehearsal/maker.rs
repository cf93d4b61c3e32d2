//! Draws one measure. Its streams follow from its name, and its order of cells from their labels,
//! so the order of a spec's keys moves no value.

use rand_distr::{Binomial, Distribution, Open01, StandardNormal};
use rand_xoshiro::{Xoshiro256PlusPlus, rand_core::SeedableRng};

use super::positions::{Tie, slots, ties};
use crate::{
    data::{Axes, Cell, value},
    error::Result,
    expr::Evaluator,
    gate::{
        Scenario,
        scenarios::{self, Recipe},
    },
    spec::DistributionKind as Family,
    stats::{self, paper},
};

type Stream = Xoshiro256PlusPlus;

pub struct Maker {
    pub recipe: Recipe,
    pub cells: Vec<Cell>,
    seed: u64,
    /// The cells' positions, in the order that they are drawn.
    order: Vec<u32>,
    /// The parameters in each cell, unless they depend on another measure.
    columns: Option<Vec<Vec<f64>>>,
    shared: Vec<Shared>,
    ties: Vec<Tie>,
}

struct Shared {
    seed: u64,
    sd: f64,
    draws: usize,
    /// Which draw each cell takes.
    slots: Vec<u32>,
}

impl Maker {
    /// `evaluator` has the scenario's program and its filled grid, and `earlier` what the recipe reads.
    pub fn new(
        scenario: &Scenario,
        recipe: &Recipe,
        earlier: &[Self],
        evaluator: &mut Evaluator,
    ) -> Result<Self> {
        let grid = &evaluator.observations().grid().clone();
        let own = &grid[recipe.measure];
        let cells = scenarios::cells(grid, recipe.measure, own.domain.axes());
        let places = slots(&grid.axes, own.domain.axes(), &cells);
        let mut order: Vec<u32> = (0..cells.len() as u32).collect();
        order.sort_by_key(|&at| places[at as usize]);
        let seed = stats::seed_of(0, [own.name.as_str()]);
        let shared = recipe.shared.iter().zip(1..).map(|(&(axes, sd), at)| {
            let slots = slots(&grid.axes, axes, &cells);
            Shared {
                seed: stats::seed_of(at, [own.name.as_str()]),
                sd,
                draws: slots.iter().max().map_or(0, |&last| last as usize + 1),
                slots,
            }
        });
        let differs = (earlier.iter()).find(|other| Some(other.recipe.measure) == recipe.ties);
        let is_fixed = !recipe.has_data(&scenario.program);
        Ok(Self {
            recipe: recipe.clone(),
            seed,
            order,
            columns: (is_fixed.then(|| recipe.columns(evaluator, &cells))).transpose()?,
            shared: shared.collect(),
            ties: differs.map_or_else(Vec::new, |differs| ties(grid, &cells, differs)),
            cells,
        })
    }

    /// Whether every run has the same values.
    pub fn is_constant(&self) -> bool {
        let is_plain = self.shared.is_empty() && self.recipe.ties.is_none();
        self.recipe.kind == Family::Constant && self.columns.is_some() && is_plain
    }

    /// `evaluator` holds this run's values of the measures that the recipe reads.
    pub fn draw(&self, run: u32, evaluator: &mut Evaluator) -> Result<Vec<f64>> {
        let worked_out;
        let columns = match &self.columns {
            Some(columns) => columns,
            None => {
                worked_out = self.recipe.columns(evaluator, &self.cells)?;
                &worked_out
            }
        };
        let observations = evaluator.observations();
        let mut values = self.sample(run, columns, &observations.grid().axes);
        if let Some(differs) = self.recipe.ties.and_then(|id| observations.get(id)) {
            for tie in &self.ties {
                let [own, partner] = tie.own.map(|at| at as usize);
                let [ours, theirs] = tie.in_differs.map(|at| differs.values[at as usize]);
                values[own] = values[if ours == theirs { partner } else { own }];
            }
        }
        Ok(values)
    }

    fn sample(&self, run: u32, columns: &[Vec<f64>], axes: &Axes) -> Vec<f64> {
        let (first, second) = (&columns[0], &columns[columns.len() - 1]);
        let chance = |at: usize, shift: f64| match first[at].clamp(0.0, 1.0) {
            p if shift == 0.0 => p,
            p => 1.0 / (1.0 + libm::exp(libm::log((1.0 - p) / p) - shift)),
        };
        let toss = |p: f64, stream: &mut Stream, outcomes: [f64; 2]| match uniform(stream) {
            _ if p.is_nan() => value::UNDEFINED,
            drawn => outcomes[usize::from(drawn < p)],
        };
        let outcomes = &self.recipe.outcomes;
        match self.recipe.kind {
            Family::Constant => self.each(run, |at, shift, _| first[at] + shift),
            Family::Normal => self.each(run, |at, shift, stream| {
                first[at] + shift + second[at] * normal(stream)
            }),
            Family::LogNormal => self.each(run, |at, shift, stream| {
                first[at] * libm::exp(shift + second[at] * normal(stream))
            }),
            Family::Uniform => self.each(run, |at, shift, stream| {
                first[at] + shift + (second[at] - first[at]) * uniform(stream)
            }),
            Family::Bernoulli => self.each(run, |at, shift, stream| {
                toss(chance(at, shift), stream, [0.0, 1.0])
            }),
            Family::Differs => {
                let arm = axes.arm().map(|arm| axes[arm].field).unwrap_or_default();
                self.each(run, |at, shift, stream| {
                    let arms = [self.recipe.from, self.cells[at].label(arm)];
                    toss(
                        chance(at, shift),
                        stream,
                        arms.map(|arm| outcomes[arm as usize]),
                    )
                })
            }
            Family::Binomial => self.each(run, |at, shift, stream| {
                let trials = paper::whole(second[at]);
                let law = trials.and_then(|n| Binomial::new(n as u64, chance(at, shift)).ok());
                law.map_or(value::UNDEFINED, |law| law.sample(stream) as f64)
            }),
            Family::Categorical => self.each(run, |at, _, stream| {
                let weights = columns.iter().map(|weights| weights[at]);
                let mut left = uniform(stream) * weights.clone().sum::<f64>();
                let found = weights.zip(outcomes).find(|&(weight, _)| {
                    left -= weight;
                    weight > 0.0 && left <= 0.0
                });
                found.map_or(value::UNDEFINED, |(_, &outcome)| outcome)
            }),
        }
    }

    /// `draw` gets a cell's position, the noise that it shares, and the measure's stream.
    fn each(&self, run: u32, draw: impl Fn(usize, f64, &mut Stream) -> f64) -> Vec<f64> {
        let start = |seed: u64| Stream::seed_from_u64(seed.wrapping_add(run.into()));
        let mut values = vec![0.0; self.cells.len()];
        for shared in &self.shared {
            let mut stream = start(shared.seed);
            let noise = Vec::from_iter((0..shared.draws).map(|_| shared.sd * normal(&mut stream)));
            let cells = values.iter_mut().zip(&shared.slots);
            cells.for_each(|(shift, &slot)| *shift += noise[slot as usize]);
        }
        let mut stream = start(self.seed);
        for at in self.order.iter().map(|&at| at as usize) {
            values[at] = value::finite(draw(at, values[at], &mut stream));
        }
        values
    }
}

fn normal(stream: &mut Stream) -> f64 {
    StandardNormal.sample(stream)
}

fn uniform(stream: &mut Stream) -> f64 {
    Open01.sample(stream)
}
