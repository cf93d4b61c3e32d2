//! Designs that the tests and the benchmark share.

use std::sync::Arc;

use gatec::sandbox::*;

pub const OPEN: World = World {
    walls: Walls::Open,
    variant: 0,
    gravity: Gravity::Down,
    gravity_rate: 1,
};

pub fn lab(design: Design, isa: Isa) -> Lab {
    Lab::new(design, isa, Arc::new(|_| {}))
}

pub fn repertoire(name: &str, recipe: Recipe) -> RepertoireDesign {
    RepertoireDesign {
        name: name.into(),
        recipe,
    }
}

pub fn built(name: &str, world: World, budget: u64) -> RepertoireDesign {
    repertoire(
        name,
        Recipe::Build {
            world,
            params: BuildParams {
                budget,
                ..BuildParams::default()
            },
        },
    )
}

pub fn target(name: &str, world: World, held_out_from: usize) -> TargetDesign {
    TargetDesign {
        name: name.into(),
        world,
        goal_kind: GoalKind::Single,
        goal_count: 24,
        held_out_from: vec![held_out_from],
        max_tries: 200_000,
        fit: true,
        fit_streams: None,
    }
}

pub fn descriptor(name: &str, kind: DescriptorKind) -> DescriptorDesign {
    DescriptorDesign {
        name: name.into(),
        kind,
    }
}

pub fn arm(name: &str, start: Start) -> ArmDesign {
    ArmDesign {
        name: name.into(),
        start,
        fit: FitParams::default(),
        replicate: 0,
    }
}

pub fn raw_bc(from: usize) -> Retrieval {
    Retrieval {
        from,
        key: vec![KeyBlock {
            descriptor: 0,
            z_scaled: false,
        }],
    }
}

pub fn z(from: usize, descriptors: &[usize]) -> Retrieval {
    let block = |&descriptor| KeyBlock {
        descriptor,
        z_scaled: true,
    };
    Retrieval {
        from,
        key: descriptors.iter().map(block).collect(),
    }
}

fn from_the_open_world(seed: u64, targets: Vec<TargetDesign>, arms: Vec<ArmDesign>) -> Design {
    Design {
        seed,
        generator: Generator::Philox,
        init_scale: 0.5,
        repertoires: vec![built("open", OPEN, 13205)],
        targets,
        descriptors: vec![descriptor("bc", DescriptorKind::Bc)],
        arms,
    }
}

pub fn warm_start(seed: u64) -> Design {
    let two_phase = TargetDesign {
        goal_kind: GoalKind::TwoPhase,
        ..target("two_phase", OPEN, 0)
    };
    let arms = vec![
        arm("cold", Start::Zero),
        arm("random", Start::Random { from: 0 }),
        arm("nearest", Start::Nearest(raw_bc(0))),
        arm("compose", Start::Compose(raw_bc(0))),
    ];
    from_the_open_world(seed, vec![target("single", OPEN, 0), two_phase], arms)
}

pub fn trial_select(seed: u64) -> Design {
    let targets = vec![
        TargetDesign {
            fit: false,
            ..target("open", OPEN, 0)
        },
        target("columns", World::new(Walls::Columns, 1), 0),
        target("room", World::new(Walls::Room, 1), 0),
    ];
    let fit = FitParams {
        iterations: 29,
        ..FitParams::default()
    };
    let arms = vec![
        arm("cold", Start::Zero),
        arm("nearest", Start::Nearest(raw_bc(0))),
        ArmDesign {
            fit,
            ..arm("trial", Start::Trial(raw_bc(0)))
        },
        arm("uniform", Start::PoolRandom(raw_bc(0))),
    ];
    from_the_open_world(seed, targets, arms)
}

/// Gate 010, whose own seeds 0 to 2 ended blind: fit it on others only.
pub fn relational_key(seed: u64) -> Design {
    let worlds = [
        ("room", Walls::Room, seed),
        ("scatter", Walls::Scatter, seed),
        ("scatter4", Walls::Scatter, seed + 4),
    ];
    let targets = (0..)
        .zip(worlds)
        .map(|(i, (name, walls, variant))| TargetDesign {
            fit_streams: Some(
                (0..24)
                    .map(|goal| 20260803 + 1000003 * seed + 7919 * i + 31 * goal)
                    .collect(),
            ),
            ..target(name, World::new(walls, variant), 2)
        });
    let rewire = Some(Rewire {
        lcg: 20260803 + 1299709 * seed,
        swaps_per_edge: 20,
    });
    Design {
        seed,
        generator: Generator::Philox,
        init_scale: 0.5,
        repertoires: vec![
            built("shelves", World::new(Walls::Shelves, seed), 13205),
            built("columns", World::new(Walls::Columns, seed), 13205),
            repertoire("both", Recipe::Merge { of: vec![0, 1] }),
        ],
        targets: targets.collect(),
        descriptors: vec![
            descriptor("bc", DescriptorKind::Bc),
            descriptor(
                "rel",
                DescriptorKind::Adjacency {
                    hops: 2,
                    rewire: None,
                },
            ),
            descriptor("rewired", DescriptorKind::Adjacency { hops: 2, rewire }),
            descriptor(
                "proj",
                DescriptorKind::Projection {
                    dims: 20,
                    lcg: 20260804 + 1299709 * seed,
                },
            ),
        ],
        arms: vec![
            arm("cold", Start::Zero),
            arm("bc", Start::Nearest(raw_bc(2))),
            arm("bc_z", Start::Nearest(z(2, &[0]))),
            arm("cat", Start::Nearest(z(2, &[0, 1]))),
            arm("cat_rewire", Start::Nearest(z(2, &[0, 2]))),
            arm("cat_proj", Start::Nearest(z(2, &[0, 3]))),
            arm("rel_only", Start::Nearest(z(2, &[1]))),
        ],
    }
}

/// Small, with every recipe, goal kind, descriptor and start.
pub fn everything(generator: Generator) -> Design {
    let sideways = World {
        gravity: Gravity::Left,
        gravity_rate: 2,
        ..World::new(Walls::Scatter, 3)
    };
    let mut design = Design {
        seed: 100,
        generator,
        init_scale: 0.5,
        repertoires: vec![
            built("open", OPEN, 400),
            built("sideways", sideways, 300),
            repertoire("both", Recipe::Merge { of: vec![0, 1] }),
            repertoire(
                "padded",
                Recipe::ScrambleFill {
                    base: 0,
                    size_of: 2,
                    max_tries: 200_000,
                },
            ),
            built("long", OPEN, 1500),
            repertoire("cut", Recipe::Truncate { of: 4, size_of: 2 }),
        ],
        targets: vec![
            TargetDesign {
                goal_kind: GoalKind::TwoPhase,
                ..target("shelves", World::new(Walls::Shelves, 2), 2)
            },
            TargetDesign {
                fit_streams: Some((40..50).collect()),
                ..target("sideways", sideways, 2)
            },
        ],
        descriptors: vec![
            descriptor("bc", DescriptorKind::Bc),
            descriptor(
                "rel",
                DescriptorKind::Adjacency {
                    hops: 3,
                    rewire: Some(Rewire {
                        lcg: 1,
                        swaps_per_edge: 1,
                    }),
                },
            ),
            descriptor("proj", DescriptorKind::Projection { dims: 5, lcg: 2 }),
            descriptor("noise", DescriptorKind::Noise { dims: 7, lcg: 3 }),
        ],
        arms: vec![
            arm("cold", Start::Zero),
            ArmDesign {
                replicate: 1,
                ..arm("cold_again", Start::Zero)
            },
            arm("random", Start::Random { from: 3 }),
            arm("nearest", Start::Nearest(z(2, &[0, 1, 2, 3]))),
            arm("trial", Start::Trial(raw_bc(5))),
            arm("pool_random", Start::PoolRandom(raw_bc(3))),
            arm("compose", Start::Compose(raw_bc(2))),
        ],
    };
    design
        .targets
        .iter_mut()
        .for_each(|target| target.goal_count = 5);
    for (i, arm) in design.arms.iter_mut().enumerate() {
        arm.fit = FitParams {
            pairs: 9 + i / 5,
            iterations: 6 - i as u64 / 4,
            alpha: [2.0, 1.0],
            ..arm.fit
        };
    }
    design
}

pub fn all_arms(design: &Design) -> Vec<usize> {
    (0..design.arms.len()).collect()
}
