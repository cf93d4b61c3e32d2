use std::{ops::Index, sync::Arc};

use super::{Cell, Field, Labels};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AxisId(u8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AxisSet(u16);

impl AxisSet {
    pub const NONE: Self = Self(0);

    pub fn contains(self, axis: AxisId) -> bool {
        self.0 >> axis.0 & 1 == 1
    }

    pub fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[must_use]
    pub fn shared(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[must_use]
    pub fn without(self, other: impl Into<Self>) -> Self {
        Self(self.0 & !other.into().0)
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = AxisId> + Clone {
        (0..limits::AXES as u8)
            .map(AxisId)
            .filter(move |&axis| self.contains(axis))
    }
}

impl From<AxisId> for AxisSet {
    fn from(axis: AxisId) -> Self {
        Self(1 << axis.0)
    }
}

impl FromIterator<AxisId> for AxisSet {
    fn from_iter<I: IntoIterator<Item = AxisId>>(axes: I) -> Self {
        axes.into_iter()
            .fold(Self::NONE, |set, axis| set.union(axis.into()))
    }
}

/// How an axis gets its labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// From the spec, and the data fill them all.
    Closed,
    /// From the spec, but some cells have fewer: goals that did not escalate, for one.
    Ragged,
    /// From the data.
    Open,
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub name: String,
    pub extent: Extent,
    pub labels: Arc<Labels>,
    pub field: Field,
}

impl Axis {
    pub fn new(name: &str, extent: Extent, labels: Labels) -> Self {
        Self {
            name: name.to_owned(),
            extent,
            labels: Arc::new(labels),
            field: Field::default(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.extent == Extent::Open
    }
}

/// Every axis of one gate. Cells sort by the first axis first.
#[derive(Clone, Debug, Default)]
pub struct Axes(Vec<Axis>);

impl Axes {
    /// Gives each axis its bits, or `None` if there are too many axes for a [`Cell`].
    pub fn new(mut axes: Vec<Axis>) -> Option<Self> {
        let mut shift = 0;
        for axis in axes.iter_mut().rev() {
            let labels = if axis.is_open() {
                limits::CELLS
            } else {
                axis.labels.len()
            };
            axis.field = Field {
                shift,
                bits: labels.max(2).next_power_of_two().trailing_zeros(),
            };
            shift += axis.field.bits;
        }
        (shift <= u128::BITS && axes.len() <= limits::AXES).then_some(Self(axes))
    }

    pub fn all(&self) -> AxisSet {
        (0..self.0.len() as u8).map(AxisId).collect()
    }

    pub fn open(&self) -> AxisSet {
        self.all()
            .iter()
            .filter(|&axis| self[axis].is_open())
            .collect()
    }

    pub fn find(&self, name: &str) -> Option<AxisId> {
        self.all().iter().find(|&axis| self[axis].name == name)
    }

    /// The axis along which sources measure lazily.
    pub fn arm(&self) -> Option<AxisId> {
        self.find("arm").filter(|&axis| !self[axis].is_open())
    }

    pub fn names(&self, set: AxisSet) -> impl Iterator<Item = &str> + Clone {
        set.iter().map(|axis| self[axis].name.as_str())
    }

    /// For [`Cell::project`].
    pub fn mask(&self, set: AxisSet) -> Cell {
        set.iter().fold(Cell::ORIGIN, |mask, axis| {
            mask.join(Cell::covering(self[axis].field))
        })
    }

    /// A cell's position on the axis of that name, or 0 if there is none.
    pub fn position(&self, name: &str, cell: Cell) -> u32 {
        self.find(name)
            .map_or(0, |axis| cell.label(self[axis].field))
    }

    pub fn label(&self, axis: AxisId, cell: Cell) -> &str {
        self[axis].labels.get(cell.label(self[axis].field))
    }

    /// `seed 0, target room`.
    pub fn describe(&self, set: AxisSet, cell: Cell) -> String {
        let parts = set
            .iter()
            .map(|axis| format!("{} {}", self[axis].name, self.label(axis, cell)));
        parts.collect::<Vec<_>>().join(", ")
    }

    /// A closed axis must keep its number of labels.
    pub fn set_labels(&mut self, axis: AxisId, labels: Labels) {
        self.0[usize::from(axis.0)].labels = Arc::new(labels);
    }
}

impl Index<AxisId> for Axes {
    type Output = Axis;

    fn index(&self, axis: AxisId) -> &Axis {
        &self.0[usize::from(axis.0)]
    }
}
