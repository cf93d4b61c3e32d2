//! The contract and the ladder, typed.

use indexmap::{IndexMap, IndexSet};

use crate::{
    data::{Kind, Needs},
    expr::{Compiler, NodeId, Reader},
    source::sandbox::SandboxMeasure,
    spec::{self, Class, Problem, Role, Spec, SpecPath, Spot},
    words::{listed, near_miss, quoted},
};

#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub asserts: Vec<Clause>,
    /// True in the cells that get more goals.
    pub escalate: Option<Clause>,
    /// The last one, and no other, is [`Join::Otherwise`].
    pub rungs: Vec<Rung>,
}

#[derive(Clone, Debug)]
pub struct Rung {
    pub path: SpecPath,
    pub verdict: String,
    pub class: Class,
    pub join: Join,
    pub clauses: Vec<Clause>,
    /// True in the cells that the verdict licenses.
    pub cells: Option<Clause>,
    pub rerolls: Option<u32>,
    pub consequence: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    Any,
    All,
    Otherwise,
}

/// A named condition. In a rung or an assert it has no axes.
#[derive(Clone, Debug)]
pub struct Clause {
    pub name: String,
    pub path: SpecPath,
    pub source: String,
    pub node: NodeId,
    pub needs: Needs,
}

impl Rule {
    pub(super) fn compile(spec: &Spec, compiler: &mut Compiler) -> Self {
        let mut typer = Typer { spec, compiler };
        let asserts = SpecPath::of("contract").at("assert");
        Self {
            asserts: typer.clauses(&asserts, &spec.contract.assert),
            escalate: spec
                .escalate
                .as_ref()
                .and_then(|to| typer.escalation(&to.when)),
            rungs: (spec.ladder.iter().enumerate())
                .map(|(at, rung)| typer.rung(at, rung))
                .collect(),
        }
    }

    /// The asserts, and then each rung's clauses.
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        let in_rungs = self.rungs.iter().flat_map(|rung| &rung.clauses);
        self.asserts.iter().chain(in_rungs)
    }
}

struct Typer<'a, 'b> {
    spec: &'a Spec,
    compiler: &'a mut Compiler<'b>,
}

impl Typer<'_, '_> {
    fn report(
        &mut self,
        spot: impl Into<Spot>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.compiler
            .problems
            .push(Problem::new(spot, message).help(help));
    }

    fn rung(&mut self, at: usize, rung: &spec::Rung) -> Rung {
        let path = SpecPath::of("ladder").at(at);
        let (join, key, written) = match (&rung.any, &rung.all) {
            (Some(any), _) => (Join::Any, "any", Some(any)),
            (_, Some(all)) => (Join::All, "all", Some(all)),
            _ => (Join::Otherwise, "otherwise", None),
        };
        let forms = [rung.any.is_some(), rung.all.is_some(), rung.otherwise];
        let (spot, is_last) = (Spot::Key(path.clone()), at + 1 == self.spec.ladder.len());
        if forms.iter().filter(|&&has| has).count() != 1 || written.is_some_and(IndexMap::is_empty)
        {
            let help = "write `any.NAME = \"...\"` or `all.NAME = \"...\"`, and join mixed conditions with `and` and `or`";
            self.report(
                spot,
                "a rung has `any` clauses, or `all` clauses, or `otherwise = true`",
                help,
            );
        } else if is_last && !rung.otherwise {
            let help = "add a rung with `otherwise = true`, so that every result has a verdict";
            self.report(spot, "the last rung is not `otherwise`", help);
        } else if !is_last && rung.otherwise {
            let help = "no rung below it could decide";
            self.report(
                Spot::Key(path.at(key)),
                "only the last rung can be `otherwise`",
                help,
            );
        }
        self.acknowledgements(&path, rung);
        Rung {
            verdict: rung.verdict.clone(),
            class: self.class(&path, rung),
            join,
            clauses: written.map_or_else(Vec::new, |written| self.clauses(&path.at(key), written)),
            cells: (rung.cells.as_ref()).and_then(|cells| self.condition(&path, "cells", cells)),
            rerolls: rung.rerolls,
            consequence: rung.consequence.clone(),
            path,
        }
    }

    fn acknowledgements(&mut self, path: &SpecPath, rung: &spec::Rung) {
        let clauses = rung.any.iter().chain(&rung.all).flat_map(IndexMap::keys);
        let known: IndexSet<&str> = (clauses.map(String::as_str))
            .chain([spec::Rung::ITSELF])
            .collect();
        for (name, reason) in &rung.acknowledge {
            let path = path.at("acknowledge").at(name);
            if !known.contains(name.as_str()) {
                let problem = Problem::unknown(Spot::Key(path), "clause", name, &known);
                self.compiler.problems.push(problem);
            } else if reason.trim().is_empty() {
                let help = "say why the flaw may stay, since the verdict prints it";
                self.report(path, "an acknowledgement needs a reason", help);
            }
        }
    }

    fn class(&mut self, path: &SpecPath, rung: &spec::Rung) -> Class {
        let name = &rung.verdict;
        let implied = Class::ALL
            .into_iter()
            .find(|class| class.verdict().eq_ignore_ascii_case(name.trim()));
        match (implied, rung.class) {
            (Some(implied), Some(stated)) if implied != stated => {
                let message = format!("`{name}` cannot count as {}", stated.verdict());
                self.report(
                    path.at("class"),
                    message,
                    "leave `class` out, or rename the verdict",
                );
            }
            (None, None) => {
                let help = match near_miss(name, Class::ALL.map(Class::verdict)) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "add `class` as `go`, `stop`, `partial` or `not-testable`".to_owned(),
                };
                self.report(
                    path.at("verdict"),
                    format!("the verdict `{name}` has no class"),
                    help,
                );
            }
            _ => {}
        }
        rung.class.or(implied).unwrap_or(Class::Partial)
    }

    fn clauses(&mut self, table: &SpecPath, written: &IndexMap<String, String>) -> Vec<Clause> {
        let typed = written.iter().filter_map(|(name, source)| {
            let clause = self.condition(table, name, source)?;
            let own = self.compiler.program[clause.node].domain.axes();
            let names: Vec<&str> = self.compiler.grid.axes.names(own).collect();
            if !names.is_empty() {
                let (each, over) = (listed(names.iter().map(quoted)), names.join(", "));
                let message = format!("a clause is one true or false, but `{name}` has one for each {each}");
                let help = format!(
                    "say which you mean: `all(... over {over})`, `any(... over {over})` or `count(... over {over}) >= N`"
                );
                self.report(clause.path.clone(), message, help);
            }
            Some(clause)
        });
        typed.collect()
    }

    fn escalation(&mut self, source: &str) -> Option<Clause> {
        let clause = self.condition(&SpecPath::of("escalate"), "when", source)?;
        let grid = &self.compiler.grid;
        let mut own = grid
            .axes
            .names(self.compiler.program[clause.node].domain.axes());
        let extra = own
            .find(|name| !matches!(*name, "seed" | "target"))
            .map(quoted);
        let mut read = clause
            .needs
            .iter()
            .filter_map(|need| SandboxMeasure::named(&grid[need.measure].name));
        let moving = read.find(|measure| measure.counts_goals());
        drop(own);
        if let Some(axis) = extra {
            let message = format!(
                "`when` is one true or false for each seed and target, but this also has {axis}"
            );
            self.report(
                clause.path.clone(),
                message,
                "reduce that axis with `all`, `any` or `count`",
            );
        }
        if let Some(measure) = moving {
            let message = format!(
                "`when` cannot read `{}`, which escalation changes",
                measure.name()
            );
            self.report(
                clause.path.clone(),
                message,
                "the first number of goals is `sandbox.goals`",
            );
        }
        Some(clause)
    }

    fn condition(&mut self, table: &SpecPath, name: &str, source: &str) -> Option<Clause> {
        let path = table.at(name);
        let node = self
            .compiler
            .compile(&path, source, Reader::Ladder, Some(Kind::Boolean))?;
        let needs = self.compiler.program.needs(node, &self.compiler.grid.axes);
        let spec = self.spec;
        let mut arms = needs
            .iter()
            .filter_map(|need| spec.arms.get_index(need.arm? as usize));
        if let Some((arm, _)) = arms.find(|(_, arm)| arm.role == Some(Role::Diagnostic)) {
            let message = format!("the ladder may not reach the diagnostic arm `{arm}`");
            let help =
                "select the other arms, as in `x[arm = [a, b]]`, or give this one another role";
            self.report(path.clone(), message, help);
        }
        Some(Clause {
            name: name.to_owned(),
            path,
            source: source.to_owned(),
            node,
            needs,
        })
    }
}
