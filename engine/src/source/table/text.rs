//! A table's file as text, and its format.

use std::{borrow::Cow, io::Read, path::Path};

use crate::{
    error::{Error, IoContext, Result},
    limits,
    spec::{Problem, SpecPath, Spot, Table},
};

const BINARY: [&str; 9] = [
    "xlsx", "xls", "ods", "parquet", "feather", "pkl", "npz", "gz", "zip",
];
const SAVE_AS: &str = "save the table as CSV, TSV, JSON Lines or JSON, in UTF-8";

pub fn is_json(file: &Path) -> bool {
    has_extension(file, &["json", "jsonl", "ndjson"])
}

fn has_extension(file: &Path, among: &[&str]) -> bool {
    let extension = file.extension().unwrap_or_default();
    among.iter().any(|one| extension.eq_ignore_ascii_case(one))
}

pub fn check(table: &Table, path: &SpecPath) -> Option<Problem> {
    let file = Path::new(&table.path);
    if has_extension(file, &BINARY) {
        return Some(Problem::new(path.at("path"), "a table must be a text file").help(SAVE_AS));
    }
    let (key, is_set) = match is_json(file) {
        true => ("delimiter", table.delimiter.is_some()),
        false => ("rows", table.rows.is_some()),
    };
    let message = format!("`{key}` does not apply to the format of `{}`", table.path);
    is_set.then(|| Problem::new(Spot::Key(path.at(key)), message))
}

fn refusal(path: &Path, why: &str) -> Error {
    Error::failed(format!("`{}` {why}", path.display()))
}

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    let mut file = crate::plain::open(path).could_not("read", path)?;
    if file.limit() > limits::TABLE_BYTES {
        return Err(refusal(path, "is past the limit of 2 GiB for a table"));
    }
    let mut bytes = Vec::with_capacity(file.limit() as usize);
    file.read_to_end(&mut bytes).could_not("read", path)?;
    Ok(bytes)
}

/// UTF-8, unless a BOM says UTF-16. Other bytes become U+FFFD, which is an error only in a column
/// that is read.
pub fn decode<'a>(bytes: &'a [u8], path: &Path) -> Result<Cow<'a, str>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    match text.trim_start() {
        "" => Err(refusal(path, "is empty")),
        _ if text.contains('\0') => {
            Err(refusal(path, "holds NUL bytes, so it is not text").help(SAVE_AS))
        }
        _ if text.contains('\n') => Ok(text),
        // Lines are counted by their LFs.
        _ => Ok(text.replace('\r', "\n").into()),
    }
}
