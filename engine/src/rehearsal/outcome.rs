use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::Chance;
use crate::{
    error::Result,
    expr::Evaluator,
    gate::{Clause, Gate, Join, Scenario},
    ladder::{Decision, Ending, State},
    source::Source,
    spec::Class,
};

/// What the runs of one scenario gave.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub scenario: String,
    pub about: Option<String>,
    pub hypothesis_holds: bool,
    /// How many labels each open axis had.
    pub sizes: BTreeMap<String, u32>,
    pub runs: u32,
    /// Any verdict of the class `go`.
    pub go: Chance,
    /// In the ladder's order.
    pub verdicts: Vec<VerdictChance>,
    /// The most frequent first. One run can have several.
    pub blockers: Vec<Blocker>,
    /// The runs in which some cell got more goals, if the gate can escalate.
    pub escalated: Option<Chance>,
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct VerdictChance {
    pub verdict: String,
    pub class: Class,
    #[serde(flatten)]
    pub chance: Chance,
}

/// A clause that stood between a run and GO.
#[derive(Clone, Debug, Serialize)]
pub struct Blocker {
    pub clause: String,
    /// The verdict of its rung, or `None` for an assert.
    pub rung: Option<String>,
    pub state: State,
    #[serde(flatten)]
    pub chance: Chance,
}

/// A clause's rung, or `None` for the contract, and its position there.
type Place = (Option<usize>, usize);

#[derive(Debug, Default)]
pub struct Tally {
    runs: u32,
    go: u32,
    escalated: u32,
    endings: BTreeMap<Ending, u32>,
    blockers: BTreeMap<(Place, Option<bool>), u32>,
}

fn clauses_of(gate: &Gate, rung: Option<usize>) -> &[Clause] {
    rung.map_or(&gate.rule.asserts, |at| &gate.rule.rungs[at].clauses)
}

impl Tally {
    pub fn count(&mut self, gate: &Gate, decision: &Decision) {
        self.runs += 1;
        self.go += u32::from(decision.ending.class(gate) == Class::Go);
        self.escalated += u32::from(decision.escalated.iter().any(|cells| !cells.is_empty()));
        *self.endings.entry(decision.ending).or_default() += 1;
    }

    /// Counts what failed in each GO rung that the run came to, and what kept it from the others.
    pub fn blame(
        &mut self,
        gate: &Gate,
        decision: &Decision,
        evaluator: &mut Evaluator,
        source: &mut dyn Source,
    ) -> Result<()> {
        let (rungs, ending) = (&gate.rule.rungs, decision.ending);
        if ending.class(gate) == Class::Go {
            return Ok(());
        }
        let (reached, below) = rungs.split_at(ending.rungs_reached());
        let go = (0..reached.len()).filter(|&at| rungs[at].class == Class::Go);
        // Each with the value that would have helped.
        let mut suspects: Vec<_> = go.map(|at| (Some(at), true)).collect();
        match ending {
            Ending::Contract => suspects.push((None, true)),
            Ending::Rung(at) | Ending::Undefined(at) => {
                let is_in_the_way =
                    rungs[at].class != Class::Go && rungs[at].join != Join::Otherwise;
                if is_in_the_way && below.iter().any(|rung| rung.class == Class::Go) {
                    suspects.push((Some(at), false));
                }
            }
        }
        for (rung, helpful) in suspects {
            for (at, clause) in clauses_of(gate, rung).iter().enumerate() {
                if !clause.needs.is_subset(evaluator.observations().in_hand()) {
                    source.measure(&clause.needs, evaluator.observations_mut())?;
                }
                let truth = evaluator.truth(clause.node)?;
                if truth != Some(helpful) {
                    *self.blockers.entry(((rung, at), truth)).or_default() += 1;
                }
            }
        }
        Ok(())
    }

    #[must_use]
    pub fn merged(mut self, other: Self) -> Self {
        fn add<K: Ord>(ours: &mut BTreeMap<K, u32>, theirs: BTreeMap<K, u32>) {
            (theirs.into_iter()).for_each(|(key, count)| *ours.entry(key).or_default() += count);
        }
        self.runs += other.runs;
        self.go += other.go;
        self.escalated += other.escalated;
        add(&mut self.endings, other.endings);
        add(&mut self.blockers, other.blockers);
        self
    }

    pub fn go(&self) -> Chance {
        Chance::new(self.go, self.runs)
    }

    pub fn outcome(&self, gate: &Gate, scenario: &Scenario, assumptions: &[String]) -> Outcome {
        let chance = |count| Chance::new(count, self.runs);
        let rungs = (0..gate.rule.rungs.len()).map(|at| (Ending::Rung(at), 0));
        let mut verdicts: IndexMap<(&str, Class), u32> = IndexMap::new();
        for (ending, count) in rungs.chain(self.endings.clone()) {
            *(verdicts.entry((ending.verdict(gate), ending.class(gate)))).or_default() += count;
        }
        let verdict = |((verdict, class), count): ((&str, _), _)| VerdictChance {
            verdict: verdict.to_owned(),
            class,
            chance: chance(count),
        };
        let blocker = |(&((rung, at), truth), &count): (&(Place, Option<bool>), _)| Blocker {
            clause: clauses_of(gate, rung)[at].name.clone(),
            rung: rung.map(|at| gate.rule.rungs[at].verdict.clone()),
            state: truth.into(),
            chance: chance(count),
        };
        let mut blockers: Vec<_> = self.blockers.iter().map(blocker).collect();
        blockers.sort_by_key(|blocker| std::cmp::Reverse(blocker.chance.count));
        Outcome {
            scenario: scenario.name.clone(),
            about: scenario.about.clone(),
            hypothesis_holds: scenario.hypothesis_holds,
            sizes: (scenario.sizes.iter())
                .map(|(&axis, &size)| (gate.grid.axes[axis].name.clone(), size))
                .collect(),
            runs: self.runs,
            go: self.go(),
            verdicts: verdicts.into_iter().map(verdict).collect(),
            blockers,
            escalated: gate.rule.escalate.is_some().then(|| chance(self.escalated)),
            assumptions: assumptions.to_vec(),
        }
    }
}
