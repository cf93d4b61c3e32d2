//! One line of text that stays text, in Markdown and on a terminal.

use std::{fmt::Display, ops::Add};

use crate::words::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    Plain,
    Code,
    Strong,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text(Vec<(Style, String)>);

impl Text {
    fn styled(style: Style, text: impl Display) -> Self {
        let text = text.to_string();
        let mut line = String::with_capacity(text.len());
        for c in text
            .chars()
            .map(|c| if c.is_whitespace() { ' ' } else { c })
        {
            if c != ' ' || !line.ends_with(' ') {
                line.push(c);
            }
        }
        let line = if style == Style::Plain {
            &line
        } else {
            line.trim()
        };
        Self(vec![(style, printable(line))])
    }

    pub fn plain(text: impl Display) -> Self {
        Self::styled(Style::Plain, text)
    }

    pub fn code(text: impl Display) -> Self {
        Self::styled(Style::Code, text)
    }

    pub fn strong(text: impl Display) -> Self {
        Self::styled(Style::Strong, text)
    }

    /// One of our own messages, with what it puts in backticks as code.
    pub fn message(text: &str) -> Self {
        let styles = [Style::Plain, Style::Code].into_iter().cycle();
        let parts = styles.zip(text.split('`'));
        Self::joined(parts.map(|(style, part)| Self::styled(style, part)), "")
    }

    pub fn joined(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let mut parts = parts.into_iter();
        let first = parts.next().unwrap_or_default();
        parts.fold(first, |joined, part| joined + separator + part)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|(_, text)| text.trim().is_empty())
    }

    /// With no markup at all.
    pub fn bare(&self) -> String {
        self.0
            .iter()
            .map(|(_, text)| text.as_str())
            .collect::<String>()
            .trim()
            .to_owned()
    }

    pub fn markdown(&self) -> String {
        let spans = self.0.iter().filter(|(_, text)| !text.is_empty());
        let line: String = spans
            .map(|(style, text)| match style {
                // Inside a code span nothing can be escaped, so these two must stay outside one.
                Style::Code if !text.contains(['`', '|']) => format!("`{text}`"),
                Style::Strong => format!("**{}**", escaped(text)),
                _ => escaped(text),
            })
            .collect();
        line.trim().to_owned()
    }

    /// As [`Self::markdown`], where the start of the line could open a list or a rule.
    pub fn markdown_block(&self) -> String {
        let mut line = self.markdown();
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let opens = if digits == 0 { "-+=" } else { ".)" };
        if line[digits..].starts_with(|c| opens.contains(c)) {
            line.insert(digits, '\\');
        }
        line
    }
}

fn escaped(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let mut line = String::with_capacity(text.len());
    for (at, &c) in chars.iter().enumerate() {
        let is_word = |at: Option<usize>| {
            at.and_then(|at| chars.get(at))
                .is_some_and(|c| c.is_alphanumeric())
        };
        let is_inside_word = is_word(at.checked_sub(1)) && is_word(Some(at + 1));
        match c {
            '<' => line.push_str("&lt;"),
            '_' if is_inside_word => line.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '#' | '|' | '&' | '~' | '$' => {
                line.extend(['\\', c])
            }
            _ => line.push(c),
        }
    }
    line
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::plain(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::plain(text)
    }
}

impl<T: Into<Self>> Add<T> for Text {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        self.0.extend(other.into().0);
        self
    }
}
