use std::{io::Read, ops::Range, path::Path};

use encoding_rs_io::DecodeReaderBytesBuilder;
use foldhash::HashMap;
use serde_json::{Number, Value};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};
use toml_parser::{Source, lexer::TokenKind};

use super::{Problem, Problems, SpecPath, Spot, Step, size};
use crate::{
    error::{Error, IoContext, Result},
    limits, plain,
};

/// A spec's text, parsed as TOML but not yet as a gate.
#[derive(Clone, Debug)]
pub struct Document {
    /// The file's name in messages.
    pub file: String,
    /// With LF line ends and no BOM.
    pub text: String,
    pub value: Value,
    spans: HashMap<SpecPath, Spans>,
}

#[derive(Clone, Debug)]
struct Spans {
    key: Range<usize>,
    value: Range<usize>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let file = plain::open(path).could_not("read", path)?;
        let mut text = String::new();
        let decoder = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(file);
        // Twice the limit, since the CRs of a Windows checkout do not count.
        let most = 2 * limits::SPEC_BYTES as u64 + 4;
        let (mut decoder, file) = (decoder.take(most), path.display().to_string());
        let read = decoder.read_to_string(&mut text);
        if decoder.limit() == 0 {
            return Err(too_large(&file));
        }
        read.could_not("read", path)?;
        Self::parse(&file, &text)
    }

    pub fn parse(file: &str, text: &str) -> Result<Self> {
        // Every CR before an LF goes, so that the text in a seal reads as it did at the freeze.
        let lines = text
            .split_inclusive('\n')
            .flat_map(|line| match line.strip_suffix('\n') {
                Some(ended) => [ended.trim_end_matches('\r'), "\n"],
                None => [line, ""],
            });
        let text: String = lines.collect();
        if text.len() > limits::SPEC_BYTES {
            return Err(too_large(file));
        }
        let mut document = Self {
            file: file.to_owned(),
            text: text.clone(),
            value: Value::Null,
            spans: HashMap::default(),
        };
        let (table, errors) = DeTable::parse_recoverable(&text);
        let mut problems: Vec<Problem> = errors
            .iter()
            .take(Problems::MOST_SOUGHT)
            .map(|error| {
                Problem::new(
                    Spot::Bytes(error.span().unwrap_or_default()),
                    error.message(),
                )
            })
            .collect();
        problems.extend(size::check(table.get_ref()).err());
        if problems.is_empty() {
            document.value = document.table(table.get_ref(), &SpecPath::default(), &mut problems);
        }
        if problems.is_empty() {
            Ok(document)
        } else {
            Err(Problems::new(&document, problems).into())
        }
    }

    /// Each comment's span, and its text without the `#` and the space around it.
    pub fn comments(&self) -> Vec<(Range<usize>, &str)> {
        let comments = Source::new(&self.text)
            .lex()
            .filter(|token| token.kind() == TokenKind::Comment);
        let spans = comments.map(|token| token.span().start()..token.span().end());
        spans
            .map(|span| (span.clone(), self.text[span][1..].trim_matches([' ', '\t'])))
            .collect()
    }

    /// Null if the spec does not have it.
    pub fn get(&self, path: &SpecPath) -> &Value {
        path.steps()
            .iter()
            .fold(&self.value, |value, step| match step {
                Step::Key(key) => &value[key],
                Step::Index(index) => &value[index],
            })
    }

    pub fn has(&self, path: &SpecPath) -> bool {
        self.spans.contains_key(path)
    }

    /// The bytes of a spot, or of the nearest key above it if the spec does not have it.
    pub fn locate(&self, spot: &Spot) -> Range<usize> {
        let path = match spot {
            Spot::Bytes(span) => return span.clone(),
            Spot::Key(path) | Spot::Value(path) | Spot::Within(path, _) => path,
        };
        match (self.spans.get(path), spot) {
            (None, _) => path
                .parent()
                .map_or(0..0, |parent| self.locate(&Spot::Key(parent))),
            (Some(spans), Spot::Key(_)) => spans.key.clone(),
            (Some(spans), Spot::Within(_, inner)) => {
                let written = |offset| {
                    spans.value.start + written_offset(&self.text[spans.value.clone()], offset)
                };
                written(inner.start)..written(inner.end)
            }
            (Some(spans), _) => spans.value.clone(),
        }
    }

    fn table(&mut self, table: &DeTable, path: &SpecPath, problems: &mut Vec<Problem>) -> Value {
        let entries = table.iter().map(|(key, value)| {
            let name: &str = key.get_ref();
            (
                name.to_owned(),
                self.convert(key.span(), value, path.at(name), problems),
            )
        });
        Value::Object(entries.collect())
    }

    fn convert(
        &mut self,
        key: Range<usize>,
        value: &Spanned<DeValue>,
        path: SpecPath,
        problems: &mut Vec<Problem>,
    ) -> Value {
        let converted = match value.get_ref() {
            DeValue::String(text) => Ok(Value::from(text.as_ref())),
            DeValue::Boolean(flag) => Ok(Value::from(*flag)),
            DeValue::Integer(integer) => (i128::from_str_radix(integer.as_str(), integer.radix())
                .ok())
            .and_then(Number::from_i128)
            .map(Value::Number)
            .ok_or("this integer does not fit in 64 bits"),
            DeValue::Float(float) => float
                .as_str()
                .parse()
                .ok()
                .and_then(Number::from_f64)
                .map(Value::Number)
                .ok_or("a number in a spec must be finite"),
            DeValue::Datetime(_) => Err("a date in a spec must be in quotes"),
            DeValue::Table(table) => Ok(self.table(table, &path, problems)),
            DeValue::Array(items) => {
                let items = items.iter().enumerate();
                Ok(items
                    .map(|(index, item)| self.convert(item.span(), item, path.at(index), problems))
                    .collect())
            }
        };
        self.spans.insert(
            path,
            Spans {
                key,
                value: value.span(),
            },
        );
        converted.unwrap_or_else(|message| {
            problems.push(Problem::new(Spot::Bytes(value.span()), message));
            Value::Null
        })
    }
}

fn too_large(file: &str) -> Error {
    Error::failed(format!("`{file}` is past the limit of 1 MiB for a spec"))
}

/// Where byte `offset` of a string's value stands in the string as written, quotes and escapes included.
fn written_offset(written: &str, offset: usize) -> usize {
    let opening = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|quote| written.starts_with(quote));
    let (mut at, mut decoded) = (opening.map_or(0, str::len), 0);
    while let Some(rest) = written.get(at..).filter(|rest| !rest.is_empty()) {
        let hex = |digits: usize| {
            let code = rest
                .get(2..2 + digits)
                .and_then(|code| u32::from_str_radix(code, 16).ok());
            (
                2 + digits,
                code.and_then(char::from_u32).map_or(1, char::len_utf8),
            )
        };
        let (length, yields) = match rest.as_bytes() {
            [b'\\', next, ..] if written.starts_with('"') => match next {
                b'x' => hex(2),
                b'u' => hex(4),
                b'U' => hex(8),
                b' ' | b'\t' | b'\n' => (
                    rest.len() - rest[1..].trim_start_matches([' ', '\t', '\n']).len(),
                    0,
                ),
                _ => (2, 1),
            },
            _ => (rest.ceil_char_boundary(1), rest.ceil_char_boundary(1)),
        };
        if decoded + yields > offset {
            break;
        }
        at += length;
        decoded += yields;
    }
    at.min(written.len())
}
