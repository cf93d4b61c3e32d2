//! Where a verdict came from: its parent, its log and its seal.

use super::{Page, cells::MOST_ROWS};
use crate::{
    record::{Attempt, Event, Log},
    report::{Dossier, Sheet, Text},
    words::{counted, listed},
};

pub fn existing_tables(dossier: &Dossier) -> Vec<Text> {
    let line = |(path, frozen)| {
        let since = match dossier.concluded.tables.get(path) {
            None => "The run did not need it.",
            Some(read) if read == frozen => {
                "The run read those same bytes, so the rule may have been written with its numbers in sight."
            }
            Some(_) => "The run read other bytes.",
        };
        Text::strong("The table already existed at the freeze:")
            + " "
            + Text::code(path)
            + format!(". {since}")
    };
    dossier.seal.tables.iter().map(line).collect()
}

pub fn replications(dossier: &Dossier, page: &mut Page) {
    let sheet = Sheet::of_blocks(dossier.log);
    if !sheet.rows.is_empty() {
        page.heading("Replications");
        page.paragraph("The sealed gate on blocks of fresh seeds, run after the verdict. The verdict stands whatever they say.");
        page.sheet(&sheet);
    }
}

pub fn parent(dossier: &Dossier, page: &mut Page) {
    let Some(parent) = &dossier.parent else {
        return;
    };
    page.heading("The gate that this one succeeds");
    let fate = match parent.log.verdict() {
        Some((_, concluded)) => Text::plain(" gave ") + Text::strong(&concluded.verdict),
        None => format!(
            " was withdrawn with no verdict, after {}",
            counted(parent.log.attempts().count(), "attempt")
        )
        .into(),
    };
    page.paragraph(Text::code(&parent.name) + fate + ".");
    if parent.log.verdict().is_none() {
        page.sheet(&events(&parent.log));
    }
    page.paragraph("Every difference from it:");
    let mut sheet = Sheet::new(["what", "there", "here"]);
    let side = |text: &Option<String>| text.as_ref().map_or_else(|| "(none)".into(), Text::plain);
    let rows = parent.changes.iter().map(|change| {
        vec![
            Text::code(&change.what),
            side(&change.old),
            side(&change.new),
        ]
    });
    sheet.rows.extend(rows);
    page.sheet(&sheet);
}

pub fn record(dossier: &Dossier, page: &mut Page) {
    let (seal, name) = (dossier.seal, &dossier.verdict.gate);
    page.heading("The record");
    page.paragraph(
        Text::plain("Digest ")
            + Text::code(seal.digest)
            + ". "
            + Text::code(format!("gatec verify {name}"))
            + " checks all of this.",
    );
    let mut sheet = events(dossier.log);
    if dossier.log.verdict().is_none() {
        sheet.rows.push(vec![
            dossier.time.to_string().into(),
            format!("verdict: {}", dossier.concluded.verdict).into(),
        ]);
    }
    page.sheet(&sheet);
    let pinned = seal.files.iter().map(|file| ("pinned", file));
    let files: Vec<_> = pinned
        .chain(dossier.concluded.tables.iter().map(|table| ("read", table)))
        .collect();
    let mut sheet = Sheet::new(["file", "use", "digest"]);
    let rows = files.iter().take(MOST_ROWS).map(|&(how, (path, digest))| {
        vec![Text::code(path), how.into(), Text::code(digest.short())]
    });
    sheet.rows.extend(rows);
    sheet.left_out = files.len() - sheet.rows.len();
    if !files.is_empty() {
        page.sheet(&sheet);
    }
}

fn events(log: &Log) -> Sheet {
    let (mut sheet, mut attempts) = (Sheet::new(["time", "event"]), 0);
    for entry in &log.entries {
        let event = match &entry.event {
            Event::Trial { draft, seed } => {
                format!("trial of draft {} on seed {seed}", draft.short()).into()
            }
            Event::Pilot { draft, seeds } => format!(
                "blind pilot of draft {} on seeds {}",
                draft.short(),
                listed(seeds)
            )
            .into(),
            Event::Freeze { .. } => "frozen".into(),
            Event::Attempt(
                attempt @ Attempt {
                    seeds: Some(seeds), ..
                },
            ) => started(
                format!("replication on {}", counted(seeds.len(), "seed")),
                attempt,
            ),
            Event::Attempt(attempt) => {
                attempts += 1;
                started(format!("attempt {attempts}"), attempt)
            }
            Event::Failed { reason } => Text::message(&format!("it failed: {reason}")),
            Event::Verdict(concluded) => format!("verdict: {}", concluded.verdict).into(),
            Event::Note { kind, text } => format!("note ({}): {text}", kind.noun()).into(),
            Event::Glimpsed => "its outcomes may have been seen".into(),
            Event::Report | Event::Replicate(_) => continue,
        };
        sheet.rows.push(vec![entry.time.to_string().into(), event]);
    }
    sheet
}

fn started(name: String, attempt: &Attempt) -> Text {
    let details = [
        (attempt.saved_cells > 0)
            .then(|| format!("with {} saved", counted(attempt.saved_cells, "cell")).into()),
        (attempt.jobs > 1).then(|| counted(attempt.jobs, "job").into()),
        (!attempt.launcher.is_empty())
            .then(|| Text::plain("through ") + Text::code(attempt.launcher.join(" "))),
    ];
    let data = attempt
        .data
        .iter()
        .map(|data| Text::plain("reading ") + Text::code(data));
    let opening = format!("{name}, by gatec {}", attempt.version).into();
    Text::joined(
        [opening]
            .into_iter()
            .chain(details.into_iter().flatten())
            .chain(data),
        ", ",
    )
}
