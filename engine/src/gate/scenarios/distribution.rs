//! Turns each written distribution into a recipe.

use std::collections::BTreeMap;

use super::{Parameter, Recipe, keys::Key, order, recipe::Effect};
use crate::{
    data::{AxisSet, Kind, MeasureId, Observations},
    expr::{Compiler, Evaluator, NodeId, Reader},
    spec::{
        self, Distribution, DistributionKind as Family, Document, Problem, SpecPath, Spot, Term,
    },
};

/// The recipes that have no fault, each after those that it reads.
pub fn compile_all(
    document: &Document,
    path: &SpecPath,
    scenario: &spec::Scenario,
    compiler: &mut Compiler,
) -> Vec<Recipe> {
    let mut pending = Vec::new();
    for (name, written) in &scenario.measures {
        let path = path.at("measures").at(name);
        let Some(measure) = compiler.grid.find_measure(name) else {
            let known = compiler.grid.measures.iter().map(|measure| &measure.name);
            let problem = Problem::unknown(Spot::Key(path), "measure", name, known);
            compiler.problems.push(problem);
            continue;
        };
        let faults_before = compiler.problems.len();
        let mut typer = Typer {
            scenario,
            compiler,
            path,
            measure,
        };
        let recipe = typer.recipe(document, written);
        if compiler.problems.len() == faults_before {
            pending.push(recipe);
        }
    }
    order::by_dependence(pending, path, compiler)
}

struct Typer<'a, 'b> {
    scenario: &'a spec::Scenario,
    compiler: &'a mut Compiler<'b>,
    path: SpecPath,
    measure: MeasureId,
}

impl Typer<'_, '_> {
    fn fail<T>(&mut self, problem: Problem) -> Option<T> {
        self.compiler.problems.push(problem);
        None
    }

    fn recipe(&mut self, document: &Document, written: &Distribution) -> Recipe {
        let (family, kind) = (written.kind, self.compiler.grid[self.measure].kind);
        self.check_keys(document, family);
        let mut recipe = Recipe::plain(self.measure, family, Vec::new());
        for key in family.settings().iter().map(|setting| setting.key) {
            let kind = if key == "value" { kind } else { Kind::Number };
            let term = written.term(key);
            let node = term.and_then(|term| self.node(self.path.at(key), term, kind));
            recipe.parameters.extend(node.map(Parameter::Node));
        }
        for (outcome, weight) in written.weights.iter().flatten() {
            let path = self.path.at("weights").at(outcome);
            recipe.outcomes.extend(self.outcome(&path, outcome));
            let node = self.node(path, weight, Kind::Number);
            recipe.parameters.extend(node.map(Parameter::Node));
        }
        if let Some(from) = written.from.as_ref().and_then(|from| self.arm(from)) {
            recipe = recipe.differing(from, self.compiler.grid);
        }
        Recipe {
            times: self.effects("times", &written.times),
            add: self.effects("add", &written.add),
            shared: (written.shared.iter())
                .filter_map(|(axes, &sd)| self.shared(axes, sd))
                .collect(),
            ties: written.ties.as_ref().and_then(|name| self.ties(name)),
            ..recipe
        }
    }

    fn check_keys(&mut self, document: &Document, family: Family) {
        let measure = &self.compiler.grid[self.measure];
        let (fits, choices) = match (measure.kind, family) {
            (Kind::Number, _) | (_, Family::Constant) => (true, ""),
            (Kind::Boolean, _) => (family == Family::Bernoulli, "`bernoulli` or `constant`"),
            (Kind::Text, _) => (
                matches!(family, Family::Categorical | Family::Differs),
                "`categorical`, `differs` or `constant`",
            ),
        };
        if !fits {
            let message = format!("`{}` is {}", measure.name, measure.kind.noun());
            let problem = Problem::new(self.path.at("kind"), message);
            (self.compiler.problems).push(problem.help(format!("use {choices}")));
        }
        let settings = family.settings().into_iter().map(|setting| setting.key);
        let from = (family == Family::Differs).then_some("from");
        let optional: &[_] = match (family, measure.kind) {
            (Family::Categorical, _) | (Family::Constant, Kind::Boolean | Kind::Text) => &["ties"],
            _ => &["times", "add", "shared", "ties"],
        };
        let required: Vec<_> = settings.chain(from).collect();
        let problems = document.check_keys(&self.path, "kind", &required, optional);
        self.compiler.problems.extend(problems);
    }

    fn node(&mut self, path: SpecPath, term: &Term, kind: Kind) -> Option<NodeId> {
        let node = (self.compiler).compile(&path, &term.source(), Reader::Report, Some(kind))?;
        let (grid, program) = (&*self.compiler.grid, &*self.compiler.program);
        let own = &grid[self.measure];
        let extra = program[node].domain.axes().without(own.domain.axes());
        let needs = program.needs(node, &grid.axes);
        let mut read = needs.iter().map(|need| &grid[need.measure].name);
        let problem = if let Some(axis) = grid.axes.names(extra).next() {
            let message = format!("this has the axis `{axis}`, which `{}` has not", own.name);
            Problem::new(path, message).help("reduce that axis, or select one of its labels")
        } else if let Some(name) = read.find(|&name| !self.scenario.measures.contains_key(name)) {
            let message = format!("this reads `{name}`, which the scenario leaves out");
            Problem::new(path, message).help("give it a distribution too")
        } else {
            return Some(node);
        };
        self.fail(problem)
    }

    fn outcome(&mut self, path: &SpecPath, text: &str) -> Option<f64> {
        if self.compiler.grid[self.measure].kind == Kind::Text {
            return Some(self.compiler.grid.intern(text));
        }
        let number = text.parse().ok().filter(|x: &f64| x.is_finite());
        let message = format!("`{text}` is not a number, as this measure is");
        number.or_else(|| self.fail(Problem::new(Spot::Key(path.clone()), message)))
    }

    fn arm(&mut self, label: &str) -> Option<u32> {
        let (grid, path) = (&*self.compiler.grid, self.path.at("from"));
        let own = &grid[self.measure];
        let problem = match (grid.axes.arm()).filter(|&arm| own.domain.axes().contains(arm)) {
            None => Problem::new(path, format!("`{}` has no arms to differ", own.name)),
            Some(arm) => match grid.axes[arm].labels.position(label) {
                None => Problem::unknown(path, "arm", label, grid.axes[arm].labels.iter()),
                found => return found,
            },
        };
        self.fail(problem)
    }

    fn key<'a>(&'a self, table: &str, text: &'a str) -> Key<'a> {
        Key {
            grid: self.compiler.grid,
            measure: self.measure,
            path: self.path.at(table).at(text),
            text,
        }
    }

    fn effects(&mut self, table: &str, written: &BTreeMap<String, Term>) -> Vec<Effect> {
        let effect = |(key, term): (&String, _)| {
            let amount = self.amount(self.path.at(table).at(key), term);
            match self.key(table, key).labels() {
                Ok((axes, at)) => amount.map(|amount| Effect { axes, at, amount }),
                Err(problem) => self.fail(problem),
            }
        };
        written.iter().filter_map(effect).collect()
    }

    fn amount(&mut self, path: SpecPath, term: &Term) -> Option<f64> {
        let node = self.node(path.clone(), term, Kind::Number)?;
        let program = &*self.compiler.program;
        let is_single = !program[node].has_data && program[node].domain.axes().is_empty();
        let mut evaluator = Evaluator::new(program, Observations::new(self.compiler.grid));
        match is_single.then(|| evaluator.value(node)) {
            Some(Ok(amount)) if amount.single().is_finite() => Some(amount.single()),
            _ => self.fail(Problem::new(
                path,
                "an effect is one number, such as `0.1` or `\"bars.gain\"`",
            )),
        }
    }

    fn shared(&mut self, axes: &str, sd: f64) -> Option<(AxisSet, f64)> {
        let key = self.key("shared", axes);
        match key.axes() {
            Ok(_) if sd < 0.0 => self.fail(Problem::new(key.path, "a deviation is at least 0")),
            Ok(axes) => Some((axes, sd)),
            Err(problem) => self.fail(problem),
        }
    }

    fn ties(&mut self, name: &str) -> Option<MeasureId> {
        let (grid, path) = (&*self.compiler.grid, self.path.at("ties"));
        let described = self.scenario.measures.iter();
        let differing = described.filter(|(_, other)| other.kind == Family::Differs);
        let differing: Vec<&str> = differing.map(|(name, _)| name.as_str()).collect();
        if !differing.contains(&name) {
            return self.fail(Problem::unknown(path, "`differs` measure", name, differing));
        }
        let (own, other) = (&grid[self.measure], grid.find_measure(name)?);
        let extra = grid[other].domain.axes().without(own.domain.axes());
        let Some(axis) = grid.axes.names(extra).next() else {
            return Some(other);
        };
        let message = format!(
            "`{name}` has the axis `{axis}`, which `{}` has not",
            own.name
        );
        self.fail(Problem::new(path, message))
    }
}
