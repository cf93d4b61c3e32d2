//! A witness in the gate's own terms.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::Witness;
use crate::{
    data::{Array, AxisId, Cell, Kind},
    expr::{Cellwise, NodeId, Op, Program, Reducer},
    report::Numbers,
    words::listed,
};

const MOST_STATISTICS: usize = 6;
const MOST_LABELS: usize = 4;

impl Witness<'_> {
    /// The statistics that give these rungs their states.
    pub fn describe(&mut self, rungs: impl IntoIterator<Item = usize>) -> String {
        let (gate, mut shown, mut seen) = (self.gate, IndexSet::new(), BTreeSet::new());
        for at in rungs {
            let (rung, states) = (&gate.rule.rungs[at], &self.clauses[at]);
            let settling = states
                .iter()
                .position(|state| *state == rung.join.settled_by());
            let telling = settling.map_or(&rung.clauses[..], |at| &rung.clauses[at..=at]);
            for clause in telling {
                statistics(&gate.program, clause.node, &mut seen, &mut shown);
            }
        }
        let numbers = Numbers::new(gate);
        let shown = shown.into_iter().take(MOST_STATISTICS);
        let values: Vec<_> = shown
            .filter_map(|node| self.statistic(node, &numbers))
            .collect();
        let is_even = values.len() > 1 && values.iter().all(|(_, is_even)| *is_even);
        let each = values.iter().map(|(text, own)| match *own && !is_even {
            true => format!("{text} in every cell"),
            false => text.clone(),
        });
        let text = match listed(each) {
            text if text.is_empty() => "any data at all".to_owned(),
            text if is_even => format!("{text}, in every cell"),
            text => text,
        };
        match self.sets_statistics {
            true => format!(
                "{text} (this sets the ends of bootstrap intervals, and does not draw them)"
            ),
            false => text,
        }
    }

    /// Its name and values, and whether it has many cells and one value.
    fn statistic(&mut self, node: NodeId, numbers: &Numbers) -> Option<(String, bool)> {
        let array = self.evaluator.value(node).ok()?;
        let (grid, kind) = (
            self.evaluator.observations().grid(),
            self.gate.program[node].kind,
        );
        let show = |value: f64| match kind {
            Kind::Number => numbers.show(value),
            Kind::Text if !value.is_nan() => format!("{:?}", grid.text(value)),
            _ => Numbers::beside(grid, kind, value, value).0,
        };
        let name = self.gate.program.print(node, grid);
        let defined = array.values.iter().copied().filter(|value| !value.is_nan());
        let [low, high] = [f64::min, f64::max].map(|end| show(defined.clone().fold(f64::NAN, end)));
        let has_gaps = defined.count() < array.values.len() && low != show(f64::NAN);
        if low == high && !has_gaps {
            return Some((format!("`{name}` = {low}"), !array.axes.is_empty()));
        }
        let by_label = |axis: AxisId| {
            let values = along(&array, |cell| cell.label(grid.axes[axis].field))?;
            let each = values.into_iter().map(|(at, value)| {
                format!("{} at {}", show(value), grid.axes[axis].labels.get(at))
            });
            Some(format!(
                "`{name}` by {} = ({})",
                grid.axes[axis].name,
                each.collect::<Vec<_>>().join(", ")
            ))
        };
        let gaps = if has_gaps { " where it is defined" } else { "" };
        let text = array
            .axes
            .iter()
            .find_map(by_label)
            .unwrap_or_else(|| match kind {
                Kind::Number => format!("`{name}` from {low} to {high}{gaps}"),
                _ => format!("`{name}` = {low} in some cells and {high} in others"),
            });
        Some((text, false))
    }
}

/// The value at each label, if there are few labels and each has one value.
fn along(array: &Array, label: impl Fn(Cell) -> u32) -> Option<BTreeMap<u32, f64>> {
    let mut values = BTreeMap::new();
    for (cell, value) in array.iter() {
        let known = *values.entry(label(cell)).or_insert(value);
        (known.to_bits() == value.to_bits() && values.len() <= MOST_LABELS).then_some(())?;
    }
    Some(values)
}

/// The topmost values under a condition that a reader knows by name, or that summarise data.
fn statistics(
    program: &Program,
    id: NodeId,
    seen: &mut BTreeSet<NodeId>,
    found: &mut IndexSet<NodeId>,
) {
    use Cellwise as C;
    if !program[id].has_data || !seen.insert(id) {
        return;
    }
    let is_named = |id: NodeId| program[id].kind != Kind::Boolean && program[id].name.is_some();
    let bare = program.unselected(id);
    let is_shown = match &program[bare].op {
        Op::Measure(_) => true,
        _ if program[id].kind == Kind::Boolean => false,
        _ if is_named(id) || is_named(bare) => true,
        Op::Apply(
            C::Negate
            | C::Add
            | C::Subtract
            | C::Multiply
            | C::Divide
            | C::Abs
            | C::Min
            | C::Max
            | C::If,
            _,
        ) => false,
        Op::Reduce(reduction) => {
            let member = reduction.samples[0].value;
            let is_reduced = |id: &NodeId| matches!(program[*id].op, Op::Reduce(_));
            match reduction.reducer {
                Reducer::Min | Reducer::Max => !is_named(member),
                Reducer::Count => !program.under([member]).iter().any(is_reduced),
                _ => true,
            }
        }
        _ => true,
    };
    if is_shown {
        found.insert(id);
    } else {
        let children = program[id].op.children().into_iter();
        children.for_each(|child| statistics(program, child, seen, found));
    }
}
