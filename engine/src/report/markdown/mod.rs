//! `verdicts/NAME.md`.

mod cells;
mod firmness;
mod page;
mod provenance;
mod tables;

use page::Page;

use super::{Dossier, Text, plot::Plots, recurrence};
use crate::{analysis, gate::Join};

pub fn markdown(dossier: &Dossier, plots: &Plots) -> String {
    let mut page = Page::default();
    let name = &dossier.verdict.gate;
    opening(dossier, plots, &mut page);
    question(dossier, &mut page);
    page.heading("The ladder, in its registered order");
    page.sheet(&dossier.ladder());
    tables::exceptions(dossier, &mut page);
    firmness::firmness(dossier, &mut page);
    firmness::odds(dossier, &mut page);
    if let Some(plot) = &plots.pairs {
        page.heading("Treatment against baseline");
        page.image(name, plot);
    }
    cells::every_cell(dossier, &mut page);
    tables::reports(dossier, &mut page);
    if let Some(plot) = &plots.worlds {
        page.heading("The worlds");
        page.image(name, plot);
    }
    provenance::replications(dossier, &mut page);
    limits(dossier, &mut page);
    provenance::parent(dossier, &mut page);
    rule(dossier, &mut page);
    provenance::record(dossier, &mut page);
    page.finish()
}

fn opening(dossier: &Dossier, plots: &Plots, page: &mut Page) {
    page.title(format!(
        "{}: {}",
        dossier.verdict.gate, dossier.gate.spec.title
    ));
    page.paragraph(dossier.headline());
    if let Some(plot) = &plots.cells {
        page.image(&dossier.verdict.gate, plot);
    }
    page.paragraphs(
        dossier
            .consequence()
            .map(|text| Text::strong("Consequence, as registered.") + " " + text),
    );
    page.paragraphs(dossier.log.notes().map(|(time, (kind, text))| {
        Text::strong(format!("Note ({}), {}.", kind.noun(), time.strftime("%F"))) + " " + text
    }));
    page.paragraphs(recurrence(dossier.log, &dossier.verdict.verdict));
    page.paragraphs(provenance::existing_tables(dossier));
}

fn question(dossier: &Dossier, page: &mut Page) {
    let spec = &dossier.gate.spec;
    let licences = spec.licensed_by.iter().map(|licence| {
        let checked = if licence.external {
            "external, and not checked"
        } else {
            "checked at the freeze"
        };
        format!("the {} of {} ({checked})", licence.verdict, licence.gate)
    });
    let licences = (!spec.licensed_by.is_empty()).then(|| licences.collect::<Vec<_>>().join("; "));
    let facts = [
        ("Hypothesis:", Some(&spec.hypothesis)),
        ("Consumer:", spec.consumer.as_ref()),
        ("Road:", spec.road.as_ref()),
        ("Licensed by", licences.as_ref()),
    ];
    page.heading("The question");
    page.list(
        facts
            .into_iter()
            .filter_map(|(name, text)| Some(Text::strong(name) + " " + text?.as_str())),
    );
}

fn limits(dossier: &Dossier, page: &mut Page) {
    let spec = &dossier.gate.spec;
    let plain = |items: &[String]| items.iter().map(Text::plain).collect::<Vec<_>>();
    let acknowledged = analysis::acknowledgements(dossier.gate).into_iter();
    let sections = [
        ("Disclosures", plain(&spec.disclosures)),
        (
            "Scaffolding: moves that would void a pass",
            plain(&spec.scaffolding),
        ),
        (
            "Flaws acknowledged at the freeze",
            acknowledged
                .map(|(what, why)| Text::code(what) + ": " + why)
                .collect(),
        ),
    ];
    for (heading, items) in sections.into_iter().filter(|(_, items)| !items.is_empty()) {
        page.heading(heading);
        page.numbered(items);
    }
}

/// What the names in the numbers stand for.
fn rule(dossier: &Dossier, page: &mut Page) {
    let (spec, rule) = (&dossier.gate.spec, &dossier.gate.rule);
    let definition = |name: &str, source: &str| format!("{name} = {source}");
    let mut lines: Vec<String> = spec
        .bars
        .iter()
        .map(|(name, bar)| format!("bars.{name} = {bar}"))
        .collect();
    lines.extend(
        spec.stats
            .iter()
            .chain(&spec.diagnostics)
            .map(|(name, source)| definition(name, source)),
    );
    lines.extend(
        rule.escalate
            .iter()
            .map(|when| definition("escalate when", &when.source)),
    );
    for (step, at) in dossier
        .steps()
        .into_iter()
        .zip(0usize..)
        .filter(|(step, _)| !step.clauses.is_empty())
    {
        let is_any = at
            .checked_sub(1)
            .is_some_and(|rung| rule.rungs[rung].join == Join::Any);
        lines.extend([
            String::new(),
            format!(
                "{}, if {} of",
                step.name,
                if is_any { "any" } else { "all" }
            ),
        ]);
        lines.extend(
            step.clauses
                .iter()
                .map(|(clause, _)| format!("  {}", definition(&clause.name, &clause.source))),
        );
    }
    page.heading("The rule, as sealed");
    page.code(lines);
}
