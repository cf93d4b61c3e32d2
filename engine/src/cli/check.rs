use std::path::PathBuf;

use serde_json::json;

use super::{Context, Exit, diagnostics};
use crate::{
    error::Result,
    flow::{self, Checked},
    record::Place,
    spec::Severity,
    words::counted,
};

/// Find a spec's errors and design flaws, and say what a run would cost
#[derive(clap::Args)]
pub struct Check {
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<PathBuf>,
}

impl Check {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let (mut exit, mut results, mut text) = (Exit::default(), Vec::new(), String::new());
        for spec in self.specs {
            match Place::of(&spec).and_then(|place| flow::check(&place)) {
                Ok(Checked { gate, problems }) => {
                    diagnostics::show_problems(&problems);
                    let warnings = problems
                        .located
                        .iter()
                        .filter(|(_, problem)| problem.severity == Severity::Warning);
                    let (warnings, cost) = (counted(warnings.count(), "warning"), gate.cost());
                    text += &format!(
                        "{}: no errors, {warnings}; a run costs at most {cost}\n",
                        problems.file
                    );
                    results.push(json!({ "spec": problems.file, "ok": true, "cost": cost, "problems": problems.to_json() }));
                }
                Err(error) => {
                    diagnostics::show_error(&error);
                    exit = exit.max(error.cause.into());
                    let problems = error
                        .problems
                        .as_ref()
                        .map_or_else(Vec::new, |problems| problems.to_json());
                    results.push(json!({ "spec": spec.display().to_string(), "ok": false, "error": error.message, "problems": problems }));
                }
            }
        }
        context.out.result(&results, || text).map(|_| exit)
    }
}
