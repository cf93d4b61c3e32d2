/// One label position on each of some axes, packed so that cells sort axis by axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u128);

/// The bits of a [`Cell`] that hold one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field {
    pub(super) shift: u32,
    pub(super) bits: u32,
}

impl Field {
    fn mask(self) -> u128 {
        ((1 << self.bits) - 1) << self.shift
    }
}

impl Cell {
    /// The cell of a value that has no axes.
    pub const ORIGIN: Self = Self(0);

    #[inline]
    pub fn label(self, field: Field) -> u32 {
        ((self.0 & field.mask()) >> field.shift) as u32
    }

    #[inline]
    #[must_use]
    pub fn with(self, field: Field, label: u32) -> Self {
        Self(self.0 & !field.mask() | u128::from(label) << field.shift)
    }

    /// Keeps the axes of a [`super::Axes::mask`].
    #[inline]
    #[must_use]
    pub fn project(self, mask: Self) -> Self {
        Self(self.0 & mask.0)
    }

    /// Joins two cells that agree on the axes they share.
    #[inline]
    #[must_use]
    pub fn join(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn covering(field: Field) -> Self {
        Self(field.mask())
    }
}
