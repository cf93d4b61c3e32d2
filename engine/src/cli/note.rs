use std::path::PathBuf;

use serde_json::json;

use super::{Context, Exit, diagnostics};
use crate::{
    error::Result,
    flow,
    record::{NoteKind, Place},
    words::one_line,
};

/// Append to a gate's record. No note changes a criterion
#[derive(clap::Args)]
pub struct Note {
    spec: PathBuf,
    #[arg(long)]
    kind: NoteKind,
    text: String,
}

impl Note {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let place = Place::of(&self.spec)?;
        if let Some(error) = flow::note(&place, self.kind, &self.text)? {
            let warning = format!(
                "warning: the note stands, but the verdict does not show it until `gatec report` can run: {error}"
            );
            diagnostics::emit(&(one_line(&warning) + "\n"));
        }
        let json = json!({ "gate": place.name, "kind": self.kind, "text": self.text });
        context
            .out
            .result(&json, || format!("noted in {}\n", place.log().display()))
    }
}
