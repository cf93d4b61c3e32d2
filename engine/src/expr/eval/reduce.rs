use std::sync::Arc;

use super::{
    Evaluator,
    align::{Alignment, Side},
    layouts::Grouping,
};
use crate::{
    data::{Array, AxisSet, value},
    error::Result,
    expr::{Adjustment, NodeId, Reduction, Sample},
};

/// One sample of a reduction, sorted into groups.
struct Grouped {
    values: Arc<Array>,
    filter: Option<(Arc<Array>, Arc<Alignment>)>,
    kept: AxisSet,
    grouping: Arc<Grouping>,
}

impl Grouped {
    fn gather(&self, group: usize, into: &mut Vec<f64>) {
        let Some((filter, alignment)) = &self.filter else {
            return self.grouping.gather(group, &self.values.values, into);
        };
        let (values, filter) = (
            alignment.column(0, &self.values.values),
            alignment.column(1, &filter.values),
        );
        into.extend(self.grouping.members(group).filter_map(|at| {
            match value::truth(filter.get(at)) {
                Some(passes) => passes.then(|| values.get(at)),
                None if value::is_dropped(values.get(at)) => Some(value::DROPPED),
                None => Some(filter.get(at)),
            }
        }));
    }
}

impl Evaluator<'_> {
    pub(super) fn settings(&mut self, reduction: &Reduction) -> Result<Vec<f64>> {
        let settings = reduction.settings.iter();
        settings.map(|&id| Ok(self.value(id)?.single())).collect()
    }

    pub(super) fn reduce(&mut self, reduction: &Reduction) -> Result<Array> {
        let settings = self.settings(reduction)?;
        let samples = reduction
            .samples
            .iter()
            .map(|sample| self.grouped(sample, reduction.over))
            .collect::<Result<Vec<_>>>()?;
        let sides: Vec<Side> = samples
            .iter()
            .map(|sample| Side {
                axes: sample.kept,
                cells: &sample.grouping.cells,
                insists: true,
            })
            .collect();
        let alignment = self.layouts.align(&self.observations.grid().axes, &sides)?;
        let mut gathered = [Vec::new(), Vec::new()];
        let values = (0..alignment.cells.len()).map(|at| {
            for (side, (sample, gathered)) in samples.iter().zip(&mut gathered).enumerate() {
                gathered.clear();
                let group = alignment.position(side, at);
                if group >= sample.grouping.cells.len() {
                    return value::UNDEFINED;
                }
                sample.gather(group, gathered);
            }
            let [x, y] = &mut gathered;
            reduction.reducer.apply(x, y, &settings)
        });
        Ok(Array {
            axes: alignment.axes,
            cells: alignment.cells.clone(),
            values: values.collect(),
        })
    }

    fn grouped(&mut self, sample: &Sample, over: AxisSet) -> Result<Grouped> {
        let values = self.value(sample.value)?;
        let filter = sample.filter.map(|filter| self.value(filter)).transpose()?;
        let (axes, has_data) = (
            &self.observations.grid().axes,
            self.program[sample.value].has_data,
        );
        let align = |filter: Arc<Array>| {
            self.layouts
                .align(axes, &[values.side(has_data), filter.side(!has_data)])
                .map(|alignment| (filter, alignment))
        };
        let filter = filter.map(align).transpose()?;
        let (own_axes, cells) = filter
            .as_ref()
            .map_or((values.axes, &values.cells), |(_, alignment)| {
                (alignment.axes, &alignment.cells)
            });
        let kept = own_axes.without(over);
        Ok(Grouped {
            grouping: self.layouts.group(axes, cells, kept),
            kept,
            values,
            filter,
        })
    }

    pub(super) fn adjust(
        &mut self,
        method: Adjustment,
        of: NodeId,
        over: AxisSet,
    ) -> Result<Array> {
        let mut array = Array::clone(&*self.value(of)?);
        let grouping = self.layouts.group(
            &self.observations.grid().axes,
            &array.cells,
            array.axes.without(over),
        );
        for group in 0..grouping.cells.len() {
            let mut family = Vec::new();
            grouping.gather(group, &array.values, &mut family);
            grouping
                .members(group)
                .zip(method.apply(&family))
                .for_each(|(at, adjusted)| array.values[at] = adjusted);
        }
        Ok(array)
    }
}
