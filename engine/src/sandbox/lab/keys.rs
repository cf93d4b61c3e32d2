//! Descriptors of elites and goals, and the keys that retrieval joins from them.
//!
//! The repertoires and pools in question must be made.

use rayon::prelude::*;

use super::{Cell, Lab, missing};
use crate::sandbox::{
    KeyBlock, Retrieval,
    random::Label,
    retrieval::{Descriptor, Index, Scaling, Subjects, Table},
};

impl Lab {
    pub(super) fn make_descriptor(&mut self, descriptor: usize) -> &Descriptor {
        let kind = self.design.descriptors[descriptor].kind;
        self.descriptors
            .entry(descriptor)
            .or_insert_with(|| Descriptor::new(kind))
    }

    pub(super) fn make_replay(&mut self, repertoire: usize) {
        self.replays
            .entry(repertoire)
            .or_insert_with(|| self.repertoires[&repertoire].replay(self.isa));
    }

    /// For pairs of a repertoire and a descriptor.
    pub(super) fn describe_elites(&mut self, pairs: impl IntoIterator<Item = (usize, usize)>) {
        let pairs = missing(&self.elite_tables, pairs);
        for &(repertoire, descriptor) in &pairs {
            if self.make_descriptor(descriptor).reads_grid() {
                self.make_replay(repertoire);
            }
        }
        let describe = |&(repertoire, descriptor): &(usize, usize)| {
            let subjects = Subjects {
                label: Label::new("elite noise").text(&self.design.repertoires[repertoire].name),
                ends: self.repertoires[&repertoire]
                    .elites()
                    .map(|elite| (elite.world, elite.end))
                    .collect(),
                outcomes: self.replays.get(&repertoire).map_or(&[], Vec::as_slice),
            };
            let table = self.descriptors[&descriptor].describe(self.isa, &subjects);
            let scaling = Scaling::of(&table);
            (table, scaling)
        };
        let tables: Vec<_> = pairs.par_iter().map(describe).collect();
        self.elite_tables.extend(pairs.into_iter().zip(tables));
    }

    /// Describes the elites as above, and the goals of the fitted targets in the same way.
    pub(super) fn describe(&mut self, pairs: &[(usize, usize)]) {
        self.describe_elites(pairs.iter().copied());
        for target in self.fitted_targets() {
            let (design, goals) = (&self.design.targets[target], self.pools[&target].goals());
            let subjects = Subjects {
                label: Label::new("goal noise").text(&design.name),
                ends: goals.iter().map(|goal| (design.world, goal.end)).collect(),
                outcomes: goals,
            };
            for &(_, descriptor) in pairs {
                let table = self.goal_tables.entry((target, descriptor));
                table
                    .or_insert_with(|| self.descriptors[&descriptor].describe(self.isa, &subjects));
            }
        }
    }

    pub(super) fn make_indexes(&mut self, retrievals: Vec<Retrieval>) {
        let pairs = retrievals
            .iter()
            .flat_map(|r| r.key.iter().map(|block| (r.from, block.descriptor)));
        self.describe(&pairs.collect::<Vec<_>>());
        let retrievals = missing(&self.indexes, retrievals);
        let index = |Retrieval { from, key }: &Retrieval| {
            let (rows, mut values) = (self.repertoires[from].size(), Vec::new());
            (0..rows).for_each(|position| self.push_elite_key(*from, key, position, &mut values));
            Index::new(&Table {
                dims: values.len() / rows,
                values,
            })
        };
        let indexes: Vec<_> = retrievals.par_iter().map(index).collect();
        self.indexes.extend(retrievals.into_iter().zip(indexes));
    }

    pub(super) fn push_elite_key(
        &self,
        from: usize,
        key: &[KeyBlock],
        position: usize,
        out: &mut Vec<f32>,
    ) {
        for block in key {
            let (table, scaling) = &self.elite_tables[&(from, block.descriptor)];
            push_block(block, scaling, table.row(position), out);
        }
    }

    pub(super) fn goal_key(&self, from: usize, key: &[KeyBlock], cell: Cell) -> Vec<f32> {
        let mut out = Vec::new();
        for block in key {
            let (_, scaling) = &self.elite_tables[&(from, block.descriptor)];
            let row = self.goal_tables[&(cell.target, block.descriptor)].row(cell.goal);
            push_block(block, scaling, row, &mut out);
        }
        out
    }
}

fn push_block(block: &KeyBlock, scaling: &Scaling, row: &[f32], out: &mut Vec<f32>) {
    if block.z_scaled {
        out.extend(scaling.z(row));
    } else {
        out.extend(row);
    }
}
