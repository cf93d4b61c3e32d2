//! Rungs of different verdicts that can hold together.

use indexmap::IndexMap;

use super::{
    inquiry::Answer,
    model::Goal,
    review::{Review, reaching},
    rung_name,
};
use crate::{
    spec::{Class, Problem, Severity},
    words::listed,
};

/// Overlaps of one kind make one finding, with one witness.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    GoWithStop,
    /// A rung that voids the test is meant to hold whatever the others say.
    Voided,
    Other,
}

struct Overlap {
    upper: usize,
    lower: usize,
    witness: usize,
}

/// The upper rung decides, and the lower one holds too.
fn goals(upper: usize, lower: usize) -> Vec<Goal> {
    [
        reaching(upper),
        vec![Goal::Rung(upper, true), Goal::Rung(lower, true)],
    ]
    .concat()
}

impl Review<'_> {
    /// `known` are the overlaps that a dead rung's finding has shown already.
    pub fn overlaps(&mut self, known: &[(usize, usize)]) {
        let (gate, rungs) = (self.gate, &self.gate.rule.rungs);
        let mut found: IndexMap<Kind, Vec<Overlap>> = IndexMap::new();
        let pairs =
            (0..rungs.len() - 1).flat_map(|lower| (0..lower).map(move |upper| (upper, lower)));
        for (upper, lower) in pairs {
            if !self.can_afford(10 + upper + known.len()) {
                break;
            }
            let kind = match (rungs[upper].class, rungs[lower].class) {
                _ if rungs[upper].verdict == rungs[lower].verdict
                    && rungs[upper].class == rungs[lower].class =>
                {
                    continue;
                }
                (Class::Go, Class::Stop) | (Class::Stop, Class::Go) => Kind::GoWithStop,
                _ if known.contains(&(upper, lower)) => continue,
                (Class::NotTestable, _) => Kind::Voided,
                _ => Kind::Other,
            };
            let question = || {
                format!(
                    "{} and {} can hold together",
                    rung_name(gate, upper),
                    rung_name(gate, lower)
                )
            };
            if let Answer::Possible(witness) =
                self.ask(&goals(upper, lower), &self.rung_spot(lower), question)
            {
                found.entry(kind).or_default().push(Overlap {
                    upper,
                    lower,
                    witness,
                });
            }
        }
        found
            .into_iter()
            .for_each(|(kind, overlaps)| self.report_overlaps(kind, &overlaps));
    }

    fn report_overlaps(&mut self, kind: Kind, overlaps: &[Overlap]) {
        let (
            gate,
            Overlap {
                upper,
                lower,
                witness,
            },
        ) = (self.gate, &overlaps[0]);
        let name = |at: usize| rung_name(gate, at);
        let witness = self
            .inquiry
            .illustrate(&goals(*upper, *lower))
            .unwrap_or(*witness);
        // A trigger is one clause, and tells more than the many bars of a GO.
        let mut shown = [*upper, *lower];
        shown.sort_by_key(|&at| gate.rule.rungs[at].class == Class::Go);
        let values = self.inquiry.witnesses[witness].describe(shown);
        let message = format!(
            "{} and {} can hold together, and then the verdict is {}",
            name(*upper),
            name(*lower),
            gate.rule.rungs[*upper].verdict
        );
        let mut help = format!("for example {values}");
        if let others @ [_, ..] = &overlaps[1..] {
            let pairs = others
                .iter()
                .map(|other| format!("{} with {}", other.upper + 1, other.lower + 1));
            help += &format!("\nother rungs that can: {}", listed(pairs));
        }
        let severity = if kind == Kind::GoWithStop {
            Severity::Warning
        } else {
            Severity::Information
        };
        let problem = Problem::new(self.rung_spot(*lower), message);
        self.found.push(problem.help(help).severity(severity));
    }
}
