//! How firm the verdict is, and how often its rule errs.

use indexmap::IndexSet;

use super::Page;
use crate::{
    ladder::Instead,
    rehearsal::Odds,
    report::{Dossier, Sheet, Text},
    words::counted,
};

pub fn firmness(dossier: &Dossier, page: &mut Page) {
    page.heading("How firm it is");
    let Some(firmness) = &dossier.firmness else {
        return page.paragraph("No bar or seed can mend a reproduction that failed.");
    };
    page.paragraph("Worked out after the verdict, which stands whatever this says.");
    let margins = dossier.margins();
    if margins.rows.is_empty() {
        page.paragraph("No comparison of numbers decided, so there is no margin.");
    } else {
        page.sheet(&margins);
    }
    if firmness.bars.is_empty() {
        page.paragraph("No scored clause reads a named bar, so there is none to move.");
    } else {
        page.paragraph("The smallest move of each bar that changes the verdict, with the other bars and the data as they are:");
        page.sheet(&dossier.shifts(&firmness.bars));
        let unread = dossier.gate.spec.bars.keys();
        let unread = unread.filter(|&name| firmness.bars.iter().all(|bar| bar.name != *name));
        let escalating = firmness.bars.iter().filter(|bar| bar.escalates);
        let asides: [(Vec<_>, _); 2] = [
            (unread.collect(), "Read by no scored clause: "),
            (
                escalating.map(|bar| &bar.name).collect(),
                "The escalation is kept as it ran, though it too reads ",
            ),
        ];
        for (names, opening) in asides.into_iter().filter(|(names, _)| !names.is_empty()) {
            page.paragraph(
                Text::plain(opening) + Text::joined(names.into_iter().map(Text::code), ", ") + ".",
            );
        }
    }
    page.paragraphs(dossier.without_a_seed());
    let by_bars = (firmness.bars.iter()).flat_map(|bar| [bar.down.change, bar.up.change]);
    let by_seeds = firmness.seeds.iter().flat_map(|seeds| &seeds.changes);
    let mut all = (by_bars.flatten().map(|it| it.1)).chain(by_seeds.map(|it| it.1));
    if all.any(|instead| instead == Instead::Unknown) {
        page.paragraph("Unknown means that the ladder would go on to a clause that was not scored, so this record cannot say where it would end.");
    }
}

pub fn odds(dossier: &Dossier, page: &mut Page) {
    if dossier.gate.scenarios.is_empty() {
        return;
    }
    page.heading("How often this rule errs");
    let all = match &dossier.odds {
        Ok(all) => all,
        Err(error) => {
            let message = format!("Its scenarios could not be rehearsed: {error}.");
            return page.paragraph(Text::message(&message));
        }
    };
    page.paragraph("The sealed ladder on made-up data from its sealed scenarios. These are chances for the rule if a scenario is true, not the chance that this verdict is wrong.");
    let row = |odds: &Odds| {
        let about = odds.about.iter().map(Text::plain);
        let error = if odds.hypothesis_holds {
            "a missed effect (anything but GO)"
        } else {
            "a false GO"
        };
        let chance = match odds.error() {
            Some(chance) => {
                Text::strong(chance.percent())
                    + format!(
                        " ({}), in {}",
                        chance.interval(),
                        counted(chance.runs, "run")
                    )
            }
            None => Text::plain("too costly here: see ") + Text::code("gatec rehearse"),
        };
        let scenario = Text::joined([Text::code(&odds.scenario)].into_iter().chain(about), ": ");
        vec![scenario, error.into(), chance]
    };
    page.sheet(&Sheet {
        rows: all.iter().map(row).collect(),
        ..Sheet::new(["scenario", "error", "chance (95% interval)"])
    });
    let assumptions: IndexSet<_> = all.iter().flat_map(|odds| &odds.assumptions).collect();
    if !assumptions.is_empty() {
        page.paragraph("Assumed beyond the scenarios:");
        page.list(assumptions.into_iter().map(|it| Text::message(it)));
    }
}
