//! Where each part's random numbers come from: a stream named after it under ChaCha, and a stretch of
//! the seed's one stream under Philox.

use super::{Cell, Lab, Result};
use crate::sandbox::{
    Generator, Recipe, SandboxError, Start,
    kernel::Roller,
    random::{Label, Stream, Usage},
    search::{Composer, Learner, SCRAMBLE_USAGE},
};

impl Lab {
    /// Whether a part's stream starts where the earlier parts have left off.
    pub(super) fn has_one_stream(&self) -> bool {
        self.design.generator == Generator::Philox
    }

    /// With one stream, the earlier scramble-fills must be made.
    pub(super) fn repertoire_stream(&self, repertoire: usize) -> Stream {
        if self.has_one_stream() {
            return self.after_repertoires(repertoire);
        }
        let name = &self.design.repertoires[repertoire].name;
        Stream::chacha(self.isa, self.label("repertoire", name))
    }

    /// With one stream, all scramble-fills and the earlier pools must be made.
    pub(super) fn pool_stream(&self, target: usize) -> Stream {
        if self.has_one_stream() {
            return self.after_pools(target);
        }
        Stream::chacha(
            self.isa,
            self.label("goals", &self.design.targets[target].name),
        )
    }

    /// With one stream, all pools must be made.
    pub(super) fn pick_stream(&self, cell: Cell) -> Stream {
        if self.has_one_stream() {
            return self.before_cell(cell);
        }
        let arm = &self.design.arms[cell.arm].name;
        Stream::chacha(self.isa, self.goal_label("pick", cell).text(arm))
    }

    /// The arms of one goal that have the same number here have the same fit stream.
    pub(super) fn fit_stream_number(&self, cell: Cell) -> u64 {
        if self.fits_on_one_stream(cell.target) {
            cell.arm as u64
        } else {
            self.design.arms[cell.arm].replicate
        }
    }

    /// With one stream, all pools must be made unless the target has its own fit streams.
    pub(super) fn fit_stream(&self, cell: Cell) -> Result<Stream> {
        let (target, arm) = (
            &self.design.targets[cell.target],
            &self.design.arms[cell.arm],
        );
        let absent = || SandboxError::NoFitStream {
            target: target.name.clone(),
            goal: cell.goal,
        };
        let key = target
            .fit_streams
            .as_ref()
            .map(|keys| keys.get(cell.goal).ok_or_else(absent));
        let label = match (self.design.generator, key.transpose()?) {
            (Generator::Philox, Some(&key)) => {
                return Ok(Stream::philox(self.isa, key, arm.replicate));
            }
            (Generator::Philox, None) => {
                return Ok(self.before_cell(cell).after(pick_usage(&arm.start), 1));
            }
            (Generator::ChaCha, Some(&key)) => Label::new("fit.stream").number(key),
            (Generator::ChaCha, None) => self.goal_label("fit", cell),
        };
        Ok(Stream::chacha(self.isa, label.number(arm.replicate)))
    }

    pub(super) fn fits_on_one_stream(&self, target: usize) -> bool {
        self.has_one_stream() && self.design.targets[target].fit_streams.is_none()
    }

    fn label(&self, kind: &str, name: &str) -> Label {
        Label::new(kind).number(self.design.seed).text(name)
    }

    fn goal_label(&self, kind: &str, cell: Cell) -> Label {
        self.label(kind, &self.design.targets[cell.target].name)
            .number(cell.goal as u64)
    }

    fn after_repertoires(&self, count: usize) -> Stream {
        let mut stream = Stream::philox(self.isa, self.design.seed, 0);
        for (i, repertoire) in self.design.repertoires[..count].iter().enumerate() {
            match &repertoire.recipe {
                Recipe::Build { params, .. } => stream.skip(params.usage(), 1),
                Recipe::ScrambleFill { .. } => stream.skip(SCRAMBLE_USAGE, self.scrambles[&i]),
                Recipe::Merge { .. } | Recipe::Truncate { .. } => {}
            }
        }
        stream
    }

    fn after_pools(&self, count: usize) -> Stream {
        match count.checked_sub(1) {
            Some(last) => self.pools[&last].rest(),
            None => self.after_repertoires(self.design.repertoires.len()),
        }
    }

    fn before_cell(&self, cell: Cell) -> Stream {
        let mut stream = self.after_pools(self.design.targets.len());
        for (t, target) in self.design.targets[..=cell.target]
            .iter()
            .enumerate()
            .filter(|(_, t)| t.fit)
        {
            for (a, arm) in self.design.arms.iter().enumerate() {
                let goals = if t < cell.target {
                    target.goal_count
                } else {
                    cell.goal + usize::from(a < cell.arm)
                };
                stream.skip(pick_usage(&arm.start), goals as u64);
                if self.fits_on_one_stream(t) {
                    let vector = match arm.start {
                        Start::Compose(_) => Composer::vector_usage(&stream),
                        _ => Roller::vector_usage(&stream),
                    };
                    let vectors = arm.fit.iterations.wrapping_mul(arm.fit.pairs as u64);
                    stream.skip(vector, vectors.wrapping_mul(goals as u64));
                }
            }
        }
        stream
    }
}

fn pick_usage(start: &Start) -> Usage {
    Usage {
        draws: start.draws().into(),
        normals: 0,
    }
}
