//! What the spec declares and nothing reads.

use std::collections::BTreeSet;

use crate::{
    data::Needs,
    gate::Gate,
    spec::{Problem, SpecPath, Spot},
    words::{listed, quoted},
};

pub fn find(gate: &Gate) -> Vec<Problem> {
    let constants = |table: &str, names: Vec<&String>| -> Vec<_> {
        let is_unread = |name: &&String| !gate.read.contains(&format!("{table}.{name}"));
        let unread = names.into_iter().filter(is_unread);
        unread
            .map(|name| (name.clone(), SpecPath::of(table).at(name)))
            .collect()
    };
    let statistics = (gate.scope.statistics.iter())
        .filter(|(name, _)| !gate.read.contains(*name))
        .map(|(name, statistic)| (name.clone(), statistic.path.clone()));
    let columns = gate.reports.iter().flat_map(|report| &report.columns);
    let shown = columns.chain(&gate.screen).map(|column| &column.needs);
    let cells = gate.rule.rungs.iter().flat_map(|rung| &rung.cells);
    let clauses = gate.rule.clauses().chain(cells).chain(&gate.rule.escalate);
    let read = arms_in(clauses.map(|clause| &clause.needs).chain(shown));
    let arms = (gate.spec.arms.keys().enumerate())
        .filter(|(at, _)| !read.contains(at))
        .map(|(_, name)| (name.clone(), SpecPath::of("arms").at(name)));
    [
        ("bar", constants("bars", gate.spec.bars.keys().collect())),
        ("LCG base", constants("lcg", gate.spec.lcg.keys().collect())),
        ("statistic", statistics.collect()),
        ("arm", arms.collect()),
    ]
    .into_iter()
    .filter_map(|(noun, unread)| merged(noun, &unread))
    .collect()
}

/// The positions of the arms that these needs name.
pub fn arms_in<'a>(needs: impl Iterator<Item = &'a Needs>) -> BTreeSet<usize> {
    let arms = needs.flatten().filter_map(|need| need.arm);
    arms.map(|arm| arm as usize).collect()
}

fn merged(noun: &str, unread: &[(String, SpecPath)]) -> Option<Problem> {
    let (_, first) = unread.first()?;
    let names = listed(unread.iter().map(|(name, _)| quoted(name)));
    let (plural, it) = match unread {
        [_] => ("", "it"),
        _ => ("s", "them"),
    };
    let message = format!("nothing reads the {noun}{plural} {names}");
    let help = format!("use {it} in a clause or a report, or remove {it}");
    Some(Problem::new(Spot::Key(first.clone()), message).help(help))
}
