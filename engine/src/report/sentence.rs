//! A clause's numbers in words.

use super::{Dossier, Numbers, Text};
use crate::{
    data::Kind,
    expr::{Comparison, Op, Reducer},
    gate::Clause,
    ladder::{Evidence, Reading, State},
    spec::Class,
    words::{counted, listed},
};

const MOST_PHRASES: usize = 3;

/// What it means for a clause to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Assert,
    InRung(Class),
}

impl Role {
    pub fn is_trigger(self) -> bool {
        matches!(self, Self::InRung(class) if class.is_adverse())
    }

    /// Whether the clause stands in the way of a GO.
    pub fn is_miss(self, state: State) -> bool {
        state == State::from(Some(self.is_trigger()))
    }

    pub fn outcome(self, state: State) -> &'static str {
        match state {
            State::NotScored => "not scored",
            State::Undefined => "undefined",
            _ if !self.is_miss(state) => "passed",
            _ if self.is_trigger() => "fired",
            _ => "failed",
        }
    }
}

impl Dossier<'_> {
    /// The comparisons that gave the clause its state.
    pub fn numbers(&self, clause: &Clause, state: State, role: Role) -> Text {
        let all = self.evidence_of(clause);
        let has = |evidence: &Evidence, truth| {
            evidence
                .readings
                .iter()
                .any(|reading| reading.holds == truth)
        };
        let is_told = |evidence: &&Evidence| {
            let of_count = || all.iter().any(|other| self.count_axes(other).is_some());
            match state {
                State::NotScored => false,
                State::Undefined => has(evidence, None),
                _ if evidence.is_detail && !of_count() => false,
                _ => has(
                    evidence,
                    Some((state == State::Holds) != evidence.is_negated),
                ),
            }
        };
        let mut told: Vec<&Evidence> = all.iter().filter(is_told).collect();
        told.sort_by_key(|evidence| self.count_axes(evidence).is_some());
        if told.is_empty() && state != State::NotScored {
            return Text::plain("no cell gives it a value");
        }
        let is_bar = all.len() == 1 && !matches!(role, Role::InRung(Class::Stop | Class::Partial));
        let phrases = told.iter().take(MOST_PHRASES).map(|evidence| match state {
            State::Undefined => self.undefined(evidence),
            _ => (is_bar
                .then(|| self.against_bar(evidence, role, state))
                .flatten())
            .unwrap_or_else(|| self.compared(evidence)),
        });
        let more = told
            .len()
            .checked_sub(MOST_PHRASES)
            .filter(|&more| more > 0);
        Text::joined(
            phrases.chain(more.map(|more| format!("and {more} more").into())),
            "; ",
        )
    }

    /// The axes of a count that is written out in the clause.
    fn count_axes(&self, evidence: &Evidence) -> Option<String> {
        let node = &self.gate.program[evidence.subject];
        match &node.op {
            Op::Reduce(reduction) if reduction.reducer == Reducer::Count && node.name.is_none() => {
                Some(listed(self.grid().axes.names(reduction.over)))
            }
            _ => None,
        }
    }

    pub(super) fn subject(&self, evidence: &Evidence) -> Text {
        match self.count_axes(evidence) {
            Some(axes) => format!("the count over {axes}").into(),
            None => Text::code(self.print(evidence.subject)),
        }
    }

    /// `6 to 11 against a floor of 12, at 9 of 9 cells`, where the bar is a plain floor or ceiling.
    fn against_bar(&self, evidence: &Evidence, role: Role, state: State) -> Option<Text> {
        let missed = Some(role.is_trigger() != evidence.is_negated);
        let limit = match (evidence.comparison, missed?) {
            (Comparison::AtLeast, false) | (Comparison::Less, true) => "floor",
            (Comparison::AtMost, false) | (Comparison::Greater, true) => "ceiling",
            _ => return None,
        };
        let defined = || {
            evidence
                .readings
                .iter()
                .filter(|reading| reading.holds.is_some())
        };
        let misses: Vec<_> = defined()
            .filter(|reading| reading.holds == missed)
            .collect();
        let (total, is_clear) = (evidence.readings.len(), misses.is_empty());
        // A clause that passes on one cell must not be told by the cells that miss.
        if !is_clear && !role.is_miss(state) {
            return None;
        }
        let shown = if is_clear {
            defined().collect()
        } else {
            misses
        };
        let place = match &shown[..] {
            _ if evidence.axes.is_empty() => String::new(),
            [only] => format!(", at {}", self.one_of(evidence, only)),
            _ if is_clear && shown.len() == total => format!(", in all {}", counted(total, "cell")),
            _ => format!(", at {} of {}", shown.len(), counted(total, "cell")),
        };
        let (values, bars) = self.ranges(evidence, &shown);
        Some(self.subject(evidence) + format!(" is {values} against a {limit} of {bars}{place}"))
    }

    fn one_of(&self, evidence: &Evidence, reading: &Reading) -> String {
        let cell = self.grid().axes.describe(evidence.axes, reading.cell);
        match evidence.readings.len() {
            1 => cell,
            total => format!("1 of {} ({cell})", counted(total, "cell")),
        }
    }

    /// `0.4 to 0.6, which is at most 0.55 at 7 of 9 cells`.
    fn compared(&self, evidence: &Evidence) -> Text {
        let defined: Vec<_> = evidence
            .readings
            .iter()
            .filter(|reading| reading.holds.is_some())
            .collect();
        let held = defined
            .iter()
            .filter(|reading| reading.holds == Some(true))
            .count();
        let (values, bars) = self.ranges(evidence, &defined);
        let (total, relation) = (evidence.readings.len(), relation(evidence.comparison));
        let place = format!("at {held} of {}", counted(total, "cell"));
        let rest = match (evidence.bar, evidence.kind, total) {
            (None, _, 1) => values,
            (None, ..) => format!("true {place}"),
            (_, _, 1) if held == 1 && evidence.comparison == Comparison::Equal => values,
            (_, _, 1) => format!(
                "{values}, which is {}{relation} {bars}",
                if held == 1 { "" } else { "not " }
            ),
            (_, Kind::Number, _) if held < total || evidence.comparison != Comparison::Equal => {
                format!("{values}, which is {relation} {bars} {place}")
            }
            _ if evidence.comparison == Comparison::Equal => format!("{bars} {place}"),
            _ => format!("{relation} {bars} {place}"),
        };
        self.subject(evidence) + format!(" is {rest}")
    }

    /// The values of these readings from least to greatest, and likewise their bars.
    pub(super) fn ranges(&self, evidence: &Evidence, readings: &[&Reading]) -> (String, String) {
        let show = |reading: &&Reading| {
            Numbers::beside(self.grid(), evidence.kind, reading.value, reading.bar)
        };
        let ends = |key: fn(&Reading) -> f64| {
            let order = |a: &&&Reading, b: &&&Reading| key(a).total_cmp(&key(b));
            let ends = [readings.iter().min_by(order), readings.iter().max_by(order)];
            ends.map(|end| end.map(show).unwrap_or_default())
        };
        let range = |least: String, most: String| {
            if least == most {
                least
            } else {
                format!("{least} to {most}")
            }
        };
        let ([least, most], [lowest, highest]) =
            (ends(|reading| reading.value), ends(|reading| reading.bar));
        (range(least.0, most.0), range(lowest.1, highest.1))
    }
}

fn relation(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "below",
        Comparison::AtMost => "at most",
        Comparison::Equal => "equal to",
        Comparison::Unequal => "other than",
        Comparison::AtLeast => "at least",
        Comparison::Greater => "above",
    }
}
