//! The verdict and its reason in one sentence, and the ladder as a table.

use super::{Dossier, Sheet, Text, sentence::Role};
use crate::{
    gate::{Clause, Join},
    ladder::{Ending, State},
    spec::Class,
    words::{counted, listed},
};

const MOST_REASONS: usize = 2;
/// In bytes. Past it, the headline gives one reason.
const LONGEST_REASONS: usize = 200;

/// The contract or a rung, with its clauses' states.
pub struct Step<'a> {
    /// `contract`, or the rung's number from 1 and its verdict.
    pub name: String,
    pub role: Role,
    pub clauses: Vec<(&'a Clause, State)>,
}

impl Dossier<'_> {
    /// The contract, and then each rung.
    pub fn steps(&self) -> Vec<Step<'_>> {
        let (rule, decision) = (&self.gate.rule, &self.decision);
        let contract = Step {
            name: "contract".to_owned(),
            role: Role::Assert,
            clauses: rule
                .asserts
                .iter()
                .zip(decision.asserts.iter().copied())
                .collect(),
        };
        let rungs =
            rule.rungs
                .iter()
                .zip(&decision.rungs)
                .zip(1..)
                .map(|((rung, states), number)| Step {
                    name: format!("{number}. {}", rung.verdict),
                    role: Role::InRung(rung.class),
                    clauses: rung
                        .clauses
                        .iter()
                        .zip(states.clauses.iter().copied())
                        .collect(),
                });
        [contract].into_iter().chain(rungs).collect()
    }

    /// The step whose clauses give the reason, and their state. Below `otherwise` that is the GO that was missed.
    pub fn deciding(&self) -> (Step<'_>, State) {
        let rungs = &self.gate.rule.rungs;
        let (at, state) = match self.decision.ending {
            Ending::Contract if self.decision.asserts.contains(&State::Fails) => (0, State::Fails),
            Ending::Contract => (0, State::Undefined),
            Ending::Undefined(at) => (at + 1, State::Undefined),
            Ending::Rung(at) if rungs[at].join != Join::Otherwise => (at + 1, State::Holds),
            Ending::Rung(at) => {
                let go = rungs[..at].iter().position(|rung| rung.class == Class::Go);
                (go.map_or(at, |go| go + 1), State::Fails)
            }
        };
        (self.steps().swap_remove(at), state)
    }

    pub fn headline(&self) -> Text {
        let (ending, verdict) = (self.decision.ending, &self.verdict);
        let below = self
            .gate
            .rule
            .rungs
            .iter()
            .zip(&self.decision.rungs)
            .skip(ending.rungs_reached());
        let also = below.filter(|(rung, states)| {
            states.state == State::Holds && rung.class != verdict.class && rung.class.is_adverse()
        });
        let also: indexmap::IndexSet<_> = also.map(|(rung, _)| &rung.verdict).collect();
        let qualifiers = [
            self.gate
                .spec
                .reanalysis
                .then(|| "as a reanalysis".to_owned()),
            (!also.is_empty()).then(|| format!("though {} also holds", listed(also))),
            self.log
                .is_withdrawn()
                .then(|| "since withdrawn".to_owned()),
        ];
        let name = [verdict.verdict.clone()]
            .into_iter()
            .chain(qualifiers.into_iter().flatten());
        Text::strong(name.collect::<Vec<_>>().join(", ")) + ": " + self.reason() + "."
    }

    fn reason(&self) -> Text {
        let unreproduced = self
            .verdict
            .reproduced
            .iter()
            .filter(|gate| gate.state != State::Holds);
        let unreproduced = Text::joined(unreproduced.map(|gate| Text::code(&gate.name)), ", ");
        if !unreproduced.is_empty() {
            return Text::plain(
                "the contract failed, since measuring again did not give the record of ",
            ) + unreproduced;
        }
        let (step, state) = self.deciding();
        let clauses: Vec<_> = step
            .clauses
            .iter()
            .filter(|(_, its)| *its == state)
            .collect();
        let verdict = step
            .name
            .split_once(' ')
            .map_or("the contract", |(_, verdict)| verdict);
        let opening = match (self.decision.ending, state) {
            (Ending::Contract, State::Undefined) => {
                "the contract could not be checked, since ".to_owned()
            }
            (Ending::Contract, _) => "the contract failed, since ".to_owned(),
            (_, State::Undefined) => format!("the {verdict} rung could not be decided, since "),
            _ if clauses.is_empty() => return "no other rung holds".into(),
            (_, State::Fails) if step.role.is_trigger() => {
                format!("the {verdict} rung does not hold, since ")
            }
            (_, State::Fails) => format!("{verdict} was missed, since "),
            _ => String::new(),
        };
        let mut reasons: Vec<Text> = (clauses.iter().take(MOST_REASONS))
            .map(|(clause, _)| {
                self.numbers(clause, state, step.role) + " (" + Text::code(&clause.name) + ")"
            })
            .collect();
        if reasons.iter().map(|it| it.bare().len()).sum::<usize>() > LONGEST_REASONS {
            reasons.truncate(1);
        }
        let rest = Some(clauses.len() - reasons.len()).filter(|&rest| rest > 0);
        let rest = rest.map(|rest| {
            let outcome = match state {
                State::Undefined => "had no value",
                _ => step.role.outcome(state),
            };
            format!("{} {outcome}", counted(rest, "more clause")).into()
        });
        Text::plain(&opening) + Text::joined(reasons.into_iter().chain(rest), ", and ")
    }

    pub fn consequence(&self) -> Option<&str> {
        self.decision.ending.rung(self.gate)?.consequence.as_deref()
    }

    /// A row for each clause, in order.
    pub fn ladder(&self) -> Sheet {
        let mut sheet = Sheet::new(["rung", "clause", "outcome", "numbers"]);
        let outcome = |role: Role, state| match role.is_miss(state) || state == State::Undefined {
            true => Text::strong(role.outcome(state)),
            false => Text::plain(role.outcome(state)),
        };
        for (at, step) in self.steps().into_iter().enumerate() {
            let reproduced = self
                .verdict
                .reproduced
                .iter()
                .filter(|_| at == 0)
                .map(|gate| {
                    let numbers = if gate.state == State::Holds {
                        "gives its record"
                    } else {
                        "does not give its record"
                    };
                    [
                        Text::plain("reproduce ") + Text::code(&gate.name),
                        outcome(step.role, gate.state),
                        numbers.into(),
                    ]
                });
            let clauses = step.clauses.iter().map(|&(clause, state)| {
                [
                    Text::code(&clause.name),
                    outcome(step.role, state),
                    self.numbers(clause, state, step.role),
                ]
            });
            let state = at
                .checked_sub(1)
                .map(|rung| self.decision.rungs[rung].state);
            let decides = at == self.decision.ending.rungs_reached();
            let otherwise = (at == self.gate.rule.rungs.len()).then(|| {
                [
                    "otherwise".into(),
                    if decides {
                        Text::strong("reached")
                    } else {
                        "not reached".into()
                    },
                    Text::default(),
                ]
            });
            let mut name = match state {
                _ if decides => Text::strong(format!("{} (decides)", step.name)),
                Some(State::Holds) => Text::strong(format!("{} (also holds)", step.name)),
                _ => Text::plain(&step.name),
            };
            for row in reproduced.chain(clauses).chain(otherwise) {
                sheet
                    .rows
                    .push([std::mem::take(&mut name)].into_iter().chain(row).collect());
            }
        }
        sheet
    }
}
