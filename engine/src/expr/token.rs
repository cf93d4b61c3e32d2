use std::ops::Range;

use super::Fault;
use crate::{limits, words::counted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number,
    Text,
    /// An operator, a bracket or a keyword.
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Range<usize>,
}

const KEYWORDS: [&str; 10] = [
    "and", "or", "not", "if", "then", "else", "where", "over", "true", "false",
];
const SYMBOLS: [&str; 17] = [
    "<=", ">=", "==", "!=", "<", ">", "=", "+", "-", "*", "/", "^", "(", ")", "[", "]", ",",
];
/// Operators of other languages, and what we call them.
const FOREIGN: [(&str, &str); 9] = [
    ("&", "and"),
    ("|", "or"),
    ("!", "not"),
    ("**", "^"),
    ("≥", ">="),
    ("≤", "<="),
    ("≠", "!="),
    ("−", "-"),
    ("×", "*"),
];

fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether an expression can spell this as a bare name.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric())
        && text.chars().all(continues_name)
        && !KEYWORDS.contains(&text)
}

pub fn tokenize(source: &str) -> Result<Vec<Token<'_>>, Fault> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = source.len() - rest.len();
        let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let symbol = SYMBOLS
            .iter()
            .find(|symbol| rest.starts_with(**symbol) && !rest.starts_with("**"));
        let (kind, length) = match (first, symbol) {
            ('0'..='9' | '.', _) => (TokenKind::Number, number_length(rest)),
            ('"' | '\'', _) => match rest[1..].find(first) {
                Some(inner) => (TokenKind::Text, inner + 2),
                None => {
                    return Err(Fault::new(
                        start..source.len(),
                        "this text has no closing quote",
                    ));
                }
            },
            (_, Some(symbol)) => (TokenKind::Symbol, symbol.len()),
            _ if continues_name(first) => {
                let length = run(|c| continues_name(c) || c == '.');
                (
                    if KEYWORDS.contains(&&rest[..length]) {
                        TokenKind::Symbol
                    } else {
                        TokenKind::Name
                    },
                    length,
                )
            }
            _ => {
                let fault = Fault::new(
                    start..start + first.len_utf8(),
                    format!("unexpected `{first}`"),
                );
                let ours = FOREIGN.iter().find(|(theirs, _)| rest.starts_with(theirs));
                return Err(Fault {
                    help: ours.map(|(_, ours)| format!("write `{ours}`")),
                    ..fault
                });
            }
        };
        if length > limits::NAME_BYTES {
            let limit = counted(limits::NAME_BYTES, "byte");
            return Err(Fault::new(
                start..start + length,
                format!("this is past the limit of {limit} in a word"),
            ));
        }
        tokens.push(Token {
            kind,
            text: &rest[..length],
            span: start..start + length,
        });
        rest = rest[length..].trim_start();
    }
    let end = source.trim_end().len();
    tokens.push(Token {
        kind: TokenKind::End,
        text: "",
        span: end..end,
    });
    Ok(tokens)
}

/// Takes trailing letters too, so that `3x` is one bad number and not two good tokens.
fn number_length(text: &str) -> usize {
    let is_sign_of_exponent =
        |at: usize, c| matches!(c, '+' | '-') && text[..at].ends_with(['e', 'E']);
    let ends = text
        .char_indices()
        .find(|&(at, c)| !(continues_name(c) || c == '.' || is_sign_of_exponent(at, c)));
    ends.map_or(text.len(), |(at, _)| at)
}
