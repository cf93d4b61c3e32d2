use gatec::stats::{Resampler, Resampling, Side, permutation_p, permutation2_p};

/// Both ends of each range of `n` that takes a different number of indices from a word.
const SIZES: [u32; 10] = [
    2,
    1 << 10,
    (1 << 10) + 1,
    1 << 15,
    (1 << 15) + 1,
    1 << 20,
    (1 << 20) + 1,
    1 << 30,
    (1 << 30) + 1,
    u32::MAX,
];

fn indices(seed: u64, draw: u64, n: u32, count: usize) -> Vec<u32> {
    let mut out = vec![u32::MAX; count];
    Resampler::new(seed, draw).fill(n, &mut out);
    out
}

/// Sealed gates depend on these values. If this fails, restore them.
#[test]
fn values_never_change() {
    assert_eq!(
        indices(0, 0, 1000, 8),
        [519, 296, 404, 679, 838, 830, 781, 982]
    );
    // One stream through every size, and long enough to reject some words.
    let mut resampler = Resampler::new(20_260_803, 9_999);
    let totals = [&SIZES[..], &[1000, 1023]].concat().into_iter().map(|n| {
        let mut out = [0; 1001];
        resampler.fill(n, &mut out);
        out.into_iter().map(u64::from).sum::<u64>()
    });
    assert_eq!(
        totals.collect::<Vec<_>>(),
        [
            504,
            525233,
            505489,
            15795176,
            16166670,
            533803441,
            515314770,
            551284855694,
            526645408534,
            2154726371483,
            512302,
            510843
        ]
    );
}

#[test]
fn sampled_permutations_never_change() {
    let values: Vec<f64> = (0..100).map(|i| f64::from(i * 37 % 101 - 47)).collect();
    let resampling = Resampling {
        draws: 9_999,
        seed: 1,
    };
    let (x, y) = values.split_at(30);
    let p = [
        permutation_p(&values, Side::Greater, resampling),
        permutation2_p(x, y, Side::Less, resampling),
    ];
    assert_eq!(p, [0.1658, 0.3708]);
}

#[test]
fn fewer_than_two_choices_give_zeros() {
    assert_eq!(indices(1, 2, 0, 3), [0; 3]);
    assert_eq!(indices(1, 2, 1, 3), [0; 3]);
}

/// Checks that consecutive values fill an 8 by 8 grid evenly.
fn assert_independent_and_uniform(values: &[u32], n: u32) {
    let bin = |index: u32| (u64::from(index) * 8 / u64::from(n)) as usize;
    let mut counts = [[0.0; 8]; 8];
    for pair in values.chunks(2) {
        counts[bin(pair[0])][bin(pair[1])] += 1.0;
    }
    let expected = values.len() as f64 / 128.0;
    let squares = counts
        .as_flattened()
        .iter()
        .map(|c| (c - expected) * (c - expected));
    let chi_squared = squares.sum::<f64>() / expected;
    // With 63 degrees of freedom, chance falls outside this about once in 50,000 times.
    assert!((25.0..122.0).contains(&chi_squared), "{n}: {chi_squared}");
}

#[test]
fn indices_are_uniform_within_and_across_draws_and_seeds() {
    for n in [8, 1000, 30_000, 1_000_000, 1_000_000_000, 3_000_000_000] {
        assert_independent_and_uniform(&indices(1, 0, n, 200_000), n);
        let by_draw: Vec<_> = (0..50_000).map(|draw| indices(1, draw, n, 1)[0]).collect();
        assert_independent_and_uniform(&by_draw, n);
        let by_seed: Vec<_> = (0..50_000).map(|seed| indices(seed, 0, n, 1)[0]).collect();
        assert_independent_and_uniform(&by_seed, n);
    }
}
