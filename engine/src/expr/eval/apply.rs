//! Functions that work cell by cell, a whole array at a time.

use super::{Evaluator, align::Column};
use crate::{
    data::Array,
    error::Result,
    expr::{Cellwise, Comparison, NodeId},
};

impl Evaluator<'_> {
    pub(super) fn apply(&mut self, function: Cellwise, arguments: &[NodeId]) -> Result<Array> {
        let arrays = arguments.iter().map(|&argument| self.value(argument));
        let arrays = arrays.collect::<Result<Vec<_>>>()?;
        let has_data = arguments.iter().map(|&id| self.program[id].has_data);
        let sides = arrays.iter().zip(has_data);
        let sides: Vec<_> = sides.map(|(array, insists)| array.side(insists)).collect();
        let alignment = self.layouts.align(&self.observations.grid().axes, &sides)?;
        let column = |at: usize| alignment.column(at, &arrays[at].values);
        let cells = alignment.cells.len();
        let values = match arrays.len() {
            2 => of_two(function, column(0), column(1), cells),
            count => {
                let mut row = [0.0; Cellwise::MOST_ARGUMENTS];
                let values = (0..cells).map(|at| {
                    (0..count).for_each(|side| row[side] = column(side).get(at));
                    function.apply(&row[..count])
                });
                values.collect()
            }
        };
        Ok(Array {
            axes: alignment.axes,
            cells: alignment.cells.clone(),
            values,
        })
    }
}

/// Gives each cheap operator a loop of its own, so that no cell pays for choosing it.
fn of_two(function: Cellwise, a: Column, b: Column, cells: usize) -> Vec<f64> {
    use {Cellwise::*, Comparison::*};
    macro_rules! loops {
        ($($cheap:ident $(($inner:ident))?),*) => {
            match function {
                $($cheap $(($inner))? => a.zip(b, cells, |a, b| $cheap $(($inner))?.apply(&[a, b])),)*
                _ => Vec::from_iter((0..cells).map(|at| function.apply(&[a.get(at), b.get(at)]))),
            }
        };
    }
    loops! {
        Add, Subtract, Multiply, Divide, And, Or, Min, Max,
        Compare(Less), Compare(AtMost), Compare(Equal),
        Compare(Unequal), Compare(AtLeast), Compare(Greater)
    }
}
