use std::ops::Range;

use crate::spec::{Problem, SpecPath, Spot};

/// Text with `{NAME}` placeholders, in which `{{` and `}}` stand for braces.
#[derive(Debug)]
pub struct Pattern<'a> {
    text: &'a str,
    pieces: Vec<Piece>,
}

#[derive(Debug)]
enum Piece {
    Literal(Range<usize>),
    Name(Range<usize>),
}

impl<'a> Pattern<'a> {
    /// Reads the string at `path` in a spec.
    pub fn parse(text: &'a str, path: &SpecPath) -> Result<Self, Problem> {
        let (mut pieces, mut at) = (Vec::new(), 0);
        while let Some(brace) = text[at..].find(['{', '}']).map(|found| at + found) {
            let rest = &text[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                pieces.push(Piece::Literal(at..brace + 1));
                at = brace + 2;
            } else if let Some(length) = rest.strip_prefix('{').and_then(|name| name.find('}')) {
                pieces.push(Piece::Literal(at..brace));
                pieces.push(Piece::Name(brace + 1..brace + 1 + length));
                at = brace + length + 2;
            } else {
                let spot = Spot::Within(path.clone(), brace..brace + 1);
                return Err(Problem::new(spot, format!("unmatched `{}`", &rest[..1]))
                    .help("write `{{` or `}}` for a brace"));
            }
        }
        pieces.push(Piece::Literal(at..text.len()));
        Ok(Self { text, pieces })
    }

    /// Each placeholder's name and bytes.
    pub fn names(&self) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Name(span) => Some((&self.text[span.clone()], span.clone())),
            Piece::Literal(_) => None,
        })
    }

    /// What is filled in is never searched for placeholders again.
    pub fn fill(&self, value: impl Fn(&str) -> String) -> String {
        let pieces = self.pieces.iter().map(|piece| match piece {
            Piece::Literal(span) => self.text[span.clone()].to_owned(),
            Piece::Name(span) => value(&self.text[span.clone()]),
        });
        pieces.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(text: &str) -> Option<String> {
        let pattern = Pattern::parse(text, &SpecPath::default()).ok()?;
        Some(pattern.fill(|name| format!("<{{{name}}}>")))
    }

    #[test]
    fn braces_are_placeholders_unless_doubled() {
        assert_eq!(filled("é{a}-{b.c}").unwrap(), "é<{a}>-<{b.c}>");
        assert_eq!(filled("{{\"s\": {seed}}}").unwrap(), "{\"s\": <{seed}>}");
        assert_eq!(filled("{open"), None);
        assert_eq!(filled("shut}"), None);
    }
}
