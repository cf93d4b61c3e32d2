//! Pairwise summation in a fixed order, so that every CPU gives the same bits.

const LANES: usize = 8;
const BLOCK: usize = 32 * LANES;

/// The totals of both terms that `terms` makes of each value, in one pass.
pub fn totals(values: &[f64], terms: impl Fn(f64) -> (f64, f64) + Copy) -> (f64, f64) {
    if values.len() > BLOCK {
        let (left, right) = values.split_at((values.len() / 2).next_multiple_of(LANES));
        let (left, right) = (totals(left, terms), totals(right, terms));
        return (left.0 + right.0, left.1 + right.1);
    }
    let (rows, rest) = values.as_chunks::<LANES>();
    let mut totals = (0.0, 0.0);
    if !rows.is_empty() {
        let [first, second] = columns(rows, terms);
        totals = (first.iter().sum(), second.iter().sum());
    }
    for (first, second) in rest.iter().map(|&value| terms(value)) {
        totals = (totals.0 + first, totals.1 + second);
    }
    totals
}

// Inlined, the compiler pairs the two terms of a lane instead of neighbouring lanes.
#[inline(never)]
fn columns(rows: &[[f64; LANES]], terms: impl Fn(f64) -> (f64, f64)) -> [[f64; LANES]; 2] {
    let (mut first, mut second) = ([0.0; LANES], [0.0; LANES]);
    for row in rows {
        for lane in 0..LANES {
            let (a, b) = terms(row[lane]);
            first[lane] += a;
            second[lane] += b;
        }
    }
    [first, second]
}
