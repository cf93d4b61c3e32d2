//! Small pieces of English for messages and reports.

use std::fmt::{self, Display};

/// The known name nearest to a mistyped one, if any is near.
pub fn near_miss<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let typed = typed.to_lowercase();
    let allowed = (typed.chars().count() / 3).clamp(1, 4);
    known
        .into_iter()
        .filter(|name| name.as_ref().len().abs_diff(typed.len()) <= allowed && typed.len() <= 100)
        // Each comparison costs the square of the length, and a spec can ask for thousands.
        .take(10_000 / typed.len().max(1))
        .map(|name| {
            (
                strsim::osa_distance(&typed, &name.as_ref().to_lowercase()),
                name,
            )
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name.as_ref().to_owned())
}

/// Advice for an unknown name: the near miss, or else what there is to choose from.
pub fn suggest<S: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    match near_miss(typed, &known) {
        Some(near) => format!("did you mean `{near}`?"),
        None if known.is_empty() => "none is declared".to_owned(),
        None => format!(
            "choose from {}",
            listed(known.iter().map(|name| fmt::from_fn(|f| write!(
                f,
                "`{:.100}`",
                name.as_ref()
            ))))
        ),
    }
}

pub fn quoted(text: impl Display) -> String {
    format!("`{text}`")
}

/// `a, b and c`, cut short after two dozen.
pub fn listed<S: Display>(items: impl IntoIterator<Item = S>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items
        .by_ref()
        .take(24)
        .map(|item| item.to_string())
        .collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// `1 cell`, `1,200 cells`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!(
        "{} {noun}{}",
        indicatif::HumanCount(count),
        if count == 1 { "" } else { "s" }
    )
}

/// Text that cannot steer a terminal or hide what follows it.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        (c.is_control() && c != '\n')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars()
        .map(|c| {
            if c == '\t' {
                ' '
            } else if steers(c) {
                '\u{fffd}'
            } else {
                c
            }
        })
        .collect()
}

/// Printable text with every run of white space as one space.
pub fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}
