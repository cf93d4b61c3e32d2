//! The limits on a spec's shape, which keep every later check quick.

use std::ops::Range;

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Problem, Spot};
use crate::{limits, words::counted};

/// The first place at which a spec passes a limit.
pub fn check(spec: &DeTable) -> Result<(), Problem> {
    Tally::default().table(spec, 1, false)
}

#[derive(Default)]
struct Tally {
    entries: usize,
    labels: usize,
}

impl Tally {
    fn table(&mut self, table: &DeTable, depth: usize, lists_labels: bool) -> Result<(), Problem> {
        table.iter().try_for_each(|(key, value)| {
            let name: &str = key.get_ref();
            within(
                name.len(),
                limits::NAME_BYTES,
                "byte",
                "in a key",
                key.span(),
            )?;
            self.entry(key.span())?;
            let lists_labels = lists_labels || (depth == 1 && matches!(name, "seeds" | "axes"));
            self.value(value, depth, lists_labels)
        })
    }

    fn value(
        &mut self,
        value: &Spanned<DeValue>,
        depth: usize,
        lists_labels: bool,
    ) -> Result<(), Problem> {
        within(
            depth,
            limits::SPEC_NESTING,
            "level",
            "of tables and lists",
            value.span(),
        )?;
        match value.get_ref() {
            DeValue::Table(table) => self.table(table, depth + 1, lists_labels),
            DeValue::Array(items) => items.iter().try_for_each(|item| {
                match lists_labels && depth <= 2 {
                    true => self.label(item)?,
                    false => self.entry(item.span())?,
                }
                self.value(item, depth + 1, lists_labels)
            }),
            _ => Ok(()),
        }
    }

    fn entry(&mut self, span: Range<usize>) -> Result<(), Problem> {
        self.entries += 1;
        within(
            self.entries,
            limits::SPEC_ENTRIES,
            "key",
            "and list items in a spec",
            span,
        )
    }

    fn label(&mut self, label: &Spanned<DeValue>) -> Result<(), Problem> {
        self.labels += 1;
        let length = label.get_ref().as_str().map_or(0, str::len);
        within(
            length,
            limits::NAME_BYTES,
            "byte",
            "in a label",
            label.span(),
        )?;
        within(
            self.labels,
            limits::LABELS,
            "seed",
            "and labels in a spec",
            label.span(),
        )
        .map_err(|problem| {
            problem.help("an \"open\" axis takes any number of labels from the data")
        })
    }
}

fn within(
    count: usize,
    limit: usize,
    unit: &str,
    of: &str,
    span: Range<usize>,
) -> Result<(), Problem> {
    if count <= limit {
        return Ok(());
    }
    let message = format!("this is past the limit of {} {of}", counted(limit, unit));
    Err(Problem::new(Spot::Bytes(span), message))
}
