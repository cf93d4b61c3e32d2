//! Made-up data under revision, with the value of every term kept up to date on demand.

use super::dice::Dice;
use crate::{
    analysis::{
        measures::Guess,
        model::{Form, Model, TermId},
    },
    data::value,
    expr::{Cellwise, Reducer},
};

/// Past this many values a permutation test is slow, and the search goes by the t test.
const SLOW_PERMUTATION: usize = 12;

pub struct Draft {
    readers: Vec<Vec<TermId>>,
    /// For each datum, what it may be.
    guesses: Vec<Option<Guess>>,
    values: Vec<f64>,
    /// For each condition, how far it is from failing and from holding. 0 if it does.
    misses: Vec<[f64; 2]>,
    is_stale: Vec<bool>,
    /// Each changed datum with its value before.
    changes: Vec<(TermId, f64)>,
    /// The work since this was last taken.
    pub steps: u64,
}

impl Draft {
    pub fn new(model: &Model, guess: impl Fn(TermId) -> Option<Guess>) -> Self {
        let terms = model.ids().len();
        Self {
            readers: model.readers(),
            guesses: model.ids().map(guess).collect(),
            values: vec![value::UNDEFINED; terms],
            misses: vec![[1.0; 2]; terms],
            is_stale: vec![true; terms],
            changes: Vec::new(),
            steps: 0,
        }
    }

    /// Starts again from plausible data.
    pub fn redraw(&mut self, dice: &mut Dice) {
        for (id, guess) in self.guesses.iter().enumerate() {
            self.is_stale[id] = guess.is_none();
            if let Some(guess) = guess {
                self.values[id] = guess.at(dice.unit());
                self.misses[id] = misses_of(self.values[id]);
            }
        }
        self.steps += self.values.len() as u64;
        self.keep();
    }

    pub fn guess(&self, id: TermId) -> Option<Guess> {
        self.guesses[id]
    }

    pub fn set(&mut self, datum: TermId, value: f64) {
        self.changes.push((datum, self.values[datum]));
        self.put(datum, value);
    }

    pub fn keep(&mut self) {
        self.changes.clear();
    }

    /// Takes back every change since the last [`Self::keep`].
    pub fn undo(&mut self) {
        while let Some((datum, before)) = self.changes.pop() {
            self.put(datum, before);
        }
    }

    fn put(&mut self, datum: TermId, value: f64) {
        self.values[datum] = value;
        self.misses[datum] = misses_of(value);
        self.spoil_readers(datum);
    }

    fn spoil_readers(&mut self, id: TermId) {
        self.steps += 1 + self.readers[id].len() as u64 / 2;
        for at in 0..self.readers[id].len() {
            let reader = self.readers[id][at];
            if !std::mem::replace(&mut self.is_stale[reader], true) {
                self.spoil_readers(reader);
            }
        }
    }

    pub fn miss(&mut self, model: &Model, id: TermId, holds: bool) -> f64 {
        self.value(model, id);
        self.misses[id][usize::from(holds)]
    }

    pub fn value(&mut self, model: &Model, id: TermId) -> f64 {
        if self.is_stale[id] {
            self.refresh(model, id);
        }
        self.values[id]
    }

    fn refresh(&mut self, model: &Model, id: TermId) {
        let term = &model[id];
        let (n, mut few, mut many) = (
            term.arguments.len(),
            [0.0; Cellwise::MOST_ARGUMENTS],
            Vec::new(),
        );
        let numbers = few.get_mut(..n).unwrap_or_else(|| {
            many.resize(n, 0.0);
            &mut many
        });
        for (number, &argument) in numbers.iter_mut().zip(&term.arguments) {
            *number = self.value(model, argument);
        }
        let quick = quick_form(&term.form, n);
        let form = quick.as_ref().unwrap_or(&term.form);
        self.steps += 2 + n as u64 + form.extra_steps(n as u64);
        self.values[id] = form.apply(numbers);
        self.is_stale[id] = false;
        self.misses[id] = misses_of(self.values[id]);
        for holds in [0, 1] {
            if model.traits(id).boolean && self.misses[id][holds] > 0.0 {
                let miss = self.graded_miss(model, id, holds);
                self.misses[id][holds] = if miss > 0.0 { miss } else { 1.0 };
            }
        }
    }

    /// For a condition that lacks the truth `holds`: less than 1 if it is near.
    fn graded_miss(&self, model: &Model, id: TermId, holds: usize) -> f64 {
        let arguments = &model[id].arguments;
        let each = arguments
            .iter()
            .map(|&argument| self.misses[argument][holds]);
        let needs_all = match model[id].form {
            Form::Apply(Cellwise::And) | Form::Reduce(Reducer::All, _) => holds == 1,
            Form::Apply(Cellwise::Or) | Form::Reduce(Reducer::Any, _) => holds == 0,
            Form::Apply(Cellwise::Not) => return self.misses[arguments[0]][1 - holds],
            Form::Holds(_) if let [a, b] = model[arguments[0]].arguments[..] => {
                let bar = model
                    .number(a)
                    .or(model.number(b))
                    .filter(|bar| *bar != 0.0);
                let gap = (self.values[a] - self.values[b]).abs();
                return 0.5 + 0.5 * gap / (gap + bar.map_or(1.0, f64::abs));
            }
            _ => return 1.0,
        };
        match (needs_all, &model[id].form) {
            (false, _) => each.fold(f64::INFINITY, f64::min).min(1e9),
            // Else one clause over many cells would outweigh all the others.
            (true, Form::Reduce(..)) => {
                2.0 * each.sum::<f64>() / (arguments.len() as f64).sqrt().max(2.0)
            }
            (true, _) => each.sum(),
        }
    }
}

fn misses_of(value: f64) -> [f64; 2] {
    [0.0, 1.0].map(|truth| f64::from(value != truth))
}

fn quick_form(form: &Form, members: usize) -> Option<Form> {
    let Form::Reduce(reducer, groups) = form else {
        return None;
    };
    let quick = match *reducer {
        _ if members <= SLOW_PERMUTATION => return None,
        Reducer::SignFlipP(side, _) => Reducer::TP(side),
        Reducer::PermutationP(side, _) => Reducer::WelchP(side),
        _ => return None,
    };
    Some(Form::Reduce(quick, groups.clone()))
}
