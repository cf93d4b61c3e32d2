//! A gate's rule written out cell by cell, as one graph of single values.

mod ground;
mod groups;
mod layout;
mod term;

use std::ops::Index;

use indexmap::IndexSet;

pub use ground::Grounder;
pub use layout::Layout;
pub use term::{ABSENT, Fact, Form, Group, Term, TermId};

use crate::expr::{Cellwise, Number};

/// Something that a question asks of the rule. Rungs and clauses count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Contract,
    Rung(usize, bool),
    Clause(usize, usize, bool),
}

/// What is known of a term whatever the data.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub whole: bool,
    pub boolean: bool,
    /// It may be dropped or absent, and then a reduction skips it.
    pub skippable: bool,
}

/// Equal terms are one term, and a term's arguments come before it.
#[derive(Default)]
pub struct Model {
    terms: IndexSet<Term, foldhash::fast::FixedState>,
    traits: Vec<Traits>,
    contract: TermId,
    /// Each rung's term, and its clauses' terms.
    rungs: Vec<(TermId, Vec<TermId>)>,
}

impl Model {
    pub fn ids(&self) -> std::ops::Range<TermId> {
        0..self.terms.len()
    }

    pub fn traits(&self, id: TermId) -> Traits {
        self.traits[id]
    }

    pub fn find(&self, term: &Term) -> Option<TermId> {
        self.terms.get_index_of(term)
    }

    /// Whether a reduction may skip this member where it is no number.
    pub fn may_skip(&self, member: TermId) -> bool {
        self.traits[member].skippable || self[member].form == Form::Where
    }

    /// The term that a goal speaks of, and the truth that it asks for.
    pub fn target(&self, goal: Goal) -> (TermId, bool) {
        match goal {
            Goal::Contract => (self.contract, true),
            Goal::Rung(rung, holds) => (self.rungs[rung].0, holds),
            Goal::Clause(rung, clause, holds) => (self.rungs[rung].1[clause], holds),
        }
    }

    /// For each term, the terms that have it as an argument.
    pub fn readers(&self) -> Vec<Vec<TermId>> {
        let mut readers = vec![Vec::new(); self.terms.len()];
        for (id, term) in self.terms.iter().enumerate() {
            for &argument in &term.arguments {
                if readers[argument].last() != Some(&id) {
                    readers[argument].push(id);
                }
            }
        }
        readers
    }

    pub fn number(&self, id: TermId) -> Option<f64> {
        match self[id].form {
            Form::Constant(number) => Some(number.get()),
            _ => None,
        }
    }

    pub fn constant(&mut self, value: f64) -> TermId {
        // Minus zero would be a second zero.
        let value = if value == 0.0 { 0.0 } else { value };
        let traits = Traits {
            whole: value.fract() == 0.0,
            boolean: value == 0.0 || value == 1.0,
            skippable: false,
        };
        self.leaf(Form::Constant(Number::new(value)), traits)
    }

    pub fn leaf(&mut self, form: Form, traits: Traits) -> TermId {
        self.intern(Term::new(form, Vec::new()), traits)
    }

    /// Adds a term that has arguments, or the constant that it comes to.
    pub fn add(&mut self, term: Term) -> TermId {
        let numbers = term.arguments.iter().map(|&id| self.number(id));
        if term.can_fold()
            && let Some(mut numbers) = numbers.collect::<Option<Vec<f64>>>()
        {
            return self.constant(term.form.apply(&mut numbers));
        }
        let traits = term.traits(|id| self.traits[id]);
        self.intern(term, traits)
    }

    /// -1, 0 or 1 as `a` stands to `b` on paper. Every comparison of the two shares it.
    /// The flag says that the term has them the other way round.
    pub fn order(&mut self, a: TermId, b: TermId) -> (TermId, bool) {
        let term = Term::new(Form::Order, vec![a.min(b), a.max(b)]);
        (self.add(term), a > b)
    }

    /// `a - b`, as the negation of `b - a` if that is the shared form.
    pub fn difference(&mut self, a: TermId, b: TermId) -> TermId {
        let subtract = Form::Apply(Cellwise::Subtract);
        let shared = self.add(Term::new(subtract, vec![a.min(b), a.max(b)]));
        match a > b {
            true => self.add(Term::new(Form::Apply(Cellwise::Negate), vec![shared])),
            false => shared,
        }
    }

    fn intern(&mut self, term: Term, traits: Traits) -> TermId {
        let (id, is_new) = self.terms.insert_full(term);
        if is_new {
            self.traits.push(traits);
        }
        id
    }
}

impl Index<TermId> for Model {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.terms[id]
    }
}
