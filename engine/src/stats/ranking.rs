//! Ranks two samples together, with ties judged on paper.

use super::paper;

pub struct Ranking {
    first: Vec<f64>,
    second: Vec<f64>,
}

/// Values that share a rank: one, unless there is a tie.
pub struct Group {
    pub size: usize,
    /// How many of them are from the first sample.
    pub from_first: usize,
    /// Twice their mean rank, which makes it whole. Ranks start at 1.
    pub double_rank: usize,
}

/// What the rank tests need to know of a [`Ranking`].
#[derive(Default)]
pub struct RankSums {
    /// Twice the sum of the first sample's ranks.
    pub double_first: u128,
    /// The sum of `size^3 - size` over the groups, which is 0 without ties.
    pub ties: u128,
}

impl Ranking {
    pub fn new(mut first: Vec<f64>, mut second: Vec<f64>) -> Self {
        first.sort_unstable_by(f64::total_cmp);
        second.sort_unstable_by(f64::total_cmp);
        Self { first, second }
    }

    /// In rising order. A group is the lowest value left and all that equal it.
    pub fn groups(&self) -> impl Iterator<Item = Group> {
        let (mut first, mut second) = (&self.first[..], &self.second[..]);
        let mut ranked = 0;
        std::iter::from_fn(move || {
            let heads = first.first().into_iter().chain(second.first());
            let lowest = heads.copied().reduce(f64::min)?;
            let take = |rest: &mut &[f64]| {
                let tied = |x: &&f64| paper::compare(**x, lowest).is_eq();
                let count = rest.iter().take_while(tied).count();
                *rest = &rest[count..];
                count
            };
            let from_first = take(&mut first);
            let size = from_first + take(&mut second);
            let double_rank = 2 * ranked + size + 1;
            ranked += size;
            (size > 0).then_some(Group {
                size,
                from_first,
                double_rank,
            })
        })
    }

    pub fn sums(&self) -> RankSums {
        let mut sums = RankSums::default();
        for group in self.groups() {
            let size = group.size as u128;
            sums.double_first += group.from_first as u128 * group.double_rank as u128;
            sums.ties += size * size * size - size;
        }
        sums
    }
}
