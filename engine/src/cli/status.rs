use std::{collections::BTreeMap, path::PathBuf};

use super::{Context, Exit};
use crate::{
    error::Result,
    flow::{self, Audit, Depth, Stage},
    record::Root,
    report::{Sheet, Text},
    words::one_line,
};

/// List every gate by road, with its state and its parent
#[derive(clap::Args)]
pub struct Status {
    /// The root to look in [default: here]
    root: Option<PathBuf>,
}

impl Status {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let root = self
            .root
            .map_or_else(Root::around, |folder| Root::of_folder(&folder));
        let audits = flow::audit_root(&root, Depth::Digests);
        context.out.result(&audits, || by_road(&audits))
    }
}

fn by_road(audits: &[Audit]) -> String {
    let mut roads: BTreeMap<_, Sheet> = BTreeMap::new();
    for audit in audits {
        roads
            .entry((audit.road.is_none(), audit.road.as_deref()))
            .or_default()
            .rows
            .push(row(audit));
    }
    let sections = roads.iter().map(|((_, road), sheet)| {
        let rows: String = sheet
            .bare()
            .lines()
            .map(|line| format!("  {line}\n"))
            .collect();
        format!("{}\n{rows}", one_line(road.unwrap_or("(no road)")))
    });
    match audits.is_empty() {
        true => "no gates here; `gatec new NAME` drafts one\n".to_owned(),
        false => sections.collect::<Vec<_>>().join("\n"),
    }
}

fn row(audit: &Audit) -> Vec<Text> {
    let state = match audit.stage {
        Stage::Draft => "draft",
        Stage::Frozen => "frozen",
        Stage::Withdrawn => "withdrawn",
        Stage::Broken => "BROKEN",
        Stage::Decided => audit.verdict.as_deref().unwrap_or_default(),
    };
    let about = audit
        .fault
        .as_ref()
        .map(|fault| &fault.message)
        .or(audit.title.as_ref());
    let parent = audit
        .succeeds
        .iter()
        .map(|parent| format!("(succeeds {parent})"));
    let remarks = audit.remarks.iter().map(|remark| format!("[{remark}]"));
    let rest = about
        .cloned()
        .into_iter()
        .chain(parent)
        .chain(remarks)
        .map(Text::plain);
    vec![
        audit.gate.as_str().into(),
        state.into(),
        Text::joined(rest, " "),
    ]
}
