use serde::{Deserialize, Serialize};

use crate::{
    data::{Cell, Needs},
    gate::{Clause, Gate, Join, Rung},
    spec::Class,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Holds,
    Fails,
    Undefined,
    NotScored,
}

impl From<Option<bool>> for State {
    fn from(truth: Option<bool>) -> Self {
        match truth {
            Some(true) => Self::Holds,
            Some(false) => Self::Fails,
            None => Self::Undefined,
        }
    }
}

impl Join {
    /// The state of one clause that settles the whole rung.
    pub fn settled_by(self) -> State {
        match self {
            Self::Any => State::Holds,
            Self::All | Self::Otherwise => State::Fails,
        }
    }

    pub fn of(self, clauses: &[State]) -> State {
        let strongest = [self.settled_by(), State::NotScored, State::Undefined];
        let found = strongest.into_iter().find(|state| clauses.contains(state));
        found.unwrap_or(State::from(Some(self != Self::Any)))
    }
}

/// Where the climb stopped. Rungs count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(tag = "by", content = "rung", rename_all = "kebab-case")]
pub enum Ending {
    /// An assert or a reproduction failed.
    Contract,
    Rung(usize),
    /// Undefined values left this rung neither true nor false.
    Undefined(usize),
}

impl Ending {
    /// The rung that holds.
    pub fn rung(self, gate: &Gate) -> Option<&Rung> {
        match self {
            Self::Rung(at) => gate.rule.rungs.get(at),
            Self::Contract | Self::Undefined(_) => None,
        }
    }

    pub fn class(self, gate: &Gate) -> Class {
        self.rung(gate)
            .map_or(Class::NotTestable, |rung| rung.class)
    }

    pub fn verdict(self, gate: &Gate) -> &str {
        (self.rung(gate)).map_or(Class::NotTestable.verdict(), |rung| &rung.verdict)
    }

    /// How many rungs the climb came to.
    pub fn rungs_reached(self) -> usize {
        match self {
            Self::Contract => 0,
            Self::Rung(at) | Self::Undefined(at) => at + 1,
        }
    }

    /// How many successors the verdict allows, if there is a cap.
    pub fn rerolls(self, gate: &Gate) -> Option<u32> {
        let default = (self.class(gate) == Class::NotTestable).then_some(1);
        self.rung(gate).and_then(|rung| rung.rerolls).or(default)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RungStates {
    pub state: State,
    pub clauses: Vec<State>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    pub ending: Ending,
    pub asserts: Vec<State>,
    /// The `(seed, target)` cells that got more goals, if the climb came as far as asking.
    pub escalated: Option<Vec<Cell>>,
    pub rungs: Vec<RungStates>,
}

impl Decision {
    /// Every clause with its state, in the order of [`crate::gate::Rule::clauses`].
    pub fn clauses<'a>(&self, gate: &'a Gate) -> impl Iterator<Item = (&'a Clause, State)> {
        let in_rungs = self.rungs.iter().flat_map(|rung| &rung.clauses);
        let states = self.asserts.iter().chain(in_rungs).copied();
        gate.rule.clauses().zip(states)
    }

    /// What the scored clauses and the escalation have read.
    pub fn read(&self, gate: &Gate) -> Needs {
        let scored = self
            .clauses(gate)
            .filter(|(_, state)| *state != State::NotScored);
        let escalation = gate
            .rule
            .escalate
            .iter()
            .filter(|_| self.escalated.is_some());
        let all = scored.map(|(clause, _)| clause).chain(escalation);
        all.flat_map(|clause| &clause.needs).copied().collect()
    }
}
