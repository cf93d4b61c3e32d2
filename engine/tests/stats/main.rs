mod paper;
mod properties;
mod reference;
mod resampler;

use gatec::stats::{Bound, Side};

const SIDES: [Side; 3] = [Side::Less, Side::Greater, Side::TwoSided];
const BOUNDS: [Bound; 2] = [Bound::Lower, Bound::Upper];

/// The same cases on every run.
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
