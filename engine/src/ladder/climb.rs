use super::{Decision, Ending, RungStates, State};
use crate::{
    data::{Cell, Domain, Needs, Observations, value},
    error::{Error, Result},
    expr::Evaluator,
    gate::{Clause, Gate, Join},
    source::Source,
    spec::Class,
};

/// The source of a climb over stored observations: it has nothing more to give.
pub struct InHand;

impl Source for InHand {
    fn measure(&mut self, needs: &Needs, observations: &mut Observations) -> Result<()> {
        match needs.difference(observations.in_hand()).next() {
            None => Ok(()),
            Some(need) => Err(Error::broken(format!(
                "the rule needs `{}`, which the observations lack",
                observations.grid()[need.measure].name
            ))),
        }
    }
}

/// Scores the contract and then the rungs, in order, until one holds. It scores no clause that the
/// verdict does not need, and asks `source` only for what the next clause reads.
pub fn climb(
    gate: &Gate,
    evaluator: &mut Evaluator,
    source: &mut dyn Source,
    is_reproduced: bool,
) -> Result<Decision> {
    let rule = &gate.rule;
    let unscored = |clauses: &[Clause]| vec![State::NotScored; clauses.len()];
    let mut decision = Decision {
        ending: Ending::Contract,
        asserts: unscored(&rule.asserts),
        escalated: None,
        rungs: (rule.rungs.iter())
            .map(|rung| RungStates {
                state: State::NotScored,
                clauses: unscored(&rung.clauses),
            })
            .collect(),
    };
    let mut climber = Climber { evaluator, source };
    if !is_reproduced
        || climber.settle(Join::All, &rule.asserts, &mut decision.asserts)? != State::Holds
    {
        return Ok(decision);
    }
    if let Some(when) = &rule.escalate {
        let cells = decision
            .escalated
            .insert(climber.cells_to_escalate(gate, when)?);
        if !cells.is_empty() {
            (climber.source).escalate(cells, climber.evaluator.observations_mut())?;
            if climber.settle(Join::All, &rule.asserts, &mut decision.asserts)? != State::Holds {
                return Ok(decision);
            }
        }
    }
    for (at, (rung, states)) in rule.rungs.iter().zip(&mut decision.rungs).enumerate() {
        states.state = climber.settle(rung.join, &rung.clauses, &mut states.clauses)?;
        match states.state {
            State::Fails => continue,
            State::Holds => decision.ending = Ending::Rung(at),
            State::Undefined | State::NotScored => decision.ending = Ending::Undefined(at),
        }
        break;
    }
    Ok(decision)
}

/// The decision on stored observations, with every other clause scored whose data they hold. After
/// NOT-TESTABLE no lower rung is.
pub fn decide(gate: &Gate, evaluator: &mut Evaluator, is_reproduced: bool) -> Result<Decision> {
    let mut decision = climb(gate, evaluator, &mut InHand, is_reproduced)?;
    let mut score = |clauses: &[Clause], states: &mut [State]| -> Result<()> {
        for (clause, state) in clauses.iter().zip(states) {
            if clause.needs.is_subset(evaluator.observations().in_hand()) {
                *state = evaluator.truth(clause.node)?.into();
            }
        }
        Ok(())
    };
    score(&gate.rule.asserts, &mut decision.asserts)?;
    let scored = match decision.ending.class(gate) {
        Class::NotTestable => decision.ending.rungs_reached(),
        _ => gate.rule.rungs.len(),
    };
    let rungs = gate.rule.rungs.iter().zip(&mut decision.rungs).take(scored);
    for (rung, states) in rungs.filter(|(rung, _)| rung.join != Join::Otherwise) {
        score(&rung.clauses, &mut states.clauses)?;
        states.state = rung.join.of(&states.clauses);
    }
    Ok(decision)
}

struct Climber<'a, 'b> {
    evaluator: &'a mut Evaluator<'b>,
    source: &'a mut dyn Source,
}

impl Climber<'_, '_> {
    fn fetch(&mut self, clause: &Clause) -> Result<()> {
        if clause
            .needs
            .is_subset(self.evaluator.observations().in_hand())
        {
            return Ok(());
        }
        let observations = self.evaluator.observations_mut();
        self.source.measure(&clause.needs, observations)?;
        // A clause must never be scored on part of its data.
        InHand.measure(&clause.needs, observations)
    }

    fn settle(&mut self, join: Join, clauses: &[Clause], states: &mut [State]) -> Result<State> {
        for (clause, state) in clauses.iter().zip(&mut *states) {
            self.fetch(clause)?;
            *state = self.evaluator.truth(clause.node)?.into();
            if *state == join.settled_by() {
                break;
            }
        }
        Ok(join.of(states))
    }

    /// Judged on the first goals alone, so that stored observations give the same cells.
    fn cells_to_escalate(&mut self, gate: &Gate, when: &Clause) -> Result<Vec<Cell>> {
        self.fetch(when)?;
        let axes = &gate.grid.axes;
        let (Some(sandbox), Some(goal)) = (&gate.spec.sandbox, axes.find("goal")) else {
            return Ok(Vec::new());
        };
        let first =
            (self.evaluator.observations()).along(goal, |goal| goal < sandbox.goals.count());
        let holds = Evaluator::new(&gate.program, first).value(when.node)?;
        let pools = ["seed", "target"]
            .into_iter()
            .filter_map(|name| axes.find(name));
        let mut cells = Domain::full(axes, pools.collect()).cells(axes);
        cells.retain(|&cell| {
            let truth = holds.get(cell.project(axes.mask(holds.axes)));
            let is_fitted = sandbox.targets[axes.position("target", cell) as usize].is_fitted();
            is_fitted && truth.and_then(value::truth) == Some(true)
        });
        Ok(cells)
    }
}
