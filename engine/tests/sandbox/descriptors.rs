use gatec::sandbox::{
    BuildParams, DescriptorKind, Generator, Isa, Walls, World,
    random::Label,
    retrieval::{Descriptor, Scaling, Subjects, Table},
    search::build,
};

use crate::{
    designs::{OPEN, everything, lab},
    kernel::state,
    scalar::{Grid, walls},
    vectors::philox,
};

/// Over all pairs of cells. On the lattice, hops are city blocks.
fn plain_shares(grid: &Grid, avatar: (usize, usize), hops: usize) -> Vec<f32> {
    let class = |node: usize| match grid[node / 16][node % 16] {
        _ if (node / 16, node % 16) == avatar => 3,
        -1 => 2,
        value => usize::from(value > 0),
    };
    let mut counts = [[0; 4]; 4];
    for (a, b) in (0..256usize).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if (a / 16).abs_diff(b / 16) + (a % 16).abs_diff(b % 16) == hops {
            counts[class(a).min(class(b))][class(a).max(class(b))] += 1;
        }
    }
    let pairs: i32 = counts.as_flattened().iter().sum();
    (0..4)
        .flat_map(|low| counts[low][low..].to_vec())
        .map(|count| count as f32 / pairs as f32)
        .collect()
}

#[test]
fn adjacency_equals_a_count_of_all_pairs() {
    let world = World::new(Walls::Shelves, 3);
    let params = BuildParams {
        budget: 300,
        ..BuildParams::default()
    };
    let outcomes = build(world, &params, 0.5, &mut philox(4), &|_| {}).replay(Isa::best());
    let ends = outcomes
        .iter()
        .map(|outcome| (world, outcome.end))
        .collect();
    let subjects = Subjects {
        label: Label::new(""),
        ends,
        outcomes: &outcomes,
    };
    let table = Descriptor::new(DescriptorKind::Adjacency {
        hops: 31,
        rewire: None,
    })
    .describe(Isa::best(), &subjects);
    for (i, outcome) in outcomes.iter().enumerate() {
        let end = state(&world, outcome);
        for hops in [1, 2, 9] {
            let (after, before) = (
                plain_shares(&end.grid, (end.row, end.col), hops),
                plain_shares(&walls(&world), World::START, hops),
            );
            let change: Vec<_> = after
                .iter()
                .zip(before)
                .map(|(after, before)| after - before)
                .collect();
            assert_eq!(table.row(i)[10 * (hops - 1)..10 * hops], change);
        }
        assert_eq!(
            table.row(i)[300..],
            [0.0; 10],
            "no two cells are 31 hops apart"
        );
    }
}

#[test]
fn noise_is_uniform_and_each_subject_has_its_own() {
    let noise = |list: &str, count, lcg| {
        let subjects = Subjects {
            label: Label::new(list),
            ends: vec![(OPEN, Default::default()); count],
            outcomes: &[],
        };
        Descriptor::new(DescriptorKind::Noise { dims: 4, lcg })
            .describe(Isa::best(), &subjects)
            .values
    };
    let values = noise("a", 5000, 1);
    assert!(values.iter().all(|value| value.abs() <= 1.0));
    let mean = |terms: &dyn Fn(usize) -> f32| {
        (4..values.len()).map(terms).sum::<f32>() / values.len() as f32
    };
    assert!(mean(&|i| values[i]).abs() < 0.02);
    assert!((mean(&|i| values[i] * values[i]) - 1.0 / 3.0).abs() < 0.01);
    assert!(mean(&|i| values[i] * values[i - 4]).abs() < 0.01);
    assert_eq!(noise("a", 3, 1), values[..12]);
    assert_ne!(noise("b", 3, 1), values[..12]);
    assert_ne!(noise("a", 3, 2), values[..12]);
}

#[test]
fn a_constant_coordinate_is_not_active_and_scales_to_zero() {
    let scaling = Scaling::of(&Table {
        dims: 2,
        values: vec![1.0, 7.0, 5.0, 7.0],
    });
    assert_eq!(scaling.active(), 1);
    assert_eq!(Vec::from_iter(scaling.z(&[9.0, 8.0])), [3.0, 0.0]);
}

#[test]
fn goals_are_the_same_with_and_without_descriptors() {
    for generator in [Generator::Philox, Generator::ChaCha] {
        let mut bare = everything(generator);
        bare.descriptors.truncate(1);
        bare.arms.truncate(1);
        let (mut bare, mut full) = (
            lab(bare, Isa::best()),
            lab(everything(generator), Isa::best()),
        );
        assert!(full.gaps(&[3]).unwrap().iter().all(|gap| gap.gap >= 0.0));
        assert!(full.gaps(&[0]).unwrap().iter().all(|gap| gap.gap.is_nan()));
        for target in 0..2 {
            assert_eq!(
                bare.goal_keys(target).unwrap(),
                full.goal_keys(target).unwrap()
            );
        }
    }
}
