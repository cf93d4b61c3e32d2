//! A table's file as text, and its format.

use std::{io::Read, path::Path};

use encoding_rs_io::DecodeReaderBytesBuilder;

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

/// Bytes that are not UTF-8 become U+FFFD, which is an error only in a column that is read.
pub fn read(path: &Path) -> Result<String> {
    let refusal = |why: &str| Error::failed(format!("`{}` {why}", path.display()));
    let too_large = || refusal("is past the limit of 2 GiB for a table");
    let file = crate::plain::open(path).could_not("read", path)?;
    let size = file.limit();
    if size > limits::TABLE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file)
        .take(limits::TABLE_BYTES + 1)
        .read_to_end(&mut bytes)
        .could_not("read", path)?;
    if bytes.len() as u64 > limits::TABLE_BYTES {
        return Err(too_large());
    }
    if bytes.contains(&0) {
        return Err(refusal("holds NUL bytes, so it is not text").help(SAVE_AS));
    }
    let text = String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    match text.trim_start() {
        "" => Err(refusal("is empty")),
        _ if text.contains('\n') => Ok(text),
        // Lines are counted by their LFs.
        _ => Ok(text.replace('\r', "\n")),
    }
}
