//! One shape of made-up data: searches it, and hands what it finds to the real evaluator.

use std::collections::BTreeSet;

use super::{Witness, dice::Dice, draft::Draft, steer::Steering};
use crate::{
    analysis::{
        budget::Budget,
        measures::Guess,
        model::{Form, Goal, Grounder, Layout, Model, Term, TermId},
    },
    data::{Array, AxisSet, Batch, Cell, MeasureId, Needs, Observations},
    error::Result,
    expr::{Evaluator, NodeId, Op, Reducer},
    gate::Gate,
    ladder,
    source::Source,
};

/// Moves before the search starts again from fresh data, for each goal that it has.
const PATIENCE: usize = 25;
/// The chance that it keeps a move for the worse.
const NOISE: f64 = 0.15;

pub struct Bench<'a> {
    gate: &'a Gate,
    layout: Layout,
    model: Model,
    draft: Draft,
    /// The measures that the rule reads.
    measures: Vec<(MeasureId, Guess)>,
    /// Each bootstrap's cells, with the terms that stand in for them.
    bootstraps: Vec<(NodeId, Vec<(Cell, TermId)>)>,
    /// What one run of the real evaluator costs.
    trial_steps: u64,
}

impl<'a> Bench<'a> {
    pub fn new(
        gate: &'a Gate,
        nodes: &BTreeSet<NodeId>,
        mut layout: Layout,
        budget: &mut Budget,
    ) -> Option<Self> {
        let steps = nodes
            .iter()
            .map(|&node| evaluation_steps(gate, &layout, node));
        let trial_steps = steps.fold(gate.program.ids().len() as u64, u64::saturating_add);
        (trial_steps < budget.0).then_some(())?;
        // A text measure may hold any text that the gate names, or others.
        for other in ["some other text", "yet another text"] {
            layout.grid.intern(other);
        }
        let guesses = Guess::all(gate, nodes, layout.grid.texts.len());
        let mut grounder = Grounder::new(gate, Some(&layout), budget)?;
        let (mut measures, mut bootstraps) = (Vec::new(), Vec::new());
        for &node in nodes {
            match gate.program[node].op {
                Op::Measure(measure) => measures.push((measure, guesses[measure.0])),
                Op::Bootstrap(_) => {
                    let cells = layout.cells(&gate.program[node].domain).into_iter();
                    let terms = cells.map(|cell| Some((cell, grounder.at(node, cell)?)));
                    bootstraps.push((node, terms.collect::<Option<_>>()?));
                }
                _ => {}
            }
        }
        let model = grounder.model;
        let draft = Draft::new(&model, |id| match model[id].form {
            Form::Datum(measure, ..) => Some(guesses[measure.0]),
            _ => None,
        });
        let assumptions = bootstraps.len() as u64 * gate.program.ids().len() as u64;
        Some(Self {
            gate,
            layout,
            model,
            draft,
            measures,
            bootstraps,
            trial_steps: trial_steps + 4 * assumptions,
        })
    }

    pub fn terms(&self) -> u64 {
        self.model.ids().len() as u64
    }

    /// Revises the data until they meet the goals. It goes on from where it was unless it starts `afresh`.
    pub fn search(
        &mut self,
        goals: &[Goal],
        mut afresh: bool,
        dice: &mut Dice,
        budget: &mut Budget,
    ) -> Option<()> {
        let targets: Vec<_> = goals.iter().map(|&goal| self.model.target(goal)).collect();
        let (model, draft) = (&self.model, &mut self.draft);
        let misses = |draft: &mut Draft| -> Vec<f64> {
            draft.steps += 10 + targets.len() as u64;
            targets
                .iter()
                .map(|&(id, holds)| draft.miss(model, id, holds))
                .collect()
        };
        loop {
            if std::mem::replace(&mut afresh, true) {
                draft.redraw(dice);
            }
            let mut before = misses(draft);
            for _ in 0..PATIENCE * goals.len().max(2) {
                let open: Vec<usize> = (0..before.len()).filter(|&at| before[at] > 0.0).collect();
                let Some((id, holds)) = dice.pick(&open).map(|at| targets[at]) else {
                    return Some(());
                };
                budget.spend(std::mem::take(&mut draft.steps))?;
                Steering {
                    model,
                    draft,
                    dice,
                    most_steps: budget.0,
                }
                .steer(id, holds.into());
                let after = misses(draft);
                if after.iter().sum::<f64>() <= before.iter().sum() || dice.chance(NOISE) {
                    draft.keep();
                    before = after;
                } else {
                    draft.undo();
                }
            }
        }
    }

    /// Writes the data out in full and scores every clause with the real evaluator.
    pub fn witness(&mut self, budget: &mut Budget) -> Option<Witness<'a>> {
        budget.spend(self.trial_steps)?;
        let (gate, mut observations) = (self.gate, Observations::new(&self.layout.grid));
        for (measure, guess) in self.measures.clone() {
            let cells = self.layout.cells(&gate.grid[measure].domain);
            observations.add(self.batch(measure, guess, cells));
        }
        let mut evaluator = Evaluator::new(&gate.program, observations);
        for (node, terms) in &self.bootstraps {
            let values = terms
                .iter()
                .map(|&(cell, id)| (cell, self.draft.value(&self.model, id)));
            evaluator.assume(
                *node,
                Array::from_pairs(gate.program[*node].domain.axes(), values),
            );
        }
        let decision = ladder::climb(gate, &mut evaluator, self, true).ok()?;
        Witness::new(
            gate,
            evaluator,
            decision.ending,
            !self.bootstraps.is_empty(),
        )
    }

    fn batch(&mut self, measure: MeasureId, guess: Guess, cells: Vec<Cell>) -> Batch {
        let axes = self.gate.grid[measure].domain.axes();
        let mut datum = Term::new(Form::Order, Vec::new());
        let value = |&cell: &Cell| {
            datum.form = Form::Datum(measure, self.layout.fold(cell, axes), AxisSet::NONE);
            let id = self.model.find(&datum);
            id.map_or(guess.at(0.5), |id| self.draft.value(&self.model, id))
        };
        Batch {
            columns: vec![(measure, cells.iter().map(value).collect())],
            cells,
            open_labels: Vec::new(),
        }
    }
}

/// The goals that escalation adds repeat the first ones.
impl Source for Bench<'_> {
    fn measure(&mut self, _: &Needs, _: &mut Observations) -> Result<()> {
        Ok(())
    }

    fn escalate(&mut self, pools: &[Cell], observations: &mut Observations) -> Result<()> {
        let grid = &self.gate.grid;
        let pool = ["seed", "target"]
            .into_iter()
            .filter_map(|name| grid.axes.find(name));
        let (mask, goal) = (grid.axes.mask(pool.collect()), grid.axes.find("goal"));
        for (measure, guess) in self.measures.clone() {
            let domain = &grid[measure].domain;
            if goal.is_some_and(|goal| domain.axes().contains(goal)) {
                let mut cells = domain.cells(&grid.axes);
                cells.retain(|cell| pools.binary_search(&cell.project(mask)).is_ok());
                observations.add(self.batch(measure, guess, cells));
            }
        }
        Ok(())
    }
}

fn evaluation_steps(gate: &Gate, layout: &Layout, node: NodeId) -> u64 {
    let size = |node: NodeId| layout.size(&gate.program[node].domain);
    let each = match &gate.program[node].op {
        Op::Measure(_) => 6,
        Op::Apply(function, _) => 1 + Form::Apply(*function).extra_steps(1),
        Op::Reduce(reduction) => {
            let read = reduction
                .samples
                .iter()
                .flat_map(|sample| sample.filter.into_iter().chain([sample.value]));
            let members = read
                .map(size)
                .max()
                .unwrap_or(1)
                .div_ceil(size(node).max(1))
                * reduction.samples.len() as u64;
            let draws = match reduction.reducer {
                Reducer::SignFlipP(_, by) | Reducer::PermutationP(_, by) if members > 16 => {
                    u64::from(by.draws).saturating_mul(members) / 6
                }
                Reducer::SignFlipP(..) | Reducer::PermutationP(..) => (1 << members) / 4,
                _ => 0,
            };
            members.saturating_add(draws).saturating_add(
                Form::Reduce(reduction.reducer, Vec::new()).extra_steps(members.min(1 << 30)),
            )
        }
        _ => 1,
    };
    let growth = match (&gate.spec.escalate, &gate.spec.sandbox) {
        (Some(to), Some(sandbox)) => to.goals.div_ceil(sandbox.goals.count().max(1)).into(),
        _ => 1,
    };
    size(node)
        .saturating_mul(each)
        .saturating_mul(growth)
        .saturating_add(50)
}
