//! The tables that a gate publishes.

use indexmap::IndexMap;

use crate::{
    data::Needs,
    expr::{Compiler, NodeId, Reader},
    spec::{Problem, Spec, SpecPath, Spot},
};

/// The keys that each row of a screen has beside its axes and columns.
const SCREEN_KEYS: [&str; 2] = ["base", "value"];

#[derive(Clone, Debug)]
pub struct Report {
    pub name: String,
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub node: NodeId,
    pub needs: Needs,
}

pub fn compile_reports(spec: &Spec, compiler: &mut Compiler) -> Vec<Report> {
    let report = |(name, written): (&String, _)| Report {
        name: name.clone(),
        columns: columns(&SpecPath::of("report").at(name), written, &[], compiler),
    };
    spec.report.iter().map(report).collect()
}

pub fn compile_screen(spec: &Spec, compiler: &mut Compiler) -> Vec<Column> {
    let path = SpecPath::of("screen").at("show");
    let shown = spec.screen.as_ref().map(|screen| &screen.show);
    let columns = shown.map_or_else(Vec::new, |shown| {
        columns(&path, shown, &SCREEN_KEYS, compiler)
    });
    for column in &columns {
        let measures = column.needs.iter().map(|need| &compiler.grid[need.measure]);
        if let Some(outcome) = measures.into_iter().find(|measure| !measure.blind) {
            let message = format!(
                "a screen shows blind measures only, and `{}` is not one",
                outcome.name
            );
            compiler
                .problems
                .push(Problem::new(path.at(&column.name), message));
        }
    }
    columns
}

fn columns(
    path: &SpecPath,
    written: &IndexMap<String, String>,
    taken: &[&str],
    compiler: &mut Compiler,
) -> Vec<Column> {
    let compiled = written.iter().filter_map(|(name, source)| {
        if compiler.grid.axes.find(name).is_some() || taken.contains(&name.as_str()) {
            let message =
                format!("each row already has a `{name}`, so no column can take that name");
            compiler
                .problems
                .push(Problem::new(Spot::Key(path.at(name)), message));
        }
        let node = compiler.compile(&path.at(name), source, Reader::Report, None)?;
        Some(Column {
            name: name.clone(),
            node,
            needs: compiler.program.needs(node, &compiler.grid.axes),
        })
    });
    compiled.collect()
}
