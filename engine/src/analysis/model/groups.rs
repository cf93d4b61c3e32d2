//! Writes out the operations that read many cells.

use std::sync::Arc;

use super::{Form, Grounder, Group, Term, TermId, ground::Place, layout::product};
use crate::{
    data::{AxisId, AxisSet, Domain, Extent, value},
    expr::{Adjustment, Bootstrap, NodeId, Reducer, Reduction, Sample},
    stats::{Bound, Resampler},
};

/// A proof writes out no larger group, and none at all once it has this many terms.
const LARGEST_GROUP: usize = 256;
const MOST_TERMS: usize = 20_000;
/// In made-up data, a bootstrap's ends are the extremes of this many resamples.
const RESAMPLES: u32 = 20;

impl Grounder<'_> {
    pub(super) fn reduced(&mut self, reducer: Reducer, members: Vec<TermId>) -> TermId {
        let form = Form::Reduce(reducer, vec![Group::Written(members.len())]);
        self.model.add(Term::new(form, members))
    }

    pub(super) fn reduce(&mut self, reduction: &Reduction, place: Place) -> Option<TermId> {
        let (mut groups, mut arguments, mut grouped) = (Vec::new(), Vec::new(), Vec::new());
        for sample in &reduction.samples {
            let (program, before) = (&self.gate.program, arguments.len());
            let filter = sample.filter.unwrap_or(sample.value);
            let domain = (program[sample.value].domain.clone()).meet(&program[filter].domain);
            let (group, places) = self.spread(&domain, reduction.over, place)?;
            for place in places {
                arguments.extend(self.member(sample, place, group.is_written())?);
            }
            groups.push(match group {
                Group::Written(_) => Group::Written(arguments.len() - before),
                unwritten => unwritten,
            });
            grouped.extend([sample.value, filter]);
        }
        arguments.extend(self.terms(&reduction.settings, place)?);
        let (form, origin) = (
            Form::Reduce(reduction.reducer, groups),
            self.origin(grouped),
        );
        Some(self.model.add(Term {
            form,
            arguments,
            origin,
        }))
    }

    /// No term if the member `can_go` and its filter is false whatever the data.
    fn member(&mut self, sample: &Sample, place: Place, can_go: bool) -> Option<Option<TermId>> {
        let Some(filter) = sample.filter else {
            return self.term(sample.value, place).map(Some);
        };
        let filter = self.term(filter, place)?;
        let passes = self.model.number(filter).and_then(value::truth);
        if can_go && passes == Some(false) {
            return Some(None);
        }
        let value = self.term(sample.value, place)?;
        Some(Some(match passes {
            Some(true) => value,
            _ => self.model.add(Term::new(Form::Where, vec![value, filter])),
        }))
    }

    pub(super) fn adjust(
        &mut self,
        id: NodeId,
        method: Adjustment,
        of: NodeId,
        over: AxisSet,
        place: Place,
    ) -> Option<TermId> {
        let (group, places) = self.spread(&self.gate.program[of].domain, over, place)?;
        let is_whole = group.is_written() && !self.sparse[of.index()];
        let position = places.iter().position(|at| is_whole && *at == place);
        let family = if is_whole { places } else { vec![place] };
        let origin = position.map_or(vec![id], |_| Vec::new());
        let family = family.into_iter().map(|at| self.term(of, at));
        let (form, arguments) = (
            Form::Adjust(method, position),
            family.collect::<Option<_>>()?,
        );
        Some(self.model.add(Term {
            form,
            arguments,
            origin,
        }))
    }

    pub(super) fn bootstrap(&mut self, bootstrap: &Bootstrap, place: Place) -> Option<TermId> {
        let Bootstrap {
            statistic,
            axis,
            bound,
            ..
        } = *bootstrap;
        if self.layout.is_none() {
            let term = Term {
                form: Form::Bootstrap(bound, bootstrap.resampling, [axis.into(), bootstrap.strata]),
                arguments: self.terms(&[statistic, bootstrap.level], place)?,
                origin: vec![statistic],
            };
            return Some(self.model.add(term));
        }
        let draws = (0..RESAMPLES).map(|draw| Some((axis, draw))).chain([None]);
        let drawn = draws.map(|draw| self.term(statistic, Place { draw, ..place }));
        let drawn = drawn.collect::<Option<_>>()?;
        Some(match bound {
            Bound::Lower => self.reduced(Reducer::Min, drawn),
            Bound::Upper => self.reduced(Reducer::Max, drawn),
        })
    }

    /// The places of a group's members.
    fn spread(
        &mut self,
        domain: &Domain,
        over: AxisSet,
        place: Place,
    ) -> Option<(Group, Vec<Place>)> {
        let (grid, axes) = (self.grid(), over.shared(domain.axes()));
        let labels: Vec<_> = axes
            .iter()
            .map(|axis| self.labels(domain, axis, place))
            .collect();
        let length = |own: &Arc<[u32]>| {
            if own.is_empty() {
                usize::MAX
            } else {
                own.len()
            }
        };
        let most = labels.iter().map(length).fold(1, usize::saturating_mul);
        let is_closed = axes
            .iter()
            .all(|axis| grid.axes[axis].extent == Extent::Closed);
        let has_room = most <= LARGEST_GROUP && self.model.ids().len() < MOST_TERMS;
        if self.layout.is_none() && !(is_closed && has_room) {
            let listed = labels.iter().map(|own| own.len() as u64).sum::<u64>();
            self.budget.spend(listed / 8)?;
            let any = place.any.union(axes);
            return Some((
                Group::Unwritten { axes, labels, most },
                vec![Place { any, ..place }],
            ));
        }
        self.budget.spend(most as u64)?;
        let cells = product(grid, place.cell, axes.iter().zip(labels));
        let any = place.any.without(axes);
        let places = cells.into_iter().map(|cell| Place { cell, any, ..place });
        Some((Group::Written(most), places.collect()))
    }

    fn labels(&self, domain: &Domain, axis: AxisId, place: Place) -> Arc<[u32]> {
        let Some(layout) = self.layout else {
            return domain.labels(axis).cloned().unwrap_or_default();
        };
        let labels = layout.labels(domain, axis);
        let Some((_, draw)) = place.draw.filter(|(drawn, _)| *drawn == axis) else {
            return labels;
        };
        let mut picks = vec![0; labels.len()];
        Resampler::new(0, draw.into()).fill(labels.len() as u32, &mut picks);
        picks.iter().map(|&pick| labels[pick as usize]).collect()
    }
}
