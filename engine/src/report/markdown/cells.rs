//! Every cell's number beside its bar.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Page;
use crate::{
    data::{AxisSet, Cell},
    ladder::{Evidence, Reading, State},
    report::{Dossier, Numbers, Sheet, Text, headline::Step, sentence::Role},
};

/// A longer table shows the cells that miss their bars first.
pub const MOST_ROWS: usize = 120;
const MOST_COLUMNS: usize = 6;
/// More rows than this become one, if they all say the same.
const MOST_ALIKE: usize = 30;

pub fn every_cell(dossier: &Dossier, page: &mut Page) {
    // An assert that holds has nothing to show but its bar again.
    let steps = dossier
        .steps()
        .into_iter()
        .enumerate()
        .map(|(at, mut step)| {
            step.clauses.retain(|(_, state)| {
                *state != State::NotScored && (at > 0 || *state != State::Holds)
            });
            (sheets(dossier, &step), step.name)
        });
    let steps: Vec<_> = steps.filter(|(sheets, _)| !sheets.is_empty()).collect();
    if !steps.is_empty() {
        page.heading("Every cell beside its bar");
        page.paragraph("Bold marks a cell that misses a bar, meets a trigger or has no value.");
    }
    for (sheets, name) in steps {
        page.subheading(name);
        sheets.iter().for_each(|sheet| page.sheet(sheet));
    }
}

fn sheets(dossier: &Dossier, step: &Step) -> Vec<Sheet> {
    let mut by_axes: IndexMap<AxisSet, Vec<&Evidence>> = IndexMap::new();
    let all = step
        .clauses
        .iter()
        .flat_map(|(clause, _)| dossier.evidence_of(clause));
    for evidence in
        all.filter(|evidence| !evidence.axes.is_empty() && !evidence.readings.is_empty())
    {
        let key = |e: &Evidence| {
            (
                e.subject,
                e.comparison,
                e.bar,
                e.readings.len(),
                e.readings[0].cell,
            )
        };
        let columns = by_axes.entry(evidence.axes).or_default();
        if columns.iter().all(|known| key(known) != key(evidence)) {
            columns.push(evidence);
        }
    }
    let groups = by_axes
        .iter()
        .flat_map(|(&axes, all)| all.chunks(MOST_COLUMNS).map(move |columns| (axes, columns)));
    groups
        .map(|(axes, columns)| sheet(dossier, axes, columns, step.role))
        .collect()
}

fn sheet(dossier: &Dossier, axes: AxisSet, columns: &[&Evidence], role: Role) -> Sheet {
    let grid = dossier.grid();
    let is_marked = |evidence: &Evidence, reading: &Reading| role.marks(evidence, reading);
    let mut shown = BTreeMap::<Cell, Vec<Text>>::new();
    for wants_marked in [true, false] {
        for evidence in columns {
            let readings = evidence
                .readings
                .iter()
                .filter(|reading| is_marked(evidence, reading) == wants_marked);
            for reading in readings.take(MOST_ROWS) {
                if shown.len() < MOST_ROWS {
                    shown.insert(
                        reading.cell,
                        axes.iter()
                            .map(|axis| grid.axes.label(axis, reading.cell).into())
                            .collect(),
                    );
                }
            }
        }
    }
    let mut sheet = Sheet::new(grid.axes.names(axes));
    for evidence in columns {
        let beside =
            |reading: &Reading| Numbers::beside(grid, evidence.kind, reading.value, reading.bar);
        let found = |cell: &Cell| {
            evidence
                .readings
                .binary_search_by_key(cell, |reading| reading.cell)
                .ok()
        };
        let readings: Vec<_> = shown
            .keys()
            .map(|cell| found(cell).map(|at| &evidence.readings[at]))
            .collect();
        let mut bars = readings.iter().flatten().map(|reading| beside(reading).1);
        let one_bar = bars
            .next()
            .filter(|first| bars.all(|other| other == *first));
        let symbol = evidence.comparison.symbol();
        let bar = evidence
            .bar
            .map(|bar| one_bar.clone().unwrap_or_else(|| dossier.print(bar)));
        let bar = bar
            .map(|bar| format!(" {symbol} {bar}"))
            .unwrap_or_default();
        sheet
            .header
            .push(Text::code(dossier.print(evidence.subject) + &bar));
        for (row, reading) in shown.values_mut().zip(readings) {
            row.push(reading.map_or_else(Text::default, |reading| {
                let (value, bar) = beside(reading);
                let text = if one_bar.is_some() {
                    value
                } else {
                    format!("{value} against {bar}")
                };
                if is_marked(evidence, reading) {
                    Text::strong(text)
                } else {
                    Text::plain(text)
                }
            }));
        }
    }
    let longest = columns.iter().map(|evidence| evidence.readings.len()).max();
    sheet.left_out = longest.unwrap_or(0).saturating_sub(shown.len());
    sheet.rows = shown.into_values().collect();
    if are_alike(columns) {
        sheet.rows.truncate(1);
        sheet.rows[0][..axes.iter().count()].fill("each".into());
        sheet.left_out = 0;
    }
    sheet
}

fn are_alike(columns: &[&Evidence]) -> bool {
    let cells = |evidence: &Evidence| Vec::from_iter(evidence.readings.iter().map(|it| it.cell));
    columns.iter().all(|evidence| {
        let (readings, first) = (&evidence.readings, evidence.readings[0]);
        readings.len() > MOST_ALIKE
            && (readings.iter()).all(|it| (it.value, it.bar) == (first.value, first.bar))
            && cells(evidence) == cells(columns[0])
    })
}
