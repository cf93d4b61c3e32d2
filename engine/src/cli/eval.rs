use std::path::PathBuf;

use serde_json::json;

use super::{Context, Exit};
use crate::{
    error::Result,
    flow,
    record::Place,
    report::{Numbers, Sheet},
};

/// Work out any expression over a verdict's observations, marked as not registered
#[derive(clap::Args)]
pub struct Eval {
    spec: PathBuf,
    #[arg(allow_hyphen_values = true)]
    expression: String,
}

impl Eval {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let rows = flow::eval(&Place::of(&self.spec)?, &self.expression)?;
        let json = json!({ "registered": false, "expression": self.expression, "rows": rows });
        context.out.result(&json, || {
            let sheet = Sheet::of_table(&rows, &Numbers::on_paper(), usize::MAX);
            format!(
                "{}\nNot registered: this was asked after the verdict, and decides nothing.\n",
                sheet.bare()
            )
        })
    }
}
