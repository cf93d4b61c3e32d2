//! Steers a reduction by moving its members.

use super::steer::Steering;
use crate::{
    analysis::model::{ABSENT, Form, Group, TermId},
    data::value,
    expr::Reducer,
    stats::{self, Side},
};

/// The distinct members that have a number, with how often each stands in the sample.
struct Member {
    id: TermId,
    value: f64,
    copies: f64,
}

struct Sample {
    /// In random order, and with no constants.
    members: Vec<Member>,
    values: Vec<f64>,
}

impl Sample {
    fn centre(&self) -> f64 {
        if self.values.is_empty() {
            0.0
        } else {
            stats::mean(&self.values)
        }
    }

    /// Above 0 even for equal values.
    fn spread(&self) -> f64 {
        let sizes = [stats::sd(&self.values), self.centre().abs() / 10.0];
        sizes.into_iter().find(|size| *size > 0.0).unwrap_or(0.1)
    }
}

impl Steering<'_> {
    pub fn reduction(
        &mut self,
        reducer: Reducer,
        groups: &[Group],
        arguments: &[TermId],
        now: f64,
        target: f64,
    ) {
        use Reducer as R;
        let [x, y, settings] = Group::split(groups, arguments);
        let is_second = !y.is_empty() && self.dice.chance(0.5);
        let (own, other) = if is_second { (y, x) } else { (x, y) };
        self.refilter(own);
        if let R::All | R::Any = reducer {
            let target = value::boolean(target > 0.5);
            let mut present = x.to_vec();
            present.retain(|&id| self.value(id).to_bits() != ABSENT.to_bits());
            let needs_all = (reducer == R::All) == (target == 1.0);
            return self.conditions(
                if needs_all && !present.is_empty() {
                    &present
                } else {
                    x
                },
                needs_all,
                target,
            );
        }
        let sample = self.sample(own);
        let size = sample.values.len() as f64;
        if now.is_nan() || sample.members.is_empty() {
            return self.mend(own, &sample);
        }
        let are_conditions = own.iter().all(|&id| self.model.traits(id).boolean);
        // Moving the second sample moves the comparison the other way.
        let turn = if is_second { -1.0 } else { 1.0 };
        match reducer {
            R::Count | R::Sum if are_conditions => self.flip(own, target - now),
            R::Mean if are_conditions => self.flip(own, (target - now) * size),
            R::Sum => self.add(&sample, target - now),
            R::Mean => self.add(&sample, (target - now) * size),
            R::Min | R::Max | R::Median | R::Quantile if self.dice.chance(0.6) => {
                let share = match reducer {
                    R::Min => 0.0,
                    R::Max => 1.0,
                    R::Median => 0.5,
                    _ => self.value(settings[0]),
                };
                self.rank(sample, share, now, target);
            }
            R::Sd | R::Se if now > 0.0 => self.stretch(&sample, 0.0, target.max(0.0) / now),
            R::Sd | R::Se => self.mend(own, &sample),
            R::TCi(_) | R::WelchCi(_) if self.dice.chance(0.3) => {
                let factor = self.factor();
                self.stretch(&sample, 0.0, factor);
            }
            R::Min | R::Max | R::Median | R::Quantile | R::Iqm | R::TCi(_) | R::WelchCi(_) => {
                self.stretch(&sample, turn * (target - now), 1.0);
            }
            _ => {
                let effect = turn * (sample.centre() - self.sample(other).centre());
                let (shift, factor) =
                    self.test(reducer, settings, effect, sample.spread(), target < now);
                self.stretch(&sample, turn * shift, factor);
            }
        }
    }

    fn sample(&mut self, ids: &[TermId]) -> Sample {
        self.draft.steps += 3 * ids.len() as u64;
        let mut ids = ids.to_vec();
        ids.retain(|&id| !self.value(id).is_nan());
        let values = ids.iter().map(|&id| self.value(id)).collect();
        ids.retain(|&id| self.model.number(id).is_none());
        ids.sort_unstable();
        let member = |copies: &[TermId]| Member {
            id: copies[0],
            value: self.value(copies[0]),
            copies: copies.len() as f64,
        };
        let mut members: Vec<Member> = ids.chunk_by(|a, b| a == b).map(member).collect();
        self.dice.shuffle(&mut members);
        Sample { members, values }
    }

    /// Now and then lets a member in or out by its filter.
    fn refilter(&mut self, members: &[TermId]) {
        let filtered = self
            .dice
            .pick(members)
            .filter(|&id| self.model[id].form == Form::Where);
        if let Some(filter) = filtered
            .map(|id| self.model[id].arguments[1])
            .filter(|_| self.dice.chance(0.15))
        {
            let flipped = value::boolean(self.value(filter) != 1.0);
            self.steer(filter, flipped);
        }
    }

    /// Gives a sample that is undefined, empty or all alike some numbers that differ.
    fn mend(&mut self, members: &[TermId], sample: &Sample) {
        let (centre, spread) = (sample.centre(), sample.spread());
        let is_sound = sample.values.len() == members.len();
        for &id in members {
            let is_absent = self.value(id).to_bits() == ABSENT.to_bits();
            if (self.value(id).is_nan() && !is_absent)
                || ((is_sound || is_absent) && self.dice.chance(0.5))
            {
                let target = match self.model.traits(id).boolean {
                    true => value::boolean(self.dice.chance(0.5)),
                    false => centre + spread * (self.dice.unit() - 0.5),
                };
                self.steer(id, target);
            }
        }
    }

    /// Makes about `more` more of the conditions true.
    fn flip(&mut self, conditions: &[TermId], more: f64) {
        let (target, mut left) = (value::boolean(more > 0.0), more.abs() - 1e-9);
        let mut ids = conditions.to_vec();
        ids.retain(|&id| (self.value(id) == 1.0) != (more > 0.0));
        ids.sort_unstable();
        self.draft.steps += 2 * conditions.len() as u64;
        let mut distinct: Vec<&[TermId]> = ids.chunk_by(|a, b| a == b).collect();
        self.dice.shuffle(&mut distinct);
        if self.dice.chance(0.7) {
            let miss =
                |copies: &&[TermId]| self.draft.miss(self.model, copies[0], more > 0.0).to_bits();
            distinct.sort_by_cached_key(miss);
        }
        for copies in distinct {
            if left > 0.0 {
                self.steer(copies[0], target);
                left -= copies.len() as f64;
            }
        }
    }

    /// Adds `more` to the sum, through all the members, some or one.
    fn add(&mut self, sample: &Sample, more: f64) {
        let all = sample.members.len();
        let counts = [all, all, 1, 1 + self.dice.below(all)];
        let moved = &sample.members[..counts[self.dice.below(counts.len())]];
        let each = more / moved.iter().map(|member| member.copies).sum::<f64>();
        moved
            .iter()
            .for_each(|member| self.steer(member.id, member.value + each));
    }

    /// Brings the value at a share of the way up the sample to `target`, moving few members.
    fn rank(&mut self, mut sample: Sample, share: f64, now: f64, target: f64) {
        let direction = (target - now).signum();
        let share = if target > now { share } else { 1.0 - share };
        let size = sample.values.len() as f64;
        let mut left = size - (share * (size - 1.0)).floor();
        sample
            .members
            .sort_by(|a, b| (direction * b.value).total_cmp(&(direction * a.value)));
        for member in sample.members {
            if left > 0.0 && direction * (target - member.value) > 0.0 {
                self.steer(member.id, target);
            }
            left -= member.copies;
        }
    }

    /// Moves the sample's centre by `shift` and scales its spread by `factor`.
    fn stretch(&mut self, sample: &Sample, shift: f64, factor: f64) {
        let centre = sample.centre();
        for member in &sample.members {
            self.steer(
                member.id,
                member.value + shift + (factor - 1.0) * (member.value - centre),
            );
        }
    }

    fn factor(&mut self) -> f64 {
        self.dice
            .pick(&[0.02, 0.2, 0.5, 2.0, 5.0, 30.0])
            .unwrap_or(1.0)
    }

    /// A shift of the effect and a factor on the spread that should move a test's p-value.
    fn test(
        &mut self,
        reducer: Reducer,
        settings: &[TermId],
        effect: f64,
        spread: f64,
        lowers: bool,
    ) -> (f64, f64) {
        use Reducer as R;
        let step = spread * 3.0 * self.dice.unit() + effect.abs() * self.dice.below(2) as f64;
        let side = match reducer {
            // Ties can take a rank test below its exact floor.
            R::MannWhitneyP(_) if lowers && self.dice.chance(0.4) => return (0.0, 0.0),
            _ if self.dice.chance(0.3) => return (0.0, self.factor()),
            R::TostP | R::WelchTostP if lowers => {
                let middle = (self.value(settings[0]) + self.value(settings[1])) / 2.0;
                return ((middle - effect) * self.dice.below(2) as f64, 0.3);
            }
            R::SignP(side)
            | R::TP(side)
            | R::WelchP(side)
            | R::WilcoxonP(side)
            | R::MannWhitneyP(side)
            | R::SignFlipP(side, _)
            | R::PermutationP(side, _) => side,
            R::ProbImprovement => Side::Less,
            _ => return (self.dice.sign() * step, 1.0),
        };
        let shift = match (side, lowers) {
            (Side::Greater, true) | (Side::Less, false) => step,
            (Side::Less, true) | (Side::Greater, false) => -step,
            (Side::TwoSided, true) => self.dice.sign() * step,
            (Side::TwoSided, false) => -effect * self.dice.unit().sqrt(),
        };
        (shift, 1.0)
    }
}
