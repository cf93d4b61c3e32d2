use std::path::PathBuf;

use serde_json::json;

use super::{Context, Exit, measuring::Measuring};
use crate::{
    error::Result,
    flow::{self, Ran},
    record::{Place, RecordFile},
    report,
    spec::Class,
};

/// Measure a frozen gate and write its verdict, or confirm the one that it has
#[derive(clap::Args)]
pub struct Run {
    spec: PathBuf,
    /// On a draft: run one cell of each command on an unregistered seed, and read each table's shape
    #[arg(long, conflicts_with = "require")]
    trial: bool,
    /// Exit 10 on STOP, 11 on PARTIAL and 12 on NOT-TESTABLE
    #[arg(long, value_name = "CLASS", ignore_case = true)]
    require: Option<Required>,
    #[command(flatten)]
    measuring: Measuring,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Required {
    Go,
}

impl Run {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let (place, options) = (Place::of(&self.spec)?, self.measuring.options(context)?);
        if self.trial {
            let lines = flow::trial(&place, &options)?;
            let text = || {
                format!(
                    "{}\nthe trial is logged, and gives no verdict\n",
                    lines.join("\n")
                )
            };
            return context.out.result(&json!({ "trial": lines }), text);
        }
        flow::run(&place, &options, |dossier, ran| {
            let page = place.path(&RecordFile::Markdown);
            let text = || {
                format!(
                    "{}\n{}{}\n",
                    report::summary(dossier),
                    standing(&ran),
                    page.display()
                )
            };
            context.out.result(&dossier.verdict, text)?;
            Ok(Exit(match (self.require, dossier.verdict.class) {
                (None, _) | (_, Class::Go) => 0,
                (_, Class::Stop) => 10,
                (_, Class::Partial) => 11,
                (_, Class::NotTestable) => 12,
            }))
        })?
    }
}

fn standing(ran: &Ran) -> String {
    match ran {
        Ran::First => "Written to ".to_owned(),
        Ran::Confirmed => {
            "The first verdict stands, and measuring again gave the same observations: ".to_owned()
        }
        Ran::Recomputed(changes) => {
            let changes: String = changes
                .iter()
                .map(|change| format!("Since the verdict, the pinned file {change}.\n"))
                .collect();
            changes
                + "The first verdict stands. Nothing was run, and its observations give it again: "
        }
    }
}
