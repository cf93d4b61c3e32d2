//! A verdict's firmness in words.

use indexmap::IndexMap;

use super::{Dossier, Numbers, Sheet, Text};
use crate::{
    ladder::{BarFirmness, Edge, Ending, Evidence, Instead, Reading, Shift, State},
    words::{counted, listed},
};

impl Dossier<'_> {
    /// A row for each comparison that gave a deciding clause its state.
    pub fn margins(&self) -> Sheet {
        let (step, state) = self.deciding();
        let mut sheet = Sheet::new(["clause", "comparison", "margin", "nearest its bar"]);
        let deciding = step.clauses.iter().filter(|(_, its)| *its == state);
        for (clause, _) in deciding.filter(|_| state != State::Undefined) {
            let mut name = Text::code(&clause.name);
            for evidence in self.telling(clause, state) {
                let row = [
                    std::mem::take(&mut name),
                    Text::code(self.comparison(evidence)),
                ];
                let margin = self.margin(evidence, evidence.side(state));
                sheet
                    .rows
                    .push(row.into_iter().chain(margin.map(Text::from)).collect());
            }
        }
        if sheet.rows.iter().all(|row| row[3].is_empty()) {
            (sheet.rows.iter_mut().chain([&mut sheet.header])).for_each(|row| row.truncate(3));
        }
        sheet
    }

    fn margin(&self, evidence: &Evidence, holds: bool) -> [String; 2] {
        let Some(margin) = evidence.margin(holds) else {
            return ["none, as it is not a number".to_owned(), String::new()];
        };
        let (near, far) = (margin.nearest, margin.furthest);
        let size = |reading: Reading| Numbers::default().show(reading.gap().abs());
        let side = match far.gap() > 0.0 {
            _ if evidence.comparison.is_symmetric() => "away",
            true => "above",
            false => "below",
        };
        let gap = match (size(near), size(far)) {
            _ if far.gap() == 0.0 => "0, on the bar".to_owned(),
            (near, far) if near == far => format!("{near} {side}"),
            (near, far) => format!("{near} to {far} {side}"),
        };
        let cells = match evidence.readings.len() {
            1 => String::new(),
            total => format!(", at {} of {}", margin.cells, counted(total, "cell")),
        };
        [
            gap + &cells,
            self.grid().axes.describe(evidence.axes, near.cell),
        ]
    }

    fn instead(&self, instead: Instead) -> String {
        match instead {
            Instead::Unknown => "unknown".to_owned(),
            Instead::Verdict(ending) => match (ending, ending.verdict(self.gate)) {
                (Ending::Rung(_), verdict) => verdict.to_owned(),
                (Ending::Contract, verdict) => format!("{verdict} (by the contract)"),
                (Ending::Undefined(_), verdict) => format!("{verdict} (by an undefined value)"),
            },
        }
    }

    pub fn shifts(&self, bars: &[BarFirmness]) -> Sheet {
        let mut sheet = Sheet::new(["bar", "sealed at", "lowered", "raised"]);
        sheet.rows.extend(bars.iter().map(|bar| {
            vec![
                Text::code(&bar.name),
                Numbers::on_paper().show(bar.value).into(),
                self.shift(bar, bar.down, "below"),
                self.shift(bar, bar.up, "above"),
            ]
        }));
        sheet
    }

    fn shift(&self, bar: &BarFirmness, shift: Shift, past: &str) -> Text {
        match (shift.change, shift.stands_to) {
            (Some((edge, instead)), _) => {
                let caveat = if shift.is_exhaustive {
                    ""
                } else {
                    " (a smaller move may do)"
                };
                Text::plain(moved(bar, edge, past) + ": ")
                    + Text::strong(self.instead(instead))
                    + caveat
            }
            (None, _) if shift.is_exhaustive => "no change".into(),
            (None, Some(value)) if value != bar.value => {
                let value = Numbers::apart_from(bar.value).show(value);
                format!("no change as far as {value}, where the search stopped").into()
            }
            (None, _) if shift.is_cut_short => "too costly to search".into(),
            (None, _) => "no change found, though one may exist".into(),
        }
    }

    /// The change that takes the smallest move, as a share of its bar.
    pub fn nearest_shift(&self) -> Option<Text> {
        let bars = &self.firmness.as_ref()?.bars;
        let shifts = (bars.iter()).flat_map(|bar| {
            [
                (bar, bar.down, "lowered", "below"),
                (bar, bar.up, "raised", "above"),
            ]
        });
        let changes = shifts.clone().filter_map(|(bar, shift, verb, past)| {
            let (edge, instead) = shift.change?;
            let share = (edge.value - bar.value).abs() / bar.value.abs().max(f64::MIN_POSITIVE);
            Some((
                share,
                bar,
                format!(" {verb} {}", moved(bar, edge, past)),
                instead,
            ))
        });
        let Some((_, bar, moved, instead)) = changes.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            let is_proved = !bars.is_empty() && shifts.clone().all(|it| it.1.is_exhaustive);
            return is_proved.then(|| "No move of any one bar changes the verdict.".into());
        };
        let result = match instead {
            Instead::Unknown => "the ladder would go on to a clause that was not scored".to_owned(),
            known => format!("the verdict would be {}", self.instead(known)),
        };
        Some(
            Text::plain("With ")
                + Text::code(format!("bars.{}", bar.name))
                + format!("{moved}, {result}."),
        )
    }

    pub fn without_a_seed(&self) -> Option<Text> {
        let seeds = self.firmness.as_ref()?.seeds.as_ref()?;
        let all = counted(seeds.total, "seed");
        let mut alike: IndexMap<String, Vec<&String>> = IndexMap::new();
        for (seed, instead) in &seeds.changes {
            alike.entry(self.instead(*instead)).or_default().push(seed);
        }
        let changes = alike.into_iter().map(|(instead, seeds)| match seeds[..] {
            [only] => format!("{instead} without seed {only}"),
            _ => format!("{instead} without any one of seeds {}", listed(seeds)),
        });
        let changes = changes.collect::<Vec<_>>().join("; ");
        let (tried, rest) = match seeds.tried {
            tried if tried == seeds.total => (format!("the {all}"), ""),
            tried => (
                format!("the first {tried} of the {all}"),
                " The rest were too costly to try.",
            ),
        };
        Some(Text::from(match seeds.changes.len() {
            _ if seeds.tried == 0 => {
                format!("Leaving out each of the {all} was too costly to try.")
            }
            0 => format!("The verdict stands without any one of {tried}.{rest}"),
            count => {
                format!("The verdict rests on {count} of {tried}: it would be {changes}.{rest}")
            }
        }))
    }
}

fn moved(bar: &BarFirmness, edge: Edge, past: &str) -> String {
    let word = if edge.is_inclusive { "to" } else { past };
    format!("{word} {}", Numbers::apart_from(bar.value).show(edge.value))
}
