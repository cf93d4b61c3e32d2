//! Names the cells that have no value.

use super::{Dossier, Numbers, Text};
use crate::{
    data::{AxisSet, Cell, Needs, value},
    ladder::{Evidence, State},
    words::counted,
};

const MOST_NAMED_CELLS: usize = 12;

impl Dossier<'_> {
    pub(super) fn undefined(&self, evidence: &Evidence) -> Text {
        let open: Vec<_> = evidence
            .readings
            .iter()
            .filter(|reading| reading.holds.is_none())
            .collect();
        let (culprit, gap) = match (
            evidence.bar,
            open.iter().find(|reading| reading.value.is_nan()),
        ) {
            (Some(bar), None) => (Text::code(self.print(bar)), value::UNDEFINED),
            (_, reading) => (
                self.subject(evidence),
                reading.map_or(value::UNDEFINED, |reading| reading.value),
            ),
        };
        let cells: Vec<Cell> = open.iter().map(|reading| reading.cell).collect();
        let cells = self.some_cells(evidence.axes, &cells, evidence.readings.len());
        culprit + format!(" is {}{cells}", Numbers::default().show(gap))
    }

    /// Where undefined values gave the verdict: the cells of the data that had none.
    pub fn undefined_inputs(&self) -> Vec<Text> {
        let (step, state) = self.deciding();
        let open = step
            .clauses
            .iter()
            .filter(|(_, its)| state == State::Undefined && *its == state);
        let needs: Needs = open
            .flat_map(|(clause, _)| &clause.needs)
            .copied()
            .collect();
        let read = self
            .evaluator
            .observations()
            .only(|need| needs.contains(&need));
        let lines = read.iter().filter_map(|(id, array)| {
            let gaps = array
                .iter()
                .filter(|(_, value)| value.is_nan() && !value::is_dropped(*value));
            let gaps: Vec<Cell> = gaps.map(|(cell, _)| cell).collect();
            let name = Text::strong("Undefined:") + " " + Text::code(&self.grid()[id].name);
            let cells = self.some_cells(array.axes, &gaps, array.cells.len());
            (!gaps.is_empty()).then(|| name + format!(" has no value{cells}."))
        });
        lines.collect()
    }

    /// ` at 2 of 9 cells (seed 0; seed 4)`, or nothing for a single value.
    fn some_cells(&self, axes: AxisSet, cells: &[Cell], total: usize) -> String {
        if axes.is_empty() {
            return String::new();
        }
        let named = cells
            .iter()
            .take(MOST_NAMED_CELLS)
            .map(|&cell| self.grid().axes.describe(axes, cell));
        let more = (cells.len() > MOST_NAMED_CELLS).then(|| "...".to_owned());
        let named = named.chain(more).collect::<Vec<_>>().join("; ");
        format!(
            " at {} of {} ({named})",
            cells.len(),
            counted(total, "cell")
        )
    }
}
