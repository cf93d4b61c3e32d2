//! The made-up worlds of `[scenarios]`, with every name resolved.

mod distribution;
mod keys;
mod order;
mod recipe;
mod setting;

use std::collections::{BTreeMap, BTreeSet};

pub use recipe::{Parameter, Recipe};

use super::Gate;
use crate::{
    data::{AxisId, AxisSet, Cell, Domain, Grid, MeasureId, Observations},
    expr::{Compiler, Evaluator, Op, Program},
    limits,
    spec::{self, Problem, SpecPath, Spot},
    words::{counted, quoted},
};

#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    pub about: Option<String>,
    pub hypothesis_holds: bool,
    /// How many labels each open axis has.
    pub sizes: BTreeMap<AxisId, u32>,
    /// The gate's grid, with the texts that the recipes name.
    pub grid: Grid,
    /// The expressions of the recipes.
    pub program: Program,
    /// Each after those that it reads.
    pub recipes: Vec<Recipe>,
}

impl Scenario {
    pub fn recipe(&self, measure: MeasureId) -> Option<&Recipe> {
        self.recipes.iter().find(|recipe| recipe.measure == measure)
    }

    /// How many cells a value has here.
    pub fn size_of(&self, domain: &Domain) -> usize {
        let sizes = (self.sizes.iter()).filter(|(axis, _)| domain.axes().contains(**axis));
        sizes.fold(domain.size(), |cells, (_, &size)| {
            cells.saturating_mul(size as usize)
        })
    }

    /// The grid with labels on its open axes: first those that an expression names, then numbers.
    pub fn filled_grid(&self, gate: &Gate, most_numbers: usize) -> Grid {
        let mut grid = self.grid.clone();
        for (&axis, &size) in &self.sizes {
            let programs = [&gate.program, &self.program].into_iter();
            let ops = programs.flat_map(|program| program.ids().map(|id| &program[id].op));
            let named: BTreeSet<&String> = ops
                .filter_map(|op| match op {
                    Op::IsLabel(of, label, _) if *of == axis => Some(label),
                    _ => None,
                })
                .collect();
            let numbers = (0u64..).map(|n| n.to_string());
            let numbers = numbers.filter(|n| !named.contains(n)).take(most_numbers);
            let labels = named.iter().map(|&label| label.clone()).chain(numbers);
            grid.axes
                .set_labels(axis, labels.take(size as usize).collect());
        }
        grid
    }
}

/// The cells of a measure along some of its axes, in a [`Scenario::filled_grid`].
pub fn cells(grid: &Grid, measure: MeasureId, along: AxisSet) -> Vec<Cell> {
    let (axes, domain) = (&grid.axes, &grid[measure].domain);
    let closed = domain.clone().without(domain.axes().without(along));
    // Open axes come last, so the cells stay in order.
    let open = closed.axes().shared(axes.open()).iter();
    open.fold(closed.cells(axes), |cells, axis| {
        let (field, size) = (axes[axis].field, axes[axis].labels.len() as u32);
        let along = |cell: Cell| (0..size).map(move |label| cell.with(field, label));
        cells.into_iter().flat_map(along).collect()
    })
}

impl Gate {
    /// The measures that the contract, the escalation or the ladder reads.
    pub fn ruling_measures(&self) -> BTreeSet<MeasureId> {
        let clauses = self.rule.clauses().chain(&self.rule.escalate);
        let needs = clauses.flat_map(|clause| &clause.needs);
        needs.map(|need| need.measure).collect()
    }

    pub(super) fn compile_scenarios(&mut self, problems: &mut Vec<Problem>) {
        let path = SpecPath::of("scenarios");
        if self.spec.scenarios.len() > limits::SCENARIOS {
            let limit = counted(limits::SCENARIOS, "scenario");
            let message = format!("this is past the limit of {limit}");
            return problems.push(Problem::new(Spot::Key(path), message));
        }
        for (name, written) in &self.spec.scenarios {
            let (path, faults_before) = (path.at(name), problems.len());
            let (mut grid, mut program) = (self.grid.clone(), Program::default());
            let mut compiler = Compiler::new(&mut grid, &mut program, &self.scope, problems);
            let recipes = distribution::compile_all(&self.document, &path, written, &mut compiler);
            self.read.extend(compiler.read);
            let mut scenario = Scenario {
                name: name.clone(),
                about: written.about.clone(),
                hypothesis_holds: written.hypothesis_holds,
                sizes: BTreeMap::new(),
                grid,
                program,
                recipes,
            };
            scenario.sizes = self.sizes(&path, written, &scenario, problems);
            if problems.len() == faults_before {
                problems.extend(self.check_values(&path, &scenario));
            }
            self.scenarios.push(scenario);
        }
    }

    /// The measures that a rehearsal of `scenario` may have to make up.
    fn made_up(&self, scenario: &Scenario) -> BTreeSet<MeasureId> {
        let described = scenario.recipes.iter().map(|recipe| recipe.measure);
        self.ruling_measures()
            .into_iter()
            .chain(described)
            .collect()
    }

    fn sizes(
        &self,
        path: &SpecPath,
        written: &spec::Scenario,
        scenario: &Scenario,
        problems: &mut Vec<Problem>,
    ) -> BTreeMap<AxisId, u32> {
        let axes = &self.grid.axes;
        let mut sizes = BTreeMap::new();
        for (name, &size) in &written.sizes {
            let at = path.at("sizes").at(name);
            match axes.find(name).filter(|&axis| axes[axis].is_open()) {
                Some(_) if size == 0 => problems.push(Problem::new(at, "a size is at least 1")),
                Some(axis) => sizes.extend([(axis, size)]),
                None => {
                    let open = axes.names(axes.open());
                    problems.push(Problem::unknown(Spot::Key(at), "open axis", name, open));
                }
            }
        }
        let measures = self.made_up(scenario).into_iter();
        let used: AxisSet = (measures.flat_map(|id| self.grid[id].domain.axes().iter())).collect();
        let lacking = axes.names(used.shared(axes.open()));
        for name in lacking.filter(|name| self.document.get(&path.at("sizes").at(*name)).is_null())
        {
            let message = format!("the scenario gives the open axis `{name}` no size");
            let help = format!("add {}", quoted(format!("sizes.{name} = 100")));
            problems.push(Problem::new(Spot::Key(path.clone()), message).help(help));
        }
        sizes
    }

    /// Finds, before the seal, what would otherwise spoil every rehearsal after it.
    fn check_values(&self, path: &SpecPath, scenario: &Scenario) -> Vec<Problem> {
        let measures = self.made_up(scenario).into_iter();
        let sizes = measures.map(|id| scenario.size_of(&self.grid[id].domain));
        if sizes.fold(0, usize::saturating_add) > limits::MADE_UP_CELLS {
            let limit = counted(limits::MADE_UP_CELLS, "made-up value");
            let message = format!("the scenario is past the limit of {limit}");
            return vec![Problem::new(Spot::Key(path.clone()), message)];
        }
        let observations = Observations::new(&scenario.filled_grid(self, 1));
        let mut evaluator = Evaluator::new(&scenario.program, observations);
        let check = |recipe: &Recipe| {
            let path = path.at("measures").at(&self.grid[recipe.measure].name);
            recipe
                .check(&path, &mut evaluator)
                .unwrap_or_else(|error| Some(Problem::new(Spot::Key(path.clone()), error.message)))
        };
        scenario.recipes.iter().filter_map(check).collect()
    }
}
