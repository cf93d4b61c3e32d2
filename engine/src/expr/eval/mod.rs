//! Works out the nodes of a program over observations.

mod align;
mod apply;
mod bootstrap;
mod layouts;
mod pool;
mod reduce;
mod sheet;

use std::sync::Arc;

use super::{Keep, NodeId, Op, Program};
use crate::{
    data::{Array, AxisId, Cell, Observations, value},
    error::Result,
};
use layouts::Layouts;
pub use sheet::Sheet;

/// Remembers each node's value. A measure that is only partly in hand gives only the arms in hand,
/// so ask for a node once its [`Program::needs`] are met.
#[derive(Clone)]
pub struct Evaluator<'a> {
    program: &'a Program,
    observations: Observations,
    values: Vec<Option<Arc<Array>>>,
    layouts: Layouts,
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Program, observations: Observations) -> Self {
        Self {
            program,
            observations,
            values: vec![None; program.ids().len()],
            layouts: Layouts::default(),
        }
    }

    pub fn program(&self) -> &'a Program {
        self.program
    }

    pub fn observations(&self) -> &Observations {
        &self.observations
    }

    /// Forgets every value. What it has learnt of the cells stays, so new values in old cells are cheap.
    pub fn observations_mut(&mut self) -> &mut Observations {
        self.values.fill(None);
        &mut self.observations
    }

    /// Frees what takes room and can be worked out again: the layouts, and every large value.
    pub fn shed(&mut self) {
        const LARGE: usize = 1 << 16;
        self.layouts = Layouts::default();
        for value in &mut self.values {
            value.take_if(|array| array.values.len() > LARGE);
        }
    }

    /// Gives a node another value, and forgets the values that rest on it.
    pub fn assume(&mut self, node: NodeId, array: Array) {
        let mut stale = vec![false; self.values.len()];
        stale[node.index()] = true;
        for id in self.program.ids().skip(node.index() + 1) {
            if self.program[id]
                .op
                .children()
                .iter()
                .any(|child| stale[child.index()])
            {
                stale[id.index()] = true;
                self.values[id.index()] = None;
            }
        }
        self.values[node.index()] = Some(Arc::new(array));
    }

    /// A clause's value: true, false or undefined.
    pub fn truth(&mut self, node: NodeId) -> Result<Option<bool>> {
        Ok(value::truth(self.value(node)?.single()))
    }

    /// Fails only past a limit on cells.
    pub fn value(&mut self, node: NodeId) -> Result<Arc<Array>> {
        if let Some(known) = &self.values[node.index()] {
            return Ok(known.clone());
        }
        let mut array = self.compute(node)?;
        // A single value cannot be absent or skipped, only unknown.
        if array.axes.is_empty() && array.single().is_nan() {
            array = Arc::new(Array::scalar(value::UNDEFINED));
        }
        Ok(self.values[node.index()].insert(array).clone())
    }

    fn compute(&mut self, id: NodeId) -> Result<Arc<Array>> {
        let node = &self.program[id];
        Ok(Arc::new(match &node.op {
            Op::Constant(number, _) | Op::Named(_, number) => Array::scalar(number.get()),
            Op::Measure(measure) => match self.observations.get(*measure) {
                Some(array) => return Ok(array.clone()),
                None => Array::from_pairs(node.domain.axes(), []),
            },
            Op::Labels { axis, values, .. } => self.along(*axis, |at, _| values[at as usize].get()),
            Op::IsLabel(axis, wanted, position) => self.along(*axis, |at, label| {
                value::boolean(position.map_or(label == wanted, |position| position == at))
            }),
            Op::Select {
                of,
                axis,
                labels,
                keep,
            } => {
                let of = self.value(*of)?;
                let selection = self.layouts.select(
                    &self.observations.grid().axes,
                    &of,
                    *axis,
                    labels,
                    *keep == Keep::Nothing,
                );
                let values = selection
                    .picks
                    .iter()
                    .map(|&at| of.values[at as usize])
                    .collect();
                Array {
                    axes: node.domain.axes(),
                    cells: selection.cells.clone(),
                    values,
                }
            }
            Op::Apply(function, arguments) => self.apply(*function, arguments)?,
            Op::Reduce(reduction) => self.reduce(reduction)?,
            Op::Adjust { method, of, over } => self.adjust(*method, *of, *over)?,
            Op::Bootstrap(bootstrap) => self.bootstrap(bootstrap)?,
        }))
    }

    fn along(&self, axis: AxisId, value: impl Fn(u32, &str) -> f64) -> Array {
        let known = &self.observations.grid().axes[axis];
        let pairs = known
            .labels
            .iter()
            .zip(0..)
            .map(|(label, at)| (Cell::ORIGIN.with(known.field, at), value(at, label)));
        Array::from_pairs(axis.into(), pairs)
    }
}
