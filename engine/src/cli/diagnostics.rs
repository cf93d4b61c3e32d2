//! Errors and findings on stderr, each beside the lines that it points at.

use std::{
    io::{self, IsTerminal, Write},
    ops::Range,
};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError,
    MietteSpanContents, Report, SourceCode, SourceSpan, SpanContents,
};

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
    for (span, problem) in problems.located.iter().take(Problems::MOST_SHOWN) {
        let report = report(problems, span, problem);
        // Writing to a string cannot fail.
        let _ = handler.render_report(&mut text, report.as_ref());
    }
    if let Some(more @ 1..) = problems.located.len().checked_sub(Problems::MOST_SHOWN) {
        text += &format!("and {}\n", counted(more, "more problem"));
    }
    text
}

fn report(problems: &Problems, span: &Range<usize>, problem: &Problem) -> Report {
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
    let (file, (line, column)) = (one_line(&problems.file), problems.position(start));
    if line_end - line_start > LONGEST_SNIPPET || line_end == line_start {
        diagnostic.message += &format!(" ({file}:{line}:{column})");
        return diagnostic.into();
    }
    let end = text.floor_char_boundary(span.end.clamp(start, line_end));
    let label = LabeledSpan::underline(start - line_start..end - line_start);
    Report::new(diagnostic.with_label(label)).with_source_code(Snippet {
        text: blanked(&text[line_start..line_end]),
        file,
        line,
        column,
    })
}

/// One whole line. Asked for no lines around a span, miette would cut its own line down to it.
struct Snippet {
    text: String,
    file: String,
    line: usize,
    column: usize,
}

impl SourceCode for Snippet {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        Ok(Box::new(MietteSpanContents::new_named(
            self.file.clone(),
            self.text.as_bytes(),
            (0..self.text.len()).into(),
            self.line - 1,
            self.column - 1,
            1,
        )))
    }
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
