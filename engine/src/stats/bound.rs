use super::paper;

/// One end of a two-sided interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bound {
    Lower,
    Upper,
}

impl Bound {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Lower => Self::Upper,
            Self::Upper => Self::Lower,
        }
    }

    /// The point that lies `margin` from `centre` towards this end.
    pub(super) fn offset(self, centre: f64, margin: f64) -> f64 {
        match self {
            Self::Lower => paper::add(centre, -margin),
            Self::Upper => paper::add(centre, margin),
        }
    }
}
