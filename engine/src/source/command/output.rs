use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Plan;
use crate::{
    limits,
    source::intake::{Numbers, Reading, excerpt, json},
    spec::Repeated,
    words::{counted, listed, quoted},
};

/// One value of each measure, and the labels on the open axes that they belong to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub labels: Vec<String>,
    pub readings: Vec<Reading>,
}

/// Why a run's output gives no cell, as the end of a sentence that starts with the run.
#[derive(Debug)]
pub struct Fault {
    pub what: String,
    pub help: &'static str,
}

const ONE_LINE: &str = "print each JSON object on a line of its own on stdout, as Python's `print(json.dumps(...))` does";

/// The measures in one run's stdout.
pub struct Output<'a> {
    plan: &'a Plan<'a>,
    /// Each measure's name as JSON writes it.
    keys: Vec<String>,
    rows: IndexMap<Vec<String>, Vec<Option<Reading>>>,
    /// The first line that could be misread.
    pub fault: Option<Fault>,
}

impl<'a> Output<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let key = |&id| format!("\"{}\":", plan.grid[id].name);
        Self {
            plan,
            keys: plan.measures.iter().map(key).collect(),
            rows: IndexMap::new(),
            fault: None,
        }
    }

    /// Whether the line gave measures, so that the log should not have it.
    pub fn take(&mut self, line: &str) -> bool {
        // A progress bar leaves its frames in front, each ended by a CR.
        let taken = line.split('\r').map(|frame| {
            let frame = frame.trim_start_matches('\u{feff}').trim();
            self.take_frame(frame).unwrap_or_else(|fault| {
                self.fault.get_or_insert(fault);
                false
            })
        });
        taken.filter(|&taken| taken).count() > 0
    }

    fn take_frame(&mut self, frame: &str) -> Result<bool, Fault> {
        let (plan, grid) = (self.plan, self.plan.grid);
        let valid = json::from_python(frame);
        let Some(members) = json::members(&valid) else {
            // Elsewhere, a line that is passed over leaves its measure missing, which is an error.
            let is_risky = !plan.open.is_empty() || plan.repeated == Repeated::Last;
            if is_risky && self.keys.iter().any(|key| frame.contains(key)) {
                let what = "printed a measure on a line that is not one JSON object".to_owned();
                return Err(Fault {
                    what,
                    help: ONE_LINE,
                });
            }
            return Ok(false);
        };
        let measure_of = |name: &str| plan.measures.iter().position(|&id| grid[id].name == name);
        if !members.iter().any(|(name, _)| measure_of(name).is_some()) {
            return Ok(false);
        }
        let labels = plan.open.iter().map(|&axis| {
            let name = &grid.axes[axis].name;
            let mut fields = members
                .iter()
                .filter(|m| m.0 == **name)
                .map(|m| json::field(m.1));
            let label = match (fields.next(), fields.next()) {
                (Some(field), None) => field.label().map(str::to_owned),
                _ => Err("is not there exactly once".to_owned()),
            };
            label.map_err(|fault| Fault {
                what: format!("printed a line in which `{name}` {fault}"),
                help: "each line of measures needs its label on every open axis",
            })
        });
        let entry = self.rows.entry(labels.collect::<Result<_, _>>()?);
        if entry.index() * plan.size() >= limits::CELLS {
            let what = format!(
                "is past its share of the limit of {}",
                counted(limits::CELLS, "cell")
            );
            return Err(Fault {
                what,
                help: "print fewer labels",
            });
        }
        let index = entry.index();
        let row = entry.or_insert_with(|| vec![None; plan.measures.len()]);
        for (name, value) in &members {
            let Some(at) = measure_of(name) else { continue };
            let (kind, mut numbers) = (grid[plan.measures[at]].kind, Numbers::default());
            let reading = json::field(value).read(kind, &mut numbers, 0);
            let reading = reading.and_then(|reading| match numbers.doubt(false) {
                Some((_, text)) => Err(format!(
                    "has `{text}`, which could be a decimal or thousands"
                )),
                None => Ok(reading),
            });
            let reading = reading.map_err(|fault| Fault {
                what: format!("printed a line in which `{name}` {fault}"),
                help: "print each measure as a JSON number, boolean or string of the measure's kind",
            })?;
            let is_repeat = |earlier| earlier != &reading || !plan.open.is_empty();
            if plan.repeated == Repeated::Error && row[at].as_ref().is_some_and(is_repeat) {
                let labels = self.rows.get_index(index).map_or(&[][..], |row| row.0);
                return Err(Fault {
                    what: format!("printed `{name}` more than once{}", place(plan, labels)),
                    help: "print it once, or seal `repeated = \"last\"` if the last value is the result",
                });
            }
            row[at] = Some(reading);
        }
        Ok(true)
    }

    /// Every row, if each has every measure.
    pub fn finish(mut self) -> Result<Vec<Row>, Fault> {
        let plan = self.plan;
        if self.rows.is_empty() {
            self.rows
                .insert(Vec::new(), vec![None; plan.measures.len()]);
        }
        let rows = self.rows.into_iter().map(|(labels, readings)| {
            if readings.iter().all(Option::is_some) {
                let readings = readings.into_iter().flatten().collect();
                return Ok(Row { labels, readings });
            }
            let lacking = plan
                .measures
                .iter()
                .zip(&readings)
                .filter(|(_, r)| r.is_none());
            let names = listed(lacking.map(|(&id, _)| quoted(&plan.grid[id].name)));
            let what = format!("did not print {names}{}", place(plan, &labels));
            Err(Fault {
                what,
                help: ONE_LINE,
            })
        });
        rows.collect()
    }
}

/// Names a row's labels, if an axis is open.
fn place(plan: &Plan, labels: &[String]) -> String {
    let parts = plan.open.iter().zip(labels);
    let parts = parts
        .map(|(&axis, label)| format!(" for {} {}", plan.grid.axes[axis].name, excerpt(label)));
    parts.collect()
}
