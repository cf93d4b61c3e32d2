//! Every answer about a random ladder, held against the real evaluator on many data sets.

use std::collections::BTreeSet;

use gatec::{
    analysis::{Answer, Goal, Inquiry},
    data::{Batch, Cell, Domain, MeasureId, Observations, value},
    expr::Evaluator,
    gate::{Gate, Join},
    ladder::State,
};

use crate::{
    compile,
    random_gate::{Dice, Units},
};

const LATTICE: [f64; 3] = [0.0, 0.5, 2.0];
/// With values at the very edge of equality on paper, and ones that overflow or cancel.
const AWKWARD: [f64; 20] = [
    -2.0,
    -1.0,
    -0.3,
    0.0,
    0.0,
    0.1,
    0.2,
    0.5,
    0.7,
    0.6999999999993,
    0.7000000000007,
    1.0,
    1.0,
    0.9999999999990001,
    2.0,
    3.0,
    5e-324,
    1e20,
    -1e308,
    f64::NAN,
];
const RANDOM_DATA_SETS: usize = 1200;

/// The truth of each assert, and then of each rung's clauses.
type Outcome = Vec<Option<bool>>;

fn outcome(gate: &Gate, evaluator: &mut Evaluator) -> Outcome {
    let clauses = gate.rule.clauses();
    clauses
        .map(|clause| evaluator.truth(clause.node).unwrap())
        .collect()
}

fn meets(gate: &Gate, outcome: &Outcome, goal: Goal) -> bool {
    let states: Vec<State> = outcome.iter().map(|&truth| truth.into()).collect();
    let (asserts, rungs) = (gate.rule.asserts.len(), &gate.rule.rungs);
    let start = |rung: usize| {
        asserts
            + rungs[..rung]
                .iter()
                .map(|own| own.clauses.len())
                .sum::<usize>()
    };
    let (state, holds) = match goal {
        Goal::Contract => (Join::All.of(&states[..asserts]), true),
        Goal::Rung(at, holds) => (rungs[at].join.of(&states[start(at)..start(at + 1)]), holds),
        Goal::Clause(rung, at, holds) => (states[start(rung) + at], holds),
    };
    state == State::from(Some(holds))
}

/// Those of every data set on a lattice, and of many awkward ones.
fn outcomes(gate: &Gate, units: Units, dice: &mut Dice) -> BTreeSet<Outcome> {
    let mut grid = gate.grid.clone();
    let unit = grid.axes.find("unit").unwrap();
    grid.axes
        .set_labels(unit, ["1", "2", "3"].into_iter().collect());
    let arms = Domain::full(&grid.axes, grid.axes.arm().unwrap().into()).cells(&grid.axes);
    let field = grid.axes[unit].field;
    let mut cells: Vec<Cell> = (0..6)
        .map(|at| arms[at / 3].with(field, at as u32 % 3))
        .collect();
    cells.sort();
    let mut data_sets: Vec<Vec<(Cell, f64)>> = Vec::new();
    for code in 0..LATTICE.len().pow(6) {
        let values = (0..6).map(|at| LATTICE[code / LATTICE.len().pow(at) % LATTICE.len()]);
        data_sets.push(cells.iter().copied().zip(values).collect());
    }
    for _ in 0..RANDOM_DATA_SETS {
        let (few, gaps) = ([(); 3].map(|()| dice.pick(&AWKWARD)), dice.pick(&[1, 2, 3]));
        let cell = |&cell: &Cell| match (units, dice.pick(&[0, 1, 2, 3, 4, 5]) < gaps) {
            (Units::Open, true) => None,
            (Units::Droppable, true) => Some((cell, value::DROPPED)),
            (Units::Closed, true) => Some((cell, dice.pick(&AWKWARD))),
            _ => Some((cell, dice.pick(&few))),
        };
        data_sets.push(cells.iter().filter_map(cell).collect());
    }
    let score = |data: Vec<(Cell, f64)>| {
        let ((cells, values), mut observations) =
            (data.into_iter().unzip(), Observations::new(&grid));
        observations.add(Batch {
            cells,
            open_labels: Vec::new(),
            columns: vec![(MeasureId(0), values)],
        });
        outcome(gate, &mut Evaluator::new(&gate.program, observations))
    };
    data_sets.into_iter().map(score).collect()
}

/// Those that `check` asks.
fn questions(gate: &Gate) -> Vec<Vec<Goal>> {
    let mut all = Vec::new();
    for (at, rung) in gate.rule.rungs.iter().enumerate() {
        let mut decides: Vec<Goal> = (0..at).map(|above| Goal::Rung(above, false)).collect();
        decides.push(Goal::Rung(at, true));
        for lower in at + 1..gate.rule.rungs.len() - 1 {
            all.push([&decides[..], &[Goal::Rung(lower, true)]].concat());
        }
        all.push(decides);
        for clause in 0..rung.clauses.len() {
            all.extend([true, false].map(|holds| vec![Goal::Clause(at, clause, holds)]));
        }
    }
    all
}

/// The share of its questions that were decided.
fn examine(units: Units, gates: u64) -> f64 {
    let (mut possible, mut never, mut undecided) = (0, 0, 0);
    let gates = std::env::var("GATEC_RANDOM_GATES").map_or(gates, |more| more.parse().unwrap());
    for seed in 0..gates {
        let mut dice = Dice::new(seed);
        let text = dice.gate(units);
        let gate = compile(&text);
        let (outcomes, mut inquiry) = (outcomes(&gate, units, &mut dice), Inquiry::new(&gate, &[]));
        let is_met = |outcome: &Outcome, goals: &[Goal]| {
            goals.iter().all(|&goal| meets(&gate, outcome, goal))
        };
        let premises: &[Goal] = match inquiry.contract {
            Answer::Never => {
                assert!(
                    !outcomes.iter().any(|one| is_met(one, &[Goal::Contract])),
                    "{text}"
                );
                &[]
            }
            _ => &[Goal::Contract],
        };
        for question in questions(&gate) {
            let goals = [premises, &question].concat();
            match inquiry.ask(&question) {
                Answer::Possible(at) => {
                    let data = inquiry.witnesses[at].observations().clone();
                    let again = outcome(&gate, &mut Evaluator::new(&gate.program, data));
                    assert!(
                        is_met(&again, &goals),
                        "a false witness of {goals:?} in\n{text}"
                    );
                    possible += 1;
                }
                Answer::Never => {
                    assert!(
                        !outcomes.iter().any(|one| is_met(one, &goals)),
                        "a false never of {goals:?} in\n{text}"
                    );
                    never += 1;
                }
                Answer::Undecided => {
                    let is_known = outcomes.iter().any(|one| is_met(one, &goals));
                    println!(
                        "undecided, and met by brute force: {is_known}, {goals:?} in\n{}",
                        &text[text.find("stats.d").unwrap()..]
                    );
                    undecided += 1;
                }
            }
        }
    }
    println!("{units:?}: {possible} witnesses, {never} proofs, {undecided} undecided");
    assert!(never > gates / 4, "too few proofs to test");
    (possible + never) as f64 / (possible + never + undecided) as f64
}

#[test]
fn answers_are_true_and_nearly_all_questions_are_decided() {
    assert!(examine(Units::Closed, 150) >= 0.95);
}

#[test]
fn answers_stay_true_when_cells_may_be_dropped() {
    assert!(examine(Units::Droppable, 60) >= 0.95);
}

#[test]
fn answers_stay_true_on_an_open_axis() {
    assert!(examine(Units::Open, 60) >= 0.9);
}
