//! Each arm's first weights at each goal.

use rayon::prelude::*;

use super::{Cell, Lab, Pick, Result, missing};
use crate::sandbox::{
    COMPOSED, POOL, SandboxError, Start,
    end::End,
    kernel::Roller,
    policy::{Candidate, Policy, ZERO_POLICY},
    search::{Composer, FIRST_SCHEDULE, Learner},
};

/// Cells picked by one task. Their rollouts fill the lanes together.
const CHUNK: usize = 32;

pub(super) struct Choice {
    /// The position of the elite, or none for the zero policy.
    pub elite: Option<usize>,
    /// The elites that `compose` schedules.
    pub composed: Option<[usize; COMPOSED]>,
    replay: End,
    start: End,
}

impl Lab {
    /// For every goal of every fitted target. Runs no fit.
    pub fn picks(&mut self, arms: &[usize]) -> Result<Vec<Pick>> {
        let cells = self.choose(arms)?;
        let pick = |cell: Cell| {
            let choice = &self.choices[&cell];
            Pick {
                target: cell.target,
                goal: cell.goal,
                arm: cell.arm,
                pick: choice.elite.map_or(-1, |position| position as i64),
                replay_key: choice.replay.key(),
                d_start: choice.start.exact_score(&self.goal(cell).end),
            }
        };
        Ok(cells.into_iter().map(pick).collect())
    }

    /// Makes sure that every cell of these arms has its choice, and returns the cells.
    pub(super) fn choose(&mut self, arms: &[usize]) -> Result<Vec<Cell>> {
        let starts: Vec<_> = arms
            .iter()
            .map(|&arm| self.design.arms[arm].start.clone())
            .collect();
        self.make_pools(
            &self.fitted_targets(),
            starts.iter().filter_map(Start::repertoire),
        )?;
        if self.has_one_stream() && starts.iter().any(Start::draws) {
            self.make_all_pools()?;
        }
        arms.iter()
            .try_for_each(|&arm| self.check_enough_elites(arm))?;
        self.make_indexes(
            starts
                .iter()
                .filter_map(|start| Some(start.retrieval()?.0.clone()))
                .collect(),
        );

        let cells = self.cells(arms);
        let new = missing(&self.choices, cells.iter().copied());
        let tasks: Vec<_> = new
            .chunk_by(|a, b| a.target == b.target)
            .flat_map(|cells| cells.chunks(CHUNK))
            .collect();
        let choices: Vec<_> = tasks
            .par_iter()
            .flat_map_iter(|cells| self.choose_in_one_target(cells))
            .collect();
        self.choices.extend(new.into_iter().zip(choices));
        Ok(cells)
    }

    pub(super) fn weights(&self, arm: usize, elite: Option<usize>) -> &Policy {
        match self.design.arms[arm].start.repertoire().zip(elite) {
            Some((from, position)) => &self.repertoires[&from].elite(position).weights,
            None => &ZERO_POLICY,
        }
    }

    pub(super) fn composer(&self, cell: Cell, elites: [usize; COMPOSED]) -> Composer<'_> {
        let roller = Roller::new(self.isa, &self.terrains[cell.target]);
        Composer::new(
            roller,
            elites.map(|position| self.weights(cell.arm, Some(position))),
        )
    }

    fn check_enough_elites(&self, arm: usize) -> Result<()> {
        let arm = &self.design.arms[arm];
        let Some((retrieval, wanted)) = arm.start.retrieval() else {
            return Ok(());
        };
        let found = self.repertoires[&retrieval.from].size();
        if found < wanted {
            let repertoire = self.design.repertoires[retrieval.from].name.clone();
            return Err(SandboxError::TooFewElites {
                arm: arm.name.clone(),
                repertoire,
                found,
                wanted,
            });
        }
        Ok(())
    }

    fn choose_in_one_target(&self, cells: &[Cell]) -> Vec<Choice> {
        let shortlists: Vec<_> = cells.iter().map(|&cell| self.shortlist(cell)).collect();
        let mut candidates = Vec::new();
        for (cell, (entrants, _)) in cells.iter().zip(&shortlists) {
            candidates.extend(
                entrants
                    .iter()
                    .map(|&elite| Candidate::plain(self.weights(cell.arm, elite))),
            );
        }
        let mut roller = Roller::new(self.isa, &self.terrains[cells[0].target]);
        let mut ends = roller.roll(&candidates).iter().map(|outcome| outcome.end);
        let decide = |(&cell, (entrants, composed)): (&Cell, (Vec<_>, Option<_>))| {
            let goal = &self.goal(cell).end;
            let tried = entrants.into_iter().zip(&mut ends);
            let best = tried.min_by(|a, b| a.1.score(goal).total_cmp(&b.1.score(goal)));
            let (elite, replay) = best.unwrap_or_default();
            let start = composed.map_or(replay, |elites| {
                self.composer(cell, elites).end(&FIRST_SCHEDULE)
            });
            Choice {
                elite,
                composed,
                replay,
                start,
            }
        };
        cells.iter().zip(shortlists).map(decide).collect()
    }

    /// The policies of which the first best is the pick, and the elites of a `compose`.
    fn shortlist(&self, cell: Cell) -> (Vec<Option<usize>>, Option<[usize; COMPOSED]>) {
        let start = &self.design.arms[cell.arm].start;
        let ranked = start
            .retrieval()
            .map_or_else(Vec::new, |(retrieval, count)| {
                let key = self.goal_key(retrieval.from, &retrieval.key, cell);
                self.indexes[retrieval].nearest(self.isa, &key, count)
            });
        let member = |rank: usize| ranked.get(rank).map(|&(_, position)| position);
        let uniform = || self.pick_stream(cell).uniform();
        let entrants = match start {
            Start::Zero => vec![None],
            Start::Nearest(_) | Start::Compose(_) => vec![member(0)],
            Start::Random { from } => vec![Some(self.repertoires[from].position_at(uniform()))],
            Start::Trial(_) => (0..POOL).map(member).collect(),
            Start::PoolRandom(_) => vec![member((uniform() * POOL as f64) as usize)],
        };
        let composed =
            matches!(start, Start::Compose(_)).then(|| std::array::from_fn(|rank| ranked[rank].1));
        (entrants, composed)
    }
}
