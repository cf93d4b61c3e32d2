//! The comparisons inside a clause, with every cell's number beside its bar.

use std::sync::Arc;

use super::State;
use crate::{
    data::{Array, AxisId, AxisSet, Cell, Kind, value},
    error::Result,
    expr::{Cellwise, Comparison, Evaluator, Keep, NodeId, Op, Reducer, Reduction},
    stats::paper,
};

/// Past this many comparisons in one clause, the rest are left to its expression.
const MOST_COMPARISONS: usize = 24;

/// `subject comparison bar`, in each cell that the clause looks at.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub subject: NodeId,
    pub comparison: Comparison,
    /// `None` where the subject is itself true or false.
    pub bar: Option<NodeId>,
    pub kind: Kind,
    pub axes: AxisSet,
    pub readings: Vec<Reading>,
    /// Whether its holding works against the clause, as under a `not`.
    pub is_negated: bool,
    /// Whether it only spells out a count, minimum or maximum that stands before it.
    pub is_detail: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub cell: Cell,
    pub value: f64,
    pub bar: f64,
    pub holds: Option<bool>,
}

/// How far some cells are from their bars.
#[derive(Clone, Copy, Debug)]
pub struct Margin {
    pub cells: usize,
    pub nearest: Reading,
    pub furthest: Reading,
}

impl Reading {
    /// Above the bar is positive.
    pub fn gap(&self) -> f64 {
        match paper::equal(self.value, self.bar) {
            true => 0.0,
            false => paper::add(self.value, -self.bar),
        }
    }
}

impl Evidence {
    /// What the comparison is in the cells that work to give its clause `state`.
    pub fn side(&self, state: State) -> bool {
        (state == State::Holds) != self.is_negated
    }

    /// Of the cells where the comparison is `holds`. Only numbers have one.
    pub fn margin(&self, holds: bool) -> Option<Margin> {
        let is_on_side = |reading: &&Reading| reading.holds == Some(holds);
        let side = self.readings.iter().filter(is_on_side);
        let order = |a: &&Reading, b: &&Reading| a.gap().abs().total_cmp(&b.gap().abs());
        (self.kind == Kind::Number).then_some(Margin {
            cells: side.clone().count(),
            nearest: *side.clone().min_by(order)?,
            furthest: *side.max_by(order)?,
        })
    }
}

/// The cells that the operations above a node let through.
#[derive(Clone, Default)]
struct View {
    selections: Vec<(AxisId, Arc<[u32]>)>,
    filters: Vec<Arc<Array>>,
    is_negated: bool,
    is_detail: bool,
}

/// For a clause whose data is in hand. It looks inside logic, but never inside a named number.
pub fn evidence(evaluator: &mut Evaluator, clause: NodeId) -> Result<Vec<Evidence>> {
    let mut finder = Finder {
        has_data: evaluator.program()[clause].has_data,
        evaluator,
        found: Vec::new(),
        steps_left: MOST_COMPARISONS * 20,
    };
    finder.condition(clause, View::default())?;
    Ok(finder.found)
}

struct Finder<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    /// If the clause has, its parts that have none are not worth showing.
    has_data: bool,
    found: Vec<Evidence>,
    /// Shared nodes can double the paths at each level.
    steps_left: usize,
}

impl Finder<'_, '_> {
    fn condition(&mut self, id: NodeId, mut view: View) -> Result<()> {
        let program = self.evaluator.program();
        if self.has_data && !program[id].has_data {
            return Ok(());
        }
        if self.found.len() >= MOST_COMPARISONS || self.steps_left == 0 {
            return Ok(());
        }
        self.steps_left -= 1;
        match &program[id].op {
            Op::Apply(Cellwise::And | Cellwise::Or | Cellwise::If, parts) => {
                (parts.iter()).try_for_each(|&part| self.condition(part, view.clone()))
            }
            Op::Apply(Cellwise::Not, parts) => {
                view.is_negated ^= true;
                self.condition(parts[0], view)
            }
            Op::Select {
                of, axis, labels, ..
            } if !matches!(program[*of].op, Op::Measure(_)) => {
                view.selections.push((*axis, labels.clone()));
                self.condition(*of, view)
            }
            Op::Reduce(reduction) => {
                let inside = self.inside(reduction, view)?;
                self.condition(reduction.samples[0].value, inside)
            }
            Op::Apply(Cellwise::Compare(comparison), sides) => match program[sides[0]].has_data {
                false if program[sides[1]].has_data => {
                    self.comparison(sides[1], comparison.mirrored(), sides[0], view)
                }
                _ => self.comparison(sides[0], *comparison, sides[1], view),
            },
            _ => self.record(id, Comparison::Equal, None, &view),
        }
    }

    fn comparison(
        &mut self,
        subject: NodeId,
        comparison: Comparison,
        bar: NodeId,
        view: View,
    ) -> Result<()> {
        self.record(subject, comparison, Some(bar), &view)?;
        let program = self.evaluator.program();
        for (side, comparison, other) in [
            (subject, comparison, bar),
            (bar, comparison.mirrored(), subject),
        ] {
            let (Op::Reduce(reduction), None) = (&program[side].op, &program[side].name) else {
                continue;
            };
            let (inner, mut inside) = (
                reduction.samples[0].value,
                self.inside(reduction, view.clone())?,
            );
            inside.is_detail = true;
            match reduction.reducer {
                Reducer::Count => {
                    inside.is_negated ^=
                        matches!(comparison, Comparison::Less | Comparison::AtMost);
                    self.condition(inner, inside)?;
                }
                Reducer::Min | Reducer::Max if program[other].domain.axes().is_empty() => {
                    self.record(inner, comparison, Some(other), &inside)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn inside(&mut self, reduction: &Reduction, mut view: View) -> Result<View> {
        view.selections
            .retain(|(axis, _)| !reduction.over.contains(*axis));
        view.filters
            .retain(|filter| filter.axes.shared(reduction.over).is_empty());
        if let Some(filter) = reduction.samples[0].filter {
            view.filters.push(self.evaluator.value(filter)?);
        }
        Ok(view)
    }

    fn record(
        &mut self,
        subject: NodeId,
        comparison: Comparison,
        bar: Option<NodeId>,
        view: &View,
    ) -> Result<()> {
        let sheet = self.evaluator.sheet(&[subject, bar.unwrap_or(subject)])?;
        let (program, axes) = (
            self.evaluator.program(),
            &self.evaluator.observations().grid().axes,
        );
        let selections = view
            .selections
            .iter()
            .filter(|(axis, _)| sheet.axes().contains(*axis));
        let filters = view
            .filters
            .iter()
            .filter(|filter| sheet.axes().covers(filter.axes));
        let filters: Vec<_> = filters
            .map(|filter| (filter, axes.mask(filter.axes)))
            .collect();
        let is_seen = |cell: Cell| {
            let selected = |(axis, labels): &(AxisId, Arc<[u32]>)| {
                labels.contains(&cell.label(axes[*axis].field))
            };
            selections.clone().all(selected)
                && filters
                    .iter()
                    .all(|(filter, mask)| filter.get(cell.project(*mask)) != Some(0.0))
        };
        let rows = sheet
            .cells()
            .iter()
            .enumerate()
            .filter(|(_, cell)| is_seen(**cell));
        let readings = rows.map(|(row, &cell)| {
            let value = sheet.get(row, 0).unwrap_or(value::UNDEFINED);
            let bar = bar.map_or(1.0, |_| sheet.get(row, 1).unwrap_or(value::UNDEFINED));
            let holds = value::truth(Cellwise::Compare(comparison).apply(&[value, bar]));
            Reading {
                cell,
                value,
                bar,
                holds,
            }
        });
        let written = |mut node: NodeId| {
            while let Op::Select {
                of,
                keep: Keep::Shared,
                ..
            } = program[node].op
            {
                node = of;
            }
            node
        };
        self.found.push(Evidence {
            subject: written(subject),
            comparison,
            bar: bar.map(written),
            kind: program[subject].kind,
            axes: sheet.axes(),
            readings: readings.collect(),
            is_negated: view.is_negated,
            is_detail: view.is_detail,
        });
        Ok(())
    }
}
