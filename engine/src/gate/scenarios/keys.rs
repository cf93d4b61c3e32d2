//! The keys of `times`, `add` and `shared`, which name labels and axes.

use crate::{
    data::{AxisId, AxisSet, Cell, Grid, MeasureId},
    spec::{Problem, SpecPath, Spot},
    words::{listed, quoted},
};

pub struct Key<'a> {
    pub grid: &'a Grid,
    pub measure: MeasureId,
    pub path: SpecPath,
    pub text: &'a str,
}

impl Key<'_> {
    /// `seed` or `seed, task`.
    pub fn axes(&self) -> Result<AxisSet, Problem> {
        self.text.split(',').map(|name| self.axis(name)).collect()
    }

    /// `new`, `task = news` or `new, news`.
    pub fn labels(&self) -> Result<(AxisSet, Cell), Problem> {
        let parts: Vec<&str> = match self.having(self.text).is_empty() {
            true => self.text.split(',').collect(),
            false => vec![self.text],
        };
        let (mut axes, mut cell) = (AxisSet::NONE, Cell::ORIGIN);
        for part in parts {
            let (axis, position) = self.label(part.trim())?;
            let known = &self.grid.axes[axis];
            if axes.contains(axis) {
                let message = format!("no cell has two labels of `{}`", known.name);
                return Err(Problem::new(self.spot(), message).help("give each its own key"));
            }
            (axes, cell) = (axes.union(axis.into()), cell.with(known.field, position));
        }
        Ok((axes, cell))
    }

    fn spot(&self) -> Spot {
        Spot::Key(self.path.clone())
    }

    fn own(&self) -> AxisSet {
        self.grid[self.measure].domain.axes()
    }

    fn axis(&self, name: &str) -> Result<AxisId, Problem> {
        let (axes, name) = (&self.grid.axes, name.trim());
        let found = axes.find(name).filter(|&axis| self.own().contains(axis));
        found.ok_or_else(|| Problem::unknown(self.spot(), "axis", name, axes.names(self.own())))
    }

    /// The measure's labels on one axis, with their positions.
    fn labels_on(&self, axis: AxisId) -> impl Iterator<Item = (&str, u32)> {
        let positions = self.grid[self.measure].domain.labels(axis).into_iter();
        let positions = positions.flat_map(|positions| positions.iter());
        positions.map(move |&at| (self.grid.axes[axis].labels.get(at), at))
    }

    fn having(&self, label: &str) -> AxisSet {
        let has_it = |axis: &AxisId| self.labels_on(*axis).any(|(known, _)| known == label);
        self.own().iter().filter(has_it).collect()
    }

    fn label(&self, part: &str) -> Result<(AxisId, u32), Problem> {
        let (among, label) = match part.split_once('=') {
            Some((axis, label)) if self.having(part).is_empty() => {
                (self.axis(axis)?.into(), label.trim())
            }
            _ => (self.own(), part),
        };
        let found = self.having(label).shared(among);
        let names: Vec<&str> = self.grid.axes.names(found).collect();
        if let [.., _, last] = names[..] {
            let message = format!(
                "`{label}` is a label of {}",
                listed(names.iter().map(quoted))
            );
            let help = format!("name the axis: `\"{last} = {label}\"`");
            return Err(Problem::new(self.spot(), message).help(help));
        }
        let position = |axis| Some((axis, self.labels_on(axis).find(|l| l.0 == label)?.1));
        found.iter().find_map(position).ok_or_else(|| {
            let known = among.iter().rev().flat_map(|axis| self.labels_on(axis));
            Problem::unknown(self.spot(), "label", label, known.map(|(known, _)| known))
        })
    }
}
