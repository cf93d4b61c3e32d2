use std::path::PathBuf;

use serde_json::json;

use super::{Context, Exit, diagnostics};
use crate::{
    error::Result,
    flow,
    record::{Place, RecordFile},
    words::counted,
};

/// Check a spec and seal it, once and for all
#[derive(clap::Args)]
pub struct Freeze {
    spec: PathBuf,
}

impl Freeze {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let place = Place::of(&self.spec)?;
        let (seal, checked) = flow::freeze(&place)?;
        diagnostics::show_problems(&checked.problems);
        let json = json!({ "gate": seal.name, "seal": seal.digest, "files": seal.files, "tables": seal.tables, "problems": checked.problems.to_json() });
        context.out.result(&json, || {
            let mut text = format!("froze {} as {}\n", seal.name, seal.digest);
            if !seal.files.is_empty() {
                text += &format!("pinned {}\n", counted(seal.files.len(), "file"));
            }
            for table in seal.tables.keys() {
                text += &format!("`{table}` already exists, and the verdict will say so\n");
            }
            let (spec, seal, log) = (place.spec(), place.path(&RecordFile::Seal), place.log());
            text + &format!(
                "commit {}, {} and {} before you run it\n",
                spec.display(),
                seal.display(),
                log.display()
            )
        })
    }
}
