//! Puts the questions about a ladder, and keeps what they find.

use super::{
    bars::{self, Bar},
    inquiry::{Answer, Inquiry},
    model::Goal,
    rung_name,
};
use crate::{
    expr::NodeId,
    gate::{Gate, Join},
    spec::{Class, Problem, Severity, SpecPath, Spot},
    words::listed,
};

/// The exact tests whose least passing result is shown.
const MOST_TESTS: usize = 6;
const MOST_UNDECIDED: usize = 6;
const MOST_NEAR_MISSES: usize = 4;

pub struct Review<'a> {
    pub gate: &'a Gate,
    pub inquiry: Inquiry<'a>,
    pub bars: Vec<Bar>,
    pub found: Vec<Problem>,
    /// Each question with no answer, and where it points.
    undecided: Vec<(Spot, String)>,
    is_cut_short: bool,
}

pub fn findings(gate: &Gate) -> Vec<Problem> {
    let bars = bars::all(gate);
    let watched: Vec<NodeId> = bars.iter().flat_map(|bar| bar.watched(gate)).collect();
    let mut review = Review {
        gate,
        inquiry: Inquiry::new(gate, &watched),
        bars,
        found: Vec::new(),
        undecided: Vec::new(),
        is_cut_short: false,
    };
    review.contract();
    let shadows = review.dead_parts();
    review.overlaps(&shadows);
    review.remainder();
    review.exact_tests();
    review.admit_undecided();
    review.found
}

/// The goals that bring the climb to a rung.
pub fn reaching(rung: usize) -> Vec<Goal> {
    (0..rung).map(|above| Goal::Rung(above, false)).collect()
}

impl Review<'_> {
    /// Whether there is budget for `steps` more. If not, the findings say that work was left.
    pub fn can_afford(&mut self, steps: usize) -> bool {
        self.is_cut_short |= self.inquiry.spend(steps).is_none();
        !self.is_cut_short
    }

    /// `question` follows the word "whether".
    pub fn ask(
        &mut self,
        goals: &[Goal],
        spot: &Spot,
        question: impl FnOnce() -> String,
    ) -> Answer {
        let answer = self.inquiry.ask(goals);
        if answer == Answer::Undecided {
            self.undecided.push((spot.clone(), question()));
        }
        answer
    }

    pub fn rung_spot(&self, at: usize) -> Spot {
        self.gate.rule.rungs[at].path.at("verdict").into()
    }

    pub fn inform(&mut self, problem: Problem) {
        self.found.push(problem.severity(Severity::Information));
    }

    fn contract(&mut self) {
        let spot = match self.gate.rule.asserts.first() {
            Some(assert) => Spot::Key(assert.path.clone()),
            None => return,
        };
        match self.inquiry.contract {
            Answer::Possible(_) => {}
            Answer::Undecided => self
                .undecided
                .push((spot, "the contract can hold".to_owned())),
            Answer::Never => {
                let problem = Problem::new(
                    spot,
                    "the contract can never hold, so every run is NOT-TESTABLE",
                );
                self.found.push(problem.severity(Severity::Warning));
            }
        }
    }

    /// What falls to `otherwise`.
    fn remainder(&mut self) {
        let (gate, last) = (self.gate, self.gate.rule.rungs.len() - 1);
        if last == 0 || !self.can_afford(last) {
            return;
        }
        let (spot, verdict) = (self.rung_spot(last), &gate.rule.rungs[last].verdict);
        let question = || format!("any result falls to {}", rung_name(gate, last));
        match self.ask(&reaching(last), &spot, question) {
            Answer::Undecided => {}
            Answer::Never => {
                let message =
                    format!("no result falls to `otherwise`, so it never gives {verdict}");
                self.inform(Problem::new(spot, message).help("the rungs above it leave no hole"));
            }
            Answer::Possible(known) => {
                let witness = self.near_miss(last).unwrap_or(known);
                let deciding =
                    (0..last).filter(|&at| gate.rule.rungs[at].class != Class::NotTestable);
                let shown: Vec<usize> = deciding.collect();
                let shown = if shown.is_empty() {
                    (0..last).collect()
                } else {
                    shown
                };
                let values = self.inquiry.witnesses[witness].describe(shown);
                let message =
                    format!("some results reach no rung but `otherwise`, which gives {verdict}");
                self.inform(Problem::new(spot, message).help(format!("for example {values}")));
            }
        }
    }

    /// The hole that tells most: a result that misses a GO by one clause.
    fn near_miss(&mut self, last: usize) -> Option<usize> {
        let rungs = &self.gate.rule.rungs;
        let go = rungs
            .iter()
            .position(|rung| rung.class == Class::Go && rung.join == Join::All);
        let near = go.and_then(|go| {
            let clauses = 0..rungs[go].clauses.len();
            clauses.clone().take(MOST_NEAR_MISSES).find_map(|missed| {
                let each = clauses.clone().map(|at| Goal::Clause(go, at, at != missed));
                self.inquiry
                    .illustrate(&each.chain(reaching(last)).collect::<Vec<_>>())
            })
        });
        near.or_else(|| self.inquiry.illustrate(&reaching(last)))
    }

    fn exact_tests(&mut self) {
        let gate = self.gate;
        let least = |bar: &Bar| {
            Some((
                bar.node,
                bar.least_passing(gate, &self.inquiry, &self.bars)?,
            ))
        };
        let tests = self
            .bars
            .iter()
            .filter(|bar| bar.is_exact_test(gate))
            .take(MOST_TESTS);
        let mut left: Vec<_> = tests.filter_map(least).collect();
        // A check that voids the test is not one that anybody hopes to pass.
        let deciding = (gate.rule.rungs.iter()).filter(|rung| rung.class != Class::NotTestable);
        for clause in deciding.flat_map(|rung| &rung.clauses) {
            if left.is_empty() {
                return;
            }
            let under = gate.program.under([clause.node]);
            for (_, (message, help)) in left.extract_if(.., |(node, _)| under.contains(node)) {
                self.inform(Problem {
                    help,
                    ..Problem::new(clause.path.clone(), message)
                });
            }
            if !self.can_afford(10 * under.len()) {
                return;
            }
        }
    }

    fn admit_undecided(&mut self) {
        let mut questions: Vec<String> = (self.undecided.iter().take(MOST_UNDECIDED))
            .map(|(_, question)| format!("whether {question}"))
            .collect();
        if self.is_cut_short || self.undecided.len() > MOST_UNDECIDED {
            questions.push("other questions about the ladder".to_owned());
        }
        let spot = self
            .undecided
            .first()
            .map_or(Spot::Key(SpecPath::of("ladder")), |(spot, _)| spot.clone());
        if !questions.is_empty() {
            let help = "neither an example nor a proof was found within the limit of work, so this is no sign of a flaw or of its absence";
            self.inform(
                Problem::new(spot, format!("not decided: {}", listed(questions))).help(help),
            );
        }
    }
}
