//! JSON Lines, and JSON in the shapes that pandas and experiment trackers save.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Deserializer, value::RawValue};

use super::{Rows, header::Header};
use crate::{
    error::Result,
    limits,
    source::intake::{
        Field, excerpt,
        json::{self, Member},
    },
    spec::Table,
    words::listed,
};

pub fn read(text: &str, table: &Table, rows: &mut Rows) -> Result<()> {
    let text = json::from_python(text);
    let mut reader = Objects {
        text: &text,
        rows,
        header: None,
        seen: IndexSet::new(),
        counted: (0, 1),
    };
    let mut values = Deserializer::from_str(&text)
        .into_iter::<&RawValue>()
        .peekable();
    let mut is_first = true;
    while let Some(value) = values.next() {
        let value =
            value.map_err(|e| reader.rows.faults.fatal(format!("is not valid JSON: {e}")))?;
        let is_whole = std::mem::take(&mut is_first) && values.peek().is_none();
        match json::items(value) {
            Some(items) => reader.list(items)?,
            None if is_whole => reader.document(value, table.rows.as_deref())?,
            None => reader.list([value])?,
        }
    }
    let wanted = &reader.rows.layout.columns;
    let all = Header::new(reader.seen.iter().map(String::as_str), wanted);
    if reader.header.is_some() && !all.is_complete() {
        return Err(all.lacks(wanted, &reader.rows.faults));
    }
    Ok(())
}

struct Objects<'a, 'b> {
    text: &'a str,
    rows: &'a mut Rows<'b>,
    /// The last row's names, which the next row nearly always shares.
    header: Option<Header>,
    seen: IndexSet<String>,
    /// A byte of the text, and its line.
    counted: (usize, u32),
}

impl<'a> Objects<'a, '_> {
    fn list(&mut self, objects: impl IntoIterator<Item = &'a RawValue>) -> Result<()> {
        objects.into_iter().try_for_each(|object| {
            let line = self.line_of(object);
            match json::members(object.get()) {
                Some(members) => self.row(line, &flattened(members, limits::COLUMN_NESTING)),
                None => self.rows.faults.add(line, "a row must be a JSON object"),
            }
        })
    }

    /// One object that is the whole file.
    fn document(&mut self, object: &'a RawValue, rows_key: Option<&str>) -> Result<()> {
        let members = json::members(object.get()).unwrap_or_default();
        let flat = flattened(members.clone(), limits::COLUMN_NESTING);
        let list = |name: &str| json::items(flat.iter().find(|member| member.0 == name)?.1);
        if let Some(key) = rows_key {
            let absent = format!("has no list of rows named {}", excerpt(key));
            let items = list(key).ok_or_else(|| self.rows.faults.fatal(absent))?;
            return self.list(items);
        }
        if let (Some(names), Some(data)) = (list("columns"), list("data")) {
            return self.split(&names, data);
        }
        let wanted = &self.rows.layout.columns;
        let header = Header::new(members.iter().map(|member| &*member.0), wanted);
        let used: IndexSet<usize> = (0..wanted.len()).filter_map(|c| header.field(c)).collect();
        if header.is_complete()
            && used
                .iter()
                .all(|&at| json::field(members[at].1) == Field::Nested)
        {
            header.distinct(wanted, 1, &self.rows.faults)?;
            return self.by_column(used.iter().map(|&at| &members[at]));
        }
        let holds_objects = |value: &RawValue| {
            let rest = value.get().strip_prefix('[');
            rest.is_some_and(|rest| rest.trim_start().starts_with('{'))
        };
        let lists: Vec<&Member> = flat.iter().filter(|m| holds_objects(m.1)).collect();
        let is_row = Header::new(flat.iter().map(|member| &*member.0), wanted).is_complete();
        match lists[..] {
            [(_, rows)] if !is_row => self.list(json::items(rows).unwrap_or_default()),
            [_, _, ..] if !is_row => {
                let names = listed(lists.iter().map(|member| excerpt(&member.0)));
                let error = self
                    .rows
                    .faults
                    .fatal(format!("has several lists of rows: {names}"));
                Err(error.help("name one with the table's `rows`, or save only that list"))
            }
            _ => self.list([object]),
        }
    }

    /// `{"columns": [NAME, ...], "data": [[VALUE, ...], ...]}`.
    fn split(&mut self, names: &[&'a RawValue], data: Vec<&'a RawValue>) -> Result<()> {
        let names: Vec<Field> = names.iter().map(|name| json::field(name)).collect();
        data.into_iter().try_for_each(|row| {
            let line = self.line_of(row);
            let Some(values) = json::items(row).filter(|values| values.len() == names.len()) else {
                return self
                    .rows
                    .faults
                    .add(line, "a row must list a value for each of `columns`");
            };
            let names = names.iter().map(|name| Cow::from(name.text()));
            self.row(line, &names.zip(values).collect::<Vec<_>>())
        })
    }

    /// `{NAME: [VALUE, ...]}` or `{NAME: {ROW: VALUE}}`.
    fn by_column<'m>(&mut self, columns: impl Iterator<Item = &'m Member<'a>>) -> Result<()>
    where
        'a: 'm,
    {
        let mut rows: IndexMap<Cow<str>, Vec<Member>> = IndexMap::new();
        for (count, (name, column)) in columns.enumerate() {
            let values = json::members(column.get()).unwrap_or_else(|| {
                let items = json::items(column)
                    .unwrap_or_default()
                    .into_iter()
                    .enumerate();
                items
                    .map(|(at, item)| (at.to_string().into(), item))
                    .collect()
            });
            for (row, value) in values {
                rows.entry(row).or_default().push((name.clone(), value));
            }
            if rows.values().any(|row| row.len() != count + 1) {
                let what = format!(
                    "has other rows in {} than in the columns before it",
                    excerpt(name)
                );
                return Err(self.rows.faults.fatal(what));
            }
        }
        rows.values().try_for_each(|row| {
            let line = self.line_of(row[0].1);
            self.row(line, row)
        })
    }

    fn row(&mut self, line: u32, members: &[Member]) -> Result<()> {
        let wanted = &self.rows.layout.columns;
        let names = members.iter().map(|member| member.0.trim());
        let header = match &mut self.header {
            Some(header) if header.names.iter().eq(names.clone()) => header,
            stale => {
                let header = Header::new(names, wanted);
                header.distinct(wanted, line, &self.rows.faults)?;
                self.seen.extend(header.names.iter().cloned());
                stale.insert(header)
            }
        };
        let labelled = self
            .rows
            .layout
            .axes
            .iter()
            .filter_map(|(_, column)| *column);
        if self.rows.is_empty()
            && self.rows.layout.only.is_empty()
            && labelled.clone().any(|c| header.field(c).is_none())
        {
            return Err(header.lacks(wanted, &self.rows.faults));
        }
        self.rows.add(line, |column| {
            header
                .field(column)
                .map_or(Field::Empty, |at| json::field(members[at].1))
        })
    }

    /// Values must be asked for in the text's order.
    fn line_of(&mut self, value: &RawValue) -> u32 {
        let offset = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        let passed = &self.text.as_bytes()[self.counted.0..offset];
        let ends = passed.iter().filter(|&&byte| byte == b'\n').count();
        self.counted = (offset, self.counted.1 + ends as u32);
        self.counted.1
    }
}

/// The members of nested objects, under names such as `config.seed`.
fn flattened(members: Vec<Member>, levels: usize) -> Vec<Member> {
    if levels == 0 || !members.iter().any(|member| member.1.get().starts_with('{')) {
        return members;
    }
    let nested = members.into_iter().flat_map(|(name, value)| {
        let inner = flattened(json::members(value.get()).unwrap_or_default(), levels - 1);
        let dotted = inner
            .into_iter()
            .map(|(key, value)| (format!("{name}.{key}").into(), value));
        dotted.chain([(name.clone(), value)]).collect::<Vec<_>>()
    });
    nested.collect()
}
