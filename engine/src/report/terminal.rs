//! The short form of a verdict.

use indexmap::IndexMap;

use super::{Dossier, Text};
use crate::{
    record::Log,
    words::{counted, listed, one_line},
};

pub fn summary(dossier: &Dossier) -> String {
    let title = format!("{}: {}", dossier.verdict.gate, dossier.gate.spec.title);
    let notes = dossier
        .log
        .notes()
        .map(|(_, (kind, text))| format!("Note ({}): {text}", kind.noun()));
    let unmeasured = dossier
        .concluded
        .unmeasured
        .iter()
        .map(|reason| format!("Not measured for the reports: {reason}"));
    let firmness = [dossier.nearest_shift(), dossier.without_a_seed()];
    let firmness = Text::joined(firmness.into_iter().flatten(), " ");
    let firmness = (!firmness.is_empty()).then(|| format!("Firmness: {}", firmness.bare()));
    let closing: Vec<String> = (dossier
        .consequence()
        .map(|consequence| format!("Consequence: {consequence}"))
        .into_iter())
    .chain(firmness)
    .chain(recurrence(dossier.log, &dossier.verdict.verdict).map(|text| text.bare()))
    .chain(dossier.undefined_inputs().iter().map(Text::bare))
    .chain(notes)
    .chain(unmeasured)
    .map(|line| one_line(&line) + "\n")
    .collect();
    let parts = [
        one_line(&title) + "\n",
        dossier.headline().bare() + "\n",
        dossier.ladder().bare(),
        closing.concat(),
    ];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

/// How often the verdict came again on fresh seeds, if the gate has been replicated.
pub fn recurrence(log: &Log, verdict: &str) -> Option<Text> {
    let mut tally = IndexMap::from([(verdict, 0)]);
    log.blocks()
        .for_each(|block| *tally.entry(&block.concluded.verdict).or_default() += 1);
    let total: usize = tally.values().sum();
    let others = listed(
        tally
            .iter()
            .skip(1)
            .map(|(verdict, count)| format!("{verdict} in {count}")),
    );
    let others = if others.is_empty() {
        others
    } else {
        format!(", with {others}")
    };
    (total > 0).then(|| {
        format!(
            "On fresh seeds, {verdict} recurs in {} of {}{others}.",
            tally[0],
            counted(total, "block")
        )
        .into()
    })
}
