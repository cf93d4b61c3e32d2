//! A gate's sandbox, tables and commands as one source.

use std::{
    collections::{BTreeMap, BTreeSet},
    num::NonZeroUsize,
    path::PathBuf,
    sync::Arc,
};

use crate::{
    data::{Cell, Needs, Observations, Origin},
    digest::Digest,
    error::{Cause, Error, Result},
    expr::Scope,
    gate::Gate,
    plain,
    record::{Attempt, Place, Record},
    sandbox::Isa,
    seal::Pins,
    source::{
        Source,
        command::{self, Commands},
        sandbox::Labs,
        table,
    },
    words::{listed, quoted},
};

/// How to measure. None of it is sealed, and none of it can change a result.
#[derive(Clone, Debug)]
pub struct Options {
    pub isa: Isa,
    pub show_progress: bool,
    pub jobs: NonZeroUsize,
    pub launcher: Vec<String>,
    /// `FILE`, or `TABLE=FILE` where the gate has several.
    pub data: Vec<String>,
}

impl Options {
    pub fn labs(&self, gate: &Gate, seeds: &[u64], scope: &Scope) -> Result<Labs> {
        let escalated = gate
            .spec
            .escalate
            .as_ref()
            .map_or(0, |to| to.goals as usize);
        Ok(Labs::new(
            gate.designs(seeds, scope)?,
            escalated,
            self.isa,
            self.show_progress,
        ))
    }

    pub(super) fn commands<'a>(&self, record: &Record, gate: &'a Gate, pins: Pins) -> Commands<'a> {
        let place = &record.place;
        let settings = command::Settings {
            root: place.root.path().to_owned(),
            work: place.work(),
            seal: record.log.seal_file(),
            jobs: self.jobs,
            launcher: self.launcher.clone(),
            guard: Arc::new(move || pins.require_untouched()),
        };
        Commands::new(&gate.spec, &gate.document, settings)
    }

    /// The file of each table, in the spec's order. Tables that share a path share their file.
    pub(super) fn table_files(&self, place: &Place, gate: &Gate) -> Result<Vec<PathBuf>> {
        let tables: Vec<_> = gate.spec.all_tables().collect();
        let name = |at: usize| {
            tables[at]
                .0
                .steps()
                .last()
                .map(ToString::to_string)
                .unwrap_or_default()
        };
        let mut files: Vec<_> = tables
            .iter()
            .map(|(_, table)| place.root.join(&table.path))
            .collect();
        let paths: BTreeSet<_> = tables.iter().map(|(_, table)| &table.path).collect();
        let mut named = BTreeSet::new();
        for data in &self.data {
            let file_of = |at| Some((at, data.strip_prefix(&name(at))?.strip_prefix('=')?));
            let only = (paths.len() == 1).then_some((0, data.as_str()));
            match (0..tables.len()).find_map(file_of).or(only) {
                Some((at, file)) if named.insert(&tables[at].1.path) => {
                    let sharing = files.iter_mut().zip(&tables);
                    sharing
                        .filter(|(_, (_, table))| table.path == tables[at].1.path)
                        .for_each(|(shared, _)| *shared = file.into());
                }
                _ => {
                    let help = match tables.len() {
                        0 => "this gate has no table".to_owned(),
                        _ => format!(
                            "write `--data TABLE=FILE`, once for each file, where TABLE is one of {}",
                            listed((0..tables.len()).map(name).map(quoted))
                        ),
                    };
                    return Err(Error::new(
                        Cause::Usage,
                        format!("`--data {data}` is not the one file of a table"),
                    )
                    .help(help));
                }
            }
        }
        Ok(files)
    }

    pub(super) fn attempt(&self, record: &Record, seeds: Option<Vec<u64>>) -> Attempt {
        Attempt {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            jobs: self.jobs.get(),
            launcher: self.launcher.clone(),
            data: self.data.clone(),
            saved_cells: command::saved_cells(&record.place.work(), record.log.seal_file()).len(),
            seeds,
        }
    }
}

pub struct Sources<'a> {
    gate: &'a Gate,
    pub labs: Labs,
    commands: Commands<'a>,
    files: Vec<PathBuf>,
    /// The files that were read, by their table's path in the spec.
    pub tables: BTreeMap<String, Digest>,
}

impl<'a> Sources<'a> {
    pub fn new(
        record: &Record,
        gate: &'a Gate,
        seeds: &[u64],
        pins: Pins,
        options: &Options,
    ) -> Result<Self> {
        Ok(Self {
            gate,
            labs: options.labs(gate, seeds, &gate.scope)?,
            commands: options.commands(record, gate, pins),
            files: options.table_files(&record.place, gate)?,
            tables: BTreeMap::new(),
        })
    }
}

impl Source for Sources<'_> {
    /// Tables come first, since a fault in one should cost no command's time.
    fn measure(&mut self, needs: &Needs, observations: &mut Observations) -> Result<()> {
        if self.gate.spec.sandbox.is_some() {
            return self.labs.measure(needs, observations);
        }
        let missing = needs.difference(observations.in_hand());
        let origins: BTreeSet<_> = missing
            .map(|need| self.gate.grid[need.measure].origin)
            .collect();
        for (at, (_, written)) in self.gate.spec.all_tables().enumerate() {
            let (origin, file) = (Origin::Table(at), &self.files[at]);
            if origins.contains(&origin) {
                let before = plain::stamp(file);
                let read = table::read(written, origin, file, observations);
                // Another table may have read the same file earlier in the run.
                let earlier = self.tables.get(&written.path).zip(read.as_ref().ok());
                if plain::stamp(file) != before || earlier.is_some_and(|(then, now)| then != now) {
                    let message = format!("`{}` changed while it was read", file.display());
                    return Err(Error::failed(message).help("run again once it is complete"));
                }
                self.tables.insert(written.path.clone(), read?);
            }
        }
        self.commands.measure(needs, observations)
    }

    fn escalate(&mut self, cells: &[Cell], observations: &mut Observations) -> Result<()> {
        self.labs.escalate(cells, observations)
    }
}
