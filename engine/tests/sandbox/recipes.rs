use gatec::sandbox::{
    BuildParams, Generator, Isa, Walls, World,
    policy::Policy,
    search::{Repertoire, build, scramble_fill},
};

use crate::{
    designs::{OPEN, everything, lab},
    vectors::philox,
};

fn small_build(key: u64) -> Repertoire {
    let params = BuildParams {
        budget: 400,
        ..BuildParams::default()
    };
    build(
        World::new(Walls::Scatter, key),
        &params,
        0.5,
        &mut philox(key),
        &|_| {},
    )
}

#[test]
fn a_filler_is_a_shuffled_elite_with_a_new_key() {
    let base = small_build(1);
    let (filled, tries) = scramble_fill(&base, base.size() + 40, 200_000, &philox(2));
    assert_eq!(filled.size(), base.size() + 40);
    assert!(
        filled
            .elites()
            .zip(base.elites())
            .all(|(kept, original)| kept == original)
    );
    let sorted = |weights: &Policy| {
        let mut bits = weights.map(f32::to_bits);
        bits.sort_unstable();
        bits
    };
    for filler in filled.elites().skip(base.size()) {
        assert_eq!(filler.world, OPEN);
        let source = base
            .elites()
            .find(|elite| sorted(&elite.weights) == sorted(&filler.weights))
            .unwrap();
        let unmoved = source
            .weights
            .iter()
            .zip(*filler.weights)
            .filter(|(a, b)| *a == b);
        assert!(unmoved.count() < 10);
    }
    let (short, _) = scramble_fill(&base, filled.size(), tries - 1, &philox(2));
    assert_eq!(
        short.size(),
        filled.size() - 1,
        "the last try found the last filler"
    );
}

#[test]
fn a_merge_keeps_the_first_place_and_the_sooner_settler() {
    let (a, b) = (small_build(1), small_build(2));
    let merged = Repertoire::merge([&a, &b]);
    let mut replaced = 0;
    for (own, kept) in a.elites().zip(merged.elites()) {
        let rival = b
            .elites()
            .find(|rival| rival.end.key() == own.end.key() && rival.settle < own.settle);
        assert_eq!(kept, rival.unwrap_or(own));
        replaced += usize::from(rival.is_some());
    }
    assert!(replaced > 0);
}

#[test]
fn filled_and_cut_repertoires_match_the_size_and_replay() {
    for generator in [Generator::Philox, Generator::ChaCha] {
        let mut lab = lab(everything(generator), Isa::best());
        let [cut, long, padded, both, open] = [5, 4, 3, 2, 0].map(|i| lab.elites(i).unwrap());
        assert_eq!((padded, cut), (both, both.min(long)));
        assert!(open < both);
        assert!((0..6).all(|i| lab.replay_mismatches(i) == Ok(0)));
    }
}
