use std::path::PathBuf;

use serde_json::json;

use super::{Context, Exit};
use crate::{error::Result, flow, record::Place};

/// Draw a verdict's Markdown and plots again from its record, and log that
#[derive(clap::Args)]
pub struct Report {
    spec: PathBuf,
}

impl Report {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let place = Place::of(&self.spec)?;
        let drawn = flow::redraw(&place)?;
        let paths: Vec<_> = drawn
            .iter()
            .map(|file| place.path(file).display().to_string())
            .collect();
        let text = || paths.iter().map(|path| format!("drew {path}\n")).collect();
        context.out.result(&json!({ "drawn": paths }), text)
    }
}
