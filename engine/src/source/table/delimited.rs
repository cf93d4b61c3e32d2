//! CSV and TSV.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::{Rows, header::Header};
use crate::{
    error::Result,
    limits,
    source::intake::Field,
    spec::{Delimiter, Table},
    words::counted,
};

const DELIMITERS: [(Delimiter, u8); 4] = [
    (Delimiter::Comma, b','),
    (Delimiter::Semicolon, b';'),
    (Delimiter::Tab, b'\t'),
    (Delimiter::Bar, b'|'),
];

pub fn read(text: &str, table: &Table, rows: &mut Rows) -> Result<()> {
    let wanted = &rows.layout.columns;
    let (header, delimiter, above) = find_header(text, table, rows)?;
    let mut records = Records::new(text, delimiter);
    for _ in 0..=above {
        records.advance();
    }
    header.distinct(wanted, records.line, &rows.faults)?;
    rows.semicolons = delimiter == b';';

    let fields: Vec<usize> = (0..wanted.len()).filter_map(|c| header.field(c)).collect();
    let named = header.names.iter().rposition(|name| !name.is_empty());
    let widths = named.map_or(0, |last| last + 1)..=header.names.len();
    while records.advance() {
        let (record, line) = (&records.record, records.line);
        // Files joined end to end repeat their header.
        let is_header = |&at: &usize| record.get(at).map(unpadded) == Some(&header.names[at]);
        if record.iter().all(|field| unpadded(field).is_empty()) || fields.iter().all(is_header) {
            continue;
        }
        if records.has_stray_quote() {
            rows.faults.add(
                line,
                "a quote is not closed, so its field runs on into the next rows",
            )?;
        } else if !widths.contains(&record.len()) {
            let (found, wanted) = (counted(record.len(), "field"), header.names.len());
            rows.faults.advise(|| {
                "give each row every field, and quote a field that holds the delimiter".to_owned()
            });
            rows.faults
                .add(line, format!("{found}, but the header has {wanted}"))?;
        } else {
            rows.add(line, |column| {
                match record.get(fields[column]).map_or("", unpadded) {
                    "" => Field::Empty,
                    text => Field::Text(text.into()),
                }
            })?;
        }
    }
    Ok(())
}

/// The first row that has every wanted column, its delimiter, and how many rows are above it.
fn find_header(text: &str, table: &Table, rows: &Rows) -> Result<(Header, u8, usize)> {
    let wanted = &rows.layout.columns;
    let mut readers: Vec<Records> = (DELIMITERS.iter())
        .filter(|(delimiter, _)| table.delimiter.is_none_or(|sealed| sealed == *delimiter))
        .map(|&(_, byte)| Records::new(text, byte))
        .collect();
    let rank = |header: &Header| (header.found(), header.names.len());
    let mut best: Option<(Header, u8, usize)> = None;
    for above in 0..=limits::TITLE_ROWS {
        for records in &mut readers {
            if records.advance() {
                let header = Header::new(records.record.iter().map(unpadded), wanted);
                if best
                    .as_ref()
                    .is_none_or(|(best, ..)| rank(&header) > rank(best))
                {
                    best = Some((header, records.delimiter, above));
                }
            }
        }
        if let Some(found) = best.take_if(|(header, ..)| header.is_complete()) {
            return Ok(found);
        }
    }
    let nearest = best.map_or_else(
        || Header::new([].into_iter(), wanted),
        |(header, ..)| header,
    );
    let mut error = nearest.lacks(wanted, &rows.faults);
    if nearest.found() == 0 && readers.iter_mut().any(Records::advance) {
        let limit = counted(limits::TITLE_ROWS, "row");
        error
            .details
            .push(format!("the limit is {limit} above a header"));
    }
    Err(error)
}

/// A field less its padding. The parser keeps the quotes of a field that starts with a space.
#[inline]
fn unpadded(field: &str) -> &str {
    let plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
    if plain(field.as_bytes().first()) && plain(field.as_bytes().last()) {
        return field;
    }
    trimmed(field)
}

fn trimmed(field: &str) -> &str {
    let trimmed = field.trim();
    let quoted = trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    (quoted.filter(|_| field.starts_with(' '))).map_or(trimmed, str::trim)
}

/// The rows of a text, each with the line that it starts on.
struct Records<'a> {
    text: &'a [u8],
    delimiter: u8,
    reader: Reader<&'a [u8]>,
    record: StringRecord,
    start: usize,
    line: u32,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, delimiter: u8) -> Self {
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        Self {
            text: text.as_bytes(),
            delimiter,
            reader,
            record: StringRecord::new(),
            start: 0,
            line: 0,
        }
    }

    #[inline]
    fn advance(&mut self) -> bool {
        // The parser's position is before blank lines, and before the LF of a CRLF.
        let position = self.reader.position();
        (self.start, self.line) = (position.byte() as usize, position.line() as u32);
        while let Some(&end @ (b'\r' | b'\n')) = self.text.get(self.start) {
            self.start += 1;
            self.line += u32::from(end == b'\n');
        }
        // Valid UTF-8 in memory, with rows of any length, gives the parser nothing to fail on.
        matches!(self.reader.read_record(&mut self.record), Ok(true))
    }

    /// Whether the row has several lines only because a quote in it never closes a field.
    #[inline]
    fn has_stray_quote(&self) -> bool {
        let end = self.reader.position();
        let written = &self.text[self.start..end.byte() as usize];
        if end.line() as u32 - self.line <= u32::from(written.ends_with(b"\n")) {
            return false;
        }
        let pieces = written.split(|&byte| byte == b'"');
        let ends_field = |next: &u8| [self.delimiter, b' ', b'\r', b'\n'].contains(next);
        let mut after_quotes = pieces.clone().step_by(2).skip(1);
        pieces.count() % 2 == 0 || !after_quotes.all(|rest| rest.first().is_none_or(ends_field))
    }
}
