//! A short, seeded run of what `engine/fuzz` does at length.

mod readers;

use proptest::{
    prelude::*,
    sample::Index,
    test_runner::{Config, RngSeed, TestRunner},
};
use readers::READERS;

#[test]
fn no_reader_panics_on_its_seeds_cut_and_spliced() {
    for reader in &READERS {
        let seeds = (reader.seeds)();
        seeds.iter().for_each(|seed| (reader.read)(seed.as_bytes()));
        let splice = (any::<[Index; 4]>(), 0..12_usize, 0..12_usize);
        let mut runner = TestRunner::new(Config {
            cases: 100,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        });
        let spliced = runner.run(&splice, |([ours, theirs, at, from], cut, taken)| {
            let (mut input, donor) = (ours.get(&seeds).clone().into_bytes(), theirs.get(&seeds));
            let at = at.index(input.len());
            let piece = donor.bytes().skip(from.index(donor.len())).take(taken);
            input.splice(at..input.len().min(at + cut), piece);
            (reader.read)(&input);
            Ok(())
        });
        assert!(spliced.is_ok(), "{}: {spliced:?}", reader.name);
    }
}
