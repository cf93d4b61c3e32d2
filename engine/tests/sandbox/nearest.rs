use gatec::sandbox::{
    Isa,
    end::End,
    retrieval::{Index, Table},
};

use crate::vectors::philox;

fn plain_distance(a: &[f32], b: &[f32]) -> f32 {
    let whole = a.len() / 16 * 16;
    let add = |sum: f32, i: usize| (a[i] - b[i]).mul_add(a[i] - b[i], sum);
    let mut sums: Vec<_> = (0..16)
        .map(|first| (first..whole).step_by(16).fold(0.0, add))
        .collect();
    while sums.len() > 1 {
        let (low, high) = sums.split_at(sums.len() / 2);
        sums = low.iter().zip(high).map(|(low, high)| low + high).collect();
    }
    (whole..a.len()).fold(sums[0], add)
}

#[test]
fn the_fast_scan_equals_a_plain_scan() {
    let mut stream = philox(11);
    for (dims, rows, count) in [
        (1, 100, 8),
        (3, 1, 1),
        (16, 5, 8),
        (18, 333, 8),
        (38, 1000, 1),
        (70, 64, 4),
    ] {
        // Few distinct values, so that distances tie on paper and rounding decides.
        let mut draw =
            |n| Vec::from_iter((0..n).map(|_| (stream.uniform() * 3.0).floor() as f32 / 15.0));
        let keys = Table {
            dims,
            values: draw(dims * rows),
        };
        let index = Index::new(&keys);
        for _ in 0..20 {
            let goal = draw(dims);
            let mut plain: Vec<_> = (0..rows)
                .map(|i| (plain_distance(keys.row(i), &goal), i))
                .collect();
            plain.sort_by(|a, b| a.0.total_cmp(&b.0));
            plain.truncate(count);
            for isa in Isa::available() {
                assert_eq!(index.nearest(isa, &goal, count), plain, "{isa:?}");
            }
        }
    }
}

#[test]
fn the_score_is_the_squared_distance_of_the_bcs_over_18() {
    let mut stream = philox(12);
    let mut below = |bound: f64| (stream.uniform() * bound) as u8;
    for _ in 0..1000 {
        let [a, b] = [(); 2].map(|()| End {
            tiles: [17.0; 16].map(&mut below),
            row: below(16.0),
            col: below(16.0),
        });
        assert_eq!(a.score(&b), plain_distance(&a.bc(), &b.bc()) / 18.0);
        assert!((a.exact_score(&b) / f64::from(a.score(&b)) - 1.0).abs() < 1e-6);
    }
}
