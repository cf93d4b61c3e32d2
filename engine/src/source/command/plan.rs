use std::{collections::BTreeSet, time::Duration};

use serde_json::{Value, json};

use super::{
    Saved,
    arguments::{arm_key, parameter, patterns},
    check,
    job::Job,
};
use crate::{
    data::{AxisId, Cell, Domain, Grid, MeasureId, Origin},
    digest::Digest,
    error::{Error, Result},
    source::intake::{Collector, Pattern, Policy, Sorted},
    spec::{Problem, Repeated, Spec},
};

/// One command, ready to run in any of its cells.
pub struct Plan<'a> {
    pub name: &'a str,
    pub grid: &'a Grid,
    pub measures: Vec<MeasureId>,
    /// The axes whose labels the program prints.
    pub open: Vec<AxisId>,
    pub timeout: Option<Duration>,
    pub policy: Option<Policy>,
    pub repeated: Repeated,
    closed: Vec<AxisId>,
    domain: Domain,
    patterns: Vec<Pattern<'a>>,
    arms: &'a Value,
}

impl<'a> Plan<'a> {
    pub fn new(spec: &'a Spec, index: usize, arms: &'a Value, grid: &'a Grid) -> Result<Self> {
        let unchecked = |problem: Problem| Error::failed(problem.message);
        let (name, command) = (spec.commands.get_index(index))
            .ok_or_else(|| Error::failed("a measure names a command that the spec lacks"))?;
        let measures: Vec<MeasureId> = grid.measures_of(Origin::Command(index)).collect();
        let domain = (measures.first()).map_or_else(Domain::default, |&id| grid[id].domain.clone());
        let (open, closed) = domain
            .axes()
            .iter()
            .partition(|&axis| grid.axes[axis].is_open());
        let patterns = patterns(name, command).map(|parsed| parsed.map(|(_, pattern)| pattern));
        Ok(Self {
            name,
            grid,
            measures,
            open,
            timeout: check::timeout(name, command).map_err(unchecked)?,
            policy: Policy::of(command.missing),
            repeated: command.repeated,
            closed,
            domain,
            patterns: patterns.collect::<Result<_, _>>().map_err(unchecked)?,
            arms,
        })
    }

    /// How many runs the whole command has.
    pub fn size(&self) -> usize {
        self.domain.size()
    }

    /// The runs of these arms, where `None` stands for a command that has no arms.
    pub fn jobs(&self, arms: &BTreeSet<Option<u32>>) -> Vec<Job<'a>> {
        let axes = &self.grid.axes;
        let arm = axes.arm().filter(|arm| self.closed.contains(arm));
        let cells = self.domain.cells(axes).into_iter();
        cells
            .filter(|cell| arms.contains(&arm.map(|arm| cell.label(axes[arm].field))))
            .map(|cell| self.job(cell, None))
            .collect()
    }

    pub fn job(&self, cell: Cell, trial_seed: Option<u64>) -> Job<'a> {
        let axes = &self.grid.axes;
        let labels: Vec<(&str, String)> = (self.closed.iter())
            .map(|&axis| match (axes[axis].name.as_str(), trial_seed) {
                ("seed", Some(seed)) => ("seed", seed.to_string()),
                (name, _) => (name, axes.label(axis, cell).to_owned()),
            })
            .collect();
        let label = |axis: &str| labels.iter().find(|l| l.0 == axis).map_or("", |l| &l.1);
        let value = |name: &str| match arm_key(name) {
            Some(key) => parameter(&self.arms[label("arm")], key).unwrap_or_default(),
            None => label(name).to_owned(),
        };
        let arguments: Vec<String> = self.patterns.iter().map(|p| p.fill(value)).collect();
        let measures = (self.measures.iter()).map(|&id| &self.grid[id].name);
        let printed: Vec<_> = measures
            .chain(self.open.iter().map(|&a| &axes[a].name))
            .collect();
        let identity = json!([self.name, labels, arguments, printed, trial_seed]);
        Job {
            command: self.name,
            cell,
            key: Digest::of_bytes(identity.to_string().as_bytes()),
            labels,
            arguments,
        }
    }

    /// What these runs gave.
    pub fn collect(&self, jobs: &[Job], saved: &Saved) -> Sorted {
        let axes = [&self.closed[..], &self.open].concat();
        let mut collector = Collector::new(&axes, &self.measures, self.policy);
        for job in jobs {
            for row in saved.get(job).into_iter().flat_map(|run| &run.rows) {
                for (at, &axis) in self.closed.iter().enumerate() {
                    collector.push_position(at, job.cell.label(self.grid.axes[axis].field));
                }
                for (at, label) in row.labels.iter().enumerate() {
                    collector.push_label(self.closed.len() + at, label);
                }
                for (at, reading) in row.readings.iter().enumerate() {
                    collector.push_reading(at, reading.clone());
                }
            }
        }
        collector.sort()
    }
}
