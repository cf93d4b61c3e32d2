//! The tables that `verdict.json` holds.

use indexmap::IndexMap;

use super::{Page, cells::MOST_ROWS};
use crate::{
    ladder::{Ending, Row, Table},
    report::{Dossier, Numbers, Sheet, Text},
    spec::Class,
    words::counted,
};

const MOST_LISTED: usize = 40;

fn cell_list(cells: &Table) -> String {
    let numbers = Numbers::default();
    let describe = |row: &Row| {
        let labels = row
            .iter()
            .map(|(axis, label)| format!("{axis} {}", numbers.show_json(label)));
        labels.collect::<Vec<_>>().join(", ")
    };
    let more = (cells.len() > MOST_LISTED)
        .then(|| format!("and {} more in verdict.json", cells.len() - MOST_LISTED));
    let named: Vec<_> = cells
        .iter()
        .take(MOST_LISTED)
        .map(describe)
        .chain(more)
        .collect();
    match named.concat().is_empty() {
        true => counted(cells.len(), "cell"),
        false => format!("{}: {}", counted(cells.len(), "cell"), named.join("; ")),
    }
}

/// The cells that were escalated, dropped, left undefined or licensed.
pub fn exceptions(dossier: &Dossier, page: &mut Page) {
    let (verdict, gate) = (&dossier.verdict, dossier.gate);
    let line = |name: &str, text: String| Text::strong(name) + format!(" {text}.");
    if let (Some(escalate), Some(_)) = (&gate.spec.escalate, &dossier.decision.escalated) {
        page.paragraph(line(
            "Escalated",
            format!(
                "to {} goals in {}",
                escalate.goals,
                cell_list(&verdict.escalated)
            ),
        ));
    }
    let mut alike: IndexMap<String, Vec<&String>> = IndexMap::new();
    verdict
        .dropped
        .iter()
        .for_each(|(measure, cells)| alike.entry(cell_list(cells)).or_default().push(measure));
    page.paragraphs(alike.into_iter().map(|(cells, measures)| {
        let measures = Text::joined(measures.into_iter().map(Text::code), ", ");
        Text::strong("Dropped")
            + " from "
            + measures
            + format!(" under the sealed policy, {cells}.")
    }));
    page.paragraphs(dossier.undefined_inputs());
    if dossier
        .decision
        .ending
        .rung(gate)
        .is_some_and(|rung| rung.cells.is_some())
    {
        let cells = verdict.cells.as_ref().map_or(
            "no cell, since their data could not be measured".to_owned(),
            cell_list,
        );
        page.paragraph(line("Licensed", format!("in {cells}")));
    }
    if verdict.class == Class::NotTestable {
        let below = if verdict.decided == Ending::Contract {
            "No rung"
        } else {
            "No rung below the deciding one"
        };
        let kept = if dossier.concluded.outcomes {
            "only the outcomes that the clauses above read"
        } else {
            "no outcome"
        };
        page.paragraph(format!("This verdict says nothing of the hypothesis. {below} was scored, and the record holds {kept}."));
    }
}

pub fn reports(dossier: &Dossier, page: &mut Page) {
    let (numbers, in_hand) = (
        Numbers::new(dossier.gate),
        dossier.evaluator.observations().in_hand(),
    );
    if !dossier.gate.reports.is_empty() || !dossier.concluded.unmeasured.is_empty() {
        page.heading("Reports");
    }
    page.paragraphs(dossier.concluded.unmeasured.iter().map(|reason| {
        Text::strong("Not measured,")
            + Text::message(&format!(" which does not touch the verdict: {reason}"))
    }));
    for (report, table) in dossier
        .gate
        .reports
        .iter()
        .zip(dossier.verdict.tables.values())
    {
        page.subheading(report.name.as_str());
        if !table.is_empty() {
            page.sheet(&Sheet::of_table(table, &numbers, MOST_ROWS));
        }
        let lacking = report
            .columns
            .iter()
            .filter(|column| !column.needs.is_subset(in_hand));
        let lacking = Text::joined(lacking.map(|column| Text::code(&column.name)), ", ");
        if !lacking.is_empty() {
            page.paragraph(Text::plain("Not measured: ") + lacking + ".");
        }
    }
    if !dossier.verdict.screen.is_empty() {
        page.heading("The screen");
        page.paragraph("Blind statistics with one LCG base varied at a time, its registered value first. They change nothing.");
        page.sheet(&Sheet::of_table(
            &dossier.verdict.screen,
            &numbers,
            usize::MAX,
        ));
    }
}
