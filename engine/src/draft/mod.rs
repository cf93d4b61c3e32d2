//! New gates: from a template, or as the successor of a frozen one.

mod successor;
mod template;

use std::path::PathBuf;

pub use successor::successor;
pub use template::{Template, from_template};

use crate::{
    error::{Error, Result},
    record::{Place, Record, write_new},
};

/// Writes the spec and the files that go with it, or none of them.
fn write(place: &Place, spec: String, others: Vec<(PathBuf, String)>) -> Result<Vec<PathBuf>> {
    if Record::open(place)?.log.freeze().is_some() {
        return Err(Error::failed(format!(
            "the name `{}` is taken by a frozen gate",
            place.name
        )));
    }
    let files = [vec![(place.spec(), spec)], others].concat();
    if let Some((path, _)) = files.iter().find(|(path, _)| path.exists()) {
        return Err(
            Error::failed(format!("`{}` already exists", path.display()))
                .help("choose another name"),
        );
    }
    let written = files
        .into_iter()
        .map(|(path, text)| write_new(&path, text.as_bytes()).map(|()| path));
    written.collect()
}
