//! What each kind of start needs.

use super::{COMPOSED, POOL, Retrieval, Start};

impl Start {
    /// The repertoire that it picks from.
    pub fn repertoire(&self) -> Option<usize> {
        match self {
            &Self::Random { from } => Some(from),
            _ => self.retrieval().map(|(retrieval, _)| retrieval.from),
        }
    }

    /// How it ranks the elites, and how many of the nearest it needs.
    pub fn retrieval(&self) -> Option<(&Retrieval, usize)> {
        match self {
            Self::Zero | Self::Random { .. } => None,
            Self::Nearest(retrieval) => Some((retrieval, 1)),
            Self::Trial(retrieval) | Self::PoolRandom(retrieval) => Some((retrieval, POOL - 1)),
            Self::Compose(retrieval) => Some((retrieval, COMPOSED)),
        }
    }

    /// Whether its pick takes a uniform.
    pub(super) fn draws(&self) -> bool {
        matches!(self, Self::Random { .. } | Self::PoolRandom(_))
    }
}
