use std::{collections::BTreeMap, path::PathBuf};

use super::{Context, Exit, diagnostics};
use crate::{
    error::{Cause, Result},
    flow::{self, Audit, Depth, Stage},
    record::{History, Place, Root},
    spec::Document,
    words::{counted, one_line},
};

/// Check seals, logs and git history, and recompute each verdict from its observations
#[derive(clap::Args)]
pub struct Verify {
    /// Default: every gate here
    #[arg(value_name = "SPEC")]
    specs: Vec<PathBuf>,
}

impl Verify {
    pub(super) fn execute(self, context: &Context) -> Result<Exit> {
        let audits = match self.specs.is_empty() {
            true => flow::audit_root(&Root::around(), Depth::Recompute),
            false => self.audit_each()?,
        };
        let faults: Vec<_> = audits
            .iter()
            .filter_map(|audit| audit.fault.as_ref())
            .collect();
        faults
            .iter()
            .for_each(|fault| diagnostics::show_error(fault));
        let total = format!(
            "{}, {} broken\n",
            counted(audits.len(), "gate"),
            faults.len()
        );
        context.out.result(&audits, || {
            audits.iter().map(lines).chain([total]).collect()
        })?;
        Ok(if faults.is_empty() {
            Exit::default()
        } else {
            Cause::Broken.into()
        })
    }

    fn audit_each(&self) -> Result<Vec<Audit>> {
        let mut histories = BTreeMap::new();
        let audits = self.specs.iter().map(|spec| {
            let place = Place::of(spec)?;
            let history = histories
                .entry(place.root.clone())
                .or_insert_with(|| History::of(&place.root));
            let audit = flow::audit(&place, history, Depth::Recompute);
            if audit.stage == Stage::Draft && !place.spec().exists() {
                Document::read(&place.spec())?;
            }
            Ok(audit)
        });
        audits.collect()
    }
}

fn lines(audit: &Audit) -> String {
    let state = match (&audit.fault, &audit.verdict, audit.stage) {
        (Some(fault), ..) => format!("BROKEN: {fault}"),
        (_, Some(verdict), _) => format!("ok: {verdict} follows from its observations"),
        (.., Stage::Draft) => "a draft, with nothing to verify".to_owned(),
        (.., Stage::Withdrawn) => "ok: withdrawn with no verdict".to_owned(),
        _ => "ok: frozen, with no verdict yet".to_owned(),
    };
    let git = audit
        .git
        .filter(|_| audit.fault.is_none())
        .map(|order| format!("; {}", order.sentence()));
    let remarks: String = audit
        .remarks
        .iter()
        .map(|remark| format!("  {}\n", one_line(remark)))
        .collect();
    one_line(&format!(
        "{}: {state}{}",
        audit.gate,
        git.unwrap_or_default()
    )) + "\n"
        + &remarks
}
