//! `x[label]`, `x[axis = label]` and `x[axis = [labels]]`.

use std::sync::Arc;

use super::{Compiler, Frame, every};
use crate::{
    data::{AxisId, AxisSet},
    expr::{
        Keep, NodeId, Op, Syntax,
        syntax::{Form, Selector},
    },
    spec::{Problem, Problems, Spot},
    words::{listed, near_miss, quoted},
};

impl Compiler<'_> {
    pub(super) fn select(
        &mut self,
        of: &Syntax,
        selectors: &[Selector],
        frame: &Frame,
    ) -> Option<NodeId> {
        let of = self.value(of, frame)?;
        selectors.iter().try_fold(of, |of, selector| {
            let (items, keep) = match &selector.labels.form {
                Form::List(items) => (items.as_slice(), Keep::Listed),
                _ => (std::slice::from_ref(&selector.labels), Keep::Nothing),
            };
            let labels = every(items.iter().map(|item| self.label(item, frame)))?;
            let axis = match &selector.axis {
                Some(word) => {
                    let axis = self.axis(word, frame)?;
                    self.require_axes(of, axis.into(), &frame.spot(&word.span))
                        .map(|()| axis)?
                }
                None => self.axis_with(of, &labels[0].0, &labels[0].1)?,
            };
            let mut positions = every(
                labels
                    .iter()
                    .map(|(label, spot)| self.position(of, axis, label, spot)),
            )?;
            positions.sort_unstable();
            positions.dedup();
            self.selection(
                of,
                axis,
                positions.into(),
                keep,
                &frame.spot(&selector.labels.span),
            )
        })
    }

    pub(super) fn selection(
        &mut self,
        of: NodeId,
        axis: AxisId,
        labels: Arc<[u32]>,
        keep: Keep,
        spot: &Spot,
    ) -> Option<NodeId> {
        let domain = self.program[of].domain.clone();
        let domain = if keep == Keep::Nothing {
            domain.without(axis.into())
        } else {
            domain.with(axis, labels.clone())
        };
        self.insert(
            Op::Select {
                of,
                axis,
                labels,
                keep,
            },
            self.program[of].kind,
            domain,
            spot,
        )
    }

    pub(super) fn require_axes(
        &mut self,
        node: NodeId,
        wanted: AxisSet,
        spot: &Spot,
    ) -> Option<()> {
        let own = self.program[node].domain.axes();
        let Some(lacking) = self.grid.axes.names(wanted.without(own)).next() else {
            return Some(());
        };
        let message = format!(
            "`{}` has no axis `{lacking}`",
            self.program.print(node, self.grid)
        );
        let help = if own.is_empty() {
            "it is a single value".to_owned()
        } else {
            format!("it has {}", listed(self.grid.axes.names(own).map(quoted)))
        };
        self.fail(Problem::new(spot.clone(), message).help(help))
    }

    fn label(&mut self, syntax: &Syntax, frame: &Frame) -> Option<(String, Spot)> {
        let spot = frame.spot(&syntax.span);
        self.pay_for_operation(&spot)?;
        let (label, spot) = match &syntax.form {
            Form::Name(name) if let Some(bound) = frame.parameter(name) => {
                (bound.label.clone(), bound.spot.clone())
            }
            Form::Name(label) | Form::Number(label) | Form::Text(label) => {
                (Some(label.clone()), spot)
            }
            Form::Boolean(label) => (Some(label.to_string()), spot),
            _ => (None, spot),
        };
        match label {
            Some(label) => Some((label, spot)),
            None => self.fail(
                Problem::new(spot, "a label is needed here")
                    .help("put a label such as 'with-hyphen' in quotes"),
            ),
        }
    }

    fn axis_with(&mut self, of: NodeId, label: &str, spot: &Spot) -> Option<AxisId> {
        let (axes, own) = (&self.grid.axes, self.program[of].domain.axes());
        let having = |set: AxisSet| -> AxisSet {
            set.iter()
                .filter(|&axis| axes[axis].labels.position(label).is_some())
                .collect()
        };
        let (found, elsewhere) = (having(own), having(axes.all()));
        match found.iter().collect::<Vec<_>>()[..] {
            [axis] => Some(axis),
            [] if !elsewhere.is_empty() => self.require_axes(of, elsewhere, spot).and(None),
            [] => {
                let labels = |axis: AxisId| axes[axis].labels.iter();
                let nearest = own
                    .iter()
                    .find(|&axis| near_miss(label, labels(axis)).is_some());
                let problem = match nearest.or(axes.arm().filter(|&arm| own.contains(arm))) {
                    Some(axis) => {
                        Problem::unknown(spot.clone(), &axes[axis].name, label, labels(axis))
                    }
                    None => {
                        Problem::unknown(spot.clone(), "label", label, own.iter().flat_map(labels))
                    }
                };
                self.fail(problem)
            }
            [.., last] => {
                let message = format!(
                    "`{label}` is a label of {}",
                    listed(axes.names(found).map(quoted))
                );
                self.fail(
                    Problem::new(spot.clone(), message)
                        .help(format!("name the axis: `[{} = {label}]`", axes[last].name)),
                )
            }
        }
    }

    fn position(&mut self, of: NodeId, axis: AxisId, label: &str, spot: &Spot) -> Option<u32> {
        if self.problems.len() > Problems::MOST_SOUGHT {
            return None;
        }
        let (known, own) = (&self.grid.axes[axis], self.program[of].domain.labels(axis)?);
        let problem = match known.labels.position(label) {
            _ if known.is_open() => Problem::new(
                spot.clone(),
                format!("the open axis `{}` has no labels to select", known.name),
            )
            .help(format!(
                "list its labels under `[axes]`, or filter with `where {} == '{label}'`",
                known.name
            )),
            Some(position) if own.contains(&position) => return Some(position),
            Some(_) => Problem::new(
                spot.clone(),
                format!(
                    "`{}` has no cells at {} `{label}`",
                    self.program.print(of, self.grid),
                    known.name
                ),
            ),
            None => Problem::unknown(spot.clone(), &known.name, label, known.labels.iter()),
        };
        self.fail(problem)
    }
}
