use super::maker::Maker;
use crate::{
    data::{Batch, Cell, Needs, Observations},
    error::Result,
    expr::Evaluator,
    gate::{Gate, Scenario},
    source::{Source, sandbox::SandboxMeasure},
};

/// What every run of a scenario has in common.
pub struct Props<'a> {
    gate: &'a Gate,
    scenario: &'a Scenario,
    makers: Vec<Maker>,
    /// Every cell, with the goals that only escalation brings.
    whole: Observations,
    /// The cells before escalation, and where each measure's stand in `whole`.
    first: Option<(Observations, Vec<Vec<u32>>)>,
    pub empty: Observations,
}

impl<'a> Props<'a> {
    pub fn new(gate: &'a Gate, scenario: &'a Scenario) -> Result<Self> {
        let empty = Observations::new(&scenario.filled_grid(gate, usize::MAX));
        let mut evaluator = Evaluator::new(&scenario.program, empty.clone());
        let mut makers = Vec::new();
        for recipe in &scenario.recipes {
            let maker = Maker::new(scenario, recipe, &makers, &mut evaluator)?;
            let values = maker.draw(0, &mut evaluator)?;
            evaluator.observations_mut().add(Batch {
                cells: maker.cells.clone(),
                open_labels: Vec::new(),
                columns: vec![(recipe.measure, values)],
            });
            makers.push(maker);
        }
        makers.retain(|maker| !maker.is_constant());
        let whole = evaluator.observations().clone();
        let first = gate.first_goals().map(|(goal, count)| {
            let field = gate.grid.axes[goal].field;
            let positions = |maker: &Maker| {
                let cells = (0..).zip(&maker.cells);
                let first = cells.filter(|(_, cell)| cell.label(field) < count);
                first.map(|(at, _)| at).collect()
            };
            let positions = makers.iter().map(positions).collect();
            (whole.along(goal, |goal| goal < count), positions)
        });
        Ok(Self {
            gate,
            scenario,
            makers,
            whole,
            first,
            empty,
        })
    }
}

/// One run's made-up data. The first request brings every measure.
pub struct MadeUp<'a> {
    props: &'a Props<'a>,
    evaluator: Evaluator<'a>,
    pub run: u32,
}

impl<'a> MadeUp<'a> {
    pub fn new(props: &'a Props<'a>) -> Self {
        Self {
            props,
            evaluator: Evaluator::new(&props.scenario.program, props.whole.clone()),
            run: 0,
        }
    }
}

impl Source for MadeUp<'_> {
    fn measure(&mut self, _: &Needs, observations: &mut Observations) -> Result<()> {
        for maker in &self.props.makers {
            let values = maker.draw(self.run, &mut self.evaluator)?;
            (self.evaluator.observations_mut()).replace_values(maker.recipe.measure, values);
        }
        let whole = self.evaluator.observations();
        let Some((first, positions)) = &self.props.first else {
            *observations = whole.clone();
            return Ok(());
        };
        *observations = first.clone();
        for (maker, positions) in self.props.makers.iter().zip(positions) {
            if let Some(array) = whole.get(maker.recipe.measure) {
                let values = positions.iter().map(|&at| array.values[at as usize]);
                observations.replace_values(maker.recipe.measure, values.collect());
            }
        }
        Ok(())
    }

    fn escalate(&mut self, cells: &[Cell], observations: &mut Observations) -> Result<()> {
        // A condition that reads no measure comes before any request.
        if observations.in_hand().is_empty() {
            self.measure(&Needs::new(), observations)?;
        }
        let gate = self.props.gate;
        let (Some((goal, count)), Some(to)) = (gate.first_goals(), &gate.spec.escalate) else {
            return Ok(());
        };
        let axes = &gate.grid.axes;
        let pool = ["seed", "target"].into_iter().filter_map(|n| axes.find(n));
        let (pool, field) = (axes.mask(pool.collect()), axes[goal].field);
        let is_escalated = |cell: Cell| cells.binary_search(&cell.project(pool)).is_ok();
        let whole = self.evaluator.observations();
        *observations = whole.within(goal, |cell| cell.label(field) < count || is_escalated(cell));
        let goals = gate.grid.find_measure(SandboxMeasure::Goals.name());
        if let Some((id, array)) = goals.and_then(|id| Some((id, whole.get(id)?))) {
            let now = |(cell, first)| {
                if is_escalated(cell) {
                    to.goals.into()
                } else {
                    first
                }
            };
            observations.replace_values(id, array.iter().map(now).collect());
        }
        Ok(())
    }
}
