//! Turns a spec's `[sandbox]` and `[arms]` into what the engine measures at one seed.

mod arms;
mod parts;

use super::measure::BC;
use crate::{
    expr::{Formula, Scope, parse},
    sandbox::{DescriptorDesign, DescriptorKind, Design},
    spec::{Document, IntegerOrText, Problem, Sandbox, Spec, SpecPath},
};

const INIT_SCALE: f64 = 0.5;

/// Each fault is reported and given a stand-in, so that all are found in one pass.
struct Resolver<'a> {
    document: &'a Document,
    spec: &'a Spec,
    sandbox: &'a Sandbox,
    scope: &'a Scope,
    seed: u64,
    problems: Vec<Problem>,
    constants: Vec<String>,
}

pub struct Resolved {
    pub design: Design,
    /// The bars and LCG bases that its formulas read.
    pub constants: Vec<String>,
}

pub fn resolve(
    document: &Document,
    spec: &Spec,
    sandbox: &Sandbox,
    scope: &Scope,
    seed: u64,
) -> Result<Resolved, Vec<Problem>> {
    let mut resolver = Resolver {
        document,
        spec,
        sandbox,
        scope,
        seed,
        problems: Vec::new(),
        constants: Vec::new(),
    };
    let mut descriptors = vec![DescriptorDesign {
        name: BC.to_owned(),
        kind: DescriptorKind::Bc,
    }];
    descriptors.extend(resolver.descriptors());
    let design = Design {
        seed,
        generator: sandbox.rng,
        init_scale: sandbox.init_scale.unwrap_or(INIT_SCALE) as f32,
        repertoires: resolver.repertoires(),
        targets: resolver.targets(),
        descriptors,
        arms: resolver.arms(),
    };
    match resolver.problems.is_empty() {
        true => Ok(Resolved {
            design,
            constants: resolver.constants,
        }),
        false => Err(resolver.problems),
    }
}

fn section(name: &str) -> SpecPath {
    SpecPath::of("sandbox").at(name)
}

impl Resolver<'_> {
    fn formula(
        &mut self,
        path: &SpecPath,
        text: &IntegerOrText,
        names: &[&str],
    ) -> Option<Formula> {
        let formula = parse(&text.to_string())
            .and_then(|syntax| Formula::new(&syntax, names, self.scope))
            .map_err(|fault| self.problems.push(fault.within(path)))
            .ok()?;
        let read = formula.constants().into_iter().map(str::to_owned);
        self.constants.extend(read);
        Some(formula)
    }

    fn evaluate(&mut self, path: &SpecPath, formula: &Formula, values: &[u64]) -> Option<u64> {
        let value = formula.evaluate(values, self.scope);
        value
            .map_err(|fault| self.problems.push(fault.within(path)))
            .ok()
    }

    /// A formula over `seed`, which is 0 if it is left out.
    fn of_seed(&mut self, path: SpecPath, text: Option<&IntegerOrText>) -> u64 {
        text.and_then(|text| self.formula(&path, text, &["seed"]))
            .and_then(|formula| self.evaluate(&path, &formula, &[self.seed]))
            .unwrap_or(0)
    }

    /// The position of a repertoire among the first `before`.
    fn repertoire(&mut self, path: SpecPath, name: &str, before: usize) -> usize {
        let known = &self.sandbox.repertoires;
        let problem = match known.get_index_of(name) {
            Some(position) if position < before => return position,
            Some(_) => Problem::new(path, format!("`{name}` is not made yet at this point"))
                .help("a repertoire can only use those above it"),
            None => Problem::unknown(path, "repertoire", name, known.keys()),
        };
        self.problems.push(problem);
        0
    }

    /// Holds a table to the keys of its kind, since a key that does nothing would mislead its reader.
    fn keys(&mut self, path: &SpecPath, kind: &str, required: &[&str], optional: &[&str]) {
        let problems = self.document.check_keys(path, kind, required, optional);
        self.problems.extend(problems);
    }
}
