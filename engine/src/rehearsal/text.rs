//! Rehearsals and pilots, for a terminal.

use indexmap::IndexSet;

use super::{Blocker, Curve, Finding, Outcome, Pilot};
use crate::{
    data::value::number_text,
    ladder::State,
    report::{Numbers, Sheet, Text},
    words::{counted, listed, one_line, quoted},
};

const MOST_BLOCKERS: usize = 5;
const MOST_CELLS: usize = 30;

fn sheet<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows = rows.map(|row| row.map(Text::from).into()).collect();
    Sheet {
        rows,
        ..Sheet::new(header)
    }
    .bare()
}

/// Leaves out the empty ones, and sets the rest apart.
fn paragraphs(all: impl IntoIterator<Item = String>) -> String {
    let all = all.into_iter().filter(|paragraph| !paragraph.is_empty());
    all.collect::<Vec<_>>().join("\n")
}

fn owner(rung: Option<&str>) -> String {
    rung.unwrap_or("contract").to_owned()
}

fn verb(state: State) -> &'static str {
    match state {
        State::Holds => "holds",
        State::Fails => "fails",
        State::Undefined | State::NotScored => "is undefined",
    }
}

impl Outcome {
    fn heading(&self, swept: Option<&str>) -> String {
        let truth = if self.hypothesis_holds {
            "holds"
        } else {
            "is false"
        };
        let sizes = self
            .sizes
            .iter()
            .filter(|(axis, _)| Some(axis.as_str()) != swept);
        let sizes = sizes.map(|(axis, &size)| format!("{} of `{axis}`", counted(size, "label")));
        let each = if swept.is_some() {
            " at each value"
        } else {
            ""
        };
        let scale = [counted(self.runs, "run") + each].into_iter().chain(sizes);
        let (name, scale) = (&self.scenario, scale.collect::<Vec<_>>().join(", "));
        let lines = [format!(
            "Scenario `{name}`, where the hypothesis {truth}: {scale}"
        )];
        let lines = lines.iter().chain(&self.about);
        lines.map(|line| one_line(line) + "\n").collect()
    }

    fn assumed(&self) -> String {
        let items = self
            .assumptions
            .iter()
            .map(|item| format!("- {}\n", one_line(item)));
        match items.collect::<String>() {
            items if items.is_empty() => items,
            items => format!("Assumed, where the scenario is silent:\n{items}"),
        }
    }

    pub fn text(&self) -> String {
        let verdicts = self.verdicts.iter();
        let verdicts =
            verdicts.map(|v| [v.verdict.clone(), v.chance.percent(), v.chance.interval()]);
        let mut findings = match self.hypothesis_holds {
            true => format!(
                "The chance of a missed effect is {}.\n",
                self.go.complement()
            ),
            false => format!("The chance of a false GO is {}.\n", self.go),
        };
        if let Some(escalated) = self.escalated {
            findings += &format!("Some cell escalates in {} of runs.\n", escalated.percent());
        }
        if let Some(Blocker {
            clause,
            state,
            chance,
            ..
        }) = self.blockers.first()
        {
            let (clause, verb, share) = (one_line(clause), verb(*state), chance.percent());
            findings += &format!(
                "GO is most often blocked by `{clause}`, which {verb} in {share} of runs.\n"
            );
        }
        let blockers = self.blockers.iter().take(MOST_BLOCKERS).map(|b| {
            let how = format!("{} in {}", verb(b.state), b.chance.percent());
            [b.clause.clone(), owner(b.rung.as_deref()), how]
        });
        paragraphs([
            self.heading(None),
            sheet(["verdict", "chance", "95% interval"], verdicts),
            findings,
            match self.blockers.len() {
                0 | 1 => String::new(),
                _ => sheet(["blocks GO", "rung", "how often"], blockers),
            },
            self.assumed(),
        ])
    }
}

impl Curve {
    pub fn text(&self) -> String {
        let Some(first) = self.points.first() else {
            return String::new();
        };
        let all = self.points.iter().flat_map(|point| &point.outcome.verdicts);
        let verdicts: IndexSet<_> = all.map(|v| (v.verdict.as_str(), v.class)).collect();
        let rows = self.points.iter().map(|point| {
            let outcome = &point.outcome;
            let shares = verdicts.iter().map(|&wanted| {
                let found = outcome
                    .verdicts
                    .iter()
                    .find(|v| (v.verdict.as_str(), v.class) == wanted);
                found.map_or_else(|| "0%".to_owned(), |v| v.chance.percent())
            });
            let blocker = outcome
                .blockers
                .first()
                .map(|blocker| blocker.clause.clone());
            let row = [number_text(point.value)].into_iter().chain(shares);
            let row = row.chain([outcome.go.interval(), blocker.unwrap_or_default()]);
            row.map(Text::from).collect()
        });
        let header = [self.key.as_str()]
            .into_iter()
            .chain(verdicts.iter().map(|v| v.0));
        let table = Sheet {
            rows: rows.collect(),
            ..Sheet::new(header.chain(["95% interval of GO", "most often blocked by"]))
        };
        let heading = first.outcome.heading(Some(&self.key));
        paragraphs([heading, table.bare(), first.outcome.assumed()])
    }
}

impl Pilot {
    pub fn text(&self, numbers: &Numbers) -> String {
        let heading = format!("Pilot on seeds {}, with no fits\n", listed(&self.seeds));
        let rows = self.findings.iter().map(|finding| {
            let mark = if finding.is_warning { "warning" } else { "ok" };
            let state = verb(finding.state).to_owned();
            [
                finding.clause.clone(),
                owner(finding.rung.as_deref()),
                state,
                mark.to_owned(),
            ]
        });
        let warnings = || self.findings.iter().filter(|finding| finding.is_warning);
        let detail = |finding: &Finding| {
            let line = format!(
                "`{}` {}: {}",
                finding.clause,
                verb(finding.state),
                finding.source
            );
            let tables = finding.values.iter();
            let tables = tables.map(|table| Sheet::of_table(table, numbers, MOST_CELLS).bare());
            paragraphs([one_line(&line) + "\n"].into_iter().chain(tables))
        };
        let closing = match listed(warnings().map(|finding| quoted(&finding.clause))) {
            names if names.is_empty() => {
                "No blind clause counts against GO on these seeds.".to_owned()
            }
            names => format!(
                "Warning: {names} would count against GO if the registered seeds behave like these."
            ),
        };
        let opening = [heading, sheet(["blind clause", "rung", "state", ""], rows)];
        paragraphs(
            opening
                .into_iter()
                .chain(warnings().map(detail))
                .chain([one_line(&closing) + "\n"]),
        )
    }
}
