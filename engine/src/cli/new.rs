use std::path::PathBuf;

use serde_json::json;

use super::{Context, Exit};
use crate::{
    draft::{self, Template},
    error::Result,
    record::{Place, Root},
};

/// Write specs/NAME.toml, valid as it stands and explained in comments
#[derive(clap::Args)]
pub struct New {
    name: String,
    /// The kind of experiment
    #[arg(long, default_value = "sandbox")]
    template: Template,
    /// Draft a successor of this frozen gate, on fresh seeds
    #[arg(long, value_name = "SPEC", conflicts_with = "template")]
    from: Option<PathBuf>,
}

impl New {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let name = self.name.strip_suffix(".toml").unwrap_or(&self.name);
        let name = name.strip_prefix("specs/").unwrap_or(name);
        let written = match &self.from {
            Some(parent) => draft::successor(name, &Place::of(parent)?)?,
            None => draft::from_template(name, self.template, Root::around())?,
        };
        let paths: Vec<_> = written
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        context.out.result(&json!({ "gate": name, "written": paths }), || {
            let lines: String = paths.iter().map(|path| format!("wrote {path}\n")).collect();
            format!("{lines}edit it, then: gatec check {name}, gatec freeze {name}, gatec run {name}\n")
        })
    }
}
