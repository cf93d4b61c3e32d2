//! A spec's digest, as `docs/records.md` defines it. Nothing here may change within format 1.

use std::{borrow::Cow, fmt::Write};

use serde_json::Value;

use crate::{
    data::value::EXACT_BELOW,
    digest::Digest,
    spec::{Document, SpecPath},
};

/// The tables whose order has meaning.
const ORDERED: [&[&str]; 7] = [
    &["arms"],
    &["sandbox", "repertoires"],
    &["sandbox", "targets"],
    &["sandbox", "descriptors"],
    &["contract", "assert"],
    &["ladder", "*", "any"],
    &["ladder", "*", "all"],
];
const ARGUMENT: &[&str] = &["commands", "*", "run", "*"];

pub fn digest(document: &Document) -> Digest {
    let comments = document
        .comments()
        .into_iter()
        .map(|(_, text)| Value::from(text));
    let root = SpecPath::default();
    let text = format!(
        "gatec-1{}{}",
        canonical(&document.value, &root),
        canonical(&comments.collect(), &root)
    );
    Digest::of_bytes(text.as_bytes())
}

pub(super) fn is_ordered(path: &SpecPath) -> bool {
    ORDERED.iter().any(|pattern| path.matches(pattern))
}

pub(super) fn canonical(value: &Value, path: &SpecPath) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = write_value(value, path, &mut text);
    text
}

fn write_value(value: &Value, path: &SpecPath, into: &mut String) -> std::fmt::Result {
    match value {
        Value::Null => Ok(()),
        Value::Bool(flag) => write!(into, "b{};", u8::from(*flag)),
        Value::Number(number) => match number.as_f64().filter(|_| number.is_f64()) {
            None => write!(into, "i{number};"),
            Some(x) if x.fract() == 0.0 && x.abs() < EXACT_BELOW => write!(into, "i{};", x as i64),
            Some(x) => write!(into, "f{:016x};", x.to_bits()),
        },
        Value::String(text) if path.matches(ARGUMENT) => write_text(text, into),
        Value::String(text) => write_text(&unindented(text), into),
        Value::Array(items) => {
            into.push('[');
            for (index, item) in items.iter().enumerate() {
                write_value(item, &path.at(index), into)?;
            }
            into.write_char(']')
        }
        Value::Object(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            if !is_ordered(path) {
                entries.sort_by_key(|(key, _)| *key);
            }
            into.push('{');
            for (key, value) in entries {
                write_text(key, into)?;
                write_value(value, &path.at(key), into)?;
            }
            into.write_char('}')
        }
    }
}

fn write_text(text: &str, into: &mut String) -> std::fmt::Result {
    write!(into, "s{}:{text}", text.len())
}

/// Re-indenting a file reaches inside its strings of several lines.
fn unindented(text: &str) -> Cow<'_, str> {
    if !text.contains('\n') {
        return text.into();
    }
    let lines = text.split('\n').map(|line| line.trim_matches([' ', '\t']));
    lines.collect::<Vec<_>>().join("\n").into()
}
