//! A spec with every name resolved and every expression typed: what all commands work from.

mod cost;
mod grid;
mod report;
mod rule;
pub mod scenarios;
mod sections;

use std::collections::BTreeSet;

pub use cost::Cost;
pub use report::{Column, Report};
pub use rule::{Clause, Join, Rule, Rung};
pub use scenarios::Scenario;

use crate::{
    data::{AxisId, Grid, MeasureId, Needs},
    error::{Error, Result},
    expr::{Compiler, Program, Scope},
    sandbox::Design,
    source::{command, sandbox, table},
    spec::{Document, Problem, Problems, Severity, Spec, SpecPath, Spot, schema},
};

#[derive(Clone, Debug)]
pub struct Gate {
    pub document: Document,
    pub spec: Spec,
    pub grid: Grid,
    pub scope: Scope,
    pub program: Program,
    pub rule: Rule,
    pub reports: Vec<Report>,
    /// The columns of `[screen]`.
    pub screen: Vec<Column>,
    /// In the order of their names.
    pub scenarios: Vec<Scenario>,
    /// The statistics and constants that an expression or a formula reads, such as `win` or `bars.win`.
    pub read: BTreeSet<String>,
    /// Problems that are not errors.
    pub notices: Vec<Problem>,
}

impl Gate {
    /// Fails with every error that the spec has.
    pub fn compile(document: Document) -> Result<Self> {
        let schema::Validated {
            spec,
            mut problems,
            left_out,
        } = schema::validate(&document);
        let mut later = Vec::new();
        let gate = spec.and_then(|spec| Self::build(&document, spec, &mut later));
        let is_news = |problem: &Problem| !left_out.iter().any(|path| follows_from(problem, path));
        problems.extend(later.into_iter().filter(is_news));
        match gate {
            Some(gate) if problems.iter().all(|p| p.severity != Severity::Error) => Ok(Self {
                notices: problems,
                ..gate
            }),
            _ => Err(Problems::new(&document, problems).into()),
        }
    }

    fn build(document: &Document, spec: Spec, problems: &mut Vec<Problem>) -> Option<Self> {
        sections::check(&spec, document, problems);
        let (grid, untyped) = grid::declare(&spec, problems)?;
        let mut scope = Scope::new(&spec, &grid, problems);
        for (name, value) in spec.sandbox.iter().flat_map(sandbox::constants) {
            scope
                .constants
                .insert(format!("sandbox.{name}"), value.into());
        }
        let mut gate = Self {
            document: document.clone(),
            spec,
            grid,
            scope,
            program: Program::default(),
            rule: Rule::default(),
            reports: Vec::new(),
            screen: Vec::new(),
            scenarios: Vec::new(),
            read: BTreeSet::new(),
            notices: Vec::new(),
        };
        // A use that settles a measure's kind may come after one that assumed another.
        if !untyped.is_empty() {
            gate.compile_expressions(untyped, &mut Vec::new());
        }
        gate.compile_expressions(BTreeSet::new(), problems);
        gate.compile_scenarios(problems);
        problems.extend(table::check(&gate.spec, &gate.grid));
        problems.extend(command::check(&gate.spec, document, &gate.grid));
        match gate.resolve(gate.spec.seeds(), &gate.scope) {
            Ok(resolved) => {
                let constants = resolved.into_iter().take(1).flat_map(|r| r.constants);
                gate.read.extend(constants);
                problems.extend(gate.cost().refusal());
            }
            Err(faults) => problems.extend(faults),
        }
        Some(gate)
    }

    fn compile_expressions(&mut self, untyped: BTreeSet<MeasureId>, problems: &mut Vec<Problem>) {
        self.program = Program::default();
        let mut compiler = Compiler::new(&mut self.grid, &mut self.program, &self.scope, problems);
        compiler.untyped = untyped;
        self.rule = Rule::compile(&self.spec, &mut compiler);
        self.reports = report::compile_reports(&self.spec, &mut compiler);
        self.screen = report::compile_screen(&self.spec, &mut compiler);
        compiler.check_unread_statistics();
        self.read = compiler.read;
    }

    fn resolve(
        &self,
        seeds: &[u64],
        scope: &Scope,
    ) -> Result<Vec<sandbox::Resolved>, Vec<Problem>> {
        let Some(written) = &self.spec.sandbox else {
            return Ok(Vec::new());
        };
        if let Some(refusal) = self.layout_refusal(written, seeds.len()) {
            return Err(vec![refusal]);
        }
        let at = |&seed| sandbox::resolve(&self.document, &self.spec, written, scope, seed);
        seeds.iter().map(at).collect()
    }

    /// What the sandbox would measure at each of these seeds, under the constants of `scope`.
    pub fn designs(&self, seeds: &[u64], scope: &Scope) -> Result<Vec<Design>> {
        let resolved = self
            .resolve(seeds, scope)
            .map_err(|faults| self.error(faults))?;
        Ok(resolved.into_iter().map(|at| at.design).collect())
    }

    pub fn error(&self, problems: impl IntoIterator<Item = Problem>) -> Error {
        Problems::new(&self.document, problems).into()
    }

    /// The gate's grid with other seeds, as many as it registered, in their places.
    pub fn grid_on(&self, seeds: &[u64]) -> Grid {
        let mut grid = self.grid.clone();
        if let Some(axis) = grid.axes.find("seed").filter(|_| !seeds.is_empty()) {
            grid.axes
                .set_labels(axis, seeds.iter().map(u64::to_string).collect());
        }
        grid
    }

    /// The `goal` axis and how many of its labels a cell has before escalation, if there is any.
    pub fn first_goals(&self) -> Option<(AxisId, u32)> {
        let sandbox = self
            .spec
            .escalate
            .as_ref()
            .and(self.spec.sandbox.as_ref())?;
        Some((self.grid.axes.find("goal")?, sandbox.goals.count()))
    }

    pub fn is_blind(&self, needs: &Needs) -> bool {
        needs.iter().all(|need| self.grid[need.measure].blind)
    }
}

/// Whether a problem only repeats that the key at `left_out` was faulty.
fn follows_from(problem: &Problem, left_out: &SpecPath) -> bool {
    let (Spot::Key(path) | Spot::Value(path) | Spot::Within(path, _)) = &problem.spot else {
        return false;
    };
    let names_it = left_out.steps().last().is_some_and(|key| {
        problem.message.starts_with("unknown ") && problem.message.ends_with(&format!("`{key}`"))
    });
    names_it || (left_out.parent().as_ref() == Some(path) && !path.steps().is_empty())
}
