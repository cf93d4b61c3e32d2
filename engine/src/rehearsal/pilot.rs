//! A sandbox gate's blind clauses, measured for real on seeds that it did not register.

use serde::Serialize;

use crate::{
    data::Observations,
    error::{Cause, Error, Result},
    expr::{Evaluator, Op},
    gate::{Clause, Gate, Rule},
    ladder::{Evidence, Reading, State, Table, climb, evidence, rows},
    sandbox::Isa,
    source::{Source, sandbox::Labs},
    spec::Class,
};

/// Far from the seeds that people write, so that a world such as `seed + 4` is not a registered one either.
const FIRST_SEED: u64 = 1_000_000;

#[derive(Clone, Debug, Serialize)]
pub struct Pilot {
    pub seeds: Vec<u64>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub clause: String,
    pub source: String,
    /// The verdict of its rung, or `None` for an assert.
    pub rung: Option<String>,
    pub state: State,
    /// Whether the same state on the registered seeds would count against GO.
    #[serde(rename = "warning")]
    pub is_warning: bool,
    /// Both sides of each comparison in the clause, cell by cell.
    pub values: Vec<Table>,
}

/// As many seeds as the gate registered, and none of them. It fails if there is nothing to pilot.
pub fn pilot_seeds(gate: &Gate) -> Result<Vec<u64>> {
    if gate.spec.sandbox.is_none() {
        let error = Error::new(Cause::Usage, "only a gate with `[sandbox]` has a pilot");
        return Err(error.help("`gatec run --trial` tries a draft's tables and commands"));
    }
    if !(gate.rule.clauses()).any(|c| !c.needs.is_empty() && gate.is_blind(&c.needs)) {
        let help = "a NOT-TESTABLE rung on `pick` or `replay_key` would show that the arms differ";
        return Err(Error::failed("the gate has no blind clause to pilot").help(help));
    }
    let registered = gate.spec.seeds();
    let others = (FIRST_SEED..).filter(|seed| !registered.contains(seed));
    Ok(others.take(registered.len()).collect())
}

/// Scores every blind clause, whatever the ones before it gave. It runs no fit.
pub fn pilot(gate: &Gate, seeds: Vec<u64>, isa: Isa, show_progress: bool) -> Result<Pilot> {
    let escalated_goals = gate
        .spec
        .escalate
        .as_ref()
        .map_or(0, |to| to.goals as usize);
    let designs = gate.designs(&seeds, &gate.scope)?;
    let mut labs = Labs::new(designs, escalated_goals, isa, show_progress);
    let mut evaluator = Evaluator::new(&gate.program, Observations::new(&gate.grid_on(&seeds)));
    let escalation = Gate {
        rule: Rule {
            escalate: (gate.rule.escalate.clone()).filter(|when| gate.is_blind(&when.needs)),
            ..Rule::default()
        },
        ..gate.clone()
    };
    climb(&escalation, &mut evaluator, &mut labs, true)?;

    let asserts = gate.rule.asserts.iter().map(|clause| (None, clause));
    let rungs = gate.rule.rungs.iter();
    let in_rungs =
        rungs.flat_map(|rung| rung.clauses.iter().map(move |clause| (Some(rung), clause)));
    let mut findings = Vec::new();
    for (rung, clause) in asserts
        .chain(in_rungs)
        .filter(|(_, c)| gate.is_blind(&c.needs))
    {
        labs.measure(&clause.needs, evaluator.observations_mut())?;
        let truth = evaluator.truth(clause.node)?;
        findings.push(Finding {
            clause: clause.name.clone(),
            source: clause.source.clone(),
            rung: rung.map(|rung| rung.verdict.clone()),
            values: values(&mut evaluator, clause)?,
            state: truth.into(),
            is_warning: truth != Some(rung.is_none_or(|rung| rung.class == Class::Go)),
        });
    }
    Ok(Pilot { seeds, findings })
}

fn values(evaluator: &mut Evaluator, clause: &Clause) -> Result<Vec<Table>> {
    let found = evidence(evaluator, clause.node)?;
    let (program, grid) = (evaluator.program(), evaluator.observations().grid());
    let table = |evidence: &Evidence| {
        let subject = program.print(evidence.subject, grid);
        let bar = evidence
            .bar
            .filter(|&bar| !matches!(program[bar].op, Op::Constant(..)));
        let bar = bar.map(|bar| program.print(bar, grid));
        let row = |reading: &Reading| {
            let sides = [Some(subject.clone()), bar.clone()].into_iter();
            let sides = sides.zip([reading.value, reading.bar]);
            let sides =
                sides.filter_map(|(name, x)| Some((name?, rows::json(grid, evidence.kind, x))));
            rows::labels(grid, evidence.axes, reading.cell)
                .into_iter()
                .chain(sides)
                .collect()
        };
        evidence.readings.iter().map(row).collect()
    };
    Ok(found.iter().map(table).collect())
}
