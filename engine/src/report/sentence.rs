//! A clause's numbers in words.

use indicatif::HumanCount;

use super::{Dossier, Numbers, Text};
use crate::{
    data::{AxisSet, Kind},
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

    /// Whether a cell misses its bar, meets a trigger or has no value.
    pub fn marks(self, evidence: &Evidence, reading: &Reading) -> bool {
        reading.holds != Some(self.is_trigger() == evidence.is_negated)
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
    /// The comparisons that gave the clause its state, with each count after what it counts.
    pub(super) fn telling(&self, clause: &Clause, state: State) -> Vec<&Evidence> {
        let all = self.evidence_of(clause);
        let has_count = all.iter().any(|it| self.counted_axes(it).is_some());
        let is_told = |evidence: &&Evidence| {
            let has = |truth| evidence.readings.iter().any(|it| it.holds == truth);
            match state {
                State::NotScored => false,
                State::Undefined => has(None),
                _ => (has_count || !evidence.is_detail) && has(Some(evidence.side(state))),
            }
        };
        let mut told: Vec<&Evidence> = all.iter().filter(is_told).collect();
        told.sort_by_key(|evidence| self.counted_axes(evidence).is_some());
        told
    }

    pub fn numbers(&self, clause: &Clause, state: State, role: Role) -> Text {
        let mut told = self.telling(clause, state);
        let is_news = |it: &&Evidence| !self.is_guard(it) && self.counted_axes(it).is_none();
        if state == State::Holds && told.iter().any(is_news) {
            told.retain(|it| !self.is_guard(it));
        }
        let Some((last, others)) = told.split_last() else {
            let is_scored = state != State::NotScored;
            return Text::plain(if is_scored {
                "no cell gives it a value"
            } else {
                ""
            });
        };
        let is_bar = self.evidence_of(clause).len() == 1
            && !matches!(role, Role::InRung(Class::Stop | Class::Partial));
        let phrase = |evidence: &&Evidence| match state {
            State::Undefined => self.undefined(evidence),
            _ => self.compared(evidence, evidence.side(state), role.is_miss(state), is_bar),
        };
        // The last may be the count that decides, so it is never the one to go.
        let more = others.len().saturating_sub(MOST_PHRASES - 1);
        let more = (more > 0).then(|| format!(" ({} not shown)", counted(more, "comparison")));
        let phrases = others.iter().take(MOST_PHRASES - 1).chain([last]);
        Text::joined(phrases.map(phrase), "; ") + more.unwrap_or_default()
    }

    /// Whether it only repeats, and clears in every cell, a comparison of a NOT-TESTABLE rung.
    fn is_guard(&self, evidence: &Evidence) -> bool {
        if (evidence.readings.iter()).any(|it| it.holds != Some(evidence.side(State::Holds))) {
            return false;
        }
        let passed = (self.gate.rule.rungs.iter().zip(&self.decision.rungs))
            .filter(|(rung, its)| rung.class == Class::NotTestable && its.state == State::Fails);
        let key = |it: &Evidence| (it.subject, it.comparison, it.bar);
        (passed.flat_map(|(rung, _)| &rung.clauses))
            .flat_map(|clause| self.evidence_of(clause))
            .any(|guard| key(guard) == key(evidence))
    }

    /// Of a count that is written out in the clause.
    fn counted_axes(&self, evidence: &Evidence) -> Option<AxisSet> {
        let node = &self.gate.program[evidence.subject];
        match &node.op {
            Op::Reduce(reduction) if reduction.reducer == Reducer::Count && node.name.is_none() => {
                Some(reduction.over)
            }
            _ => None,
        }
    }

    pub(super) fn subject(&self, evidence: &Evidence) -> Text {
        match self.counted_axes(evidence) {
            Some(axes) => format!("the count over {}", listed(self.grid().axes.names(axes))).into(),
            None => Text::code(self.print(evidence.subject)),
        }
    }

    /// `win(cat, bc) >= 0.7`, with a bar by its value unless that comes from the data.
    pub(super) fn comparison(&self, evidence: &Evidence) -> String {
        let subject = self.subject(evidence).bare();
        let Some(bar) = evidence.bar else {
            return subject;
        };
        let node = &self.gate.program[bar];
        let bar = match evidence.readings.first() {
            Some(first)
                if !node.has_data && node.domain.axes().is_empty() && node.kind == Kind::Number =>
            {
                Numbers::on_paper().show(first.bar)
            }
            _ => self.print(bar),
        };
        format!("{subject} {} {bar}", evidence.comparison.symbol())
    }

    /// Of the cells where the comparison is `holds`: `6 to 11 against a floor of 12, at 9 of 9 cells`.
    /// `is_bar` says that the clause is this comparison alone, and a demand.
    fn compared(&self, evidence: &Evidence, holds: bool, is_miss: bool, is_bar: bool) -> Text {
        let on_side = evidence
            .readings
            .iter()
            .filter(|it| it.holds == Some(holds));
        let (shown, total): (Vec<_>, _) = (on_side.collect(), evidence.readings.len());
        let (values, bars) = self.ranges(evidence, &shown);
        let limit = match (evidence.comparison, holds != is_miss) {
            _ if !is_bar || !(is_miss || shown.len() == total) => None,
            (Comparison::AtLeast, true) | (Comparison::Less, false) => Some("floor"),
            (Comparison::AtMost, true) | (Comparison::Greater, false) => Some("ceiling"),
            _ => None,
        };
        let relation = relation(evidence.comparison, holds);
        let measured = (evidence.bar).filter(|&bar| self.gate.program[bar].has_data);
        let standing = match (relation, measured, limit) {
            _ if evidence.bar.is_none() => Text::plain(values),
            (_, Some(bar), _) => {
                Text::plain(format!("{values}, {relation} "))
                    + Text::code(self.print(bar))
                    + format!(" ({bars})")
            }
            (_, _, Some(limit)) => format!("{values} against a {limit} of {bars}").into(),
            (EQUAL, ..) => values.into(),
            _ if evidence.kind != Kind::Number && shown.len() > 1 => {
                format!("{relation} {bars}").into()
            }
            _ => format!("{values}, which is {relation} {bars}").into(),
        };
        let cells = counted(total, "cell");
        let cell = |reading: &Reading| self.grid().axes.describe(evidence.axes, reading.cell);
        let place = match shown[..] {
            _ if evidence.axes.is_empty() => String::new(),
            [only] if total == 1 => format!(", at {}", cell(only)),
            [only] => format!(", at 1 of {cells} ({})", cell(only)),
            _ if shown.len() == total && !is_miss => format!(", in all {cells}"),
            _ => format!(", at {} of {cells}", HumanCount(shown.len() as u64)),
        };
        self.subject(evidence) + " is " + standing + place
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

const EQUAL: &str = "equal to";

/// What is so where the comparison is `holds`.
fn relation(comparison: Comparison, holds: bool) -> &'static str {
    match (comparison, holds) {
        (Comparison::Less, true) | (Comparison::AtLeast, false) => "below",
        (Comparison::Greater, true) | (Comparison::AtMost, false) => "above",
        (Comparison::Equal, true) | (Comparison::Unequal, false) => EQUAL,
        (Comparison::Equal, false) | (Comparison::Unequal, true) => "other than",
        (Comparison::AtLeast, true) => "at least",
        (Comparison::AtMost, true) => "at most",
        (Comparison::Less, false) => "not below",
        (Comparison::Greater, false) => "not above",
    }
}
