use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Numbers;
use crate::{
    data::{Kind, value},
    words::printable,
};

/// One value as a file or a program wrote it.
#[derive(Clone, Debug, PartialEq)]
pub enum Field<'a> {
    Empty,
    /// With no space around it.
    Text(Cow<'a, str>),
    /// A JSON number, whose point is a decimal point in any locale.
    Number(&'a str),
    /// Python's `NaN` or `Infinity` in JSON.
    Undefined,
    /// A JSON list or object.
    Nested,
}

/// The value of a measure in one cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reading {
    Empty,
    Undefined,
    /// Finite. A boolean is 0 or 1.
    Number(f64),
    Text(String),
}

const ABSENT: [&str; 7] = ["", "na", "n/a", "#n/a", "<na>", "null", "none"];
const SPREADSHEET_ERRORS: [&str; 4] = ["#div/0!", "#num!", "#value!", "#ref!"];
const NOT_UTF8: &str = "is not UTF-8 text; save it as UTF-8";

impl Field<'_> {
    #[inline]
    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Number(text) => text,
            Self::Empty | Self::Undefined | Self::Nested => "",
        }
    }

    /// An error ends a sentence that starts with the axis's name.
    #[inline]
    pub fn label(&self) -> Result<&str, String> {
        let label = self.text();
        let fault = match self {
            Self::Nested => return Err("is a list or an object, not a label".to_owned()),
            _ if label.is_empty() => return Err("is empty".to_owned()),
            _ if label.bytes().all(|byte| matches!(byte, b' '..=b'~')) => return Ok(label),
            _ if label.contains(char::is_control) => "holds a control character",
            _ if label.contains(char::REPLACEMENT_CHARACTER) => NOT_UTF8,
            _ => return Ok(label),
        };
        Err(format!("has {}, which {fault}", excerpt(label)))
    }

    /// An error ends a sentence that starts with the measure's name.
    #[inline]
    pub fn read(&self, kind: Kind, numbers: &mut Numbers, line: u32) -> Result<Reading, String> {
        let text = match self {
            Self::Empty => return Ok(Reading::Empty),
            Self::Undefined => return Ok(Reading::Undefined),
            Self::Nested => return Err(format!("is a list or an object, not {}", kind.noun())),
            Self::Text(text) => text.as_ref(),
            Self::Number(text) => text,
        };
        let reading = match (kind, self) {
            (Kind::Text, _) if text.contains(char::REPLACEMENT_CHARACTER) => Err(NOT_UTF8),
            (Kind::Text, _) => Ok(Reading::Text(text.replace("\r\n", "\n"))),
            (_, Self::Number(_)) => numeric(text, kind, text.parse().ok()),
            _ => numeric(text, kind, numbers.read(text, line)),
        };
        reading.map_err(|fault| format!("has {}, which {fault}", excerpt(text)))
    }
}

#[inline]
fn numeric(text: &str, kind: Kind, number: Option<f64>) -> Result<Reading, &'static str> {
    let among = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let inexact = |number: f64| number.abs() >= value::EXACT_BELOW && !text.contains(['e', 'E']);
    match number {
        Some(number) if !number.is_finite() => Ok(Reading::Undefined),
        // Adding 0 makes -0 the 0 that is stored.
        Some(number) if number == 0.0 || number == 1.0 => Ok(Reading::Number(number + 0.0)),
        Some(number) if kind == Kind::Number && inexact(number) => Err(
            "is at or past 2^53 and would not stay exact; make the measure `text`, or use a larger unit",
        ),
        Some(number) if kind == Kind::Number => Ok(Reading::Number(number)),
        _ if among(&["true", "yes"]) => Ok(Reading::Number(1.0)),
        _ if among(&["false", "no"]) => Ok(Reading::Number(0.0)),
        _ if among(&ABSENT) => Ok(Reading::Empty),
        _ if among(&SPREADSHEET_ERRORS) => Ok(Reading::Undefined),
        _ if kind == Kind::Boolean => Err("is not true or false"),
        _ if text.ends_with('%') => Err("could be a share or points; write it with no `%`"),
        _ if text.contains([',', '.']) && !text.contains(char::is_alphabetic) => {
            Err("is not a number; check its marks against the table's `decimal`")
        }
        _ => Err("is not a number"),
    }
}

/// A user's text in backticks, short and safe enough for one line of a message.
pub fn excerpt(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(60)];
    let more = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{more}`", printable(shown).replace('\n', "\\n"))
}
