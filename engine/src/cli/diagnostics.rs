//! Errors and findings on stderr, each beside the lines that it points at.

use std::{
    io::{self, IsTerminal, Write},
    ops::Range,
};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};

use crate::{
    error::Error,
    spec::{Problem, Problems, Severity},
    words::{counted, one_line, printable},
};

/// A place in a longer line is given by its number alone.
const LONGEST_SNIPPET: usize = 2000;

pub fn show_error(error: &Error) {
    error
        .problems
        .iter()
        .for_each(|problems| show_problems(problems));
    let lines = [format!("error: {}", error.message)]
        .into_iter()
        .chain(error.details.iter().map(|detail| format!("  {detail}")))
        .chain(error.help.iter().map(|help| format!("  help: {help}")));
    emit(&printable(
        &lines.map(|line| line + "\n").collect::<String>(),
    ));
}

pub fn show_problems(problems: &Problems) {
    emit(&rendered(problems));
}

pub fn rendered(problems: &Problems) -> String {
    let mut text = String::new();
    let is_plain = !io::stderr().is_terminal()
        || std::env::var_os("NO_COLOR").is_some_and(|set| !set.is_empty());
    let theme = if is_plain {
        GraphicalTheme::unicode_nocolor()
    } else {
        GraphicalTheme::unicode()
    };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_context_lines(0)
        .with_wrap_lines(false);
    let source = std::sync::Arc::new(NamedSource::new(
        one_line(&problems.file),
        blanked(&problems.text),
    ));
    for (span, problem) in problems.located.iter().take(Problems::MOST_SHOWN) {
        let report = miette::Report::new(diagnostic(problems, span, problem))
            .with_source_code(source.clone());
        // Writing to a string cannot fail.
        let _ = handler.render_report(&mut text, report.as_ref());
    }
    if let Some(more @ 1..) = problems.located.len().checked_sub(Problems::MOST_SHOWN) {
        text += &format!("and {}\n", counted(more, "more problem"));
    }
    text
}

fn diagnostic(problems: &Problems, span: &Range<usize>, problem: &Problem) -> MietteDiagnostic {
    let (severity, word) = match problem.severity {
        Severity::Error => (miette::Severity::Error, "error"),
        Severity::Warning => (miette::Severity::Warning, "warning"),
        Severity::Information => (miette::Severity::Advice, "note"),
    };
    let text = &problems.text;
    let start = text.floor_char_boundary(span.start);
    let line_end = text[start..]
        .find('\n')
        .map_or(text.len(), |length| start + length);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let mut diagnostic = MietteDiagnostic::new(printable(&format!("{word}: {}", problem.message)))
        .with_severity(severity);
    diagnostic.help = problem.help.as_deref().map(printable);
    if line_end - line_start > LONGEST_SNIPPET || text.is_empty() {
        let (line, column) = problems.position(start);
        diagnostic.message += &format!(" ({}:{line}:{column})", one_line(&problems.file));
        return diagnostic;
    }
    let end = text.floor_char_boundary(span.end.clamp(start, line_end));
    diagnostic.with_label(LabeledSpan::underline(start..end))
}

/// Printable, with every byte where it was.
fn blanked(text: &str) -> String {
    let blank = |(old, new): (char, char)| {
        if old == new || old == '\t' {
            old.to_string()
        } else {
            "?".repeat(old.len_utf8())
        }
    };
    match printable(text) {
        same if same == text => same,
        changed => text.chars().zip(changed.chars()).map(blank).collect(),
    }
}

/// There is nowhere left to report a failure of stderr.
pub fn emit(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
