//! What ties terms together that share a sample.

use foldhash::HashMap;

use crate::{
    analysis::model::{Fact, Form, Group, Model, Term, TermId},
    expr::{Cellwise, Reducer},
    stats::{Bound, Side},
};

pub fn add(model: &mut Model) {
    let mut facts = Facts {
        rates: rates(model),
        model,
        above: HashMap::default(),
    };
    for id in facts.model.ids() {
        facts.about(id);
    }
}

struct Facts<'a> {
    model: &'a mut Model,
    /// The upper end of an interval by its lower end, and so on through functions that rise.
    above: HashMap<TermId, TermId>,
    rates: HashMap<[TermId; 2], TermId>,
}

impl Facts<'_> {
    fn state(&mut self, fact: Fact, a: TermId, b: TermId) {
        self.model.add(Term::new(Form::Fact(fact), vec![a, b]));
    }

    fn about(&mut self, id: TermId) {
        let term = self.model[id].clone();
        if let Some(upper) = self
            .upper_twin(&term)
            .and_then(|twin| self.model.find(&twin))
        {
            self.above.insert(id, upper);
            self.state(Fact::AtMost, id, upper);
        }
        match (&term.form, &term.arguments[..]) {
            (Form::Apply(Cellwise::Subtract), &[a, b]) => {
                let order = Term::new(Form::Order, vec![a, b]);
                if let Some(order) = self.model.find(&order) {
                    self.state(Fact::SameSign, id, order);
                }
            }
            (Form::Apply(Cellwise::Divide), &[part, whole]) if self.is_part(part, whole) => {
                let one = self.model.constant(1.0);
                self.state(Fact::AtMost, id, one);
            }
            (Form::Order, &[a, b]) => {
                for (part, whole) in [(a, b), (b, a)] {
                    if self.is_part(part, whole) {
                        self.state(Fact::AtMost, part, whole);
                    }
                }
            }
            (&Form::Reduce(Reducer::TP(side) | Reducer::WelchP(side), ref groups), _)
                if side != Side::TwoSided =>
            {
                let estimate = self.estimate(&term, groups);
                self.state(Fact::Leans(side), id, estimate);
            }
            (&Form::Reduce(Reducer::TCi(bound) | Reducer::WelchCi(bound), ref groups), _)
                if self.has_level(&term) =>
            {
                let estimate = self.estimate(&term, groups);
                self.beside(bound, id, estimate);
            }
            (&Form::Apply(Cellwise::Newcombe(bound) | Cellwise::Wilson(bound)), _)
                if self.has_level(&term) =>
            {
                if let Some(estimate) = self.rate(&term.arguments) {
                    self.beside(bound, id, estimate);
                }
            }
            (Form::Reduce(Reducer::TostP | Reducer::WelchTostP, groups), &[.., low, high]) => {
                let estimate = self.estimate(&term, groups);
                for (margin, inward) in [(low, Side::Greater), (high, Side::Less)] {
                    let (order, is_mirrored) = self.model.order(estimate, margin);
                    let is_rising = (inward == Side::Greater) != is_mirrored;
                    self.state(
                        Fact::Leans(if is_rising { Side::Greater } else { Side::Less }),
                        id,
                        order,
                    );
                }
            }
            _ => {}
        }
    }

    fn beside(&mut self, bound: Bound, end: TermId, estimate: TermId) {
        match bound {
            Bound::Lower => self.state(Fact::AtMost, end, estimate),
            Bound::Upper => self.state(Fact::AtMost, estimate, end),
        }
    }

    /// Whether an interval is so wide that no rounding can turn it over.
    fn has_level(&self, term: &Term) -> bool {
        let level = term.arguments.last().and_then(|&id| self.model.number(id));
        level.is_some_and(|level| level >= 0.5)
    }

    /// The same term of an interval's upper end, if this one is of its lower end.
    fn upper_twin(&self, term: &Term) -> Option<Term> {
        use {
            Bound::{Lower, Upper},
            Cellwise as C, Reducer as R,
        };
        let is_positive = |&id: &TermId| self.model.number(id).is_some_and(|number| number > 0.0);
        let mut twin = term.clone();
        match (&mut twin.form, &mut twin.arguments[..]) {
            (
                Form::Reduce(R::TCi(bound @ Lower) | R::WelchCi(bound @ Lower), _)
                | Form::Apply(C::Wilson(bound @ Lower) | C::Newcombe(bound @ Lower))
                | Form::Bootstrap(bound @ Lower, ..),
                _,
            ) if self.has_level(term) => *bound = Upper,
            (Form::Single | Form::Apply(C::Exp | C::Ln | C::Sqrt), [end]) => {
                *end = *self.above.get(end)?
            }
            (Form::Apply(C::Multiply | C::Divide), [end, scale])
            | (Form::Apply(C::Multiply), [scale, end])
                if is_positive(scale) =>
            {
                *end = *self.above.get(end)?
            }
            _ => return None,
        }
        Some(twin)
    }

    /// The mean of a test's sample, or the difference of its two means.
    fn estimate(&mut self, test: &Term, groups: &[Group]) -> TermId {
        let samples = Group::split(groups, &test.arguments);
        let mut mean = |at: usize| {
            self.model.add(Term {
                form: Form::Reduce(Reducer::Mean, vec![groups[at].clone()]),
                arguments: samples[at].to_vec(),
                origin: test.origin.chunks(2).nth(at).unwrap_or_default().to_vec(),
            })
        };
        if groups.len() == 1 {
            return mean(0);
        }
        let means = [mean(0), mean(1)];
        // A gate subtracts single values, and a gap is a gap either way.
        let [first, second] = means.map(|mean| match self.model.traits(mean).skippable {
            true => self.model.add(Term::new(Form::Single, vec![mean])),
            false => mean,
        });
        let difference = self.model.difference(first, second);
        let shared = self.model.difference(first.min(second), first.max(second));
        let (order, _) = self.model.order(first, second);
        self.state(Fact::SameSign, shared, order);
        difference
    }

    /// The rate of `[k, n, level]`, or the difference of two, if the gate has it.
    fn rate(&mut self, arguments: &[TermId]) -> Option<TermId> {
        let rate = |pair: &[TermId; 2]| {
            self.rates
                .get(&pair.map(|id| bare(self.model, id)))
                .copied()
        };
        let rates: Vec<TermId> = arguments
            .as_chunks()
            .0
            .iter()
            .map(rate)
            .collect::<Option<_>>()?;
        Some(match rates[..] {
            [first, second] => self.model.difference(first, second),
            _ => rates[0],
        })
    }

    /// Whether both are counts, and the first counts only cells that the second does.
    fn is_part(&self, part: TermId, whole: TermId) -> bool {
        let model = &*self.model;
        let [part, whole] = [part, whole].map(|id| &model[bare(model, id)]);
        let implies = |(&narrow, wide): (&TermId, &TermId)| {
            let is_joint = matches!(model[narrow].form, Form::Where | Form::Apply(Cellwise::And));
            narrow == *wide || (is_joint && model[narrow].arguments.contains(wide))
        };
        matches!(part.form, Form::Reduce(Reducer::Count, _))
            && part.form == whole.form
            && part.arguments.iter().zip(&whole.arguments).all(implies)
    }
}

/// The term under a [`Form::Single`], which has the same numbers.
fn bare(model: &Model, id: TermId) -> TermId {
    match model[id].form {
        Form::Single => model[id].arguments[0],
        _ => id,
    }
}

/// Each quotient of whole numbers, by its operands.
fn rates(model: &Model) -> HashMap<[TermId; 2], TermId> {
    let rate = |id: TermId| match &model[bare(model, id)] {
        Term {
            form: Form::Apply(Cellwise::Divide),
            arguments,
            ..
        } if arguments.iter().all(|&id| model.traits(id).whole) => {
            Some(([0, 1].map(|at| bare(model, arguments[at])), id))
        }
        _ => None,
    };
    model.ids().filter_map(rate).collect()
}
