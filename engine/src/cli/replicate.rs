use std::{ops::RangeInclusive, path::PathBuf};

use serde_json::json;

use super::{Context, Exit, measuring::Measuring};
use crate::{
    error::Result,
    flow,
    record::Place,
    report::{Sheet, recurrence},
};

/// Run a decided gate on blocks of fresh seeds. Its verdict stands
#[derive(clap::Args)]
pub struct Replicate {
    spec: PathBuf,
    /// From A up to but not including B; A..=B includes it
    #[arg(long, value_name = "A..B", value_parser = seeds)]
    seeds: RangeInclusive<u64>,
    #[command(flatten)]
    measuring: Measuring,
}

pub(super) fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let range = text.split_once("..").and_then(|(first, end)| {
        let last = match end.strip_prefix('=') {
            Some(last) => last.parse().ok()?,
            None => end.parse::<u64>().ok()?.checked_sub(1)?,
        };
        Some(first.parse().ok()?..=last)
    });
    range
        .filter(|range| !range.is_empty())
        .ok_or("write two whole numbers, the lesser first, as in `100..130`")
}

impl Replicate {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let place = Place::of(&self.spec)?;
        let log = flow::replicate(&place, self.seeds, &self.measuring.options(context)?)?;
        let verdict = log
            .verdict()
            .map_or("", |(_, concluded)| &concluded.verdict);
        let blocks = log.blocks().map(|block| json!({ "seeds": block.seeds, "verdict": block.concluded.verdict, "class": block.concluded.class }));
        let json =
            json!({ "gate": place.name, "verdict": verdict, "blocks": blocks.collect::<Vec<_>>() });
        context.out.result(&json, || {
            format!(
                "{}\n{}\n",
                Sheet::of_blocks(&log).bare(),
                recurrence(&log, verdict).unwrap_or_default().bare()
            )
        })
    }
}
